//! Builds a leaderboard from stored records, and ranks them once at the end.

use super::member::{Member, Records};
use super::rankings::Rankings;
use super::{Kind, Leaderboard, Record};
use crate::engine::GameId;
use crate::player::{PlayerId, PlayerRef, StoredPlayer};

pub struct Loader {
    /// The players' ids by index, in rising order.
    ids: Vec<PlayerId>,
    members: Vec<Member>,
    /// The index of the last record's player. The next one is mostly there, or right after.
    last: usize,
}

impl Loader {
    /// `players` must be sorted by id. Each gets the index that `Players::of` gives them.
    pub fn new(players: &[StoredPlayer]) -> Self {
        assert!(players.is_sorted_by_key(|it| it.id));
        let member = |(it, index): (&StoredPlayer, _)| Member {
            player: PlayerRef::first_at(index),
            name: it.name.clone(),
            records: Records::default(),
        };
        let ids = players.iter().map(|it| it.id).collect();
        Self { ids, members: players.iter().zip(0..).map(member).collect(), last: 0 }
    }

    pub fn record(&mut self, id: PlayerId, kind: Kind, game: GameId, record: Record) {
        let near = [self.last, self.last + 1].into_iter().find(|at| self.ids.get(*at) == Some(&id));
        if let Some(index) = near.or_else(|| self.ids.binary_search(&id).ok()) {
            *self.members[index].records.get_mut(kind, game) = record;
            self.last = index;
        }
    }

    pub fn finish(self) -> Leaderboard {
        let rankings = Rankings::build(&self.members);
        Leaderboard { rankings, members: self.members, ..Leaderboard::default() }
    }
}
