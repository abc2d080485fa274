//! The solver's findings about one game, in the shape in which they are published.

use serde::Serialize;

use crate::game::{Answer, GameId, Question};
use crate::solver::{self, Odds};

#[derive(Serialize)]
#[serde(untagged)]
pub enum Report {
    Decisions { game: &'static str, best_chance: f64, decisions: Vec<Decision> },
    Bets { game: &'static str, plans: Vec<Plan> },
}

#[derive(Serialize)]
pub struct Decision {
    /// The numbers of the `ASK` line, by name.
    #[serde(flatten, serialize_with = "as_fields")]
    numbers: Vec<(&'static str, u8)>,
    pub yes: f64,
    pub no: f64,
    pub best: &'static str,
    pub toss_up: bool,
}

/// One way to play a betting game, for a bet of 1.
#[derive(Serialize, PartialEq)]
pub struct Plan {
    pub plan: &'static str,
    pub expected_chips: f64,
    pub endings: Vec<Payoff>,
}

#[derive(Serialize, PartialEq)]
pub struct Payoff {
    pub result: &'static str,
    pub chips: i32,
    pub chance: f64,
}

impl Report {
    pub fn of(game: GameId) -> Self {
        if let Some(strategy) = solver::strategy(game) {
            let decisions = strategy.decisions().into_iter().map(Decision::of).collect();
            return Self::Decisions { game: game.word(), best_chance: strategy.worth, decisions };
        }
        let mut plans =
            vec![Plan::of(game, "one bet", Answer::No), Plan::of(game, "both bets", Answer::Yes)];
        plans.dedup_by(|a, b| a.endings == b.endings);
        Self::Bets { game: game.word(), plans }
    }
}

impl Decision {
    fn of(odds: &Odds) -> Self {
        let numbers = match odds.question {
            Question::Roll { total } => vec![("total", total)],
            Question::Between { low, high } => vec![("low", low), ("high", high)],
            Question::Bet => vec![],
            Question::Face { stake }
            | Question::Double { stake }
            | Question::SecondFace { stake } => {
                vec![("stake", stake)]
            }
        };
        let [yes, no] = [Answer::Yes, Answer::No].map(|answer| odds.worth(answer));
        Self { numbers, yes, no, best: letter(odds.best), toss_up: odds.is_toss_up() }
    }

    pub fn heading(&self, separator: &str) -> String {
        self.numbers.iter().map(|it| it.0).collect::<Vec<_>>().join(separator)
    }

    pub fn situation(&self, separator: &str) -> String {
        self.numbers.iter().map(|it| it.1.to_string()).collect::<Vec<_>>().join(separator)
    }
}

impl Plan {
    fn of(game: GameId, plan: &'static str, to_offers: Answer) -> Self {
        let policy =
            |question: Question| question.numbers().map_or(to_offers, |_| Answer::Number(1));
        let mut endings: Vec<Payoff> = solver::endings(game.start(), &policy)
            .into_iter()
            .map(|(it, chance)| Payoff { result: it.verdict.word(), chips: it.chips, chance })
            .collect();
        endings.sort_by_key(|ending| -ending.chips);
        let expected_chips = endings.iter().map(|it| f64::from(it.chips) * it.chance).sum();
        Self { plan, expected_chips, endings }
    }
}

/// A yes or a no, as a bot sends it.
pub fn letter(answer: Answer) -> &'static str {
    if answer == Answer::Yes { "y" } else { "n" }
}

fn as_fields<S: serde::Serializer>(
    numbers: &[(&str, u8)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(numbers.iter().copied())
}
