//! Matches that are committed to SQLite's journal, and not in the `matches` table yet.
//!
//! Bots can finish thousands of matches between two syncs, and filing all their rows at once would
//! hold up every commit. So a server keeps them in memory too, where readers find them, and files a
//! slice at a time. A fold writes those that are left back into the emptied journal.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use super::error::Result;
use super::{Store, matches, version};
use crate::limits::KEPT_MATCHES;
use crate::play::replay::KeptMatch;
use crate::player::{Kind, PlayerId};

/// Rows of matches that are filed between two commits. They take a few milliseconds.
const ROWS_PER_SLICE: usize = 128;
/// Slices grow so that this many would empty the backlog, which keeps it from outgrowing the filing.
const SLICES_PER_BACKLOG: usize = 64;

pub type Stored = KeptMatch<PlayerId>;

/// The record that keeps a match: the player, and the words for the kind, game and mode.
pub type Owner = (PlayerId, [&'static str; 3]);

pub fn owner(it: &Stored, player: PlayerId, kind: Kind) -> Owner {
    (player, [kind.word(), it.game.word(), it.mode.word()])
}

/// The newest [`KEPT_MATCHES`] of each owner, oldest first.
#[derive(Debug, Default)]
pub struct ByOwner(pub BTreeMap<Owner, VecDeque<Arc<Stored>>>);

impl ByOwner {
    pub fn of(matches: impl IntoIterator<Item = Stored>) -> Self {
        let mut all = Self::default();
        all.add(matches);
        all
    }

    pub fn add(&mut self, matches: impl IntoIterator<Item = Stored>) {
        for it in matches.into_iter().map(Arc::new) {
            for (_, player, kind) in it.clients() {
                let kept = self.0.entry(owner(&it, *player, kind)).or_default();
                // From the back, since a new match nearly always belongs there.
                let before = kept.iter().rposition(|old| (old.ended, old.id) <= (it.ended, it.id));
                if before.is_none_or(|at| (kept[at].ended, kept[at].id) != (it.ended, it.id)) {
                    kept.insert(before.map_or(0, |at| at + 1), it.clone());
                }
                if kept.len() > KEPT_MATCHES {
                    kept.pop_front();
                }
            }
        }
    }

    /// A match comes once for each of its owners.
    pub fn all(&self) -> impl Iterator<Item = &Stored> {
        self.0.values().flatten().map(|it| &**it)
    }

    pub fn of_player(&self, player: PlayerId) -> impl Iterator<Item = &Stored> {
        let owners =
            self.0.range((player, [""; 3])..).take_while(move |((owner, _), _)| *owner == player);
        owners.flat_map(|(_, matches)| matches).map(|it| &**it)
    }
}

impl Store {
    /// Files the next slice of a pass through the backlog, and says whether the pass has more.
    pub fn file_matches(&mut self) -> Result<bool> {
        let (mut slice, from) = (ByOwner::default(), self.next_to_file.take());
        let next = {
            let backlog = self.backlog.lock();
            let rows: usize = backlog.0.values().map(VecDeque::len).sum();
            let mut room = ROWS_PER_SLICE.max(rows / SLICES_PER_BACKLOG);
            let mut owners = from.map_or(backlog.0.range(..), |from| backlog.0.range(from..));
            while room > 0
                && let Some((owner, matches)) = owners.next()
            {
                room = room.saturating_sub(matches.len());
                slice.0.insert(*owner, matches.clone());
            }
            owners.next().map(|(owner, _)| *owner)
        };
        if !slice.0.is_empty() {
            version::locked(&mut *self.db, |db| matches::add(db, &slice))?;
        }
        // Only now, so that a reader who looks here and then in the table finds each in one of them.
        for owner in slice.0.keys() {
            self.backlog.lock().0.remove(owner);
        }
        self.next_to_file = next;
        Ok(next.is_some())
    }
}
