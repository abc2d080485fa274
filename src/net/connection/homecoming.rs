//! What is remembered of a person from one visit to the next.

use tokio::time::timeout;

use super::Connection;
use crate::hall::{Purpose, activity};
use crate::limits::LAST_ERROR_WAIT;
use crate::player::activity::unix_time;
use crate::player::{Kind, LoginOutcome, Name};
use crate::protocol::Homecoming;
use crate::protocol::conversation::Input;

impl Connection {
    /// A slow store costs the person some of the news, and not the login.
    pub(super) async fn recall_last_visit(&mut self, name: &Name, outcome: LoginOutcome) {
        let (hall, Some(who @ (player, kind))) =
            (self.session.hall.clone(), self.session.identity.player)
        else {
            return;
        };
        let is_back = outcome == LoginOutcome::Returning;
        let of_bot_and_duels = async {
            let histories = hall.reader.histories_of(Purpose::Homecoming, name.clone(), |all| all);
            if !is_back {
                return None;
            }
            Some(tokio::join!(
                activity::of(&hall, player, Kind::Bot),
                timeout(LAST_ERROR_WAIT, histories)
            ))
        };
        let (own, rest) = tokio::join!(activity::of(&hall, player, kind), of_bot_and_duels);
        self.inform(Input::Color(own.color));
        hall.activity.note_color(who, self.conversation.has_color());
        let Some((bot, histories)) = rest else { return };
        let others = hall
            .accounts
            .present()
            .into_iter()
            .filter(|(other, kind)| other != name && *kind == Kind::Human);
        self.inform(Input::Homecoming(Box::new(Homecoming {
            prospect: hall.boards.prospect(player),
            last_place: own.place,
            company: others.map(|(other, _)| other).collect(),
            histories: histories.ok().and_then(Result::ok).unwrap_or_default(),
            trouble: bot.open_trouble().cloned(),
            unix_time: unix_time(),
        })));
    }

    pub(super) fn note_place(&self) {
        let hall = &self.session.hall;
        if let Some(person) = self.session.player(Kind::Human)
            && let Some(prospect) = hall.boards.prospect(person)
        {
            hall.activity.note_place(person, prospect.own.rank);
        }
    }
}
