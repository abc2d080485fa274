//! What a client knows of the room in which it has a seat.

use crate::engine::{GameId, Question, View};
use crate::play::TableCode;

#[derive(Clone, Copy, Debug)]
pub struct RoomState {
    pub game: GameId,
    pub kind: RoomKind,
    pub shown: Shown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RoomKind {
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
    /// The client has no opponent yet.
    Waiting,
    Question(Question),
    Turn(View),
    Timeout,
}
