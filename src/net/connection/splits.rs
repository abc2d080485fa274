//! Notices a client that writes a line and its end apart, so that Nagle's algorithm holds the end back.

use tokio::time::Instant;

use crate::limits::{SPLIT_REQUESTS, SPLIT_WAIT};

#[derive(Debug, Default)]
pub struct Splits {
    /// When the open line stopped short, and how many reads have come since.
    stall: Option<(Instant, u8)>,
    in_a_row: u8,
    was_told: bool,
}

impl Splits {
    pub fn line_stalled(&mut self) {
        self.stall.get_or_insert_with(|| (Instant::now(), 0));
    }

    pub fn piece_came(&mut self) {
        if let Some((_, reads)) = &mut self.stall {
            *reads = reads.saturating_add(1);
        }
    }

    /// A typed line has a piece for each key, so only one of a single key could be mistaken.
    pub fn line_ended(&mut self, line: &str) {
        self.in_a_row = match self.stall.take() {
            Some((_, 1)) if line.chars().count() == 1 => self.in_a_row,
            Some((since, 1)) if SPLIT_WAIT.contains(&since.elapsed()) => {
                self.in_a_row.saturating_add(1)
            }
            _ => 0,
        };
    }

    /// Whether to tell the client now. It is true at most once.
    pub fn take_hint(&mut self) -> bool {
        self.in_a_row >= SPLIT_REQUESTS && !std::mem::replace(&mut self.was_told, true)
    }
}
