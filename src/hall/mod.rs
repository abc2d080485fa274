//! What clients share, as parts that each own their state.
//!
//! Locks are short, and never held across an `await`.

mod accounts;
pub mod activity;
mod arena;
mod boards;
mod connections;
mod duels;
mod follow;
mod health;
mod host;
mod live_room;
mod mailbox;
mod metrics;
mod queue;
mod ratings;
mod reader;
mod session;
mod snapshots;
mod status;
mod tables;
mod tasks;
mod throttle;
mod turns;
mod tv;
mod watchers;
mod writer;

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use crate::limits::{Limits, NEW_TABLE_WINDOW, NEW_TABLES, SEATS_PER_TURN, SENT_AHEAD_GAP};
use crate::play::TableCode;
use crate::play::leaderboard::{Board, Query};
use crate::store::Loaded;
use connections::Source;
use tasks::Tasks;
use throttle::Throttle;

pub use arena::LiveArena;
pub use connections::{ConnectionKind, Slot};
pub use mailbox::{Mail, Mailbox};
pub use queue::StoreDown;
pub use reader::Purpose;
pub use session::Session;
pub use snapshots::{Freshness, Pacer, Snapshot, Snapshots};
pub use status::Status;
pub use tasks::off_thread;
pub use turns::{Pace, Queues, Turns, Worker};
pub use tv::Tv;
pub use watchers::Watcher;
pub use writer::StoreWriter;

/// What the admin has chosen for the whole run.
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
    pub connections: Arc<connections::Connections>,
    pub accounts: Arc<accounts::Accounts>,
    pub boards: boards::Boards,
    pub tables: Arc<tables::Tables>,
    duels: Arc<duels::Duels>,
    arena: OnceLock<Arc<LiveArena>>,
    pub reader: Arc<reader::StoreReader>,
    pub store: Arc<queue::StoreQueue>,
    pub activity: activity::ActivityLog,
    pub metrics: Arc<metrics::Metrics>,
    new_tables: Mutex<Throttle<Source>>,
    /// See [`Session::turn_queue`].
    seat_turns: Turns,
    pub matches_sent_ahead: Pace,
    /// The boards that are being watched: those of the hall, and those of tables.
    watched: Snapshots<(Option<TableCode>, Query), Arc<Board>>,
    recent: tv::RecentMatches,
    renamings: AtomicU64,
    pub closing: CancellationToken,
    pub tasks: Tasks,
}

impl Hall {
    pub fn new(
        Loaded { players, leaderboard, bans, season, listed }: Loaded,
        settings: Settings,
    ) -> Arc<Self> {
        std::thread::spawn(crate::engine::solver::solve_all);
        let (store, metrics) =
            (Arc::<queue::StoreQueue>::default(), Arc::new(metrics::Metrics::new()));
        let (bans, tasks) = (Arc::new(bans), Tasks::default());
        let accounts = accounts::Accounts::new(players, bans.clone(), &settings, store.clone());
        accounts.set_listed(listed);
        let reader = Arc::new(reader::StoreReader::new(store.clone()));
        Arc::new(Self {
            connections: connections::Connections::new(settings.limits, bans, metrics.clone()),
            duels: duels::Duels::new(accounts.clone(), store.clone(), tasks.clone()),
            arena: OnceLock::new(),
            accounts,
            boards: boards::Boards::new(leaderboard, &season),
            tables: tables::Tables::new(store.clone(), reader.clone(), tasks.clone()),
            reader,
            watched: Snapshots::new(),
            recent: Default::default(),
            renamings: AtomicU64::new(0),
            activity: Default::default(),
            new_tables: Mutex::new(Throttle::new(NEW_TABLES, NEW_TABLE_WINDOW)),
            seat_turns: Turns::new(SEATS_PER_TURN),
            matches_sent_ahead: Pace::new(SENT_AHEAD_GAP),
            closing: CancellationToken::new(),
            settings,
            store,
            metrics,
            tasks,
        })
    }

    /// Rises when the admin renames or removes a player. Whatever was read from the store before
    /// that may show a name that is gone.
    pub fn renamings(&self) -> u64 {
        self.renamings.load(Relaxed)
    }

    /// Ends every table, asks every connection to say goodbye, and admits no more.
    pub fn close(&self) {
        // The tables end before the connections do, so that leaving a seat settles no round.
        self.closing.cancel();
        self.tables.close();
        self.connections.close();
    }
}
