//! Reads kept matches and past tables on a connection of its own, so that no commit waits for a reader.

use std::hash::{BuildHasher, Hash, RandomState};
use std::pin::pin;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::time::{Instant, timeout_at};

use super::queue::StoreQueue;
use super::receipt::StoreDown;
use crate::hall::fairness::turns::Queues;
use crate::hall::fairness::worker::Worker;
use crate::limits::STORAGE_PATIENCE;
use crate::play::replay::{KeptMatch, MatchId};
use crate::play::room::RoomError;
use crate::play::versions::History;
use crate::player::Name;
use crate::store::{Store, StoreError};

impl From<StoreError> for RoomError {
    fn from(error: StoreError) -> Self {
        tracing::debug!(%error, "cannot read the store");
        if error.is_damage() { Self::Damaged } else { Self::StoreDown }
    }
}

type Read<T> = Result<T, RoomError>;

/// What a read is for. The purposes take turns, and within one purpose its subjects do. So a crowd
/// that asks for one thing waits for itself, even if it shares an address with everybody else.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Purpose {
    Login,
    Activity,
    Homecoming,
    /// The running score of two friends, which the start of their match waits for.
    Rivalry,
    MatchList,
    LongList,
    Replay,
    OwnReport,
    PublicReport,
    Tv,
    Table,
    Code,
    AdminLink,
}

pub struct StoreReader {
    /// Its rests also let SQLite start its log afresh, which it cannot do during a read.
    connection: Worker<Option<Store>>,
    by_purpose: Queues<Purpose>,
    /// Subjects are of several types, so each goes by its hash.
    by_subject: Queues<(Purpose, u64)>,
    hasher: RandomState,
    /// When a read last succeeded.
    answered_at: Mutex<Instant>,
    /// For a database in memory, which has only the one connection.
    writer: Arc<StoreQueue>,
}

impl StoreReader {
    pub(in crate::hall) fn new(writer: Arc<StoreQueue>) -> Self {
        Self {
            connection: Worker::new(None),
            by_purpose: Queues::new(),
            by_subject: Queues::new(),
            hasher: RandomState::new(),
            answered_at: Mutex::new(Instant::now()),
            writer,
        }
    }

    /// Replaces the connection, and returns the old one.
    pub(super) async fn read_from(&self, store: Option<Store>) -> Option<Store> {
        std::mem::replace(self.connection.book().await.tool(), store)
    }

    /// Gives `look` a name's matches, newest first, on another thread. Other readers wait for it.
    pub async fn matches_of<T: Send + 'static>(
        &self,
        purpose: Purpose,
        name: Name,
        look: impl Fn(Vec<KeptMatch<Name>>) -> T + Send + Sync + 'static,
    ) -> Read<T> {
        self.read(purpose, name.key(), move |store| store.matches_of(&name).map(&look)).await
    }

    /// Gives `look` the history of each of a name's records, on another thread.
    pub async fn histories_of<T: Send + 'static>(
        &self,
        purpose: Purpose,
        name: Name,
        look: impl Fn(Vec<History>) -> T + Send + Sync + 'static,
    ) -> Read<T> {
        self.read(purpose, name.key(), move |store| store.histories_of(&name).map(&look)).await
    }

    pub async fn newest_match(&self, name: Name) -> Read<Option<KeptMatch<Name>>> {
        self.read(Purpose::Replay, name.key(), move |store| store.newest_match(&name)).await
    }

    pub async fn kept_match(&self, id: MatchId) -> Read<Option<KeptMatch<Name>>> {
        self.read(Purpose::Replay, id.0, move |store| store.kept_match(id)).await
    }

    /// The `subject` is whom or what the read is about.
    pub async fn read<T: Send + 'static>(
        &self,
        purpose: Purpose,
        subject: impl Hash,
        work: impl Fn(&mut Store) -> Result<T, StoreError> + Send + Sync + 'static,
    ) -> Read<T> {
        let subject = self.hasher.hash_one(subject);
        let read = async {
            let _first_of_its_subject = self.by_subject.front((purpose, subject)).await;
            let _first_of_its_purpose = self.by_purpose.front(purpose).await;
            let mut booking = self.connection.book().await;
            let value = if booking.tool().is_some() {
                // A connection that has broken while idle is found out by the first try.
                let twice = move |store: &mut Store| work(store).or_else(|_| work(store));
                booking.work(|store| store.as_mut().map(twice)).await.ok_or(StoreDown)??
            } else {
                drop(booking);
                // The writer is not shown a failure, which it would retry while every commit waited.
                self.writer.run(move |store| Ok(work(store))).await??
            };
            *self.answered_at.lock() = Instant::now();
            Ok(value)
        };
        self.while_answering(read).await
    }

    /// A long queue is no fault of the store, so this gives up only once no read at all has succeeded
    /// for [`STORAGE_PATIENCE`]. The queue is bounded by the connections: each waits for one read.
    async fn while_answering<T>(&self, read: impl Future<Output = Read<T>>) -> Read<T> {
        let (mut read, mut since) = (pin!(read), Instant::now());
        loop {
            match timeout_at(since + STORAGE_PATIENCE, &mut read).await {
                Ok(value) => return value,
                Err(_) if *self.answered_at.lock() <= since => return Err(RoomError::StoreDown),
                Err(_) => since = *self.answered_at.lock(),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;
    use std::sync::atomic::Ordering::Relaxed;

    use futures::FutureExt;
    use futures::future::join_all;
    use tokio::task::unconstrained;
    use tokio::time::sleep;

    use super::*;
    use crate::store::{Access, Location};

    async fn reader() -> StoreReader {
        let reader = StoreReader::new(Arc::default());
        reader.read_from(Store::open(&Location::Memory, Access::Serve).ok()).await;
        reader
    }

    #[tokio::test(start_paused = true)]
    async fn a_long_queue_holds_up_no_other_read_and_outwaits_the_patience() {
        let (reader, name) = (reader().await, Name::stored("ada"));
        let earlier_list = reader.by_purpose.front(Purpose::MatchList).await;
        let others = async {
            for _ in 0..6 {
                sleep(STORAGE_PATIENCE / 2).await;
                assert_eq!(reader.newest_match(name.clone()).await, Ok(None));
            }
            drop(earlier_list);
        };
        let list = reader.matches_of(Purpose::MatchList, name.clone(), |all| all.len());
        assert_eq!(tokio::join!(list, others).0, Ok(0));
    }

    /// How many of a crowd's reads are done before one that comes after them all.
    async fn served_before(crowd: fn(u32) -> (Purpose, u32), late: (Purpose, u32)) -> usize {
        let (reader, served) = (reader().await, Arc::new(AtomicUsize::new(0)));
        let read = |(purpose, subject)| {
            let served = served.clone();
            reader.read(purpose, subject, move |_| Ok(served.fetch_add(1, Relaxed)))
        };
        let mut reads: Vec<_> = (0..200).map(crowd).chain([late]).map(read).map(Box::pin).collect();
        let busy = reader.connection.book().await;
        for read in &mut reads {
            assert!(unconstrained(read).now_or_never().is_none());
        }
        drop(busy);
        join_all(reads).await.pop().unwrap().unwrap()
    }

    #[tokio::test(start_paused = true)]
    async fn a_crowd_gets_one_turn_before_a_read_of_another_purpose_or_subject() {
        use Purpose::{MatchList, OwnReport, PublicReport, Rivalry, Tv};
        assert_eq!(served_before(|_| (MatchList, 0), (Rivalry, 0)).await, 1);
        assert_eq!(served_before(|each| (Tv, each), (OwnReport, 7)).await, 1);
        assert_eq!(served_before(|_| (PublicReport, 0), (PublicReport, 1)).await, 1);
    }

    #[tokio::test(start_paused = true)]
    async fn a_store_that_answers_nobody_is_down() {
        let reader = reader().await;
        let _hung = reader.connection.book().await;
        assert_eq!(reader.kept_match(MatchId(1)).await, Err(RoomError::StoreDown));
    }
}
