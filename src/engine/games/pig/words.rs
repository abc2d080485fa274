//! The wording of `pig`.

use crate::engine::*;
use crate::text::{Style, Vocabulary};

pub static INFO: Info = Info {
    word: "pig",
    title: "Pig",
    description: "Race an opponent to 100. Roll on, or hold before a 1.",
    rules: &[
        "Take turns to roll one die, as often as you dare.",
        "Each roll adds to the turn's total, but a 1 ends the turn and loses it.",
        "Hold, and the total is added to your score.",
        "The first whose score and total reach 100 wins.",
    ],
    questions: &[&ROLL_AGAIN],
    ..Info::USUAL
};

pub static ROLL_AGAIN: QuestionKind = QuestionKind {
    key: "pig",
    fields: &["mine", "theirs", "total"],
    choices: Choices::YesNo(YesNo {
        buttons: ["Roll", "Hold"],
        advice: ["to roll", "to hold"],
        compare: |at, [yes, no]| {
            format!("Holding on {} wins {no}% against best play; rolling wins {yes}%.", at[2])
        },
        casual: Vocabulary::ROLL_OR_HOLD,
        strict: (Vocabulary::PLAIN, OtherWords::AskAgain),
        ..YesNo::PLAIN
    }),
    prompt: |at, page| {
        let words = format!(
            "You have {}, they have {}, and this turn is worth {}. Roll or hold? (r/h)",
            at[0], at[1], at[2]
        );
        page.styled(Style::Question, words);
    },
    page_prompt: "This turn is worth {2}. Roll again?",
    wanted: "Type y to roll again, or n to hold.",
};

impl PigView {
    pub fn question(self) -> Question {
        ROLL_AGAIN.with(&[self.mine, self.theirs, self.total])
    }
}
