//! The listener, and a task for each connection.

mod at_table;
mod connection;
mod effects;
mod inbox;
mod listener;

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;

use tokio::net::TcpStream;
use tokio::sync::Semaphore;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use tracing::Instrument;

use crate::hall::{Hall, Scribe, off_thread};
use crate::limits::{Limits, REFUSALS_AT_ONCE, SHUTDOWN_GOODBYES, SHUTDOWN_SYNC};
use crate::protocol::{Farewell, Message, Outbox};
use crate::store::{Location, Store};
use connection::Connection;
use listener::Listener;

/// What a [`Server`] listens on and stores in. Start from the default and change what you need.
#[derive(Clone)]
#[non_exhaustive]
pub struct Config {
    /// The game port. Port 0 picks a free one.
    pub listen: SocketAddr,
    /// A SQLite file, or `:memory:` to keep nothing.
    pub db: String,
    /// Bounds on what clients may use.
    pub limits: Limits,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            listen: (Ipv4Addr::LOCALHOST, 2121).into(),
            db: "dicehall.db".to_owned(),
            limits: Limits::default(),
        }
    }
}

/// Why a server could not start. It prints as one line that names the cause and the mend.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct StartError(String);

impl StartError {
    fn listening(address: SocketAddr, flag: &str, error: &io::Error) -> Self {
        let cause = match error.kind() {
            io::ErrorKind::AddrInUse => "the port is in use".to_owned(),
            _ => error.to_string(),
        };
        Self(format!("cannot listen on {address}: {cause}; choose another address with {flag}"))
    }
}

/// A server that has its port and its database, and is ready to [run](Server::run).
pub struct Server {
    listener: Listener,
    hall: Arc<Hall>,
    store: Store,
}

impl Server {
    /// Takes the port, then opens the database, which is created if there is none.
    ///
    /// # Errors
    /// If the port is taken, or the database is in use, unwritable, damaged or too new. The
    /// database is then left as it was.
    pub async fn bind(config: Config) -> Result<Self, StartError> {
        let listener = Listener::bind(config.listen)
            .map_err(|error| StartError::listening(config.listen, "--listen", &error))?;
        let location = Location::from(config.db.as_str());
        let (store, leaderboard) = off_thread(move || {
            Store::serve(&location)
                .map_err(|error| StartError(format!("cannot use the database {location}: {error}")))
        })
        .await?;
        Ok(Self { listener, hall: Hall::new(leaderboard, config.limits), store })
    }

    /// The game port's real address.
    pub fn address(&self) -> SocketAddr {
        self.listener.address
    }

    /// Serves until `shutdown` completes. Then it says goodbye to every client, syncs the database
    /// and returns, within five seconds.
    pub async fn run(self, shutdown: impl Future<Output = ()>) {
        let Self { listener, hall, store } = self;
        let stop_scribe = CancellationToken::new();
        let mut scribe = tokio::spawn(Scribe::new(hall.clone(), store).run(stop_scribe.clone()));
        let door = Door { hall, refusing: Arc::new(Semaphore::new(REFUSALS_AT_ONCE)) };
        let accept = async move |door: &Door| loop {
            let (stream, peer) = listener.accept().await;
            door.open(stream, peer);
        };
        tokio::select! {
            () = shutdown => {}
            () = accept(&door) => {}
            // Better to stop, and be restarted, than to stay up and store nothing.
            ended = &mut scribe => panic!("the store's task ended: {ended:?}"),
        }
        drop(accept);
        tracing::info!("shutting down");
        door.hall.close();

        let _ = timeout(SHUTDOWN_GOODBYES, door.hall.tasks.wait()).await;
        stop_scribe.cancel();
        if timeout(SHUTDOWN_SYNC, scribe).await.is_err() {
            tracing::error!("the store did not finish in time");
        }
    }
}

/// Lets clients in, or turns them away.
struct Door {
    hall: Arc<Hall>,

    refusing: Arc<Semaphore>,
}

impl Door {
    fn open(&self, stream: TcpStream, peer: SocketAddr) {
        match self.hall.admit(peer.ip()) {
            Ok(visit) => {
                let span = tracing::debug_span!("connection", id = visit.id, %peer);
                self.hall
                    .tasks
                    .spawn(Box::new(Connection::new(stream, visit)).run().instrument(span));
            }
            Err(farewell) => self.turn_away(stream, farewell),
        }
    }

    fn turn_away(&self, stream: TcpStream, farewell: Farewell) {
        let mut out = Outbox::default();
        out.say(&Message::Bye(farewell));
        match self.refusing.clone().try_acquire_owned() {
            Ok(permit) => drop(self.hall.tasks.spawn(async move {
                connection::hang_up(stream, &out.bytes).await;
                drop(permit);
            })),
            // In a flood, descriptors matter more than the chance that a reset hides the goodbye.
            Err(_) => drop(socket2::SockRef::from(&stream).send(&out.bytes)),
        }
    }
}
