//! Decides when a client has been idle for too long.

use std::time::Duration;

use tokio::time::Instant;

use crate::protocol::ByeReason;
use crate::protocol::conversation::OpenQuestion;

pub struct IdleClock {
    limit: Duration,
    /// This is when the open question was asked, or else when the last request came.
    pub since: Instant,
    /// The clock follows the question, so that pings cannot keep one open for ever.
    question: Option<OpenQuestion>,
    pub is_paused: bool,
}

impl IdleClock {
    pub fn new(limit: Duration) -> Self {
        // An instant cannot hold a limit that is meant as "never".
        const CENTURY: Duration = Duration::from_secs(100 * 365 * 24 * 3600);
        Self { limit: limit.min(CENTURY), since: Instant::now(), question: None, is_paused: false }
    }

    pub fn note_request(&mut self) {
        if self.question.is_none() {
            self.since = Instant::now();
        }
    }

    /// Starts afresh at each question, and fails once the same one has been open for too long.
    pub fn follow_question(&mut self, question: Option<OpenQuestion>) -> Result<(), ByeReason> {
        if question != self.question {
            (self.since, self.question) = (Instant::now(), question);
        } else if question.is_some() && self.since.elapsed() >= self.limit {
            return Err(ByeReason::Idle);
        }
        Ok(())
    }

    /// Waiting for other players is not idling, unless the client owes an answer itself.
    pub fn set_paused(&mut self, waits_for_others: bool) {
        if self.is_paused && self.question.is_none() {
            self.since = Instant::now();
        }
        self.is_paused = waits_for_others && self.question.is_none();
    }

    pub fn deadline(&self) -> Option<Instant> {
        (!self.is_paused).then(|| self.since + self.limit)
    }
}
