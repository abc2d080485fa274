//! How the seats of one table have done.

use std::cmp::Reverse;
use std::sync::OnceLock;

use super::listing::Terms;
use super::match_tally::MatchTally;
use crate::play::TableCode;
use crate::play::bands::{FEWEST_MATCHES, bands};
use crate::play::leaderboard::{Board, Lead, Order, Query, Record, Row, Score};
use crate::play::replay::MatchId;
use crate::play::versions::statistics::Z_VERDICT;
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
    /// Only a tournament has this.
    pub matches: Option<MatchTally>,
}

/// Standard deviations that luck stays within 95% of the time.
const LUCK: f64 = 1.96;

impl Standing {
    /// How many wins either way luck may account for, if each match were the toss of a coin.
    pub fn margin(&self) -> u64 {
        (LUCK * (self.rounds as f64).sqrt() / 2.0).round() as u64
    }

    pub fn has_matches(&self) -> bool {
        self.matches.is_some() && self.rounds > 0
    }

    /// `other` has no more wins. Luck is taken to reach this many standard deviations.
    fn lead_over(&self, other: &Self, deviations: f64) -> Lead {
        // Each match is a coin's toss, with a variance of 1/4. One between the two moves the lead twice as far.
        let meetings = u64::from(self.wins_over(other)) + u64::from(other.wins_over(self));
        let variance = (self.rounds + other.rounds + 2 * meetings) as f64 / 4.0;
        // One who has played more matches is expected to have won half of the extra ones.
        let head_start = self.rounds.saturating_sub(other.rounds) as f64 / 2.0;
        let needed = (deviations * variance.sqrt() + head_start) as u64 + 1;
        Lead { wins: self.wins - other.wins, needed }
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
    /// A tournament names a recent match between seats that lead.
    pub leaders_match: Option<MatchId>,
    /// The seat with the most wins comes first.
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
        (first.matches.is_some() && self.has_rounds()).then(|| first.lead_over(second, LUCK))
    }

    /// The band of each seat, in order. Only a tournament has bands, and only for the seats that
    /// have played enough matches and at least half of its rounds.
    pub fn bands(&self) -> Vec<Option<usize>> {
        let fewest = FEWEST_MATCHES.max(u64::from(self.played).div_ceil(2));
        bands(
            &self.seats,
            |seat| seat.has_matches() && seat.rounds >= fewest,
            |best, seat| !best.lead_over(seat, Z_VERDICT).is_too_close(),
        )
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
        Board {
            table: Some(self.code),
            query,
            players: self.seats.len(),
            rows,
            lead: self.lead(),
            leading_bots: Vec::new(),
        }
    }

    pub fn row_of(&self, name: &Name, kind: Kind, order: Order) -> Option<Row> {
        let order = self.usable(order);
        let is_own = |seat: &Standing| seat.kind == kind && seat.name.as_str() == name.as_str();
        self.ranked(order)
            .into_iter()
            .find(|(_, seat)| is_own(seat))
            .map(|(rank, seat)| seat.row(rank, order))
    }
}

/// Seats are ordered as rows are on the main boards.
fn compare(a: &Standing, b: &Standing, order: Order) -> std::cmp::Ordering {
    let numbers =
        |seat: &Standing| (Reverse(seat.score(order).units), order.tie_break(seat.rounds));
    numbers(a).cmp(&numbers(b)).then_with(|| (&a.name, a.kind).cmp(&(&b.name, b.kind)))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::engine::GameId;

    /// The bands of seats with these rounds and wins, after `played` rounds.
    fn bands_of(played: u32, seats: &[(u64, u64)]) -> Vec<Option<usize>> {
        let seat = |&(rounds, wins)| {
            let (name, matches) = (Name::stored("a"), Some(MatchTally::default()));
            Standing { name, kind: Kind::Bot, rounds, wins, missed: 0, skill: None, matches }
        };
        let terms = Terms { game: GameId::ALL[0], rounds: 1000, clock: Duration::ZERO };
        let seats = seats.iter().map(seat).collect();
        Standings::new(TableCode::parse("7TR").unwrap(), terms, played, seats).bands()
    }

    #[test]
    fn a_band_ends_at_the_first_seat_that_is_clearly_behind_its_best() {
        // Three standard deviations of a gap after 1,000 rounds are 67.1 wins.
        let seats = [594, 560, 527, 526, 490, 459, 458, 381].map(|wins| (1000, wins));
        assert_eq!(bands_of(1000, &seats), [1, 1, 1, 2, 2, 2, 3, 4].map(Some));
    }

    #[test]
    fn a_seat_that_played_too_little_has_no_band() {
        let seats = [(1000, 520), (499, 499), (1000, 480), (2, 0), (0, 0)];
        assert_eq!(bands_of(1000, &seats), [Some(1), None, Some(1), None, None]);
        assert_eq!(bands_of(29, &[(29, 29), (29, 0)]), [None, None]);
        assert_eq!(bands_of(30, &[(30, 30), (30, 0)]), [Some(1), Some(2)]);
    }
}
