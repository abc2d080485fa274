//! What a connection reads and writes.

use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio_util::either::Either;

/// One type for every stream, so that the connection's loop is compiled once. Plain TCP, which
/// bots use, is not boxed.
pub type AnyStream = Either<TcpStream, Box<dyn Stream>>;

pub trait Stream: AsyncRead + AsyncWrite + Unpin + Send + 'static {
    /// The socket underneath, if it can be reached.
    fn socket(&self) -> Option<&TcpStream> {
        None
    }

    fn into_any(self) -> AnyStream
    where
        Self: Sized,
    {
        Either::Right(Box::new(self))
    }
}

impl Stream for TcpStream {
    fn socket(&self) -> Option<&TcpStream> {
        Some(self)
    }

    fn into_any(self) -> AnyStream {
        Either::Left(self)
    }
}

impl Stream for tokio_rustls::server::TlsStream<TcpStream> {
    fn socket(&self) -> Option<&TcpStream> {
        Some(self.get_ref().0)
    }
}

impl Stream for AnyStream {
    fn socket(&self) -> Option<&TcpStream> {
        match self {
            Either::Left(plain) => plain.socket(),
            Either::Right(other) => other.socket(),
        }
    }
}
