//! Rounds on their way into the store.
//!
//! A commit adds differences and never writes a cached total, so two servers cannot lose each other's
//! updates. Records are keyed by season, player, kind and game, and a player's id is never reused.

use std::collections::BTreeMap;

use super::backlog::ByOwner;
use super::tallies;
use crate::engine::GameId;
use crate::play::leaderboard::Record;
use crate::player::{Kind, PlayerId};

/// Rounds of one player, kind and game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Delta<Game = GameId> {
    pub player: PlayerId,
    pub kind: Kind,
    pub game: Game,
    pub record: Record,
}

/// A game as the database names it. Another build may have stored one that this build lacks.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum StoredGame {
    Known(GameId),
    Unknown(Box<str>),
}

impl StoredGame {
    pub fn parse(word: &str) -> Self {
        GameId::parse(word).map_or_else(|| Self::Unknown(word.into()), Self::Known)
    }

    pub fn word(&self) -> &str {
        match self {
            Self::Known(game) => game.word(),
            Self::Unknown(word) => word,
        }
    }

    pub fn known(&self) -> Option<GameId> {
        if let Self::Known(game) = self { Some(*game) } else { None }
    }
}

/// Rounds added up by record.
pub type Sums = BTreeMap<(PlayerId, Kind, StoredGame), Record>;

/// What one commit adds.
#[derive(Debug, Default)]
pub struct Additions {
    pub deltas: Vec<Delta>,
    /// Of a flood, these are only the matches that will be kept. The tallies count them all.
    pub matches: ByOwner,
    pub tallies: tallies::Sums,
}

/// Numbers the batches of one run, so that a retry is recognised.
pub type BatchNumber = i64;

pub struct Batch<'a> {
    pub run: i64,
    pub number: BatchNumber,
    /// The version up to which the server has read changes.
    pub seen: i64,
    pub additions: &'a Additions,
}
