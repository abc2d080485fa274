//! How often a report's verdict is wrong, and whether its advice finds a planted flaw.
//!
//! `cargo bench --features internals --bench reports`. docs/measurements.md has the method and the results.

mod tools;

use dicehall::internals::play::versions::statistics::{Change, Score, Verdict};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use tools::flaws::{FLAWS, advice, against_shark};

const TRIALS: u32 = 10_000;
const LOOK_EVERY: u64 = 100;
const SEEDS: u64 = 100;
/// A middling bot's true shares against the three house bots.
const AGAINST_ALL: [f64; 3] = [0.9, 0.5, 0.4];

/// The verdicts after every hundred matches of each version, which meets the opponents in turn. Each
/// look gives the verdict on all of them together, and then that on each.
fn looks(shares: &[f64], gain: f64, matches: u64, seed: u32) -> Vec<Vec<Verdict>> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed.into());
    let (mut pairs, mut looks) = (vec![[Score::default(); 2]; shares.len()], Vec::new());
    for (played, at) in (1..=matches).zip((0..shares.len()).cycle()) {
        for (score, share) in pairs[at].iter_mut().zip([shares[at], shares[at] + gain]) {
            score.add(Score { matches: 1, wins: rng.random_bool(share).into() });
        }
        if played % LOOK_EVERY == 0 {
            let changes = [&pairs[..]].into_iter().chain(pairs.chunks(1)).filter_map(Change::of);
            looks.push(changes.map(|it| it.verdict).collect());
        }
    }
    looks
}

fn percent(holds: impl Fn(u32) -> bool) -> f64 {
    100.0 * (0..TRIALS).filter(|seed| holds(*seed)).count() as f64 / f64::from(TRIALS)
}

fn main() {
    println!(
        "Of {TRIALS} trials: equal versions ever called different in 10,000 matches, by the verdict"
    );
    println!("and by any CHANGE line; a gain of 5 points found within 4,000, and at just 4,000");
    for shares in [&[0.1][..], &[0.3], &[0.475], &[0.9], &AGAINST_ALL] {
        let is_ever_sure = |seed, lines: usize| {
            let looks = looks(shares, 0.0, 10_000, seed);
            looks.iter().flat_map(|it| it.iter().take(lines)).any(|it| *it != Verdict::Unclear)
        };
        let is_found = |seed, last: usize| {
            looks(shares, 0.05, 4000, seed)
                .iter()
                .rev()
                .take(last)
                .any(|it| it[0] == Verdict::Better)
        };
        let [wrong, any_wrong] = [1, usize::MAX].map(|lines| percent(|it| is_ever_sure(it, lines)));
        let [found, at_end] = [usize::MAX, 1].map(|last| percent(|it| is_found(it, last)));
        println!(
            "  {:16} {wrong:4.1}% {any_wrong:4.1}% {found:5.1}% {at_end:5.1}%",
            format!("{shares:?}")
        );
        assert!(wrong <= 5.0 && found >= 90.0, "a verdict's promise is broken");
    }
    println!(
        "Of {SEEDS} runs against @shark, those whose first advice names the flaw, at 100 and 1,000 matches"
    );
    for (flaw, words, player) in FLAWS {
        let named = [100, 1000].map(|matches| {
            let first = |seed| advice(&against_shark(player, matches, seed).1, matches).remove(0);
            (0..SEEDS).filter(|seed| first(*seed).starts_with(words)).count()
        });
        let wins = against_shark(player, 100_000, 0).0 as f64 / 1000.0;
        println!("  {flaw:32} wins {wins:4.1}%  {named:3?}");
    }
}
