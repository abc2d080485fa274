//! A house bot that learns its opponent.

use rand::Rng;

use super::{Duel, Side};

/// Makes a learner that knows nothing yet.
pub type NewLearner<D> = fn() -> Box<dyn Learner<D>>;

/// One opponent's `@sleuth`. It follows one match at a time, which may stop at any point.
pub trait Learner<D: Duel>: Send {
    /// Makes a learner that can follow another match meanwhile. Each knows all that the other learns.
    fn twin(&self) -> Box<dyn Learner<D>>;

    /// It is given every event of its matches, as its own `side` may see it.
    fn see(&mut self, event: D::Event, side: Side);

    /// The generator is not the one that rolls the dice.
    fn choose(&mut self, view: D::View, rng: &mut dyn Rng) -> D::Move;

    /// The most telling habit that it has found, as one sentence to the opponent that starts with its name.
    fn find(&self) -> Option<String>;
}
