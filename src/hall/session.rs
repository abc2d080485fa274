//! One client's place in the hall: its name, its seat and the table that it hosts.

use std::sync::Arc;

use tokio::time::sleep;

use super::Hall;
use super::accounts::Identity;
use super::connections::Slot;
use super::live_room::LiveRoom;
use super::mailbox::{Mail, Mailbox};
use super::queue::Receipt;
use super::tables::LiveTable;
use crate::code::TableCode;
use crate::game::GameId;
use crate::leaderboard::{Played, Record};
use crate::limits::HANDOVER_WAIT;
use crate::protocol::Profile;
use crate::room::{
    Delivery, Listing, Move, Occupant, Phase, Room, RoomError, SeatId, Table, Terms,
};

/// Dropping it gives all of those up, even in a panic.
pub struct Session {
    pub hall: Arc<Hall>,
    pub identity: Identity,
    seat: Option<(Arc<LiveRoom<dyn Room>>, SeatId)>,
    hosted: Option<LiveTable>,
}

impl Session {
    pub fn new(hall: Arc<Hall>, slot: Slot) -> Self {
        let identity = Identity::guest(hall.accounts.clone(), slot);
        Self { hall, identity, seat: None, hosted: None }
    }

    pub fn mailbox(&self) -> &Arc<Mailbox> {
        &self.identity.slot.mailbox
    }

    /// Queues rounds of this client's player for the next commit.
    pub fn submit(&mut self, rounds: impl Iterator<Item = (GameId, Record)>) -> Receipt {
        self.identity.played = true;
        let player = self.identity.player;
        let played =
            |(game, record)| player.map(|(player, kind)| Played { player, kind, game, record });
        self.hall.store.submit(rounds.filter_map(played))
    }

    pub async fn join(&mut self, code: TableCode, profile: Profile) -> Result<Listing, RoomError> {
        // After a refused `bot`, the name is still held as a person's.
        let player = self.identity.player.filter(|(_, kind)| *kind == profile.kind());
        let (player, kind) = player.ok_or(RoomError::NeedsName)?;
        let table = self.hall.tables.live(code).ok_or(RoomError::NoSuchTable)?;
        let auto_ready = profile.delivery() == Delivery::AtOnce;
        // It never asks for a round, so this is where its ranked rounds are refused.
        if auto_ready {
            self.hall.store.require_up()?;
        }
        self.mailbox().open_seat(profile.delivery());
        let sit = || {
            let name = self.identity.name().ok_or(RoomError::NeedsName)?;
            let (occupant, pin) =
                (Occupant { player, name, kind, auto_ready }, self.hall.accounts.pin(player));
            table.join(self.mailbox().clone(), pin, |table, context| table.join(occupant, context))
        };
        let mut seat = sit();
        if seat == Err(RoomError::SeatInUse) {
            // The same bot may have hung up a moment ago.
            sleep(HANDOVER_WAIT).await;
            seat = sit();
        }
        self.seat = Some((table.clone(), seat?));
        Ok(table.read(Table::listing))
    }

    pub fn act(&self, action: Move, profile: Profile) -> Result<(), RoomError> {
        let (room, seat) = self.seat.as_ref().ok_or(RoomError::NoQuestion)?;
        let is_own_and_waiting = |table: &LiveTable| {
            std::ptr::addr_eq(&**table, &**room) && table.read(Table::phase) == Phase::Waiting
        };
        if profile.delivery() == Delivery::AsReply
            && self.hosted.as_ref().is_some_and(is_own_and_waiting)
        {
            return Err(RoomError::NotStarted);
        }
        room.change(|room, context| room.act(*seat, action, context))
    }

    /// Returns the seat's last mail.
    pub fn leave_seat(&mut self, how: Move) -> Mail {
        self.seat.take().into_iter().for_each(|(room, seat)| room.leave(seat, how));
        self.mailbox().close_seat()
    }

    pub async fn host(&mut self, terms: Terms) -> Result<Listing, RoomError> {
        if let Some(table) = self.hosted_table().filter(|table| table.phase != Phase::Over) {
            return Err(RoomError::AlreadyHosting(table.code));
        }
        let table = self.hall.tables.open(terms, self.mailbox().clone()).await?;
        self.stop_hosting();
        Ok(self.hosted.insert(table).read(Table::listing))
    }

    pub fn hosted_table(&self) -> Option<Listing> {
        self.hosted.as_ref().map(|table| table.read(Table::listing))
    }

    pub fn start_table(&self) -> Result<(), RoomError> {
        let table = self.hosted.as_ref().ok_or(RoomError::NotTheHost)?;
        self.hall.store.require_up()?;
        table.change(Table::start)
    }

    pub fn stop_table(&self) -> Result<(), RoomError> {
        self.hosted.as_ref().ok_or(RoomError::NotTheHost)?.change(|table, _| table.stop())
    }

    /// Ends a table that has not started. One that has plays on.
    pub fn stop_hosting(&mut self) {
        let Some(table) = self.hosted.take() else { return };
        table.lose_host();
        table.change(|table, _| (table.phase() == Phase::Waiting).then(|| table.abort()));
    }

    /// Whether it has a seat in a room that is not over, or hosts one.
    pub fn waits_for_a_room(&self) -> bool {
        self.seat.iter().any(|(room, _)| room.read(Room::poll_timeout).is_some())
            || self.hosted.iter().any(|table| table.read(Table::phase) != Phase::Over)
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.leave_seat(Move::HangUp);
        self.stop_hosting();
    }
}
