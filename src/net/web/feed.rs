//! Server-sent events: some JSON now, and again whenever it differs.

use std::collections::HashMap;
use std::convert::Infallible;
use std::fmt::Display;
use std::future::ready;
use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::http::{HeaderName, header};
use axum::response::{IntoResponse, Response};
use futures::{StreamExt, stream};
use parking_lot::Mutex;
use serde_json::Value;
use tokio::time::{Instant, sleep};

use super::{HttpError, Site};
use crate::limits::{FEED_GAP, FEED_HEARTBEAT, WATCH_TICK};
use crate::play::leaderboard::Selection;
use crate::player::PlayerRef;

/// One line of JSON, framed for a stream. Clones share the bytes.
#[derive(Clone)]
pub struct Event(Bytes);

impl Event {
    const START: &str = "data: ";
    const END: &str = "\n\n";

    pub fn new(json: impl Display) -> Self {
        Self(format!("{}{json}{}", Self::START, Self::END).into())
    }

    /// The JSON in one frame of a stream.
    pub fn unframe(frame: &Bytes) -> Bytes {
        frame.slice(Self::START.len()..frame.len() - Self::END.len())
    }

    fn repeats(&self, other: &Self) -> bool {
        std::ptr::eq(&*self.0, &*other.0) || self.0 == other.0
    }
}

/// As a reply of its own, it is the bare JSON.
impl IntoResponse for Event {
    fn into_response(self) -> Response {
        ([(header::CONTENT_TYPE, "application/json")], Self::unframe(&self.0)).into_response()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Freshness {
    /// With every change before the request.
    Exact,
    /// Up to a [`WATCH_TICK`] old.
    Recent,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Topic {
    Board(Selection),
    Hall(Selection),
    Player(PlayerRef),
}

/// The latest event of each topic, written once for all of its readers.
#[derive(Default)]
pub struct Feeds(Mutex<HashMap<Topic, (Instant, Event)>>);

impl Feeds {
    fn event(
        &self,
        topic: &Topic,
        freshness: Freshness,
        draw: impl FnOnce() -> Result<Value, HttpError>,
    ) -> Result<Event, HttpError> {
        let (latest, now) = (&mut self.0.lock(), Instant::now());
        match latest.get(topic) {
            Some((at, event)) if freshness == Freshness::Recent && now - *at < WATCH_TICK => {
                return Ok(event.clone());
            }
            Some(_) => {}
            None => latest.retain(|_, (at, _)| now - *at < FEED_HEARTBEAT),
        }
        let event = Event::new(draw()?);
        latest.insert(topic.clone(), (now, event.clone()));
        Ok(event)
    }
}

pub async fn of_topic(
    site: Arc<Site>,
    topic: Topic,
    draw: impl Fn(&Site) -> Result<Value, HttpError> + Send + 'static,
) -> Result<Response, HttpError> {
    stream(site, move |site, freshness| ready(site.feeds.event(&topic, freshness, || draw(&site))))
        .await
}

/// The stream is polled only as the client reads, so a slow one skips events. An error is the reply
/// if it comes first, and later ends the stream.
pub async fn stream<F>(
    site: Arc<Site>,
    read: impl Fn(Arc<Site>, Freshness) -> F + Send + 'static,
) -> Result<Response, HttpError>
where
    F: Future<Output = Result<Event, HttpError>> + Send,
{
    let first = read(site.clone(), Freshness::Exact).await?;
    // Those who waited for one drawing all wake together.
    site.turns.wait().await;
    let later = stream::unfold((site, read, first.clone()), async |(site, read, last)| {
        let sent_at = Instant::now();
        loop {
            sleep(FEED_GAP).await;
            site.turns.wait().await;
            let event = read(site.clone(), Freshness::Recent).await.ok()?;
            if !event.repeats(&last) || sent_at.elapsed() >= FEED_HEARTBEAT {
                return Some((event.clone(), (site, read, event)));
            }
        }
    });
    let events = stream::iter([first]).chain(later).map(|event| Ok::<_, Infallible>(event.0));
    let no_proxy_buffering = (HeaderName::from_static("x-accel-buffering"), "no");
    let headers = [(header::CONTENT_TYPE, "text/event-stream"), no_proxy_buffering];
    Ok((headers, Body::from_stream(events)).into_response())
}
