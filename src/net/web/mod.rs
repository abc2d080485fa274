//! The web side: pages, JSON, live feeds, and the line protocol over a WebSocket.

mod admin;
mod api;
mod assets;
mod boards;
mod client;
mod error;
mod feed;
mod guide;
mod json;
mod lines;
mod long_lists;
mod matches;
mod own_host;
mod page_sessions;
mod pages;
mod pyodide;
mod relay;
mod request;
mod saved_code;
mod socket;
mod strays;
mod tables;
mod topic;
mod unsent;

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use axum::body::{Body, HttpBody};
use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::Response;
use axum::routing::get;
use axum::{Extension, Router};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpStream;
use tokio_io_timeout::TimeoutStream;

use crate::hall::{ConnectionKind, Hall, Snapshots, Turnstile};
use crate::limits::{
    HTTP_HEAD_BYTES, HTTP_HEAD_TIMEOUT, REPLY_PIECE_BYTES, WEB_REPLIES_PER_TURN, WRITE_TIMEOUT,
};
use crate::net::connection::{Acceptor, hang_up};
use crate::play::TableCode;
use crate::protocol::ByeReason;
pub use admin::{AdminDoor, Office};
use client::HttpClient;
use error::{HttpError, refusal_in_http};
pub use own_host::OwnHosts;
pub use pyodide::Pyodide;

struct Site {
    hall: Arc<Hall>,
    topics: Snapshots<topic::Topic, json::JsonText>,
    tables: Snapshots<TableCode, Arc<tables::TableJson>>,
    sessions: Arc<page_sessions::PageSessions>,
    /// Each new connection, reply or event waits for a turn, so that the web side gives way to play.
    turnstile: Turnstile,
    unsent: unsent::Unsent,
    long_lists: long_lists::LongLists,
    own_hosts: OwnHosts,
    /// The pages say that players can join on this port.
    game_port: u16,
    trusted_proxies: Vec<IpAddr>,
    pyodide: Option<Pyodide>,
    office: Office,
}

pub struct Web {
    site: Arc<Site>,
    router: Router,
}

impl Web {
    pub fn new(
        hall: Arc<Hall>,
        game_port: u16,
        own_hosts: OwnHosts,
        trusted_proxies: Vec<IpAddr>,
        pyodide: Option<Pyodide>,
        office: Office,
    ) -> Self {
        let (topics, tables, sessions) = (Snapshots::new(), Snapshots::new(), Arc::default());
        let turnstile = Turnstile::new(WEB_REPLIES_PER_TURN);
        let site = Arc::new(Site {
            hall,
            topics,
            tables,
            sessions,
            turnstile,
            unsent: Default::default(),
            long_lists: long_lists::LongLists::new(),
            own_hosts,
            game_port,
            trusted_proxies,
            pyodide,
            office,
        });
        let router = api::routes()
            .merge(saved_code::routes())
            .route_layer(middleware::from_fn_with_state(site.clone(), require_room))
            // A reload needs the routes from here on, so those are served from the reserve too.
            .route("/api/address", get(api::address))
            .merge(admin::routes(&site))
            .merge(pages::routes())
            .route("/ws", get(socket::upgrade))
            .fallback(pages::not_found)
            .layer(middleware::from_fn_with_state(site.clone(), guard))
            .with_state(site.clone());
        Self { site, router }
    }

    /// Serves one connection in a task of its own, or turns it away.
    pub fn open(
        &self,
        acceptor: &Acceptor,
        stream: TcpStream,
        peer: Result<SocketAddr, ByeReason>,
    ) {
        let hall = &self.site.hall;
        let http = match peer.and_then(|peer| self.admit(&stream, peer)) {
            Ok(http) => http,
            Err(reason) => return acceptor.turn_away(stream, refusal_in_http(reason)),
        };
        let service = TowerToHyperService::new(tower_layer::Layer::layer(
            &Extension(http.clone()),
            self.router.clone(),
        ));
        let site = self.site.clone();
        let connection = async move {
            if let Some(words) = strays::directions(&stream, site.game_port).await {
                return hang_up(stream, words.as_bytes()).await;
            }
            // Its buffers may be memory that the system has yet to supply, which is slow for a crowd.
            site.turnstile.pass().await;
            let mut stream = TimeoutStream::new(stream);
            stream.set_write_timeout(Some(WRITE_TIMEOUT));
            let _ = hyper::server::conn::http1::Builder::new()
                .timer(TokioTimer::new())
                .header_read_timeout(HTTP_HEAD_TIMEOUT)
                .max_buf_size(HTTP_HEAD_BYTES)
                .serve_connection(TokioIo::new(Box::pin(stream)), service)
                .with_upgrades()
                .await;
        };
        hall.tasks.spawn(hall.closing.clone().run_until_cancelled_owned(async move {
            tokio::select! {
                biased;
                () = http.dismissed() => {}
                () = connection => {}
            }
        }));
    }

    fn admit(&self, stream: &TcpStream, peer: SocketAddr) -> Result<HttpClient, ByeReason> {
        let Site { hall, trusted_proxies, .. } = &*self.site;
        let is_proxy =
            trusted_proxies.iter().any(|it| it.to_canonical() == peer.ip().to_canonical());
        HttpClient::admit(hall, stream, peer, is_proxy)
    }
}

/// Makes a request wait its turn, counts a proxy's against its real client, and gives every reply
/// its headers and its bound.
async fn guard(
    State(site): State<Arc<Site>>,
    Extension(http): Extension<HttpClient>,
    request: Request,
    next: Next,
) -> Result<Response, HttpError> {
    site.turnstile.pass().await;
    site.own_hosts.check(&http, request.headers())?;
    if http.is_proxy {
        http.count_as(&site.hall, http.client(request.headers()), ConnectionKind::Page)?;
    }
    let python = site.pyodide.as_ref().filter(|_| request.uri().path().starts_with("/code"));
    let policy = policy(http.hosts(request.headers()), python.and_then(|it| it.origin.as_deref()));
    let mut response = next.run(request).await;
    let size = response.body().size_hint().exact();
    let is_lasting = response.status() == StatusCode::SWITCHING_PROTOCOLS || size.is_none();
    if http.is_proxy && !is_lasting {
        http.count_as(&site.hall, http.peer.ip(), ConnectionKind::Proxy)?;
    }
    if size > Some(REPLY_PIECE_BYTES as u64)
        && response.extensions().get::<assets::Resident>().is_none()
    {
        response = in_pieces(response, &site.unsent).await;
    }
    let headers = response.headers_mut();
    if http.is_in_reserve() && !is_lasting {
        headers.insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
    headers.entry(header::CONTENT_SECURITY_POLICY).or_insert(policy);
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-cache"));
    Ok(response)
}

async fn in_pieces(response: Response, unsent: &unsent::Unsent) -> Response {
    let (mut head, body) = response.into_parts();
    let bytes = axum::body::to_bytes(body, usize::MAX).await.expect("the body is in memory");
    head.headers.insert(header::CONTENT_LENGTH, bytes.len().into());
    Response::from_parts(head, Body::from_stream(futures::stream::iter(unsent.hold(bytes))))
}

async fn require_room(
    State(site): State<Arc<Site>>,
    Extension(http): Extension<HttpClient>,
    request: Request,
    next: Next,
) -> Result<Response, HttpError> {
    http.require_room(&site.hall, http.client(request.headers()))?;
    Ok(next.run(request).await)
}

/// Before 15.4, Safari takes no WebSocket for `'self'`, so the policy also names the site's own.
fn policy<'a>(hosts: impl Iterator<Item = &'a str>, other_site: Option<&str>) -> HeaderValue {
    let is_plain =
        |host: &&str| host.chars().all(|c| c.is_ascii_alphanumeric() || ".-:".contains(c));
    let sockets: String =
        hosts.filter(is_plain).map(|it| format!(" ws://{it} wss://{it}")).collect();
    let other_site = other_site.map(|it| format!(" {it}")).unwrap_or_default();
    let policy = format!(
        "default-src 'self'; connect-src 'self'{sockets}{other_site}; base-uri 'none'; form-action 'none'; \
         frame-ancestors 'none'"
    );
    policy.try_into().expect("it is all visible ASCII")
}
