//! Every figure of speed and memory in docs/measurements.md. Linux only, since it reads memory from `/proc`.
//!
//! `cargo bench --features internals --bench compare [-- PART...]`

mod company;
mod crowd;
mod duels;
mod lanes;
mod peer;
mod relay;
mod rig;
mod shared;
mod size;
mod tables;
mod targets;

/// What runs when no part is named.
const USUAL: [&str; 17] = [
    "peer",
    "duels",
    "author",
    "class",
    "beside",
    "idle",
    "players",
    "watchers",
    "person",
    "thinkers",
    "tables",
    "pages",
    "greedy",
    "matches",
    "browsers",
    "postgres",
    "tournaments",
];

#[tokio::main(flavor = "current_thread")]
async fn main() -> std::io::Result<()> {
    rlimit::increase_nofile_limit(u64::MAX)?;
    let mut parts: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    if parts.is_empty() {
        parts = USUAL.map(String::from).into();
    }
    for part in parts {
        match part.as_str() {
            "peer" => peer::compare().await?,
            "duels" => peer::duels().await?,
            "author" => lanes::author()?,
            "class" => lanes::class()?,
            "beside" => duels::person_beside_the_ladder().await?,
            "idle" => size::idle().await?,
            "players" => size::players().await?,
            "watchers" => company::watchers().await?,
            "person" => company::person().await?,
            "thinkers" => company::thinkers()?,
            "tables" => tables::compare().await?,
            "pages" => company::pages().await?,
            "greedy" => crowd::greedy().await?,
            "matches" => crowd::matches().await?,
            "browsers" => crowd::browsers().await?,
            "postgres" => shared::compare().await?,
            "tournaments" => duels::tournaments().await?,
            "ladder" => duels::ladder_soak().await?,
            "soak" => size::soak().await?,
            _ => {
                return Err(std::io::Error::other(format!(
                    "choose soak, ladder, or from {USUAL:?}"
                )));
            }
        }
    }
    if targets::HAS_FALLEN.load(std::sync::atomic::Ordering::Relaxed) {
        return Err(std::io::Error::other("a figure has fallen by a quarter"));
    }
    Ok(())
}
