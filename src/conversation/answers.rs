//! How a line is read as an answer, by voice, by game and by `strict`.

use crate::game::{Answer, Question};
use crate::protocol::words::{Vocabulary, Words, number};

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

pub fn at_question(question: Question, words: Words<'_>, answer_style: AnswerStyle) -> Reading {
    let word = words.lone().unwrap_or("");
    if let Some(numbers) = question.numbers() {
        return match number(word) {
            Some(n) if n > u32::from(*numbers.end()) => {
                let ends_game = question == Question::Bet && answer_style != AnswerStyle::Bot;
                if ends_game { Reading::BetTooMuch } else { Reading::Unclear }
            }
            Some(n) if n >= u32::from(*numbers.start()) => Reading::Answer(Answer::Number(n as u8)),
            _ => Reading::Unclear,
        };
    }
    let (answer, otherwise) = match (answer_style, question) {
        (AnswerStyle::Bot, _) => (Vocabulary::PLAIN.read(word), Reading::Unclear),
        (AnswerStyle::Casual, Question::Roll { .. }) => {
            (Vocabulary::CASUAL.read(word).or(Vocabulary::CARD_TABLE.read(word)), Reading::Unclear)
        }
        (AnswerStyle::Casual, _) => (Vocabulary::CASUAL.read(word), Reading::Unclear),
        (AnswerStyle::Strict, Question::Roll { .. }) => {
            (Vocabulary::WHOLE_WORDS.read(word), Reading::Answer(Answer::No))
        }
        (AnswerStyle::Strict, Question::Between { .. }) => {
            (Vocabulary::LETTERS.read(word), Reading::Ignored)
        }
        (AnswerStyle::Strict, _) => (Vocabulary::WHOLE_WORDS.read(word), Reading::Invalid),
    };
    answer.map_or(otherwise, Reading::Answer)
}

/// At "Would you like to play?".
pub fn at_invitation(words: Words<'_>, answer_style: AnswerStyle) -> Reading {
    let known = if answer_style == AnswerStyle::Strict {
        Vocabulary::WHOLE_WORDS
    } else {
        Vocabulary::CASUAL
    };
    words.lone().and_then(|word| known.read(word)).map_or(Reading::Invalid, Reading::Answer)
}

/// At "Do you wish to play again".
pub fn at_play_again(words: Words<'_>, answer_style: AnswerStyle) -> Reading {
    let (known, otherwise) = match answer_style {
        AnswerStyle::Strict => (Vocabulary::LETTERS, Reading::Ignored),
        _ => (Vocabulary::CASUAL, Reading::Unclear),
    };
    words.lone().and_then(|word| known.read(word)).map_or(otherwise, Reading::Answer)
}
