//! Tells the play page where its player stands, so that it never has to guess.

use super::seat::{Place, Shown};
use super::{Conversation, State};
use crate::play::TableCode;
use crate::protocol::{Message, Whereabouts};

impl Conversation {
    /// `is_locked` and `hosted` are what only the hall knows.
    pub fn tell_whereabouts(&mut self, is_locked: bool, hosted: Option<TableCode>) {
        let (place, mode, is_asked, table) = match &self.state {
            State::Playing(solo) => ("solo", Some(solo.mode), true, None),
            State::Seated(seat) => {
                let table = if let Place::Table(code) = seat.place { Some(code) } else { None };
                let place = match seat.shown {
                    Shown::Waiting => "waiting",
                    Shown::Timeout => "away",
                    _ if table.is_some() => "table",
                    _ => "match",
                };
                (place, None, matches!(seat.shown, Shown::Question(_) | Shown::Turn(_)), table)
            }
            _ => ("lobby", None, false, None),
        };
        let (name, game) = (self.name.clone(), self.game());
        let whereabouts =
            Whereabouts { name, is_locked, place, game, mode, is_asked, table, hosted };
        self.out.say(&Message::Whereabouts(whereabouts.into()));
    }
}
