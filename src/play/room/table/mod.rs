//! A table: seats that play a fixed number of rounds together.
//!
//! A table is its `seating` and a `round`, which is either `shared_dice` or a `tournament`'s matches.
//! This file has what can be asked of a table, and `dealer` has what it does by itself.

mod dealer;
mod lateness;
#[cfg(test)]
mod lateness_tests;
mod round;
mod schedule;
#[cfg(test)]
mod schedule_tests;
mod seat;
mod seating;
mod shared_dice;
#[cfg(test)]
mod tests;
mod tournament;
#[cfg(test)]
mod tournament_tests;
mod view;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

use super::{
    Context, Listing, Move, NameList, News, Output, Phase, Room, RoomError, SeatId, SeatedPlayer,
    Standings, Terms,
};
use crate::limits::ANNOUNCEMENT_GAP;
use crate::play::TableCode;
use crate::play::replay::KeptMatch;
use crate::player::{Kind, Name, PlayerRef};
use round::Round;
use seat::Presence;
use seating::Seating;
pub use shared_dice::Answers;
pub use view::{Delay, SeatStatus, TableView};

#[derive(Clone, Debug)]
pub struct Table {
    code: TableCode,
    terms: Terms,
    seating: Seating,
    round: Round,
    /// The host has asked for the round in play to be the last.
    stopping: bool,
    /// The host has told the table not to wait for people who are away.
    is_sent_on: bool,
    /// Those who have joined since the last announcement.
    arrivals: NameList,
    deadline: Option<Instant>,
    /// When the clock runs out for the bots that are backed off.
    short_deadline: Option<Instant>,
    remind_at: Option<Instant>,
    /// When the table next stops waiting for a late bot.
    give_up_at: Option<Instant>,
    /// The earliest time for the next announcement of arrivals.
    announce_at: Instant,
    /// The opening, the start, or the last time that a round began or ended.
    active_at: Instant,
}

impl Table {
    pub fn new(code: TableCode, terms: Terms, now: Instant) -> Self {
        Self {
            code,
            terms,
            seating: Seating::new(now),
            round: Round::new(terms),
            stopping: false,
            is_sent_on: false,
            arrivals: NameList::default(),
            deadline: None,
            short_deadline: None,
            remind_at: None,
            give_up_at: None,
            announce_at: now,
            active_at: now,
        }
    }

    /// A table that has ended, and is known only by the standings that were stored.
    pub fn from_standings(standings: Standings, now: Instant) -> Self {
        let mut table = Self::new(standings.code, standings.terms, now);
        table.seating.phase = Phase::Over;
        table.seating.standings = Arc::new(standings).into();
        table
    }

    pub fn listing(&self) -> Listing {
        let Seating { present, phase, .. } = self.seating;
        Listing {
            code: self.code,
            terms: self.terms,
            seats: present,
            phase,
            is_stopping: self.stopping,
        }
    }

    pub fn phase(&self) -> Phase {
        self.seating.phase
    }

    pub fn standings(&self) -> Arc<Standings> {
        let work_out = || {
            let seats = self.seating.seats.iter().filter(|seat| !seat.removed);
            let seats = seats.map(|it| it.standing(self.seating.played, self.terms.game)).collect();
            let standings = Standings::new(self.code, self.terms, self.seating.played, seats);
            Arc::new(standings.with_leaders_match(self.leaders_match().map(|it| it.id)))
        };
        self.seating.standings.get_or_init(work_out).clone()
    }

    pub fn leaders_match(&self) -> Option<&KeptMatch<PlayerRef>> {
        let Round::Matches(matches) = &self.round else { return None };
        matches.leaders_match.as_ref().map(|it| &*it.0)
    }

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

    fn announce_arrivals(&mut self, now: Instant) {
        self.announce_at = now + ANNOUNCEMENT_GAP;
        let who = std::mem::take(&mut self.arrivals);
        if who.count > 0 {
            self.seating.announce(News::Joined { who, seats: self.seating.present });
        }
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
