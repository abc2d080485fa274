//! A table: everybody gets the same dice, for a fixed number of rounds.
//!
//! Each seat runs the same engine as solo play, and the table only shares the draws. This file has
//! what can be asked of it, and `dealer` has what it does by itself. At a table of a duel, a round is
//! a set of matches instead: see `tournament`.

mod dealer;
mod lateness;
mod schedule;
mod seat;

#[cfg(test)]
mod tests;
mod tournament;
#[cfg(test)]
mod tournament_tests;
mod view;

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

use rand::Rng;

use super::{
    Audience, Context, Listing, Move, NameList, News, Note, Occupant, Output, Phase, Room,
    RoomError, SeatId, Standings, Terms,
};
use crate::engine::{Answer, Event, Game, Outcome, Question, Step};
use crate::limits::{ANNOUNCEMENT_GAP, TABLE_SEATS};
use crate::play::TableCode;
use crate::play::leaderboard::{Played, ScoredRound};
use crate::play::replay::KeptMatch;
use crate::player::{Kind, Name, PlayerRef};
use seat::{Presence, Seat};
pub use view::{Answers, SeatStatus, TableView};

#[derive(Clone, Debug)]
pub struct Table {
    code: TableCode,
    terms: Terms,
    phase: Phase,
    seats: Vec<Seat>,
    /// Rounds finished.
    played: u32,
    stopping: bool,
    /// The host has told it not to wait for people who are away.
    is_sent_on: bool,
    /// Kept until they change.
    standings: OnceCell<Arc<Standings>>,
    /// What the seats that are still rolling have been asked. With the same dice it is the same for all.
    question: Option<Question>,
    /// The seats that the present phase waits for, counted so that an answer costs the same at a
    /// table of any size.
    awaited: usize,
    deadline: Option<Instant>,
    remind_at: Option<Instant>,
    /// When it next stops waiting for a late bot.
    give_up_at: Option<Instant>,
    /// The opening, the start, or the last time that a round began or ended.
    active_at: Instant,
    /// Those who have joined since the last announcement, and the earliest time for the next.
    arrivals: (NameList, Instant),

    /// The draws of the round in play, and of the one before.
    draws: [Vec<Event>; 2],
    /// How the seats answered the closed questions of those two rounds.
    answers: [Vec<Answers>; 2],
    matches: tournament::Matches,
    leaders_match: Option<(KeptMatch<PlayerRef>, [SeatId; 2])>,
    /// The final standings, once there are any.
    last_news: Option<Note>,
    outputs: VecDeque<Output>,
}

impl Table {
    pub fn new(code: TableCode, terms: Terms, now: Instant) -> Self {
        Self {
            code,
            terms,
            phase: Phase::Waiting,
            seats: Vec::new(),
            played: 0,
            stopping: false,
            is_sent_on: false,
            standings: OnceCell::new(),
            give_up_at: None,
            question: None,
            awaited: 0,
            deadline: None,
            remind_at: None,
            active_at: now,
            arrivals: (NameList::default(), now),

            draws: Default::default(),
            answers: Default::default(),
            leaders_match: None,
            matches: tournament::Matches::default(),
            last_news: None,
            outputs: VecDeque::new(),
        }
    }

    pub fn listing(&self) -> Listing {
        Listing { code: self.code, terms: self.terms, seats: self.present(), phase: self.phase }
    }

    pub fn phase(&self) -> Phase {
        self.phase
    }

    pub fn standings(&self) -> Arc<Standings> {
        let work_out = || {
            let seats = self.seats.iter().filter(|seat| !seat.removed);
            let seats = seats.map(|it| it.standing(self.played, self.terms.game)).collect();
            let standings = Standings::new(self.code, self.terms, self.played, seats);
            Arc::new(standings.with_leaders_match(self.leaders_match().map(|it| it.id)))
        };
        self.standings.get_or_init(work_out).clone()
    }

    /// Takes a new seat, or takes one back.
    pub fn join(
        &mut self,
        occupant: Occupant,
        context: &mut Context<'_>,
    ) -> Result<SeatId, RoomError> {
        if self.phase == Phase::Over {
            return Err(RoomError::Over);
        }
        let is_own = |seat: &Seat| {
            (seat.occupant.player, seat.occupant.kind) == (occupant.player, occupant.kind)
        };
        let id = match self.seats.iter().position(is_own) {
            Some(id) if self.seats[id].presence == Presence::Gone => id,
            Some(_) => return Err(RoomError::SeatInUse),
            None => self.new_seat(&occupant)?,
        };
        self.standings_changed();
        self.arrivals.0.add(&occupant);
        self.change(id, |seat| seat.sit(occupant));
        if context.now >= self.arrivals.1 {
            self.announce_arrivals(context.now);
        }
        self.proceed(context);
        Ok(id)
    }

    /// Starts it, or sends on one that is waiting for people.
    pub fn start(&mut self, context: &mut Context<'_>) -> Result<(), RoomError> {
        match self.phase {
            Phase::Waiting if self.present() == 0 => return Err(RoomError::NoSeats),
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
        match self.phase {
            Phase::Over => return Err(RoomError::Over),
            Phase::Asking => self.stopping = true,
            Phase::Waiting | Phase::Gathering => self.end(),
        }
        Ok(())
    }

    /// Ends the table now. Open rounds count for nothing.
    pub fn abort(&mut self) {
        if self.phase != Phase::Over {
            self.seats.iter_mut().for_each(|seat| (seat.play, seat.in_match) = (None, None));
            self.matches = tournament::Matches::default();
            self.end();
        }
    }

    /// Ends the table if it has not started.
    pub fn cancel(&mut self) {
        if self.phase == Phase::Waiting {
            self.end();
        }
    }

    /// Follows the admin's renaming of a player, or with `None` their removal.
    pub fn relabel(&mut self, player: PlayerRef, name: Option<&Name>) {
        for id in 0..self.seats.len() {
            let seat = &mut self.seats[id];
            match name {
                _ if seat.occupant.player != player => continue,
                Some(name) => seat.occupant.name = name.clone(),
                None => seat.removed = true,
            }
            self.standings_changed();
        }
    }

    /// At a full table, a seat that was left without a round is given to the newcomer.
    fn new_seat(&mut self, occupant: &Occupant) -> Result<SeatId, RoomError> {
        if self.seats.len() < TABLE_SEATS {
            self.seats.push(Seat::new(occupant.clone(), self.seats.len()));
            return Ok(self.seats.len() - 1);
        }
        let id = self.seats.iter().position(Seat::is_spare).ok_or(RoomError::Full)?;
        self.seats[id] = Seat::new(occupant.clone(), id);
        self.seats.iter_mut().for_each(|seat| seat.forget_opponent(id));
        Ok(id)
    }

    fn standings_changed(&mut self) {
        self.standings.take();
        self.outputs.push_back(Output::Save);
    }

    fn ready(&mut self, id: SeatId, presence: Presence) -> Result<(), RoomError> {
        if self.seats[id].holds_up_the_round() {
            return Err(RoomError::QuestionOpen);
        }
        self.change(id, |seat| seat.presence = presence);
        if let Some(over) = self.last_news.clone().filter(|_| presence == Presence::Ready) {
            self.tell(id, over);
        }
        Ok(())
    }

    fn answer(&mut self, id: SeatId, answer: Answer) -> Result<(), RoomError> {
        self.seats[id].question().ok_or(RoomError::NoQuestion)?;
        let mistake = self.change(id, |seat| {
            seat.choice = Some(answer);
            seat.play.as_mut()?.answer(answer)
        });
        mistake
            .into_iter()
            .for_each(|odds| self.tell(id, Note::Coach(odds.clone().into(), answer)));
        Ok(())
    }

    /// An open round is played out on draws of its own, which tell nothing of the table's.
    fn leave(&mut self, id: SeatId, how: Move, rng: &mut dyn Rng) {
        if self.phase == Phase::Waiting {
            self.seats[id].removed = true;
            self.standings_changed();
        }
        let mut open = self.change(id, |seat| {
            (seat.presence, seat.choice) = (Presence::Gone, None);
            let is_excused = how == Move::HangUp && seat.may_be_excused();
            seat.play.take().map(|play| play.abandon(is_excused))
        });
        while let Some(play) = open {
            open = match play.round.step() {
                Step::Ask(_) => play.leave(),
                Step::Draw(die) => {
                    let mut tell = |event| self.tell(id, Note::Event(event));
                    Some(ScoredRound { round: play.round.draw(die.roll(rng), &mut tell), ..play })
                }
                Step::Done(outcome) => return self.settle(id, play, outcome),
            }
        }
    }

    fn settle(&mut self, id: SeatId, play: ScoredRound, outcome: Outcome) {
        let Occupant { player, kind, .. } = self.seats[id].occupant;
        let played = Played { player, kind, game: self.terms.game, record: play.record(outcome) };
        self.outputs.push_back(Output::Store(id, played));
        self.tell(id, Note::Result(play.round, outcome));
    }

    fn tell(&mut self, id: SeatId, note: Note) {
        self.outputs.push_back(Output::Tell(Audience::Seat(id), note));
    }

    fn announce(&mut self, news: News) {
        self.outputs.push_back(Output::Tell(Audience::Everyone, news.into()));
    }

    /// Changes one seat, and keeps count of whether it is waited for.
    fn change<T>(&mut self, id: SeatId, change: impl FnOnce(&mut Seat) -> T) -> T {
        self.awaited -= usize::from(self.awaits(&self.seats[id]));
        let value = change(&mut self.seats[id]);
        self.awaited += usize::from(self.awaits(&self.seats[id]));
        value
    }

    fn awaits(&self, seat: &Seat) -> bool {
        match self.phase {
            Phase::Gathering => match seat.presence {
                Presence::Late { missed_round, .. } => self.played >= missed_round,
                other => other == Presence::Expected,
            },
            Phase::Asking => seat.holds_up_the_round(),
            Phase::Waiting | Phase::Over => false,
        }
    }

    fn present(&self) -> usize {
        self.seats.iter().filter(|seat| seat.presence != Presence::Gone).count()
    }

    fn announce_arrivals(&mut self, now: Instant) {
        let (who, _) =
            std::mem::replace(&mut self.arrivals, (NameList::default(), now + ANNOUNCEMENT_GAP));
        if who.count > 0 {
            self.announce(News::Joined { who, seats: self.present() });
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
        if action == Move::Ready && self.phase == Phase::Gathering && self.awaits(&self.seats[id]) {
            self.seats[id].note_wait(context.now - self.active_at);
        }
        let answer = match action {
            Move::Ready => self.ready(id, Presence::Ready),
            Move::Resume => self.ready(id, Presence::Expected),
            Move::Answer(answer) => self.answer(id, answer),
            Move::Act(_) => {
                self.act_in_match(id, action, context).unwrap_or(Err(RoomError::NoQuestion))
            }
            Move::Leave | Move::HangUp | Move::Drop => {
                self.act_in_match(id, action, context);
                self.leave(id, action, context.rng);
                Ok(())
            }
        };
        // An answer that is refused for being late has ended its match.
        if answer.is_ok() || self.awaited == 0 {
            self.proceed(context);
        }
        answer?;
        let seat = &self.seats[id];
        if self.phase == Phase::Asking && seat.occupant.kind == Kind::Human && seat.choice.is_some()
        {
            self.tell(id, self.waiting(context.now).into());
        }
        Ok(())
    }

    fn tick(&mut self, context: &mut Context<'_>) {
        self.run_clock(context);
    }

    fn standings(&self) -> Option<Arc<Standings>> {
        Some(Table::standings(self))
    }

    fn poll_output(&mut self) -> Option<Output> {
        self.outputs.pop_front()
    }

    fn poll_timeout(&self) -> Option<Instant> {
        let announcement = (self.arrivals.0.count > 0).then_some(self.arrivals.1);
        let times = [
            self.deadline,
            self.remind_at,
            self.give_up_at,
            announcement,
            self.expiry(),
            self.matches.alarm,
        ];
        times.into_iter().flatten().min().filter(|_| self.phase != Phase::Over)
    }
}
