use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::results::Estimate;
use super::*;

fn stats(winner: usize, forfeit: Option<Forfeit>) -> [SideStats; 2] {
    [0, 1].map(|side| SideStats {
        won: side == winner,
        forfeit: forfeit.filter(|_| side != winner),
        was_played_out: forfeit.is_none(),
        moves: 1,
        time: Duration::from_millis(2),
        cost: 0.0,
    })
}

/// Plays an arena of programs to its end. `play` gives the stats of a match between two numbers.
fn played(bots: usize, matches: u64, mut play: impl FnMut([usize; 2]) -> [SideStats; 2]) -> Arena {
    let mut arena = Arena::new((0..bots).map(|_| None), matches);
    loop {
        for number in 0..bots {
            if !arena.is_present(number) {
                arena.enter(number as Ticket, number);
            }
        }
        let meetings = arena.pair();
        if meetings.is_empty() {
            return arena;
        }
        for numbers in meetings.into_iter().map(|it| it.map(|side| side.0)) {
            arena.report(numbers, play(numbers), Instant::now());
        }
    }
}

#[test]
fn every_pair_plays_its_matches_and_takes_turns_to_start() {
    let arena = played(5, 20, |_| stats(0, None));
    assert_eq!(arena.progress(), [200, 200]);
    for row in arena.standings() {
        let Estimate { score, band, .. } = row.estimate.unwrap();
        assert_eq!((row.total, score, band), (Score { matches: 80, wins: 40 }, 0.5, 1));
        assert_eq!(row.ms_per_move, Some(2.0));
    }
}

#[test]
fn a_match_that_never_ends_holds_up_only_its_two_bots() {
    let mut arena = Arena::new([None, None, None, Some(HouseBot::Shark)].into_iter(), 3);
    arena.enter(0, 0);
    arena.enter(1, 1);
    assert_eq!(arena.pair(), [[(1, Some(1)), (0, Some(0))]]);
    for _ in 0..3 {
        // Two connections of one bot meet neither each other, nor the house both at once.
        arena.enter(2, 2);
        arena.enter(3, 2);
        let [meeting] = arena.pair()[..] else { panic!() };
        arena.report(meeting.map(|it| it.0), stats(0, None), Instant::now());
        arena.withdraw(3);
    }
    assert_eq!(arena.score(2, 3), Some(Score { matches: 3, wins: 1 }));
}

#[test]
fn a_bot_that_always_fails_is_taken_out_and_counts_for_nobody() {
    for (why, forfeits) in [(Forfeit::Left, 12), (Forfeit::Time, 3)] {
        let arena = played(3, 50, |numbers| match numbers.iter().position(|it| *it == 0) {
            Some(side) => stats(1 - side, Some(why)),
            None => stats(0, None),
        });
        let rows = arena.standings();
        assert_eq!((rows[0].total.matches, rows[2].number), (50, 0));
        assert!(rows[2].estimate.is_none() && arena.bot(0).is_out);
        assert_eq!((arena.bot(0).forfeits, arena.progress()), (forfeits, [50, 50]));
    }
}

#[test]
fn intervals_hold_the_true_score_and_bands_part_only_those_who_differ() {
    const STRENGTHS: [f64; 6] = [1.0, 1.0, 1.0, 3.0, 3.0, 3.0];
    let chance = |a: usize, b: usize| STRENGTHS[a] / (STRENGTHS[a] + STRENGTHS[b]);
    let (rng, mut held, mut right) = (&mut StdRng::seed_from_u64(1), 0, 0);
    for _ in 0..100 {
        let arena = played(6, 100, |[a, b]| stats(rng.random_bool(chance(b, a)).into(), None));
        let rows: Vec<_> =
            arena.standings().iter().map(|it| (it.number, it.estimate.unwrap())).collect();
        for (own, estimate) in &rows {
            let truth = (0..6).filter(|it| it != own).map(|it| chance(*own, it)).sum::<f64>() / 5.0;
            let [low, high] = estimate.interval();
            held += u32::from((low..=high).contains(&truth));
        }
        right += u32::from(rows.iter().all(|(own, it)| it.band == if *own < 3 { 2 } else { 1 }));
    }
    assert!((552..=588).contains(&held) && right >= 97, "{held} of 600, {right} of 100");
}
