//! The games and their dice, with best play and the house's bots.

pub mod answers;
mod dice;
mod duel;
mod event;
mod games;
mod house;
mod question;
mod rules;
mod seal;
pub mod solver;

pub use dice::{BadLoad, Die, Faces, Loaded};
pub use duel::*;
pub use event::{Event, EventKind, Figure};
pub use games::*;
pub use house::HouseBot;
pub use question::{Answer, Choices, MAX_BET, OtherWords, Question, QuestionKind, YesNo};
pub use rules::{Game, Info, Mode, Outcome, Step, Verdict};
pub use seal::{Hex, SealedDice};
