//! What a table is set to play, and how far it has come.

use std::time::Duration;

use crate::engine::GameId;
use crate::limits::LONG_TABLE_ROUNDS;
use crate::play::TableCode;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Terms {
    pub game: GameId,
    pub rounds: u32,
    /// The time for each question, and for a bot to ask for each round.
    pub clock: Duration,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Phase {
    #[default]
    Waiting,
    /// Between rounds, waiting for bots to ask for the next.
    Gathering,
    Asking,
    Over,
}

impl Phase {
    pub fn word(self) -> &'static str {
        match self {
            Self::Waiting => "waiting",
            Self::Gathering | Self::Asking => "playing",
            Self::Over => "over",
        }
    }
}

/// A table in a list of tables.
#[derive(Clone, Copy, Debug)]
pub struct Listing {
    pub code: TableCode,
    pub terms: Terms,
    pub seats: usize,
    pub phase: Phase,
    /// The host has asked for the round in play to be the last.
    pub is_stopping: bool,
}

impl Terms {
    /// Too long for a host who only looks on to be told of every round.
    pub fn is_long(self) -> bool {
        self.rounds > LONG_TABLE_ROUNDS
    }
}
