//! How true ratings are, and whether the ladder keeps its promises, in virtual time.
//!
//! `cargo bench --features internals --bench ladder`. docs/measurements.md has the method and the result.

mod cheats;
mod pairing;
mod ratings;
#[path = "../tools/mod.rs"]
mod tools;

fn main() {
    pairing::report();
    ratings::report();
    cheats::report();
}

fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, n), it| (sum + it, n + 1.0));
    sum / count
}
