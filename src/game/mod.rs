//! The solo games. Each is a folder, with its rules in `mod.rs` and its wording in `words.rs`.

mod event;
mod list;
mod question;
mod rules;
#[cfg(test)]
mod tests;

pub use event::{Event, EventKind, Figure};
pub use question::{Answer, Choices, MAX_BET, OtherWords, Question, QuestionKind, YesNo};
pub use rules::{Game, Info, Mode, Outcome, Step, Verdict};

// In the order of the menu.
list::games! {
    TwentyOne in twentyone,
    Guess in guess,
    Double in double,
    Between in between,
}
