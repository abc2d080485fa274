//! Where one game connection stands. It keeps this up itself, for the admin to see.

use std::net::IpAddr;

use tokio::time::Instant;

use crate::player::activity::{Awaiting, Trouble};
use crate::player::{Kind, PlayerRef};

#[derive(Clone, Debug)]
pub struct Status {
    pub address: IpAddr,
    pub player: Option<PlayerRef>,
    pub kind: Kind,
    pub awaiting: Awaiting,
    pub since: Instant,
    /// Since its last login or round.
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
