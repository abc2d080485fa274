//! `/ws`: lets a WebSocket into the same connection loop as TCP, or sends it a feed.

use std::sync::Arc;

use axum::Extension;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::Response;
use futures::{FutureExt, SinkExt, StreamExt};
use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};

use super::lines::Lines;
use super::request::{Parameters, bad};
use super::{HttpClient, HttpError, Site, feed};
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
    let (client, kind) = (http.client(request.headers()), parameters.text("kind"));
    if let Some(path) = parameters.text("follow") {
        // A host's controls are drawn from the table's feed, so a reload needs that.
        if !path.starts_with("/api/tables/") {
            http.require_room(&site.hall, client)?;
        }
        let fault = || bad("follow must be the path of a stream of events.".into());
        let uri = path.parse().map_err(|_| fault())?;
        let feed = feed::open(site.clone(), &uri).await.map_err(|_| fault())?;
        once_open(request, async move |socket| {
            tokio::select! {
                () = http.dismissed() => {}
                () = feed::send_over(socket, site.unsent.clone(), feed) => {}
            }
        });
    } else if kind == Some("page") {
        let (sessions, hall) = (site.sessions.clone(), site.hall.clone());
        once_open(request, move |socket| sessions.receive(socket, hall, http, client));
    } else {
        let profile = if kind == Some("human") { Profile::BROWSER } else { Profile::default() };
        let (slot, conversation) =
            (http.become_player(&site.hall, client)?, Conversation::new(profile));
        once_open(request, async move |socket| {
            connection::spawn(Lines::new(socket), &site.hall, slot, client, conversation);
        });
    }
    Ok(response)
}

/// `None` if the socket has broken. Safe to cancel.
pub async fn next_message(socket: &mut WebSocket) -> Option<Message> {
    // A flood of empty messages must be no busier than a flood of requests.
    tokio::task::consume_budget().await;
    // The answers to pings would pile up for a client that sends them and never reads.
    socket.flush().await.ok()?;
    socket.next().await?.ok()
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
