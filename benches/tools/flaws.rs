//! A sound player with one flaw planted in it, to check that the advice finds the flaw.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt, SeedableRng};

use dicehall::internals::engine::liar::house::{regular, shark};
use dicehall::internals::engine::liar::review::{REVIEW, safest_bid};
use dicehall::internals::engine::liar::{Bid, Hand, Liar, Move, View, WILD};
use dicehall::internals::engine::{Counts, Die, Duel, Side, Turn};

pub type Player = fn(View, &mut dyn Rng) -> Move;

/// Each flaw, the words with which the first advice must name it, and the flawed player.
pub const FLAWS: [(&str, &str, Player); 8] = [
    ("calls any bid under 70%", "You call too soon", |view, rng| match view.bid {
        Some(bid) if view.chance(bid) < 0.7 => Move::Call,
        _ => regular(view, rng),
    }),
    ("calls only a bid under 3%", "You call too late", |view, rng| {
        let is_believed = view.bid.is_some_and(|bid| view.chance(bid) >= 0.03);
        match (regular(view, rng), safest_bid(view)) {
            (Move::Call, Some((bid, _))) if is_believed => Move::Bid(bid),
            (chosen, _) => chosen,
        }
    }),
    ("opens two above its dice", "You open higher", |view, rng| {
        changed(view, rng, |bid| {
            view.bid.is_none().then_some(Bid { count: bid.found_in(view.dice) + 2, ..bid })
        })
    }),
    ("raises by one too many", "You raise the count further", |view, rng| {
        changed(view, rng, |bid| view.bid.map(|_| Bid { count: bid.count + 1, ..bid }))
    }),
    ("never changes the face", "You stay on their face", |view, rng| {
        changed(view, rng, |_| view.bid.map(|bid| Bid { count: bid.count + 1, ..bid }))
    }),
    ("takes sixes for any face", "You bid sixes", |view, rng| {
        changed(view, rng, |_| view.bid.map(|bid| Bid { face: WILD, ..bid }))
    }),
    ("raises on any face", "You move to a face that you hold few of", |view, rng| {
        let face = rng.random_range(1..WILD);
        changed(view, rng, |_| view.bid.and(view.raises().find(|it| it.face == face)))
    }),
    ("forgets that its sixes are wild", "You call too soon", |view, rng| {
        let plain: Vec<_> =
            view.dice.faces().iter().copied().filter(|face| *face != WILD).collect();
        let blind = View { dice: Hand::new(&plain), ..view };
        match view.bid {
            Some(bid) if bid.face != WILD && regular(blind, rng) == Move::Call => Move::Call,
            _ => regular(view, rng),
        }
    }),
];

/// Plays as `@regular`, but with another bid wherever `change` gives one that is allowed.
fn changed(view: View, rng: &mut dyn Rng, change: impl Fn(Bid) -> Option<Bid>) -> Move {
    match regular(view, rng) {
        Move::Bid(bid) => Move::Bid(change(bid).filter(|it| view.allows(*it)).unwrap_or(bid)),
        call => call,
    }
}

/// A player's wins and counts in seeded matches against `@shark`.
pub fn against_shark(player: Player, matches: u64, seed: u64) -> (u64, Counts) {
    let (rng, mut wins) = (&mut Xoshiro256PlusPlus::seed_from_u64(seed), 0);
    let mut counts = Counts::default();
    for seat in Side::BOTH.into_iter().cycle().take(matches as usize) {
        let (mut state, mut moves) = (Liar::START, Vec::new());
        wins += loop {
            state = match state.turn() {
                Turn::WonBy(side) => break u64::from(side == seat),
                Turn::Roll => state.draw(Die::SIX.roll(rng), &mut |_| ()),
                Turn::Ask(side) => {
                    let chosen = if side == seat { player } else { shark }(state.view(side), rng);
                    moves.push((state, chosen));
                    state.act(chosen, &mut |_| ()).expect("a legal move")
                }
            };
        };
        (REVIEW.count)(&moves, seat, &mut counts);
    }
    (wins, counts)
}

pub fn advice(counts: &Counts, matches: u64) -> Vec<String> {
    (REVIEW.findings)(counts, matches).advice
}
