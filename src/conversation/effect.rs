//! What a conversation asks of the rest of the server.

use crate::code::TableCode;
use crate::leaderboard::Query;
use crate::name::Name;
use crate::protocol::ByeReason;
use crate::protocol::command::Credentials;
use crate::secret::Secret;
use crate::table::{Move, Terms};

/// Work for the hall. Unless noted, its answer goes to `Conversation::conclude`.
#[derive(Debug)]
pub enum Effect {
    /// Answered to `Conversation::logged_in`.
    Login(Credentials),
    /// Keep the name, as the other kind. Answered to `Conversation::logged_in`.
    SwitchKind,
    ChangeSecret(Secret),
    Top(Option<TableCode>, Query),
    Rank(Query),
    Stats(Name),
    /// Where a person stands after a round, unless it was practice by choice.
    Standing {
        practised: bool,
    },
    Who,
    /// Answered with `Message::Watching`. Then boards are sent for as long as the conversation
    /// is watching.
    Watch(Option<TableCode>, Query),
    Host(Terms),
    Tables,
    Start,
    Stop,
    /// A `leave` with nothing else to leave.
    StopHosting,
    /// Answered to `Conversation::joined`.
    Join(TableCode),
    /// Answered to `Conversation::moved`, or for a leave to `Conversation::unseated`.
    Move(Move),
    Close(ByeReason),
}
