//! `twentyone`: add pairs of dice, and stop before passing 21.

pub mod words;

use super::{Answer, Event, Game, Outcome, Step};
use crate::engine::Die;

const TARGET: u8 = 21;
const HOUSE: Die = Die::house(15, TARGET);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TwentyOne {
    FirstDie { total: u8 },
    SecondDie { total: u8, first: u8 },
    Deciding { total: u8 },
    Stuck { total: u8 },
    Over { won: bool },
}

impl TwentyOne {
    pub const START: Self = Self::FirstDie { total: 0 };
}

impl Game for TwentyOne {
    fn step(&self) -> Step {
        match *self {
            Self::FirstDie { .. } | Self::SecondDie { .. } => Step::Draw(Die::SIX),
            Self::Deciding { total } => Step::Ask(words::ROLL.with(&[total])),
            Self::Stuck { .. } => Step::Draw(HOUSE),
            Self::Over { won } => Step::Done(Outcome::of_play(won)),
        }
    }

    fn answer(self, answer: Answer) -> Self {
        match (self, answer) {
            (Self::Deciding { total }, Answer::Yes) => Self::FirstDie { total },
            (Self::Deciding { total }, Answer::No) => Self::Stuck { total },
            _ => self,
        }
    }

    fn draw(self, face: u8, tell: &mut impl FnMut(Event)) -> Self {
        match self {
            Self::FirstDie { total } => Self::SecondDie { total, first: face },
            Self::SecondDie { total, first } => {
                let total = total + first + face;
                tell(words::TURN.with(&[first, face], total));
                if total < TARGET {
                    Self::Deciding { total }
                } else {
                    Self::Over { won: total == TARGET }
                }
            }
            Self::Stuck { total } => {
                tell(words::HOUSE.with(&[], face));
                Self::Over { won: total >= face }
            }
            _ => self,
        }
    }
}
