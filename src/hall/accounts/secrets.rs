//! Hashing secrets without slowing play: off the async threads, a few at a time, and once.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use blake2::{Blake2s256, Digest};
use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::hall::off_thread;
use crate::limits::REMEMBERED_SECRETS;
use crate::player::{Hasher, Secret, hashes_at_once};

type Fingerprint = [u8; 32];

pub struct Secrets {
    /// At most one for each permit of `cores`.
    idle_hashers: Arc<Mutex<Vec<Hasher>>>,
    cores: Arc<Semaphore>,
    /// A random key for the fingerprints, which makes them useless outside this process.
    key: Fingerprint,
    /// The fingerprint of the right secret, by the fingerprint of its hash.
    passed: Mutex<HashMap<Fingerprint, Fingerprint>>,
    /// The fingerprints of wrong secrets, each taken with the hash that it failed against.
    failed: Mutex<HashSet<Fingerprint>>,
}

/// The right to compute one hash.
pub struct HashPermit(
    #[expect(dead_code, reason = "held until the hash is done")] [OwnedSemaphorePermit; 2],
);

impl Secrets {
    pub fn new() -> Self {
        let cores = Arc::new(Semaphore::new(hashes_at_once()));
        let (idle_hashers, passed, failed) = Default::default();
        Self { idle_hashers, cores, key: rand::random(), passed, failed }
    }

    /// Waits for one of the address's permits, and then for one of the server's.
    pub async fn permit(&self, address: &Arc<Semaphore>) -> HashPermit {
        let address = address.clone().acquire_owned().await.expect("never closed");
        HashPermit([address, self.cores.clone().acquire_owned().await.expect("never closed")])
    }

    /// Whether `secret` is right, if that is known without a hash.
    pub fn recall(&self, secret: &Secret, hash: &str) -> Option<bool> {
        let right = *self.passed.lock().get(&self.fingerprint(hash, ""))?;
        Some(right == self.fingerprint(hash, secret.expose()))
    }

    pub fn has_failed(&self, secret: &Secret, hash: &str) -> bool {
        self.failed.lock().contains(&self.fingerprint(hash, secret.expose()))
    }

    pub fn note_failure(&self, secret: &Secret, hash: &str) {
        let mut failed = self.failed.lock();
        if failed.len() >= REMEMBERED_SECRETS {
            failed.clear();
        }
        failed.insert(self.fingerprint(hash, secret.expose()));
    }

    pub async fn hash(&self, secret: &Secret, permit: HashPermit) -> Box<str> {
        let own = secret.clone();
        let hash = self.compute(permit, move |hasher| hasher.hash(&own)).await;
        self.remember(secret, &hash);
        hash
    }

    pub async fn check(&self, secret: &Secret, hash: &str, permit: HashPermit) -> bool {
        let (own, own_hash) = (secret.clone(), hash.to_owned());
        let right = self.compute(permit, move |hasher| hasher.matches(&own, &own_hash)).await;
        if right {
            self.remember(secret, hash);
        }
        right
    }

    /// Runs on a thread of its own, because a thread that has lowered its priority cannot raise it
    /// again, and the store shares tokio's pool.
    async fn compute<T: Send + 'static>(
        &self,
        permit: HashPermit,
        work: impl FnOnce(&mut Hasher) -> T + Send + 'static,
    ) -> T {
        let idle_hashers = self.idle_hashers.clone();
        let hash = move || {
            lower_priority();
            let mut hasher = idle_hashers.lock().pop().unwrap_or_default();
            let value = work(&mut hasher);
            idle_hashers.lock().push(hasher);
            drop(permit);
            value
        };
        off_thread(|| std::thread::spawn(hash).join().expect("hashing does not panic")).await
    }

    fn remember(&self, secret: &Secret, hash: &str) {
        let mut passed = self.passed.lock();
        if passed.len() >= REMEMBERED_SECRETS {
            passed.clear();
        }
        passed.insert(self.fingerprint(hash, ""), self.fingerprint(hash, secret.expose()));
    }

    fn fingerprint(&self, hash: &str, secret: &str) -> Fingerprint {
        Blake2s256::new()
            .chain_update(self.key)
            .chain_update(hash)
            .chain_update(secret)
            .finalize()
            .into()
    }
}

/// Lowers this thread's priority. Only Linux sets it by thread.
fn lower_priority() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(10);
}
