//! Takes in what the store holds, and ranks it once at the end.

use super::index::Index;
use super::member::{Member, Records};
use super::{Kind, Leaderboard, Record};
use crate::engine::GameId;
use crate::player::{PlayerId, PlayerRef, StoredPlayer};

pub struct Loader {
    /// By slot, and so in rising order.
    ids: Vec<PlayerId>,
    members: Vec<Member>,
    /// The slot of the last record's player. The next one is mostly there, or right after.
    last: usize,
}

impl Loader {
    /// They must be in the order of their ids, and get the slots that `Players::of` gives them.
    pub fn new(players: &[StoredPlayer]) -> Self {
        assert!(players.is_sorted_by_key(|it| it.id));
        let member = |(it, slot): (&StoredPlayer, _)| Member {
            player: PlayerRef::first_in(slot),
            name: it.name.clone(),
            records: Records::default(),
        };
        let ids = players.iter().map(|it| it.id).collect();
        Self { ids, members: players.iter().zip(0..).map(member).collect(), last: 0 }
    }

    pub fn record(&mut self, id: PlayerId, kind: Kind, game: GameId, record: Record) {
        let near = [self.last, self.last + 1].into_iter().find(|at| self.ids.get(*at) == Some(&id));
        if let Some(slot) = near.or_else(|| self.ids.binary_search(&id).ok()) {
            self.members[slot].records.change(kind, game, |it| *it = record);
            self.last = slot;
        }
    }

    pub fn finish(self) -> Leaderboard {
        Leaderboard {
            index: Index::build(&self.members),
            members: self.members,
            ..Leaderboard::default()
        }
    }
}
