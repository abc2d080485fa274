//! Work that waits for the store, and the receipts for it.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, SystemTime};

use parking_lot::Mutex;
use tokio::sync::{Notify, SetOnce};
use tokio::time::{Instant, timeout};

use crate::engine::Side;
use crate::limits::STORAGE_PATIENCE;
use crate::play::leaderboard::Played;
use crate::play::replay::KeptMatch;
use crate::play::room::{MatchNote, MatchResult, RatingChange, RoomError, SideResult};
use crate::play::versions::Label;
use crate::player::{LoginError, PlayerRef};
use crate::store::{Store, StoreError};

/// The store refuses writes.
#[derive(Clone, Copy, Debug)]
pub struct StoreDown;

impl From<StoreDown> for LoginError {
    fn from(_: StoreDown) -> Self {
        Self::StoreDown
    }
}

impl From<StoreDown> for RoomError {
    fn from(_: StoreDown) -> Self {
        Self::StoreDown
    }
}

/// Says, in time, whether something was stored.
#[derive(Clone, Debug, Default)]
pub struct Receipt {
    /// For a batch, what each of its rated matches did to the two ratings.
    outcome: Arc<SetOnce<Result<Vec<[RatingChange; 2]>, StoreDown>>>,
    pub(super) subject: Subject,
}

/// What one copy of a receipt stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Subject {
    /// A client may not be told of this work unless it was stored.
    #[default]
    Required,
    /// The same, for one side of the rated match with this number in its batch.
    RatedMatch(u32, Side),
    /// Play goes on if it was not stored, and the client is told so.
    PracticeMatch,
    /// They are worth waiting for, but a client need not hear that they were not stored.
    Standings,
}

impl Subject {
    pub fn is_optional(self) -> bool {
        matches!(self, Self::PracticeMatch | Self::Standings)
    }

    /// Whether the receipt has something to add to a match's result.
    pub fn goes_with_a_result(self) -> bool {
        matches!(self, Self::RatedMatch(..) | Self::PracticeMatch)
    }
}

impl Receipt {
    pub(super) fn for_standings(&self) -> Self {
        Self { subject: Subject::Standings, ..self.clone() }
    }

    pub(super) fn complete(&self, stored: bool) {
        self.complete_batch(stored, Vec::new());
    }

    pub(super) fn complete_batch(&self, stored: bool, ratings: Vec<[RatingChange; 2]>) {
        let _ = self.outcome.set(if stored { Ok(ratings) } else { Err(StoreDown) });
    }

    pub fn is_stored(&self) -> bool {
        matches!(self.outcome.get(), Some(Ok(_)))
    }

    /// What a side is told before its match's result, once the store has been waited for.
    pub(super) fn note(&self) -> Option<MatchNote> {
        match self.subject {
            Subject::RatedMatch(at, side) => {
                let ratings = self.outcome.get()?.as_ref().ok()?;
                Some(MatchNote::Rating(ratings.get(at as usize)?[side as usize]))
            }
            Subject::PracticeMatch if !self.is_stored() => Some(MatchNote::Unkept),
            _ => None,
        }
    }
}

#[derive(Default)]
pub(super) struct Batch {
    pub rounds: Vec<Played>,
    pub matches: Vec<FinishedMatch>,
    pub rated: Vec<RatedMatch>,
    pub receipt: Receipt,
}

impl Batch {
    pub fn is_empty(&self) -> bool {
        self.rounds.is_empty() && self.matches.is_empty()
    }
}

/// A match to keep, and to count for these versions.
pub(super) struct FinishedMatch {
    pub kept: KeptMatch<PlayerRef>,
    pub labels: [Label; 2],
    pub is_rated: bool,
    pub find: Option<String>,
}

/// A match whose rounds have yet to be given what it does to their ratings.
pub(super) struct RatedMatch {
    pub results: [SideResult; 2],
    /// Where in the batch its players' rounds begin.
    pub first_round: usize,
}

pub(super) type Work = Arc<dyn Fn(&mut Store) -> Result<(), StoreError> + Send + Sync>;

pub(super) struct Job {
    pub work: Work,
    pub deadline: Instant,
    pub receipt: Receipt,
}

/// What waits for the writer. It is bounded by the connections: each waits for its receipt before
/// it submits more.
#[derive(Default)]
pub struct StoreQueue {
    pub(super) batch: Mutex<Batch>,
    pub(super) jobs: Mutex<VecDeque<Job>>,
    pub(super) filled: Notify,
    pub(super) down: AtomicBool,
}

impl StoreQueue {
    pub fn is_up(&self) -> bool {
        !self.down.load(Relaxed)
    }

    /// Refuses what would have to be stored, while the store is down.
    pub fn require_up(&self) -> Result<(), StoreDown> {
        if self.is_up() { Ok(()) } else { Err(StoreDown) }
    }

    /// Whether the receipt's work was stored within [`STORAGE_PATIENCE`].
    pub async fn stored(&self, receipt: Receipt) -> bool {
        // A second at a time, so that a process that was suspended does not blame the store for it.
        for _ in 0..STORAGE_PATIENCE.as_secs() {
            if let Ok(outcome) = timeout(Duration::from_secs(1), receipt.outcome.wait()).await {
                return outcome.is_ok();
            }
        }
        // A store that hangs reports no error. A receipt that says no may be old news.
        self.down.store(true, Relaxed);
        false
    }

    pub async fn all_stored(&self, receipts: &[Receipt]) -> Result<(), StoreDown> {
        for receipt in receipts {
            if !self.stored(receipt.clone()).await && !receipt.subject.is_optional() {
                return Err(StoreDown);
            }
        }
        Ok(())
    }

    /// Queues rounds for the next commit.
    pub(super) fn submit(&self, rounds: impl Iterator<Item = Played>) -> Receipt {
        self.add_to(&mut self.batch.lock(), rounds)
    }

    /// Queues a match and both of its results for one commit, and gives each side a receipt.
    /// Practice goes on without the store.
    pub(super) fn submit_match(&self, result: MatchResult, labels: [Label; 2]) -> [Receipt; 2] {
        let MatchResult { results, kept, is_rated, find, .. } = result;
        if results.is_none() && (kept.is_none() || !self.is_up()) {
            let refused = Receipt { subject: Subject::PracticeMatch, ..Receipt::default() };
            refused.complete(false);
            return [refused.clone(), refused];
        }
        let batch = &mut *self.batch.lock();
        let rated = results.filter(|_| is_rated).map(|results| {
            batch.rated.push(RatedMatch { results, first_round: batch.rounds.len() });
            batch.rated.len() as u32 - 1
        });
        let receipt = self.add_to(batch, results.iter().flatten().filter_map(SideResult::played));
        let ended = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as u64;
        let kept = kept.map(|kept| KeptMatch { ended, ..kept });
        batch.matches.extend(kept.map(|kept| FinishedMatch { kept, labels, is_rated, find }));
        let subject = |side| match (rated, results) {
            (Some(at), _) => Subject::RatedMatch(at, side),
            (None, Some(_)) => Subject::Required,
            (None, None) => Subject::PracticeMatch,
        };
        Side::BOTH.map(|side| Receipt { subject: subject(side), ..receipt.clone() })
    }

    fn add_to(&self, batch: &mut Batch, rounds: impl Iterator<Item = Played>) -> Receipt {
        if batch.is_empty() {
            self.filled.notify_one();
        }
        batch.rounds.extend(rounds);
        batch.receipt.clone()
    }

    /// Runs `work` on the store, again if it fails, and returns once memory has followed it.
    pub(super) async fn run<T: Send + 'static>(
        &self,
        work: impl Fn(&mut Store) -> Result<T, StoreError> + Send + Sync + 'static,
    ) -> Result<T, StoreDown> {
        let value = Arc::new(Mutex::new(None));
        let slot = value.clone();
        let receipt = self.submit_job(move |store| work(store).map(|it| *slot.lock() = Some(it)));
        let stored = self.stored(receipt).await;
        value.lock().take().filter(|_| stored).ok_or(StoreDown)
    }

    pub(super) fn submit_job(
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
