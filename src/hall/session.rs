//! One client's place in the hall: its name, its seat and the table that it hosts.

use std::sync::{Arc, OnceLock};

use tokio::time::sleep;

use super::accounts::Identity;
use super::connections::Slot;
use super::duels::WaitingPlayer;
use super::live_room::SeatHandle;
use super::mailbox::{Mail, Mailbox};
use super::queue::Receipt;
use super::tables::LiveTable;
use super::turns::Turns;
use super::{Hall, Purpose};
use crate::engine::{GameId, HouseBot};
use crate::limits::{BUSY_SERVER, HANDOVER_WAIT};
use crate::play::TableCode;
use crate::play::leaderboard::{Played, Record};
use crate::play::room::{
    Delivery, Listing, Move, Phase, Room, RoomError, SeatedPlayer, Table, Terms,
};
use crate::player::{Kind, LoginError, LoginOutcome, Name, PlayerRef, Secret};
use crate::protocol::command::Credentials;
use crate::protocol::conversation::{MatchRequest, Wanted};
use crate::protocol::page::HallState;
use crate::protocol::{ByeReason, Profile, Refusal, Voice};

/// Dropping a session gives up the name, the seat and the table, even in a panic.
pub struct Session {
    pub hall: Arc<Hall>,
    pub identity: Identity,
    /// The cell is empty while the client waits for an opponent.
    seat: Option<Arc<OnceLock<SeatHandle>>>,
    /// The table that this client last opened or took over.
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

    pub async fn log_in(
        &mut self,
        credentials: &Credentials,
        kind: Kind,
    ) -> Result<(Name, LoginOutcome), LoginError> {
        if let Some(player) = self.abandoned(&credentials.name).await {
            self.identity.claim(player);
        }
        let login = self.identity.log_in(credentials, kind).await?;
        self.put_table_in_own_name();
        Ok(login)
    }

    pub async fn change_secret(&mut self, secret: &Secret) -> Result<(), LoginError> {
        self.identity.change_secret(secret).await?;
        self.put_table_in_own_name();
        Ok(())
    }

    /// A table belongs to the first locked name that its host holds, whenever that comes about.
    fn put_table_in_own_name(&self) {
        if let Some(table) = &self.hosted {
            let player = self.locked_player();
            table.with_host(|host| host.player = host.player.or(player));
        }
    }

    /// An open name that nobody uses, and that is stored only for its practice matches. Without
    /// those it would have been forgotten, so whoever takes it next may lock it as a new one.
    async fn abandoned(&self, name: &Name) -> Option<PlayerRef> {
        let (player, id) = self.hall.accounts.unused_open_name(name)?;
        let careers = self.hall.boards.careers(player);
        if careers.iter().any(|career| career.record(None).rounds > 0) {
            return None;
        }
        let has_records = self.hall.reader.read(Purpose::Login, id, move |it| it.has_records(id));
        (!has_records.await.ok()?).then_some(player)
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
        // Such a seat never asks for a round, so a store that is down has to refuse it here.
        if auto_ready {
            self.hall.store.require_up()?;
        }
        self.mailbox().open_seat(profile.delivery());
        let rating = self.hall.boards.rating(player, kind, table.listing().terms.game).shown();
        let sit = || {
            let name = self.identity.name().ok_or(RoomError::NeedsName)?;
            let seated = SeatedPlayer { player, name, kind, auto_ready, rating };
            let pin = Some(self.hall.accounts.pin(player));
            table.join(self.mailbox().clone(), pin, |table, context| table.join(seated, context))
        };
        let mut seat = sit();
        if seat == Err(RoomError::SeatInUse) {
            self.dismiss_from_seat(code, kind);
            // The other connection needs a moment to leave, whether it hung up or was dismissed.
            sleep(HANDOVER_WAIT).await;
            seat = sit();
        }
        self.seat = Some(Arc::new(OnceLock::from((table.clone() as _, seat?))));
        self.mailbox().set_table(code);
        Ok(table.listing())
    }

    /// A locked name's secret takes its seat from any other connection, since that one may be dead.
    fn dismiss_from_seat(&self, code: TableCode, kind: Kind) {
        let name = self.locked_player().and(self.identity.name());
        let holders = name.and_then(|name| self.hall.accounts.connections_of(&name));
        for other in holders.into_iter().flat_map(|(_, connections)| connections) {
            if other.kind == kind && other.mailbox.is_seated_at(code) {
                other.mailbox.dismiss(ByeReason::SeatTaken);
            }
        }
    }

    /// Seats the client in a match, at once or when an opponent is found. Its mailbox is told either way.
    pub fn enter_match(&mut self, request: MatchRequest, profile: Profile) -> Result<(), Refusal> {
        let Hall { duels, arena, accounts, boards, .. } = &*self.hall;
        let (MatchRequest { start, wanted, may_be_excused, learner }, kind) =
            (request, profile.kind());
        let own =
            self.identity.player.filter(|it| it.1 == kind).map(|it| it.0).zip(self.identity.name());
        let client = WaitingPlayer {
            ticket: self.identity.slot.id,
            start,
            account: own.clone().map(|(player, name)| (player, name, accounts.pin(player))),
            kind,
            rating: own
                .as_ref()
                .map(|it| boards.rating(it.0, kind, start.game()))
                .unwrap_or_default(),
            may_be_excused,
            learner,
            is_page: profile.voice == Voice::Page,
            mailbox: self.mailbox().clone(),
            seat: Arc::default(),
        };
        let seat = client.seat.clone();
        self.mailbox().open_seat(profile.delivery());
        match (wanted, own) {
            (Wanted::House(bot, loaded), _) => duels.practise(client, bot, loaded),
            (Wanted::Ladder, Some((player, _))) => {
                let wins = || boards.careers(player)[kind as usize].record(Some(start.game())).wins;
                let is_bot = profile.voice == Voice::Bot;
                duels.enter_ladder(
                    client,
                    player,
                    if is_bot { HouseBot::Shark } else { HouseBot::for_a_person(wins()) },
                )
            }
            (Wanted::Named(name), Some(own)) => duels.challenge(client, own, name)?,
            (Wanted::Arena(number), Some(_)) if let Some(arena) = arena.get() => {
                arena.enter(client, number)
            }
            _ => return Err(RoomError::NeedsName.into()),
        }
        self.seat = Some(seat);
        Ok(())
    }

    /// Ends a wait for an opponent, if there is one, with no match.
    pub fn stop_waiting(&self) {
        match self.hall.arena.get() {
            _ if !self.is_waiting() => {}
            Some(arena) => arena.withdraw(self.identity.slot.id),
            None => self.hall.duels.withdraw(self.identity.slot.id),
        }
    }

    pub fn decline(&self, challenge: u64) {
        if let Some(name) = self.identity.name() {
            self.hall.duels.decline(&name, challenge);
        }
    }

    /// Ends a wait on the ladder, if there is one, with a match against the house.
    pub fn play_house_now(&self) {
        self.hall.duels.play_house_now(self.identity.slot.id);
    }

    pub fn act(&self, action: Move, profile: Profile) -> Result<(), RoomError> {
        let Some((room, seat)) = self.seat() else {
            self.play_house_now();
            return Ok(());
        };
        if profile.delivery() == Delivery::AsReply
            && let Some(table) = &self.hosted
            && self.is_seated_at(table)
            && table.read(Table::phase) == Phase::Waiting
        {
            return Err(RoomError::NotStarted);
        }
        room.change(|room, context| room.act(*seat, action, context))
    }

    /// The queue in which this seat waits before it is sent its notes, if any. Seats at a large table
    /// wait, and so does every bot on a busy server, so that a person never queues behind them all.
    pub fn turn_queue(&self, kind: Kind) -> Option<&Turns> {
        let must_queue = self.seat()?.0.is_large()
            || kind == Kind::Bot && self.hall.connections.playing() > BUSY_SERVER;
        must_queue.then_some(&self.hall.seat_turns)
    }

    /// Returns the seat's last mail.
    pub fn leave_seat(&mut self, how: Move) -> Mail {
        self.stop_waiting();
        if let Some((room, seat)) = self.seat() {
            room.leave(*seat, if self.hall.closing.is_cancelled() { Move::Abort } else { how });
        }
        self.seat = None;
        self.mailbox().close_seat()
    }

    pub async fn host(&mut self, terms: Terms) -> Result<Listing, RoomError> {
        if let Some(table) = self.hosted_table().filter(|table| table.phase != Phase::Over) {
            return Err(RoomError::AlreadyHosting(table.code));
        }
        if !self.hall.new_tables.lock().take(self.identity.slot.source) {
            return Err(RoomError::TooManyNewTables);
        }
        let table = self.hall.tables.open(terms, self.mailbox().clone()).await?;
        self.stop_hosting();
        let player = self.locked_player();
        // Whoever opens a new table has given up one that was waiting for their return.
        for old in self.hall.tables.hosted_by(player) {
            if old.with_host(|host| host.mailbox.is_none()) {
                old.change(|table, _| table.cancel());
            }
        }
        table.with_host(|host| host.player = player);
        Ok(self.hosted.insert(table).listing())
    }

    /// The table that this client hosts, which may be over. It costs the same at any size of table.
    pub fn hosted_table(&self) -> Option<Listing> {
        self.hosted.as_ref().map(|table| table.listing())
    }

    pub fn hall_state(&self) -> HallState {
        let (duels, ticket) = (&self.hall.duels, self.identity.slot.id);
        let challenges = self.identity.name().map(|name| duels.challenges_to(&name, ticket));
        HallState {
            is_locked: self.locked_player().is_some(),
            can_lock: self.identity.can_lock(),
            hosted: self.hosted_table().map(|table| table.code),
            is_stopping: self.hosted_table().is_some_and(|table| table.is_stopping),
            challenges: challenges.unwrap_or_default(),
        }
    }

    pub fn start_table(&mut self) -> Result<(), RoomError> {
        let table = self.own_table()?;
        self.hall.store.require_up()?;
        table.change(Table::start)
    }

    pub fn stop_table(&mut self) -> Result<(), RoomError> {
        self.own_table()?.change(|table, _| table.stop())
    }

    pub fn remove_from_table(&mut self, name: &Name) -> Result<(), RoomError> {
        self.own_table()?.change(|table, context| table.remove(name, context))
    }

    /// Ends a table that has not started. One that has plays on.
    pub fn stop_hosting(&mut self) {
        if let Some(table) = self.hosted.take()
            && table.with_host(|host| host.leave(self.mailbox()))
        {
            table.change(|table, _| table.cancel());
        }
    }

    /// As [`stop_hosting`](Self::stop_hosting), but a table waits a while for a locked name's return.
    pub fn hang_up_on_table(&mut self) {
        // The admin may have locked the name, which is then why the host is leaving.
        self.put_table_in_own_name();
        if let Some(table) = self.hosted.take()
            && table.with_host(|host| host.hang_up(self.mailbox()))
        {
            table.change(|table, _| table.cancel());
        }
    }

    /// The table that this client hosts. If that is none or over, it takes over its locked name's newest.
    pub fn own_table(&mut self) -> Result<LiveTable, RoomError> {
        if !self.is_hosting()
            && let Some(table) = self.hall.tables.hosted_by(self.locked_player()).pop()
        {
            self.stop_hosting();
            let is_seated = self.is_seated_at(&table);
            table.with_host(|host| host.take_over(self.mailbox(), is_seated));
            self.hosted = Some(table);
        }
        self.hosted.clone().ok_or(RoomError::NotTheHost)
    }

    pub fn locked_player(&self) -> Option<PlayerRef> {
        let (player, _) = self.identity.player?;
        self.hall.accounts.read(|all| all.get(player)?.secret.as_ref().map(|_| player))
    }

    /// Whether the client waits for an opponent, has a seat in a room whose clock runs, or hosts one.
    pub fn waits_for_a_room(&self) -> bool {
        self.is_waiting()
            || self.seat().is_some_and(|(room, _)| room.read(Room::poll_timeout).is_some())
            || self.is_hosting()
    }

    fn is_hosting(&self) -> bool {
        self.hosted_table().is_some_and(|table| table.phase != Phase::Over)
    }

    fn is_seated_at(&self, table: &LiveTable) -> bool {
        self.seat().is_some_and(|(room, _)| std::ptr::addr_eq(&**table, &**room))
    }

    fn seat(&self) -> Option<&SeatHandle> {
        self.seat.as_ref()?.get()
    }

    fn is_waiting(&self) -> bool {
        self.seat.is_some() && self.seat().is_none()
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.leave_seat(Move::HangUp);
        self.hang_up_on_table();
    }
}
