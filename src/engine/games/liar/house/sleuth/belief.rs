//! Which dice the opponent is likely to hold, and the move that does best against them.

use std::sync::LazyLock;

use super::model::{ByFit, FITS, Model, Situation, Weights};
use crate::engine::liar::house::table::{self, bid_at, rank};
use crate::engine::liar::{Bid, Hand, Move, View};

/// The different hands of five dice.
const MOST_HANDS: usize = 252;
/// The raises that it weighs, from the lowest. More take longer, and win hardly more.
const OWN_RAISES: usize = 9;
/// Every bid is taken to be at least this likely with any dice, so that no hand is ruled out.
const LEAST_CHANCE: f32 = 0.002;
/// A hand or a reply that is less likely than this is not worth the time to look ahead with.
const NEGLIGIBLE: f32 = 5e-5;
/// Past the opponent's reply it looks no further, and takes a true raise to win this often.
const TRUE_RAISE: f32 = 0.9;

/// For each face, how many dice of a hand fit it.
type Fits = [u8; 6];

/// By the number of dice, each hand with its chance.
static HANDS: LazyLock<[Vec<(Fits, f32)>; FITS]> = LazyLock::new(|| {
    std::array::from_fn(|held| {
        let hands = table::hands(held as u8).into_iter();
        hands.map(|(dice, chance)| (fits(dice), chance as f32)).collect()
    })
});

pub struct Belief {
    hands: &'static [(Fits, f32)],
    /// Of each of the hands. They add up to 1.
    chances: [f32; MOST_HANDS],
}

impl Belief {
    /// Before any bid by an opponent with so many dice.
    pub fn new(held: u8) -> Self {
        let hands = &HANDS[usize::from(held)];
        Self {
            hands,
            chances: std::array::from_fn(|at| hands.get(at).map_or(0.0, |(_, chance)| *chance)),
        }
    }

    /// Applies Bayes' rule to a bid of the opponent's.
    pub fn hear(&mut self, model: &Model, at: Situation, bid: Bid) {
        let weights = model.weights(at);
        let Some((_, row)) = at.raises().zip(&weights.raises).find(|(raise, _)| *raise == bid)
        else {
            return;
        };
        let total = total_weight(at, &weights);
        for ((fits, _), chance) in self.hands.iter().zip(&mut self.chances) {
            *chance *= LEAST_CHANCE + row[usize::from(fits[face(bid)])] / total(*fits);
        }
        let sum: f32 = self.chances.iter().sum();
        self.chances = self.chances.map(|it| it / sum);
    }

    /// The move that is likeliest to win the hand.
    pub fn best_move(&self, model: &Model, view: View) -> Move {
        let (mine, theirs) = (fits(view.dice), self.by_face(|_| 1.0));
        let holds = |bid: Bid| holding(bid, mine, theirs[face(bid)]);
        // By rank, and with room for the ranks after the last.
        let holds: [f32; 67] = std::array::from_fn(|rank| bid_at(rank).map_or(0.0, holds));
        let call = view.bid.map(|_| (Move::Call, 1.0 - holds[rank(view.bid)]));
        let raises = view.raises().take(OWN_RAISES);
        let raises = raises.map(|bid| (Move::Bid(bid), self.worth(model, view, bid, &holds)));
        raises.chain(call).max_by(|a, b| a.1.total_cmp(&b.1)).map_or(Move::Call, |(best, _)| best)
    }

    /// The chance to win the hand with this raise, over all the opponent's replies. `holds` has the
    /// chance of each bid before the reply.
    fn worth(&self, model: &Model, view: View, raise: Bid, holds: &[f32]) -> f32 {
        let (mine, unseen) = (fits(view.dice), view.dice.size());
        let at = Situation { held: view.theirs, unseen, bid: Some(raise), earlier_bid: view.bid };
        let weights = model.weights(at);
        let shares = self.by_face(total_weight(at, &weights));
        let chances =
            |bid, row: ByFit| std::array::from_fn(|fit| row[fit] * shares[face(bid)][fit]);
        let replies = at.raises().zip(weights.raises).map(|(reply, row)| {
            let chances: ByFit = chances(reply, row);
            let chance: f32 = chances.iter().sum();
            if chance < NEGLIGIBLE {
                return 0.0;
            }
            let same_face = holding(Bid { count: reply.count + 1, ..reply }, mine, chances);
            let other_faces = holds[rank(Some(reply)) + 1..][..5].iter();
            let raise = other_faces.fold(same_face, |best, holds| best.max(chance * holds));
            (chance - holding(reply, mine, chances)).max(TRUE_RAISE * raise)
        });
        holding(raise, mine, chances(raise, weights.call)) + replies.sum::<f32>()
    }

    /// Sums the hands' chances, each over its divisor, by face and by the dice that fit it.
    fn by_face(&self, divisor: impl Fn(Fits) -> f32) -> [ByFit; 6] {
        let mut sums = [[0.0; FITS]; 6];
        for ((fits, _), chance) in
            self.hands.iter().zip(&self.chances).filter(|(_, chance)| **chance > NEGLIGIBLE)
        {
            let share = chance / divisor(*fits);
            for (row, fit) in sums.iter_mut().zip(fits) {
                row[usize::from(*fit)] += share;
            }
        }
        sums
    }
}

fn fits(dice: Hand) -> Fits {
    [1, 2, 3, 4, 5, 6].map(|face| Bid { count: 1, face }.found_in(dice))
}

fn face(bid: Bid) -> usize {
    usize::from(bid.face - 1)
}

/// The weight of all moves together, for any hand.
fn total_weight(at: Situation, weights: &Weights) -> impl Fn(Fits) -> f32 + use<> {
    let mut sums = [[0.0; FITS]; 6];
    for (bid, row) in at.raises().zip(&weights.raises).chain(at.bid.zip(Some(&weights.call))) {
        for (sum, weight) in sums[face(bid)].iter_mut().zip(row) {
            *sum += weight;
        }
    }
    move |fits| sums.iter().zip(fits).map(|(row, fit)| row[usize::from(fit)]).sum()
}

/// The sum of those chances in which the bid holds.
fn holding(bid: Bid, mine: Fits, chances: ByFit) -> f32 {
    chances.iter().skip(bid.count.saturating_sub(mine[face(bid)]).into()).sum()
}
