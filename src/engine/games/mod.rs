//! The games. Each is a folder, and one line in the list below.

mod list;
#[cfg(test)]
mod tests;

#[cfg(test)]
pub use liar::Liar;
pub use list::Start;
pub use pig::GOAL as PIG_GOAL;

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
