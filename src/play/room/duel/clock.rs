//! One side's clock in a match.

use std::time::{Duration, Instant};

use crate::engine::Side;
use crate::limits::{BOT_CLOCK, CLOCK_WARNING, FREE_TIME, PERSON_CLOCK};
use crate::player::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    /// Nobody else waits.
    Untimed,
    Usual,
    /// In place of the usual times.
    BySide([Duration; 2]),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    kind: Kind,
    /// For a person's next question, or for the rest of a bot's match.
    pub allowed: Option<Duration>,
    asked_at: Option<Instant>,
    pub warn_at: Option<Instant>,
    /// In all, the free time included.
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
        Self { kind, allowed, ..Self::default() }
    }

    pub fn start(&mut self, now: Instant) {
        self.asked_at = Some(now);
        let warned = self.allowed.filter(|_| self.kind == Kind::Human);
        self.warn_at = warned.map(|it| now + it - CLOCK_WARNING.min(it / 2));
    }

    pub fn stop(&mut self, now: Instant) {
        let Some(asked_at) = self.asked_at.take() else { return };
        (self.used, self.warn_at) = (self.used + (now - asked_at), None);
        if let Some(left) = self.allowed.as_mut().filter(|_| self.kind == Kind::Bot) {
            *left = left.saturating_sub((now - asked_at).saturating_sub(FREE_TIME));
        }
    }

    pub fn deadline(&self) -> Option<Instant> {
        Some(
            self.asked_at?
                + self.allowed?
                + if self.kind == Kind::Bot { FREE_TIME } else { Duration::ZERO },
        )
    }
}
