//! What a connection tells the hall about itself.

use std::net::IpAddr;

use parking_lot::Mutex;
use tokio::time::Instant;

use crate::limits::PAGE_WAITING_SILENCE;
use crate::play::TableCode;
use crate::play::versions::Label;
use crate::player::activity::{Awaiting, Trouble};
use crate::player::{Kind, PlayerRef};

#[derive(Debug, Default)]
pub struct Card {
    /// A game connection keeps this up to date for the admin. Other connections have none.
    pub status: Mutex<Option<Status>>,
    /// The client's matches in the hall's rooms are counted for this version when they end.
    pub label: Mutex<Label>,
    /// The client has a seat at this table.
    pub table: Mutex<Option<TableCode>>,
    /// A play page last spoke at this time, unless its socket has closed since.
    pub page_heard_at: Mutex<Option<Instant>>,
}

impl Card {
    pub fn is_playing(&self) -> bool {
        let is_playing =
            |status: &Status| matches!(status.awaiting, Awaiting::Answer | Awaiting::Server);
        self.status.lock().as_ref().is_some_and(is_playing)
    }

    pub fn is_page_away(&self) -> bool {
        self.page_heard_at.lock().is_none_or(|time| time.elapsed() > PAGE_WAITING_SILENCE)
    }
}

#[derive(Clone, Debug)]
pub struct Status {
    pub address: IpAddr,
    pub player: Option<PlayerRef>,
    pub kind: Kind,
    pub awaiting: Awaiting,
    pub since: Instant,
    /// This is its last error since it logged in or finished a round.
    pub trouble: Option<Trouble>,
}

impl Status {
    pub fn new(address: IpAddr) -> Self {
        let (player, kind, awaiting, trouble) = Default::default();
        Self {
            address: address.to_canonical(),
            player,
            kind,
            awaiting,
            since: Instant::now(),
            trouble,
        }
    }
}
