//! Who meets whom in a round of a tournament, and who starts.
//!
//! A round robin is perfectly even, but only while the same seats play. So it just proposes the pairs,
//! and two pairs change partners wherever that evens out the meetings so far.

use super::seat::Seat;
use crate::play::room::SeatId;

/// How many more matches a seat may start than not, or fewer. It is then one off half of them.
const MOST_EXTRA_STARTS: i32 = 2;
/// What it costs, in meetings, to pair two seats that both need the same side. It outweighs the usual
/// unevenness. With a higher cost, two such seats could be kept apart for many of their turns.
const CLASH_OF_SIDES: f32 = 3.0;
/// A smaller gain from a change of partners is only a rounding error.
const LEAST_GAIN: f32 = 0.01;
/// Each pair is compared with this many others, so that a large table costs no more for each seat.
const COMPARED_PAIRS: usize = 32;
/// Times that the pairs are compared in one round. A further pass seldom changes anything.
const PASSES: usize = 4;

/// The starter is first. The house has no seat.
pub type Pair = [Option<SeatId>; 2];

/// Two positions in a schedule's `players`.
type Places = [usize; 2];

#[derive(Clone, Debug, Default)]
pub struct Schedule {
    /// Those who were dealt in last, with the house if it makes their number even.
    players: Vec<Option<SeatId>>,
    /// The round since which they have been the same.
    first_round: usize,
    /// A square, by the places of the two players. It forgets whoever misses a round.
    histories: Vec<History>,
    /// How often any two would have met, had they been in every round and met evenly.
    fair_share: f32,
}

#[derive(Clone, Copy, Debug)]
struct History {
    /// It begins at the fair share, so that a latecomer is neither sought out nor avoided.
    meetings: f32,
    /// The matches between the two that this one has started, less those that the other has.
    extra_starts: i16,
}

impl Schedule {
    /// Pairs the players, who must be in the order of their seats, and counts their starts.
    pub fn deal(&mut self, players: &[SeatId], round: usize, seats: &mut [Seat]) -> Vec<Pair> {
        let house = (players.len() % 2 == 1).then_some(None);
        let players: Vec<_> = house.into_iter().chain(players.iter().copied().map(Some)).collect();
        if self.players != players {
            self.change_players(players, round);
        }
        let extra_starts: Vec<_> =
            self.players.iter().map(|id| id.map_or(0, |id| seats[id].extra_starts)).collect();
        let mut pairs = self.round_robin(round);
        for _ in 0..PASSES {
            if !self.change_partners(&mut pairs, &extra_starts) {
                break;
            }
        }
        self.fair_share += 1.0 / self.circle() as f32;
        let begin = |pair| {
            let pair = self.starter_first(pair, &extra_starts);
            self.count(pair, seats);
            pair.map(|place| self.players[place])
        };
        pairs.into_iter().map(begin).collect()
    }

    /// Forgets those who have gone once they are the most, since the histories grow as the square.
    pub fn shrink(&mut self, present: usize, is_present: impl Fn(SeatId) -> bool) {
        if 2 * present < self.players.len() {
            let players = self.players.iter().copied().filter(|id| id.is_some_and(&is_present));
            self.change_players(players.collect(), self.first_round);
        }
    }

    fn change_players(&mut self, players: Vec<Option<SeatId>>, round: usize) {
        let old: Vec<_> = players.iter().map(|id| self.players.binary_search(id).ok()).collect();
        let new = History { meetings: self.fair_share, extra_starts: 0 };
        let kept = |a: Option<usize>, b| a.zip(b).map_or(new, |(a, b)| self.history([a, b]));
        let mut histories = Vec::with_capacity(old.len().pow(2));
        for a in &old {
            histories.extend(old.iter().map(|b| kept(*a, *b)));
        }
        *self = Self { players, first_round: round, histories, ..*self };
    }

    /// The number of opponents that each player has.
    fn circle(&self) -> usize {
        self.players.len().max(2) - 1
    }

    fn history(&self, [a, b]: Places) -> History {
        self.histories[a * self.players.len() + b]
    }

    /// By the circle method: one stands still, and the others turn in a circle, then back with the
    /// starts swapped. Each starts one of every two rounds, and any two take turns.
    fn round_robin(&self, round: usize) -> Vec<Places> {
        let circle = self.circle();
        let step = (round - self.first_round) % (2 * circle);
        let (turn, is_back) = (step.min(2 * circle - 1 - step), step >= circle);
        // Each round robin sets out from another place, or the first pairs would meet most.
        let place = |offset: usize| 1 + (self.first_round + turn + offset) % circle;
        let pair = |offset: usize| {
            let (a, b) = (place(offset), if offset == 0 { 0 } else { place(circle - offset) });
            let starts = if offset == 0 { turn % 2 == 0 } else { offset % 2 == 1 };
            if starts == is_back { [b, a] } else { [a, b] }
        };
        (0..self.players.len() / 2).map(pair).collect()
    }

    /// Says whether any two pairs did.
    fn change_partners(&self, pairs: &mut [Places], extra_starts: &[i32]) -> bool {
        let cost = |pair: Places| {
            let [a, b] = pair.map(|place| needed_side(extra_starts[place]));
            self.history(pair).meetings + if a != 0 && a == b { CLASH_OF_SIDES } else { 0.0 }
        };
        let total = |[one, other]: [Places; 2]| cost(one) + cost(other);
        let mut has_changed = false;
        for one in 0..pairs.len() {
            for other in one.saturating_sub(COMPARED_PAIRS)..one {
                let ([a, b], [c, d]) = (pairs[one], pairs[other]);
                for changed in [[[a, d], [c, b]], [[a, c], [b, d]]] {
                    if total(changed) + LEAST_GAIN < total([pairs[one], pairs[other]]) {
                        [pairs[one], pairs[other]] = changed;
                        has_changed = true;
                    }
                }
            }
        }
        has_changed
    }

    /// The two take turns, unless one needs a side. If it is neither's turn, whoever is further
    /// behind in starts has it.
    fn starter_first(&self, [a, b]: Places, extra_starts: &[i32]) -> Places {
        let claim = |own: usize, other: usize| {
            let extra = extra_starts[own];
            (needed_side(extra) * extra.abs(), self.history([own, other]).extra_starts, extra)
        };
        if claim(b, a) < claim(a, b) { [b, a] } else { [a, b] }
    }

    fn count(&mut self, [first, second]: Places, seats: &mut [Seat]) {
        for (own, other, step) in [(first, second, 1), (second, first, -1)] {
            let history = &mut self.histories[own * self.players.len() + other];
            history.meetings += 1.0;
            history.extra_starts += step;
            if let Some(id) = self.players[own] {
                seats[id].extra_starts += i32::from(step);
            }
        }
    }
}

/// 1 if a seat must not start its next match, -1 if it must, and 0 if either will do.
fn needed_side(extra_starts: i32) -> i32 {
    (extra_starts / MOST_EXTRA_STARTS).signum()
}

#[cfg(test)]
#[test]
fn a_table_that_empties_gives_up_its_histories() {
    let players = super::tests::seated_players(100).into_iter();
    let mut seats: Vec<_> = players.zip(0..).map(|(it, id)| Seat::new(it, id)).collect();
    let mut schedule = Schedule::default();
    schedule.deal(&Vec::from_iter(0..100), 0, &mut seats);
    for present in (0..100).rev() {
        schedule.shrink(present, |id| id < present);
        assert!(schedule.histories.capacity() <= 4 * present * present);
    }
}
