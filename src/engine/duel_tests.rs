//! What must hold for every duel.

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::text::Words;

fn any_action() -> Vec<Action> {
    let bids = (0..=11).flat_map(|count| (0..=7).map(move |face| Action::Bid(Bid { count, face })));
    bids.chain([Action::Roll, Action::Hold, Action::Call]).collect()
}

/// What the view alone says is allowed.
fn offered(view: View) -> Vec<Action> {
    match view {
        View::Pig(_) => vec![Action::Roll, Action::Hold],
        View::Liar(view) => {
            view.raises().map(Action::Bid).chain(view.bid.map(|_| Action::Call)).collect()
        }
    }
}

#[test]
fn every_duel_conforms() {
    let (mut rng, actions) = (StdRng::seed_from_u64(1), any_action());
    for start in GameId::ALL.map(GameId::start) {
        let Start::Duel(start) = start else { continue };
        let mut wins = [0; 2];
        for _ in 0..200 {
            let (mut position, mut told) = (start, [0; 2]);
            let winner = (0..10_000).find_map(|_| {
                let is_allowed = |action: &&Action| {
                    let mut has_told = false;
                    let next = position.act(**action, &mut |_, _| has_told = true);
                    assert!(next.is_some() || !has_told, "a refused move told something");
                    next.is_some()
                };
                let allowed: Vec<Action> = actions.iter().filter(is_allowed).copied().collect();
                let tell = &mut |side, _| told[side as usize] += 1;
                let expected = if let Turn::Ask(side) = position.turn() {
                    offered(position.view(side))
                } else {
                    Vec::new()
                };
                assert_eq!(allowed, expected, "{position:?}");
                position = match position.turn() {
                    Turn::WonBy(side) => return Some(side),
                    Turn::Draw => position.draw(rng.random_range(1..=6), tell),
                    Turn::Ask(_) => position.act(*allowed.choose(&mut rng).unwrap(), tell).unwrap(),
                };
                None
            });
            wins[winner.expect("it ends") as usize] += 1;
            assert_eq!(told[0], told[1], "both sides see as many things");
        }
        assert!(wins.iter().all(|wins| *wins > 60), "{wins:?}");
    }
}

#[test]
fn a_bid_is_read_as_people_type_it() {
    let bid = |count, face| Bid { count, face };
    let view = LiarView {
        dice: crate::engine::Faces::new(&[1, 2, 6]),
        theirs: 3,
        bid: Some(bid(2, 5)),
        earlier_bid: None,
    };
    let read = |line, is_casual| view.read(Words::of(line), is_casual);
    for line in
        ["3 4", "three fours", "3 Fours", "3x4", "3, 4", "3 4s", "3 4's", "bid 3 4", "3 x 4"]
    {
        assert_eq!(read(line, true), Ok(Action::Bid(bid(3, 4))), "{line}");
    }
    assert_eq!(read("two sixes", true), Ok(Action::Bid(bid(2, 6))));
    assert_eq!([read("call", true), read("LIAR", false)], [Ok(Action::Call), Ok(Action::Call)]);
    for (line, fault) in [
        ("2 5", "does not beat two fives"),
        ("7 1", "Only 6"),
        ("3 7", "A face"),
        ("259 1", "Only 6"),
        ("call", "A bid is"),
        ("3 4 5", "A bid is"),
    ] {
        let words = read(line, false).unwrap_err();
        assert!(words.contains(fault) && words.contains("Bid 2 6 or higher"), "{line}: {words}");
    }
    assert!((view.chance(bid(3, 2)) - 19.0 / 27.0).abs() < 1e-12);
}
