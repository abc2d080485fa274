//! A connection's hold on a table, as its host or in a seat.

use std::sync::Arc;

use tokio::time::{Instant, sleep};

use super::live_table::{LiveTable, Mail};
use super::{Hall, Session};
use crate::code::TableCode;
use crate::leaderboard::Kind;
use crate::limits::{HANDOVER_WAIT, TABLE_SEATS};
use crate::protocol::{Code, Refusal};
use crate::table::{Cursor, Move, Occupant, Phase, RoomError, SeatId, Table, Terms};

impl Session {
    pub async fn host(&self, terms: Terms) -> Result<Hosting, Refusal> {
        let hall = self.hall.clone();
        hall.require_storage()?;
        let code = hall.with_store(|store| store.new_table_code()).await?;
        let table = Arc::new(LiveTable::new(
            Table::new(code, terms, Instant::now().into_std()),
            self.bell.clone(),
        ));
        hall.open_table(table.clone())?;
        Ok(Hosting { hall, table, cursor: 0 })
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
        let table = self.hall.live_table(code).ok_or_else(Refusal::no_table)?;
        // A person is dealt in without asking, so this is where their ranked round is refused.
        if !bot_voice {
            self.hall.require_storage()?;
        }
        let sit = || {
            let name = self.own_name(&self.hall.state.lock()).ok_or_else(guest)?;
            let occupant = Occupant { player, name, kind, bot_voice };
            Ok::<_, Refusal>(table.join(&self.hall, occupant, self.bell.clone()))
        };
        let mut seat = sit()?;
        if seat == Err(RoomError::SeatInUse) {
            // The same bot may have hung up a moment ago.
            sleep(HANDOVER_WAIT).await;
            seat = sit()?;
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
        self.hall.require_storage()?;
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

impl From<RoomError> for Refusal {
    fn from(objection: RoomError) -> Self {
        match objection {
            RoomError::Full => Code::Limit
                .because(format!("All {TABLE_SEATS} seats are taken. Join another table.")),
            RoomError::SeatInUse => Code::NameInUse
                .because("Your name has a seat there on another connection. Close that first."),
            RoomError::Over => {
                Code::NotAllowed.because("That table is over. Type tables to see the others.")
            }
            RoomError::Started => {
                Code::NotAllowed.because("The table has started already. To end it, type: stop")
            }
            RoomError::NoSeats => {
                Code::NotAllowed.because("Nobody has a seat yet. Wait for a player to join.")
            }
            RoomError::QuestionOpen => {
                Code::Busy.because("A question is open. Answer it, or type: leave")
            }
            RoomError::NoQuestion => {
                Code::NoQuestion.because("No question is open. For a round, send: play GAME")
            }
        }
    }
}
