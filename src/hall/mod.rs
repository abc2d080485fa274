//! What clients share: who is here, the boards, and the queue to the store.
//!
//! Locks here are short and never held across an `await`. They nest only in this order:
//! `drawn`, `state`, `tables`, one table, the queue. A job may take `state` under the store's lock.

mod bell;
mod boards;
mod follow;
mod live_table;
mod login;
mod metrics;
mod names;
mod queue;
mod seating;
mod secrets;
mod session;
mod tables;
mod throttle;
mod watchers;
mod writer;

use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::{Notify, watch};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::ban::Bans;
use crate::leaderboard::{Leaderboard, Player, PlayerRef};
use crate::limits::Limits;
use crate::protocol::ByeReason;
pub use live_table::Mail;
pub use seating::{Hosting, Seating};
pub use secrets::hashes_at_once;
pub use tables::FoundTable;
pub use watchers::Watcher;
pub use writer::StoreWriter;

pub use session::{ConnectionKind, Session};

/// What the host has chosen for the whole run.
pub struct Settings {
    pub limits: Limits,
    /// Where people find the web pages, without a last slash.
    pub web_url: Option<String>,
    pub motd: Option<Arc<str>>,
    /// No client may create a name.
    pub roster_only: bool,
    /// Other servers may be using the same store.
    pub is_shared: bool,
}

pub struct Hall {
    pub settings: Settings,
    pub metrics: metrics::Metrics,
    pub closing: CancellationToken,
    state: Mutex<State>,
    /// Wakes logins that wait for a name to be freed or locked.
    names_changed: Notify,
    /// The leaderboard's revision, for watchers.
    revision: watch::Sender<u64>,
    drawn: Mutex<watchers::Drawn>,
    secrets: secrets::Secrets,
    queue: queue::Queue,
    tables: Mutex<tables::Tables>,
    /// Those of connections and tables, which shutdown waits for.
    pub tasks: TaskTracker,
}

struct State {
    leaderboard: Leaderboard,
    visitors: session::Visitors,
    names: names::Names,
    bans: Bans,
}

impl State {
    fn player(&self, player: PlayerRef) -> Option<&Player> {
        self.leaderboard.players().get(player)
    }
}

impl Hall {
    pub fn new(leaderboard: Leaderboard, bans: Bans, settings: Settings) -> Arc<Self> {
        // Solved now, so that no round waits for it.
        crate::solver::strategy(crate::game::GameId::TwentyOne);
        let (visitors, names) = (session::Visitors::default(), names::Names::new(&settings.limits));
        Arc::new(Self {
            settings,
            metrics: metrics::Metrics::new(),
            closing: CancellationToken::new(),
            revision: watch::Sender::new(leaderboard.revision()),
            state: Mutex::new(State { leaderboard, visitors, names, bans }),
            names_changed: Notify::new(),
            drawn: Mutex::default(),
            secrets: secrets::Secrets::new(),
            queue: queue::Queue::default(),
            tables: Mutex::default(),
            tasks: TaskTracker::new(),
        })
    }

    /// Asks every connection to say goodbye, ends every table, and admits no more.
    pub fn close(&self) {
        // Held throughout, so that no seat is left, and so settled, before its table has ended.
        let state = &mut self.state.lock();
        state.visitors.close(ByeReason::Shutdown);
        for table in self.live_tables() {
            table.change(self, |table, _| table.abort());
        }
        self.closing.cancel();
        self.tasks.close();
    }

    fn tell_watchers(&self, state: &State) {
        let now = state.leaderboard.revision();
        self.revision.send_if_modified(|told| std::mem::replace(told, now) != now);
    }
}

/// Runs blocking work on another thread. A panic there becomes a panic here.
pub async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    match tokio::task::spawn_blocking(work).await {
        Ok(value) => value,
        Err(error) if error.is_panic() => std::panic::resume_unwind(error.into_panic()),
        // The runtime is shutting down, and is about to drop this task.
        Err(_) => std::future::pending().await,
    }
}
