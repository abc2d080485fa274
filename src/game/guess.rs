//! `guess`: bet on the face of one die.

use super::{Answer, Event, Game, Outcome, Question, Step};
use crate::dice::Die;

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
            Self::Betting => Step::Ask(Question::Bet),
            Self::Naming { bet } => Step::Ask(Question::Face { stake: bet }),
            Self::Rolling { .. } => Step::Draw(Die::Six),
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
        tell(Event::Face(face));
        Self::Over { bet, won: face == named }
    }

    fn leave(self) -> Option<Self> {
        None
    }
}
