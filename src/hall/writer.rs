//! The one task that talks to the store. One commit serves every connection that is waiting.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;
use tokio::time::{Instant, sleep, sleep_until};
use tokio_util::sync::CancellationToken;

use super::queue::{Batch, Job};
use super::{Hall, follow, off_thread};
use crate::leaderboard::Played;
use crate::limits::{
    FOLLOW_INTERVAL, JOBS_PER_TURN, SLOW_COMMIT, SLOW_DISK_PAUSE, STORAGE_PATIENCE, STORAGE_RETRY,
    SYNC_INTERVAL,
};
use crate::name::Name;
use crate::store::{BatchNumber, Changes, Delta, Store, StoreError};

pub struct StoreWriter {
    hall: Arc<Hall>,
    store: Arc<Mutex<Store>>,
    fis_failing_since: Option<Instant>,
    off_thread_until: Instant,
    batches: BatchNumber,
}

impl StoreWriter {
    pub fn new(hall: Arc<Hall>, store: Store) -> Self {
        Self {
            hall,
            store: Arc::new(Mutex::new(store)),
            fis_failing_since: None,
            off_thread_until: Instant::now(),
            batches: 0,
        }
    }

    /// Works until `stop`, then stores what is left and syncs.
    pub async fn run(mut self, stop: CancellationToken) {
        let (mut sync_at, mut follow_at) = (Instant::now() + SYNC_INTERVAL, Instant::now());
        loop {
            let batch = std::mem::take(&mut *self.hall.store.batch.lock());
            let idle = batch.rounds.is_empty() && self.hall.store.jobs.lock().is_empty();
            self.store_batch(batch).await;
            self.do_jobs().await;
            if Instant::now() >= follow_at {
                follow_at = Instant::now() + FOLLOW_INTERVAL;
                let result = self.change(|_| Ok(())).await;
                self.note_failure(&result);
            }
            let stopping = idle && stop.is_cancelled();
            if stopping || Instant::now() >= sync_at {
                sync_at = Instant::now() + SYNC_INTERVAL;
                self.sync().await;
            }
            if stopping {
                return off_thread(move || drop(self.store)).await;
            }
            if idle {
                tokio::select! {
                    () = self.hall.store.filled.notified() => {}
                    () = sleep_until(sync_at.min(follow_at)) => {}
                    () = stop.cancelled() => {}
                }
            }
        }
    }

    async fn store_batch(&mut self, Batch { rounds, receipt }: Batch) {
        if rounds.is_empty() {
            return receipt.complete(true);
        }
        self.batches += 1;
        let deadline = Instant::now() + STORAGE_PATIENCE;
        loop {
            let result = self.commit(&rounds).await;
            self.note_write(&result);
            if let Some(stored) = self.settle(result, deadline).await {
                return receipt.complete(stored);
            }
        }
    }

    /// Only for a moment, so that a flood of logins leaves room for rounds.
    async fn do_jobs(&mut self) {
        let until = Instant::now() + JOBS_PER_TURN;
        while Instant::now() < until {
            let Some(job) = self.hall.store.jobs.lock().pop_front() else { return };
            self.do_job(job).await;
        }
    }

    async fn do_job(&mut self, Job { work, deadline, receipt }: Job) {
        while Instant::now() < deadline {
            let work = work.clone();
            let result = self.change(move |store| work(store)).await;
            self.note_failure(&result);
            if let Some(stored) = self.settle(result, deadline).await {
                return receipt.complete(stored);
            }
        }
        receipt.complete(false);
    }

    /// While the store is down, this is also what notices that it has been mended.
    async fn sync(&mut self) {
        let is_failing = self.fis_failing_since.is_some() || !self.hall.store.is_up();
        if is_failing || self.store.lock().is_unsynced() {
            let result = self.call(Store::sync).await;
            self.note_write(&result);
        }
    }

    async fn commit(&mut self, rounds: &[Played]) -> Result<(), StoreError> {
        let (mut deltas, mut newcomers) = self.resolve(rounds);
        // Twice, since the admin may take a name away between its storing and the reading of its id.
        for _ in 0..2 {
            if newcomers.is_empty() {
                break;
            }
            self.change(move |store| store.add_players(&newcomers)).await?;
            (deltas, newcomers) = self.resolve(rounds);
        }
        let began = Instant::now();
        let mut is_in_memory = false;
        if !self.commit_in_place(&deltas) {
            let number = self.batches;
            let committed = self.call(move |store| store.commit(number, &deltas)).await?;
            is_in_memory = committed.was_repeat;
            self.take_in(committed.changes).await;
        }
        self.hall.metrics.count_commit(rounds, began.elapsed());
        if is_in_memory {
            return Ok(());
        }
        self.hall.boards.change(|board| {
            for Played { player, kind, game, record } in rounds {
                if let Some(total) = board.record_mut(*player, *kind, *game) {
                    total.add(record);
                }
            }
        });
        Ok(())
    }

    /// Waking another thread costs more than the commit does, so a quick disk is written from this
    /// one. After a single slow write, it is left to other threads for a while.
    fn commit_in_place(&mut self, deltas: &[Delta]) -> bool {
        let began = Instant::now();
        if began < self.off_thread_until {
            return false;
        }
        let done = self.store.lock().commit_at_once(deltas);
        if began.elapsed() > SLOW_COMMIT {
            self.off_thread_until = Instant::now() + SLOW_DISK_PAUSE;
        }
        done
    }

    /// The rounds of stored players, and the names that have to be stored first.
    fn resolve(&self, rounds: &[Played]) -> (Vec<Delta>, Vec<Name>) {
        let (mut deltas, mut newcomers) = (Vec::with_capacity(rounds.len()), Vec::new());
        self.hall.accounts.read(|players| {
            for &Played { player, kind, game, record } in rounds {
                let Some(known) = players.get(player) else { continue };
                match known.id {
                    Some(player) => deltas.push(Delta { player, kind, game, record }),
                    None => newcomers.push(known.name.clone()),
                }
            }
        });
        (deltas, newcomers)
    }

    /// Does `work`, and brings memory up to date with it.
    async fn change(
        &self,
        work: impl FnOnce(&mut Store) -> Result<(), StoreError> + Send + 'static,
    ) -> Result<(), StoreError> {
        let changes = self.call(|store| work(store).and_then(|()| store.changes())).await?;
        self.take_in(changes).await;
        Ok(())
    }

    async fn take_in(&self, changes: Changes) {
        let has_actions = !changes.actions.is_empty();
        follow::apply(&self.hall, changes);
        if has_actions {
            // Without it, the admin's command only waits a little longer.
            let _ = self.call(Store::acknowledge).await;
        }
    }

    async fn call<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Store) -> T + Send + 'static,
    ) -> T {
        let store = self.store.clone();
        off_thread(move || work(&mut store.lock())).await
    }

    /// Whether the work was stored, or `None`, after a pause, if it should be tried again.
    async fn settle(&self, result: Result<(), StoreError>, deadline: Instant) -> Option<bool> {
        if result.is_ok() {
            return Some(true);
        }
        if Instant::now() >= deadline {
            // Before anybody is told, so that their next request is refused and not held again.
            self.hall.store.down.store(true, Relaxed);
            return Some(false);
        }
        sleep(STORAGE_RETRY).await;
        None
    }

    /// Only a write proves the store well: a full disk can still be read.
    fn note_write(&mut self, result: &Result<(), StoreError>) {
        self.note_failure(result);
        if result.is_ok() {
            self.hall.store.down.store(false, Relaxed);
            if self.fis_failing_since.take().is_some() {
                tracing::info!("the store takes writes again");
            }
        }
    }

    fn note_failure(&mut self, result: &Result<(), StoreError>) {
        let Err(error) = result else { return };
        let since = self.fis_failing_since.get_or_insert_with(|| {
            tracing::error!(%error, "the store refuses writes; retrying");
            Instant::now()
        });
        if since.elapsed() >= STORAGE_PATIENCE {
            self.hall.store.down.store(true, Relaxed);
        }
    }
}
