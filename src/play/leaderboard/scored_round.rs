//! A round in play, with what its decisions have cost so far.

use super::record::Record;
use crate::engine::solver::{self, Odds};
use crate::engine::{Answer, Game, Outcome, Round};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScoredRound {
    pub round: Round,
    /// The chance to win that was given up.
    pub cost: f64,
    /// The player left, hung up or timed out.
    pub abandoned: bool,
    /// The player did not choose to abandon the round, so it does not count toward skill.
    pub is_excused: bool,
}

impl ScoredRound {
    pub fn new(round: Round) -> Self {
        Self { round, cost: 0.0, abandoned: false, is_excused: false }
    }

    /// Answers the open question. Returns the odds there if the answer cost something.
    pub fn answer(&mut self, answer: Answer) -> Option<&'static Odds> {
        let odds = solver::odds(self.round).filter(|odds| odds.cost(answer) > 0.0);
        self.cost += odds.map_or(0.0, |odds| odds.cost(answer));
        self.round = self.round.answer(answer);
        odds
    }

    pub fn abandon(self, is_excused: bool) -> Self {
        Self { abandoned: true, is_excused, ..self }
    }

    /// Gives the default answer to the open question. `None` if the round then never happened.
    pub fn leave(self) -> Option<Self> {
        let cost = self.cost
            + solver::odds(self.round)
                .map_or(0.0, |odds| odds.cost(odds.question.default_answer()));
        Some(Self { round: self.round.leave()?, cost, ..self })
    }

    pub fn record(&self, outcome: Outcome) -> Record {
        let judged = !self.is_excused && self.round.game().info().has_skill;
        Record::of_outcome(outcome).at_cost(self.cost, judged)
    }
}
