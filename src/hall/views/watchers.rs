//! The boards that `watch` sends.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::Instant;

use super::snapshots::{Freshness, Pacer, Snapshot};
use crate::hall::Hall;
use crate::hall::rooms::tables::LiveTable;
use crate::limits::{WATCH_GAP, WATCH_HEARTBEAT, WATCH_LONGEST_GAP, WATCH_SPACING};
use crate::play::leaderboard::{Board, Query};

pub struct Watcher {
    hall: Arc<Hall>,
    table: Option<LiveTable>,
    query: Query,
    revisions: watch::Receiver<u64>,
    /// The revision of the last snapshot that it looked at.
    seen: Option<u64>,
    pacer: Pacer<Arc<Board>>,
    /// The hall's count of renamings when the table was found.
    renamings: u64,
}

impl Watcher {
    pub fn new(hall: Arc<Hall>, table: Option<LiveTable>, query: Query) -> Self {
        let revisions = match &table {
            Some(table) => table.revision.subscribe(),
            None => hall.boards.revision.subscribe(),
        };
        let (pacer, renamings) = (Pacer::new(WATCH_HEARTBEAT), hall.renamings());
        Self { hall, table, query, revisions, seen: None, pacer, renamings }
    }

    /// The board as it is now.
    pub fn first(&mut self) -> Arc<Board> {
        let board = self.look(Freshness::AsOf(Instant::now()));
        self.pacer.admits(&board, self.gap());
        board
    }

    /// The board once it has changed, or when it is time to repeat it. Safe to cancel.
    pub async fn next(&mut self) -> Arc<Board> {
        loop {
            self.pacer.wait(self.revisions.wait_for(|now| Some(*now) > self.seen)).await;
            self.follow_renamings().await;
            let board = self.look(Freshness::Recent);
            if self.pacer.admits(&board, self.gap()) {
                return board;
            }
        }
    }

    /// A table that is known only from the store is a copy, which no renaming reaches.
    async fn follow_renamings(&mut self) {
        let renamings = self.hall.renamings();
        if let Some(table) = self.table.as_ref().filter(|_| renamings != self.renamings)
            && let Ok(table) = self.hall.tables.find(table.listing().code).await
        {
            self.revisions = table.revision.subscribe();
            (self.table, self.renamings) = (Some(table), renamings);
        }
    }

    fn gap(&self) -> Duration {
        let watchers = self.hall.boards.revision.receiver_count() as u32;
        (WATCH_SPACING * watchers).clamp(WATCH_GAP, WATCH_LONGEST_GAP)
    }

    fn look(&mut self, freshness: Freshness) -> Arc<Board> {
        // The revision is read before the board, so that a change between the two is not missed.
        let (taken, revision) = (Instant::now(), Some(*self.revisions.borrow()));
        let key = (self.table.as_ref().map(|table| table.listing().code), self.query);
        let watched = &self.hall.watched;
        let snapshot = watched.get(&key, revision, freshness).unwrap_or_else(|| {
            let value = Arc::new(match &self.table {
                Some(table) => table.standings().board(self.query),
                None => self.hall.boards.top(self.query),
            });
            watched.insert(key, Snapshot { value, taken, revision, life: Duration::ZERO })
        });
        self.seen = snapshot.revision;
        snapshot.value
    }
}
