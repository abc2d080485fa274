//! Server-sent events: some JSON now, and again whenever it differs.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::http::{HeaderName, header};
use axum::response::{IntoResponse, Response};
use parking_lot::Mutex;
use serde_json::Value;
use tokio::time::{Instant, sleep};

use super::Site;
use crate::code::TableCode;
use crate::leaderboard::Query;
use crate::limits::{FEED_GAP, FEED_HEARTBEAT, WATCH_TICK};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Topic {
    Board(Query),
    Hall(Query),
    Table(TableCode),
}

/// The latest event of each topic, written once for all of its readers.
#[derive(Default)]
pub struct Feeds(Mutex<HashMap<Topic, (Instant, Bytes)>>);

impl Feeds {
    fn event(&self, topic: Topic, exact: bool, draw: impl FnOnce() -> Value) -> Bytes {
        let (latest, now) = (&mut self.0.lock(), Instant::now());
        match latest.get(&topic) {
            Some((at, event)) if !exact && now - *at < WATCH_TICK => return event.clone(),
            Some(_) => {}
            None => latest.retain(|_, (at, _)| now - *at < FEED_HEARTBEAT),
        }
        let event = Bytes::from(format!("data: {}\n\n", draw()));
        latest.insert(topic, (now, event.clone()));
        event
    }
}

/// The stream is polled only as the client reads, so a slow one skips events.
pub fn stream(
    site: Arc<Site>,
    topic: Topic,
    draw: impl Fn(&Site) -> Value + Send + Sync + 'static,
) -> Response {
    let start = (site, draw, None::<(Instant, Bytes)>);
    let events = futures::stream::unfold(start, move |(site, draw, sent)| async move {
        loop {
            if sent.is_some() {
                sleep(FEED_GAP).await;
            }
            let event = site.feeds.event(topic, sent.is_none(), || draw(&site));
            if sent
                .as_ref()
                .is_none_or(|(at, last)| *last != event || at.elapsed() >= FEED_HEARTBEAT)
            {
                return Some((
                    Ok::<_, Infallible>(event.clone()),
                    (site, draw, Some((Instant::now(), event))),
                ));
            }
        }
    });
    let no_proxy_buffering = (HeaderName::from_static("x-accel-buffering"), "no");
    ([(header::CONTENT_TYPE, "text/event-stream"), no_proxy_buffering], Body::from_stream(events))
        .into_response()
}
