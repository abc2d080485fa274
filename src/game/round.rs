//! The list of games, and a round of any one of them.

use super::between::Between;
use super::double::Double;
use super::guess::Guess;
use super::twentyone::TwentyOne;
use super::{Answer, Event, Game, Step};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum GameId {
    TwentyOne,
    Guess,
    Double,
    Between,
}

impl GameId {
    /// In the order of the menu, and of the variants.
    pub const ALL: [Self; 4] = [Self::TwentyOne, Self::Guess, Self::Double, Self::Between];

    /// Its name on the wire and in the store.
    pub fn word(self) -> &'static str {
        match self {
            Self::TwentyOne => "twentyone",
            Self::Guess => "guess",
            Self::Double => "double",
            Self::Between => "between",
        }
    }

    pub fn parse(word: &str) -> Option<Self> {
        let named = Self::ALL.into_iter().find(|game| game.word().eq_ignore_ascii_case(word));
        named.or((word == "21").then_some(Self::TwentyOne))
    }

    pub fn has_bets(self) -> bool {
        matches!(self, Self::Guess | Self::Double)
    }

    pub fn start(self) -> Round {
        match self {
            Self::TwentyOne => Round::TwentyOne(TwentyOne::START),
            Self::Guess => Round::Guess(Guess::START),
            Self::Double => Round::Double(Double::START),
            Self::Between => Round::Between(Between::START),
        }
    }
}

impl std::fmt::Display for GameId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.word())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Round {
    TwentyOne(TwentyOne),
    Guess(Guess),
    Double(Double),
    Between(Between),
}

impl Round {
    pub fn game(self) -> GameId {
        match self {
            Self::TwentyOne(_) => GameId::TwentyOne,
            Self::Guess(_) => GameId::Guess,
            Self::Double(_) => GameId::Double,
            Self::Between(_) => GameId::Between,
        }
    }
}

impl Game for Round {
    fn step(&self) -> Step {
        match self {
            Self::TwentyOne(game) => game.step(),
            Self::Guess(game) => game.step(),
            Self::Double(game) => game.step(),
            Self::Between(game) => game.step(),
        }
    }

    fn answer(self, answer: Answer) -> Self {
        match self {
            Self::TwentyOne(game) => Self::TwentyOne(game.answer(answer)),
            Self::Guess(game) => Self::Guess(game.answer(answer)),
            Self::Double(game) => Self::Double(game.answer(answer)),
            Self::Between(game) => Self::Between(game.answer(answer)),
        }
    }

    fn draw(self, face: u8, tell: &mut impl FnMut(Event)) -> Self {
        match self {
            Self::TwentyOne(game) => Self::TwentyOne(game.draw(face, tell)),
            Self::Guess(game) => Self::Guess(game.draw(face, tell)),
            Self::Double(game) => Self::Double(game.draw(face, tell)),
            Self::Between(game) => Self::Between(game.draw(face, tell)),
        }
    }

    fn leave(self) -> Option<Self> {
        match self {
            Self::TwentyOne(game) => game.leave().map(Self::TwentyOne),
            Self::Guess(game) => game.leave().map(Self::Guess),
            Self::Double(game) => game.leave().map(Self::Double),
            Self::Between(game) => game.leave().map(Self::Between),
        }
    }
}
