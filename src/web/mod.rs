//! The web side: pages, JSON, live feeds, and the line protocol over a WebSocket.

mod api;
mod error;
mod feed;
mod json;
mod pages;
mod socket;

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::Response;
use axum::routing::get;
use axum::{Extension, Router};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use parking_lot::Mutex;
use tokio::net::TcpStream;
use tokio_io_timeout::TimeoutStream;

use crate::connection::Acceptor;
use crate::hall::{ConnectionKind, Hall, Slot};
use crate::limits::{HTTP_HEAD_BYTES, HTTP_HEAD_TIMEOUT, WRITE_TIMEOUT};
use error::{HttpError, refusal_in_http};

const POLICY: &str =
    "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

struct Site {
    hall: Arc<Hall>,
    feeds: feed::Feeds,
    /// For the page to say how to join.
    game_port: u16,
    trusted_proxies: Vec<IpAddr>,
}

/// One HTTP connection's place among the hall's connections.
#[derive(Clone)]
struct HttpClient {
    peer: SocketAddr,
    is_proxy: bool,
    slot: Arc<Mutex<Option<Slot>>>,
}

impl HttpClient {
    /// Whom the limits count. A trusted proxy adds the last address, and a client may forge the rest.
    fn client(&self, headers: &HeaderMap) -> IpAddr {
        let forwarded = || {
            let last = headers.get_all("x-forwarded-for").iter().next_back()?.to_str().ok()?;
            let last = last.rsplit(',').next()?.trim();
            last.parse().ok().or_else(|| Some(last.parse::<SocketAddr>().ok()?.ip()))
        };
        self.is_proxy.then(forwarded).flatten().unwrap_or(self.peer.ip())
    }
}

pub struct Web {
    site: Arc<Site>,
    router: Router,
}

impl Web {
    pub fn new(hall: Arc<Hall>, game_port: u16, trusted_proxies: Vec<IpAddr>) -> Self {
        let site =
            Arc::new(Site { hall, feeds: feed::Feeds::default(), game_port, trusted_proxies });
        let router = api::routes()
            .merge(pages::routes())
            .route("/ws", get(socket::upgrade))
            .fallback(async || {
                HttpError(StatusCode::NOT_FOUND, "There is no such page. Try /".into())
            })
            .layer(middleware::from_fn_with_state(site.clone(), guard))
            .with_state(site.clone());
        Self { site, router }
    }

    /// Serves one connection in a task of its own, or turns it away.
    pub fn open(&self, acceptor: &Acceptor, stream: TcpStream, peer: SocketAddr) {
        let hall = &self.site.hall;
        let is_proxy = self
            .site
            .trusted_proxies
            .iter()
            .any(|it| it.to_canonical() == peer.ip().to_canonical());
        let slot = match hall
            .connections
            .admit(peer.ip(), if is_proxy { ConnectionKind::Proxy } else { ConnectionKind::Page })
        {
            Ok(slot) => slot,
            Err(reason) => return acceptor.turn_away(stream, refusal_in_http(reason)),
        };
        let http = HttpClient { peer, is_proxy, slot: Arc::new(Mutex::new(Some(slot))) };
        let service = TowerToHyperService::new(tower_layer::Layer::layer(
            &Extension(http),
            self.router.clone(),
        ));
        let mut stream = TimeoutStream::new(stream);
        stream.set_write_timeout(Some(WRITE_TIMEOUT));
        let connection = hyper::server::conn::http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(HTTP_HEAD_TIMEOUT)
            .max_buf_size(HTTP_HEAD_BYTES)
            .serve_connection(TokioIo::new(Box::pin(stream)), service)
            .with_upgrades();
        hall.tasks.spawn(hall.closing.clone().run_until_cancelled_owned(connection));
    }
}

/// Counts a proxy's request against its real client, and sets the headers that every reply has.
async fn guard(
    State(site): State<Arc<Site>>,
    Extension(http): Extension<HttpClient>,
    request: Request,
    next: Next,
) -> Result<Response, HttpError> {
    if http.is_proxy {
        let mut slot = http.slot.lock();
        *slot = None;
        *slot = Some(
            site.hall.connections.admit(http.client(request.headers()), ConnectionKind::Page)?,
        );
    }
    let mut response = next.run(request).await;
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-cache"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    Ok(response)
}
