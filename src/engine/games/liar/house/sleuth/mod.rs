//! `@sleuth`, which learns from each showdown how its opponent plays with the dice that they had.
//!
//! A hand that ends in a forfeit teaches it nothing. With loaded dice it plays as `@shark`. It does not
//! see what its opponent remembers of earlier hands.

mod belief;
mod habits;
mod model;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use parking_lot::Mutex;
use rand::Rng;

use super::table::{bid_at, rank};
use super::{Bid, Liar, Move, View, shark};
use crate::engine::liar::{Deed, Event};
use crate::engine::{Learner, Side};
use crate::limits::LEARNER_BYTES;
use belief::Belief;
use habits::Habits;
use model::{Model, Situation};

/// While the model is behind, it still plays one hand in so many, to see whether it has caught up.
const TRIAL_GAP: u64 = 6;
/// The share of its lead that the model keeps from one of its hands to the next.
const KEPT_LEAD: f32 = 0.98;

const _: () = assert!(size_of::<Knowledge>() <= LEARNER_BYTES);

/// All the matches with one opponent share this.
#[derive(Default)]
struct Knowledge {
    model: Model,
    habits: Habits,
    /// This many hands have begun.
    hands: u64,
    /// The hands that the model has lately won, beyond those that `@shark` would win against itself.
    lead: f32,
}

#[derive(Default)]
pub struct Sleuth {
    knowledge: Arc<Mutex<Knowledge>>,
    /// The bids of this hand, as a bit for each rank.
    bids: u64,
    /// `None` in a hand that it plays from `@shark`'s table.
    belief: Option<Belief>,
}

impl Sleuth {
    /// The bids of this hand, the last first.
    fn bids(&self) -> impl Iterator<Item = Bid> + use<> {
        let bids = self.bids;
        (1..u64::BITS as usize).rev().filter(move |rank| bids >> rank & 1 == 1).filter_map(bid_at)
    }

    /// Learns each move that the opponent made in the hand that is shown.
    fn study(&self, shown: Event, side: Side, known: &mut Knowledge) {
        // The last first, so the caller's are at the even places.
        let moves: Vec<_> = [Move::Call].into_iter().chain(self.bids().map(Move::Bid)).collect();
        let bid = |at| if let Some(Move::Bid(bid)) = moves.get(at) { Some(*bid) } else { None };
        let (dice, theirs) = (shown.hands[side.other() as usize], shown.counts[side as usize]);
        for at in (usize::from(shown.side == side)..moves.len()).step_by(2).rev() {
            let view = View { dice, theirs, bid: bid(at + 1), earlier_bid: bid(at + 2) };
            known.model.learn(view, moves[at]);
            known.habits.count(view, moves[at]);
        }
    }
}

/// How often `@shark` wins a hand against itself with so many dice, to within a few points.
fn par(mine: u8, theirs: u8) -> f32 {
    0.5 + 0.65 * (f32::from(mine) / f32::from(mine + theirs) - 0.5)
}

impl Learner<Liar> for Sleuth {
    fn twin(&self) -> Box<dyn Learner<Liar>> {
        Box::new(Self { knowledge: self.knowledge.clone(), bids: 0, belief: None })
    }

    fn see(&mut self, event: Event, side: Side) {
        let known = &mut *self.knowledge.lock();
        let [mine, theirs] = [side, side.other()].map(|it| event.counts[it as usize]);
        match event.deed {
            Deed::Opens => {
                known.hands += 1;
                let is_trusted = known.lead > 0.0 || known.hands.is_multiple_of(TRIAL_GAP);
                (self.bids, self.belief) = (0, is_trusted.then(|| Belief::new(theirs)));
            }
            Deed::Bids(bid) => {
                let mut bids = self.bids();
                if let Some(belief) = self.belief.as_mut().filter(|_| event.side != side) {
                    let at = Situation {
                        held: theirs,
                        unseen: mine,
                        bid: bids.next(),
                        earlier_bid: bids.next(),
                    };
                    belief.hear(&known.model, at, bid);
                }
                self.bids |= 1 << rank(Some(bid));
            }
            Deed::Shows(bid) => {
                self.study(event, side, known);
                if self.belief.is_some() {
                    let has_won = bid.holds(event.hands) != (event.side == side);
                    known.lead = KEPT_LEAD * known.lead + f32::from(has_won) - par(mine, theirs);
                }
            }
            Deed::Calls(_) | Deed::Loses(_) => {}
        }
    }

    fn choose(&mut self, view: View, rng: &mut dyn Rng) -> Move {
        match &self.belief {
            Some(belief) => belief.best_move(&self.knowledge.lock().model, view),
            None => shark(view, rng),
        }
    }

    fn find(&self) -> Option<String> {
        self.knowledge.lock().habits.best()
    }
}
