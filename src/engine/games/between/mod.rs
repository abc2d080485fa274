//! `between`: will a third die fall strictly between two others?

pub mod words;

use super::{Answer, Event, Game, Outcome, Step};
use crate::engine::Die;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Between {
    FirstDie,
    SecondDie { first: u8 },
    Deciding { low: u8, high: u8 },
    ThirdDie { low: u8, high: u8, said_yes: bool },
    Over { won: bool },
}

impl Between {
    pub const START: Self = Self::FirstDie;
}

impl Game for Between {
    fn step(&self) -> Step {
        match *self {
            Self::Deciding { low, high } => Step::Ask(words::BETWEEN.with(&[low, high])),
            Self::Over { won } => Step::Done(Outcome::of_play(won)),
            _ => Step::Draw(Die::with_sides(12)),
        }
    }

    fn answer(self, answer: Answer) -> Self {
        let Self::Deciding { low, high } = self else { return self };
        Self::ThirdDie { low, high, said_yes: answer == Answer::Yes }
    }

    fn draw(self, face: u8, tell: &mut impl FnMut(Event)) -> Self {
        match self {
            Self::FirstDie => Self::SecondDie { first: face },
            Self::SecondDie { first } => {
                tell(words::PAIR.with(&[first, face], 0));
                Self::Deciding { low: first.min(face), high: first.max(face) }
            }
            Self::ThirdDie { low, high, said_yes } => {
                tell(words::THIRD.with(&[face], 0));
                Self::Over { won: said_yes == (low < face && face < high) }
            }
            _ => self,
        }
    }
}
