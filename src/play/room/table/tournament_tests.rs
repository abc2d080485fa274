//! Tournaments under random joins, moves, departures and waits, in virtual time.

use std::time::{Duration, Instant};

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::seat::Presence;
use super::tests::{assert_counts_are_right, context, seated_players};
use crate::engine::{GameId, HouseBot, View};
use crate::play::TableCode;
use crate::play::room::*;
use crate::player::Kind;

#[test]
fn whatever_the_seats_do_the_standings_are_the_results_that_were_stored() {
    let mut forfeits = 0;
    for seed in 0..60 {
        let (mut rng, mut now) = (StdRng::seed_from_u64(seed), Instant::now());
        let game = [GameId::Liar, GameId::Pig][seed as usize % 2];
        let mut table = Table::new(
            TableCode::nth(0),
            Terms { game, rounds: 8, clock: Duration::from_secs(9) },
            now,
        );
        let mut seated_players = seated_players(5);
        for seated in &mut seated_players {
            seated.kind = *Kind::ALL.choose(&mut rng).unwrap();
            seated.auto_ready = seated.kind == Kind::Human;
        }
        let (mut asked, mut stored): ([Option<View>; 5], _) = ([None; 5], [(0, 0); 5]);
        for step in 0.. {
            assert!(step < 100_000, "seed {seed} never ends");
            let (id, choice) =
                (if step < 5 { step } else { rng.random_range(0..5) }, rng.random_range(0..200));
            now += Duration::from_secs(if choice == 0 { 10 } else { 0 });
            let context = &mut context(now, &mut rng);
            if step < 5 || table.seating.seats[id].presence == Presence::Gone {
                table.join(seated_players[id].clone(), context).unwrap();
            } else {
                let _ = table.start(context);
                let action = match (choice, asked[id].take()) {
                    (1, _) => Move::HangUp,
                    (_, Some(view)) => Move::Act(view.house_move(HouseBot::Regular, context.rng)),
                    _ => Move::Ready,
                };
                let _ = table.act(id, action, context);
            }
            if table.poll_timeout().is_some_and(|at| at <= now) {
                table.tick(context);
            }
            while let Some(output) = table.outputs().pop_front() {
                match output {
                    Output::Tell(Audience::Seat(id), Note::Match(MatchNote::Turn(view))) => {
                        asked[id] = Some(view)
                    }
                    Output::StoreMatch(it) => {
                        for (id, result) in it.seats.into_iter().zip(it.results.unwrap()) {
                            let Some((id, played)) = id.zip(result.played()) else { continue };
                            stored[id] = (stored[id].0 + 1, stored[id].1 + played.record.wins);
                        }
                    }
                    _ => {}
                }
            }
            assert_counts_are_right(&table.seating);
            if table.phase() == Phase::Over {
                break;
            }
            assert!(
                table.phase() != Phase::Asking
                    || table.seating.awaited > 0 && table.poll_timeout().is_some()
            );
        }
        let standings = table.standings();
        assert_eq!(standings.played, 8);
        for seat in standings.seats() {
            let tally = seat.matches.as_ref().unwrap();
            assert_eq!((seat.rounds, seat.wins), stored[tally.number - 1], "seed {seed}");
            let wins: u16 = standings.seats().iter().map(|other| seat.wins_over(other)).sum();
            assert_eq!(u64::from(wins + tally.wins_over(MatchTally::HOUSE)), seat.wins);
            forfeits += tally.forfeits;
        }
    }
    assert!(forfeits > 100);
}
