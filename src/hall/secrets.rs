//! Hashing secrets without slowing play: off the async threads, a few at a time, and once.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use blake2::{Blake2s256, Digest};
use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::limits::REMEMBERED_SECRETS;
use crate::name::Secret;
use crate::secret;

type Print = [u8; 32];

/// One core is left for play.
pub fn hashes_at_once() -> usize {
    static COUNT: LazyLock<usize> = LazyLock::new(|| {
        std::thread::available_parallelism().map_or(1, |cores| (cores.get() - 1).clamp(1, 8))
    });
    *COUNT
}

pub struct Secrets {
    cores: Arc<Semaphore>,
    /// Lives only in this process, so the prints below are of no use anywhere else.
    key: Print,
    /// The print of the right secret, by the print of its hash.
    passed: Mutex<HashMap<Print, Print>>,
}

/// The right to compute one hash.
pub struct Turn(
    #[expect(dead_code, reason = "held until the hash is done")] [OwnedSemaphorePermit; 2],
);

impl Secrets {
    pub fn new() -> Self {
        let cores = Arc::new(Semaphore::new(hashes_at_once()));
        Self { cores, key: rand::random(), passed: Mutex::default() }
    }

    /// Waits in the address's own queue, and then in everybody's.
    pub async fn turn(&self, address: &Arc<Semaphore>) -> Turn {
        let address = address.clone().acquire_owned().await.expect("never closed");
        Turn([address, self.cores.clone().acquire_owned().await.expect("never closed")])
    }

    /// Whether `secret` is right, if that is known without a hash.
    pub fn recall(&self, secret: &Secret, hash: &str) -> Option<bool> {
        let right = *self.passed.lock().get(&self.print(hash, ""))?;
        Some(right == self.print(hash, secret.expose()))
    }

    pub async fn hash(&self, secret: &Secret, turn: Turn) -> Box<str> {
        let own = secret.clone();
        let (hash, _turn) = off_thread(move || (secret::hash(&own), turn)).await;
        self.remember(secret, &hash);
        hash
    }

    pub async fn check(&self, secret: &Secret, hash: &str, turn: Turn) -> bool {
        let (own, own_hash) = (secret.clone(), hash.to_owned());
        let (right, _turn) = off_thread(move || (secret::matches(&own, &own_hash), turn)).await;
        if right {
            self.remember(secret, hash);
        }
        right
    }

    fn remember(&self, secret: &Secret, hash: &str) {
        let mut passed = self.passed.lock();
        if passed.len() >= REMEMBERED_SECRETS {
            passed.clear();
        }
        passed.insert(self.print(hash, ""), self.print(hash, secret.expose()));
    }

    fn print(&self, hash: &str, secret: &str) -> Print {
        Blake2s256::new()
            .chain_update(self.key)
            .chain_update(hash)
            .chain_update(secret)
            .finalize()
            .into()
    }
}

/// Runs blocking work on another thread. A panic there becomes a panic here.
pub async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    match tokio::task::spawn_blocking(work).await {
        Ok(value) => value,
        Err(error) if error.is_panic() => std::panic::resume_unwind(error.into_panic()),
        // The runtime is shutting down, and is about to drop this task.
        Err(_) => std::future::pending().await,
    }
}
