//! What the messages to a client show of how it is getting on.

use super::message::Message;
use crate::game::{Forfeit, Who};
use crate::room::MatchNote;

/// Since it was last taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// The code of the last one.
    pub trouble: Option<&'static str>,
    /// After any trouble.
    pub has_finished_a_round: bool,
    /// The next result is that of a round which was not played out.
    is_cut_short: bool,
}

impl Progress {
    pub fn note(&mut self, message: &Message) {
        let code = match message {
            Message::Result(..) | Message::Match(MatchNote::Result { .. }, _) => {
                self.has_finished_a_round |= !std::mem::take(&mut self.is_cut_short);
                return;
            }
            Message::Timeout | Message::Match(MatchNote::Forfeit(Who::You, Forfeit::Time), _) => {
                self.is_cut_short = true;
                "timeout"
            }
            Message::Refused(refusal) => refusal.code.word(),
            Message::NoLineEnd => "no-line-end",
            _ => return,
        };
        (self.trouble, self.has_finished_a_round) = (Some(code), false);
    }

    pub fn take(&mut self) -> Self {
        std::mem::replace(self, Self { is_cut_short: self.is_cut_short, ..Self::default() })
    }
}
