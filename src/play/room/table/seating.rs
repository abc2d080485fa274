//! What both kinds of round work on: the seats, whom the table waits for, and what it has to tell.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

use super::seat::{Presence, Seat};
use crate::limits::TABLE_SEATS;
use crate::play::room::{
    Audience, News, Note, Output, Phase, RoomError, SeatId, SeatedPlayer, Standings,
};
use crate::player::PlayerRef;

#[derive(Clone, Debug)]
pub struct Seating {
    /// A change to a seat goes through [`change`](Self::change), or else is followed by
    /// [`enter`](Self::enter), so that the counts and the times stay right.
    pub seats: Vec<Seat>,
    pub phase: Phase,
    /// Rounds finished.
    pub played: u32,
    /// The seats that the phase waits for, counted so that an answer costs the same at any size of table.
    pub awaited: usize,
    /// The seats that have not been left.
    pub present: usize,
    /// Kept until they change.
    pub standings: OnceCell<Arc<Standings>>,
    pub outputs: VecDeque<Output>,
    /// The players who may not sit again.
    pub barred: Vec<PlayerRef>,
    /// The time of the call that is being handled.
    pub now: Instant,
}

impl Seating {
    pub fn new(now: Instant) -> Self {
        let (seats, phase, standings, outputs, barred) = Default::default();
        Self { seats, phase, played: 0, awaited: 0, present: 0, standings, outputs, barred, now }
    }

    /// The number of the round in play, or of the one to come.
    pub fn round(&self) -> u32 {
        self.played + 1
    }

    /// Gives a new seat, or gives one back.
    pub fn sit(&mut self, seated: SeatedPlayer) -> Result<SeatId, RoomError> {
        if self.barred.contains(&seated.player) {
            return Err(RoomError::Removed);
        }
        let is_own =
            |seat: &Seat| (seat.seated.player, seat.seated.kind) == (seated.player, seated.kind);
        let id = match self.seats.iter().position(is_own) {
            Some(id) if self.seats[id].presence == Presence::Gone => id,
            Some(_) => return Err(RoomError::SeatInUse),
            None => self.new_seat(&seated)?,
        };
        self.standings_changed();
        self.change(id, |seat| seat.sit(seated));
        Ok(id)
    }

    pub fn vacate(&mut self, id: SeatId) {
        self.seats[id].removed |= self.phase == Phase::Waiting;
        self.change(id, |seat| seat.presence = Presence::Gone);
        if self.phase != Phase::Over {
            self.standings_changed();
        }
    }

    /// Has no effect on a player who has never had a seat.
    pub fn bar(&mut self, player: PlayerRef) {
        if self.any(|seat| seat.seated.player == player) && !self.barred.contains(&player) {
            self.barred.push(player);
        }
    }

    pub fn change<T>(&mut self, id: SeatId, change: impl FnOnce(&mut Seat) -> T) -> T {
        self.awaited -= usize::from(self.awaits(&self.seats[id]));
        self.present -= usize::from(self.seats[id].presence != Presence::Gone);
        let value = change(&mut self.seats[id]);
        self.count_wait(id);
        self.present += usize::from(self.seats[id].presence != Presence::Gone);
        value
    }

    pub fn enter(&mut self, phase: Phase) {
        (self.phase, self.awaited) = (phase, 0);
        (0..self.seats.len()).for_each(|id| self.count_wait(id));
    }

    fn count_wait(&mut self, id: SeatId) {
        let is_awaited = self.awaits(&self.seats[id]);
        self.awaited += usize::from(is_awaited);
        self.seats[id].set_awaited(is_awaited, self.now);
    }

    pub fn awaits(&self, seat: &Seat) -> bool {
        match self.phase {
            Phase::Gathering => match seat.presence {
                Presence::Late { missed_round, .. } => self.played >= missed_round,
                other => other == Presence::Expected,
            },
            Phase::Asking => seat.holds_up_the_round(),
            Phase::Waiting | Phase::Over => false,
        }
    }

    pub fn any(&self, is_wanted: impl Fn(&Seat) -> bool) -> bool {
        self.seats.iter().any(is_wanted)
    }

    pub fn standings_changed(&mut self) {
        self.standings.take();
        self.outputs.push_back(Output::Save);
    }

    pub fn tell(&mut self, id: SeatId, note: Note) {
        self.outputs.push_back(Output::Tell(Audience::Seat(id), note));
    }

    pub fn announce(&mut self, news: News) {
        self.outputs.push_back(Output::Tell(Audience::Everyone, news.into()));
    }

    /// At a full table, a seat that was left without a round is given to the newcomer.
    fn new_seat(&mut self, seated: &SeatedPlayer) -> Result<SeatId, RoomError> {
        if self.seats.len() < TABLE_SEATS {
            self.seats.push(Seat::new(seated.clone(), self.seats.len()));
            return Ok(self.seats.len() - 1);
        }
        // A client that was removed may still be connected to its seat.
        let is_free = |seat: &Seat| seat.is_spare() && !self.barred.contains(&seat.seated.player);
        let id = self.seats.iter().position(is_free).ok_or(RoomError::Full)?;
        self.seats[id] = Seat::new(seated.clone(), id);
        for seat in &mut self.seats {
            seat.forget_opponent(id);
        }
        Ok(id)
    }
}
