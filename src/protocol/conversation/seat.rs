//! What a client knows of its own seat.

use crate::engine::{GameId, Question, View};
use crate::play::TableCode;

#[derive(Clone, Copy, Debug)]
pub struct Seat {
    pub game: GameId,
    pub place: Place,
    pub shown: Shown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Table(TableCode),
    /// The seat is given up when the match ends.
    Match {
        has_hints: bool,
    },
}

/// What the client was last shown.
#[derive(Clone, Copy, Debug)]
pub enum Shown {
    Nothing,
    /// It has no opponent yet.
    Waiting,
    Question(Question),
    Turn(View),
    Timeout,
}
