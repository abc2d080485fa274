//! A feed: the JSON of a topic now, and again whenever it differs.
//!
//! It is sent as server-sent events, or over a WebSocket. The pages prefer the WebSocket, since a
//! browser opens only six HTTP connections to a host, and a seventh tab would never load.

use std::future::ready;
use std::io;
use std::pin::pin;
use std::sync::Arc;

use axum::body::Body;
use axum::http::{HeaderName, Uri, header};
use axum::response::{IntoResponse, Response};
use futures::{SinkExt, Stream, StreamExt, stream};
use tokio::time::Instant;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::frame::Frame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};

use super::json::JsonText;
use super::request::Parameters;
use super::socket::{WebSocket, next_message};
use super::topic::Topic;
use super::unsent::{Pieces, Unsent};
use super::{HttpError, Site};
use crate::hall::{Freshness, Pacer};
use crate::limits::{FEED_GAP, FEED_HEARTBEAT};

/// The feed of a path that ends in `/events`. It is polled only as the client reads, so a slow one
/// skips changes. An error is the reply if it comes first, and later ends the feed.
pub async fn open(
    site: Arc<Site>,
    uri: &Uri,
) -> Result<impl Stream<Item = JsonText> + use<>, HttpError> {
    let path = uri.path().strip_suffix("/events").unwrap_or_default();
    let topic = Topic::parse(path, &Parameters::of(uri)?)?;
    let first = topic.read(&site, Freshness::AsOf(Instant::now())).await?;
    // Those who waited for one snapshot of a table all wake together.
    site.turnstile.pass().await;
    let mut pacer = Pacer::new(FEED_HEARTBEAT);
    pacer.admits(&first.fingerprint(), FEED_GAP);
    let later = stream::unfold((site, topic, pacer), async |(site, topic, mut pacer)| {
        loop {
            // Nothing signals a change of who is online or of a clock, so a feed looks after every gap.
            pacer.wait(ready(())).await;
            site.turnstile.pass().await;
            let json = topic.read(&site, Freshness::Recent).await.ok()?;
            if pacer.admits(&json.fingerprint(), FEED_GAP) {
                return Some((json, (site, topic, pacer)));
            }
        }
    });
    Ok(stream::iter([first]).chain(later))
}

pub fn as_events(unsent: Unsent, feed: impl Stream<Item = JsonText> + Send + 'static) -> Response {
    let events = feed.flat_map(move |json| stream::iter(unsent.hold(json.as_event())));
    let no_proxy_buffering = (HeaderName::from_static("x-accel-buffering"), "no");
    let headers = [(header::CONTENT_TYPE, "text/event-stream"), no_proxy_buffering];
    (headers, Body::from_stream(events)).into_response()
}

/// Ends when the feed does, or when the socket closes.
pub async fn send_over(mut socket: WebSocket, unsent: Unsent, feed: impl Stream<Item = JsonText>) {
    let mut texts = pin!(feed.map(|json| unsent.hold(json.text.into())));
    loop {
        let goes_on = tokio::select! {
            text = texts.next() => match text {
                Some(text) => send_in_pieces(&mut socket, text).await.is_ok(),
                None => false,
            },
            message = next_message(&mut socket) => message.is_some_and(|it| !it.is_close()),
        };
        if !goes_on {
            return;
        }
    }
}

async fn send_in_pieces(socket: &mut WebSocket, mut text: Pieces) -> io::Result<()> {
    let mut kind = Data::Text;
    while let Some(piece) = text.next() {
        let frame = Frame::message(piece?, OpCode::Data(kind), text.is_finished());
        socket.send(Message::Frame(frame)).await.map_err(io::Error::other)?;
        kind = Data::Continue;
    }
    Ok(())
}
