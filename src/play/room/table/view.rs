//! A table as an onlooker may see it right now.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::round::Round;
use super::seat::{Presence, Seat};
use super::shared_dice::Answers;
use super::state::Table;
use crate::engine::Event;
use crate::play::room::{Phase, SeatId, Standings};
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
    /// The table has waited this long in all, for its answers and its requests for rounds.
    pub waited: Duration,
    /// The table has waited this long for the answer or request that the seat owes now.
    pub waiting: Option<Duration>,
    /// The clocks that it missed, and the times that it left while it was waited for.
    pub forfeits: u64,
    /// It may not be taken again once it is left, so it can cost nothing more.
    pub is_barred: bool,
}

#[derive(Debug)]
pub struct TableView {
    pub phase: Phase,
    pub standings: Arc<Standings>,
    pub statuses: Vec<(Name, Kind, SeatStatus)>,
    /// They are in the order of `statuses`.
    pub delays: Vec<Delay>,
    pub time_left: Option<Duration>,
    /// The draws of the round in play, and of the one before.
    pub draws: [Vec<Event>; 2],
    /// The answers of the round in play, or until it has any, those of the one before.
    pub answers: Vec<Answers>,
    pub answers_are_past: bool,
    /// No round starts until a person is back, or the host says so.
    pub waits_for_people: bool,
}

impl Table {
    pub fn view(&self, now: Instant) -> TableView {
        let seats = &self.seating.seats;
        let delays: Vec<_> = (0..seats.len()).map(|id| self.delay(id, now)).collect();
        let status = |seat: &Seat, delay: &Delay| match seat.presence {
            Presence::Gone => SeatStatus::Gone,
            _ if delay.waiting.is_some() => SeatStatus::Deciding,
            Presence::Away | Presence::Late { .. } => SeatStatus::Away,
            _ if seat.choice.is_some() => SeatStatus::Decided,
            _ => SeatStatus::Waiting,
        };
        let statuses = seats
            .iter()
            .zip(&delays)
            .map(|(it, delay)| (it.seated.name.clone(), it.seated.kind, status(it, delay)));
        let (draws, answers, answers_are_past) = match &self.round {
            Round::SharedDice(dice) => {
                let are_past = dice.answers[0].is_empty();
                (dice.draws.clone(), dice.answers[usize::from(are_past)].clone(), are_past)
            }
            Round::Matches(_) => Default::default(),
        };
        TableView {
            phase: self.seating.phase,
            standings: self.standings(),
            statuses: statuses.collect(),
            delays,
            time_left: self.time_left(now),
            draws,
            answers,
            answers_are_past,
            waits_for_people: self.seating.phase == Phase::Gathering
                && self.seating.awaited == 0
                && self.waits_for_people(),
        }
    }

    /// Of the two seats in a match, the table waits only for the one whose move it is.
    fn delay(&self, id: SeatId, now: Instant) -> Delay {
        let seat = &self.seating.seats[id];
        let (in_this_match, since) = match (&self.round, seat.in_match) {
            (Round::Matches(matches), Some(number)) => matches.room(number).time_of(id),
            _ => (Duration::ZERO, seat.awaited_since),
        };
        let waiting = since.map(|since| now - since);
        Delay {
            waited: seat.matches.time + in_this_match + waiting.unwrap_or_default(),
            waiting,
            forfeits: seat.matches.forfeits,
            is_barred: self.seating.barred.contains(&seat.seated.player),
        }
    }
}
