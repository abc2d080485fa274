//! A table as an onlooker may see it right now.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Table;
use super::seat::{Presence, Seat};
use crate::engine::{Event, Question};
use crate::play::room::{Phase, Standings};
use crate::player::{Kind, Name};

/// A status never shows what the seat answered to the question that is open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum SeatStatus {
    /// The table waits for this seat.
    Deciding,
    Decided,
    Waiting,
    Away,
    Gone,
}

/// How many seats gave each answer to a question that is closed.
#[derive(Clone, Copy, Debug)]
pub struct Answers {
    pub question: Question,
    pub yes: usize,
    pub no: usize,
    pub missed: usize,
}

#[derive(Debug)]
pub struct TableView {
    pub phase: Phase,
    pub standings: Arc<Standings>,
    pub statuses: Vec<(Name, Kind, SeatStatus)>,
    pub time_left: Option<Duration>,
    /// The draws of the round in play, and of the one before.
    pub draws: [Vec<Event>; 2],
    /// Of the round in play, or until it has any, of the one before.
    pub answers: Vec<Answers>,
    /// No round starts until a person is back, or the host says so.
    pub waits_for_people: bool,
}

impl Table {
    pub fn view(&self, now: Instant) -> TableView {
        let status = |seat: &Seat| match seat.presence {
            Presence::Gone => SeatStatus::Gone,
            Presence::Away | Presence::Late { .. } => SeatStatus::Away,
            _ if self.awaits(seat) => SeatStatus::Deciding,
            _ if seat.choice.is_some() => SeatStatus::Decided,
            _ => SeatStatus::Waiting,
        };
        let statuses =
            self.seats.iter().map(|it| (it.occupant.name.clone(), it.occupant.kind, status(it)));
        TableView {
            phase: self.phase,
            standings: self.standings(),
            statuses: statuses.collect(),
            time_left: self.deadline.map(|_| self.time_left(now)),
            draws: self.draws.clone(),
            answers: self.answers[usize::from(self.answers[0].is_empty())].clone(),
            waits_for_people: self.phase == Phase::Gathering
                && self.awaited == 0
                && self.waits_for_people(),
        }
    }
}

impl TableView {
    /// Of a table that has ended, and is known only by its standings.
    pub fn of_the_past(standings: Arc<Standings>) -> Self {
        Self {
            phase: Phase::Over,
            standings,
            statuses: Vec::new(),
            time_left: None,
            draws: Default::default(),
            answers: Vec::new(),
            waits_for_people: false,
        }
    }
}
