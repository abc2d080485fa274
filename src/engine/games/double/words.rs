//! The wording of `double`.

use super::Double;
use crate::engine::games::guess::words::{BET, FACE};
use crate::engine::*;
use crate::text::Style;

pub static INFO: Info = Info {
    word: "double",
    title: "Double",
    description: "Bet on one die, then on another at twice the stake.",
    rules: &[
        "Bet 1 to 100 chips and name a face of a six-sided die.",
        "The right face wins twice your bet. Any other loses it.",
        "Then you may bet twice as much on one more die.",
        "The round is a win if both bets together come out ahead.",
    ],
    intro: |page| {
        page.styled(Style::Strong, "Welcome to the Dice Game, you can choose to play twice!")
    },
    questions: &[&BET, &FACE, &DOUBLE],
    has_bets: true,
    has_skill: false,
    script: Some("play double 10 3\nn\n"),
    ..Info::USUAL
};

pub static DOUBLE: QuestionKind = QuestionKind {
    key: "double",
    fields: &["stake"],
    choices: Choices::YesNo(YesNo::PLAIN),
    prompt: |stake, page| {
        page.styled(Style::Question, format!("We can play again if you bet {}? (yes/no)", stake[0]))
    },
    page_prompt: "Bet {0} on one more die?",
    wanted: "Type y to bet again, or n to stop.",
};

pub static SECOND_FACE: QuestionKind = QuestionKind {
    prompt: |_, page| {
        page.styled(Style::Question, "You know the game, guess the die number? (1-6)")
    },
    ..FACE
};

pub static FIRST_BET: EventKind = EventKind {
    figure: Some(Figure::Chips("FIRST")),
    tell: |event, page| match event.number {
        chips @ 0.. => page.styled(Style::Good, format!("Congratulations, you won {chips}")),
        chips => page.styled(Style::Bad, format!("You lost {}", -chips)),
    },
    report: None,
};

pub fn result(round: Double, outcome: Outcome) -> String {
    let chips = outcome.chips.abs();
    match round {
        Double::Over { first, second: Some(second), .. } => match (first, second) {
            (true, true) => format!("Lucky you, two wins! Total winnings {chips}"),
            (false, true) => format!("Lost first bet, but won second bet! Total winnings {chips}"),
            (false, false) => format!("You lost both bets. Total loss {chips}"),
            (true, false) => "Won first bet, but lost second bet. You are even.".into(),
        },
        _ if outcome.verdict == Verdict::Win => format!("Fine! You won {chips}"),
        _ => format!("Fine! You lost {chips}"),
    }
}
