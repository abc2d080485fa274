//! Work that waits for the store.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;
use tokio::sync::{Notify, Semaphore, SemaphorePermit};
use tokio::time::{Instant, timeout};

use super::batch::{Batch, FinishedMatch, RatedMatch};
use super::receipt::{Receipt, StoreDown, Subject};
use crate::engine::Side;
use crate::hall::fairness::turns::Queues;
use crate::limits::{FLOOD_MATCHES, QUEUED_SAVES, STORAGE_CHECK, STORAGE_PATIENCE};
use crate::play::leaderboard::Played;
use crate::play::room::{MatchResult, SideResult};
use crate::play::versions::Label;
use crate::player::PlayerId;
use crate::store::{Store, StoreError};

pub(in crate::hall) type Work = Arc<dyn Fn(&mut Store) -> Result<(), StoreError> + Send + Sync>;

pub(super) struct Job {
    pub work: Work,
    pub deadline: Instant,
    pub receipt: Receipt,
}

/// What waits for the writer. It is bounded by the connections: each waits for its receipt before
/// it submits more.
pub struct StoreQueue {
    pub(super) batch: Mutex<Batch>,
    pub(super) jobs: Mutex<VecDeque<Job>>,
    pub(super) filled: Notify,
    pub(in crate::hall) down: AtomicBool,
    flood_room: Semaphore,
    by_player: Queues<PlayerId>,
    job_room: Semaphore,
    /// The writer holds this while it syncs. A flood then waits, or the sync would chase its writes.
    pub(super) syncing: tokio::sync::Mutex<()>,
}

impl Default for StoreQueue {
    fn default() -> Self {
        let (batch, jobs, filled, down, syncing) = Default::default();
        let [flood_room, job_room] = [FLOOD_MATCHES, QUEUED_SAVES].map(Semaphore::new);
        Self { batch, jobs, filled, down, syncing, flood_room, by_player: Queues::new(), job_room }
    }
}

impl StoreQueue {
    /// Waits for a turn to submit many practice matches at once. The permit is to be held until they
    /// are stored, which keeps every commit short for whoever else waits for it.
    pub async fn room_for(&self, matches: usize) -> Result<SemaphorePermit<'_>, StoreDown> {
        let permit = self.flood_room.acquire_many(matches.min(FLOOD_MATCHES) as u32).await;
        // Without this check, each in the queue would wait out a store that hangs, one after the other.
        self.require_up()?;
        if self.patiently(|| self.syncing.lock(), || false).await.is_none() {
            return Err(StoreDown);
        }
        permit.map_err(|_| StoreDown)
    }

    pub fn is_up(&self) -> bool {
        !self.down.load(Relaxed)
    }

    /// Refuses what would have to be stored, while the store is down.
    pub fn require_up(&self) -> Result<(), StoreDown> {
        if self.is_up() { Ok(()) } else { Err(StoreDown) }
    }

    /// Says whether the receipt's work was stored within [`STORAGE_PATIENCE`], and before the caller
    /// `gives_up`.
    pub async fn stored(&self, receipt: &Receipt, gives_up: impl Fn() -> bool) -> bool {
        let outcome = self.patiently(|| receipt.outcome.wait(), gives_up).await;
        outcome.is_some_and(|it| it.is_ok())
    }

    /// Waits for something that the store must do. After [`STORAGE_PATIENCE`], the store counts as down.
    async fn patiently<F: Future>(
        &self,
        wait: impl Fn() -> F,
        gives_up: impl Fn() -> bool,
    ) -> Option<F::Output> {
        // The time is counted in steps, so that a process that was suspended does not blame the store.
        for _ in 0..STORAGE_PATIENCE.as_millis() / STORAGE_CHECK.as_millis() {
            match timeout(STORAGE_CHECK, wait()).await {
                Ok(done) => return Some(done),
                Err(_) if gives_up() => return None,
                Err(_) => {}
            }
        }
        // A store that hangs reports no error. A receipt that says no may be old news.
        self.down.store(true, Relaxed);
        None
    }

    /// Queues rounds and practice matches for the next commit.
    pub(in crate::hall) fn submit(
        &self,
        rounds: impl IntoIterator<Item = Played>,
        matches: impl IntoIterator<Item = FinishedMatch>,
    ) -> Receipt {
        self.add_to(&mut self.batch.lock(), rounds, matches)
    }

    /// Queues a match and both of its results for one commit, and gives each side a receipt.
    /// Practice goes on without the store.
    pub(in crate::hall) fn submit_match(
        &self,
        result: MatchResult,
        labels: [Label; 2],
    ) -> [Receipt; 2] {
        let (results, is_rated) = (result.results, result.occasion.is_rated);
        if results.is_none() && (result.kept.is_none() || !self.is_up()) {
            let refused = Receipt { subject: Subject::PracticeMatch, ..Receipt::default() };
            refused.complete(false);
            return [refused.clone(), refused];
        }
        let batch = &mut *self.batch.lock();
        let rated = results.filter(|_| is_rated).map(|results| {
            batch.rated.push(RatedMatch { results, first_round: batch.rounds.len() });
            batch.rated.len() as u32 - 1
        });
        let rounds = results.iter().flatten().filter_map(SideResult::played);
        let receipt = self.add_to(batch, rounds, FinishedMatch::of(result, labels));
        let subject = |side| match (rated, results) {
            (Some(at), _) => Subject::RatedMatch(at, side),
            (None, Some(_)) => Subject::Required,
            (None, None) => Subject::PracticeMatch,
        };
        Side::BOTH.map(|side| Receipt { subject: subject(side), ..receipt.clone() })
    }

    fn add_to(
        &self,
        batch: &mut Batch,
        rounds: impl IntoIterator<Item = Played>,
        matches: impl IntoIterator<Item = FinishedMatch>,
    ) -> Receipt {
        if batch.is_empty() {
            self.filled.notify_one();
        }
        batch.rounds.extend(rounds);
        batch.matches.extend(matches);
        batch.receipt.clone()
    }

    /// Runs `work` on the store, again if it fails, and returns once memory has followed it.
    pub(in crate::hall) async fn run<T: Send + 'static>(
        &self,
        work: impl Fn(&mut Store) -> Result<T, StoreError> + Send + Sync + 'static,
    ) -> Result<T, StoreDown> {
        let value = Arc::new(Mutex::new(None));
        let slot = value.clone();
        let receipt = self.submit_job(move |store| work(store).map(|it| *slot.lock() = Some(it)));
        let stored = self.stored(&receipt, || false).await;
        value.lock().take().filter(|_| stored).ok_or(StoreDown)
    }

    /// As [`run`](Self::run), for work that a client can ask for without end. Players take turns, and
    /// only a few have work in the queue, so that logins and exams do not wait behind it all.
    pub async fn run_in_turn<T: Send + 'static>(
        &self,
        player: PlayerId,
        work: impl Fn(&mut Store) -> Result<T, StoreError> + Send + Sync + 'static,
    ) -> Result<T, StoreDown> {
        let _first_of_its_player = self.by_player.front(player).await;
        let _room_in_the_queue = self.job_room.acquire().await;
        self.require_up()?;
        self.run(work).await
    }

    pub(in crate::hall) fn submit_job(
        &self,
        work: impl Fn(&mut Store) -> Result<(), StoreError> + Send + Sync + 'static,
    ) -> Receipt {
        let (receipt, deadline) = (Receipt::default(), Instant::now() + STORAGE_PATIENCE);
        self.jobs.lock().push_back(Job {
            work: Arc::new(work),
            deadline,
            receipt: receipt.clone(),
        });
        self.filled.notify_one();
        receipt
    }
}
