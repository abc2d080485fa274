//! Regret minimisation for one hand of `liar`, with given numbers of dice.
//!
//! Each step rolls both hands, and visits the whole graph of bids twice: forwards for the chance to
//! reach each position, and backwards for its value. That is fixed-strategy iteration (FSICFR),
//! here with regret matching+. Only the four basic operations touch a float, in a fixed order, so a
//! seed gives the same result in every build.

use rand::Rng;

use dicehall::internals::engine::liar::Hand;
use dicehall::internals::engine::liar::house::table::{bid_at, hand_index};
use dicehall::internals::engine::{Die, Faces};

/// `@shark` remembers the face of its own last bid in the hand, or 0 if it has made none.
pub const MEMORIES: usize = 7;

/// A call and the next 15 raises: as many as four bits can name.
const WIDTH: usize = 16;

/// A number for each choice.
type Weights = [f32; WIDTH];

/// Room for no bid and the 60 on ten dice, in whole vectors.
const MOST_RANKS: usize = 64;

/// A number for each opening bid, by rank. Any may be made: replies to a high one go untrained
/// otherwise, and that is where an opponent gains most.
type ByRank = [f32; MOST_RANKS];

/// What a position counts for when one's own play never leads to it. Without this, a choice that
/// has been dropped would never be tried with good play after it.
const OWN_SLACK: f32 = 0.005;

/// What a position counts for when the opponent's play never leads to it, since people make bids
/// that the trainer does not.
const THEIR_SLACK: f32 = 0.0001;

#[derive(Clone, Copy)]
struct Node<const N: usize = WIDTH> {
    regrets: [f32; N],
    /// The strategies so far, summed by how often they were played.
    played: [f32; N],
}

impl<const N: usize> Node<N> {
    const NEW: Self = Self { regrets: [0.0; N], played: [0.0; N] };

    /// Returns the value of the strategy.
    fn learn(
        &mut self,
        strategy: &[f32; N],
        values: &[f32; N],
        legal: &[f32; N],
        weight: f32,
    ) -> f32 {
        let value = sum::<N>(&std::array::from_fn(|it| strategy[it] * values[it]));
        self.regrets = std::array::from_fn(|it| {
            let regret = self.regrets[it] + weight * legal[it] * (values[it] - value);
            if regret > 0.0 { regret } else { 0.0 }
        });
        value
    }
}

/// What one side has worked out in one step.
struct Pass {
    dice: Hand,
    hand: usize,
    /// The rank from which it can see that every bid is false.
    end: usize,
    opening: ByRank,
    strategies: [[Weights; MEMORIES]; MOST_RANKS],
    /// The chance to reach a position by its own choices, by the other's, and by both.
    reach: [[[f32; MOST_RANKS + WIDTH]; MEMORIES]; 3],
    /// To the side that moved last.
    values: [[f32; MOST_RANKS + WIDTH]; MEMORIES],
}

const OWN: usize = 0;
const THEIRS: usize = 1;
const BOTH: usize = 2;

pub struct Trainer {
    counts: [u8; 2],
    /// The highest bid's.
    top: usize,
    /// By hand.
    openings: Vec<Node<MOST_RANKS>>,
    /// By hand and rank.
    nodes: Vec<Vec<[Node; MEMORIES]>>,
    legal_openings: ByRank,
    /// By rank, 1 for each choice that is allowed.
    legal: Vec<Weights>,
}

impl Trainer {
    pub fn trained(counts: [u8; 2], steps: u32, rng: &mut dyn Rng) -> Self {
        let top = usize::from(counts[0] + counts[1]) * 6;
        let is_legal = |rank, choice| (1..=top).contains(&(rank + choice));
        let legal = (0..=top).map(|rank| std::array::from_fn(|it| is_legal(rank, it).into()));
        let hands = counts.map(hands).iter().sum();
        let mut trainer = Self {
            counts,
            top,
            openings: vec![Node::NEW; hands],
            nodes: vec![vec![[Node::NEW; MEMORIES]; top + 1]; hands],
            legal_openings: std::array::from_fn(|it| is_legal(0, it).into()),
            legal: legal.collect(),
        };
        let mut passes = [Pass::EMPTY; 2];
        for step in 1..=steps {
            for (pass, count) in passes.iter_mut().zip(counts) {
                let dice = (0..count).map(|_| Die::SIX.roll(rng)).fold(Hand::NONE, Hand::with);
                trainer.deal(pass, dice);
            }
            // Early strategies are poor, so later ones weigh more in the average.
            let progress = step as f32 / steps as f32;
            trainer.open(&mut passes, progress * progress);
            trainer.go_forwards(&mut passes, progress * progress);
            trainer.go_backwards(&mut passes);
        }
        trainer
    }

    /// The chance of each opening bid in the average strategy, which is the one that converges.
    pub fn opening(&self, dice: Hand) -> ByRank {
        shares(&self.openings[self.hand(dice)].played, &self.legal_openings)
    }

    /// The chance of each answer to a bid, likewise.
    pub fn answer(&self, dice: Hand, memory: usize, rank: usize) -> Weights {
        if rank >= self.end(dice) {
            return CALL;
        }
        shares(&self.nodes[self.hand(dice)][rank][memory].played, &self.legal[rank])
    }

    /// Sides with as many dice share their hands, and so what they learn.
    fn hand(&self, dice: Hand) -> usize {
        let before = if dice.size() == self.counts[0] { 0 } else { hands(self.counts[0]) };
        before + hand_index(&dice.faces())
    }

    fn end(&self, dice: Hand) -> usize {
        let unseen = self.counts[0] + self.counts[1] - dice.size();
        let may_hold = |rank: &usize| {
            bid_at(*rank).is_some_and(|bid| bid.found_in(dice) + unseen >= bid.count)
        };
        (1..=self.top).rfind(may_hold).unwrap_or(0) + 1
    }

    fn deal(&self, pass: &mut Pass, dice: Hand) {
        (pass.dice, pass.hand, pass.end) = (dice, self.hand(dice), self.end(dice));
        pass.reach = Pass::EMPTY.reach;
    }

    /// Each side opens once, so a step trains both ways round.
    fn open(&mut self, passes: &mut [Pass; 2], weight: f32) {
        for side in 0..2 {
            let node = &mut self.openings[passes[side].hand];
            let opening = shares(&node.regrets, &self.legal_openings);
            add(&mut node.played, &opening, weight);
            passes[side].opening = opening;
            for (whose, reach) in [(OWN, self.legal_openings), (THEIRS, opening), (BOTH, opening)] {
                passes[1 - side].reach[whose][0][..MOST_RANKS].copy_from_slice(&reach);
            }
        }
    }

    fn go_forwards(&mut self, passes: &mut [Pass; 2], weight: f32) {
        let [mut mover, mut other] = passes.each_mut();
        for rank in 1..=self.top {
            for _ in 0..2 {
                std::mem::swap(&mut mover, &mut other);
                if rank >= mover.end {
                    continue;
                }
                // What is the mover's own here is theirs in the next position.
                let nodes = &mut self.nodes[mover.hand][rank];
                follow_regrets(nodes, &self.legal[rank], &mut mover.strategies[rank]);
                let (mut by_mover, mut by_both, mut by_other) = ([0.0; WIDTH], [0.0; WIDTH], 0.0);
                for (memory, node) in nodes.iter_mut().enumerate() {
                    let reach = |whose: usize| mover.reach[whose][memory][rank];
                    let strategy = &mover.strategies[rank][memory];
                    add(&mut node.played, strategy, weight * mover.importance(memory, rank));
                    add(&mut by_mover, strategy, reach(OWN));
                    add(&mut by_both, strategy, reach(BOTH));
                    by_other += reach(THEIRS);
                }
                let next = [self.legal[rank].map(|it| it * by_other), by_mover, by_both];
                for (reach, next) in other.reach.iter_mut().zip(next) {
                    let after = reach[memory_of(rank)][rank + 1..].iter_mut();
                    after.zip(&next[1..]).for_each(|(reach, next)| *reach += next);
                }
            }
        }
    }

    fn go_backwards(&mut self, passes: &mut [Pass; 2]) {
        let found: [u8; MEMORIES] = std::array::from_fn(|face| {
            bid_at(face).map_or(0, |bid| passes.iter().map(|it| bid.found_in(it.dice)).sum())
        });
        let [mut mover, mut other] = passes.each_mut();
        for rank in (1..=self.top).rev() {
            let holds = bid_at(rank).is_some_and(|bid| found[usize::from(bid.face)] >= bid.count);
            let call = if holds { -1.0 } else { 1.0 };
            for _ in 0..2 {
                std::mem::swap(&mut mover, &mut other);
                if rank >= mover.end {
                    mover.values.iter_mut().for_each(|values| values[rank] = -call);
                    continue;
                }
                let mut values = [call; WIDTH];
                values[1..].copy_from_slice(&other.values[memory_of(rank)][rank + 1..rank + WIDTH]);
                let legal = self.legal[rank];
                for (memory, node) in self.nodes[mover.hand][rank].iter_mut().enumerate() {
                    let strategy = &mover.strategies[rank][memory];
                    let weight = mover.importance(memory, rank);
                    mover.values[memory][rank] = -node.learn(strategy, &values, &legal, weight);
                }
            }
        }
        for (opener, other) in [(&*mover, &*other), (&*other, &*mover)] {
            let values = std::array::from_fn(|rank| other.values[0][rank]);
            self.openings[opener.hand].learn(&opener.opening, &values, &self.legal_openings, 1.0);
        }
    }
}

impl Pass {
    const EMPTY: Self = Self {
        dice: Hand::NONE,
        hand: 0,
        end: 0,
        opening: [0.0; MOST_RANKS],
        strategies: [[CALL; MEMORIES]; MOST_RANKS],
        reach: [[[0.0; MOST_RANKS + WIDTH]; MEMORIES]; 3],
        values: [[0.0; MOST_RANKS + WIDTH]; MEMORIES],
    };

    /// Many ways of bidding lead to one position, and it cannot tell them apart. So unlike in a
    /// tree, each must count by one's own chance of taking it as well as the opponent's.
    fn importance(&self, memory: usize, rank: usize) -> f32 {
        let reach = |whose: usize| self.reach[whose][memory][rank];
        reach(BOTH) + OWN_SLACK * reach(THEIRS) + THEIR_SLACK * (reach(OWN) + OWN_SLACK)
    }
}

const CALL: Weights = {
    let mut weights = [0.0; WIDTH];
    weights[0] = 1.0;
    weights
};

/// What the maker of this bid remembers at its next turn.
pub fn memory_of(rank: usize) -> usize {
    bid_at(rank).map_or(0, |bid| bid.face.into())
}

fn hands(count: u8) -> usize {
    hand_index(&[6; Faces::MOST][..count.into()]) + 1
}

/// Apart from its caller, this is vectorised better.
#[inline(never)]
fn follow_regrets(nodes: &[Node; MEMORIES], legal: &Weights, strategies: &mut [Weights; MEMORIES]) {
    for (node, strategy) in nodes.iter().zip(strategies) {
        *strategy = shares(&node.regrets, legal);
    }
}

/// In proportion to the weights, or even among the legal choices if there are none.
fn shares<const N: usize>(weights: &[f32; N], legal: &[f32; N]) -> [f32; N] {
    let weights = if sum(weights) > 1e-20 { weights } else { legal };
    let scale = 1.0 / sum(weights);
    std::array::from_fn(|it| weights[it] * scale)
}

/// In four lanes, since the compiler may not reorder a sum of floats to vectorise it.
fn sum<const N: usize>(weights: &[f32; N]) -> f32 {
    let mut lanes = [0.0; 4];
    for [a, b, c, d] in weights.as_chunks().0 {
        lanes = [lanes[0] + a, lanes[1] + b, lanes[2] + c, lanes[3] + d];
    }
    (lanes[0] + lanes[2]) + (lanes[1] + lanes[3])
}

fn add<const N: usize>(to: &mut [f32; N], weights: &[f32; N], scale: f32) {
    *to = std::array::from_fn(|it| to[it] + weights[it] * scale);
}
