//! How a client is spoken to, and whose record it plays for.

use crate::leaderboard::Kind;
use crate::room::Delivery;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Voice {
    #[default]
    Text,
    Bot,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Profile {
    pub voice: Voice,
    /// A person plays in either voice: the play page uses the bot voice for them.
    is_browser: bool,
}

impl Profile {
    pub const BROWSER: Self = Self { voice: Voice::Text, is_browser: true };

    /// Which of a name's records its rounds go to.
    pub fn kind(self) -> Kind {
        if self.voice == Voice::Text || self.is_browser { Kind::Human } else { Kind::Bot }
    }

    pub fn delivery(self) -> Delivery {
        if self.voice == Voice::Text { Delivery::AtOnce } else { Delivery::AsReply }
    }
}
