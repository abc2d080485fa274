//! The wording of `between`.

use super::Between;
use crate::engine::*;
use crate::text::{DASHES, Style, Vocabulary, twelve_sided};

pub static INFO: Info = Info {
    word: "between",
    title: "Between",
    description: "Will the third die fall between the first two?",
    rules: &[
        "Two twelve-sided dice are rolled.",
        "Say whether a third will fall between them.",
        "A die that equals either one is not between.",
        "You win if you are right.",
    ],
    intro: |page| {
        page.styled(Style::Strong, "Welcome to Computer Dice");
        for line in [&[DASHES], INFO.rules, &[DASHES]].concat() {
            page.say(line);
        }
    },
    questions: &[&BETWEEN],
    sides: 12,
    has_tables: true,
    repeats: true,
    script: Some("play between\nn\n"),
    ..Info::USUAL
};

pub static BETWEEN: QuestionKind = QuestionKind {
    key: "between",
    fields: &["low", "high"],
    choices: Choices::YesNo(YesNo {
        compare: |dice, [yes, no]| {
            let faces = (dice[1] - dice[0]).saturating_sub(1);
            format!(
                "With {faces} of the 12 faces between, yes wins {yes}% of the time; no wins {no}%."
            )
        },
        strict: (Vocabulary::LETTERS, OtherWords::AskAgain),
        ..YesNo::PLAIN
    }),
    prompt: |_, page| page.styled(Style::Question, "In between [y / n] :"),
    page_prompt: "Will the next die fall between {0} and {1}?",
    wanted: "Type y if the third die will fall between, or n if not.",
};

pub static PAIR: EventKind = EventKind {
    figure: None,
    tell: |Event { dice, .. }, page| {
        page.say("Player");
        page.say(&DASHES[..27]);
        page.say(format!("{} {}", dice[0], dice[1]));
        page.dice(&[dice[0], dice[1]].map(twelve_sided));
    },
    report: Some(|Event { dice, .. }| format!("The dice show {} and {}.", dice[0], dice[1])),
};

pub static THIRD: EventKind = EventKind {
    figure: None,
    tell: |Event { dice, .. }, page| {
        page.say(dice[0].to_string());
        page.dice(&[twelve_sided(dice[0])]);
    },
    report: Some(|event| format!("The third die shows {}.", event.dice[0])),
};

pub fn result(_: Between, outcome: Outcome) -> String {
    if outcome.verdict == Verdict::Win { "Congrats, you win!" } else { "Sorry, you lose!" }.into()
}
