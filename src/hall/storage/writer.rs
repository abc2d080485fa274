//! The one task that writes to the store. One commit serves every connection that is waiting.

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use futures::FutureExt;
use parking_lot::Mutex;
use tokio::sync::SetOnce;
use tokio::time::{Instant, sleep, sleep_until};
use tokio_util::sync::CancellationToken;

use super::batch::{Batch, Resolved};
use super::health::{Health, Operation};
use super::queue::{Job, Work};
use super::{follow, ratings};
use crate::hall::{Hall, activity, off_thread};
use crate::limits::{
    ACTIVITY_GAP, ACTIVITY_PER_SAVE, FOLLOW_INTERVAL, JOBS_PER_TURN, STORAGE_PATIENCE,
    STORAGE_RETRY, SYNC_INTERVAL,
};
use crate::play::leaderboard::Played;
use crate::store::{ActionKind, BatchNumber, Changes, Store, StoreError};

/// How long commits go on beside a checkpoint. With [`SYNC_INTERVAL`], no more than a second.
const COMMITS_BESIDE_CHECKPOINT: Duration = Duration::from_millis(250);

pub struct StoreWriter {
    hall: Arc<Hall>,
    store: Arc<Mutex<Store>>,
    /// A second connection, on which a checkpoint keeps no commit waiting.
    checkpointer: Arc<Mutex<Option<Store>>>,
    health: Health,
    /// The work whose failure keeps the store down.
    given_up: Option<Work>,
    /// An admin's command waits to hear that its action took effect.
    owes_acknowledgement: bool,
    /// `admin players` waits for this server's connections.
    owes_report: bool,
    batches: BatchNumber,
    set_back: Arc<SetOnce<StoreError>>,
}

impl StoreWriter {
    pub fn new(hall: Arc<Hall>, store: Store) -> Self {
        Self {
            hall,
            store: Arc::new(Mutex::new(store)),
            checkpointer: Arc::default(),
            health: Health::default(),
            given_up: None,
            owes_acknowledgement: false,
            owes_report: false,
            batches: 0,
            set_back: Arc::default(),
        }
    }

    /// Works until `stop`, then stores what is left and syncs. It fails, and writes nothing more, as
    /// soon as it finds the database set back.
    pub async fn run(mut self, stop: CancellationToken) -> Result<(), StoreError> {
        let set_back = self.set_back.clone();
        let end = tokio::select! {
            () = self.work(stop) => Ok(()),
            error = set_back.wait() => Err(error.clone()),
        };
        self.hall.store.down.store(true, Relaxed);
        let reader = self.hall.reader.read_from(None).await;
        off_thread(move || drop((reader, self.checkpointer, self.store))).await;
        end
    }

    async fn work(&mut self, stop: CancellationToken) {
        let reader = self.call(|store| store.reader()).await.unwrap_or_else(|error| {
            tracing::warn!("replays will share the connection that commits: {error}");
            None
        });
        self.hall.reader.read_from(reader).await;
        *self.checkpointer.lock() = self.call(|store| store.reader()).await.ok().flatten();
        let (mut sync_at, mut follow_at) = (Instant::now() + SYNC_INTERVAL, Instant::now());
        let (mut save_at, mut is_filing) = (Instant::now() + ACTIVITY_GAP, false);
        loop {
            let idle = self.do_waiting_work().await;
            let stopping = idle && stop.is_cancelled();
            if stopping || Instant::now() >= follow_at {
                follow_at = Instant::now() + FOLLOW_INTERVAL;
                let result = self.read_outside_changes().await;
                self.note(Operation::Follow, &result);
            }
            if stopping || Instant::now() >= save_at {
                save_at = Instant::now() + ACTIVITY_GAP;
                self.save_activity(if stopping { usize::MAX } else { ACTIVITY_PER_SAVE }).await;
            }
            let must_sync = stopping || Instant::now() >= sync_at;
            // Each sync starts a pass through the unfiled matches, with a commit between its slices.
            if must_sync || is_filing {
                let result = self.call(Store::file_matches).await;
                is_filing = result == Ok(true);
                self.note(Operation::File, &result.map(drop));
            }
            if must_sync {
                sync_at = Instant::now() + SYNC_INTERVAL;
                // Whoever has waited for the slice should not wait for the fold as well.
                self.do_waiting_work().await;
                self.sync().await;
            }
            if stopping {
                return;
            }
            if idle && !is_filing && !must_sync {
                tokio::select! {
                    () = self.hall.store.filled.notified() => {}
                    () = sleep_until(sync_at.min(follow_at)) => {}
                    () = stop.cancelled() => {}
                }
            }
        }
    }

    /// Does what clients are waiting for, and says whether that was nothing.
    async fn do_waiting_work(&mut self) -> bool {
        let batch = std::mem::take(&mut *self.hall.store.batch.lock());
        let idle = batch.is_empty() && self.hall.store.jobs.lock().is_empty();
        self.store_batch(batch).await;
        self.do_jobs().await;
        idle
    }

    async fn store_batch(&mut self, mut batch: Batch) {
        if batch.is_empty() {
            return batch.receipt.complete(true);
        }
        let ratings =
            ratings::rate(std::mem::take(&mut batch.rated), &mut batch.rounds, &self.hall.boards);
        self.batches += 1;
        let deadline = Instant::now() + STORAGE_PATIENCE;
        loop {
            let result = self.commit(&batch).await;
            if let Some(stored) = self.settle(result, deadline, |it| it.as_work(&batch)).await {
                return batch.receipt.complete_batch(stored, ratings);
            }
        }
    }

    /// Does queued jobs for at most `JOBS_PER_TURN`, so that a flood of logins cannot delay rounds.
    async fn do_jobs(&mut self) {
        let until = Instant::now() + JOBS_PER_TURN;
        while Instant::now() < until {
            let Some(job) = self.hall.store.jobs.lock().pop_front() else { return };
            self.do_job(job).await;
        }
    }

    async fn do_job(&mut self, Job { work, deadline, receipt }: Job) {
        if Instant::now() >= deadline {
            return receipt.complete(false);
        }
        loop {
            let attempt = work.clone();
            let result = self.change(move |store| attempt(store)).await;
            if let Some(stored) = self.settle(result, deadline, |_| work.clone()).await {
                return receipt.complete(stored);
            }
        }
    }

    async fn read_outside_changes(&mut self) -> Result<(), StoreError> {
        self.change(|_| Ok(())).await?;
        if self.owes_report {
            let report = activity::report(&self.hall);
            self.call(move |store| store.answer_with(&report)).await?;
            self.owes_report = false;
        }
        if self.owes_acknowledgement {
            self.call(Store::acknowledge).await?;
            self.owes_acknowledgement = false;
        }
        Ok(())
    }

    /// Activity may be lost, so a failure here does not count against the store's health.
    async fn save_activity(&mut self, most: usize) {
        let taken = activity::take(&self.hall, if self.health.is_well() { most } else { 0 });
        if !taken.is_empty()
            && let Err(error) = self.call(move |store| store.add_activity(&taken)).await
        {
            tracing::debug!(%error, "cannot store who has come and gone");
        }
    }

    /// Syncs, which is also how a store that is down is found to work again. The sync shows that
    /// the disk takes writes, and the dry run that the database takes the write that it refused.
    async fn sync(&mut self) {
        if self.health.is_well() && !self.store.lock().is_unsynced() {
            return;
        }
        let queue = self.hall.store.clone();
        let _floods_wait = queue.syncing.lock().await;
        let folded = self.call(Store::fold).await;
        if folded.is_ok() {
            self.checkpoint_beside_commits().await;
        }
        let result = self.call(Store::sync).await.and(folded);
        self.note(Operation::Sync, &result);
        if let (Ok(()), Some(work)) = (result, self.given_up.clone()) {
            let result = self.call(move |store| store.dry_run(&*work)).await;
            self.given_up.take_if(|_| result.is_ok());
            self.note(Operation::DryRun, &result);
        }
    }

    /// Takes the bulk of the log to the disk, so that the sync holds up commits only for the rest.
    /// The sync also reports whatever fails here.
    async fn checkpoint_beside_commits(&mut self) {
        let (hall, checkpointer) = (self.hall.clone(), self.checkpointer.clone());
        let mut done =
            pin!(off_thread(move || checkpointer.lock().as_mut().map(Store::checkpoint)));
        let until = Instant::now() + COMMITS_BESIDE_CHECKPOINT;
        while Instant::now() < until {
            if (&mut done).now_or_never().is_some() {
                return;
            }
            if self.do_waiting_work().await {
                tokio::select! {
                    _ = &mut done => return,
                    () = hall.store.filled.notified() => {}
                }
            }
        }
        done.await;
    }

    async fn commit(&mut self, batch: &Batch) -> Result<(), StoreError> {
        let mut resolved = self.resolve(batch);
        // Two tries, since the admin may remove a new name before its id has been read back.
        for _ in 0..2 {
            let newcomers = resolved.newcomers.clone();
            if newcomers.is_empty() {
                break;
            }
            self.change(move |store| store.add_players(&newcomers)).await?;
            resolved = self.resolve(batch);
        }
        let (began, number) = (Instant::now(), self.batches);
        let committed = self.call(move |store| store.commit(number, &resolved.count())).await?;
        self.take_in(committed.changes);
        self.hall.metrics.count_commit(&batch.rounds, began.elapsed());
        let clients = batch.matches.iter().rev().flat_map(|finished| finished.kept.clients());
        self.hall.recent.note(clients.map(|(_, player, _)| *player));
        // If an earlier try did commit after all, its rounds have come back among the changes.
        if !committed.was_repeat {
            self.hall.boards.change(|board| {
                for Played { player, kind, game, record } in &batch.rounds {
                    board.change_record(*player, *kind, *game, |total| total.add(record));
                }
            });
        }
        Ok(())
    }

    fn resolve(&self, batch: &Batch) -> Resolved {
        self.hall.accounts.read(|players| batch.resolve(players))
    }

    /// The commit of this batch as a job for a dry run. Its number is one that no real batch has, so
    /// that the store cannot mistake it for a batch that is committed already.
    fn as_work(&self, batch: &Batch) -> Work {
        let resolved = self.resolve(batch);
        Arc::new(move |store| {
            store.add_players(&resolved.newcomers)?;
            store.commit(BatchNumber::MAX, &resolved.clone().count()).map(drop)
        })
    }

    /// Does `work`, and brings memory up to date with it.
    async fn change(
        &mut self,
        work: impl FnOnce(&mut Store) -> Result<(), StoreError> + Send + 'static,
    ) -> Result<(), StoreError> {
        let changes = self.call(|store| work(store).and_then(|()| store.changes())).await?;
        self.take_in(changes);
        Ok(())
    }

    fn take_in(&mut self, changes: Changes) {
        self.owes_acknowledgement |= !changes.actions.is_empty();
        self.owes_report |= changes.actions.iter().any(|it| it.kind == ActionKind::Report);
        follow::apply(&self.hall, changes);
    }

    /// Never returns from work that finds the database set back, since [`run`](Self::run) then ends.
    async fn call<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Store) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, StoreError> {
        let store = self.store.clone();
        match off_thread(move || work(&mut store.lock())).await {
            Err(error) if error.is_set_back() => {
                let _ = self.set_back.set(error);
                std::future::pending().await
            }
            result => result,
        }
    }

    /// Returns whether the work was stored. If it should be retried, pauses and returns `None`.
    async fn settle(
        &mut self,
        result: Result<(), StoreError>,
        deadline: Instant,
        work: impl FnOnce(&Self) -> Work,
    ) -> Option<bool> {
        self.note(Operation::Work, &result);
        let Err(error) = result else { return Some(true) };
        if Instant::now() < deadline && !error.needs_restart() {
            sleep(STORAGE_RETRY).await;
            return None;
        }
        self.given_up = Some(work(self));
        self.health.give_up(error);
        // Publish before any client is told, so that its next request is refused without a wait.
        self.publish_health();
        Some(false)
    }

    fn note(&mut self, operation: Operation, result: &Result<(), StoreError>) {
        self.health.note(operation, result);
        self.publish_health();
    }

    /// Tells the hall whether the store is down. Once down, it stays so until no operation fails.
    fn publish_health(&self) {
        // In the third state, where work fails but is still being retried, the flag stays as it is.
        if self.health.is_well() || self.health.is_down() {
            self.hall.store.down.store(!self.health.is_well(), Relaxed);
        }
    }
}
