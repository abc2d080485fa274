//! Work that waits for the store, and the receipts for it.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use parking_lot::Mutex;
use tokio::sync::{Notify, SetOnce};
use tokio::time::{Instant, timeout};

use super::{Hall, Session};
use crate::game::GameId;
use crate::leaderboard::{Kind, PlayerRef, Record};
use crate::limits::STORAGE_PATIENCE;
use crate::protocol::Refusal;
use crate::store::{Store, StoreError};

/// Says, in time, whether something was stored.
#[derive(Clone, Debug, Default)]
pub struct Receipt(Arc<SetOnce<bool>>);

impl Receipt {
    pub(super) fn for_nothing() -> Self {
        Self(Arc::new(SetOnce::new_with(Some(true))))
    }

    pub(super) fn sign(&self, stored: bool) {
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
pub(super) struct Batch {
    pub rounds: Vec<Played>,
    pub receipt: Receipt,
}

type Work = Arc<dyn Fn(&mut Store) -> Result<(), StoreError> + Send + Sync>;

pub(super) struct Job {
    pub work: Work,
    pub deadline: Instant,
    pub receipt: Receipt,
}

/// What waits for the writer. It is bounded by the connections: each waits for its receipt before
/// it hands in more.
#[derive(Default)]
pub struct Queue {
    pub(super) batch: Mutex<Batch>,
    pub(super) jobs: Mutex<VecDeque<Job>>,
    pub(super) filled: Notify,
    pub(super) down: AtomicBool,
}

impl Session {
    /// Queues rounds of this connection's player for the next commit.
    pub fn submit(&mut self, rounds: impl Iterator<Item = (GameId, Record)>) -> Receipt {
        self.played = true;
        let player = self.player;
        let played =
            |(game, record)| player.map(|(player, kind)| Played { player, kind, game, record });
        self.hall.submit(rounds.filter_map(played))
    }
}

impl Hall {
    pub fn storage_is_up(&self) -> bool {
        !self.queue.down.load(Relaxed)
    }

    /// Refuses what would have to be stored, while the store is down.
    pub fn require_storage(&self) -> Result<(), Refusal> {
        if self.storage_is_up() { Ok(()) } else { Err(Refusal::storage()) }
    }

    /// Whether the receipt's work was stored within [`STORAGE_PATIENCE`].
    pub async fn stored(&self, receipt: Receipt) -> bool {
        let answer = timeout(STORAGE_PATIENCE, receipt.0.wait()).await;
        // A store that hangs reports no error. A receipt that says no may be old news.
        if answer.is_err() {
            self.queue.down.store(true, Relaxed);
        }
        answer.is_ok_and(|stored| *stored)
    }

    pub(super) fn submit(&self, rounds: impl Iterator<Item = Played>) -> Receipt {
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
