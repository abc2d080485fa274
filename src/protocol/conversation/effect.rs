//! What a conversation asks of the rest of the server, and what comes back.

use std::sync::Arc;

use crate::engine::{GameId, HouseBot, Loaded, Position};
use crate::play::TableCode;
use crate::play::leaderboard::{Board, Query};
use crate::play::replay::MatchId;
use crate::play::room::{Listing, Move, Note, Terms};
use crate::player::{LoginOutcome, Name, Secret};
use crate::protocol::command::Credentials;
use crate::protocol::{Message, Refusal};

/// Work for the hall. Each but `Quit` gets a [`Response`] or a refusal, through `resume`.
#[derive(Debug)]
pub enum Effect {
    Login(Credentials),
    /// Keep the name, as the other kind.
    SwitchKind,
    ChangeSecret(Secret),
    Top(Option<TableCode>, Query),
    Rank(Query),
    Stats(Name),
    Matches(Name),
    /// With no id, the name's newest.
    Replay(Option<MatchId>),
    /// Where a person stands after a round, unless it was practice by choice.
    AfterRound {
        practised: bool,
    },
    Who,
    Watch(Option<TableCode>, Query),
    Host(Terms),
    Tables,
    Start,
    Stop,
    /// A `leave` with nothing else to leave.
    StopHosting,
    Join(TableCode),
    Match(MatchRequest),
    Move(Move),
    /// By `Leave` or `HangUp`.
    LeaveSeat(Move),
    Quit,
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
    /// With any loaded draws, which come back in a note.
    House(HouseBot, Loaded),
    Named(Name),
}

#[derive(Debug)]
pub enum Response {
    /// The reply, with nothing more to it.
    Say(Message),
    LoggedIn(Name, LoginOutcome),
    /// The first board. More are sent for as long as the conversation is watching.
    Watching(Arc<Board>),
    /// With the address of the web pages, if there are any.
    Hosted(Listing, Option<String>),
    Joined(Listing),
    /// What follows from the move comes as notes.
    Moved,
    /// With the seat's last notes.
    LeftSeat(Vec<Note>),
}

/// What a conversation is waiting for, where a refusal or a response depends on it.
#[derive(Debug, Default)]
pub enum Pending {
    #[default]
    Nothing,
    Login(Attempt),
    Move(Move),
    /// The reply, if the question turns out to be still open.
    BadAnswer(Refusal),
    /// A seat in a match of this game.
    Match(GameId),
    /// The client did not ask to leave its seat, so there is no reply.
    SilentLeave,
    /// Notes from a room, to make the reply to a request.
    Reply,
}

/// What asked for a login.
#[derive(Debug)]
pub enum Attempt {
    Name(Name),
    Bot,
    BareBot,
}
