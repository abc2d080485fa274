//! The PROXY protocol, by which a TCP balancer names its client before the client's own bytes.

use std::io;
use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, Once};

use proxy_header::{Error, ParseConfig, ProxyHeader};
use tokio::io::AsyncReadExt;
use tokio::net::TcpStream;
use tokio::time::timeout;

use crate::hall::{ConnectionKind, Hall};
use crate::limits::{PROXY_HEADER_BYTES, PROXY_HEADER_TIMEOUT};
use crate::protocol::ByeReason;

/// The balancers that must send a header to one port.
pub struct Balancers {
    hall: Arc<Hall>,
    addresses: Vec<IpAddr>,
    warning: Once,
}

impl Balancers {
    pub fn new(hall: Arc<Hall>, addresses: Vec<IpAddr>) -> Self {
        Self { hall, addresses, warning: Once::new() }
    }

    pub fn include(&self, peer: SocketAddr) -> bool {
        self.addresses.iter().any(|it| it.to_canonical() == peer.ip().to_canonical())
    }

    /// Reads the client's address from the header. Meanwhile the connection counts as a proxy's.
    pub async fn client(
        &self,
        stream: &mut TcpStream,
        peer: SocketAddr,
    ) -> Result<SocketAddr, ByeReason> {
        let _slot = self.hall.connections.admit(peer.ip(), ConnectionKind::Proxy)?;
        match timeout(PROXY_HEADER_TIMEOUT, read_header(stream)).await {
            Ok(Ok(client)) => return Ok(client.unwrap_or(peer)),
            // A plain health check connects and hangs up.
            Ok(Err(error)) if error.kind() != io::ErrorKind::InvalidData => {}
            _ => self.warning.call_once(|| {
                tracing::warn!(%peer, "a trusted proxy sent no valid PROXY header; turn that on in the proxy, or take the port out of --proxy-protocol");
            }),
        }
        Err(ByeReason::NoProxyHeader)
    }
}

/// Takes the header and not a byte more. A balancer's own health check names no client.
async fn read_header(stream: &mut TcpStream) -> io::Result<Option<SocketAddr>> {
    let (mut bytes, mut taken) = (vec![0; PROXY_HEADER_BYTES], 0);
    while taken < bytes.len() {
        let seen = match stream.peek(&mut bytes[taken..]).await? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            count => taken + count,
        };
        match ProxyHeader::parse(&bytes[..seen], ParseConfig::default()) {
            Ok((header, length)) => {
                let client = header.proxied_address().map(|it| it.source);
                stream.read_exact(&mut bytes[..length.saturating_sub(taken)]).await?;
                return Ok(client);
            }
            Err(Error::BufferTooShort) => {
                taken += stream.read_exact(&mut bytes[taken..seen]).await?
            }
            Err(_) => break,
        }
    }
    Err(io::ErrorKind::InvalidData.into())
}
