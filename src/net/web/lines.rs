//! A WebSocket dressed as a byte stream.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use bytes::{Buf, Bytes};
use futures::{SinkExt, StreamExt};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::time::{Instant, Sleep, sleep};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::error::{Error, ProtocolError};
use tokio_tungstenite::tungstenite::protocol::CloseFrame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;

use super::socket::WebSocket;
use crate::limits::{CLOSING_DRAIN, INPUT_BYTES, PING_AFTER, PONG_TIMEOUT};

/// Each message holds whole lines, in both directions. A client may leave out its last line end.
pub struct Lines {
    socket: WebSocket,
    unread: Bytes,
    needs_line_end: bool,
    state: State,
    /// Rings when the state has lasted long enough.
    timer: Pin<Box<Sleep>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Listening,
    /// Behind a proxy, TCP's keepalive reaches only the proxy.
    Pinged,
    /// A close frame has told the client its fault, and gets time to arrive.
    Refused,
}

impl Lines {
    pub fn new(socket: WebSocket) -> Self {
        let (state, timer) = (State::Listening, Box::pin(sleep(PING_AFTER)));
        Self { socket, unread: Bytes::new(), needs_line_end: false, state, timer }
    }

    /// The next message, or `None` at the end. It fails if the client is dead or breaks the rules.
    fn poll_message(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<Option<Message>>> {
        loop {
            if self.state != State::Refused
                && let Poll::Ready(next) = self.socket.poll_next_unpin(cx)
            {
                match next.transpose() {
                    Ok(message) => {
                        self.enter(State::Listening, PING_AFTER);
                        return Poll::Ready(Ok(message));
                    }
                    Err(error) => {
                        let frame = close_frame(&error).ok_or_else(|| io::Error::other(error))?;
                        self.send_control(Message::Close(Some(frame)), cx)?;
                        self.enter(State::Refused, CLOSING_DRAIN);
                    }
                }
            }
            ready!(self.timer.as_mut().poll(cx));
            match self.state {
                State::Listening => self.send_control(Message::Ping(Bytes::new()), cx)?,
                State::Pinged => return Poll::Ready(Err(io::ErrorKind::TimedOut.into())),
                State::Refused => return Poll::Ready(Err(io::ErrorKind::InvalidData.into())),
            }
            self.enter(State::Pinged, PONG_TIMEOUT);
        }
    }

    fn enter(&mut self, state: State, time: Duration) {
        self.state = state;
        self.timer.as_mut().reset(Instant::now() + time);
    }

    /// It does not wait for a client that takes no output.
    fn send_control(&mut self, message: Message, cx: &mut Context<'_>) -> io::Result<()> {
        self.socket.start_send_unpin(message).map_err(io::Error::other)?;
        match self.socket.poll_flush_unpin(cx) {
            Poll::Ready(flushed) => flushed.map_err(io::Error::other),
            Poll::Pending => Ok(()),
        }
    }
}

/// What to tell a client whose message could not be read, if it is still there.
fn close_frame(error: &Error) -> Option<CloseFrame> {
    let (code, reason) = match error {
        Error::Capacity(_) => (
            CloseCode::Size,
            format!("A message is at most {INPUT_BYTES} bytes. Send shorter ones."),
        ),
        Error::Utf8(_) => (CloseCode::Invalid, "A text message must be UTF-8.".to_owned()),
        Error::Protocol(ProtocolError::ResetWithoutClosingHandshake) => return None,
        Error::Protocol(_) => (CloseCode::Protocol, "That frame breaks RFC 6455.".to_owned()),
        _ => return None,
    };
    Some(CloseFrame { code, reason: reason.into() })
}

impl crate::net::connection::Stream for Lines {}

impl AsyncRead for Lines {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        while self.unread.is_empty() {
            if std::mem::take(&mut self.needs_line_end) {
                self.unread = Bytes::from_static(b"\n");
                break;
            }
            match ready!(self.poll_message(cx))? {
                None | Some(Message::Close(_)) => return Poll::Ready(Ok(())),
                // Yields, so that a flood of pings is no busier than a flood of requests.
                Some(Message::Ping(_) | Message::Pong(_)) => {
                    ready!(self.socket.poll_flush_unpin(cx)).map_err(io::Error::other)?;
                    cx.waker().wake_by_ref();
                    return Poll::Pending;
                }
                Some(message) => {
                    self.unread = message.into_data();
                    self.needs_line_end = !self.unread.ends_with(b"\n");
                }
            }
        }
        let count = self.unread.len().min(buffer.remaining());
        buffer.put_slice(&self.unread[..count]);
        self.unread.advance(count);
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for Lines {
    fn poll_write(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        ready!(self.socket.poll_ready_unpin(cx)).map_err(io::Error::other)?;
        let message = Message::text(String::from_utf8_lossy(bytes).into_owned());
        Poll::Ready(
            self.socket.start_send_unpin(message).map(|()| bytes.len()).map_err(io::Error::other),
        )
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.socket.poll_flush_unpin(cx).map_err(io::Error::other)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.socket.poll_close_unpin(cx).map_err(io::Error::other)
    }
}
