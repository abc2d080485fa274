//! How the house plays `pig`, and how moves are judged.

use rand::Rng;

use super::{Move, Pig, View, odds, review, solver};
use crate::engine::{
    Duel, DuelStrategy, HouseBot, Judge, Mistake, NewLearner, OddsReport, Review, Side,
};

impl DuelStrategy for Pig {
    const RATINGS: [i32; 3] = [1356, 1500, 1528];
    const JUDGE: Option<Judge<Self>> = Some(Judge { chance, mistake });
    const REVIEW: Option<Review<Self>> = Some(review::REVIEW);
    const LEARNER: Option<NewLearner<Self>> = None;
    const ODDS: Option<OddsReport> = Some(odds::REPORT);

    fn choose(bot: HouseBot, view: View, _: &mut dyn Rng) -> Move {
        let rolls = match bot {
            HouseBot::Rookie => view.total < 10,
            HouseBot::Regular => view.total < 20,
            HouseBot::Shark | HouseBot::Sleuth => solver::is_mistake(view, false),
        };
        if rolls { Move::Roll } else { Move::Hold }
    }

    fn write_bench_answer(fields: &[&str], out: &mut Vec<u8>) {
        let total = fields.get(2).and_then(|word| word.parse().ok()).unwrap_or(0_u8);
        out.extend(if total < 20 { b"y\n" } else { b"n\n" });
    }
}

fn chance(pig: Pig, side: Side) -> f64 {
    let choice = solver::choice(pig.view(pig.side));
    let movers = if pig.is_rolling { choice.roll } else { choice.best() };
    if side == pig.side { movers } else { 1.0 - movers }
}

fn mistake(view: View, chosen: Move) -> Option<Mistake> {
    let rolls = chosen == Move::Roll;
    solver::is_mistake(view, rolls)
        .then(|| Mistake { odds: solver::odds(view).into(), given: rolls.into() })
}

#[test]
fn the_house_plays_as_it_did_when_its_ratings_were_measured() {
    let measured = [(1356, 3451713277), (1500, 1885834587), (1528, 397323103)];
    crate::tools::trial::assert_plays_as_measured(Pig::START, measured);
}
