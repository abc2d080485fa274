//! How the house plays `liar`. docs/measurements.md has the measurements.

#[cfg(test)]
mod openspiel_tests;
mod sleuth;
pub mod table;
#[cfg(test)]
mod tests;

use rand::seq::IteratorRandom;
use rand::{Rng, RngExt};

use super::{Bid, Liar, Move, View, odds, review};
use crate::engine::{DuelStrategy, HouseBot, Judge, NewLearner, OddsReport, Review};
use crate::text::{Field, line};
pub use table::SharkTable;

impl DuelStrategy for Liar {
    const RATINGS: [i32; 3] = [961, 1500, 1565];
    const JUDGE: Option<Judge<Self>> = None;
    const REVIEW: Option<Review<Self>> = Some(review::REVIEW);
    const LEARNER: Option<NewLearner<Self>> = Some(|| Box::<sleuth::Sleuth>::default());
    const ODDS: Option<OddsReport> = Some(odds::REPORT);

    fn choose(bot: HouseBot, view: View, rng: &mut dyn Rng) -> Move {
        match bot {
            HouseBot::Rookie => rookie(view, rng),
            HouseBot::Regular => regular(view, rng),
            HouseBot::Shark | HouseBot::Sleuth => shark(view, rng),
        }
    }

    /// Adds one to the count until that passes half of the dice.
    fn write_bench_answer(fields: &[&str], out: &mut Vec<u8>) {
        let field = |at| fields.get(at).copied().unwrap_or_default();
        let [count, face, theirs]: [usize; 3] = [0, 1, 2].map(|at| field(at).parse().unwrap_or(0));
        if (count + 1) * 2 > theirs + field(3).len() {
            line!(out, "liar");
        } else {
            line!(out, count + 1, face.max(2));
        }
    }
}

/// Rebuilt by `cargo bench --features internals --bench shark -- --write`.
pub static SHARK: SharkTable = SharkTable(include_bytes!("shark.bin"));

/// Makes one of the next few raises, whatever its dice are, and calls only a long shot.
pub fn rookie(view: View, rng: &mut dyn Rng) -> Move {
    let believes = view.bid.is_none_or(|bid| view.chance(bid) >= 0.05);
    view.raises().take(5).choose(rng).filter(|_| believes).map_or(Move::Call, Move::Bid)
}

/// Supposes that one of their dice fits their bid. Then it makes the raise that is likeliest to
/// hold, by lot among equals, unless a call is likelier to win.
pub fn regular(view: View, rng: &mut dyn Rng) -> Move {
    let supposed = |face| u8::from(view.bid.is_some_and(|theirs| theirs.face == face));
    let sure = |bid: Bid| bid.found_in(view.dice) + supposed(bid.face);
    let chance = |bid: Bid| {
        let needed = bid.count.saturating_sub(sure(bid));
        Bid::chance_to_find(bid.face, needed, view.theirs - supposed(bid.face))
    };
    let lowest = view.lowest_raises();
    let chances = lowest.map(chance);
    let best = chances.into_iter().fold(0.0, f64::max);
    if view.bid.is_some_and(|bid| best <= 1.0 - chance(bid)) {
        return Move::Call;
    }
    // A bit for each raise. A higher count, which is six bits on, is as likely only if it is certain.
    const EACH_COUNT: u64 = 0o_01_01_01_01_01_01_01;
    let mut likeliest = 0;
    for (at, (bid, chance)) in lowest.into_iter().zip(chances).enumerate() {
        let counts = EACH_COUNT & ((2 << (6 * sure(bid).saturating_sub(bid.count))) - 1);
        likeliest |= (counts * u64::from(chance == best)) << at;
    }
    let places = std::iter::from_fn(|| {
        let place = (likeliest != 0).then_some(likeliest.trailing_zeros() as u8)?;
        likeliest &= likeliest - 1;
        Some(place)
    });
    places.choose(rng).map_or(Move::Call, |at| Move::Bid(view.raise(at)))
}

pub fn shark(view: View, rng: &mut dyn Rng) -> Move {
    let moves = SHARK.moves(view);
    moves[rng.random_range(..moves.len())]
}
