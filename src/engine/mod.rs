//! The games and their dice, with best play and the house's bots.

pub mod answers;
mod dice;
mod duel;
#[cfg(test)]
mod duel_tests;
mod event;
mod games;
pub mod house;
mod question;
mod rules;
mod seal;
pub mod solver;

pub use dice::{BadLoad, Die, Faces, Loaded};
pub use duel::{Action, Bid, Duel, Forfeit, LiarView, PigView, Side, Sight, Turn, View, Who};
pub use event::{Event, EventKind, Figure};
pub use games::*;
pub use house::HouseBot;
pub use question::{Answer, Choices, MAX_BET, OtherWords, Question, QuestionKind, YesNo};
pub use rules::{Game, Info, Mode, Outcome, Step, Verdict};
pub use seal::{Hex, SealedDice};
