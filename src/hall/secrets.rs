//! Hashing secrets without slowing play: off the async threads, a few at a time, and once.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use blake2::{Blake2s256, Digest};
use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::off_thread;
use crate::limits::REMEMBERED_SECRETS;
use crate::secret::{Hasher, Secret};

type Print = [u8; 32];

/// One for each core, and few enough that their memory stays modest.
pub fn hashes_at_once() -> usize {
    static COUNT: LazyLock<usize> = LazyLock::new(|| {
        std::thread::available_parallelism().map_or(1, |cores| cores.get().min(8))
    });
    *COUNT
}

pub struct Secrets {
    /// At most one for each permit of `cores`.
    idle_hashers: Arc<Mutex<Vec<Hasher>>>,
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
        Self { idle_hashers: Arc::default(), cores, key: rand::random(), passed: Mutex::default() }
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
        let hash = self.compute(turn, move |hasher| hasher.hash(&own)).await;
        self.remember(secret, &hash);
        hash
    }

    pub async fn check(&self, secret: &Secret, hash: &str, turn: Turn) -> bool {
        let (own, own_hash) = (secret.clone(), hash.to_owned());
        let right = self.compute(turn, move |hasher| hasher.matches(&own, &own_hash)).await;
        if right {
            self.remember(secret, hash);
        }
        right
    }

    /// Runs on a thread of its own, because a thread that has lowered its priority cannot raise it
    /// again, and the store shares tokio's pool.
    async fn compute<T: Send + 'static>(
        &self,
        turn: Turn,
        work: impl FnOnce(&mut Hasher) -> T + Send + 'static,
    ) -> T {
        let idle_hashers = self.idle_hashers.clone();
        let hash = move || {
            yield_to_play();
            let mut hasher = idle_hashers.lock().pop().unwrap_or_default();
            let value = work(&mut hasher);
            idle_hashers.lock().push(hasher);
            drop(turn);
            value
        };
        off_thread(|| std::thread::spawn(hash).join().expect("hashing does not panic")).await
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

/// Lowers this thread's priority. Only Linux sets it by thread.
fn yield_to_play() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(10);
}
