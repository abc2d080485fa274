//! What every room is given, and what it gives back.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

use rand::Rng;

use super::{MatchResult, Note, Standings};
use crate::engine::{Action, Answer};
use crate::play::TableCode;
use crate::play::leaderboard::Played;
use crate::play::replay::MatchId;
use crate::player::{Kind, Name, PlayerRef};

pub trait Room: Send {
    fn act(
        &mut self,
        seat: SeatId,
        action: Move,
        context: &mut Context<'_>,
    ) -> Result<(), RoomError>;

    /// Does whatever is due.
    fn tick(&mut self, context: &mut Context<'_>);

    /// To be emptied after each change, from the front.
    fn outputs(&mut self) -> &mut VecDeque<Output>;

    /// When [`tick`](Self::tick) next has something to do. `None` if it has no clock, or is over.
    fn poll_timeout(&self) -> Option<Instant>;

    /// What is stored of the room, besides its rounds.
    fn standings(&self) -> Option<Arc<Standings>>;
}

/// What a room is given with each call.
pub struct Context<'a> {
    pub now: Instant,
    pub rng: &'a mut dyn Rng,
    pub new_id: fn() -> MatchId,
    pub storage_is_up: bool,
}

/// Seats are never removed, so a number stays good.
pub type SeatId = usize;

/// Who takes a seat. The seat belongs to the player and kind.
#[derive(Clone, Debug)]
pub struct SeatedPlayer {
    pub player: PlayerRef,
    pub name: Name,
    pub kind: Kind,
    /// The seat is dealt into each round without a [`Move::Ready`].
    pub auto_ready: bool,
    /// In the table's game, when it sat down.
    pub rating: Option<i32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    /// Deal me in.
    Ready,
    /// I missed a question, but wait for my `Ready`.
    Resume,
    /// To a question of a solo game, at a table that shares its dice.
    Answer(Answer),
    /// A move in a match.
    Act(Action),
    Leave,
    /// A `Leave` that the client may not have chosen.
    HangUp,
    /// The server is stopping, so what is open counts for nobody.
    Abort,
}

/// Whatever is to be stored comes before the notes that tell of it.
#[derive(Clone, Debug)]
pub enum Output {
    Tell(Audience, Note),
    Store(SeatId, Played),
    StoreMatch(Box<MatchResult>),
    /// The standings have changed, and should be stored soon.
    Save,
    /// The room is over.
    Ended,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    Seat(SeatId),
    Host,
    Everyone,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RoomError {
    NoSuchTable,
    TooManyTables,
    TooManyNewTables,
    AlreadyHosting(TableCode),
    NotTheHost,
    NeedsName,
    Full,
    SeatInUse,
    NoSuchSeat,
    /// The host or the admin has sent that name away from the table.
    Removed,
    Over,
    Started,
    NoSeats,
    /// A host has asked for a round that only their own `start` could bring.
    NotStarted,
    QuestionOpen,
    NoQuestion,
    StoreDown,
    /// What was asked for is in the store, and cannot be read.
    Damaged,
}
