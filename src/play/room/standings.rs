//! How the seats of one table have done.

use std::cmp::Reverse;
use std::sync::OnceLock;

use super::listing::Terms;
use super::match_tally::MatchTally;
use crate::play::TableCode;
use crate::play::leaderboard::{Board, Lead, Order, Query, Record, Row, Score};
use crate::play::replay::MatchId;
use crate::player::{Kind, Name};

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
    /// `None` in a game without skill.
    pub skill: Option<f64>,
    /// In a tournament.
    pub matches: Option<MatchTally>,
}

/// Standard deviations that luck stays within 95% of the time.
const LUCK: f64 = 1.96;

impl Standing {
    /// How many wins either way luck may account for, if each match were the toss of a coin.
    pub fn margin(&self) -> u64 {
        (LUCK * (self.rounds as f64).sqrt() / 2.0).round() as u64
    }

    pub fn record(&self) -> Record {
        let Self { rounds, wins, .. } = *self;
        Record { rounds, wins, losses: rounds.saturating_sub(wins), ..Record::default() }
    }

    fn row(&self, rank: usize, order: Order) -> Row {
        Row {
            rank,
            name: self.name.clone(),
            kind: self.kind,
            record: self.record(),
            score: self.score(order),
            conduct: self.matches.as_ref().map(MatchTally::conduct),
        }
    }

    pub fn skill(&self) -> Option<Score> {
        self.skill.map(|_| self.score(Order::Skill))
    }

    pub fn wins_over(&self, other: &Self) -> u16 {
        self.matches
            .as_ref()
            .zip(other.matches.as_ref())
            .map_or(0, |(own, other)| own.wins_over(other.number))
    }

    pub fn score(&self, order: Order) -> Score {
        Score::rounded(
            if order == Order::Skill { self.skill.unwrap_or(0.0) } else { self.wins as f64 },
            order,
        )
    }
}

#[derive(Clone, Debug)]
pub struct Standings {
    pub code: TableCode,
    pub terms: Terms,
    /// Rounds finished.
    pub played: u32,
    /// In a tournament, a recent match between seats that lead.
    pub leaders_match: Option<MatchId>,
    /// In the order of wins.
    seats: Vec<Standing>,
    /// By wins and by skill: each seat's rank and place in `seats`, worked out once for all readers.
    ranks: [OnceLock<Vec<(usize, usize)>>; 2],
}

impl Standings {
    pub fn new(code: TableCode, terms: Terms, played: u32, mut seats: Vec<Standing>) -> Self {
        seats.sort_unstable_by(|a, b| compare(a, b, Order::Wins));
        Self { code, terms, played, leaders_match: None, seats, ranks: Default::default() }
    }

    pub fn with_leaders_match(self, leaders_match: Option<MatchId>) -> Self {
        Self { leaders_match, ..self }
    }

    pub fn seats(&self) -> &[Standing] {
        &self.seats
    }

    pub fn has_rounds(&self) -> bool {
        self.played > 0 || self.seats.iter().any(|seat| seat.rounds > 0)
    }

    /// In a tournament that has played, how far the first seat is ahead of the second.
    pub fn lead(&self) -> Option<Lead> {
        let [first, second, ..] = &self.seats[..] else { return None };
        // Each match is a coin's toss, with a variance of 1/4. One between the two moves the lead twice as far.
        let meetings = u64::from(first.wins_over(second)) + u64::from(second.wins_over(first));
        let variance = (first.rounds + second.rounds + 2 * meetings) as f64 / 4.0;
        // One who has played more matches is expected to have won half of the extra ones.
        let head_start = first.rounds.saturating_sub(second.rounds) as f64 / 2.0;
        let needed = (LUCK * variance.sqrt() + head_start) as u64 + 1;
        (first.matches.is_some() && self.has_rounds())
            .then(|| Lead { wins: first.wins - second.wins, needed })
    }

    /// A game without skill is ranked by wins, whatever is asked for.
    fn usable(&self, order: Order) -> Order {
        if self.terms.game.info().has_skill { order } else { Order::Wins }
    }

    /// Every seat with its rank, by wins or by skill.
    pub fn ranked(&self, order: Order) -> Vec<(usize, &Standing)> {
        let rank_all = || {
            let mut places: Vec<usize> = (0..self.seats.len()).collect();
            places.sort_by(|a, b| compare(&self.seats[*a], &self.seats[*b], order));
            let mut ranked = Vec::with_capacity(places.len());
            for tied in
                places.chunk_by(|a, b| self.seats[*a].score(order) == self.seats[*b].score(order))
            {
                let rank = ranked.len() + 1;
                ranked.extend(tied.iter().map(|at| (rank, *at)));
            }
            ranked
        };
        let ranks = self.ranks[usize::from(order == Order::Skill)].get_or_init(rank_all);
        ranks.iter().map(|(rank, at)| (*rank, &self.seats[*at])).collect()
    }

    /// The query's order and rows apply. Its game is the table's.
    pub fn board(&self, query: Query) -> Board {
        let query = Query { order: self.usable(query.order), ..query };
        let ranked = self.ranked(query.order).into_iter().take(query.rows);
        let rows = ranked.map(|(rank, seat)| seat.row(rank, query.order)).collect();
        let query = Query { game: Some(self.terms.game), ..query };
        Board { table: Some(self.code), query, players: self.seats.len(), rows, lead: self.lead() }
    }

    pub fn row_of(&self, name: &Name, kind: Kind, order: Order) -> Option<Row> {
        let order = self.usable(order);
        let is_own = |seat: &Standing| seat.kind == kind && seat.name.as_str() == name.as_str();
        self.ranked(order)
            .into_iter()
            .find(|it| is_own(it.1))
            .map(|(rank, seat)| seat.row(rank, order))
    }
}

/// Seats are ordered as rows are on the main boards.
fn compare(a: &Standing, b: &Standing, order: Order) -> std::cmp::Ordering {
    let numbers =
        |seat: &Standing| (Reverse(seat.score(order).units), order.tie_break(seat.rounds));
    numbers(a).cmp(&numbers(b)).then_with(|| (&a.name, a.kind).cmp(&(&b.name, b.kind)))
}
