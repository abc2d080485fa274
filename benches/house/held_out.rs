//! Bots for `liar` that never vary their play, and that `@sleuth` was not tuned on. Whoever tunes it
//! on these must write new ones.

use dicehall::internals::engine::liar::{Bid, Move, View};

use crate::simple::{Rule, best_face, likeliest, or_call};

pub const ALL: [(&str, Rule); 8] = [
    ("makes the smallest raise", |view, _| smallest_raise(view)),
    ("jumps to the highest likely bid", |view, _| highest_likely(view)),
    ("keeps to its best face", |view, _| keep_to(view, best_face(view))),
    ("keeps to its highest die", |view, _| keep_to(view, *view.dice.faces().last().unwrap())),
    ("opens on its worst face", |view, _| false_opening(view)),
    ("always changes the face", |view, _| change_face(view)),
    ("weighs a call against a raise", |view, _| weigh(view)),
    ("bluffs when its dice add up odd", |view, _| odd_bluff(view)),
];

fn believes(view: View, least: f64) -> bool {
    view.bid.is_none_or(|bid| view.chance(bid) >= least)
}

fn smallest_raise(view: View) -> Move {
    or_call(view.raises().next().filter(|_| believes(view, 0.4)), view)
}

fn highest_likely(view: View) -> Move {
    let likely = view.raises().filter(|bid| view.chance(*bid) >= 0.55);
    or_call(likely.last(), view)
}

fn keep_to(view: View, face: u8) -> Move {
    let raise = view.raises().find(|bid| bid.face == face);
    or_call(raise.filter(|bid| view.bid.is_none() || view.chance(*bid) >= 0.3), view)
}

fn false_opening(view: View) -> Move {
    let bid = match view.bid {
        None => view.raises().take(5).min_by_key(|bid| bid.found_in(view.dice)),
        Some(_) => likeliest(view, |bid| view.chance(bid)).filter(|_| believes(view, 0.35)),
    };
    or_call(bid, view)
}

fn change_face(view: View) -> Move {
    let is_new = |bid: Bid| view.bid.is_none_or(|last| last.face != bid.face);
    let raise = likeliest(view, |bid| if is_new(bid) { view.chance(bid) } else { -1.0 });
    or_call(raise.filter(|_| believes(view, 0.3)), view)
}

/// Among equal raises it takes the highest.
fn weigh(view: View) -> Move {
    let raise = view.raises().max_by(|a, b| view.chance(*a).total_cmp(&view.chance(*b)));
    or_call(raise.filter(|bid| believes(view, 1.0 - view.chance(*bid))), view)
}

fn odd_bluff(view: View) -> Move {
    let is_odd = view.dice.faces().iter().sum::<u8>() % 2 == 1;
    keep_to(view, if is_odd { best_face(view) % 5 + 1 } else { best_face(view) })
}
