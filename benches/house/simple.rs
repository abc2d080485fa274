//! Bots for `liar` of the kind that people write first.

use dicehall::internals::engine::liar::{Bid, Move, View};
use rand::seq::IteratorRandom;
use rand::{Rng, RngExt};

pub type Rule = fn(View, &mut dyn Rng) -> Move;

pub const ALL: [(&str, Rule); 12] = [
    ("the README's bot", starter),
    ("adds one, up to half of the dice", |view, _| add_one(view, view.in_play() / 2)),
    ("adds one, up to a third", |view, _| add_one(view, view.in_play().div_ceil(3))),
    ("plain odds", |view, _| plain_odds(view, 0.5)),
    ("plain odds, calls under 25%", |view, _| plain_odds(view, 0.25)),
    ("reads a bid as one die", |view, _| read_bids(view, 1)),
    ("reads a bid as two dice", |view, _| read_bids(view, 2)),
    ("reads bids, bluffs one time in four", bluff),
    ("bids the count that it expects", expected_count),
    ("never lies", never_lie),
    ("calls at once", |view, _| add_one(view, 0)),
    ("moves at random", |view, rng| {
        or_call(view.raises().take(6).chain(view.bid).choose(rng), view)
    }),
];

pub fn or_call(bid: Option<Bid>, view: View) -> Move {
    bid.filter(|bid| view.allows(*bid)).map_or(Move::Call, Move::Bid)
}

pub fn best_face(view: View) -> u8 {
    (1..=5).max_by_key(|face| Bid { count: 1, face: *face }.found_in(view.dice)).unwrap()
}

pub fn likeliest(view: View, chance: impl Fn(Bid) -> f64) -> Option<Bid> {
    view.raises().min_by(|a, b| chance(*b).total_cmp(&chance(*a)))
}

/// `examples/bot.py` plays in the same way.
fn starter(view: View, _: &mut dyn Rng) -> Move {
    let Some(bid) = view.bid else {
        return Move::Bid(Bid { count: 1, face: view.dice.faces()[0] });
    };
    let is_expected = 3 * bid.count < 3 * bid.found_in(view.dice) + view.theirs;
    or_call(is_expected.then_some(Bid { count: bid.count + 1, ..bid }), view)
}

fn add_one(view: View, most: u8) -> Move {
    let Some(bid) = view.bid else { return Move::Bid(Bid { count: 1, face: best_face(view) }) };
    or_call((bid.count <= most).then_some(Bid { count: bid.count + 1, ..bid }), view)
}

fn plain_odds(view: View, least: f64) -> Move {
    let believes = view.bid.is_none_or(|bid| view.chance(bid) >= least);
    or_call(likeliest(view, |bid| view.chance(bid)).filter(|_| believes), view)
}

fn read_bids(view: View, trust: u8) -> Move {
    let chance = |bid: Bid| {
        let theirs = view.bid.filter(|theirs| theirs.face == bid.face);
        let supposed = theirs.map_or(0, |theirs| trust.min(view.theirs).min(theirs.count));
        let needed = bid.count.saturating_sub(bid.found_in(view.dice) + supposed);
        Bid::chance_to_find(bid.face, needed, view.theirs - supposed)
    };
    let call = view.bid.map_or(0.0, |bid| 1.0 - chance(bid));
    or_call(likeliest(view, chance).filter(|bid| chance(*bid) > call), view)
}

fn bluff(view: View, rng: &mut dyn Rng) -> Move {
    match read_bids(view, 1) {
        Move::Bid(_) if rng.random_ratio(1, 4) => or_call(view.raises().take(6).choose(rng), view),
        action => action,
    }
}

fn expected_count(view: View, _: &mut dyn Rng) -> Move {
    let bid = Bid { count: 1, face: best_face(view) };
    or_call(Some(Bid { count: bid.found_in(view.dice) + view.theirs / 3, ..bid }), view)
}

fn never_lie(view: View, _: &mut dyn Rng) -> Move {
    or_call(view.raises().find(|bid| bid.found_in(view.dice) >= bid.count), view)
}
