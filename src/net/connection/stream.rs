//! What a connection reads and writes: TCP, TLS, a WebSocket or a page's pipe.

use std::io;

use futures::FutureExt;
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt, Interest};
use tokio::net::TcpStream;
use tokio::time::{sleep, timeout};

use crate::limits::{CLOSING_DRAIN, HANG_UP_CHECK, WRITE_TIMEOUT};

pub trait Stream: AsyncRead + AsyncWrite + Unpin + Send + 'static {
    /// The socket underneath, if it can be reached.
    fn socket(&self) -> Option<&TcpStream> {
        None
    }
}

impl Stream for TcpStream {
    fn socket(&self) -> Option<&TcpStream> {
        Some(self)
    }
}

impl Stream for tokio_rustls::server::TlsStream<TcpStream> {
    fn socket(&self) -> Option<&TcpStream> {
        Some(self.get_ref().0)
    }
}

impl Stream for tokio::io::DuplexStream {}

/// Writes all the bytes, unless the client takes none for a [`WRITE_TIMEOUT`].
pub async fn send(stream: &mut (impl AsyncWrite + Unpin), mut bytes: &[u8]) -> io::Result<()> {
    while !bytes.is_empty() {
        match timeout(WRITE_TIMEOUT, stream.write(bytes)).await?? {
            0 => return Err(io::ErrorKind::WriteZero.into()),
            written => bytes = &bytes[written..],
        }
    }
    timeout(WRITE_TIMEOUT, stream.flush()).await?
}

/// Sends the last words. Unread input is then drained, since closing on it would reset them away.
pub async fn hang_up(mut stream: impl AsyncRead + AsyncWrite + Unpin, last_words: &[u8]) {
    if send(&mut stream, last_words).await.is_ok() {
        let drain = async {
            stream.shutdown().await?;
            tokio::io::copy(&mut stream, &mut tokio::io::sink()).await
        };
        let _ = timeout(CLOSING_DRAIN, drain).await;
    }
}

/// Waits for the client to close its side, without reading what it sent before that.
pub async fn closed_by_client(socket: Option<&TcpStream>) {
    let Some(socket) = socket else { return std::future::pending().await };
    // The socket has unread input, so it is always ready, and only asking again shows a change.
    loop {
        match socket.ready(Interest::READABLE).now_or_never() {
            Some(Err(_)) => return,
            Some(Ok(readiness)) if readiness.is_read_closed() => return,
            _ => sleep(HANG_UP_CHECK).await,
        }
    }
}
