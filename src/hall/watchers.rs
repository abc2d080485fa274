//! Boards for as long as somebody watches.

use std::collections::HashMap;
use std::sync::Arc;

use tokio::sync::watch;
use tokio::time::{Instant, sleep_until, timeout_at};

use parking_lot::Mutex;

use super::Hall;
use super::tables::FoundTable;
use crate::limits::{WATCH_GAP, WATCH_HEARTBEAT, WATCH_LONGEST_GAP, WATCH_SPACING, WATCH_TICK};
use crate::play::TableCode;
use crate::play::leaderboard::{Board, Query};

/// The boards that are being watched, each drawn once for all of its watchers.
#[derive(Default)]
pub struct BoardCache(Mutex<HashMap<(Option<TableCode>, Query), Snapshot>>);

#[derive(Clone)]
struct Snapshot {
    board: Arc<Board>,
    revision: u64,
    at: Instant,
}

/// Asks for boards at its own pace. Nothing is queued for it, so a slow one just skips some.
pub struct Watcher {
    hall: Arc<Hall>,
    table: Option<FoundTable>,
    query: Query,
    revisions: watch::Receiver<u64>,
    seen: Option<Snapshot>,
    look_at: Instant,
    sent_at: Instant,
}

impl Watcher {
    pub fn new(hall: Arc<Hall>, table: Option<FoundTable>, query: Query) -> Self {
        let revisions = match &table {
            Some(FoundTable::Live(_, table)) => table.revision.subscribe(),
            _ => hall.boards.revision.subscribe(),
        };
        let now = Instant::now();
        Self { hall, table, query, revisions, seen: None, look_at: now, sent_at: now }
    }

    /// The board as it is now.
    pub fn first(&mut self) -> Arc<Board> {
        self.look(true, Instant::now())
    }

    /// The board once it has changed, or when it is time to repeat it. Safe to cancel.
    pub async fn next(&mut self) -> Arc<Board> {
        loop {
            sleep_until(self.look_at).await;
            let (seen, heartbeat) = (self.seen.clone(), self.sent_at + WATCH_HEARTBEAT);
            let is_news =
                |revision: &u64| seen.as_ref().is_none_or(|seen| *revision > seen.revision);
            let _ = timeout_at(heartbeat, self.revisions.wait_for(is_news)).await;
            let now = Instant::now();
            let board = self.look(false, now);
            if now >= heartbeat || seen.is_none_or(|seen| seen.board != board) {
                self.sent_at = now;
                return board;
            }
        }
    }

    fn look(&mut self, exact: bool, now: Instant) -> Arc<Board> {
        let watchers = self.hall.boards.revision.receiver_count() as u32;
        self.look_at = now + (WATCH_SPACING * watchers).clamp(WATCH_GAP, WATCH_LONGEST_GAP);
        self.seen.insert(self.snapshot(exact, now)).board.clone()
    }

    /// Unless it must be `exact`, it may be a [`WATCH_TICK`] behind.
    fn snapshot(&self, exact: bool, now: Instant) -> Snapshot {
        let cache = &mut self.hall.watched.0.lock();
        // Read before the board, so that a change between the two is drawn again and not missed.
        let revision = *self.revisions.borrow();
        let key = (self.table.as_ref().map(FoundTable::code), self.query);
        let draw = || match &self.table {
            Some(table) => table.standings().board(self.query),
            None => self.hall.boards.top(self.query),
        };
        let board = match cache.get(&key) {
            Some(old) if old.revision == revision || !exact && now - old.at < WATCH_TICK => {
                return old.clone();
            }
            Some(old) => {
                Some(draw()).filter(|new| *new != *old.board).map_or(old.board.clone(), Arc::new)
            }
            None => {
                cache.retain(|_, old| Arc::strong_count(&old.board) > 1);
                Arc::new(draw())
            }
        };
        cache.entry(key).insert_entry(Snapshot { board, revision, at: now }).get().clone()
    }
}
