//! Notices the two mistakes that a first bot makes with its line ends, so that it can be told.

use tokio::time::Instant;

use crate::limits::{LINE_END_WAIT, SPLIT_REQUESTS, SPLIT_WAIT};

/// Times a request that has no line end.
#[derive(Clone, Copy, Debug, Default)]
pub enum MissingLineEnd {
    #[default]
    NotNow,
    HintAt(Instant),
    /// The client has been told, or is a person whose keys come one by one.
    NeverHint,
}

impl MissingLineEnd {
    /// Starts timing the open line if that has not begun.
    pub fn hint_at(&mut self) -> Option<Instant> {
        if let Self::NotNow = self {
            *self = Self::HintAt(Instant::now() + LINE_END_WAIT);
        }
        if let Self::HintAt(time) = self { Some(*time) } else { None }
    }

    pub fn line_ended(&mut self) {
        if let Self::HintAt(_) = self {
            *self = Self::NotNow;
        }
    }
}

/// Counts lines that are written apart from their end, so that Nagle's algorithm holds the end back.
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
    pub fn should_warn(&mut self) -> bool {
        let is_due = self.in_a_row >= SPLIT_REQUESTS && !self.was_told;
        self.was_told |= is_due;
        is_due
    }
}
