//! One client's place in the hall: its name, its seat and the table that it hosts.

mod hosting;
mod storing;

use std::sync::{Arc, OnceLock};

use tokio::time::{Instant, sleep};

use super::accounts::Identity;
use super::clients::connections::Slot;
use super::clients::mailbox::{HeldNotes, Mailbox};
use super::rooms::duels::WaitingPlayer;
use super::rooms::live_room::SeatHandle;
use super::rooms::tables::LiveTable;
use super::{Hall, Purpose};
use crate::engine::{GameId, HouseBot};
use crate::limits::{BUSY_SERVER, HANDOVER_WAIT, PERSONS_PAUSE};
use crate::play::TableCode;
use crate::play::leaderboard::Rating;
use crate::play::pairing::Ending;
use crate::play::room::{Delivery, Listing, Move, Phase, Room, RoomError, SeatedPlayer, Table};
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

    /// The client's player, if it holds the name as this kind. After a refused `bot`, the name is
    /// still held as a person's.
    pub fn player(&self, kind: Kind) -> Option<PlayerRef> {
        self.identity.player.and_then(|(player, held_as)| (held_as == kind).then_some(player))
    }

    pub fn rating(&self, kind: Kind, game: GameId) -> Rating {
        let rating = |player| self.hall.boards.rating(player, kind, game);
        self.player(kind).map(rating).unwrap_or_default()
    }

    pub async fn join(&mut self, code: TableCode, profile: Profile) -> Result<Listing, RoomError> {
        let kind = profile.kind();
        let player = self.player(kind).ok_or(RoomError::NeedsName)?;
        let table = self.hall.tables.live(code).ok_or(RoomError::NoSuchTable)?;
        let auto_ready = profile.delivery() == Delivery::AtOnce;
        // Such a seat never asks for a round, so a store that is down has to refuse it here.
        if auto_ready {
            self.hall.store.require_up()?;
        }
        self.mailbox().open_seat(profile.delivery());
        let rating = self.rating(kind, table.listing().terms.game).shown();
        let sit = || {
            let name = self.identity.name().ok_or(RoomError::NeedsName)?;
            let seated = SeatedPlayer { player, name, kind, auto_ready, rating };
            let pin = self.hall.accounts.pin(player);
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
        *self.mailbox().card.table.lock() = Some(code);
        Ok(table.listing())
    }

    /// A locked name's secret takes its seat from any other connection, since that one may be dead.
    fn dismiss_from_seat(&self, code: TableCode, kind: Kind) {
        let name = self.locked_player().and(self.identity.name());
        let holders = name.and_then(|name| self.hall.accounts.connections_of(&name));
        for other in holders.into_iter().flat_map(|(_, connections)| connections) {
            if other.kind == kind && *other.mailbox.card.table.lock() == Some(code) {
                other.mailbox.dismiss(ByeReason::SeatTaken);
            }
        }
    }

    /// Seats the client in a match, at once or when an opponent is found. Its mailbox is told either way.
    pub fn enter_match(&mut self, request: MatchRequest, profile: Profile) -> Result<(), Refusal> {
        let Hall { duels, arena, accounts, boards, .. } = &*self.hall;
        let (MatchRequest { start, wanted, may_be_excused }, kind) = (request, profile.kind());
        let (player, name) =
            self.player(kind).zip(self.identity.name()).ok_or(RoomError::NeedsName)?;
        let client = WaitingPlayer {
            ticket: self.identity.slot.id,
            start,
            player,
            name,
            pin: accounts.pin(player),
            kind,
            rating: self.rating(kind, start.game()),
            may_be_excused,
            is_page: profile.voice == Voice::Page,
            mailbox: self.mailbox().clone(),
            seat: Arc::default(),
        };
        let seat = client.seat.clone();
        self.mailbox().open_seat(profile.delivery());
        match wanted {
            Wanted::Ladder if profile.voice == Voice::Bot => {
                duels.enter_ladder(client, HouseBot::Shark)
            }
            Wanted::Ladder => {
                let wins = boards.careers(player)[kind as usize].record(Some(start.game())).wins;
                duels.enter_ladder(client, HouseBot::for_a_person(wins))
            }
            Wanted::Named(name) => duels.challenge(client, name)?,
            Wanted::Arena(number) => arena.get().ok_or(RoomError::NeedsName)?.enter(client, number),
        }
        self.seat = Some(seat);
        Ok(())
    }

    /// Ends a wait for an opponent with no match, and says whether there was such a wait.
    pub fn stop_waiting(&self, why: Ending) -> bool {
        match self.hall.arena.get() {
            _ if !self.is_waiting() => return false,
            Some(arena) => arena.withdraw(self.identity.slot.id),
            None => self.hall.duels.withdraw(self.identity.slot.id, why),
        }
        true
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

    /// Seats at a large table go on a few at a time, so that nobody waits behind them all. So do the
    /// bots of a busy server, for as long as people are playing too.
    pub async fn give_way_if_in_a_crowd(&self, kind: Kind) {
        let Hall { connections, people_play_until, turnstile, .. } = &*self.hall;
        if kind == Kind::Human {
            *people_play_until.lock() = Instant::now() + PERSONS_PAUSE;
        }
        let holds_up_people = kind == Kind::Bot
            && connections.playing() > BUSY_SERVER
            && Instant::now() < *people_play_until.lock();
        if holds_up_people || self.seat().is_some_and(|(room, _)| room.is_large()) {
            turnstile.pass().await;
        }
    }

    /// Returns the seat's last notes.
    pub fn leave_seat(&mut self, how: Move) -> HeldNotes {
        self.stop_waiting(if how == Move::Leave {
            Ending::Withdrawn
        } else {
            Ending::ChallengerGone
        });
        if let Some((room, seat)) = self.seat() {
            room.leave(*seat, if self.hall.closing.is_cancelled() { Move::Abort } else { how });
        }
        self.seat = None;
        self.mailbox().close_seat()
    }

    pub fn hall_state(&self) -> HallState {
        let (duels, ticket) = (&self.hall.duels, self.identity.slot.id);
        let challenges = self.identity.name().map(|name| duels.challenges_to(&name, ticket));
        HallState {
            is_locked: self.locked_player().is_some(),
            can_lock: self.identity.can_lock(),
            hosted: self.hosted_table().map(|table| table.code),
            is_stopping: self.hosted_table().is_some_and(|table| table.is_stopping),
            seat_elsewhere: self.seat_elsewhere(),
            challenges: challenges.unwrap_or_default(),
        }
    }

    fn seat_elsewhere(&self) -> Option<TableCode> {
        let (_, connections) = self.hall.accounts.connections_of(&self.identity.name()?)?;
        let others = connections
            .iter()
            .filter(|it| it.kind == Kind::Human && !Arc::ptr_eq(&it.mailbox, self.mailbox()));
        let mut codes = others.filter_map(|other| *other.mailbox.card.table.lock());
        codes.find(|code| {
            self.hall
                .tables
                .live(*code)
                .is_some_and(|table| table.read(Table::phase) != Phase::Over)
        })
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
