//! Tells the play page where its player stands, so that it never has to guess.

use super::room::{RoomKind, Shown};
use super::{Conversation, State};
use crate::protocol::Message;
use crate::protocol::page::{Doing, HallState, PageState};

impl Conversation {
    /// Sends the page its state, and then `done` if a request has come since the last time.
    pub(super) fn update_page(&mut self, hall: HallState) {
        let (doing, mode, table) = match &self.state {
            State::Playing(solo) => (Doing::Solo, Some(solo.mode), None),
            State::Seated(room) => {
                let table = if let RoomKind::Table(code) = room.kind { Some(code) } else { None };
                let doing = match room.shown {
                    Shown::Waiting => Doing::Waiting,
                    Shown::Timeout => Doing::Away,
                    _ if table.is_some() => Doing::Table,
                    _ => Doing::Match,
                };
                (doing, None, table)
            }
            _ => (Doing::Lobby, None, None),
        };
        let (name, game, is_asked) = (self.name.clone(), self.game(), self.is_asked());
        let introduction = self.introduction.as_deref().cloned();
        let state = PageState { name, doing, game, mode, is_asked, introduction, table, hall };
        self.out.say(&Message::PageState(state.into()));
        if std::mem::take(&mut self.page_awaits_done) {
            self.out.say(&Message::Done);
        }
    }
}
