use rand::seq::IndexedRandom;

use super::*;
use crate::engine::Duel;
use crate::tools::trial::learner_wins;

/// Keeps to its lowest die, and calls whatever needs two of the other side's.
fn timid(view: View, _: &mut dyn Rng) -> Move {
    let believes = view.bid.is_none_or(|bid| bid.count < bid.found_in(view.dice) + 2);
    let raise = view.raises().find(|bid| bid.face == view.dice.faces()[0]);
    raise.filter(|_| believes).map_or(Move::Call, Move::Bid)
}

fn wins(
    sleuth: &mut Sleuth,
    mut opponent: fn(View, &mut dyn Rng) -> Move,
    matches: usize,
) -> usize {
    learner_wins(Liar::START, sleuth, &mut opponent, matches, 1).iter().filter(|won| **won).count()
}

#[test]
fn it_learns_a_bot_that_never_varies_and_then_another() {
    let stubborn = |view: View, _: &mut dyn Rng| {
        let likeliest = view.raises().min_by(|a, b| view.chance(*b).total_cmp(&view.chance(*a)));
        let believes = view.bid.is_none_or(|bid| view.chance(bid) >= 0.25);
        likeliest.filter(|_| believes).map_or(Move::Call, Move::Bid)
    };
    let sleuth = &mut Sleuth::default();
    for opponent in [stubborn, timid] {
        wins(sleuth, opponent, 50);
        let won = wins(sleuth, opponent, 60);
        assert!(won >= 54, "{won}");
    }
}

#[test]
fn it_goes_back_to_the_table_while_its_model_loses() {
    let mut sleuth = Sleuth::default();
    let opening = Liar::START.event(Side::First, Deed::Opens);
    let mut trials = |lead| {
        let is_tried = |hands: &u64| {
            *sleuth.knowledge.lock() = Knowledge { hands: *hands, lead, ..Knowledge::default() };
            sleuth.see(opening, Side::First);
            sleuth.belief.is_some()
        };
        (0..60).filter(is_tried).count()
    };
    assert_eq!([trials(-0.1), trials(0.1)], [10, 60]);
}

#[test]
fn its_find_has_the_counts_of_what_the_opponent_did() {
    let (mut sleuth, mut calls) = (Sleuth::default(), 0);
    assert_eq!(sleuth.find(), None);
    let counted = &mut |view: View, rng: &mut dyn Rng| {
        let is_bold = view.bid.is_some_and(|bid| bid.count >= bid.found_in(view.dice) + 2);
        calls += u32::from(is_bold);
        if is_bold { Move::Call } else { shark(view, rng) }
    };
    learner_wins(Liar::START, &mut sleuth, counted, 20, 1);
    let find = format!(
        "@sleuth has noticed that you called {calls} of {calls} bids that needed two or more of its dice."
    );
    assert_eq!(sleuth.find(), Some(find));
}

#[test]
fn it_beats_the_longest_hands_and_the_wildest_jumps() {
    let endless = |view: View, _: &mut dyn Rng| Liar::moves(view)[0];
    let wild = |view, rng: &mut dyn Rng| *Liar::moves(view).choose(rng).unwrap();
    let sleuth = &mut Sleuth::default();
    for opponent in [endless, wild, endless] {
        wins(sleuth, opponent, 10);
        let won = wins(sleuth, opponent, 20);
        assert!(won >= 17, "{won}");
    }
}

#[test]
fn twins_share_what_they_learn_but_not_the_hand_in_play() {
    let mut first = Sleuth::default();
    let bid = Bid { count: 1, face: 2 };
    first.see(Liar::START.event(Side::First, Deed::Opens), Side::First);
    first.see(Liar::START.event(Side::First, Deed::Bids(bid)), Side::First);
    learner_wins(Liar::START, &mut *first.twin(), &mut timid, 50, 1);
    assert_eq!(first.bids().collect::<Vec<_>>(), [bid]);
    assert!(first.find().is_some());
}
