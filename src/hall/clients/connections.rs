//! Who is connected, and from where.

use std::collections::{HashMap, VecDeque};
use std::net::{IpAddr, Ipv6Addr};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;
use tokio::sync::Semaphore;

use super::card::Status;
use super::lanes::{LaneShare, OpenLanes};
use super::mailbox::Mailbox;
use crate::hall::fairness::throttle::LimitLog;
use crate::hall::metrics::Metrics;
use crate::limits::{
    Limits, RESERVE_CONNECTIONS, WEB_CONNECTIONS_PER_PLAYER, WEB_SHARE_OF_AN_ADDRESS,
};
use crate::player::{Bans, hashes_at_once};
use crate::protocol::ByeReason;

pub type ConnectionId = u64;

/// What per-address limits count by: an IPv4 address, or the /64 that one IPv6 customer is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Source(pub IpAddr);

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
    /// An HTTP connection or a feed. An address has room for these apart from its players.
    Page,
    /// As `Page`, but it carries many clients, so the limit per address does not apply.
    Proxy,
    /// A web connection past the limits. See [`RESERVE_CONNECTIONS`].
    Reserve,
}

impl ConnectionKind {
    /// The address that bans and limits go by. A proxy's is not that of its clients.
    fn own_address(self, address: IpAddr) -> Option<IpAddr> {
        (self != Self::Proxy).then_some(address)
    }

    /// How many of this kind one source may have. 0 is no limit.
    fn room(self, limits: &Limits) -> usize {
        let players = limits.max_per_address;
        match self {
            Self::Game => players,
            Self::Page => (limits.max_connections / WEB_SHARE_OF_AN_ADDRESS)
                .clamp(players, players.saturating_mul(WEB_CONNECTIONS_PER_PLAYER)),
            Self::Proxy | Self::Reserve => 0,
        }
    }
}

/// The connections from one source.
struct SourceUse {
    /// Each kind of connection is counted apart.
    connections: [usize; 4],
    hash_permits: Arc<Semaphore>,
    lanes: OpenLanes,
}

pub struct Connections {
    limits: Limits,
    metrics: Arc<Metrics>,
    state: Mutex<State>,
    log: LimitLog,
    /// Changed only with the state locked, and read at every move.
    playing: AtomicUsize,
}

#[derive(Default)]
struct State {
    /// Each connection's mailbox, and its address unless it is a proxy.
    open: HashMap<ConnectionId, (Arc<Mailbox>, Option<IpAddr>)>,
    /// No limit counts these open connections. The oldest comes first.
    reserve: VecDeque<ConnectionId>,
    sources: HashMap<Source, SourceUse>,
    lanes: OpenLanes,
    bans: Arc<Bans>,
    last_id: ConnectionId,
    is_closed: bool,
}

/// One connection's share of the limits. Dropping it frees that, even in a panic.
pub struct Slot {
    connections: Arc<Connections>,
    kind: ConnectionKind,
    pub id: ConnectionId,
    pub mailbox: Arc<Mailbox>,
    pub lanes: LaneShare,
    pub(in crate::hall) source: Source,
    /// Bounds one source's place in the queue for hashing, so that its flood cannot delay others.
    pub(in crate::hall) hash_permits: Arc<Semaphore>,
}

impl Connections {
    pub(in crate::hall) fn new(
        limits: Limits,
        bans: Arc<Bans>,
        metrics: Arc<Metrics>,
    ) -> Arc<Self> {
        let state = Mutex::new(State { bans, ..State::default() });
        Arc::new(Self { limits, metrics, state, log: LimitLog::default(), playing: 0.into() })
    }

    /// How many game connections are open.
    pub fn playing(&self) -> usize {
        self.playing.load(Relaxed)
    }

    pub fn admit(
        self: &Arc<Self>,
        address: IpAddr,
        kind: ConnectionKind,
    ) -> Result<Slot, ByeReason> {
        let state = &mut *self.state.lock();
        match state.refusal(address, kind, &self.limits) {
            Some(reason) => Err(self.refuse(address, reason)),
            None => Ok(self.enter(state, address, kind)),
        }
    }

    /// As [`admit`](Self::admit), but a connection that there is no room for goes into the reserve.
    pub fn admit_or_reserve(
        self: &Arc<Self>,
        address: IpAddr,
        kind: ConnectionKind,
    ) -> Result<Slot, ByeReason> {
        let state = &mut *self.state.lock();
        match state.refusal(address, kind, &self.limits) {
            Some(ByeReason::Full | ByeReason::AddressFull) => {
                if state.reserve.len() == RESERVE_CONNECTIONS
                    && let Some(oldest) = state.reserve.pop_front()
                    && let Some((mailbox, _)) = state.open.remove(&oldest)
                {
                    mailbox.dismiss(ByeReason::Full);
                }
                let slot = self.enter(state, address, ConnectionKind::Reserve);
                state.reserve.push_back(slot.id);
                Ok(slot)
            }
            Some(reason) => Err(self.refuse(address, reason)),
            None => Ok(self.enter(state, address, kind)),
        }
    }

    fn refuse(&self, address: IpAddr, reason: ByeReason) -> ByeReason {
        self.metrics.count_refusal(reason.word());
        match reason {
            ByeReason::Full => self.log.note("--max-connections", None),
            ByeReason::AddressFull => {
                self.log.note("--max-per-address", Some(Source::from(address).0))
            }
            _ => {}
        }
        reason
    }

    fn enter(self: &Arc<Self>, state: &mut State, address: IpAddr, kind: ConnectionKind) -> Slot {
        let source = Source::from(address);
        let used = state.sources.entry(source).or_insert_with(|| SourceUse {
            connections: [0; _],
            hash_permits: Arc::new(Semaphore::new(hashes_at_once())),
            lanes: OpenLanes::default(),
        });
        used.connections[kind as usize] += 1;
        let (hash_permits, mailbox) = (used.hash_permits.clone(), Arc::<Mailbox>::default());
        let lanes = LaneShare::new(used.lanes.clone(), state.lanes.clone());
        state.last_id += 1;
        self.playing.fetch_add(usize::from(kind == ConnectionKind::Game), Relaxed);
        let id = state.last_id;
        state.open.insert(id, (mailbox.clone(), kind.own_address(address)));
        Slot { connections: self.clone(), kind, id, mailbox, lanes, source, hash_permits }
    }

    pub(super) fn statuses(&self) -> Vec<Status> {
        let state = self.state.lock();
        state.open.values().filter_map(|(mailbox, _)| mailbox.card.status.lock().clone()).collect()
    }

    pub(in crate::hall) fn close(&self) {
        let state = &mut self.state.lock();
        state.is_closed = true;
        for (mailbox, _) in state.open.values() {
            mailbox.dismiss(ByeReason::Shutdown);
        }
    }

    pub(in crate::hall) fn announce(&self, words: Arc<str>) {
        for (mailbox, _) in self.state.lock().open.values() {
            mailbox.announce(words.clone());
        }
    }

    pub(in crate::hall) fn enforce(&self, bans: Arc<Bans>) {
        let state = &mut self.state.lock();
        for (mailbox, address) in state.open.values() {
            if address.is_some_and(|it| bans.cover_address(it)) {
                mailbox.dismiss(ByeReason::Banned);
            }
        }
        state.bans = bans;
    }
}

impl State {
    fn refusal(&self, address: IpAddr, kind: ConnectionKind, limits: &Limits) -> Option<ByeReason> {
        let address = kind.own_address(address);
        let used = address.and_then(|it| self.sources.get(&it.into()));
        let from_there = used.map_or(0, |it| it.connections[kind as usize]);
        if address.is_some_and(|it| self.bans.cover_address(it)) {
            Some(ByeReason::Banned)
        } else if self.is_closed {
            Some(ByeReason::Shutdown)
        } else if self.open.len() - self.reserve.len() >= limits.max_connections {
            Some(ByeReason::Full)
        } else {
            (1..=from_there).contains(&kind.room(limits)).then_some(ByeReason::AddressFull)
        }
    }
}

impl Slot {
    pub fn is_in_reserve(&self) -> bool {
        self.kind == ConnectionKind::Reserve
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        let state = &mut *self.connections.state.lock();
        state.open.remove(&self.id);
        if self.is_in_reserve() {
            state.reserve.retain(|id| *id != self.id);
        }
        self.connections.playing.fetch_sub(usize::from(self.kind == ConnectionKind::Game), Relaxed);
        if let Some(used) = state.sources.get_mut(&self.source) {
            used.connections[self.kind as usize] -= 1;
            if used.connections == [0; _] {
                state.sources.remove(&self.source);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_has_more_room_for_pages_but_cannot_fill_the_server_with_them() {
        let room = |max_connections, max_per_address| {
            ConnectionKind::Page.room(&Limits {
                max_connections,
                max_per_address,
                ..Limits::default()
            })
        };
        assert_eq!(
            [room(4000, 64), room(4000, 256), room(100, 64), room(100, 0)],
            [512, 1000, 64, 0]
        );
    }

    #[test]
    fn an_ipv6_network_is_one_source_and_a_mapped_address_is_ipv4() {
        let source = |text: &str| Source::from(text.parse::<IpAddr>().unwrap());
        assert_eq!(source("2001:db8:1:2::1"), source("2001:db8:1:2:ffff::9"));
        assert_ne!(source("2001:db8:1:2::1"), source("2001:db8:1:3::1"));
        assert_eq!(source("::ffff:192.0.2.1"), source("192.0.2.1"));
        assert_ne!(source("::ffff:192.0.2.1"), source("::ffff:192.0.2.2"));
    }
}
