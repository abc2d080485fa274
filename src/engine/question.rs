//! Questions, as data that both voices and the pages can put into words.

use std::ops::RangeInclusive;

use crate::text::{Page, Vocabulary};

/// The largest first bet.
pub const MAX_BET: u8 = 100;

/// A decision, with all that it depends on.
#[derive(Clone, Copy, Debug)]
pub struct Question {
    pub kind: &'static QuestionKind,
    values: [u8; 4],
}

#[derive(Debug)]
pub struct QuestionKind {
    /// The word after `ASK`.
    pub key: &'static str,
    /// The names of the numbers after that.
    pub fields: &'static [&'static str],
    pub choices: Choices,
    /// Asks a person in a terminal, given those numbers.
    pub prompt: fn(&[u8], &mut Page<'_>),
    /// Asks on the play page. `{0}` stands for the first number, and so on.
    pub page_prompt: &'static str,
    /// What would answer it.
    pub wanted: &'static str,
}

#[derive(Debug)]
pub enum Choices {
    YesNo(YesNo),
    Number(RangeInclusive<u8>),
    /// 1 to [`MAX_BET`]. A person who names more ends the game.
    Bet,
}

/// How a question words its yes and its no. Each pair has the yes first.
#[derive(Debug)]
pub struct YesNo {
    pub buttons: [&'static str; 2],
    /// After "The better choice is".
    pub advice: [&'static str; 2],
    /// Before the names of those at a table who chose so.
    pub chosen: [&'static str; 2],
    /// Compares the two for a hint, given the question's numbers and each one's percent of wins.
    pub compare: fn(&[u8], [f64; 2]) -> String,
    /// What people may type besides the usual words.
    pub casual: Vocabulary,
    /// All that `strict on` takes.
    pub strict: (Vocabulary, OtherWords),
}

/// What `strict on` does with words that are neither yes nor no.
#[derive(Clone, Copy, Debug)]
pub enum OtherWords {
    CountAsNo,
    AskAgain,
    EndTheGame,
}

impl YesNo {
    pub const PLAIN: Self = Self {
        buttons: ["Yes", "No"],
        advice: ["yes", "no"],
        chosen: ["Said yes", "Said no"],
        compare: |_, [yes, no]| format!("Yes wins {yes}% of the time; no wins {no}%."),
        casual: Vocabulary::PLAIN,
        strict: (Vocabulary::WHOLE_WORDS, OtherWords::EndTheGame),
    };
}

impl QuestionKind {
    pub fn with(&'static self, values: &[u8]) -> Question {
        Question {
            kind: self,
            values: std::array::from_fn(|at| values.get(at).copied().unwrap_or(0)),
        }
    }

    /// The numbers that answer it, or `None` for a yes/no question.
    pub fn numbers(&self) -> Option<RangeInclusive<u8>> {
        match &self.choices {
            Choices::YesNo(_) => None,
            Choices::Number(numbers) => Some(numbers.clone()),
            Choices::Bet => Some(1..=MAX_BET),
        }
    }

    pub fn yes_no(&self) -> Option<&YesNo> {
        if let Choices::YesNo(words) = &self.choices { Some(words) } else { None }
    }
}

impl Question {
    /// A number for each of its kind's fields.
    pub fn values(&self) -> &[u8] {
        &self.values[..self.kind.fields.len()]
    }

    pub fn page_prompt(&self) -> String {
        let fill = |words: String, (at, value): (usize, &u8)| {
            words.replace(&format!("{{{at}}}"), &value.to_string())
        };
        self.values().iter().enumerate().fold(self.kind.page_prompt.to_owned(), fill)
    }

    pub fn accepts(self, answer: Answer) -> bool {
        match (self.kind.numbers(), answer) {
            (Some(numbers), Answer::Number(number)) => numbers.contains(&number),
            (None, Answer::Yes | Answer::No) => true,
            _ => false,
        }
    }

    /// Every answer that it accepts, in the order in which they are shown.
    pub fn answers(self) -> Vec<Answer> {
        let each = |numbers: RangeInclusive<u8>| numbers.map(Answer::Number).collect();
        self.kind.numbers().map_or(vec![Answer::Yes, Answer::No], each)
    }

    /// No, or the least number: what leaving answers, and what a toss-up is called.
    pub fn default_answer(self) -> Answer {
        self.kind.numbers().map_or(Answer::No, |numbers| Answer::Number(*numbers.start()))
    }
}

impl PartialEq for Question {
    fn eq(&self, other: &Self) -> bool {
        (self.kind.key, self.values) == (other.kind.key, other.values)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    No,
    Yes,
    Number(u8),
}

impl From<bool> for Answer {
    fn from(is_yes: bool) -> Self {
        if is_yes { Self::Yes } else { Self::No }
    }
}

/// As a bot sends it.
impl std::fmt::Display for Answer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::No => f.pad("n"),
            Self::Yes => f.pad("y"),
            Self::Number(number) => number.fmt(f),
        }
    }
}
