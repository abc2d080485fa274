//! A table as an onlooker may see it right now.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Table;
use super::round::Round;
use super::seat::{Presence, Seat};
use super::shared_dice::Answers;
use crate::engine::Event;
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

/// What a seat has cost the table, at a table of any game.
#[derive(Clone, Copy, Debug, Default)]
pub struct Delay {
    /// For its answers and its requests for rounds, in all. A match counts once it has ended.
    pub waited: Duration,
    /// The clocks that it missed, and the times that it left while it was waited for.
    pub forfeits: u64,
}

#[derive(Debug)]
pub struct TableView {
    pub phase: Phase,
    pub standings: Arc<Standings>,
    pub statuses: Vec<(Name, Kind, SeatStatus)>,
    /// In the order of `statuses`.
    pub delays: Vec<Delay>,
    pub time_left: Option<Duration>,
    /// The draws of the round in play, and of the one before.
    pub draws: [Vec<Event>; 2],
    /// The answers of the round in play, or until it has any, those of the one before.
    pub answers: Vec<Answers>,
    /// No round starts until a person is back, or the host says so.
    pub waits_for_people: bool,
}

impl Table {
    pub fn view(&self, now: Instant) -> TableView {
        let status = |seat: &Seat| match seat.presence {
            Presence::Gone => SeatStatus::Gone,
            Presence::Away | Presence::Late { .. } => SeatStatus::Away,
            _ if self.seating.awaits(seat) => SeatStatus::Deciding,
            _ if seat.choice.is_some() => SeatStatus::Decided,
            _ => SeatStatus::Waiting,
        };
        let statuses = self
            .seating
            .seats
            .iter()
            .map(|it| (it.seated.name.clone(), it.seated.kind, status(it)));
        let (draws, answers) = match &self.round {
            Round::SharedDice(dice) => {
                let latest = usize::from(dice.answers[0].is_empty());
                (dice.draws.clone(), dice.answers[latest].clone())
            }
            Round::Matches(_) => Default::default(),
        };
        TableView {
            phase: self.seating.phase,
            standings: self.standings(),
            statuses: statuses.collect(),
            delays: self.seating.seats.iter().map(|seat| seat.delay(now)).collect(),
            time_left: self.time_left(now),
            draws,
            answers,
            waits_for_people: self.seating.phase == Phase::Gathering
                && self.seating.awaited == 0
                && self.waits_for_people(),
        }
    }
}
