//! The hall's tables, and a connection's hold on one as its host or in a seat.

use std::collections::VecDeque;
use std::sync::Arc;

use tokio::time::{Instant, sleep};

use super::live_table::{LiveTable, Mail};
use super::queue::Receipt;
use super::{Hall, Visit};
use crate::code::TableCode;
use crate::leaderboard::Kind;
use crate::limits::{FINISHED_TABLES, HANDOVER_WAIT, TABLE_SEATS, UNFINISHED_TABLES};
use crate::protocol::{Code, Refusal};
use crate::table::{
    Cursor, Listing, Move, Objection, Phase, SeatId, Sitter, Standings, Table, Terms, View,
};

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

    fn retire(&self, table: Arc<LiveTable>) {
        let tables = &mut self.tables.lock();
        tables.unfinished.retain(|other| other.code != table.code);
        if tables.finished.len() == FINISHED_TABLES {
            tables.finished.pop_front();
        }
        tables.finished.push_back(table);
    }
}

impl Visit {
    pub async fn host(&self, terms: Terms) -> Result<Hosting, Refusal> {
        let hall = self.hall.clone();
        if !hall.storage_is_up() {
            return Err(Refusal::storage());
        }
        let code = hall.with_store(|store| store.new_table_code()).await?;
        let table = Arc::new(LiveTable::new(
            Table::new(code, terms, Instant::now().into_std()),
            self.bell.clone(),
        ));
        let tables = &mut self.hall.tables.lock();
        if tables.unfinished.len() >= UNFINISHED_TABLES {
            // Otherwise one client could start tables, walk away, and leave no room for an hour.
            let full =
                || Code::Limit.because("There are too many tables. Join one, or try again later.");
            let deserted =
                tables.unfinished.iter().find(|table| table.is_deserted()).ok_or_else(full)?;
            deserted.change(&hall, |table, _| table.abort());
        }
        tables.unfinished.push(table.clone());
        let hosting = Hosting { hall: hall.clone(), table: table.clone(), cursor: 0 };
        self.hall.tasks.spawn(async move {
            table.run(&hall).await;
            hall.retire(table);
        });
        Ok(hosting)
    }

    pub async fn join(
        &self,
        code: TableCode,
        kind: Kind,
        bot_voice: bool,
    ) -> Result<Seating, Refusal> {
        let guest = || Code::NotAllowed.because("A seat needs a name. First type: name YOURNAME");
        // After a refused `bot`, the name is still held as a person's.
        let (player, _) = self.player.filter(|(_, held)| *held == kind).ok_or_else(guest)?;
        let name = self
            .hall
            .state
            .lock()
            .leaderboard
            .players()
            .get(player)
            .ok_or_else(guest)?
            .name
            .clone();
        let table = self.hall.live_table(code).ok_or_else(Refusal::no_table)?;
        let sitter = Sitter { player, name, kind, bot_voice };
        let sit = || table.join(&self.hall, sitter.clone(), self.bell.clone());
        let mut seat = sit();
        if seat == Err(Objection::SeatInUse) {
            // The same bot may have hung up a moment ago.
            sleep(HANDOVER_WAIT).await;
            seat = sit();
        }
        Ok(Seating { hall: self.hall.clone(), seat: Some(seat?), table })
    }
}

/// Dropping it ends a table that has not started. One that has plays on.
pub struct Hosting {
    hall: Arc<Hall>,
    pub table: Arc<LiveTable>,
    cursor: Cursor,
}

impl Hosting {
    pub fn start(&self) -> Result<(), Refusal> {
        Ok(self.table.change(&self.hall, Table::start)?)
    }

    pub fn stop(&self) -> Result<(), Refusal> {
        Ok(self.table.change(&self.hall, |table, _| table.stop())?)
    }

    pub fn take_news(&mut self) -> Mail {
        self.table.news_since(&mut self.cursor)
    }
}

impl Drop for Hosting {
    fn drop(&mut self) {
        self.table.lose_host();
        self.table.change(&self.hall, |table, _| {
            if table.phase() == Phase::Waiting {
                table.abort();
            }
        });
    }
}

/// Dropping it leaves the seat.
pub struct Seating {
    hall: Arc<Hall>,
    pub table: Arc<LiveTable>,
    /// `None` once it is left, since somebody else may then take it.
    seat: Option<SeatId>,
}

impl Seating {
    pub fn act(&self, action: Move) -> Result<(), Refusal> {
        let Some(seat) = self.seat else { return Ok(()) };
        Ok(self.table.change(&self.hall, |table, moment| table.act(seat, action, moment))?)
    }

    pub fn take_mail(&self) -> Mail {
        self.seat.map(|seat| self.table.take_mail(seat)).unwrap_or_default()
    }

    /// The seat's last mail, with the end of any round that was open.
    pub fn leave(&mut self) -> Mail {
        self.seat.take().map(|seat| self.table.leave(&self.hall, seat)).unwrap_or_default()
    }
}

impl Drop for Seating {
    fn drop(&mut self) {
        self.leave();
    }
}

impl From<Objection> for Refusal {
    fn from(objection: Objection) -> Self {
        match objection {
            Objection::Full => Code::Limit
                .because(format!("All {TABLE_SEATS} seats are taken. Join another table.")),
            Objection::SeatInUse => Code::NameInUse
                .because("Your name has a seat there on another connection. Close that first."),
            Objection::Over => {
                Code::NotAllowed.because("That table is over. Type tables to see the others.")
            }
            Objection::Started => {
                Code::NotAllowed.because("The table has started already. To end it, type: stop")
            }
            Objection::NoSeats => {
                Code::NotAllowed.because("Nobody has a seat yet. Wait for a player to join.")
            }
            Objection::QuestionOpen => {
                Code::Busy.because("A question is open. Answer it, or type: leave")
            }
            Objection::NoQuestion => {
                Code::NoQuestion.because("No question is open. For a round, send: play GAME")
            }
        }
    }
}
