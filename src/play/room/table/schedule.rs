//! Who meets whom in a round of a tournament, and who starts.

use super::seat::Seat;
use crate::play::room::SeatId;

/// How many more matches a seat may start than not, or fewer. It is then one off half of them.
const MOST_EXTRA_STARTS: i32 = 2;

/// The starter is first. The house has no seat.
pub type Pair = [Option<SeatId>; 2];

/// A round robin, which begins anew whenever other seats are dealt in.
#[derive(Clone, Debug, Default)]
pub struct Schedule {
    players: Vec<SeatId>,
    first_round: usize,
}

impl Schedule {
    /// Pairs the players, and counts their starts. Whoever is further behind in those starts.
    pub fn deal(&mut self, players: &[SeatId], round: usize, seats: &mut [Seat]) -> Vec<Pair> {
        if self.players != players {
            *self = Self { players: players.to_vec(), first_round: round };
        }
        let mut pairs = self.round_robin(round);
        let extra = |id: Option<SeatId>| id.map_or(0, |id| seats[id].extra_starts);
        for sign in [1, -1] {
            part(&mut pairs, |id| sign * extra(id) >= MOST_EXTRA_STARTS);
        }
        for pair in &mut pairs {
            pair.sort_by_key(|id| extra(*id));
        }
        for (id, step) in pairs.iter().flat_map(|pair| pair.iter().zip([1, -1])) {
            if let Some(id) = *id {
                seats[id].extra_starts += step;
            }
        }
        pairs
    }

    /// By the circle method: one stands still, and the others turn in a circle, then back with the
    /// starts swapped. Each starts one of every two rounds, and any two take turns.
    fn round_robin(&self, round: usize) -> Vec<Pair> {
        let circle = self.players.len().next_multiple_of(2).max(2) - 1;
        let step = (round - self.first_round) % (2 * circle);
        let (turn, is_back) = (step.min(2 * circle - 1 - step), step >= circle);
        // Each round robin sets out from another place, or the first pairs would meet most.
        let place = |offset: usize| (self.first_round + turn + offset) % circle;
        let pair = |offset: usize| {
            let other = if offset == 0 { circle } else { place(circle - offset) };
            let starts = if offset == 0 { turn % 2 == 0 } else { offset % 2 == 1 };
            let [a, b] = [place(offset), other].map(|at| self.players.get(at).copied());
            if starts == is_back { [b, a] } else { [a, b] }
        };
        (0..self.players.len().div_ceil(2)).map(pair).collect()
    }
}

/// Two seats that both need the same side change partners with two that do not. Only seats that
/// come and go bring that about.
fn part(pairs: &mut [Pair], is_at_limit: impl Fn(Option<SeatId>) -> bool) {
    let with = |count| -> Vec<usize> {
        let at_limit = |pair: Pair| pair.into_iter().filter(|id| is_at_limit(*id)).count();
        (0..pairs.len()).filter(|at| at_limit(pairs[*at]) == count).collect()
    };
    for (stuck, free) in with(2).into_iter().zip(with(0)) {
        (pairs[stuck][1], pairs[free][1]) = (pairs[free][1], pairs[stuck][1]);
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    use super::super::tests::seated_players;
    use super::*;

    fn seats(count: usize) -> Vec<Seat> {
        seated_players(count).into_iter().zip(0..).map(|(it, id)| Seat::new(it, id)).collect()
    }

    #[test]
    fn the_same_seats_meet_equally_often_take_turns_and_start_every_other_match() {
        for count in (1..=13_usize).chain([30]) {
            let (mut schedule, mut seats) = (Schedule::default(), seats(count));
            let (players, all) = (Vec::from_iter(0..count), count.next_multiple_of(2));
            let mut starts = vec![vec![0_u32; all]; all];
            for round in count..count + 130 {
                let pairs = schedule.deal(&players, round, &mut seats).into_iter();
                let pairs: Vec<_> = pairs.map(|it| it.map(|id| id.unwrap_or(count))).collect();
                let mut seen = pairs.concat();
                seen.sort_unstable();
                assert!(seen.into_iter().eq(0..all));
                for [a, b] in pairs {
                    starts[a][b] += 1;
                }
                let matches = (round + 1 - count) as u32;
                assert!(starts.iter().all(|it| matches.abs_diff(2 * it.iter().sum::<u32>()) <= 1));
                let couples = || (0..all).flat_map(|a| (0..a).map(move |b| (a, b)));
                assert!(couples().all(|(a, b)| starts[a][b].abs_diff(starts[b][a]) <= 1));
                let meetings = || couples().map(|(a, b)| starts[a][b] + starts[b][a]);
                assert!(meetings().max().unwrap() - meetings().min().unwrap() <= 1);
            }
        }
    }

    #[test]
    fn seats_that_come_and_go_start_half_of_their_matches_give_or_take_one() {
        for seed in 0..300 {
            let rng = &mut StdRng::seed_from_u64(seed);
            let (count, churn) = (rng.random_range(2..40), [0.002, 0.02, 0.3][seed as usize % 3]);
            let (mut schedule, mut seats) = (Schedule::default(), seats(count));
            let (mut is_here, mut extra) = (vec![true; count], vec![0_i32; count]);
            for round in 0..100 {
                is_here.iter_mut().for_each(|it| *it ^= rng.random_bool(churn));
                let players: Vec<_> = (0..count).filter(|id| is_here[*id]).collect();
                // No pairing helps if most of those who are here need the same side.
                let is_forced = [1, -1].into_iter().any(|sign| {
                    players.iter().filter(|id| sign * extra[**id] >= 2).count()
                        > players.len().div_ceil(2)
                });
                let (before, pairs) = (extra.clone(), schedule.deal(&players, round, &mut seats));
                let mut seen: Vec<_> = pairs.iter().flatten().flatten().copied().collect();
                seen.sort_unstable();
                assert_eq!(seen, players);
                for [first, second] in pairs {
                    first.into_iter().for_each(|id| extra[id] += 1);
                    second.into_iter().for_each(|id| extra[id] -= 1);
                }
                let is_fair = |id: &SeatId| extra[*id].abs() <= before[*id].abs().max(2);
                assert!(is_forced || players.iter().all(is_fair), "seed {seed}");
            }
        }
    }
}
