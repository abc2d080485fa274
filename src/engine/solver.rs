//! Best play, worked out from the [`Game`] trait alone: the best of the answers at a question, and
//! the mean over the faces at a draw.

use std::sync::LazyLock;

use hashbrown::HashMap;

use crate::engine::{Answer, Game, GameId, Outcome, Question, Round, Side, Step, Verdict};

/// Worths closer than this differ only by rounding.
pub const TOSS_UP: f64 = 1e-12;

/// What each answer to one question is worth, with best play afterwards.
#[derive(Clone, Debug)]
pub struct Odds {
    pub question: Question,
    /// In the order of [`Question::answers`].
    pub worths: Box<[(Answer, f64)]>,
    /// In a toss-up, the question's default answer.
    pub best: Answer,
}

impl Odds {
    pub fn worth(&self, answer: Answer) -> f64 {
        self.worths.iter().find(|(given, _)| *given == answer).map_or(f64::NAN, |(_, worth)| *worth)
    }

    /// What `answer` gives up. Exactly 0 for a best answer.
    pub fn cost(&self, answer: Answer) -> f64 {
        let cost = self.worth(self.best) - self.worth(answer);
        if cost > TOSS_UP { cost } else { 0.0 }
    }

    pub fn is_toss_up(&self) -> bool {
        self.worths.iter().all(|(answer, _)| self.cost(*answer) == 0.0)
    }
}

#[derive(Debug)]
pub struct Strategy<G> {
    /// What a round is worth with best play.
    pub worth: f64,
    decisions: HashMap<G, Odds>,
}

impl<G: Game> Strategy<G> {
    /// Finds the play that makes the mean of `goal` greatest.
    pub fn solve(start: G, goal: fn(Outcome) -> f64) -> Self {
        let mut strategy = Self { worth: 0.0, decisions: HashMap::new() };
        strategy.worth = strategy.search(start, goal, &mut HashMap::new());
        strategy
    }

    /// `None` unless `state` asks a question.
    pub fn odds(&self, state: &G) -> Option<&Odds> {
        self.decisions.get(state)
    }

    /// Every decision, in the order of their questions.
    pub fn decisions(&self) -> Vec<&Odds> {
        let mut decisions: Vec<_> = self.decisions.values().collect();
        decisions.sort_by_key(|odds| (odds.question.kind.key, odds.question.values()));
        decisions
    }

    fn search(&mut self, state: G, goal: fn(Outcome) -> f64, known: &mut HashMap<G, f64>) -> f64 {
        if let Some(worth) = known.get(&state) {
            return *worth;
        }
        let mut next = |state| self.search(state, goal, known);
        let worth = match state.step() {
            Step::Done(outcome) => goal(outcome),
            Step::Draw(die) => {
                let sum: f64 = die.faces().map(|face| next(state.draw(face, &mut |_| ()))).sum();
                sum / die.faces().len() as f64
            }
            Step::Ask(question) => {
                let answers = question.answers().into_iter();
                let worths: Box<[_]> = answers.map(|it| (it, next(state.answer(it)))).collect();
                let better =
                    |a: (Answer, f64), b: &(Answer, f64)| if b.1 > a.1 + TOSS_UP { *b } else { a };
                let default = question.default_answer();
                let (best, worth) =
                    worths.iter().fold((default, next(state.answer(default))), better);
                self.decisions.insert(state, Odds { question, worths, best });
                worth
            }
        };
        known.insert(state, worth);
        worth
    }
}

/// How a round can end when `policy` gives the answers, each outcome with its chance.
/// The policy is also given the number of the last event that the player has seen.
pub fn outcomes<G: Game>(
    state: G,
    seen: i32,
    policy: &impl Fn(Question, i32) -> Answer,
) -> Vec<(Outcome, f64)> {
    match state.step() {
        Step::Done(outcome) => vec![(outcome, 1.0)],
        Step::Ask(question) => outcomes(state.answer(policy(question, seen)), seen, policy),
        Step::Draw(die) => {
            let after = |face| {
                let mut seen = seen;
                let next = state.draw(face, &mut |event| seen = event.number);
                outcomes(next, seen, policy)
            };
            let mut merged: Vec<(Outcome, f64)> = Vec::new();
            for (outcome, chance) in die.faces().flat_map(after) {
                let chance = chance / die.faces().len() as f64;
                match merged.iter_mut().find(|(known, _)| *known == outcome) {
                    Some(same) => same.1 += chance,
                    None => merged.push((outcome, chance)),
                }
            }
            merged
        }
    }
}

fn wins(outcome: Outcome) -> f64 {
    f64::from(outcome.verdict == Verdict::Win)
}

/// The play that wins most often, solved at the first call. `None` for a duel, and for a game
/// without skill.
pub fn strategy(game: GameId) -> Option<&'static Strategy<Round>> {
    static SOLVED: LazyLock<[Option<Strategy<Round>>; GameId::ALL.len()]> = LazyLock::new(|| {
        GameId::ALL.map(|game| {
            game.first_round()
                .filter(|_| game.info().has_skill)
                .map(|start| Strategy::solve(start, wins))
        })
    });
    SOLVED[game as usize].as_ref()
}

/// Solves every game that is solved at its first use, so that no player has to wait for that.
pub fn solve_all() {
    for game in GameId::ALL {
        strategy(game);
        game.first_position().map(|start| start.chance(Side::First));
    }
}

/// The chance to win that skill is measured against. In a duel, best play meets its equal.
pub fn best_chance(game: GameId) -> Option<f64> {
    strategy(game).map(|it| it.worth).or(game.info().has_skill.then_some(0.5))
}

/// The odds at the question that `round` asks.
pub fn odds(round: Round) -> Option<&'static Odds> {
    strategy(round.game())?.odds(&round)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Die, Event};

    #[track_caller]
    fn assert_close(found: f64, exact: f64) {
        assert!((found - exact).abs() < 1e-13, "{found} is not {exact}");
    }

    #[test]
    fn twentyone_matches_the_exact_figures() {
        let strategy = strategy(GameId::TwentyOne).unwrap();
        assert_close(strategy.worth, 1_577_575_136_365.0 / 3_291_294_892_032.0);
        let decisions = strategy.decisions();
        for (total, odds) in (2..=20_u8).zip(&decisions) {
            assert_eq!(odds.question.values(), [total]);
            assert_eq!(odds.best == Answer::No, total >= 16);
        }
        for (total, roll, stick) in [
            (14, 4.0 / 9.0, 0.0),
            (15, 85.0 / 252.0, 1.0 / 7.0),
            (16, 5.0 / 21.0, 2.0 / 7.0),
            (17, 19.0 / 126.0, 3.0 / 7.0),
        ] {
            assert_close(decisions[total - 2].worth(Answer::Yes), roll);
            assert_close(decisions[total - 2].worth(Answer::No), stick);
        }
    }

    #[test]
    fn between_matches_the_exact_figures() {
        let strategy = strategy(GameId::Between).unwrap();
        assert_close(strategy.worth, 19.0 / 24.0);
        assert_eq!(strategy.decisions().len(), 78);
        for odds in strategy.decisions() {
            let [low, high] = *odds.question.values() else { panic!() };
            assert_eq!(odds.best == Answer::Yes, high - low > 7);
            assert_eq!(odds.is_toss_up(), high - low == 7);
        }
    }

    #[test]
    fn for_chips_it_bets_one_and_declines() {
        let strategy =
            Strategy::solve(GameId::Double.first_round().unwrap(), |outcome| outcome.chips.into());
        assert_close(strategy.worth, -0.5);
        for odds in strategy.decisions() {
            match odds.question.kind.key {
                "bet" => assert_eq!(odds.best, Answer::Number(1)),
                "double" => assert_eq!(odds.best, Answer::No),
                _ => assert!(odds.is_toss_up()),
            }
        }
    }

    /// Roll a die up to three times, and be paid the face that you stop on. It is worth 14/3.
    #[derive(Clone, Copy, PartialEq, Eq, Hash)]
    struct Reroll {
        rolls_left: u8,
        face: Option<u8>,
    }

    impl Game for Reroll {
        fn step(&self) -> Step {
            match (self.face, self.rolls_left) {
                (None, _) => Step::Draw(Die::SIX),
                (Some(face), 0) => Step::Done(Outcome::of_chips(face.into())),
                (Some(total), _) => Step::Ask(GameId::TwentyOne.info().questions[0].with(&[total])),
            }
        }

        fn answer(self, answer: Answer) -> Self {
            if answer == Answer::Yes {
                Self { face: None, ..self }
            } else {
                Self { rolls_left: 0, ..self }
            }
        }

        fn draw(self, face: u8, _: &mut impl FnMut(Event)) -> Self {
            Self { rolls_left: self.rolls_left - 1, face: Some(face) }
        }
    }

    #[test]
    fn it_solves_a_game_that_it_has_never_seen() {
        let strategy = Strategy::solve(Reroll { rolls_left: 3, face: None }, |it| it.chips.into());
        assert_close(strategy.worth, 14.0 / 3.0);
        let on_a_four = |rolls_left| strategy.odds(&Reroll { rolls_left, face: Some(4) }).unwrap();
        assert_eq!((on_a_four(2).best, on_a_four(1).best), (Answer::Yes, Answer::No));
        assert_close(on_a_four(2).cost(Answer::No), 0.25);
    }
}
