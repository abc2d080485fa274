//! A stream of events over a WebSocket. A browser opens only six HTTP connections to a host, so with
//! a stream on each, the seventh tab would never load.

use axum::Router;
use axum::body::Body;
use axum::extract::Request;
use axum::extract::ws::{Message, WebSocket};
use futures::StreamExt;
use hyper::service::Service;
use hyper_util::service::TowerToHyperService;

use super::feed::Event;
use super::{HttpError, request};

/// The events of one of the routes, as they would go out over HTTP.
pub async fn open(routes: Router, path: &str) -> Result<Body, HttpError> {
    let fault = || request::bad("follow must be the path of a stream of events.".into());
    let request = Request::get(path).body(Body::empty()).ok();
    let request = request.filter(|it| it.uri().path().ends_with("/events")).ok_or_else(fault)?;
    let Ok(response) = TowerToHyperService::new(routes).call(request).await;
    let kind = response.headers().get(axum::http::header::CONTENT_TYPE);
    let is_stream = kind.is_some_and(|kind| kind == "text/event-stream");
    is_stream.then(|| response.into_body()).ok_or_else(fault)
}

/// Ends when the events do, or when the page sends anything, as it does to close.
pub async fn forward(events: Body, mut socket: WebSocket) {
    let mut frames = events.into_data_stream();
    loop {
        let frame = tokio::select! { frame = frames.next() => frame, _ = socket.recv() => None };
        let Some(Ok(frame)) = frame else { return };
        let Ok(text) = Event::unframe(&frame).try_into() else { return };
        if socket.send(Message::Text(text)).await.is_err() {
            return;
        }
    }
}
