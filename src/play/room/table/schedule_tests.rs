//! A tournament's pairings, under any joins and departures.

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::schedule::Schedule;
use super::seat::Seat;
use super::tests::seated_players;
use crate::play::room::SeatId;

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

/// Deals the rounds to whoever `is_here`, and gives how often each two met, the later seat first.
///
/// After every round, any two must be within 2.5 meetings of their fair share of the rounds that
/// they have both been in without a break. Each must have started half of its matches, give or take two.
fn deal_evenly(
    count: usize,
    rounds: usize,
    mut is_here: impl FnMut(usize, SeatId) -> bool,
) -> Vec<Vec<u32>> {
    let (mut schedule, mut seats) = (Schedule::default(), seats(count));
    let (mut meetings, mut surplus) = (vec![vec![0; count]; count], vec![vec![0.0; count]; count]);
    let mut extra_starts = vec![0_i32; count];
    for round in 0..rounds {
        let is_here: Vec<_> = (0..count).map(|id| is_here(round, id)).collect();
        let players: Vec<_> = (0..count).filter(|id| is_here[*id]).collect();
        let pairs = schedule.deal(&players, round, &mut seats);
        let mut seen: Vec<_> = pairs.iter().flatten().flatten().copied().collect();
        seen.sort_unstable();
        assert_eq!(seen, players);
        for [first, second] in pairs {
            first.into_iter().for_each(|id| extra_starts[id] += 1);
            second.into_iter().for_each(|id| extra_starts[id] -= 1);
            if let Some((a, b)) = first.zip(second) {
                meetings[a.max(b)][a.min(b)] += 1;
                surplus[a.max(b)][a.min(b)] += 1.0;
            }
        }
        assert!(extra_starts.iter().all(|it| it.abs() <= 4), "round {round}: {extra_starts:?}");
        let share = 1.0 / (players.len().next_multiple_of(2).max(2) - 1) as f64;
        for (a, b) in (0..count).flat_map(|a| (0..a).map(move |b| (a, b))) {
            surplus[a][b] = if is_here[a] && is_here[b] { surplus[a][b] - share } else { 0.0 };
            assert!(surplus[a][b].abs() <= 2.5, "{a} and {b} of {count}, in round {round}");
        }
    }
    meetings
}

#[test]
fn whoever_stays_meets_evenly_whoever_comes_or_goes() {
    for seed in 0..150 {
        let rng = &mut StdRng::seed_from_u64(seed);
        let count = rng.random_range(2..if seed % 7 == 0 { 40 } else { 12 });
        let (stayers, churn) =
            (rng.random_range(0..count), [0.002, 0.02, 0.1, 0.5, 1.0][seed as usize % 5]);
        let mut is_here: Vec<_> = (0..count).map(|id| id < stayers || rng.random()).collect();
        deal_evenly(count, 300, |_, id| {
            is_here[id] ^= id >= stayers && rng.random_bool(churn);
            is_here[id]
        });
    }
}

#[test]
fn a_large_table_is_as_even() {
    deal_evenly(120, 400, |round, id| id != round / 10 && (id < 110 || round > 50));
}

#[test]
fn six_who_outlast_two_others_meet_equally_often() {
    for (early, late) in (0..8).flat_map(|a| [(a, (a + 1) % 8), (a, (a + 5) % 8)]) {
        let meetings = deal_evenly(8, 1000, |round, id| {
            !(id == early && round >= 1 || id == late && round >= 600)
        });
        let stayers = || (0..8).filter(|id| ![early, late].contains(id));
        let couples =
            stayers().flat_map(|a| stayers().filter(move |b| *b < a).map(move |b| (a, b)));
        let counts: Vec<_> = couples.map(|(a, b)| meetings[a][b]).collect();
        // 600 rounds with seven opponents, the house among them, and 400 with five make 165.7.
        assert!(counts.iter().all(|it| (164..=167).contains(it)), "{counts:?}");
    }
}
