//! One player's name and records.

use super::record::{Career, Record};
use crate::engine::GameId;
use crate::player::{Kind, Name, PlayerRef};

#[derive(Debug)]
pub struct Member {
    pub player: PlayerRef,
    /// Boards show it, and break ties by it.
    pub name: Name,
    pub records: Records,
}

impl Member {
    pub fn vacant() -> Self {
        Self { player: PlayerRef::NOBODY, name: Name::stored(""), records: Records::default() }
    }
}

/// Has an entry for each kind and game that the player has played.
#[derive(Debug, Default)]
pub struct Records(Vec<Entry>);

#[derive(Debug)]
struct Entry {
    kind: Kind,
    game: GameId,
    record: Record,
}

impl Records {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn kinds(&self) -> impl Iterator<Item = Kind> {
        Kind::ALL.into_iter().filter(|kind| self.0.iter().any(|entry| entry.kind == *kind))
    }

    pub fn career(&self, kind: Kind) -> Career {
        let mut career = Career::new(kind);
        for entry in self.0.iter().filter(|entry| entry.kind == kind) {
            *career.record_mut(entry.game) = entry.record;
        }
        career
    }

    pub fn get(&self, kind: Kind, game: GameId) -> Record {
        self.position(kind, game).map(|at| self.0[at].record).unwrap_or_default()
    }

    pub fn get_mut(&mut self, kind: Kind, game: GameId) -> &mut Record {
        let at = self.position(kind, game).unwrap_or_else(|| {
            // Most players have one record, and a first push would make room for four.
            self.0.reserve_exact(1);
            self.0.push(Entry { kind, game, record: Record::default() });
            self.0.len() - 1
        });
        &mut self.0[at].record
    }

    fn position(&self, kind: Kind, game: GameId) -> Option<usize> {
        self.0.iter().position(|entry| (entry.kind, entry.game) == (kind, game))
    }
}
