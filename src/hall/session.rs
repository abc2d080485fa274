//! One client's place in the hall: its name, its seat and the table that it hosts.

use std::sync::{Arc, OnceLock};

use tokio::time::sleep;

use super::Hall;
use super::accounts::Identity;
use super::connections::Slot;
use super::duels::Applicant;
use super::live_room::Seat;
use super::mailbox::{Mail, Mailbox};
use super::queue::Receipt;
use super::tables::LiveTable;
use super::turns::Turns;
use crate::engine::GameId;
use crate::limits::{BUSY_SERVER, HANDOVER_WAIT, HOST_RETURN};
use crate::play::TableCode;
use crate::play::leaderboard::{Played, Record};
use crate::play::room::{Delivery, Listing, Move, Occupant, Phase, Room, RoomError, Table, Terms};
use crate::player::{Kind, PlayerRef};
use crate::protocol::Profile;
use crate::protocol::conversation::{MatchRequest, Wanted};

/// Dropping it gives all of those up, even in a panic.
pub struct Session {
    pub hall: Arc<Hall>,
    pub identity: Identity,
    /// Empty while it waits for an opponent.
    seat: Option<Arc<OnceLock<Seat>>>,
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
        let rating =
            self.hall.boards.rating(player, kind, table.read(Table::listing).terms.game).shown();
        let sit = || {
            let name = self.identity.name().ok_or(RoomError::NeedsName)?;
            let (occupant, pin) = (
                Occupant { player, name, kind, auto_ready, rating },
                Some(self.hall.accounts.pin(player)),
            );
            table.join(self.mailbox().clone(), pin, |table, context| table.join(occupant, context))
        };
        let mut seat = sit();
        if seat == Err(RoomError::SeatInUse) {
            // The same bot may have hung up a moment ago.
            sleep(HANDOVER_WAIT).await;
            seat = sit();
        }
        self.seat = Some(Arc::new(OnceLock::from((table.clone() as _, seat?))));
        Ok(table.read(Table::listing))
    }

    /// Seats it in a match, at once or when an opponent is found. Its mailbox is told either way.
    pub fn enter_match(
        &mut self,
        request: MatchRequest,
        profile: Profile,
    ) -> Result<(), RoomError> {
        let Hall { duels, accounts, boards, .. } = &*self.hall;
        let (MatchRequest { start, wanted, may_be_excused }, kind) = (request, profile.kind());
        let own =
            self.identity.player.filter(|it| it.1 == kind).map(|it| it.0).zip(self.identity.name());
        let applicant = Applicant {
            ticket: self.identity.slot.id,
            start,
            account: own.clone().map(|(player, name)| (player, name, accounts.pin(player))),
            kind,
            rating: own
                .as_ref()
                .map(|it| boards.rating(it.0, kind, start.game()))
                .unwrap_or_default(),
            may_be_excused,
            mailbox: self.mailbox().clone(),
            seat: Arc::default(),
        };
        let seat = applicant.seat.clone();
        self.mailbox().open_seat(profile.delivery());
        match (wanted, own) {
            (Wanted::House(bot, loaded), _) => duels.practise(applicant, bot, loaded),
            (Wanted::Ladder, Some((player, _))) => duels.enter_ladder(applicant, player),
            (Wanted::Named(name), Some(own)) => duels.challenge(applicant, own, name),
            (_, None) => return Err(RoomError::NeedsName),
        }
        self.seat = Some(seat);
        Ok(())
    }

    /// Ends a wait for an opponent, if there is one, with no match.
    pub fn stop_waiting(&self) {
        if self.is_waiting() {
            self.hall.duels.withdraw(self.identity.slot.id);
        }
    }

    /// Ends a wait on the ladder, if there is one, with a match against the house.
    pub fn hurry(&self) {
        self.hall.duels.hurry(self.identity.slot.id);
    }

    pub fn act(&self, action: Move, profile: Profile) -> Result<(), RoomError> {
        let Some((room, seat)) = self.seat() else {
            self.hurry();
            return Ok(());
        };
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

    /// The turns that its seat's notes must take, if any. Those of a large table do, and on a busy server
    /// those of every bot, so that a person's move never queues behind them all.
    pub fn crowd(&self, kind: Kind) -> Option<&Turns> {
        let is_crowded = self.seat()?.0.is_large()
            || kind == Kind::Bot && self.hall.connections.playing() > BUSY_SERVER;
        is_crowded.then_some(&self.hall.crowds)
    }

    /// Returns the seat's last mail.
    pub fn leave_seat(&mut self, how: Move) -> Mail {
        self.stop_waiting();
        if let Some((room, seat)) = self.seat() {
            room.leave(*seat, if self.hall.closing.is_cancelled() { Move::Drop } else { how });
        }
        self.seat = None;
        self.mailbox().close_seat()
    }

    pub async fn host(&mut self, terms: Terms) -> Result<Listing, RoomError> {
        if let Some(table) = self.hosted_table().filter(|table| table.phase != Phase::Over) {
            return Err(RoomError::AlreadyHosting(table.code));
        }
        let table = self.hall.tables.open(terms, self.mailbox().clone()).await?;
        self.stop_hosting();
        let listing = self.hosted.insert(table).read(Table::listing);
        if let Some(player) = self.locked_player() {
            // Whoever opens a new table has given up one that was waiting for their return.
            self.hall
                .tables
                .hosted_by(player)
                .iter()
                .filter(|it| !it.has_host())
                .for_each(end_if_waiting);
            self.hall.tables.name_host(listing.code, player);
        }
        Ok(listing)
    }

    pub fn hosted_table(&self) -> Option<Listing> {
        self.hosted.as_ref().map(|table| table.read(Table::listing))
    }

    pub fn start_table(&mut self) -> Result<(), RoomError> {
        let table = self.own_table()?;
        self.hall.store.require_up()?;
        table.change(Table::start)
    }

    pub fn stop_table(&mut self) -> Result<(), RoomError> {
        self.own_table()?.change(|table, _| table.stop())
    }

    /// Ends a table that has not started. One that has plays on.
    pub fn stop_hosting(&mut self) {
        self.hosted
            .take()
            .filter(|table| table.lose_host(self.mailbox()))
            .iter()
            .for_each(end_if_waiting);
    }

    /// As [`stop_hosting`](Self::stop_hosting), but a table waits a while for a locked name's return.
    pub fn hang_up_on_table(&mut self) {
        let Some(Listing { code, .. }) = self.hosted_table() else { return };
        self.locked_player()
            .into_iter()
            .for_each(|player| self.hall.tables.name_host(code, player));
        if !self.hall.tables.has_named_host(code) {
            return self.stop_hosting();
        }
        if let Some(table) = self.hosted.take().filter(|table| table.lose_host(self.mailbox())) {
            table.change(|table, context| table.expect_host(Some(context.now + HOST_RETURN)));
        }
    }

    /// The table that it hosts. If that is none or over, it takes over its locked name's newest.
    fn own_table(&mut self) -> Result<LiveTable, RoomError> {
        if self.hosted_table().is_none_or(|table| table.phase == Phase::Over)
            && let Some(table) =
                self.locked_player().and_then(|it| self.hall.tables.hosted_by(it).pop())
        {
            self.stop_hosting();
            table.take_host(self.mailbox());
            table.change(|table, _| table.expect_host(None));
            self.hosted = Some(table);
        }
        self.hosted.clone().ok_or(RoomError::NotTheHost)
    }

    pub fn locked_player(&self) -> Option<PlayerRef> {
        let (player, _) = self.identity.player?;
        self.hall.accounts.read(|all| all.get(player)?.secret.as_ref().map(|_| player))
    }

    /// Whether it waits for an opponent, has a seat in a room whose clock runs, or hosts one.
    pub fn waits_for_a_room(&self) -> bool {
        self.is_waiting()
            || self.seat().is_some_and(|(room, _)| room.read(Room::poll_timeout).is_some())
            || self.hosted.iter().any(|table| table.read(Table::phase) != Phase::Over)
    }

    fn seat(&self) -> Option<&Seat> {
        self.seat.as_ref()?.get()
    }

    fn is_waiting(&self) -> bool {
        self.seat.is_some() && self.seat().is_none()
    }
}

fn end_if_waiting(table: &LiveTable) {
    table.change(|table, _| (table.phase() == Phase::Waiting).then(|| table.abort()));
}

impl Drop for Session {
    fn drop(&mut self) {
        self.leave_seat(Move::HangUp);
        self.hang_up_on_table();
    }
}
