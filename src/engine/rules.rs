//! What every game provides: its rules, and the facts that the rest of the server goes by.

use std::hash::Hash;

use super::event::Event;
use super::question::{Answer, Question, QuestionKind};
use crate::engine::Die;
use crate::text::Page;

/// The rules of one round: a small value that says what comes next, and owns no generator or clock.
pub trait Game: Copy + Eq + Hash {
    fn step(&self) -> Step;

    /// The state after `answer`, which the open question [accepts](Question::accepts).
    fn answer(self, answer: Answer) -> Self;

    /// The state after the awaited die shows `face`. What the player now sees goes to `tell`.
    fn draw(self, face: u8, tell: &mut impl FnMut(Event)) -> Self;

    /// The state after the player walks away from the open question, or `None` if no die has been
    /// rolled and the round simply never happened.
    fn leave(self) -> Option<Self> {
        let Step::Ask(question) = self.step() else { return Some(self) };
        Some(self.answer(question.default_answer()))
    }
}

/// What a round needs next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Ask(Question),
    Draw(Die),
    Done(Outcome),
}

pub struct Info {
    /// Its name on the wire and in the store.
    pub word: &'static str,
    pub alias: Option<&'static str>,
    pub title: &'static str,
    pub description: &'static str,
    pub rules: &'static [&'static str],
    /// What a person reads before a round.
    pub intro: fn(&mut Page<'_>),
    pub questions: &'static [&'static QuestionKind],
    /// The sides of its dice, for the pages to draw.
    pub sides: u8,
    /// It is played for chips, and a person is asked before it starts.
    pub has_bets: bool,
    /// It is solved for wins, which gives it hints, a coach and skill.
    pub has_skill: bool,
    /// A table can share its dice. It must have skill, start with a draw, and ask only yes or no.
    pub has_tables: bool,
    /// A person plays round after round until they stop, and then gets a report.
    pub repeats: bool,
    /// The requests that play one whole round whatever the dice do, for `dicehall bench`.
    pub script: Option<&'static str>,
}

impl Info {
    /// A game of skill with six-sided dice, and no words yet.
    pub const USUAL: Self = Self {
        word: "",
        alias: None,
        title: "",
        description: "",
        rules: &[],
        intro: |_| (),
        questions: &[],
        sides: 6,
        has_bets: false,
        has_skill: true,
        has_tables: false,
        repeats: false,
        script: None,
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    Win,
    Lose,
    Even,
}

impl Verdict {
    pub fn word(self) -> &'static str {
        match self {
            Self::Win => "win",
            Self::Lose => "lose",
            Self::Even => "even",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub verdict: Verdict,
    pub chips: i32,
}

impl Outcome {
    /// The end of a game without bets.
    pub fn of_play(won: bool) -> Self {
        Self { verdict: if won { Verdict::Win } else { Verdict::Lose }, chips: 0 }
    }

    /// The end of a betting game, judged by its net.
    pub fn of_chips(chips: i32) -> Self {
        let verdict = match chips {
            1.. => Verdict::Win,
            0 => Verdict::Even,
            _ => Verdict::Lose,
        };
        Self { verdict, chips }
    }
}

/// Whether a round goes on record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Ranked,
    Practice,
}

impl Mode {
    pub fn word(self) -> &'static str {
        match self {
            Self::Ranked => "ranked",
            Self::Practice => "practice",
        }
    }
}
