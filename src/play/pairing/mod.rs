//! Who meets whom. These are pure, and are given the time.

mod challenges;
mod ladder;
#[cfg(test)]
mod tests;

pub use challenges::{Challenge, Challenges, Ending};
pub use ladder::{Ladder, LadderPlayer, Pairing};

/// Stands for one who waits for an opponent.
pub type Ticket = u64;
