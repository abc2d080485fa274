//! A table: everybody gets the same dice, for a fixed number of rounds.
//!
//! Each seat runs the same engine as solo play, and the table only shares the draws. It is a pure
//! state machine that is given the time. This file has what can be asked of it, and `dealer` has
//! what it does by itself.

mod dealer;
mod news;
mod seat;
mod standings;
#[cfg(test)]
mod tests;
mod view;

use std::sync::Arc;
use std::time::{Duration, Instant};

use rand::Rng;

use crate::code::TableCode;
use crate::game::{Answer, Event, Game, GameId, Question, Step};
use crate::leaderboard::{PlayerRef, Record};
use crate::limits::{ANNOUNCEMENT_GAP, TABLE_SEATS};
use crate::name::Name;
use news::Log;
pub use news::{Cursor, NameList, News, Note};
pub use seat::Occupant;
use seat::{Presence, Seat};
pub use standings::{Standing, Standings};
pub use view::{Status, View};

/// Seats are never removed, so a number stays good.
pub type SeatId = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Terms {
    pub game: GameId,
    pub rounds: u32,
    /// The time for each question, and for a bot to ask for each round.
    pub clock: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Waiting,
    /// Between rounds, waiting for bots to ask for the next.
    Gathering,
    Asking,
    Over,
}

impl Phase {
    pub fn word(self) -> &'static str {
        match self {
            Self::Waiting => "waiting",
            Self::Gathering | Self::Asking => "playing",
            Self::Over => "over",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    /// A bot's `play`, or a person's Enter.
    Ready,
    Answer(Answer),
    Leave,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RoomError {
    Full,
    SeatInUse,
    Over,
    Started,
    NoSeats,
    QuestionOpen,
    NoQuestion,
}

/// What a table is given with each call.
pub struct Moment<'a> {
    pub now: Instant,
    pub rng: &'a mut dyn Rng,
}

/// A table in a list of tables.
#[derive(Clone, Copy, Debug)]
pub struct Listing {
    pub code: TableCode,
    pub terms: Terms,
    pub seats: usize,
    pub phase: Phase,
}

#[derive(Clone, Debug)]
pub struct Table {
    code: TableCode,
    terms: Terms,
    phase: Phase,
    seats: Vec<Seat>,
    /// Rounds finished.
    played: u32,
    stopping: bool,
    /// What the seats that are still rolling have been asked. With the same dice it is the same for all.
    question: Option<Question>,
    /// The seats that the present phase waits for, counted so that an answer costs the same at a
    /// table of any size.
    awaited: usize,
    deadline: Option<Instant>,
    remind_at: Option<Instant>,
    /// The opening, or the start of the last round.
    active_at: Instant,
    /// Those who have joined since the last announcement, and the earliest time for the next.
    arrivals: (NameList, Instant),
    news: Log,
    /// The draws of the round in play, and of the one before.
    draws: [Vec<Event>; 2],
    /// Rounds that have ended, for whoever runs the table to take and record.
    pub settled: Vec<(SeatId, Record)>,
    /// Seats that have mail, for whoever runs the table to take and wake.
    pub addressed: Vec<SeatId>,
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
            question: None,
            awaited: 0,
            deadline: None,
            remind_at: None,
            active_at: now,
            arrivals: (NameList::default(), now),
            news: Log::default(),
            draws: Default::default(),
            settled: Vec::new(),
            addressed: Vec::new(),
        }
    }

    pub fn listing(&self) -> Listing {
        Listing { code: self.code, terms: self.terms, seats: self.present(), phase: self.phase }
    }

    pub fn terms(&self) -> Terms {
        self.terms
    }

    pub fn phase(&self) -> Phase {
        self.phase
    }

    pub fn occupant(&self, seat: SeatId) -> &Occupant {
        &self.seats[seat].occupant
    }

    pub fn standings(&self) -> Standings {
        let seats = self.seats.iter().filter(|seat| !seat.removed);
        Standings::new(
            self.code,
            self.terms,
            self.played,
            seats.map(|it| it.standing(self.played)).collect(),
        )
    }

    /// Takes a new seat, or takes one back.
    pub fn join(
        &mut self,
        occupant: Occupant,
        moment: &mut Moment<'_>,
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
            None if self.seats.len() == TABLE_SEATS => return Err(RoomError::Full),
            None => {
                self.seats.push(Seat::new(occupant.clone()));
                self.seats.len() - 1
            }
        };
        self.arrivals.0.add(&occupant);
        self.change(id, |seat, news| seat.sit(occupant, news));
        if moment.now >= self.arrivals.1 {
            self.announce_arrivals(moment.now);
        }
        self.proceed(moment);
        Ok(id)
    }

    pub fn start(&mut self, moment: &mut Moment<'_>) -> Result<(), RoomError> {
        match self.phase {
            Phase::Waiting if self.present() == 0 => return Err(RoomError::NoSeats),
            Phase::Waiting => {}
            Phase::Over => return Err(RoomError::Over),
            _ => return Err(RoomError::Started),
        }
        self.active_at = moment.now;
        self.announce_arrivals(moment.now);
        self.gather(moment.now);
        self.proceed(moment);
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
            self.seats.iter_mut().for_each(|seat| seat.play = None);
            self.end();
        }
    }

    pub fn act(
        &mut self,
        id: SeatId,
        action: Move,
        moment: &mut Moment<'_>,
    ) -> Result<(), RoomError> {
        match action {
            Move::Ready => self.ready(id)?,
            Move::Answer(answer) => self.answer(id, answer)?,
            Move::Leave => self.leave(id, moment.rng),
        }
        self.proceed(moment);
        let seat = &self.seats[id];
        let is_kept_waiting =
            self.phase == Phase::Asking && !seat.occupant.bot_voice && seat.choice.is_some();
        if is_kept_waiting && action != Move::Leave {
            let waiting = Note::News(Arc::new(self.waiting(moment.now)));
            self.seats[id].tell(waiting, &self.news);
        }
        Ok(())
    }

    /// Follows the host's renaming of a player, or with `None` their removal.
    pub fn relabel(&mut self, player: PlayerRef, name: Option<&Name>) {
        for seat in self.seats.iter_mut().filter(|seat| seat.occupant.player == player) {
            match name {
                Some(name) => seat.occupant.name = name.clone(),
                None => seat.removed = true,
            }
        }
    }

    pub fn take_mail(&mut self, id: SeatId) -> Vec<Note> {
        self.seats[id].take_mail(&self.news)
    }

    /// For one who follows the table without a seat.
    pub fn news_since(&self, cursor: &mut Cursor) -> Vec<Note> {
        self.news.read(cursor, self.news.end).collect()
    }

    pub fn news_end(&self) -> Cursor {
        self.news.end
    }

    fn ready(&mut self, id: SeatId) -> Result<(), RoomError> {
        if self.seats[id].question().is_some() {
            return Err(RoomError::QuestionOpen);
        }
        let over = self.phase == Phase::Over;
        self.change(id, |seat, news| {
            seat.asked = true;
            if std::mem::take(&mut seat.holding) {
                // This request is spent on the held reply, so the next round needs another.
                seat.presence = Presence::Expected;
            } else if let Some(last) = news.last().filter(|_| over && seat.occupant.bot_voice) {
                seat.tell(last, news);
            } else {
                seat.presence = Presence::Ready;
            }
        });
        Ok(())
    }

    fn answer(&mut self, id: SeatId, answer: Answer) -> Result<(), RoomError> {
        if !self.seats[id].holding && self.seats[id].question().is_none() {
            return Err(RoomError::NoQuestion);
        }
        self.change(id, |seat, news| {
            seat.asked = true;
            if !std::mem::take(&mut seat.holding) {
                seat.choice = Some(answer);
                if let Some(odds) = seat.play.as_mut().and_then(|play| play.answer(answer)) {
                    seat.tell(Note::Coach(odds, answer), news);
                }
            }
        });
        Ok(())
    }

    /// An open round is played out on draws of its own, which tell nothing of the table's.
    fn leave(&mut self, id: SeatId, rng: &mut dyn Rng) {
        let record = self.change(id, |seat, news| {
            (seat.presence, seat.asked, seat.holding, seat.choice) =
                (Presence::Gone, true, false, None);
            let mut play = seat.play.take()?;
            play.abandoned = true;
            loop {
                match play.round.step() {
                    Step::Ask(_) => play = play.leave()?,
                    Step::Draw(die) => {
                        let mut tell = |event| seat.tell(Note::Event(event), news);
                        play.round = play.round.draw(die.roll(rng), &mut tell);
                    }
                    Step::Done(outcome) => {
                        seat.tell(Note::Result(play.round, outcome), news);
                        return Some(play.record(outcome));
                    }
                }
            }
        });
        self.settled.extend(record.map(|record| (id, record)));
    }

    /// Changes one seat, and keeps count of whether it is waited for.
    fn change<T>(&mut self, id: SeatId, change: impl FnOnce(&mut Seat, &Log) -> T) -> T {
        self.awaited -= usize::from(self.awaits(&self.seats[id]));
        let value = change(&mut self.seats[id], &self.news);
        self.awaited += usize::from(self.awaits(&self.seats[id]));
        value
    }

    fn awaits(&self, seat: &Seat) -> bool {
        match self.phase {
            Phase::Gathering => seat.presence == Presence::Expected,
            Phase::Asking => seat.question().is_some(),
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
            self.news.push(News::Joined { who, seats: self.present() });
        }
    }
}
