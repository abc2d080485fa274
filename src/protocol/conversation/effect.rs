//! What a conversation asks of the rest of the server, and the replies that come back.

use std::sync::Arc;

use super::Rivalry;
use crate::engine::{GameId, Mode, Position};
use crate::play::TableCode;
use crate::play::leaderboard::{Board, Query};
use crate::play::replay::MatchId;
use crate::play::room::{Listing, Move, Note, RoomError, Terms};
use crate::play::versions::{Asked, Label};
use crate::player::{LoginOutcome, Name, Secret};
use crate::protocol::codec::Frame;
use crate::protocol::command::{Credentials, Play};
use crate::protocol::{ByeReason, Message, Refusal};

/// Work for the connection. Its [`Reply`], if it has one, must be the conversation's next input.
#[derive(Debug)]
pub enum Effect {
    Call(Call),
    Login(Credentials, Attempt),
    /// Keep the name, but play for its record of the other kind.
    SwitchKind,
    Watch(Option<TableCode>, Query),
    Tv(Option<Name>),
    Host(Terms),
    Join(TableCode),
    /// If the match is granted, `again` is to repeat the request beside it.
    Match(MatchRequest, (Play, Mode)),
    /// The reply says whether the room accepts the move. What follows from it comes as notes.
    Move(AttemptedMove),
    /// The move is `Leave`, `HangUp` or `Abort`.
    LeaveSeat(Move),
    /// End a wait on the ladder with a match against the house. Has no reply.
    PlayHouse,
    /// Keep this frame until the room has replied. If `stops_waiting`, the client wants to go, so
    /// end its wait for an opponent. Has no reply.
    Defer {
        frame: Frame,
        stops_waiting: bool,
    },
    /// Has no reply.
    Close(ByeReason),
}

/// The result of the [`Effect`] of the same name, with whatever that gave to be handed back.
#[derive(Debug)]
pub enum Reply {
    Call(Result<Message, Refusal>),
    Login(Attempt, Result<(Name, LoginOutcome), Refusal>),
    SwitchKind(Result<(Name, LoginOutcome), Refusal>),
    /// The first board. More are sent for as long as the conversation is watching.
    Watch(Result<Arc<Board>, RoomError>),
    Tv(Result<(), Refusal>),
    /// The string is the address of the web pages, if there are any.
    Host(Result<Listing, RoomError>, Option<String>),
    Join(Result<Listing, RoomError>),
    /// A person who has challenged a name also learns how their earlier matches went.
    Match((Play, Mode), Result<Option<Rivalry>, Refusal>),
    Move(AttemptedMove, Result<(), RoomError>),
    /// The notes are the seat's last.
    LeaveSeat(Move, Vec<Note>),
}

/// Work whose result is one message for the client, and changes nothing in the conversation.
#[derive(Debug)]
pub enum Call {
    /// The new secret, and the present one if it was given.
    ChangeSecret(Secret, Option<Secret>),
    Decline(u64),
    Pass,
    /// Remember the choice with the name.
    Color(bool),
    Top(Option<TableCode>, Query),
    Rank(Query),
    Stats(Name),
    Matches(Name),
    /// With no id, this means the newest match of the client's name.
    Replay(Option<MatchId>),
    Version(Label),
    Report(GameId, Asked),
    /// Where a person stands after a round, unless it was practice by choice.
    AfterRound {
        practised: bool,
    },
    Who,
    Tables,
    Start,
    Stop,
    Remove(Name),
    /// A `leave` with nothing else to leave.
    StopHosting,
}

#[derive(Debug)]
pub struct MatchRequest {
    pub start: Position,
    pub wanted: Wanted,
    /// A hang-up or a time-out would be left out of the client's skill.
    pub may_be_excused: bool,
}

#[derive(Debug)]
pub enum Wanted {
    Ladder,
    Named(Name),
    /// The next match of the bot with this number.
    Arena(usize),
}

/// The command that asked for a login.
#[derive(Debug)]
pub enum Attempt {
    Name(Name),
    Bot,
}

#[derive(Debug)]
pub struct AttemptedMove {
    pub action: Move,
    /// If the room refuses the move, the client is told this in place of the room's reason.
    pub(super) refusal: Option<Refusal>,
}
