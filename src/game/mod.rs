//! The engine: the trait that every game implements, and the list of games.
//!
//! A game is a small value that says what comes next. It owns no generator, clock, name or text.

mod between;
mod double;
mod guess;
mod round;
#[cfg(test)]
mod tests;
mod twentyone;

use std::hash::Hash;

use crate::dice::Die;
pub use double::Double;
pub use round::{GameId, Round};

/// The largest first bet.
pub const MAX_BET: u8 = 100;

/// The rules of one round.
pub trait Game: Copy + Eq + Hash {
    fn step(&self) -> Step;

    /// The state after `answer`, which the open question [accepts](Question::accepts).
    fn answer(self, answer: Answer) -> Self;

    /// The state after the awaited die shows `face`. What the player now sees goes to `tell`.
    fn draw(self, face: u8, tell: &mut impl FnMut(Event)) -> Self;

    /// The state after the player walks away from the open question, or `None` if no die has been
    /// rolled and the round simply never happened.
    fn leave(self) -> Option<Self> {
        Some(self.answer(Answer::No))
    }
}

/// What a round needs next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Ask(Question),
    Draw(Die),
    Done(Outcome),
}

/// A decision, with all that it depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Question {
    Roll { total: u8 },
    Bet,
    Face { stake: u8 },
    Double { stake: u8 },
    SecondFace { stake: u8 },
    Between { low: u8, high: u8 },
}

impl Question {
    /// The numbers that answer it, or `None` for a yes/no question.
    pub fn numbers(self) -> Option<std::ops::RangeInclusive<u8>> {
        match self {
            Self::Bet => Some(1..=MAX_BET),
            Self::Face { .. } | Self::SecondFace { .. } => Some(Die::Six.faces()),
            Self::Roll { .. } | Self::Double { .. } | Self::Between { .. } => None,
        }
    }

    pub fn accepts(self, answer: Answer) -> bool {
        match (self.numbers(), answer) {
            (Some(numbers), Answer::Number(number)) => numbers.contains(&number),
            (None, Answer::Yes | Answer::No) => true,
            _ => false,
        }
    }

    /// Every answer that it accepts, no before yes and small before large.
    pub fn answers(self) -> Vec<Answer> {
        match self.numbers() {
            Some(numbers) => numbers.map(Answer::Number).collect(),
            None => vec![Answer::No, Answer::Yes],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    No,
    Yes,
    Number(u8),
}

/// Something that the player gets to see.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// A turn of `twentyone`.
    Turn {
        dice: [u8; 2],
        total: u8,
    },
    House(u8),
    /// The die of a bet.
    Face(u8),
    /// What the first bet of `double` won or lost.
    FirstBet {
        chips: i32,
    },
    /// The first two dice of `between`, as rolled.
    Pair([u8; 2]),
    Third(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    Win,
    Lose,
    Even,
}

impl Verdict {
    pub fn word(self) -> &'static str {
        match self {
            Self::Win => "win",
            Self::Lose => "lose",
            Self::Even => "even",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub verdict: Verdict,
    pub chips: i32,
}

impl Outcome {
    /// The end of a game without bets.
    pub fn of_play(won: bool) -> Self {
        Self { verdict: if won { Verdict::Win } else { Verdict::Lose }, chips: 0 }
    }

    /// The end of a betting game, judged by its net.
    pub fn of_chips(chips: i32) -> Self {
        let verdict = match chips {
            1.. => Verdict::Win,
            0 => Verdict::Even,
            _ => Verdict::Lose,
        };
        Self { verdict, chips }
    }
}
