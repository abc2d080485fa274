//! How every live view is shared and paced: a terminal's `watch`, a page's feed, a table's JSON.
//!
//! Readers pull. Those who want the same thing share one [`Snapshot`] of it, and each has a
//! [`Pacer`] of its own. Nothing is queued, so a slow reader just skips some changes.

use std::collections::HashMap;
use std::hash::Hash;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::{Instant, sleep_until, timeout_at};

use crate::limits::SNAPSHOT_GAP;

#[derive(Clone, Copy)]
pub enum Freshness {
    /// With every change before this time.
    AsOf(Instant),
    /// Up to a [`SNAPSHOT_GAP`] behind.
    Recent,
}

#[derive(Clone)]
pub struct Snapshot<V> {
    pub value: V,
    /// The value shows every change before this.
    pub taken: Instant,
    /// The source was at this revision, if it counts its changes.
    pub revision: Option<u64>,
    /// How long the value stays good while the revision is the same.
    pub life: Duration,
}

impl<V> Snapshot<V> {
    fn serves(&self, revision: Option<u64>, freshness: Freshness) -> bool {
        let age = self.taken.elapsed();
        let seems_unchanged = age < self.life && revision == self.revision;
        match freshness {
            Freshness::AsOf(time) => self.taken > time || seems_unchanged && revision.is_some(),
            Freshness::Recent => age < SNAPSHOT_GAP || seems_unchanged,
        }
    }
}

/// The latest snapshot of each key. A new key clears out those that are too old to serve anybody.
pub struct Snapshots<K, V>(Mutex<HashMap<K, Snapshot<V>>>);

impl<K: Eq + Hash, V: Clone> Snapshots<K, V> {
    pub(crate) fn new() -> Self {
        Self(Mutex::default())
    }

    pub fn latest(&self, key: &K) -> Option<Snapshot<V>> {
        self.0.lock().get(key).cloned()
    }

    /// The latest, if it is fresh enough for a source that is now at `revision`.
    pub fn get(&self, key: &K, revision: Option<u64>, freshness: Freshness) -> Option<Snapshot<V>> {
        self.latest(key).filter(|snapshot| snapshot.serves(revision, freshness))
    }

    pub fn insert(&self, key: K, snapshot: Snapshot<V>) -> Snapshot<V> {
        let (all, now) = (&mut self.0.lock(), Instant::now());
        if !all.contains_key(&key) {
            all.retain(|_, old| now < old.taken + old.life.max(SNAPSHOT_GAP));
        }
        all.insert(key, snapshot.clone());
        snapshot
    }
}

/// Decides when one reader looks, and whether it is sent what it finds.
pub struct Pacer<V> {
    heartbeat: Duration,
    sent: Option<V>,
    look_at: Instant,
    repeat_at: Instant,
}

impl<V: Clone + PartialEq> Pacer<V> {
    pub fn new(heartbeat: Duration) -> Self {
        let now = Instant::now();
        Self { heartbeat, sent: None, look_at: now, repeat_at: now }
    }

    /// Waits out the gap, and then for `change` or the heartbeat. Safe to cancel.
    pub async fn wait(&self, change: impl Future) {
        sleep_until(self.look_at).await;
        let _ = timeout_at(self.repeat_at, change).await;
    }

    /// Whether to send this value: it is new, or the heartbeat is due. The next look is a `gap` away.
    pub fn admits(&mut self, value: &V, gap: Duration) -> bool {
        let now = Instant::now();
        self.look_at = now + gap;
        let is_due = now >= self.repeat_at || self.sent.as_ref() != Some(value);
        if is_due {
            self.repeat_at = now + self.heartbeat;
        }
        // An equal value is kept too, so that readers share the newest and the older one is freed.
        self.sent = Some(value.clone());
        is_due
    }
}
