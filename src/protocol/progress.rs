//! What the messages to a client show of how it is getting on.

use super::message::Message;
use crate::engine::{Forfeit, GameId, Who};
use crate::play::room::MatchNote;

/// The errors and results that a client was told of since this was last taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// The code of the last error or time-out.
    pub trouble: Option<&'static str>,
    /// The client has finished a round since that trouble, if there was any.
    pub has_finished_a_round: bool,
    /// The next result is that of a round which was not played out.
    is_cut_short: bool,
    /// The games of which the client has finished a round. `take` does not reset it.
    finished: [bool; GameId::ALL.len()],
}

impl Progress {
    pub fn note(&mut self, message: &Message) {
        let code = match message {
            Message::Result(round, ..) => return self.finish(round.game()),
            Message::Match(MatchNote::Result { game, .. }, _) => return self.finish(*game),
            Message::Timeout | Message::Match(MatchNote::Forfeit(Who::You, Forfeit::Time), _) => {
                self.is_cut_short = true;
                "timeout"
            }
            // What went wrong before a login must not be counted against the name that it gave.
            Message::Named(..) | Message::BotReady(Some(_)) => return self.trouble = None,
            Message::Refused(refusal) => refusal.code.word(),
            Message::NoLineEnd => "no-line-end",
            _ => return,
        };
        (self.trouble, self.has_finished_a_round) = (Some(code), false);
    }

    pub fn has_finished(&self, game: GameId) -> bool {
        self.finished[game as usize]
    }

    pub fn take(&mut self) -> Self {
        std::mem::replace(self, Self { trouble: None, has_finished_a_round: false, ..*self })
    }

    fn finish(&mut self, game: GameId) {
        if !std::mem::take(&mut self.is_cut_short) {
            (self.has_finished_a_round, self.finished[game as usize]) = (true, true);
        }
    }
}
