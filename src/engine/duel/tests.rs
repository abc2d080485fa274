//! What must hold for every duel in the list.

use rand::rngs::StdRng;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, SeedableRng};

use crate::engine::answers::AnswerStyle;
use crate::engine::*;
use crate::text::Words;
use crate::tools::trial::{learner_wins, win_rate};

fn starts() -> impl Iterator<Item = Position> {
    GameId::ALL.into_iter().filter_map(GameId::first_position)
}

/// Checks that `act` allows just the moves that the view offers, and that each can be asked for.
fn allowed_moves(position: Position) -> Vec<Action> {
    let is_allowed = |action: &Action| {
        let mut has_told = false;
        let next = position.act(*action, &mut |_| has_told = true);
        assert!(next.is_some() || !has_told, "a refused move told something");
        next.is_some()
    };
    let allowed: Vec<_> = (0..=u8::MAX).map(Action).filter(is_allowed).collect();
    let mut offered = Vec::new();
    if let Turn::Ask(side) = position.turn() {
        let view = position.view(side);
        offered = Position::moves(view);
        for (action, [request, _]) in offered.iter().zip(view.buttons()) {
            for style in [AnswerStyle::Bot, AnswerStyle::Casual] {
                assert_eq!(view.read(Words::of(&request), style), Ok(*action), "{request}");
            }
        }
    }
    offered.sort_by_key(|action| action.0);
    assert_eq!(allowed, offered, "{position:?}");
    allowed
}

#[test]
fn every_duel_offers_its_legal_moves_ends_and_can_be_won_from_both_sides() {
    let mut rng = StdRng::seed_from_u64(1);
    for start in starts() {
        let mut wins = [0; 2];
        for _ in 0..100 {
            let mut position = start;
            let winner = (0..10_000).find_map(|_| {
                let allowed = allowed_moves(position);
                position = match position.turn() {
                    Turn::WonBy(side) => return Some(side),
                    Turn::Roll => position.draw(Die::SIX.roll(&mut rng), &mut |_| ()),
                    Turn::Ask(_) => position.act(*allowed.choose(&mut rng)?, &mut |_| ())?,
                };
                None
            });
            wins[winner.expect("it ends") as usize] += 1;
        }
        assert!(wins.iter().all(|wins| *wins > 30), "{start:?}: {wins:?}");
    }
}

/// It favours the first moves and the last, since moves that are all alike make short matches.
fn any_move(view: View, rng: &mut dyn Rng) -> Action {
    let (moves, most) = (Position::moves(view), *[3, 8, 256].choose(rng).unwrap());
    *moves.iter().take(most).chain(moves.last().filter(|_| moves.len() > most)).choose(rng).unwrap()
}

#[test]
fn every_house_bot_moves_legally_and_beats_random_moves() {
    for (start, bot) in starts().flat_map(|start| HouseBot::ALL.map(|bot| (start, bot))) {
        let house = &mut |view: View, rng: &mut dyn Rng| view.house_move(bot, rng);
        let wins = win_rate(start, 300, [house, &mut any_move]);
        assert!(wins > 0.6, "{bot:?} won {wins} of {}", start.game());
    }
}

#[test]
fn every_learner_moves_legally_and_beats_random_moves() {
    for (start, mut learner) in starts().filter_map(|start| Some((start, start.learner()?))) {
        let wins = learner_wins(start, &mut *learner, &mut any_move, 50, 1);
        assert!(wins.iter().filter(|won| **won).count() > 30, "{}", start.game());
    }
}

#[test]
fn the_ratings_rise_from_rookie_to_shark() {
    for game in starts().map(Position::game) {
        let [rookie, regular, shark] = HouseBot::ALL.map(|bot| bot.rating(game).unwrap());
        assert!(rookie < regular && regular == 1500 && regular < shark, "{game}");
    }
}
