//! The ladder's promises, in virtual time.

use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand::rngs::StdRng;

use super::*;
use crate::engine::GameId;
use crate::limits::PAIRING_GAP;
use crate::player::{Kind, Name, Players};
use crate::tools::simulation::{Simulation, Speed};

fn entries<const N: usize>(list: [(&str, i32); N]) -> [LadderPlayer; N] {
    let (mut players, mut tickets) = (Players::default(), 0..);
    list.map(|(name, rating)| {
        let name = Name::stored(name);
        let player = players.find(&name).unwrap_or_else(|| players.insert(name));
        LadderPlayer {
            ticket: tickets.next().unwrap(),
            player,
            rating,
            strongest: crate::engine::HouseBot::Shark,
        }
    })
}

/// Enters them all with others about, and gives each pairing with the wait for it.
fn pairings(kind: Kind, entries: &[LadderPlayer], seed: u64) -> Vec<(Pairing, Duration)> {
    let (start, rng) = (Instant::now(), &mut StdRng::seed_from_u64(seed));
    let mut ladder = Ladder::new(GameId::Pig, kind, start);
    entries.iter().for_each(|it| assert_eq!(ladder.enter(*it, true, start, rng), None));
    let pair = |wait| {
        let found = ladder.pair(start + wait, start + wait + PAIRING_GAP, rng);
        found.into_iter().map(move |it| (it, wait))
    };
    (1..=120).map(|gaps| gaps * PAIRING_GAP).flat_map(pair).collect()
}

#[test]
fn somebody_alone_gets_the_house_at_once() {
    let ([ada], rng) = (entries([("Ada", 1500)]), &mut StdRng::seed_from_u64(0));
    for kind in Kind::ALL {
        let start = Instant::now();
        let mut ladder = Ladder::new(GameId::Pig, kind, start);
        for seconds in 0..5 {
            let pairing = ladder.enter(ada, false, start + Duration::from_secs(seconds), rng);
            assert!(matches!(pairing, Some(Pairing::House(0, _))));
        }
    }
}

#[test]
fn a_person_waits_ten_seconds_for_another_and_no_more() {
    let found = pairings(Kind::Human, &entries([("Ada", 1500)]), 0);
    assert!(matches!(found[..], [(Pairing::House(..), wait)] if wait == Duration::from_secs(10)));
    let found = pairings(Kind::Human, &entries([("Ada", 900), ("Bo", 2100)]), 0);
    assert!(matches!(found[..], [(Pairing::Players(..), PAIRING_GAP)]));
}

#[test]
fn a_name_that_waits_or_plays_another_gets_the_house_on_its_other_connections() {
    let [ada, twin, bo] = entries([("Ada", 1500), ("Ada", 1500), ("Bo", 1500)]);
    for kind in Kind::ALL {
        let (now, rng) = (Instant::now(), &mut StdRng::seed_from_u64(0));
        let mut ladder = Ladder::new(GameId::Pig, kind, now);
        assert_eq!([ada, bo].map(|it| ladder.enter(it, true, now, rng)), [None; 2]);
        assert!(matches!(ladder.enter(twin, true, now, rng), Some(Pairing::House(1, _))));
        assert!(matches!(ladder.pair(now, now, rng)[..], [Pairing::Players(..)]));
        assert!(matches!(ladder.enter(twin, true, now, rng), Some(Pairing::House(1, _))));
        ladder.report([ada, bo].map(|it| (it.player, Duration::ZERO)), now);
        assert_eq!(ladder.enter(twin, true, now, rng), None);
        ladder.withdraw(twin.ticket);
        assert_eq!(ladder.enter(ada, true, now, rng), None);
    }
}

#[test]
fn a_name_with_sixteen_connections_is_met_about_as_often_as_any_other() {
    for speed in [2, 20, 240].map(Speed::millis) {
        let mut ladder = Simulation::new(3, vec![(1500.0, speed); 26]);
        let name = ladder.bots[10].player;
        ladder.bots[10..].iter_mut().for_each(|it| it.player = name);
        let (mut met, mut all) = (0, 0);
        while all < 1000 {
            let (a, Some(b)) = ladder.next_result() else { continue };
            assert!(a.min(b) < 10, "a name has met itself");
            (met, all) = (met + u32::from(a.max(b) >= 10), all + 1);
        }
        // One of eleven names is in 2 of 11 matches.
        assert!((120..=240).contains(&met), "{met} of {all} at {speed:?}");
    }
}

#[test]
fn near_ratings_are_likelier_but_far_ones_meet_too() {
    let all = entries([("a", 1300), ("b", 1400), ("c", 1600), ("d", 1700)]);
    let mut met = [0; 4];
    for (pairing, _) in (0..200).flat_map(|seed| pairings(Kind::Bot, &all, seed)) {
        if let Pairing::Players(0, other) | Pairing::Players(other, 0) = pairing {
            met[other as usize] += 1;
        }
    }
    assert!(met[1] > 2 * met[2].max(met[3]) && met[2].min(met[3]) > 0, "{met:?}");
}

#[test]
fn equally_fast_bots_meet_each_other_and_the_house() {
    for speed in [Speed::FAST, Speed::millis(20), Speed::millis(240)] {
        for count in [2, 3, 30] {
            let mut ladder = Simulation::new(1, vec![(1500.0, speed); count]);
            ladder.run_until(|it| it.bots[0].rating.matches >= 200);
            let (least, most) = ladder.house_shares();
            assert!(least >= 0.2 && most <= 0.6, "{count} at {speed:?}: {least} to {most}");
        }
    }
}

#[test]
fn a_slow_name_takes_at_most_half_of_another_bots_time() {
    for speed in [Speed::millis(240), Speed::Stalling] {
        for (others, connections) in [(1, 1), (2, 1), (1, 4), (2, 4)] {
            let bots = [vec![(1500.0, speed); connections], vec![(1500.0, Speed::FAST); others]];
            let mut ladder = Simulation::new(2, bots.concat());
            let name = ladder.bots[0].player;
            ladder.bots[..connections].iter_mut().for_each(|it| it.player = name);
            ladder.run_until(|it| it.elapsed() >= Duration::from_secs(60));
            let taken = ladder.time_taken_by(0);
            assert!(taken > 0.0 && taken <= 0.5, "{others}, {connections} at {speed:?}: {taken}");
        }
    }
}
