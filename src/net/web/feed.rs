//! A feed: the JSON of a topic now, and again whenever it differs.
//!
//! It is sent as server-sent events, or over a WebSocket. The pages prefer the WebSocket, since a
//! browser opens only six HTTP connections to a host, and a seventh tab would never load.

use std::convert::Infallible;
use std::future::ready;
use std::pin::pin;
use std::sync::Arc;

use axum::body::Body;
use axum::http::{HeaderName, Uri, header};
use axum::response::{IntoResponse, Response};
use futures::{SinkExt, Stream, StreamExt, stream};
use tokio::time::Instant;
use tokio_tungstenite::tungstenite::Message;

use super::json::JsonText;
use super::request::Parameters;
use super::socket::WebSocket;
use super::topic::Topic;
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
    site.turns.wait().await;
    let mut pacer = Pacer::new(FEED_HEARTBEAT);
    pacer.admits(&first, FEED_GAP);
    let later = stream::unfold((site, topic, pacer), async |(site, topic, mut pacer)| {
        loop {
            // Nothing signals a change of who is online or of a clock, so a feed looks after every gap.
            pacer.wait(ready(())).await;
            site.turns.wait().await;
            let json = topic.read(&site, Freshness::Recent).await.ok()?;
            if pacer.admits(&json, FEED_GAP) {
                return Some((json, (site, topic, pacer)));
            }
        }
    });
    Ok(stream::iter([first]).chain(later))
}

pub fn as_events(feed: impl Stream<Item = JsonText> + Send + 'static) -> Response {
    let events = feed.map(|json| Ok::<_, Infallible>(json.as_event()));
    let no_proxy_buffering = (HeaderName::from_static("x-accel-buffering"), "no");
    let headers = [(header::CONTENT_TYPE, "text/event-stream"), no_proxy_buffering];
    (headers, Body::from_stream(events)).into_response()
}

/// Ends when the feed does, or when the page sends anything, as it does to close.
pub async fn send_over(mut socket: WebSocket, feed: impl Stream<Item = JsonText>) {
    let mut feed = pin!(feed);
    while let Some(json) = tokio::select! { json = feed.next() => json, _ = socket.next() => None }
    {
        if socket.send(Message::Text(json.text)).await.is_err() {
            return;
        }
    }
}
