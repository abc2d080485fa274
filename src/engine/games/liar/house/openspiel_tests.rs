//! A hand is OpenSpiel's `liars_dice`, so that what is trained there plays here.

use std::process::Command;

use serde::Deserialize;

use crate::engine::liar::{Bid, Deed, Event, Liar, Move};
use crate::engine::{Duel, Side, Turn};

const HANDS_FOR_EACH_PAIR: usize = 200;

/// Player 0 opens.
#[derive(Deserialize)]
struct Hand {
    dice: [Vec<u8>; 2],
    turns: Vec<Record>,
    winner: usize,
}

#[derive(Deserialize)]
struct Record {
    player: usize,
    legal: Vec<String>,
    made: String,
}

fn action(name: &str) -> Move {
    name.split_once('-').map_or(Move::Call, |(count, face)| {
        Move::Bid(Bid { count: count.parse().unwrap(), face: face.parse().unwrap() })
    })
}

fn replay(line: &str, opener: Side) {
    let Hand { mut dice, turns, winner } = serde_json::from_str(line).unwrap();
    let sides = [opener, opener.other()];
    dice.rotate_left(opener as usize);
    let start = Liar::hand(dice.each_ref().map(|hand| hand.len() as u8), opener);
    let mut liar = dice.concat().into_iter().fold(start, |it, face| it.draw(face, &mut |_| ()));
    let mut loser = None;
    for Record { player, legal, made } in turns {
        assert_eq!(liar.turn(), Turn::Ask(sides[player]), "{line}");
        let bids = (0..=11).flat_map(|count| (0..=7).map(move |face| Bid { count, face }));
        let moves = bids.map(Move::Bid).chain([Move::Call]);
        let allowed: Vec<_> = moves.filter(|it| liar.act(*it, &mut |_| ()).is_some()).collect();
        assert_eq!(allowed, legal.iter().map(|name| action(name)).collect::<Vec<_>>(), "{line}");
        let tell = &mut |event: Event| {
            if let Deed::Loses(_) = event.deed {
                loser = Some(event.side);
            }
        };
        liar = liar.act(action(&made), tell).unwrap();
    }
    assert_eq!(loser, Some(sides[winner].other()), "{line}");
}

#[test]
#[ignore = "needs python3 with open-spiel"]
fn openspiel_allows_the_same_bids_and_names_the_same_winner() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/openspiel.py");
    let output =
        Command::new("python3").arg(script).arg(HANDS_FOR_EACH_PAIR.to_string()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let hands = String::from_utf8(output.stdout).unwrap();
    assert_eq!(hands.lines().count(), 5 * 5 * HANDS_FOR_EACH_PAIR);
    for line in hands.lines() {
        for opener in Side::BOTH {
            replay(line, opener);
        }
    }
}
