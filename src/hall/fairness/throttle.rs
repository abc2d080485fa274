//! Counts attempts per key within a window of time, in bounded memory.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;
use std::net::IpAddr;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::Instant;

use crate::limits::{LIMIT_LOG_WINDOW, THROTTLE_KEYS};

#[derive(Debug)]
pub struct Throttle<K> {
    /// 0 is no limit.
    most: u32,
    window: Duration,
    counts: HashMap<K, u32>,
    /// When each key's window began, oldest first.
    began: VecDeque<(Instant, K)>,
}

impl<K: Copy + Eq + Hash> Throttle<K> {
    pub fn new(most: u32, window: Duration) -> Self {
        Self { most, window, counts: HashMap::new(), began: VecDeque::new() }
    }

    /// Counts an attempt, unless `key` has used them all.
    pub fn take(&mut self, key: K) -> bool {
        if self.most == 0 {
            return true;
        }
        let now = Instant::now();
        while let Some((began, oldest)) = self.began.front()
            && (now - *began >= self.window || self.began.len() >= THROTTLE_KEYS)
        {
            self.counts.remove(oldest);
            self.began.pop_front();
        }
        let count = self.counts.entry(key).or_insert_with(|| {
            self.began.push_back((now, key));
            0
        });
        let allowed = *count < self.most;
        *count += u32::from(allowed);
        allowed
    }

    /// Gives all attempts back to these keys.
    pub fn reset(&mut self, is_wanted: impl Fn(&K) -> bool) {
        for (_, count) in self.counts.iter_mut().filter(|(key, _)| is_wanted(key)) {
            *count = 0;
        }
    }

    /// Takes back an attempt that turned out not to count.
    pub fn refund(&mut self, key: K) {
        if let Some(count) = self.counts.get_mut(&key) {
            *count = count.saturating_sub(1);
        }
    }
}

/// Logs that a limit refuses clients, once per address in each `LIMIT_LOG_WINDOW`.
pub struct LimitLog(Mutex<Throttle<(&'static str, Option<IpAddr>)>>);

impl Default for LimitLog {
    fn default() -> Self {
        Self(Mutex::new(Throttle::new(1, LIMIT_LOG_WINDOW)))
    }
}

impl LimitLog {
    /// `None` is a limit for all addresses together.
    pub fn note(&self, limit: &'static str, address: Option<IpAddr>) {
        if self.0.lock().take((limit, address)) {
            let address = address.map(tracing::field::display);
            tracing::warn!(limit, address, "a limit is turning clients away");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn keys_are_bounded_and_expire() {
        let mut throttle = Throttle::new(1, Duration::from_secs(60));
        assert!((0..THROTTLE_KEYS + 50).all(|key| throttle.take(key)));
        assert_eq!(throttle.counts.len(), THROTTLE_KEYS);
        assert!(!throttle.take(THROTTLE_KEYS));
        tokio::time::advance(Duration::from_secs(60)).await;
        assert!(throttle.take(THROTTLE_KEYS));
        assert_eq!((throttle.counts.len(), throttle.began.len()), (1, 1));
    }
}
