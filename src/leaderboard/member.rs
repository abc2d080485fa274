//! One player's records.

use super::kind::Kind;
use super::record::{Career, Record};
use crate::account::PlayerRef;
use crate::game::GameId;
use crate::name::Name;

#[derive(Debug)]
pub struct Member {
    /// `None` while the slot is free.
    pub player: Option<PlayerRef>,
    /// Boards show it, and break ties by it.
    pub name: Name,
    /// Most players have few, so only those that exist take room.
    pub records: Box<[(Kind, GameId, Record)]>,
}

impl Member {
    pub fn vacant() -> Self {
        Self { player: None, name: Name::stored(""), records: Box::default() }
    }

    pub fn kinds(&self) -> impl Iterator<Item = Kind> {
        Kind::ALL.into_iter().filter(|kind| self.records.iter().any(|line| line.0 == *kind))
    }

    pub fn career(&self, kind: Kind) -> Career {
        let mut career = Career::new(kind);
        for (_, game, record) in self.records.iter().filter(|line| line.0 == kind) {
            *career.record_mut(*game) = *record;
        }
        career
    }

    pub fn record_mut(&mut self, kind: Kind, game: GameId) -> &mut Record {
        let found = self.records.iter().position(|line| (line.0, line.1) == (kind, game));
        let at = found.unwrap_or_else(|| {
            self.records =
                self.records.iter().copied().chain([(kind, game, Record::default())]).collect();
            self.records.len() - 1
        });
        &mut self.records[at].2
    }
}
