//! Keeps a bot that runs out of time in match after match from holding a tournament up.

use std::time::Duration;

use crate::limits::SHORT_CLOCK;

/// A single lapse has no consequence. After two in a row the bot gets a short clock, and between
/// its tries it forfeits 3 matches at once, then 15, then 63, and so on.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lateness {
    lapses: u32,
    forfeits_due: u32,
    /// The match in play is forfeited at once, and so is not a try.
    is_forfeited: bool,
}

impl Lateness {
    pub fn clock(&self, usual: Duration) -> Duration {
        if self.lapses >= 2 { usual.min(SHORT_CLOCK) } else { usual }
    }

    /// Whether the match that has just begun is lost at once.
    pub fn takes_a_forfeit(&mut self) -> bool {
        self.is_forfeited = self.forfeits_due > 0;
        self.forfeits_due -= u32::from(self.is_forfeited);
        self.is_forfeited
    }

    pub fn note_match(&mut self, ran_out: bool) {
        if !self.is_forfeited {
            self.forfeits_due = if ran_out { 4_u32.saturating_pow(self.lapses) - 1 } else { 0 };
            self.lapses = if ran_out { self.lapses + 1 } else { 0 };
        }
    }

    /// A bot that takes its seat again may have been mended, so it gets a try at once.
    pub fn note_return(&mut self) {
        self.forfeits_due = 0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bot_that_always_runs_out_costs_two_clocks_and_a_few_seconds() {
        let (mut lateness, clock) = (Lateness::default(), Duration::from_secs(20));
        let mut waits = Vec::new();
        for _ in 0..1000 {
            let allowed = lateness.clock(clock);
            waits.extend((!lateness.takes_a_forfeit()).then_some(allowed.as_secs()));
            lateness.note_match(true);
        }
        assert_eq!(waits, [20, 20, 1, 1, 1, 1]);
        lateness.note_return();
        assert!(!lateness.takes_a_forfeit());
        lateness.note_match(false);
        assert_eq!(lateness.clock(clock), clock);
    }
}
