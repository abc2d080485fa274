//! Listening sockets, and accepting from them whatever goes wrong.

use std::io;
use std::net::SocketAddr;

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use socket2::{Domain, SockRef, Socket, TcpKeepalive, Type};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::sleep;

use super::StartError;
use super::proxy::Balancers;
use crate::limits::{ACCEPT_RETRY, KEEPALIVE_IDLE, KEEPALIVE_INTERVAL, SOCKET_BUFFER_BYTES};
use crate::protocol::ByeReason;

/// A whole class, or a benchmark, connects in the same instant.
const BACKLOG: i32 = 4096;

pub struct Listener {
    socket: TcpListener,
    pub address: SocketAddr,
}

impl Listener {
    /// `flag` is the command-line flag that the error tells the admin to change.
    pub fn bind(address: SocketAddr, flag: &str) -> Result<Self, StartError> {
        Self::listen(address).map_err(|error| {
            let cause = match error.kind() {
                io::ErrorKind::AddrInUse => "the port is in use".to_owned(),
                _ => error.to_string(),
            };
            StartError(format!(
                "cannot listen on {address}: {cause}; choose another address with {flag}"
            ))
        })
    }

    /// Accepts for ever, and calls `on_client` with each client's address or the reason to refuse it.
    pub async fn serve(
        self,
        balancers: Balancers,
        mut on_client: impl FnMut(TcpStream, Result<SocketAddr, ByeReason>),
    ) {
        let (balancers, mut awaiting_header) = (&balancers, FuturesUnordered::new());
        loop {
            tokio::select! {
                biased;
                Some((stream, client)) = awaiting_header.next() => on_client(stream, client),
                (mut stream, peer) = self.accept() => match balancers.include(peer) {
                    true => awaiting_header.push(async move {
                        let client = balancers.client(&mut stream, peer).await;
                        (stream, client)
                    }),
                    false => on_client(stream, Ok(peer)),
                },
            }
        }
    }

    fn listen(address: SocketAddr) -> io::Result<Self> {
        let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
        // On Windows this option would let a second server share the port.
        socket.set_reuse_address(cfg!(unix))?;
        if address.is_ipv6() {
            socket.set_only_v6(false)?;
        }
        socket.set_recv_buffer_size(SOCKET_BUFFER_BYTES)?;
        socket.set_send_buffer_size(SOCKET_BUFFER_BYTES)?;
        socket.set_nonblocking(true)?;
        socket.bind(&address.into())?;
        socket.listen(BACKLOG)?;
        let socket = TcpListener::from_std(socket.into())?;
        Ok(Self { address: socket.local_addr()?, socket })
    }

    async fn accept(&self) -> (TcpStream, SocketAddr) {
        let mut reported = false;
        loop {
            match self.socket.accept().await {
                Ok((stream, peer)) => {
                    // Some systems lack an option, and a client that has left is found by its first read.
                    if let Err(error) = tune(&stream) {
                        tracing::debug!(%error, "cannot set a socket's options");
                    }
                    return (stream, peer);
                }
                Err(error) => {
                    if !reported {
                        reported = true;
                        tracing::warn!(%error, "cannot accept a connection; retrying");
                    }
                    sleep(ACCEPT_RETRY).await;
                }
            }
        }
    }
}

fn tune(stream: &TcpStream) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let socket = SockRef::from(stream);
    // Telnet's Synch is urgent data. Taken out of the stream, it would leave half a command.
    socket.set_out_of_band_inline(true)?;
    #[cfg(target_os = "linux")]
    socket.set_tcp_user_timeout(Some(crate::limits::DEAD_PEER))?;
    let keepalive = TcpKeepalive::new().with_time(KEEPALIVE_IDLE).with_interval(KEEPALIVE_INTERVAL);
    socket.set_tcp_keepalive(&keepalive.with_retries(4))
}
