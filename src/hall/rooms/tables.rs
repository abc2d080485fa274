//! The hall's tables, live and stored.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::watch;
use tokio::time::{Instant, sleep_until};
use tokio_util::task::TaskTracker;

use super::live_room::LiveRoom;
use crate::hall::clients::mailbox::Mailbox;
use crate::hall::storage::queue::StoreQueue;
use crate::hall::storage::reader::{Purpose, StoreReader};
use crate::limits::{FINISHED_TABLES, HOST_RETURN, UNFINISHED_TABLES};
use crate::play::TableCode;
use crate::play::room::{Listing, Phase, RoomError, Standings, Table, Terms};
use crate::player::{Name, PlayerRef};

pub type LiveTable = Arc<LiveRoom<Table>>;

pub struct Tables {
    store: Arc<StoreQueue>,
    reader: Arc<StoreReader>,
    tasks: TaskTracker,
    state: Mutex<State>,
    /// How many have been opened, for people in the lobby to follow.
    pub opened: watch::Sender<u64>,
}

/// Each list has the oldest first.
#[derive(Default)]
struct State {
    by_code: HashMap<TableCode, LiveTable>,
    /// A table stays here until its last standings are stored.
    unfinished: Vec<LiveTable>,
    finished: VecDeque<TableCode>,
    is_closed: bool,
}

impl LiveRoom<Table> {
    pub fn listing(&self) -> Listing {
        self.read(Table::listing)
    }

    pub fn standings(&self) -> Arc<Standings> {
        self.read(Table::standings)
    }
}

impl Tables {
    pub(in crate::hall) fn new(
        store: Arc<StoreQueue>,
        reader: Arc<StoreReader>,
        tasks: TaskTracker,
    ) -> Arc<Self> {
        Arc::new(Self {
            store,
            reader,
            tasks,
            state: Mutex::default(),
            opened: watch::Sender::new(0),
        })
    }

    pub fn listings(&self) -> Vec<Listing> {
        let state = self.state.lock();
        let finished = state.finished.iter().map(|code| &state.by_code[code]);
        state.unfinished.iter().chain(finished).map(|table| table.listing()).collect()
    }

    /// Of the tables that somebody is still at, those with the most seats, and then the newest.
    pub fn busiest(&self, most: usize) -> Vec<Listing> {
        let state = self.state.lock();
        let attended = state.unfinished.iter().rev().filter(|table| !table.is_deserted());
        let mut listings: Vec<_> =
            attended.map(|table| table.listing()).filter(|it| it.phase != Phase::Over).collect();
        listings.sort_by_key(|table| std::cmp::Reverse(table.seats));
        listings.truncate(most);
        listings
    }

    /// The newest table that waits for players.
    pub fn newest_waiting(&self) -> Option<Listing> {
        let state = self.state.lock();
        state.unfinished.iter().rev().map(|it| it.listing()).find(|it| it.phase == Phase::Waiting)
    }

    /// A table in memory, or else a copy of one that has ended, made from its stored standings.
    pub async fn find(&self, code: TableCode) -> Result<LiveTable, RoomError> {
        if let Some(table) = self.live(code) {
            return Ok(table);
        }
        let stored =
            self.reader.read(Purpose::Table, code, move |store| store.standings(code)).await?;
        let standings = stored.ok_or(RoomError::NoSuchTable)?;
        let table = Table::from_standings(standings, Instant::now().into_std());
        Ok(LiveRoom::new(table, None, self.store.clone()))
    }

    /// Rises with every change of a table that is in memory.
    pub fn revision(&self, code: TableCode) -> Option<u64> {
        Some(*self.live(code)?.revision.borrow())
    }

    pub(in crate::hall) fn live(&self, code: TableCode) -> Option<LiveTable> {
        self.state.lock().by_code.get(&code).cloned()
    }

    /// The tables that a locked name hosts and that are not over, oldest first.
    pub(in crate::hall) fn hosted_by(&self, player: Option<PlayerRef>) -> Vec<LiveTable> {
        let Some(player) = player else { return Vec::new() };
        let is_own = |table: &&LiveTable| {
            table.with_host(|host| host.player == Some(player))
                && table.listing().phase != Phase::Over
        };
        self.state.lock().unfinished.iter().filter(is_own).cloned().collect()
    }

    /// Lists a new table, and runs its clock until it is over.
    pub(in crate::hall) async fn open(
        self: &Arc<Self>,
        terms: Terms,
        host: Arc<Mailbox>,
    ) -> Result<LiveTable, RoomError> {
        self.store.require_up()?;
        let code = self.store.run(|store| store.new_table_code()).await?;
        let state = &mut self.state.lock();
        if state.is_closed || state.unfinished.len() >= UNFINISHED_TABLES {
            // Otherwise one client could start tables, walk away, and leave no room for an hour.
            let deserted = state.unfinished.iter().find(|table| table.is_deserted());
            deserted.ok_or(RoomError::TooManyTables)?.change(|table, _| table.abort());
        }
        let table = Table::new(code, terms, Instant::now().into_std());
        let table = LiveRoom::new(table, Some(host), self.store.clone());
        state.by_code.insert(code, table.clone());
        state.unfinished.push(table.clone());
        self.opened.send_modify(|count| *count += 1);
        let (tables, running) = (self.clone(), table.clone());
        self.tasks.spawn(async move {
            tokio::select! {
                () = running.run() => {}
                () = cancel_if_host_is_overdue(&running) => {}
            }
            tables.retire(code, &running);
        });
        Ok(table)
    }

    /// Follows the admin's renaming of a player, or with `None` their removal.
    pub(in crate::hall) fn relabel(&self, player: PlayerRef, name: Option<&Name>) {
        for table in self.state.lock().by_code.values() {
            table.change(|table, _| table.relabel(player, name));
        }
    }

    /// Keeps a player from coming back to the tables at which they have had a seat.
    pub(in crate::hall) fn bar(&self, player: PlayerRef) {
        for table in &self.state.lock().unfinished {
            table.change(|table, _| table.bar(player));
        }
    }

    pub(in crate::hall) fn close(&self) {
        let state = &mut self.state.lock();
        state.is_closed = true;
        for table in &state.unfinished {
            table.change(|table, _| table.abort());
        }
    }

    fn retire(&self, code: TableCode, table: &LiveTable) {
        let state = &mut *self.state.lock();
        state.unfinished.retain(|other| !Arc::ptr_eq(other, table));
        state.finished.push_back(code);
        if state.finished.len() > FINISHED_TABLES
            && let Some(oldest) = state.finished.pop_front()
        {
            state.by_code.remove(&oldest);
        }
    }
}

/// Never returns, and runs for as long as the table does.
async fn cancel_if_host_is_overdue(table: &LiveTable) {
    loop {
        // A host who hangs up during this sleep is due after its end, so nothing has to cut it short.
        let due_at = table.with_host(|host| host.due_at);
        sleep_until(due_at.unwrap_or(Instant::now() + HOST_RETURN)).await;
        if table.with_host(|host| host.due_at.take_if(|at| *at <= Instant::now())).is_some() {
            table.change(|table, _| table.cancel());
        }
    }
}
