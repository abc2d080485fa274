//! How a client is spoken to, and whose record it plays for.

use crate::play::room::Delivery;
use crate::player::Kind;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Voice {
    #[default]
    Text,
    Bot,
    /// The hall's own play page speaks this.
    Page,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Profile {
    pub voice: Voice,
    /// A person plays through a browser, whatever the voice.
    is_browser: bool,
}

impl Profile {
    pub const BROWSER: Self = Self { voice: Voice::Text, is_browser: true };
    pub const PAGE: Self = Self { voice: Voice::Page, is_browser: true };

    pub fn switch_to_bot_voice(&mut self) {
        if self.voice == Voice::Text {
            self.voice = Voice::Bot;
        }
    }

    /// Which of a name's records its rounds go to.
    pub fn kind(self) -> Kind {
        if self.voice == Voice::Text || self.is_browser { Kind::Human } else { Kind::Bot }
    }

    pub fn delivery(self) -> Delivery {
        if self.voice == Voice::Bot { Delivery::AsReply } else { Delivery::AtOnce }
    }
}
