//! Keeps a name that lapses again and again from holding a table up, whatever its connection.
//!
//! A lapse is a wait that came to nothing: the seat ran out of time, or left while it was waited for.

/// Rounds that a seat must finish in a row to be rid of its lapses. With one, a bot that stalls
/// after the first round of each connection would never be backed off.
const ROUNDS_TO_BE_FORGIVEN: u8 = 3;

/// After its second lapse a seat is backed off: it sits out 3 rounds, after the next lapse 15, then
/// 63, and so on. So a table of 1,000 rounds waits for it in vain six times at most.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lateness {
    lapses: u32,
    /// The first round in which it may lapse again.
    pub next_try: u32,
}

impl Lateness {
    pub fn has_lapsed(&self) -> bool {
        self.lapses > 0
    }

    pub fn is_backed_off(&self) -> bool {
        self.lapses > 1
    }

    pub fn sits_out(&self, round: u32) -> bool {
        self.is_backed_off() && round < self.next_try
    }

    pub fn note_lapse(&mut self, round: u32) {
        if round >= self.next_try {
            self.next_try = round.saturating_add(4_u32.saturating_pow(self.lapses));
            self.lapses += 1;
        }
    }

    /// The seat has finished this many rounds in a row.
    pub fn note_streak(&mut self, rounds: u8) {
        if rounds >= ROUNDS_TO_BE_FORGIVEN {
            *self = Self::default();
        }
    }
}
