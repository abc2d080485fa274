//! The one task that talks to the store. One commit serves every connection that is waiting.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use parking_lot::Mutex;
use tokio::sync::{Notify, SetOnce};
use tokio::time::{Instant, sleep, sleep_until, timeout};
use tokio_util::sync::CancellationToken;

use super::{Hall, Visit, off_thread};
use crate::game::GameId;
use crate::leaderboard::{Kind, PlayerRef, Record};
use crate::limits::{
    FOLLOW_INTERVAL, JOBS_PER_TURN, SLOW_COMMIT, SLOW_DISK_PAUSE, STORAGE_PATIENCE, STORAGE_RETRY,
    SYNC_INTERVAL,
};
use crate::name::Name;
use crate::protocol::Refusal;
use crate::store::{BatchNumber, Changes, Delta, Store, StoreError};

/// Says, in time, whether something was stored.
#[derive(Clone, Debug, Default)]
pub struct Receipt(Arc<SetOnce<bool>>);

impl Receipt {
    pub(super) fn for_nothing() -> Self {
        Self(Arc::new(SetOnce::new_with(Some(true))))
    }

    fn sign(&self, stored: bool) {
        let _ = self.0.set(stored);
    }
}

/// Rounds on their way to the store.
#[derive(Clone, Copy, Debug)]
pub struct Played {
    pub player: PlayerRef,
    pub kind: Kind,
    pub game: GameId,
    pub record: Record,
}

#[derive(Default)]
struct Batch {
    rounds: Vec<Played>,
    receipt: Receipt,
}

type Work = Arc<dyn Fn(&mut Store) -> Result<(), StoreError> + Send + Sync>;

struct Job {
    work: Work,
    deadline: Instant,
    receipt: Receipt,
}

/// What waits for the scribe. It is bounded by the connections: each waits for its receipt before
/// it hands in more.
#[derive(Default)]
pub struct Queue {
    batch: Mutex<Batch>,
    jobs: Mutex<VecDeque<Job>>,
    filled: Notify,
    down: AtomicBool,
}

impl Visit {
    /// Queues rounds of this connection's player for the next commit.
    pub fn hand_in(&mut self, rounds: impl Iterator<Item = (GameId, Record)>) -> Receipt {
        self.played = true;
        let player = self.player;
        let played =
            |(game, record)| player.map(|(player, kind)| Played { player, kind, game, record });
        self.hall.hand_in(rounds.filter_map(played))
    }
}

impl Hall {
    pub fn storage_is_up(&self) -> bool {
        !self.queue.down.load(Relaxed)
    }

    /// Whether the receipt's work was stored within [`STORAGE_PATIENCE`].
    pub async fn stored(&self, receipt: Receipt) -> bool {
        let stored = timeout(STORAGE_PATIENCE, receipt.0.wait()).await.is_ok_and(|stored| *stored);
        if !stored {
            self.queue.down.store(true, Relaxed);
        }
        stored
    }

    pub(super) fn hand_in(&self, rounds: impl Iterator<Item = Played>) -> Receipt {
        let mut batch = self.queue.batch.lock();
        if batch.rounds.is_empty() {
            self.queue.filled.notify_one();
        }
        batch.rounds.extend(rounds);
        batch.receipt.clone()
    }

    /// Runs `work` on the store, again if it fails, and returns once memory has followed it.
    pub(super) async fn with_store<T: Send + 'static>(
        &self,
        work: impl Fn(&mut Store) -> Result<T, StoreError> + Send + Sync + 'static,
    ) -> Result<T, Refusal> {
        let value = Arc::new(Mutex::new(None));
        let slot = value.clone();
        let receipt = self.ask_of_store(move |store| work(store).map(|it| *slot.lock() = Some(it)));
        let stored = self.stored(receipt).await;
        value.lock().take().filter(|_| stored).ok_or_else(Refusal::storage)
    }

    pub(super) fn ask_of_store(
        &self,
        work: impl Fn(&mut Store) -> Result<(), StoreError> + Send + Sync + 'static,
    ) -> Receipt {
        let (receipt, deadline) = (Receipt::default(), Instant::now() + STORAGE_PATIENCE);
        self.queue.jobs.lock().push_back(Job {
            work: Arc::new(work),
            deadline,
            receipt: receipt.clone(),
        });
        self.queue.filled.notify_one();
        receipt
    }
}

pub struct Scribe {
    hall: Arc<Hall>,
    store: Arc<Mutex<Store>>,
    failing_since: Option<Instant>,
    wary_until: Instant,
    batches: BatchNumber,
}

impl Scribe {
    pub fn new(hall: Arc<Hall>, store: Store) -> Self {
        Self {
            hall,
            store: Arc::new(Mutex::new(store)),
            failing_since: None,
            wary_until: Instant::now(),
            batches: 0,
        }
    }

    /// Works until `stop`, then stores what is left and syncs.
    pub async fn run(mut self, stop: CancellationToken) {
        let (mut sync_at, mut follow_at) = (Instant::now() + SYNC_INTERVAL, Instant::now());
        loop {
            let batch = std::mem::take(&mut *self.hall.queue.batch.lock());
            let idle = batch.rounds.is_empty() && self.hall.queue.jobs.lock().is_empty();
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
                    () = self.hall.queue.filled.notified() => {}
                    () = sleep_until(sync_at.min(follow_at)) => {}
                    () = stop.cancelled() => {}
                }
            }
        }
    }

    async fn store_batch(&mut self, Batch { rounds, receipt }: Batch) {
        if rounds.is_empty() {
            return receipt.sign(true);
        }
        self.batches += 1;
        let deadline = Instant::now() + STORAGE_PATIENCE;
        loop {
            let result = self.commit(&rounds).await;
            self.note_write(&result);
            if let Some(stored) = settle(result, deadline).await {
                return receipt.sign(stored);
            }
        }
    }

    /// Only for a moment, so that a flood of logins leaves room for rounds.
    async fn do_jobs(&mut self) {
        let until = Instant::now() + JOBS_PER_TURN;
        while Instant::now() < until {
            let Some(job) = self.hall.queue.jobs.lock().pop_front() else { return };
            self.do_job(job).await;
        }
    }

    async fn do_job(&mut self, Job { work, deadline, receipt }: Job) {
        while Instant::now() < deadline {
            let work = work.clone();
            let result = self.change(move |store| work(store)).await;
            self.note_failure(&result);
            if let Some(stored) = settle(result, deadline).await {
                return receipt.sign(stored);
            }
        }
        receipt.sign(false);
    }

    /// While the store is down, this is also what notices that it has been mended.
    async fn sync(&mut self) {
        let ailing = self.failing_since.is_some() || !self.hall.storage_is_up();
        if ailing || self.store.lock().is_unsynced() {
            let result = self.call(Store::sync).await;
            self.note_write(&result);
        }
    }

    async fn commit(&mut self, rounds: &[Played]) -> Result<(), StoreError> {
        let (mut deltas, newcomers) = self.resolve(rounds);
        if !newcomers.is_empty() {
            self.change(move |store| store.enrol(&newcomers)).await?;
            deltas = self.resolve(rounds).0;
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
        let mut state = self.hall.state.lock();
        for Played { player, kind, game, record } in rounds {
            if let Some(total) = state.leaderboard.record_mut(*player, *kind, *game) {
                total.add(record);
            }
        }
        self.hall.tell_watchers(&state);
        Ok(())
    }

    /// Waking another thread costs more than the commit does, so a quick disk is written from this
    /// one. After a single slow write, it is left to other threads for a while.
    fn commit_in_place(&mut self, deltas: &[Delta]) -> bool {
        let began = Instant::now();
        if began < self.wary_until {
            return false;
        }
        let done = self.store.lock().commit_at_once(deltas);
        if began.elapsed() > SLOW_COMMIT {
            self.wary_until = Instant::now() + SLOW_DISK_PAUSE;
        }
        done
    }

    /// The rounds of stored players, and the names that have to be stored first.
    fn resolve(&self, rounds: &[Played]) -> (Vec<Delta>, Vec<Name>) {
        let state = self.hall.state.lock();
        let (mut deltas, mut newcomers) = (Vec::with_capacity(rounds.len()), Vec::new());
        for &Played { player, kind, game, record } in rounds {
            let Some(known) = state.leaderboard.players().get(player) else { continue };
            match known.id {
                Some(player) => deltas.push(Delta { player, kind, game, record }),
                None => newcomers.push(known.name.clone()),
            }
        }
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
        let has_chores = !changes.chores.is_empty();
        self.hall.follow(changes);
        if has_chores {
            // Without it, the host's command only waits a little longer.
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

    /// Only a write proves the store well: a full disk can still be read.
    fn note_write(&mut self, result: &Result<(), StoreError>) {
        self.note_failure(result);
        if result.is_ok() {
            self.hall.queue.down.store(false, Relaxed);
            if self.failing_since.take().is_some() {
                tracing::info!("the store takes writes again");
            }
        }
    }

    fn note_failure(&mut self, result: &Result<(), StoreError>) {
        let Err(error) = result else { return };
        let since = self.failing_since.get_or_insert_with(|| {
            tracing::error!(%error, "the store refuses writes; retrying");
            Instant::now()
        });
        if since.elapsed() >= STORAGE_PATIENCE {
            self.hall.queue.down.store(true, Relaxed);
        }
    }
}

/// Whether the work was stored, or `None`, after a pause, if it should be tried again.
async fn settle(result: Result<(), StoreError>, deadline: Instant) -> Option<bool> {
    if result.is_ok() || Instant::now() >= deadline {
        return Some(result.is_ok());
    }
    sleep(STORAGE_RETRY).await;
    None
}
