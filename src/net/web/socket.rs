//! `/ws`: lets a WebSocket into the same connection loop as TCP, or sends it a feed.

use std::sync::Arc;

use axum::Extension;
use axum::extract::State;
use axum::extract::ws::WebSocketUpgrade;
use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::Response;

use super::lines::Lines;
use super::request::{Parameters, bad};
use super::{HttpClient, HttpError, Site, feed};
use crate::hall::ConnectionKind;
use crate::limits::{INPUT_BYTES, REQUEST_BYTES};
use crate::net::connection;
use crate::protocol::Profile;
use crate::protocol::conversation::Conversation;

pub async fn upgrade(
    State(site): State<Arc<Site>>,
    Extension(http): Extension<HttpClient>,
    parameters: Parameters,
    headers: HeaderMap,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Result<Response, HttpError> {
    if !is_own_origin(&headers, &http) {
        return Err(HttpError(
            StatusCode::FORBIDDEN,
            "Pages of other sites may not play here.".into(),
        ));
    }
    let upgrade = upgrade.map_err(|fault| HttpError(fault.status(), fault.body_text()))?;
    let upgrade = upgrade.max_message_size(INPUT_BYTES).max_frame_size(INPUT_BYTES);
    let upgrade = upgrade.read_buffer_size(REQUEST_BYTES).write_buffer_size(0);
    if let Some(path) = parameters.text("follow") {
        let fault = || bad("follow must be the path of a stream of events.".into());
        let uri = path.parse().map_err(|_| fault())?;
        let feed = feed::open(site, &uri).await.map_err(|_| fault())?;
        return Ok(upgrade.on_upgrade(async move |socket| {
            tokio::select! {
                () = http.dismissed() => {}
                () = feed::send_over(socket, feed) => {}
            }
        }));
    }
    let kind = parameters.text("kind");
    let profile = if kind == Some("human") { Profile::BROWSER } else { Profile::default() };
    let is_page = kind == Some("page");
    let client = http.client(&headers);
    http.slot.send_replace(None);
    let slot = site.hall.connections.admit(client, ConnectionKind::Game)?;
    Ok(upgrade.on_upgrade(async move |socket| {
        if is_page {
            return site.sessions.clone().receive(socket, site.hall.clone(), slot, client).await;
        }
        connection::spawn(Lines::new(socket), &site.hall, slot, client, Conversation::new(profile));
    }))
}

/// A browser always names the page that opens a socket. Other clients need not.
fn is_own_origin(headers: &HeaderMap, http: &HttpClient) -> bool {
    let Some(origin) = headers.get(header::ORIGIN) else { return true };
    let origin = origin.to_str().ok().and_then(|origin| origin.split_once("://"));
    origin.is_some_and(|(_, from)| http.hosts(headers).any(|it| it.eq_ignore_ascii_case(from)))
}
