//! `/ws`: lets a WebSocket into the same connection loop as TCP, or sends it a feed.

use std::sync::Arc;

use axum::Extension;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::Response;
use futures::FutureExt;
use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};

use super::lines::Lines;
use super::request::{Parameters, bad};
use super::{HttpClient, HttpError, Site, feed};
use crate::hall::ConnectionKind;
use crate::limits::{INPUT_BYTES, REQUEST_BYTES};
use crate::net::connection;
use crate::protocol::Profile;
use crate::protocol::conversation::Conversation;

pub type WebSocket = WebSocketStream<TokioIo<Upgraded>>;

pub async fn upgrade(
    State(site): State<Arc<Site>>,
    Extension(http): Extension<HttpClient>,
    parameters: Parameters,
    request: Request,
) -> Result<Response, HttpError> {
    if !is_own_origin(request.headers(), &http) {
        return Err(HttpError(
            StatusCode::FORBIDDEN,
            "Pages of other sites may not play here.".into(),
        ));
    }
    let response = create_response_with_body(&request, Body::empty)
        .map_err(|fault| bad(format!("This address takes only a WebSocket. {fault}")))?;
    if let Some(path) = parameters.text("follow") {
        let fault = || bad("follow must be the path of a stream of events.".into());
        let uri = path.parse().map_err(|_| fault())?;
        let feed = feed::open(site, &uri).await.map_err(|_| fault())?;
        once_open(request, async move |socket| {
            tokio::select! {
                () = http.dismissed() => {}
                () = feed::send_over(socket, feed) => {}
            }
        });
        return Ok(response);
    }
    let kind = parameters.text("kind");
    let profile = if kind == Some("human") { Profile::BROWSER } else { Profile::default() };
    let is_page = kind == Some("page");
    let client = http.client(request.headers());
    http.slot.send_replace(None);
    let slot = site.hall.connections.admit(client, ConnectionKind::Game)?;
    once_open(request, async move |socket| {
        if is_page {
            return site.sessions.clone().receive(socket, site.hall.clone(), slot, client).await;
        }
        connection::spawn(Lines::new(socket), &site.hall, slot, client, Conversation::new(profile));
    });
    Ok(response)
}

/// Hands over the socket when the response has been sent, unless the client has gone by then.
fn once_open<F>(request: Request, serve: impl FnOnce(WebSocket) -> F + Send + 'static)
where
    F: Future<Output = ()> + Send,
{
    let config = WebSocketConfig::default()
        .max_message_size(Some(INPUT_BYTES))
        .max_frame_size(Some(INPUT_BYTES))
        .read_buffer_size(REQUEST_BYTES)
        .write_buffer_size(0);
    let upgraded = hyper::upgrade::on(request);
    let task = async move {
        let Ok(stream) = upgraded.await.map(TokioIo::new) else { return };
        serve(WebSocket::from_raw_socket(stream, Role::Server, Some(config)).await).await;
    };
    tokio::spawn(task.boxed());
}

/// A browser always names the page that opens a socket. Other clients need not.
fn is_own_origin(headers: &HeaderMap, http: &HttpClient) -> bool {
    let Some(origin) = headers.get(header::ORIGIN) else { return true };
    let origin = origin.to_str().ok().and_then(|origin| origin.split_once("://"));
    origin.is_some_and(|(_, from)| http.hosts(headers).any(|it| it.eq_ignore_ascii_case(from)))
}
