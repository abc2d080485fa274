//! What the server knows about playing a duel well.

use rand::Rng;
use serde_json::Value;

use super::{Duel, NewLearner, Review, Side};
use crate::engine::solver::Odds;
use crate::engine::{Answer, HouseBot};

pub trait DuelStrategy: Duel {
    /// The house bots' ratings, in the order of [`HouseBot::ALL`]. `@regular` is 1500, and the others
    /// are measured against it by `cargo bench --features internals --bench house`.
    const RATINGS: [i32; HouseBot::ALL.len()];
    /// With a judge, the duel has a coach and a board of skill, and its replays show the chance to win.
    const JUDGE: Option<Judge<Self>>;
    /// Without a review, a `report` has wins and verdicts, and no advice.
    const REVIEW: Option<Review<Self>>;
    /// Without a learner, `@sleuth` does not play the duel.
    const LEARNER: Option<NewLearner<Self>>;
    /// Without a report, `dicehall odds` and its route refuse the duel.
    const ODDS: Option<OddsReport>;

    /// A house bot's move. The generator is not the one that rolls the dice. `@sleuth` moves by
    /// this only in a match without its learner.
    fn choose(bot: HouseBot, view: Self::View, rng: &mut dyn Rng) -> Self::Move;

    /// Writes the line with which `dicehall bench` answers the fields of an `ASK` line.
    fn write_bench_answer(fields: &[&str], out: &mut Vec<u8>);
}

/// Compares moves with best play.
pub struct Judge<D: Duel> {
    /// A side's chance to win, with best play by both from here on.
    pub chance: fn(D, Side) -> f64,
    /// `None` for a best move.
    pub mistake: fn(D::View, D::Move) -> Option<Mistake>,
}

#[derive(Clone, Debug)]
pub struct Mistake {
    pub odds: Box<Odds>,
    pub given: Answer,
}

impl Mistake {
    /// The chance to win that it gave up.
    pub fn cost(&self) -> f64 {
        self.odds.cost(self.given)
    }
}

/// What `dicehall odds` prints in each format.
#[derive(Clone, Copy)]
pub struct OddsReport {
    pub json: fn() -> Value,
    pub table: fn() -> String,
    pub csv: fn() -> String,
}
