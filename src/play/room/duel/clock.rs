//! One side's clock in a match.

use std::time::{Duration, Instant};

use crate::engine::Side;
use crate::limits::{BOT_CLOCK, CLOCK_WARNING, FREE_TIME, PERSON_CLOCK, PERSON_RESERVE};
use crate::player::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    /// Nobody else waits.
    Untimed,
    Usual,
    /// Each side has this time in place of the usual one.
    BySide([Duration; 2]),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    kind: Kind,
    /// For a person's next question, or for the rest of a bot's match.
    pub allowed: Option<Duration>,
    /// What a person has left for questions that take longer.
    pub reserve: Duration,
    pub asked_at: Option<Instant>,
    pub warn_at: Option<Instant>,
    /// This is the sum for the match, with the free time included.
    pub used: Duration,
}

impl Clock {
    pub fn new(kind: Kind, timing: Timing, side: Side) -> Self {
        let allowed = match (timing, kind) {
            (Timing::Untimed, _) => None,
            (Timing::BySide(times), _) => Some(times[side as usize]),
            (Timing::Usual, Kind::Human) => Some(PERSON_CLOCK),
            (Timing::Usual, Kind::Bot) => Some(BOT_CLOCK),
        };
        let has_reserve = (timing, kind) == (Timing::Usual, Kind::Human);
        Self {
            kind,
            allowed,
            reserve: if has_reserve { PERSON_RESERVE } else { Duration::ZERO },
            ..Self::default()
        }
    }

    pub fn start(&mut self, now: Instant) {
        self.asked_at = Some(now);
        // A person is warned when their reserve begins to run, and again near its end.
        let usual = self.allowed.filter(|_| self.kind == Kind::Human).map(|it| now + it);
        self.warn_at = usual.and_then(|it| Some(it.min(self.last_warning()?)));
    }

    /// Whether a warning has come due.
    pub fn take_warning(&mut self, now: Instant) -> bool {
        let is_due = self.warn_at.is_some_and(|at| now >= at);
        if is_due {
            self.warn_at = self.last_warning().filter(|at| now < *at);
        }
        is_due
    }

    fn last_warning(&self) -> Option<Instant> {
        Some(self.deadline()? - CLOCK_WARNING.min(self.allowed? / 2))
    }

    pub fn stop(&mut self, now: Instant) {
        let Some(asked_at) = self.asked_at.take() else { return };
        let taken = now - asked_at;
        (self.used, self.warn_at) = (self.used + taken, None);
        match (&mut self.allowed, self.kind) {
            (Some(left), Kind::Bot) => *left = left.saturating_sub(taken.saturating_sub(FREE_TIME)),
            (Some(usual), Kind::Human) => {
                self.reserve = self.reserve.saturating_sub(taken.saturating_sub(*usual))
            }
            (None, _) => {}
        }
    }

    pub fn deadline(&self) -> Option<Instant> {
        Some(
            self.asked_at?
                + self.allowed?
                + if self.kind == Kind::Bot { FREE_TIME } else { self.reserve },
        )
    }
}
