//! Trains `@shark`'s table for `liar`, and compares it with the one in the repository.
//!
//! `cargo bench --features internals --bench shark -- --check`, or `--write` to replace that one,
//! after which the ratings must be measured again. It trains for about 200 seconds.

mod tools;

use std::process::ExitCode;
use std::time::Instant;

use dicehall::internals::engine::Faces;
use dicehall::internals::engine::liar::house::SHARK;
use tools::train;

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/engine/games/liar/house/shark.bin");

fn main() -> std::io::Result<ExitCode> {
    let has = |flag: &str| std::env::args().any(|argument| argument == flag);
    if !has("--check") && !has("--write") {
        println!("To train @shark's table, run this with `--bench shark -- --check` or `--write`.");
        return Ok(ExitCode::SUCCESS);
    }
    let start = Instant::now();
    println!("Training, which takes a few minutes.");
    let table = train::build(Faces::MOST as u8, train::EFFORT);
    println!("{} bytes in {:.0?}.", table.len(), start.elapsed());
    if table == SHARK.0 {
        println!("They are the same as {PATH}.");
    } else if has("--write") {
        std::fs::write(PATH, table)?;
        println!("Wrote {PATH}. Now measure the ratings again, with `--bench house`.");
    } else {
        eprintln!("They differ from {PATH}. To replace it, use `--write`.");
        return Ok(ExitCode::FAILURE);
    }
    Ok(ExitCode::SUCCESS)
}
