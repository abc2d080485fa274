//! The games. Each is a folder, with its rules in `mod.rs` and its wording in `words.rs`.

mod duel;
#[cfg(test)]
mod duel_tests;
mod event;
mod list;
mod question;
mod rules;
#[cfg(test)]
mod tests;

pub use duel::{Action, Bid, Duel, Forfeit, LiarView, PigView, Side, Sight, Turn, View, Who};
pub use event::{Event, EventKind, Figure};
#[cfg(test)]
pub use liar::Liar;
pub use list::Start;
pub use pig::GOAL as PIG_GOAL;
pub use question::{Answer, Choices, MAX_BET, OtherWords, Question, QuestionKind, YesNo};
pub use rules::{Game, Info, Mode, Outcome, Step, Verdict};

// In the order of the menu: the solo games, then the duels.
list::games! {
    TwentyOne in twentyone,
    Guess in guess,
    Double in double,
    Between in between;
    Pig in pig,
    Liar in liar;
}
