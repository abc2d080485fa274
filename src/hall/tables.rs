//! The hall's tables, live and stored.

use std::collections::VecDeque;
use std::sync::Arc;

use tokio::time::Instant;

use super::Hall;
use super::live_table::LiveTable;
use super::queue::Receipt;
use crate::code::TableCode;
use crate::limits::{FINISHED_TABLES, UNFINISHED_TABLES};
use crate::protocol::{Code, Refusal};
use crate::table::{Listing, Phase, Standings, Table, View};

/// Oldest first.
#[derive(Default)]
pub struct Tables {
    /// Until their standings are stored.
    unfinished: Vec<Arc<LiveTable>>,
    finished: VecDeque<Arc<LiveTable>>,
}

/// A table in this server's memory, or what the store has of one that has ended.
#[derive(Clone)]
pub enum FoundTable {
    Live(Arc<LiveTable>),
    Stored(Arc<Standings>),
}

impl FoundTable {
    pub fn code(&self) -> TableCode {
        match self {
            Self::Live(table) => table.code,
            Self::Stored(standings) => standings.code,
        }
    }

    pub fn view(&self) -> View {
        match self {
            Self::Live(table) => table.read(|table| table.view(Instant::now().into_std())),
            Self::Stored(standings) => View::of_the_past(Standings::clone(standings)),
        }
    }

    pub fn standings(&self) -> Arc<Standings> {
        match self {
            Self::Live(table) => Arc::new(table.read(Table::standings)),
            Self::Stored(standings) => standings.clone(),
        }
    }
}

impl Hall {
    pub fn listings(&self) -> Vec<Listing> {
        self.live_tables().iter().map(|table| table.read(Table::listing)).collect()
    }

    /// The newest tables that are not over.
    pub fn open_tables(&self, most: usize) -> Vec<Listing> {
        let tables = self.tables.lock();
        let listings = tables.unfinished.iter().rev().map(|table| table.read(Table::listing));
        listings.filter(|table| table.phase != Phase::Over).take(most).collect()
    }

    /// The newest table that waits for players.
    pub fn waiting_table(&self) -> Option<Listing> {
        let waiting = |table: &Table| (table.phase() == Phase::Waiting).then(|| table.listing());
        self.tables.lock().unfinished.iter().rev().find_map(|table| table.read(waiting))
    }

    pub async fn find_table(&self, code: TableCode) -> Result<FoundTable, Refusal> {
        if let Some(table) = self.live_table(code) {
            return Ok(FoundTable::Live(table));
        }
        let stored = self.with_store(move |store| store.standings(code)).await?;
        stored
            .map(|standings| FoundTable::Stored(Arc::new(standings)))
            .ok_or_else(Refusal::no_table)
    }

    pub(super) fn live_tables(&self) -> Vec<Arc<LiveTable>> {
        let tables = self.tables.lock();
        tables.unfinished.iter().chain(&tables.finished).cloned().collect()
    }

    pub(super) fn store_standings(&self, standings: Standings) -> Receipt {
        if standings.seats().iter().all(|seat| seat.rounds == 0) && standings.played == 0 {
            return Receipt::for_nothing();
        }
        self.ask_of_store(move |store| store.keep_standings(&standings))
    }

    pub(super) fn live_table(&self, code: TableCode) -> Option<Arc<LiveTable>> {
        let tables = self.tables.lock();
        tables.unfinished.iter().chain(&tables.finished).find(|table| table.code == code).cloned()
    }

    /// Lists a new table, and runs its clock until it is over.
    pub(super) fn open_table(self: &Arc<Self>, table: Arc<LiveTable>) -> Result<(), Refusal> {
        let tables = &mut self.tables.lock();
        if tables.unfinished.len() >= UNFINISHED_TABLES {
            // Otherwise one client could start tables, walk away, and leave no room for an hour.
            let full =
                || Code::Limit.because("There are too many tables. Join one, or try again later.");
            let deserted =
                tables.unfinished.iter().find(|table| table.is_deserted()).ok_or_else(full)?;
            deserted.change(self, |table, _| table.abort());
        }
        tables.unfinished.push(table.clone());
        let hall = self.clone();
        self.tasks.spawn(async move {
            table.run(&hall).await;
            hall.retire(table);
        });
        Ok(())
    }

    fn retire(&self, table: Arc<LiveTable>) {
        let tables = &mut self.tables.lock();
        tables.unfinished.retain(|other| other.code != table.code);
        if tables.finished.len() == FINISHED_TABLES {
            tables.finished.pop_front();
        }
        tables.finished.push_back(table);
    }
}
