//! A house bot that learns its opponent.

use rand::Rng;

use super::{Duel, Side};

/// Makes a learner that knows nothing yet.
pub type NewLearner<D> = fn() -> Box<dyn Learner<D>>;

/// One opponent's `@sleuth`. It lasts over many matches, any of which may stop at any point.
pub trait Learner<D: Duel>: Send {
    /// It is given every event of its matches, as its own `side` may see it.
    fn see(&mut self, event: D::Event, side: Side);

    /// The generator is not the one that rolls the dice.
    fn choose(&mut self, view: D::View, rng: &mut dyn Rng) -> D::Move;

    /// The most telling habit that it has found, as one sentence to the opponent that starts with its name.
    fn find(&self) -> Option<String>;
}
