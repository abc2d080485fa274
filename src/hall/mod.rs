//! What clients share. Each folder is a part that owns its state, and a [`Session`] is one client's
//! place in them all.
//!
//! A `parking_lot` lock is never held across an `await`. Code that holds several takes them in this order:
//!
//! 1. the store itself;
//! 2. the arena, the duels or the tables;
//! 3. one room;
//! 4. the accounts, the connections or the boards;
//! 5. a mailbox;
//! 6. any other, such as the store's queue, a log or a learner. Nothing is locked under those.

mod accounts;
mod clients;
mod fairness;
mod metrics;
mod rooms;
mod session;
mod storage;
mod views;

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::limits::{BACKLOGS_PER_TURN, CROWD_PER_TURN, Limits, NEW_TABLE_WINDOW, NEW_TABLES};
use crate::play::TableCode;
use crate::play::leaderboard::{Board, Query};
use crate::store::Contents;
use accounts::Accounts;
use clients::connections::Connections;
use clients::connections::Source;
use fairness::throttle::Throttle;
use metrics::Metrics;
use rooms::duels::Duels;
use rooms::tables::Tables;
use storage::queue::StoreQueue;
use storage::reader::StoreReader;
use views::boards::Boards;
use views::tv::RecentMatches;

pub use clients::activity;
pub use clients::card::Status;
pub use clients::connections::{ConnectionKind, Slot};
pub use clients::mailbox::Mailbox;
pub use fairness::turns::{Queues, Turnstile};
pub use fairness::worker::{Worker, off_thread};
pub use rooms::arena::LiveArena;
pub use session::Session;
pub use storage::reader::Purpose;
pub use storage::receipt::StoreDown;
pub use storage::writer::StoreWriter;
pub use views::snapshots::{Freshness, Pacer, Snapshot, Snapshots};
pub use views::tv::Tv;
pub use views::watchers::Watcher;

/// What the admin has chosen for the whole run.
#[derive(Default)]
pub struct Settings {
    pub limits: Limits,
    /// Where people find the web pages, without a last slash.
    pub web_url: Option<String>,
    /// Where the admin can open the teacher's page, if anywhere.
    pub admin_origin: Option<String>,
    pub motd: Option<Arc<str>>,
    /// No client may create a name.
    pub roster_only: bool,
    /// Other servers may be using the same store.
    pub is_shared: bool,
}

pub struct Hall {
    pub settings: Settings,
    pub connections: Arc<Connections>,
    pub accounts: Arc<Accounts>,
    pub boards: Boards,
    pub tables: Arc<Tables>,
    duels: Arc<Duels>,
    arena: OnceLock<Arc<LiveArena>>,
    pub reader: Arc<StoreReader>,
    pub store: Arc<StoreQueue>,
    pub activity: activity::ActivityLog,
    pub metrics: Arc<Metrics>,
    new_tables: Mutex<Throttle<Source>>,
    /// A connection waits here if it is [in a crowd](Session::give_way_if_in_a_crowd).
    turnstile: Turnstile,
    /// A connection waits here between its turns at a backlog of requests.
    pub backlogs: Turnstile,
    people_play_until: Mutex<Instant>,
    /// The boards that are being watched: those of the hall, and those of tables.
    watched: Snapshots<(Option<TableCode>, Query), Arc<Board>>,
    recent: RecentMatches,
    renamings: AtomicU64,
    pub closing: CancellationToken,
    /// Shutdown waits for these tasks of connections and rooms.
    pub tasks: TaskTracker,
}

impl Hall {
    pub fn new(
        Contents { players, leaderboard, bans, season, listed }: Contents,
        settings: Settings,
    ) -> Arc<Self> {
        std::thread::spawn(crate::engine::solver::solve_all);
        let (store, metrics) = (Arc::<StoreQueue>::default(), Arc::new(Metrics::new()));
        let (bans, tasks) = (Arc::new(bans), TaskTracker::new());
        let accounts = Accounts::new(players, bans.clone(), &settings, store.clone());
        accounts.set_listed(listed);
        let reader = Arc::new(StoreReader::new(store.clone()));
        Arc::new(Self {
            connections: Connections::new(settings.limits, bans, metrics.clone()),
            duels: Duels::new(accounts.clone(), store.clone(), tasks.clone()),
            arena: OnceLock::new(),
            accounts,
            boards: Boards::new(leaderboard, &season),
            tables: Tables::new(store.clone(), reader.clone(), tasks.clone()),
            reader,
            watched: Snapshots::new(),
            recent: Default::default(),
            renamings: AtomicU64::new(0),
            activity: Default::default(),
            new_tables: Mutex::new(Throttle::new(NEW_TABLES, NEW_TABLE_WINDOW)),
            turnstile: Turnstile::new(CROWD_PER_TURN),
            backlogs: Turnstile::new(BACKLOGS_PER_TURN),
            people_play_until: Mutex::new(Instant::now()),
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
        self.tasks.close();
    }
}
