//! The games. Each is a folder, which has its `mod` line and its place in the list below.

mod any_duel;
mod list;
#[cfg(test)]
mod tests;

mod between;
mod double;
mod guess;
pub mod liar;
pub mod pig;
mod twentyone;

pub use any_duel::DuelFacts;
pub use list::Start;

use crate::engine::*;

// In the order of the menu: the solo games, then the duels.
list::games! {
    TwentyOne in twentyone,
    Guess in guess,
    Double in double,
    Between in between;
    Pig in pig,
    Liar in liar;
}
