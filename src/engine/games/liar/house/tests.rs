use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::table::{self, Choices, bid_at};
use super::*;
use crate::engine::liar::Hand;
use crate::tools::regret::{MEMORIES, Trainer, memory_of};
use crate::tools::train;

/// The worth of a position with one die each, to the side that moves, where a win is 1 and a loss
/// -1. Both sides follow the trainer.
fn worth(trainer: &Trainer, [mine, theirs]: [u8; 2], earlier: usize, rank: usize) -> f32 {
    let chances = match rank {
        0 => trainer.opening(Hand::new(&[mine])).to_vec(),
        _ => trainer.answer(Hand::new(&[mine]), memory_of(earlier), rank).to_vec(),
    };
    let chances = chances.into_iter().enumerate();
    let after = |choice| match (choice, bid_at(rank)) {
        (0, Some(bid)) if bid.found_in(Hand::new(&[mine, theirs])) >= bid.count => -1.0,
        (0, _) => 1.0,
        _ => -worth(trainer, [theirs, mine], rank, rank + choice),
    };
    chances.filter(|(_, chance)| *chance > 0.0).map(|(choice, chance)| chance * after(choice)).sum()
}

#[test]
fn the_trainer_comes_near_the_known_value_for_one_die_each() {
    let miss = |steps| {
        let trainer = Trainer::trained([1, 1], steps, &mut Xoshiro256PlusPlus::seed_from_u64(1));
        let rolls = (1..=6).flat_map(|mine| (1..=6).map(move |theirs| [mine, theirs]));
        let value = rolls.map(|dice| worth(&trainer, dice, 0, 0)).sum::<f32>() / 36.0;
        (value + 7.0 / 258.0).abs()
    };
    let (untrained, trained) = (miss(0), miss(5000));
    assert!(trained < 0.01 && untrained > 0.03, "off by {untrained}, and then by {trained}");
}

#[test]
fn a_seed_gives_one_table() {
    assert_eq!(train::build(2, 1), train::build(2, 1));
}

/// Every position of a row, with those that no hand leads to.
fn views(dice: Hand, theirs: u8) -> impl Iterator<Item = View> {
    let ranks = (usize::from(dice.size()) + usize::from(theirs)) * 6;
    (0..MEMORIES).flat_map(move |memory| {
        let view =
            move |rank| View { dice, theirs, bid: bid_at(rank), earlier_bid: bid_at(memory) };
        (0..=ranks).map(view)
    })
}

#[test]
fn the_table_has_only_legal_moves_in_every_position() {
    for (dice, _) in (1..=5).flat_map(table::hands) {
        for view in (1..=5).flat_map(|theirs| views(dice, theirs)) {
            for action in SHARK.moves(view) {
                let is_legal = match action {
                    Move::Bid(bid) => view.allows(bid),
                    other => other == Move::Call && view.bid.is_some(),
                };
                assert!(is_legal, "{action:?} at {view:?}");
            }
        }
    }
}

#[test]
fn a_table_reads_back_as_written() {
    let mut row = vec![Choices::default(); table::position(7, MEMORIES, 1)];
    row[table::position(7, 6, 20)] = [0, 1, 2, 15];
    // Before it is a run of calls that is too long for one entry.
    let mut rows = vec![Default::default(); 1000];
    rows[table::row_index(&[1, 6], 5)] = ([1, 1, 15, 42], row);
    let bytes = train::encode(&rows);
    let bid = |count, face| Move::Bid(Bid { count, face });
    for view in views(Hand::new(&[1, 6]), 5) {
        let expected = match (view.bid, view.earlier_bid) {
            (None, _) => [bid(1, 1), bid(1, 1), bid(3, 3), bid(7, 6)],
            (Some(Bid { count: 4, face: 2 }), Some(Bid { face: 6, .. })) => {
                [Move::Call, bid(4, 3), bid(4, 4), bid(6, 5)]
            }
            _ => [Move::Call; 4],
        };
        assert_eq!(SharkTable(&bytes).moves(view), expected, "{view:?}");
    }
}

#[test]
fn the_table_is_at_most_500_kb() {
    assert!(SHARK.0.len() <= 500_000, "{}", SHARK.0.len());
}

#[test]
fn the_house_plays_as_it_did_when_its_ratings_were_measured() {
    let measured = [(961, 374780240), (1500, 2528966753), (1565, 3152430345)];
    crate::tools::trial::assert_plays_as_measured(Liar::START, measured);
}
