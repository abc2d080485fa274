//! The wording of `twentyone`.

use super::TwentyOne;
use crate::engine::*;
use crate::text::{Style, Vocabulary, six_sided};

pub static INFO: Info = Info {
    word: "twentyone",
    alias: Some("21"),
    title: "Twenty-one",
    description: "Keep rolling two dice. Get close to 21, but not over.",
    rules: &[
        "Each turn adds two six-sided dice to your score.",
        "Exactly 21 wins at once, and more loses at once.",
        "If you stop, the house draws a number from 15 to 21.",
        "You win unless that number is higher than your score.",
    ],
    intro: |page| {
        page.styled(Style::Strong, "Twenty-one: get close to 21, but not over.");
        page.say("If you stop, the house draws 15 to 21, and you must match or beat it.");
    },
    questions: &[&ROLL],
    has_tables: true,
    script: Some("play twentyone\nn\n"),
    ..Info::USUAL
};

pub static ROLL: QuestionKind = QuestionKind {
    key: "roll",
    fields: &["total"],
    choices: Choices::YesNo(YesNo {
        buttons: ["Roll", "Stick"],
        advice: ["to roll", "to stick"],
        chosen: ["Rolled", "Stuck"],
        compare: |total, [yes, no]| {
            format!("Sticking on {} wins {no}% of the time; rolling wins {yes}%.", total[0])
        },
        casual: Vocabulary::CARD_TABLE,
        strict: (Vocabulary::WHOLE_WORDS, OtherWords::CountAsNo),
    }),
    prompt: |_, page| page.styled(Style::Question, "Would you like to roll again? (yes/no)"),
    page_prompt: "You have {0}. Roll again?",
    wanted: "Type y to roll again, or n to stick.",
};

pub static TURN: EventKind = EventKind {
    figure: Some(Figure::Number("TOTAL")),
    tell: |Event { dice, number, .. }, page| {
        page.dice(&[dice[0], dice[1]].map(six_sided));
        page.say(format!("You rolled {} and {}. Your score is {number}.", dice[0], dice[1]));
    },
    report: Some(|Event { dice, number, .. }| {
        format!("The table rolled {} and {}, for a score of {number}.", dice[0], dice[1])
    }),
};

pub static HOUSE: EventKind = EventKind {
    figure: Some(Figure::Number("HOUSE")),
    tell: |event, page| page.say(format!("The house drew {}.", event.number)),
    report: None,
};

pub fn result(_: TwentyOne, outcome: Outcome) -> String {
    if outcome.verdict == Verdict::Win { "You won!" } else { "You lost!" }.into()
}
