//! The solver's findings about one game, in the shape in which they are published.

use serde::Serialize;

use crate::engine::solver::{self, Odds};
use crate::engine::{Answer, GameId, Question, Round, Start};

#[derive(Serialize)]
#[serde(untagged)]
pub enum Report {
    Decisions { game: &'static str, best_chance: f64, decisions: Vec<Decision> },
    Bets { game: &'static str, plans: Vec<Plan> },
    Duel(serde_json::Value),
}

#[derive(Serialize)]
pub struct Decision {
    /// The numbers of the `ASK` line, by name.
    #[serde(flatten, serialize_with = "as_fields")]
    numbers: Vec<(&'static str, u8)>,
    /// The chance to win with each answer: `yes` and `no`, or numbers.
    #[serde(flatten, serialize_with = "as_fields")]
    pub chances: Vec<(String, f64)>,
    pub best: String,
    pub toss_up: bool,
}

/// One way to play a betting game, for a bet of 1.
#[derive(Serialize, PartialEq)]
pub struct Plan {
    pub plan: &'static str,
    pub expected_chips: f64,
    pub win_chance: f64,
    pub endings: Vec<Payoff>,
}

#[derive(Serialize, PartialEq)]
pub struct Payoff {
    pub result: &'static str,
    pub chips: i32,
    pub chance: f64,
}

impl Report {
    pub fn of(game: GameId) -> Result<Self, String> {
        if let Some(strategy) = solver::strategy(game) {
            let decisions = strategy.decisions().into_iter().map(Decision::of).collect();
            return Ok(Self::Decisions {
                game: game.word(),
                best_chance: strategy.worth,
                decisions,
            });
        }
        let start = match game.start() {
            Start::Solo(round) => round,
            Start::Duel(start) => {
                let report =
                    start.facts().odds.ok_or(format!("No odds are worked out for {game}."));
                return Ok(Self::Duel((report?.json)()));
            }
        };
        let mut plans = vec![
            Plan::of(start, "one bet", |_| false),
            Plan::of(start, "both bets", |_| true),
            Plan::of(start, "a second bet only after a loss", |chips| chips < 0),
        ];
        plans.dedup_by(|a, b| a.endings == b.endings);
        Ok(Self::Bets { game: game.word(), plans })
    }
}

impl Decision {
    fn of(odds: &Odds) -> Self {
        let question = odds.question;
        let numbers =
            question.kind.fields.iter().copied().zip(question.values().to_vec()).collect();
        let label = |answer| match answer {
            Answer::Yes => "yes".to_owned(),
            Answer::No => "no".to_owned(),
            Answer::Number(number) => number.to_string(),
        };
        let chances = odds.worths.iter().map(|(answer, worth)| (label(*answer), *worth)).collect();
        Self { numbers, chances, best: odds.best.to_string(), toss_up: odds.is_toss_up() }
    }

    pub fn heading(&self, separator: &str) -> String {
        self.numbers.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(separator)
    }

    pub fn situation(&self, separator: &str) -> String {
        self.numbers
            .iter()
            .map(|(_, number)| number.to_string())
            .collect::<Vec<_>>()
            .join(separator)
    }
}

impl Plan {
    fn of(start: Round, plan: &'static str, bets_again: fn(i32) -> bool) -> Self {
        let policy = |question: Question, chips| {
            question.kind.numbers().map_or(bets_again(chips).into(), |_| question.default_answer())
        };
        let mut endings: Vec<Payoff> = solver::outcomes(start, 0, &policy)
            .into_iter()
            .map(|(it, chance)| Payoff { result: it.verdict.word(), chips: it.chips, chance })
            .collect();
        endings.sort_by_key(|ending| -ending.chips);
        let expected_chips = endings.iter().map(|it| f64::from(it.chips) * it.chance).sum();
        let win_chance = endings.iter().filter(|it| it.chips > 0).map(|it| it.chance).sum();
        Self { plan, expected_chips, win_chance, endings }
    }
}

fn as_fields<S: serde::Serializer>(
    fields: &[(impl Serialize, impl Serialize)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(fields.iter().map(|(name, value)| (name, value)))
}
