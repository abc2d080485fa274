use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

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
        let meetings = arena.pair(Duration::MAX);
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
        assert_eq!(row.total, Score { matches: 80, wins: 40 });
        assert_eq!((row.estimate.unwrap().score, row.band), (0.5, Some(1)));
        assert_eq!(row.ms_per_move, Some(2.0));
    }
}

#[test]
fn a_match_that_never_ends_holds_up_only_its_two_bots() {
    let mut arena = Arena::new([None, None, None, Some(HouseBot::Shark)].into_iter(), 3);
    arena.enter(0, 0);
    arena.enter(1, 1);
    assert_eq!(arena.pair(Duration::MAX), [[(1, Some(1)), (0, Some(0))]]);
    for _ in 0..3 {
        // Two connections of one bot meet neither each other, nor the house both at once.
        arena.enter(2, 2);
        arena.enter(3, 2);
        let [meeting] = arena.pair(Duration::MAX)[..] else { panic!() };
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
        let rows = arena.standings();
        for Placing { number: own, estimate, .. } in &rows {
            let truth = (0..6).filter(|it| it != own).map(|it| chance(*own, it)).sum::<f64>() / 5.0;
            let [low, high] = estimate.unwrap().interval();
            held += u32::from((low..=high).contains(&truth));
        }
        right += u32::from(rows.iter().all(|it| it.band == Some(2 - it.number / 3)));
    }
    assert!((552..=588).contains(&held) && right >= 97, "{held} of 600, {right} of 100");
}

#[test]
fn a_class_with_small_steps_between_neighbours_has_several_bands() {
    let rng = &mut StdRng::seed_from_u64(2);
    let chance = |a: usize, b: usize| 0.5 + (a as f64 - b as f64) / 100.0;
    let arena = played(20, 100, |[a, b]| stats(rng.random_bool(chance(b, a)).into(), None));
    let rows = arena.standings();
    assert!(rows[19].band >= Some(3), "{rows:?}");
    for band in rows.chunk_by(|a, b| a.band == b.band) {
        let scores = [&band[0], &band[band.len() - 1]].map(|it| it.estimate.unwrap().score);
        assert!(scores[0] - scores[1] < 0.05, "{band:?}");
    }
}

/// How a program behaves in a simulation with a clock.
#[derive(Clone, Copy, Debug)]
struct Habits {
    strength: f64,
    ms_per_match: u64,
    /// It asks for no match before this millisecond.
    start_ms: u64,
    /// After this many matches, it crashes in a match with `crash_chance`.
    sound_matches: u64,
    crash_chance: f64,
}

const SOUND: Habits =
    Habits { strength: 2.0, ms_per_match: 2, start_ms: 0, sound_matches: 0, crash_chance: 0.0 };

/// The standings after a minute, in which each pair is to play 400 matches.
fn simulated(bots: &[Habits], seed: u64) -> Vec<Placing> {
    let rng = &mut StdRng::seed_from_u64(seed);
    let mut arena = Arena::new(bots.iter().map(|_| None), 400);
    let (mut now, mut open) = (0, Vec::<OpenMatch>::new());
    while now < 60_000 {
        for (_, numbers, stats) in open.extract_if(.., |(end, ..)| *end <= now) {
            arena.report(numbers, stats, Instant::now());
        }
        // They ask one by one, as real programs do.
        for (number, habits) in bots.iter().enumerate() {
            if now < habits.start_ms || arena.is_present(number) {
                continue;
            }
            arena.enter(number as Ticket, number);
            if arena.is_time_to_pair() {
                open.extend(begun(&mut arena, bots, now, rng));
            }
        }
        open.extend(begun(&mut arena, bots, now, rng));
        now = open.iter().map(|(end, ..)| *end).fold(now + 50, u64::min);
    }
    arena.standings()
}

/// The millisecond at which a match ends, its bots, and its result.
type OpenMatch = (u64, [usize; 2], [SideStats; 2]);

fn begun(arena: &mut Arena, bots: &[Habits], now: u64, rng: &mut StdRng) -> Vec<OpenMatch> {
    let meetings = arena.pair(Duration::from_millis(now));
    let play = |meeting: Meeting| {
        let numbers = meeting.map(|it| it.0);
        let [a, b] = numbers.map(|it| bots[it]);
        let crasher = numbers.iter().position(|it| {
            arena.bot(*it).begun > bots[*it].sound_matches
                && rng.random_bool(bots[*it].crash_chance)
        });
        let mut result = match crasher {
            Some(side) => stats(1 - side, Some(Forfeit::Left)),
            None => stats(rng.random_bool(b.strength / (a.strength + b.strength)).into(), None),
        };
        [result[0].time, result[1].time] = [a, b].map(|it| Duration::from_millis(it.ms_per_match));
        (now + a.ms_per_match + b.ms_per_match, numbers, result)
    };
    meetings.into_iter().map(play).collect()
}

#[test]
fn a_slow_crashing_or_absent_bot_neither_moves_nor_widens_the_scores_of_the_others() {
    let spoilers = [
        Habits { ms_per_match: 2800, ..SOUND },
        Habits { ms_per_match: 25_000, strength: 1000.0, ..SOUND },
        Habits { sound_matches: 1, crash_chance: 1.0, ..SOUND },
        Habits { crash_chance: 0.3, ..SOUND },
        Habits { start_ms: 59_950, strength: 1000.0, ..SOUND },
        Habits { start_ms: u64::MAX, ..SOUND },
    ];
    let each_and_all = spoilers.chunks(1).chain([&spoilers[..]]);
    let (mut scores, mut held) = (0, 0);
    for (seed, added) in each_and_all.enumerate() {
        for strengths in [&[6.0, 1.0][..], &[27.0, 9.0, 3.0, 1.0]] {
            let class: Vec<_> =
                strengths.iter().map(|&strength| Habits { strength, ..SOUND }).collect();
            let alone = simulated(&class, seed as u64);
            let mut rows = simulated(&[&class, added].concat(), seed as u64);
            assert_eq!(rows[0].number, 0, "{added:?} came first");
            assert!(rows.iter().all(|it| it.is_in_field == (it.number < class.len())), "{rows:?}");
            assert!(rows.iter().all(|it| it.total.matches >= 100 || it.estimate.is_none()));
            rows.retain(|it| it.is_in_field);
            assert!(rows.is_sorted_by(|a, b| a.band < b.band), "{added:?}: {rows:?}");
            for (row, before) in rows.iter().zip(&alone) {
                let [[low, high], [old_low, old_high]] =
                    [row, before].map(|it| it.estimate.unwrap().interval());
                assert!(high - low < 1.2 * (old_high - old_low), "{added:?} widened {row:?}");
                let own = strengths[row.number];
                let shares: f64 = strengths.iter().map(|other| own / (own + other)).sum();
                let truth = (shares - 0.5) / (strengths.len() - 1) as f64;
                (scores, held) = (scores + 1, held + usize::from((low..=high).contains(&truth)));
            }
        }
    }
    assert!(held * 10 >= scores * 9, "{held} of {scores} intervals hold the true score");
}

#[test]
fn a_bot_outside_the_field_scores_as_its_equal_inside() {
    let class = [9.0, 3.0, 1.0].map(|strength| Habits { strength, ..SOUND });
    let outsiders =
        [Habits { ms_per_match: 150, ..class[0] }, Habits { crash_chance: 0.01, ..class[0] }];
    for (outsider, band) in outsiders.into_iter().zip([None, Some(1)]) {
        let rows = simulated(&[&class[..], &[outsider]].concat(), 3);
        let own = rows.iter().find(|it| it.number == 3).unwrap();
        let [low, high] = own.estimate.unwrap().interval();
        assert!(!own.is_in_field && (low..high).contains(&0.825) && own.band == band, "{own:?}");
    }
}

#[test]
fn in_a_class_that_is_slow_the_slowest_still_counts_for_nobody() {
    let bots = [400, 400, 400, 400, 9000].map(|ms_per_match| Habits { ms_per_match, ..SOUND });
    let rows = simulated(&bots, 4);
    assert!(rows[..4].iter().all(|it| it.is_in_field && it.total.matches < 100), "{rows:?}");
    assert!(rows[4].number == 4 && rows[4].estimate.is_none(), "{rows:?}");
}
