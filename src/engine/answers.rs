//! How a line is read as an answer, by voice, by game and by `strict`.

use crate::engine::{Answer, Choices, OtherWords, Question};
use crate::text::{Vocabulary, Words, number};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AnswerStyle {
    Bot,
    Casual,
    /// Each game's classic handling.
    Strict,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    Answer(Answer),
    /// Say what is wanted, and ask again.
    Unclear,
    /// Ask again, with no other line.
    Ignored,
    /// "Invalid input. Game Over."
    Invalid,
    BetTooMuch,
}

pub fn at_question(question: Question, words: Words<'_>, style: AnswerStyle) -> Reading {
    let word = words.lone().unwrap_or("");
    let Some(known) = question.kind.yes_no() else {
        let numbers = question.kind.numbers().unwrap_or(0..=0);
        return match number(word) {
            Some(n) if n > u32::from(*numbers.end()) => {
                let ends_game =
                    matches!(question.kind.choices, Choices::Bet) && style != AnswerStyle::Bot;
                if ends_game { Reading::BetTooMuch } else { Reading::Unclear }
            }
            Some(n) if n >= u32::from(*numbers.start()) => Reading::Answer(Answer::Number(n as u8)),
            _ => Reading::Unclear,
        };
    };
    let (answer, otherwise) = match (style, known.strict) {
        (AnswerStyle::Bot, _) => (Vocabulary::PLAIN.read(word), Reading::Unclear),
        (AnswerStyle::Casual, _) => {
            (Vocabulary::CASUAL.read(word).or(known.casual.read(word)), Reading::Unclear)
        }
        (_, (strict, OtherWords::CountAsNo)) => (strict.read(word), Reading::Answer(Answer::No)),
        (_, (strict, OtherWords::AskAgain)) => (strict.read(word), Reading::Ignored),
        (_, (strict, OtherWords::EndTheGame)) => (strict.read(word), Reading::Invalid),
    };
    answer.map(Answer::from).map_or(otherwise, Reading::Answer)
}

/// At "Would you like to play?".
pub fn at_invitation(words: Words<'_>, style: AnswerStyle) -> Reading {
    let known =
        if style == AnswerStyle::Strict { Vocabulary::WHOLE_WORDS } else { Vocabulary::CASUAL };
    words
        .lone()
        .and_then(|word| known.read(word))
        .map(Answer::from)
        .map_or(Reading::Invalid, Reading::Answer)
}

/// At "Do you wish to play again".
pub fn at_play_again(words: Words<'_>, style: AnswerStyle) -> Reading {
    let (known, otherwise) = match style {
        AnswerStyle::Strict => (Vocabulary::LETTERS, Reading::Ignored),
        _ => (Vocabulary::CASUAL, Reading::Unclear),
    };
    words
        .lone()
        .and_then(|word| known.read(word))
        .map(Answer::from)
        .map_or(otherwise, Reading::Answer)
}
