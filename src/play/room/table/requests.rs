//! What the seats, the host and the admin can ask of a table.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

use super::seat::Presence;
use super::state::Table;
use crate::play::room::{
    Context, Move, News, Output, Phase, Room, RoomError, SeatId, SeatedPlayer, Standings,
};
use crate::player::{Kind, Name, PlayerRef};

impl Table {
    /// Takes a new seat, or takes one back.
    pub fn join(
        &mut self,
        seated: SeatedPlayer,
        context: &mut Context<'_>,
    ) -> Result<SeatId, RoomError> {
        if self.phase() == Phase::Over {
            return Err(RoomError::Over);
        }
        self.seating.now = context.now;
        let id = self.seating.sit(seated)?;
        self.arrivals.add(&self.seating.seats[id].seated);
        if context.now >= self.announce_at {
            self.announce_arrivals(context.now);
        }
        self.proceed(context);
        Ok(id)
    }

    /// Starts the table, or lets one that is waiting for people play on without them.
    pub fn start(&mut self, context: &mut Context<'_>) -> Result<(), RoomError> {
        self.seating.now = context.now;
        match self.seating.phase {
            Phase::Waiting if self.seating.present == 0 => return Err(RoomError::NoSeats),
            Phase::Waiting => {}
            Phase::Over => return Err(RoomError::Over),
            Phase::Gathering if self.waits_for_people() => {
                self.is_sent_on = true;
                self.proceed(context);
                return Ok(());
            }
            _ => return Err(RoomError::Started),
        }
        self.active_at = context.now;
        self.announce_arrivals(context.now);
        self.wait_in(Phase::Gathering, context.now);
        self.proceed(context);
        Ok(())
    }

    /// Ends the table after the round in play, or at once if there is none.
    pub fn stop(&mut self) -> Result<(), RoomError> {
        match self.seating.phase {
            Phase::Over => return Err(RoomError::Over),
            Phase::Asking => self.stopping = true,
            Phase::Waiting | Phase::Gathering => self.end(),
        }
        Ok(())
    }

    /// Ends the table now. Open rounds count for nothing.
    pub fn abort(&mut self) {
        if self.phase() != Phase::Over {
            for seat in &mut self.seating.seats {
                (seat.play, seat.in_match) = (None, None);
            }
            self.end();
        }
    }

    /// Ends the table if it has not started.
    pub fn cancel(&mut self) {
        if self.phase() == Phase::Waiting {
            self.end();
        }
    }

    /// Gives up a name's seats for good, as if it had hung up. Its results stay in the standings.
    pub fn remove(&mut self, name: &Name, context: &mut Context<'_>) -> Result<(), RoomError> {
        if self.phase() == Phase::Over {
            return Err(RoomError::Over);
        }
        self.seating.now = context.now;
        let seats = &self.seating.seats;
        let own: Vec<_> = (0..seats.len()).filter(|id| seats[*id].seated.name == *name).collect();
        if own.is_empty() {
            return Err(RoomError::NoSuchSeat);
        }
        for id in own {
            let seat = &self.seating.seats[id];
            let listens = seat.listens();
            self.seating.bar(seat.seated.player);
            self.leave(id, Move::HangUp, context);
            if listens {
                self.seating.tell(id, News::Removed(self.code).into());
            }
        }
        self.proceed(context);
        Ok(())
    }

    /// Keeps a player who has had a seat from taking it again, once they have left it.
    pub fn bar(&mut self, player: PlayerRef) {
        self.seating.bar(player);
    }

    /// Follows the admin's renaming of a player, or with `None` their removal.
    pub fn relabel(&mut self, player: PlayerRef, name: Option<&Name>) {
        for id in 0..self.seating.seats.len() {
            let seat = &mut self.seating.seats[id];
            match name {
                _ if seat.seated.player != player => continue,
                Some(name) => seat.seated.name = name.clone(),
                None => seat.removed = true,
            }
            self.seating.standings_changed();
        }
    }

    fn leave(&mut self, id: SeatId, how: Move, context: &mut Context<'_>) {
        let round = self.seating.round();
        self.seating.seats[id].note_leaving(round, context.now);
        let _ = self.round.act(id, how, &mut self.seating, context);
        self.seating.vacate(id);
        self.round.shrink(&self.seating);
    }

    fn ready(&mut self, id: SeatId, presence: Presence) -> Result<(), RoomError> {
        // Only a client that was removed still asks from a seat that is gone.
        if self.seating.seats[id].presence == Presence::Gone {
            if presence == Presence::Ready {
                self.seating.tell(id, News::Removed(self.code).into());
            }
            return Ok(());
        }
        if self.seating.seats[id].holds_up_the_round() {
            return Err(RoomError::QuestionOpen);
        }
        self.seating.change(id, |seat| seat.presence = presence);
        if self.phase() == Phase::Over && presence == Presence::Ready {
            self.seating.tell(id, News::Over(self.standings()).into());
        }
        Ok(())
    }
}

impl Room for Table {
    fn act(
        &mut self,
        id: SeatId,
        action: Move,
        context: &mut Context<'_>,
    ) -> Result<(), RoomError> {
        self.seating.now = context.now;
        let answer = match action {
            Move::Ready => self.ready(id, Presence::Ready),
            Move::Resume => self.ready(id, Presence::Expected),
            Move::Answer(_) | Move::Act(_) => {
                self.round.act(id, action, &mut self.seating, context)
            }
            Move::Leave | Move::HangUp | Move::Abort => {
                self.leave(id, action, context);
                Ok(())
            }
        };
        // An answer that is refused for being late has ended its match.
        if answer.is_ok() || self.seating.awaited == 0 {
            self.proceed(context);
        }
        answer?;
        let seat = &self.seating.seats[id];
        if self.phase() == Phase::Asking && seat.seated.kind == Kind::Human && seat.choice.is_some()
        {
            self.seating.tell(id, self.waiting(context.now).into());
        }
        Ok(())
    }

    fn tick(&mut self, context: &mut Context<'_>) {
        self.seating.now = context.now;
        self.run_clock(context);
    }

    fn standings(&self) -> Option<Arc<Standings>> {
        Some(Table::standings(self))
    }

    fn outputs(&mut self) -> &mut VecDeque<Output> {
        &mut self.seating.outputs
    }

    fn poll_timeout(&self) -> Option<Instant> {
        let Self { deadline, short_deadline, remind_at, give_up_at, announce_at, .. } = *self;
        let announcement = (self.arrivals.count > 0).then_some(announce_at);
        let (expiry, alarm) = (self.expiry(), self.round.alarm());
        let times = [deadline, short_deadline, remind_at, give_up_at, announcement, expiry, alarm];
        times.into_iter().flatten().min().filter(|_| self.phase() != Phase::Over)
    }
}
