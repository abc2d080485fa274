//! How likely the opponent is to make each move, with any dice.
//!
//! A move's weight is the product of a few factors, each for one aspect of it, and its chance is its
//! share of all the weights. This is multinomial logistic regression, trained by AdaGrad. The dice
//! enter a weight only by how many fit one face, so one small table of weights serves every hand.

use crate::engine::Faces;
use crate::engine::liar::house::table::{bid_at, rank};
use crate::engine::liar::{Bid, Move, View, WILD};

/// From none to all of a hand's dice may fit a face.
pub const FITS: usize = Faces::MOST + 1;
/// The raises that it expects, from the lowest. A higher jump tells it nothing.
const RAISES: usize = 24;

/// The aspects of a move, and a bound on the values of each.
const ASPECTS: usize = 5;
const VALUES: usize = 128;
/// Factors stay within this ratio of 1, so that no product leaves the range of an `f32`.
const GREATEST_FACTOR: f32 = 1e3;
const LEARNING_RATE: f32 = 0.6;
/// A smaller error is not worth the time of a step.
const LEAST_ERROR: f32 = 1e-3;
/// The first and the greatest [`Factor::errors`]. The bound lets it follow an opponent who changes.
const ERRORS: [f32; 2] = [0.3, 20.0];

/// A number for each count of the opponent's dice that may fit a face.
pub type ByFit = [f32; FITS];

/// What the opponent knows when they move, apart from the faces of their dice.
#[derive(Clone, Copy)]
pub struct Situation {
    pub held: u8,
    pub unseen: u8,
    pub bid: Option<Bid>,
    pub earlier_bid: Option<Bid>,
}

pub struct Weights {
    pub call: ByFit,
    /// In the order of [`Situation::raises`].
    pub raises: [ByFit; RAISES],
}

/// The factors of calls, and those of raises.
pub struct Model([[[Factor; VALUES]; ASPECTS]; 2]);

#[derive(Clone, Copy)]
struct Factor {
    size: f32,
    /// The sum of its squared errors, by which its steps shrink.
    errors: f32,
}

/// Which factors make up a move's weight.
#[derive(Clone, Copy)]
struct Aspects {
    is_raise: bool,
    values: [u8; ASPECTS],
}

impl Situation {
    pub fn raises(self) -> impl Iterator<Item = Bid> {
        let ranks = rank(self.bid) + 1..usize::from(self.held + self.unseen) * 6 + 1;
        ranks.take(RAISES).filter_map(bid_at)
    }

    /// Of calling `bid`, when `fit` of the caller's dice fit it.
    fn call(self, bid: Bid, fit: u8) -> Aspects {
        let (needed, is_wild) = (needed(bid, fit), u8::from(bid.face == WILD));
        let own_face = self.earlier_bid.map_or(0, |own| 1 + u8::from(own.face == bid.face));
        let values = [
            needed,
            (needed * 5 + self.unseen - 1) * 2 + is_wild,
            (needed * 3 + own_face) * 2 + is_wild,
            (bid.count - 1) * 9 + self.held + self.unseen - 2,
            own_face * 6 + bid.face - 1,
        ];
        Aspects { is_raise: false, values }
    }

    fn raise(self, raise: Bid, fit: u8) -> Aspects {
        let (needed, is_wild) = (needed(raise, fit), u8::from(raise.face == WILD));
        let whose_face = match (self.bid, self.earlier_bid) {
            (None, _) => 0,
            (Some(last), _) if last.face == raise.face => 1,
            (_, Some(own)) if own.face == raise.face => 2,
            _ => 3,
        };
        let skipped = (rank(Some(raise)) - rank(self.bid) - 1) as u8;
        let values = [
            (needed * 4 + whose_face) * 4 + skipped / 6,
            (needed * 5 + self.unseen - 1) * 2 + is_wild,
            (fit * 5 + self.held - 1) * 4 + whose_face,
            skipped * 4 + whose_face,
            ((raise.face - 1) * 4 + whose_face) * 4 + skipped / 6,
        ];
        Aspects { is_raise: true, values }
    }
}

/// One more than the unseen dice that a bid needs, from 0 for one to spare to 7 for too many.
fn needed(bid: Bid, fit: u8) -> u8 {
    (bid.count + 1).saturating_sub(fit).min(7)
}

impl Default for Model {
    fn default() -> Self {
        Self([[[Factor { size: 1.0, errors: ERRORS[0] }; VALUES]; ASPECTS]; 2])
    }
}

impl Model {
    pub fn weights(&self, at: Situation) -> Weights {
        let mut weights = Weights { call: [0.0; FITS], raises: [[0.0; FITS]; RAISES] };
        if let Some(bid) = at.bid {
            weights.call = std::array::from_fn(|fit| self.weight(at.call(bid, fit as u8)));
        }
        for (raise, row) in at.raises().zip(&mut weights.raises) {
            for (fit, weight) in (0..at.held + 1).zip(row) {
                *weight = self.weight(at.raise(raise, fit));
            }
        }
        weights
    }

    fn weight(&self, Aspects { is_raise, values }: Aspects) -> f32 {
        let aspects = self.0[usize::from(is_raise)].iter().zip(values);
        aspects.map(|(factors, value)| factors[usize::from(value)].size).product()
    }

    /// Makes `chosen` likelier with the opponent's `view`.
    pub fn learn(&mut self, view: View, chosen: Move) {
        let View { dice, theirs, bid, earlier_bid } = view;
        let at = Situation { held: dice.size(), unseen: theirs, bid, earlier_bid };
        let call = bid.map(|bid| (Move::Call, at.call(bid, bid.found_in(dice))));
        let raises = at.raises().map(|bid| (Move::Bid(bid), at.raise(bid, bid.found_in(dice))));
        let moves: Vec<_> = raises.chain(call).collect();
        if moves.iter().all(|(legal, _)| *legal != chosen) {
            return;
        }
        let total: f32 = moves.iter().map(|(_, features)| self.weight(*features)).sum();
        let mut errors = [[[0.0; VALUES]; ASPECTS]; 2];
        for (it, aspects) in moves {
            let error = f32::from(it == chosen) - self.weight(aspects) / total;
            for (sums, value) in
                errors[usize::from(aspects.is_raise)].iter_mut().zip(aspects.values)
            {
                sums[usize::from(value)] += error;
            }
        }
        let factors = self.0.as_flattened_mut().as_flattened_mut();
        for (factor, error) in factors.iter_mut().zip(errors.as_flattened().as_flattened()) {
            if error.abs() > LEAST_ERROR {
                factor.errors = (factor.errors + error * error).min(ERRORS[1]);
                let size = factor.size * (LEARNING_RATE * error / factor.errors.sqrt()).exp();
                factor.size = size.clamp(1.0 / GREATEST_FACTOR, GREATEST_FACTOR);
            }
        }
    }
}
