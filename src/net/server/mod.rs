//! A whole server: its listeners, its hall and its store, from start to shutdown.

mod arena;
mod config;
mod listener;
mod proxy;
mod reachable;
mod tls;

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use tokio::task::JoinError;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use crate::hall::{Hall, Settings, StoreWriter, off_thread};
use crate::limits::{SHUTDOWN_GOODBYES, SHUTDOWN_SYNC};
use crate::net::connection::Acceptor;
use crate::net::web::{AdminDoor, Office, OwnHosts, Pyodide, Web};
use crate::store::{Access, Contents, Location, Store};
pub use arena::{ArenaServer, Door, Entry};
pub use config::{Config, Port};
use listener::Listener;
use proxy::Balancers;
pub use reachable::reachable;
use tls::Tls;
pub use tls::TlsConfig;

/// Why a server could not start. It prints as one line that names the cause and the mend.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct StartError(String);

/// Why a server stopped by itself. It prints as one line that names the cause and the mend.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct RunError(String);

impl From<JoinError> for RunError {
    fn from(error: JoinError) -> Self {
        Self(format!("the store's {error}; start the server again"))
    }
}

/// A server that has its ports and its database, and is ready to [run](Server::run).
pub struct Server {
    game: Listener,
    web: Option<(Listener, Web)>,
    tls: Option<(Listener, Tls)>,
    trusted_proxies: Vec<IpAddr>,
    proxy_protocol: Vec<Port>,
    hall: Arc<Hall>,
    store: Store,
}

impl Server {
    /// Takes the ports, then opens the database, which is created if there is none.
    ///
    /// # Errors
    /// If the web URL has a path, a port is taken, or the database is in use, unwritable, damaged or
    /// too new. The database is then left as it was.
    pub async fn bind(config: Config) -> Result<Self, StartError> {
        let web_url = config.web_url.as_deref().map(config::web_origin).transpose()?;
        let pyodide =
            config.pyodide.as_deref().map(Pyodide::new).transpose().map_err(StartError)?;
        let game = Listener::bind(config.listen, "--listen")?;
        let (web, web_fault) = match config.web.map(|address| Listener::bind(address, "--web")) {
            Some(Err(fault)) if config.web_is_optional => (None, Some(fault)),
            web => (web.transpose()?, None),
        };
        let tls = config
            .tls
            .map(|tls| Ok((Listener::bind(tls.listen, "--tls-listen")?, Tls::load(&tls)?)));
        let tls = tls.transpose()?;
        let (store, loaded) = open_store(&config.db).await?;
        if let Some(fault) = web_fault {
            tracing::warn!("no web pages: {fault}");
        }
        let Config { limits, roster_only, trusted_proxies, proxy_protocol, .. } = config;
        let (given_url, location) = (web_url.as_deref(), Location::from(config.db.as_str()));
        let door = web.as_ref().map(|web| AdminDoor::new(web.address, given_url, &trusted_proxies));
        let own_url = |web: &Listener| format!("http://{}", reachable(web.address));
        let settings = Settings {
            limits,
            web_url: web.as_ref().map(|web| web_url.clone().unwrap_or_else(|| own_url(web))),
            // The page opens the database a second time, which one in memory does not allow.
            admin_origin: door
                .as_ref()
                .and_then(AdminDoor::origin)
                .filter(|_| !matches!(location, Location::Memory)),
            motd: config.motd.map(Arc::from),
            roster_only,
            is_shared: store.is_shared(),
        };
        let hall = Hall::new(loaded, settings);
        let web = web.zip(door).map(|(web, door)| {
            let (own_hosts, office) =
                (OwnHosts::new(web.address.ip(), given_url), Office::new(door, location));
            let (port, proxies) = (game.address.port(), trusted_proxies.clone());
            (web, Web::new(hall.clone(), port, own_hosts, proxies, pyodide, office))
        });
        Ok(Self { game, web, tls, trusted_proxies, proxy_protocol, hall, store })
    }

    /// The game port's real address.
    pub fn address(&self) -> SocketAddr {
        self.game.address
    }

    /// The web port's real address, if there is one.
    pub fn web_address(&self) -> Option<SocketAddr> {
        self.web.as_ref().map(|(listener, _)| listener.address)
    }

    pub(crate) fn tls_address(&self) -> Option<SocketAddr> {
        self.tls.as_ref().map(|(listener, _)| listener.address)
    }

    pub(crate) fn web_url(&self) -> Option<&str> {
        self.hall.settings.web_url.as_deref()
    }

    pub(crate) fn admin_origin(&self) -> Option<&str> {
        self.hall.settings.admin_origin.as_deref()
    }

    /// Serves until `shutdown` completes. Then it says goodbye to every client, syncs the database
    /// and returns, within five seconds.
    ///
    /// If the future is dropped, the same shutdown goes on in the background of the runtime.
    ///
    /// # Errors
    /// It stops in the same way, unasked, if it cannot safely store anything more, as when the database
    /// has been set back to an earlier state. A server that is bound afresh reads the database as it is.
    pub async fn run(self, shutdown: impl Future<Output = ()>) -> Result<(), RunError> {
        let Self { game, web, tls, trusted_proxies, proxy_protocol, hall, store } = self;
        let stop = CancellationToken::new();
        let mut open_hall = tokio::spawn(keep_open(hall.clone(), store, stop.clone()));
        let stop_on_drop = stop.drop_guard();
        let acceptor = Acceptor::new(hall.clone());
        let balancers = |port| {
            let addresses = proxy_protocol.contains(&port).then(|| trusted_proxies.clone());
            Balancers::new(hall.clone(), addresses.unwrap_or_default())
        };
        let pages = async {
            let Some((listener, web)) = web else { return std::future::pending().await };
            let open = |stream, peer| web.open(&acceptor, stream, peer);
            listener.serve(balancers(Port::Web), open).await;
        };
        let encrypted = async {
            let Some((listener, tls)) = tls else { return std::future::pending().await };
            let open = |stream, peer| tls.open(&hall, stream, peer);
            listener.serve(balancers(Port::Tls), open).await;
        };
        tokio::select! {
            () = shutdown => {}
            () = game.serve(balancers(Port::Game), |stream, peer| acceptor.open(stream, peer)) => {}
            () = pages => {}
            () = encrypted => {}
            // Better to stop, and be restarted, than to stay up and store nothing.
            ended = &mut open_hall => return ended?,
        }
        drop(stop_on_drop);
        open_hall.await?
    }
}

async fn open_store(db: &str) -> Result<(Store, Contents), StartError> {
    let location = Location::from(db);
    let (store, (loaded, actions)) = off_thread(move || {
        Store::open(&location, Access::Serve)
            .and_then(|mut store| store.load().map(|loaded| (store, loaded)))
            .map_err(|error| StartError(location.unusable(&error)))
    })
    .await?;
    for action in actions {
        tracing::info!(deed = action.kind.word(), subject = ?action.subject, "done by the admin while stopped");
    }
    Ok((store, loaded))
}

/// Runs the store until `stop`, and then closes the hall. It ends early only if the store does.
async fn keep_open(hall: Arc<Hall>, store: Store, stop: CancellationToken) -> Result<(), RunError> {
    let stop_writer = CancellationToken::new();
    let mut writer = tokio::spawn(StoreWriter::new(hall.clone(), store).run(stop_writer.clone()));
    let early_end = stop.run_until_cancelled(&mut writer).await;
    tracing::info!("shutting down");
    hall.close();
    let _ = timeout(SHUTDOWN_GOODBYES, hall.tasks.wait()).await;
    stop_writer.cancel();
    let end = match early_end {
        Some(end) => end,
        None => timeout(SHUTDOWN_SYNC, writer).await.unwrap_or_else(|_| {
            tracing::error!("the store did not finish in time");
            Ok(Ok(()))
        }),
    };
    end?.map_err(|error| RunError(error.to_string()))
}
