//! Reads kept matches and past tables on a connection of its own, so that no commit waits for a reader.

use std::sync::Arc;

use tokio::sync::Mutex;
use tokio::time::{Instant, sleep_until, timeout};

use super::off_thread;
use super::queue::{StoreDown, StoreQueue};
use crate::limits::STORAGE_PATIENCE;
use crate::play::replay::{KeptMatch, MatchId};
use crate::player::Name;
use crate::store::{Store, StoreError};

pub struct StoreReader {
    /// Readers take turns at it, in order of arrival.
    reader: Arc<Mutex<Option<Reader>>>,
    /// For a database in memory, which has only the one connection.
    writer: Arc<StoreQueue>,
}

struct Reader {
    store: Store,
    /// The reader rests for as long as it has worked. That leaves the processor to the games, and lets
    /// SQLite start its log afresh, which it cannot do during a read.
    rests_until: Instant,
}

impl StoreReader {
    pub(super) fn new(writer: Arc<StoreQueue>) -> Self {
        Self { reader: Arc::default(), writer }
    }

    /// Replaces the connection, and returns the old one.
    pub(super) async fn read_from(&self, store: Option<Store>) -> Option<Store> {
        let reader = store.map(|store| Reader { store, rests_until: Instant::now() });
        std::mem::replace(&mut *self.reader.lock().await, reader).map(|it| it.store)
    }

    /// Gives `look` a name's matches, newest first, on another thread.
    pub async fn matches_of<T: Send + 'static>(
        &self,
        name: Name,
        look: impl Fn(Vec<KeptMatch<Name>>) -> T + Send + Sync + 'static,
    ) -> Result<T, StoreDown> {
        self.read(move |store| store.matches_of(&name).map(&look)).await
    }

    pub async fn kept_match(&self, id: MatchId) -> Result<Option<KeptMatch<Name>>, StoreDown> {
        self.read(move |store| store.kept_match(id)).await
    }

    pub async fn read<T: Send + 'static>(
        &self,
        work: impl Fn(&mut Store) -> Result<T, StoreError> + Send + Sync + 'static,
    ) -> Result<T, StoreDown> {
        let turn = async {
            let mut turn = self.reader.clone().lock_owned().await;
            let Some(rests_until) = turn.as_ref().map(|it| it.rests_until) else {
                drop(turn);
                // The writer is not shown a failure, which it would retry while every commit waited.
                return self.writer.run(move |store| Ok(work(store))).await?.map_err(unreadable);
            };
            if rests_until > Instant::now() {
                sleep_until(rests_until).await;
            }
            off_thread(move || {
                let (reader, began) = (turn.as_mut().ok_or(StoreDown)?, Instant::now());
                // A connection that has broken while idle is found out by the first try.
                let value = work(&mut reader.store).or_else(|_| work(&mut reader.store));
                reader.rests_until = Instant::now() + began.elapsed().min(STORAGE_PATIENCE / 5);
                value.map_err(unreadable)
            })
            .await
        };
        timeout(STORAGE_PATIENCE, turn).await.unwrap_or(Err(StoreDown))
    }
}

fn unreadable(error: StoreError) -> StoreDown {
    tracing::debug!(%error, "cannot read the store");
    StoreDown
}
