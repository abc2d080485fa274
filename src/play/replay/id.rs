//! The ids of matches.

use std::fmt;
use std::sync::LazyLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::SystemTime;

const RADIX: u32 = 36;
/// Ticks of 10 µs are counted from the start of 2026, and their 48 bits last until 2115.
const FIRST_TICK: u64 = 1_767_225_600 * 100_000;
const TAG_BITS: u32 = 15;

/// A moment that this process uses once, and a tag that tells the process from other servers. So
/// a match can be named without a word to the store, and its id tells nothing of its seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MatchId(pub i64);

impl MatchId {
    pub fn fresh() -> Self {
        static LAST_TICK: AtomicU64 = AtomicU64::new(0);
        static TAG: LazyLock<u64> = LazyLock::new(|| rand::random_range(0..1 << TAG_BITS));
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() / 10;
        LAST_TICK.fetch_max((now as u64).saturating_sub(FIRST_TICK), Relaxed);
        Self(((LAST_TICK.fetch_add(1, Relaxed) << TAG_BITS | *TAG) & (u64::MAX >> 1)).cast_signed())
    }

    /// Reads an id in upper or lower case.
    pub fn parse(word: &str) -> Option<Self> {
        let is_plain = word.bytes().all(|byte| byte.is_ascii_alphanumeric());
        i64::from_str_radix(word, RADIX).ok().filter(|_| is_plain).map(Self)
    }
}

impl fmt::Display for MatchId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (number, radix) = (self.0.unsigned_abs(), u64::from(RADIX));
        (0..=number.checked_ilog(radix).unwrap_or(0)).rev().try_for_each(|place| {
            let digit = char::from_digit((number / radix.pow(place) % radix) as u32, RADIX);
            fmt::Write::write_char(f, digit.unwrap_or('0'))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_rise_and_read_back() {
        let ids: Vec<_> = (0..10_000).map(|_| MatchId::fresh()).collect();
        assert!(ids.is_sorted_by(|a, b| a < b));
        for id in ids.into_iter().chain([0, 35, 36, i64::MAX].map(MatchId)) {
            assert_eq!(MatchId::parse(&id.to_string().to_uppercase()), Some(id));
        }
        assert_eq!(["", "-", "-1", "+1", "zzzzzzzzzzzzzz"].map(MatchId::parse), [None; 5]);
    }
}
