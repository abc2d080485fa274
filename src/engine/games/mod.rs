//! The games. Each is a folder, and one line in the list below.

mod any_duel;
mod list;
#[cfg(test)]
mod tests;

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
