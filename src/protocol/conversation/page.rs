//! Tells the play page where its player stands, so that it never has to guess.

use super::room::{RoomKind, Shown};
use super::{Conversation, State};
use crate::play::TableCode;
use crate::protocol::{Message, Whereabouts};

impl Conversation {
    /// Sends the page its state, and then `DONE` if a request has come since the last time.
    pub(super) fn update_page(&mut self, is_locked: bool, hosted: Option<TableCode>) {
        let (place, mode, table) = match &self.state {
            State::Playing(solo) => ("solo", Some(solo.mode), None),
            State::Seated(room) => {
                let table = if let RoomKind::Table(code) = room.kind { Some(code) } else { None };
                let place = match room.shown {
                    Shown::Waiting => "waiting",
                    Shown::Timeout => "away",
                    _ if table.is_some() => "table",
                    _ => "match",
                };
                (place, None, table)
            }
            _ => ("lobby", None, None),
        };
        let (name, game, is_asked) = (self.name.clone(), self.game(), self.summary().is_asked);
        let state = Whereabouts { name, is_locked, place, game, mode, is_asked, table, hosted };
        self.out.say(&Message::Whereabouts(state.into()));
        if std::mem::take(&mut self.page_awaits_done) {
            self.out.say(&Message::Done);
        }
    }
}
