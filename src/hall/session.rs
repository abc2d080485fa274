//! Who is connected, and from where.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::Arc;

use tokio::sync::Semaphore;

use super::bell::Bell;
use super::secrets::hashes_at_once;
use super::{Hall, State};
use crate::ban::Bans;
use crate::leaderboard::{Kind, PlayerRef};
use crate::limits::Limits;
use crate::protocol::ByeReason;

pub type SessionId = u64;

/// What per-address limits count by: an IPv4 address, or the /64 that one IPv6 customer is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Source(IpAddr);

impl From<IpAddr> for Source {
    fn from(address: IpAddr) -> Self {
        Self(match address.to_canonical() {
            IpAddr::V6(v6) => Ipv6Addr::from_bits(v6.to_bits() & !u128::from(u64::MAX)).into(),
            v4 => v4,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConnectionKind {
    Game,
    /// It counts toward the limits, but is not one of those who are here.
    Page,
    /// As a page, but it speaks for many, so its own address has no limit.
    Proxy,
}

/// The connections from one source.
struct Crowd {
    connections: usize,
    /// Lets only a few of them into the queue for hashing, so that a flood from one address does
    /// not stand in front of everybody else.
    hash_turns: Arc<Semaphore>,
}

#[derive(Default)]
pub struct Visitors {
    /// With each one's address, unless it is a proxy.
    bells: HashMap<SessionId, (Arc<Bell>, Option<IpAddr>)>,
    crowds: HashMap<Source, Crowd>,
    last_id: SessionId,
    playing: usize,
    closed: Option<ByeReason>,
}

impl Visitors {
    /// The game connections.
    pub fn playing(&self) -> usize {
        self.playing
    }

    pub fn close(&mut self, reason: ByeReason) {
        self.closed = Some(reason);
        self.bells.values().for_each(|(bell, _)| bell.dismiss(reason));
    }

    pub fn bell(&self, id: SessionId) -> Option<&Bell> {
        self.bells.get(&id).map(|(bell, _)| &**bell)
    }

    pub fn announce(&self, words: &str) {
        let words: Arc<str> = words.into();
        self.bells.values().for_each(|(bell, _)| bell.announce(words.clone()));
    }

    pub fn dismiss_banned(&self, bans: &Bans) {
        let banned =
            self.bells.values().filter(|(_, from)| from.is_some_and(|it| bans.cover_address(it)));
        banned.for_each(|(bell, _)| bell.dismiss(ByeReason::Banned));
    }

    fn refusal(
        &self,
        source: Source,
        entrance: ConnectionKind,
        limits: &Limits,
    ) -> Option<ByeReason> {
        let from_there = self.crowds.get(&source).map_or(0, |crowd| crowd.connections);
        if self.bells.len() >= limits.max_connections {
            Some(ByeReason::Full)
        } else if entrance != ConnectionKind::Proxy
            && limits.max_per_address != 0
            && from_there >= limits.max_per_address
        {
            Some(ByeReason::AddressFull)
        } else {
            self.closed
        }
    }
}

/// One connection's place in the hall. Dropping it frees its slot and its name, even in a panic.
pub struct Session {
    pub hall: Arc<Hall>,
    pub id: SessionId,
    pub bell: Arc<Bell>,
    entrance: ConnectionKind,
    pub(super) source: Source,
    pub(super) hash_turns: Arc<Semaphore>,
    pub(super) player: Option<(PlayerRef, Kind)>,
    /// The names that it made up, and so may lock.
    pub(super) created: Vec<PlayerRef>,
    /// A name that this connection is locking.
    pub(super) reserved: Option<PlayerRef>,
    /// Whether rounds have been handed in under the present name.
    pub(super) played: bool,
}

impl Hall {
    pub fn admit(
        self: &Arc<Self>,
        address: IpAddr,
        entrance: ConnectionKind,
    ) -> Result<Session, ByeReason> {
        let source = Source::from(address);
        let State { visitors, bans, .. } = &mut *self.state.lock();
        let address = Some(address).filter(|_| entrance != ConnectionKind::Proxy);
        let banned = address.filter(|it| bans.cover_address(*it)).map(|_| ByeReason::Banned);
        if let Some(reason) = banned.or(visitors.refusal(source, entrance, &self.settings.limits)) {
            self.metrics.count_refusal(reason.reason());
            return Err(reason);
        }
        let crowd = visitors.crowds.entry(source).or_insert_with(|| Crowd {
            connections: 0,
            hash_turns: Arc::new(Semaphore::new(hashes_at_once())),
        });
        crowd.connections += 1;
        let (hash_turns, bell) = (crowd.hash_turns.clone(), Arc::<Bell>::default());
        visitors.last_id += 1;
        visitors.playing += usize::from(entrance == ConnectionKind::Game);
        let id = visitors.last_id;
        visitors.bells.insert(id, (bell.clone(), address));
        let hall = self.clone();
        Ok(Session {
            hall,
            id,
            bell,
            entrance,
            source,
            hash_turns,
            player: None,
            created: Vec::new(),
            reserved: None,
            played: false,
        })
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.give_up_name();
        let State { visitors, .. } = &mut *self.hall.state.lock();
        visitors.bells.remove(&self.id);
        visitors.playing -= usize::from(self.entrance == ConnectionKind::Game);
        if let Some(crowd) = visitors.crowds.get_mut(&self.source) {
            crowd.connections -= 1;
            if crowd.connections == 0 {
                visitors.crowds.remove(&self.source);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ipv6_network_is_one_source_and_a_mapped_address_is_ipv4() {
        let source = |text: &str| Source::from(text.parse::<IpAddr>().unwrap());
        assert_eq!(source("2001:db8:1:2::1"), source("2001:db8:1:2:ffff::9"));
        assert_ne!(source("2001:db8:1:2::1"), source("2001:db8:1:3::1"));
        assert_eq!(source("::ffff:192.0.2.1"), source("192.0.2.1"));
        assert_ne!(source("::ffff:192.0.2.1"), source("::ffff:192.0.2.2"));
    }
}
