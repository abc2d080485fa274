//! How a client is spoken to, and whose record it plays for.

use crate::play::room::Delivery;
use crate::player::Kind;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Voice {
    #[default]
    Text,
    Bot,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Profile {
    pub voice: Voice,
    client: Client,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Client {
    #[default]
    Terminal,
    /// A person plays through it in either voice.
    Browser,
    /// The hall's own play page, which is told everything at once.
    Page,
}

impl Profile {
    pub const BROWSER: Self = Self { voice: Voice::Text, client: Client::Browser };
    pub const PAGE: Self = Self { voice: Voice::Bot, client: Client::Page };

    pub fn is_page(self) -> bool {
        self.client == Client::Page
    }

    /// Which of a name's records its rounds go to.
    pub fn kind(self) -> Kind {
        if self.voice == Voice::Text || self.client != Client::Terminal {
            Kind::Human
        } else {
            Kind::Bot
        }
    }

    pub fn delivery(self) -> Delivery {
        if self.voice == Voice::Text || self.is_page() {
            Delivery::AtOnce
        } else {
            Delivery::AsReply
        }
    }
}
