//! Reads kept matches and past tables on a connection of its own, so that no commit waits for a reader.

use std::pin::pin;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::time::{Instant, timeout_at};

use super::queue::{StoreDown, StoreQueue};
use super::turns::Worker;
use crate::limits::STORAGE_PATIENCE;
use crate::play::replay::{KeptMatch, MatchId};
use crate::play::room::RoomError;
use crate::player::Name;
use crate::store::{Store, StoreError, Versions};

impl From<StoreError> for RoomError {
    fn from(error: StoreError) -> Self {
        tracing::debug!(%error, "cannot read the store");
        if error.is_damage() { Self::Damaged } else { Self::StoreDown }
    }
}

type Read<T> = Result<T, RoomError>;

pub struct StoreReader {
    /// Its rests also let SQLite start its log afresh, which it cannot do during a read.
    connection: Worker<Option<Store>>,
    long_lists: Worker<()>,
    /// When a read last succeeded.
    answered_at: Mutex<Instant>,
    /// For a database in memory, which has only the one connection.
    writer: Arc<StoreQueue>,
}

impl StoreReader {
    pub(super) fn new(writer: Arc<StoreQueue>) -> Self {
        let (connection, long_lists) = (Worker::new(None), Worker::new(()));
        Self { connection, long_lists, answered_at: Mutex::new(Instant::now()), writer }
    }

    /// Replaces the connection, and returns the old one.
    pub(super) async fn read_from(&self, store: Option<Store>) -> Option<Store> {
        std::mem::replace(self.connection.turn().await.tool(), store)
    }

    /// Gives `look` a name's matches, newest first, on another thread. Other readers wait for it.
    pub async fn matches_of<T: Send + 'static>(
        &self,
        name: Name,
        look: impl Fn(Vec<KeptMatch<Name>>) -> T + Send + Sync + 'static,
    ) -> Read<T> {
        self.read(move |store| store.matches_of(&name).map(&look)).await
    }

    /// As [`matches_of`](Self::matches_of), for a `look` that plays every match again. Such lists
    /// wait for each other, and nobody else waits for them.
    pub async fn long_list<T: Send + 'static>(
        &self,
        name: Name,
        look: impl FnOnce(Vec<KeptMatch<Name>>) -> T + Send + 'static,
    ) -> Read<T> {
        let list = async {
            let turn = self.long_lists.turn().await;
            let all = self.matches_of(name, |all| all).await?;
            Ok(turn.work(|()| look(all)).await)
        };
        self.while_answering(list).await
    }

    /// Gives `look` the versions of each of a name's records, on another thread.
    pub async fn versions_of<T: Send + 'static>(
        &self,
        name: Name,
        look: impl Fn(Vec<Versions>) -> T + Send + Sync + 'static,
    ) -> Read<T> {
        self.read(move |store| store.versions_of(&name).map(&look)).await
    }

    pub async fn newest_match(&self, name: Name) -> Read<Option<KeptMatch<Name>>> {
        self.read(move |store| store.newest_match(&name)).await
    }

    pub async fn kept_match(&self, id: MatchId) -> Read<Option<KeptMatch<Name>>> {
        self.read(move |store| store.kept_match(id)).await
    }

    pub async fn read<T: Send + 'static>(
        &self,
        work: impl Fn(&mut Store) -> Result<T, StoreError> + Send + Sync + 'static,
    ) -> Read<T> {
        let read = async {
            let mut turn = self.connection.turn().await;
            let value = if turn.tool().is_some() {
                // A connection that has broken while idle is found out by the first try.
                let twice = move |store: &mut Store| work(store).or_else(|_| work(store));
                turn.work(|store| store.as_mut().map(twice)).await.ok_or(StoreDown)??
            } else {
                drop(turn);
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
    use tokio::time::sleep;

    use super::*;
    use crate::store::{Access, Location};

    async fn reader() -> StoreReader {
        let reader = StoreReader::new(Arc::default());
        reader.read_from(Store::open(&Location::Memory, Access::Serve).ok()).await;
        reader
    }

    #[tokio::test(start_paused = true)]
    async fn long_lists_hold_up_no_other_read_and_outwait_the_patience() {
        let (reader, name) = (reader().await, Name::stored("ada"));
        let earlier_list = reader.long_lists.turn().await;
        let others = async {
            for _ in 0..6 {
                sleep(STORAGE_PATIENCE / 2).await;
                assert_eq!(reader.newest_match(name.clone()).await, Ok(None));
            }
            drop(earlier_list);
        };
        assert_eq!(tokio::join!(reader.long_list(name.clone(), |all| all.len()), others).0, Ok(0));
    }

    #[tokio::test(start_paused = true)]
    async fn a_store_that_answers_nobody_is_down() {
        let reader = reader().await;
        let _hung = reader.connection.turn().await;
        assert_eq!(reader.kept_match(MatchId(1)).await, Err(RoomError::StoreDown));
    }
}
