//! One HTTP connection's place among the hall's connections.

use std::net::{IpAddr, SocketAddr};

use axum::http::{HeaderMap, header};
use tokio::net::TcpStream;
use tokio::sync::watch;

use crate::hall::{ConnectionKind, Hall, Slot};
use crate::protocol::ByeReason;

#[derive(Clone)]
pub struct HttpClient {
    pub peer: SocketAddr,
    pub is_proxy: bool,
    /// The socket itself comes from this machine, and no balancer has named another client for it.
    pub is_on_this_machine: bool,
    /// While a proxy waits for a reply or carries a feed, this is its client's.
    slot: watch::Sender<Option<Slot>>,
}

impl HttpClient {
    pub fn admit(
        hall: &Hall,
        stream: &TcpStream,
        peer: SocketAddr,
        is_proxy: bool,
    ) -> Result<Self, ByeReason> {
        let is_own_address = peer.ip().to_canonical().is_loopback()
            || stream.local_addr().is_ok_and(|own| own.ip() == peer.ip());
        let is_on_this_machine =
            is_own_address && stream.peer_addr().is_ok_and(|real| real == peer);
        let http = Self { peer, is_proxy, is_on_this_machine, slot: watch::Sender::new(None) };
        let kind = if is_proxy { ConnectionKind::Proxy } else { ConnectionKind::Page };
        http.count_as(hall, peer.ip(), kind).map(|()| http)
    }

    /// The address that the limits count. Of the forwarded ones, only the last is the proxy's own word.
    pub fn client(&self, headers: &HeaderMap) -> IpAddr {
        let forwarded = || {
            let last = headers.get_all("x-forwarded-for").iter().next_back()?.to_str().ok()?;
            let last = last.rsplit(',').next()?.trim();
            last.parse().ok().or_else(|| Some(last.parse::<SocketAddr>().ok()?.ip()))
        };
        self.is_proxy.then(forwarded).flatten().unwrap_or(self.peer.ip())
    }

    /// Gives up its slot first, so that it never needs room for two. Past a limit it is in the reserve.
    pub fn count_as(
        &self,
        hall: &Hall,
        address: IpAddr,
        kind: ConnectionKind,
    ) -> Result<(), ByeReason> {
        self.slot.send_replace(None);
        self.slot.send_replace(Some(hall.connections.admit_or_reserve(address, kind)?));
        Ok(())
    }

    pub fn is_in_reserve(&self) -> bool {
        self.slot.borrow().as_ref().is_some_and(Slot::is_in_reserve)
    }

    /// For whatever a reload can do without, which the reserve is not for.
    pub fn require_room(&self, hall: &Hall, client: IpAddr) -> Result<(), ByeReason> {
        if self.is_in_reserve() {
            self.slot.send_replace(Some(hall.connections.admit(client, ConnectionKind::Page)?));
        }
        Ok(())
    }

    /// Trades its slot for a player's.
    pub fn become_player(&self, hall: &Hall, client: IpAddr) -> Result<Slot, ByeReason> {
        self.slot.send_replace(None);
        hall.connections.admit(client, ConnectionKind::Game)
    }

    /// The hosts that the browser may have asked for.
    pub fn hosts<'a>(&self, headers: &'a HeaderMap) -> impl Iterator<Item = &'a str> {
        let forwarded = headers.get("x-forwarded-host").filter(|_| self.is_proxy);
        [headers.get(header::HOST), forwarded].into_iter().filter_map(|it| it?.to_str().ok())
    }

    /// Waits until the hall sends away whoever has the connection, as it does at a ban.
    pub async fn dismissed(&self) {
        let mut slot = self.slot.subscribe();
        loop {
            let mailbox = slot.borrow_and_update().as_ref().map(|it| it.mailbox.clone());
            let dismissal = async { Some(mailbox?.dismissed().await) };
            tokio::select! {
                Some(_) = dismissal => return,
                _ = slot.changed() => {}
            }
        }
    }
}
