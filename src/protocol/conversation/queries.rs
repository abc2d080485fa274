//! All that a connection may know of where its conversation stands.

use super::room::{RoomKind, RoomState, Shown};
use super::{Conversation, State};
use crate::play::TableCode;
use crate::play::room::Delivery;
use crate::protocol::{Profile, Voice};

/// Which of its notes a client may be given now.
#[derive(Clone, Copy, Debug)]
pub enum DueNotes {
    /// A person in the lobby hears from a table that they host without a seat.
    Lobby,
    Seat,
    /// A bot is given notes only as the reply to a request.
    None,
}

/// This differs from one question to the next, so that one which stays open can be noticed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OpenQuestion {
    WithoutLane(u64),
    /// All the lanes count as one question, which a move in any of them renews.
    InLanes {
        moves: u64,
    },
}

impl Conversation {
    pub fn profile(&self) -> Profile {
        self.out.profile
    }

    /// Whether a room owes the reply to the last request.
    pub fn awaits_reply(&self) -> bool {
        self.awaits_reply
    }

    /// Whether that reply needs an opponent, who may never come.
    pub fn awaits_opponent(&self) -> bool {
        self.awaits_reply
            && matches!(self.state, State::Seated(RoomState { shown: Shown::Waiting, .. }))
    }

    /// Whether the client is a person with nothing on the screen that news of a table would spoil.
    pub fn is_in_lobby(&self) -> bool {
        self.is_text() && matches!(self.state, State::Lobby)
    }

    pub fn due_notes(&self) -> DueNotes {
        match self.out.profile.delivery() {
            _ if self.is_in_lobby() => DueNotes::Lobby,
            Delivery::AsReply if !self.awaits_reply => DueNotes::None,
            _ => DueNotes::Seat,
        }
    }

    pub fn is_watching(&self) -> bool {
        matches!(self.state, State::Watching)
    }

    pub fn has_color(&self) -> bool {
        self.out.color
    }

    /// Whether a question is open, in any game, room or lane.
    pub fn is_asked(&self) -> bool {
        self.is_asked_without_lane() || self.lanes.open > 0
    }

    pub fn open_lanes(&self) -> usize {
        self.lanes.open
    }

    /// `None` at a table, whose clock limits the time to answer.
    pub fn open_question(&self) -> Option<OpenQuestion> {
        match self.state {
            State::Seated(RoomState { kind: RoomKind::Table(_), .. }) => None,
            _ if self.is_asked_without_lane() => {
                Some(OpenQuestion::WithoutLane(self.questions_asked))
            }
            _ => (self.lanes.open > 0).then_some(OpenQuestion::InLanes { moves: self.lanes.moves }),
        }
    }

    fn is_asked_without_lane(&self) -> bool {
        matches!(
            self.state,
            State::Playing(_)
                | State::Seated(RoomState { shown: Shown::Question(_) | Shown::Turn(_), .. })
        )
    }

    /// Whether the client has yet to finish a round of the game in play, ranked or not.
    pub fn is_new_to_game(&self) -> bool {
        let in_lanes = self.last_duel.filter(|_| self.lanes.open > 0);
        self.game().or(in_lanes).is_some_and(|game| !self.out.progress.has_finished(game))
    }

    /// The waiting table that the lobby has told of.
    pub fn mentioned_table(&self) -> Option<TableCode> {
        self.mentioned
    }

    /// The play page is told its whole state after each request, and after anything else it is told.
    pub fn page_awaits_state(&self) -> bool {
        self.out.profile.voice == Voice::Page && (self.page_awaits_done || self.output_bytes() > 0)
    }
}
