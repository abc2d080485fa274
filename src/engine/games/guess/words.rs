//! The wording of `guess`.

use super::Guess;
use crate::engine::*;
use crate::text::{Style, six_sided};

pub static INFO: Info = Info {
    word: "guess",
    title: "Guess",
    description: "Bet on one die. The right face pays twice your bet.",
    rules: &[
        "Bet 1 to 100 chips and name a face of a six-sided die.",
        "The right face wins twice your bet. Any other loses it.",
        "You need no chips to bet: your total may go below zero.",
    ],
    intro: |page| page.styled(Style::Strong, "Welcome to the Dice Game"),
    questions: &[&BET, &FACE],
    has_bets: true,
    has_skill: false,
    script: Some("play guess 10 3\n"),
    ..Info::USUAL
};

pub static BET: QuestionKind = QuestionKind {
    key: "bet",
    fields: &["least", "most"],
    choices: Choices::Bet,
    prompt: |_, page| {
        let words = "How much would you like to bet? (enter an integer less than or equal to 100)";
        page.styled(Style::Question, words);
    },
    page_prompt: "How much will you bet, {0} to {1}?",
    wanted: "A bet is a whole number from 1 to 100.",
};

pub const FACE: QuestionKind = QuestionKind {
    key: "face",
    fields: &["stake"],
    choices: Choices::Number(1..=6),
    prompt: |stake, page| {
        page.say(format!("If you guess correctly you win {}", u16::from(stake[0]) * 2));
        page.styled(Style::Question, "A six sided die will be rolled. Guess the number? (1-6)");
    },
    page_prompt: "{0} on which face?",
    wanted: "A face is a number from 1 to 6.",
};

pub static DIE: EventKind = EventKind {
    figure: None,
    tell: |Event { dice, .. }, page| {
        page.dice(&[six_sided(dice[0])]);
        page.say(format!("The die shows {}.", dice[0]));
    },
    report: None,
};

pub fn result(_: Guess, Outcome { chips, .. }: Outcome) -> String {
    if chips > 0 {
        format!("Congratulations, you won {chips}")
    } else {
        format!("Sorry, you lost {}", -chips)
    }
}
