//! `/ws`: a WebSocket dressed as a byte stream, for the same connection loop as TCP.

use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use axum::Extension;
use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::extract::{RawQuery, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::Response;
use bytes::{Buf, Bytes};
use futures::{SinkExt, StreamExt};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

use super::{HttpClient, HttpError, Site};
use crate::connection;
use crate::hall::ConnectionKind;
use crate::limits::{INPUT_BYTES, REQUEST_BYTES};
use crate::protocol::Profile;

pub async fn upgrade(
    State(site): State<Arc<Site>>,
    Extension(http): Extension<HttpClient>,
    RawQuery(query): RawQuery,
    headers: HeaderMap,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Result<Response, HttpError> {
    if !is_own_origin(&headers, http.is_proxy) {
        return Err(HttpError(
            StatusCode::FORBIDDEN,
            "Pages of other sites may not play here.".into(),
        ));
    }
    let upgrade = upgrade.map_err(|fault| HttpError(fault.status(), fault.body_text()))?;
    let is_browser = query.is_some_and(|query| query.split('&').any(|it| it == "kind=human"));
    let profile = if is_browser { Profile::BROWSER } else { Profile::default() };
    let client = http.client(&headers);
    *http.slot.lock() = None;
    let slot = site.hall.connections.admit(client, ConnectionKind::Game)?;
    let upgrade = upgrade.max_message_size(INPUT_BYTES).max_frame_size(INPUT_BYTES);
    Ok(upgrade.read_buffer_size(REQUEST_BYTES).write_buffer_size(0).on_upgrade(
        async move |socket| {
            let lines = Lines { socket, unread: Bytes::new(), needs_line_end: false };
            connection::spawn(lines, &site.hall, slot, client, profile);
        },
    ))
}

/// A browser always names the page that opens a socket. Other clients need not.
fn is_own_origin(headers: &HeaderMap, is_proxy: bool) -> bool {
    let Some(origin) = headers.get(header::ORIGIN) else { return true };
    let origin = origin.to_str().ok().and_then(|origin| origin.split_once("://"));
    let hosts = [headers.get(header::HOST), headers.get("x-forwarded-host").filter(|_| is_proxy)];
    let is_origin =
        |host: &[u8]| origin.is_some_and(|(_, from)| from.as_bytes().eq_ignore_ascii_case(host));
    hosts.into_iter().flatten().any(|host| is_origin(host.as_bytes()))
}

/// Each message holds whole lines, in both directions. A client may leave out its last line end.
struct Lines {
    socket: WebSocket,
    unread: Bytes,
    needs_line_end: bool,
}

impl connection::Stream for Lines {}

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
            match ready!(self.socket.poll_next_unpin(cx)).transpose().map_err(io::Error::other)? {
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
