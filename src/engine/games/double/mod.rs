//! `double`: `guess`, then one more die at twice the bet if the player wants it.

pub mod words;

use super::guess::{self, Guess, payout};
use super::{Answer, Event, Game, Outcome, Step};
use crate::engine::Die;

/// `first` and `second` say whether that bet won.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Double {
    First(Guess),
    Offered { bet: u8, first: bool },
    Naming { bet: u8, first: bool },
    Rolling { bet: u8, first: bool, named: u8 },
    Over { bet: u8, first: bool, second: Option<bool> },
}

impl Double {
    pub const START: Self = Self::First(Guess::START);
}

impl Game for Double {
    fn step(&self) -> Step {
        match *self {
            Self::First(guess) => guess.step(),
            Self::Offered { bet, .. } => Step::Ask(words::DOUBLE.with(&[bet * 2])),
            Self::Naming { bet, .. } => Step::Ask(words::SECOND_FACE.with(&[bet * 2])),
            Self::Rolling { .. } => Step::Draw(Die::SIX),
            Self::Over { bet, first, second } => {
                let second = second.map_or(0, |won| payout(bet * 2, won));
                Step::Done(Outcome::of_chips(payout(bet, first) + second))
            }
        }
    }

    fn answer(self, answer: Answer) -> Self {
        match (self, answer) {
            (Self::First(guess), _) => Self::First(guess.answer(answer)),
            (Self::Offered { bet, first }, Answer::Yes) => Self::Naming { bet, first },
            (Self::Offered { bet, first }, Answer::No) => Self::Over { bet, first, second: None },
            (Self::Naming { bet, first }, Answer::Number(named)) => {
                Self::Rolling { bet, first, named }
            }
            _ => self,
        }
    }

    fn draw(self, face: u8, tell: &mut impl FnMut(Event)) -> Self {
        match self {
            Self::First(guess) => {
                let Guess::Over { bet, won } = guess.draw(face, tell) else { return self };
                tell(words::FIRST_BET.with(&[], payout(bet, won)));
                Self::Offered { bet, first: won }
            }
            Self::Rolling { bet, first, named } => {
                tell(guess::words::DIE.with(&[face], 0));
                Self::Over { bet, first, second: Some(face == named) }
            }
            _ => self,
        }
    }

    fn leave(self) -> Option<Self> {
        match self {
            Self::Offered { bet, first } | Self::Naming { bet, first } => {
                Some(Self::Over { bet, first, second: None })
            }
            _ => None,
        }
    }
}
