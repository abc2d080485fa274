//! How the seats of one table have done.

use std::cmp::Reverse;

use super::listing::Terms;
use crate::code::TableCode;
use crate::leaderboard::{Board, Kind, Order, Query, Record, Row, Score};
use crate::name::Name;

#[derive(Clone, Debug, PartialEq)]
pub struct Standing {
    pub name: Name,
    pub kind: Kind,
    /// The rounds that the seat played to their end.
    pub rounds: u64,
    pub wins: u64,
    /// The table's other rounds: missed, left, or before the seat was taken.
    pub missed: u64,
    /// The plain mean over all rounds. One that was missed, left or timed out scores 0.
    pub skill: f64,
}

impl Standing {
    pub fn record(&self) -> Record {
        let Self { rounds, wins, .. } = *self;
        Record { rounds, wins, losses: rounds.saturating_sub(wins), ..Record::default() }
    }

    pub fn score(&self, order: Order) -> Score {
        Score::rounded(if order == Order::Skill { self.skill } else { self.wins as f64 }, order)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Standings {
    pub code: TableCode,
    pub terms: Terms,
    /// Rounds finished.
    pub played: u32,
    /// In the order of wins.
    seats: Vec<Standing>,
}

impl Standings {
    pub fn new(code: TableCode, terms: Terms, played: u32, mut seats: Vec<Standing>) -> Self {
        seats.sort_unstable_by(|a, b| compare(a, b, Order::Wins));
        Self { code, terms, played, seats }
    }

    pub fn seats(&self) -> &[Standing] {
        &self.seats
    }

    pub fn has_rounds(&self) -> bool {
        self.played > 0 || self.seats.iter().any(|seat| seat.rounds > 0)
    }

    /// Every seat with its rank, by wins or by skill.
    pub fn ranked(&self, order: Order) -> Vec<(usize, &Standing)> {
        let mut seats: Vec<&Standing> = self.seats.iter().collect();
        if order != Order::Wins {
            seats.sort_unstable_by(|a, b| compare(a, b, order));
        }
        let mut ranked = Vec::with_capacity(seats.len());
        for tied in seats.chunk_by(|a, b| a.score(order) == b.score(order)) {
            let rank = ranked.len() + 1;
            ranked.extend(tied.iter().map(|seat| (rank, *seat)));
        }
        ranked
    }

    /// The query's order and rows apply. Its game is the table's.
    pub fn board(&self, query: Query) -> Board {
        let rows = self.rows(query.order).take(query.rows).collect();
        let query = Query { game: Some(self.terms.game), ..query };
        Board { table: Some(self.code), query, players: self.seats.len(), rows }
    }

    pub fn rows(&self, order: Order) -> impl Iterator<Item = Row> {
        self.ranked(order).into_iter().map(move |(rank, seat)| Row {
            rank,
            name: seat.name.clone(),
            kind: seat.kind,
            record: seat.record(),
            score: seat.score(order),
        })
    }
}

/// As on the main boards.
fn compare(a: &Standing, b: &Standing, order: Order) -> std::cmp::Ordering {
    let numbers =
        |seat: &Standing| (Reverse(seat.score(order).units), order.tie_break(seat.rounds));
    numbers(a).cmp(&numbers(b)).then_with(|| (&a.name, a.kind).cmp(&(&b.name, b.kind)))
}
