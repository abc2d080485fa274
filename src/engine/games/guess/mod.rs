//! `guess`: bet on the face of one die.

pub mod words;

use super::{Answer, Event, Game, MAX_BET, Outcome, Step};
use crate::engine::Die;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Guess {
    Betting,
    Naming { bet: u8 },
    Rolling { bet: u8, named: u8 },
    Over { bet: u8, won: bool },
}

impl Guess {
    pub const START: Self = Self::Betting;
}

/// The right face wins twice the stake, and any other loses it.
pub fn payout(stake: u8, won: bool) -> i32 {
    i32::from(stake) * if won { 2 } else { -1 }
}

impl Game for Guess {
    fn step(&self) -> Step {
        match *self {
            Self::Betting => Step::Ask(words::BET.with(&[1, MAX_BET])),
            Self::Naming { bet } => Step::Ask(words::FACE.with(&[bet])),
            Self::Rolling { .. } => Step::Draw(Die::SIX),
            Self::Over { bet, won } => Step::Done(Outcome::of_chips(payout(bet, won))),
        }
    }

    fn answer(self, answer: Answer) -> Self {
        match (self, answer) {
            (Self::Betting, Answer::Number(bet)) => Self::Naming { bet },
            (Self::Naming { bet }, Answer::Number(named)) => Self::Rolling { bet, named },
            _ => self,
        }
    }

    fn draw(self, face: u8, tell: &mut impl FnMut(Event)) -> Self {
        let Self::Rolling { bet, named } = self else { return self };
        tell(words::DIE.with(&[face], 0));
        Self::Over { bet, won: face == named }
    }

    fn leave(self) -> Option<Self> {
        None
    }
}
