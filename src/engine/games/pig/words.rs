//! The wording of `pig`.

use serde_json::{Value, json};

use super::{Event, GOAL, Move, Pig, View, solver};
use crate::engine::answers::{self, AnswerStyle, Reading};
use crate::engine::solver::Odds;
use crate::engine::{
    Answer, Choices, Critic, Criticism, DuelWords, OtherWords, Question, QuestionKind, Side,
    Viewer, YesNo,
};
use crate::text::{Field, Page, Style, Vocabulary, Words, line, listed, small_dice};

static ROLL_AGAIN: QuestionKind = QuestionKind {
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

impl View {
    pub(super) fn question(self) -> Question {
        ROLL_AGAIN.with(&[self.mine, self.theirs, self.total])
    }
}

impl DuelWords for Pig {
    const WORD: &str = "pig";
    const TITLE: &str = "Pig";
    const DESCRIPTION: &str = "Race an opponent to 100. Roll on, or hold before a 1.";
    const RULES: &[&str] = &[
        "Take turns to roll one die, as often as you dare.",
        "Each roll adds to the turn's total, but a 1 ends the turn and loses it.",
        "Hold, and the total is added to your score.",
        "The first whose score and total reach 100 wins.",
    ];
    const DRAWING: Option<&str> = Some(include_str!("drawing.js"));
    const CRITIC: Option<Critic<Self>> = Some(Critic {
        measure: "A cost is the chance to win the match that a move gave up, against best play.",
        criticise,
    });

    fn read(view: View, words: Words<'_>, style: AnswerStyle) -> Result<Move, String> {
        match answers::at_question(view.question(), words, style) {
            Reading::Answer(Answer::Yes) => Ok(Move::Roll),
            Reading::Answer(_) => Ok(Move::Hold),
            _ => Err(ROLL_AGAIN.wanted.to_owned()),
        }
    }

    fn request_and_label(chosen: Move) -> [String; 2] {
        if chosen == Move::Roll { ["y", "Roll"] } else { ["n", "Hold"] }.map(String::from)
    }

    fn prompt(view: View) -> String {
        view.question().page_prompt()
    }

    /// The line of the player's last roll has asked already.
    fn ask(_: View, _: &str, _: &mut Page<'_>) {}

    fn ask_again(view: View, _: &str, page: &mut Page<'_>) {
        (ROLL_AGAIN.prompt)(view.question().values(), page);
    }

    fn hint(view: View, _: AnswerStyle) -> Result<Box<Odds>, String> {
        Ok(solver::odds(view).into())
    }

    fn score(self, side: Side) -> String {
        let points = |side: Side| {
            self.scores[side as usize] + if side == self.side { self.total } else { 0 }
        };
        let points = |side: Side| {
            Some(points(side)).filter(|it| *it >= GOAL).unwrap_or(self.scores[side as usize])
        };
        format!("{} to {}", points(side), points(side.other()))
    }

    fn sentence(event: Event, viewer: Viewer<'_>) -> String {
        sentence_for_turn(&[event], viewer, listed)
    }

    /// One line tells as much of a turn as is known.
    fn tell(events: &[Event], viewer: Viewer<'_>, page: &mut Page<'_>) {
        for turn in events.chunk_by(|a, b| a.side == b.side) {
            let Event { side, face, total, scores } = turn[turn.len() - 1];
            let (mine, theirs) = (scores[side as usize], scores[side.other() as usize]);
            let sentence = sentence_for_turn(turn, viewer, small_dice);
            match face.filter(|_| viewer.is(side)) {
                Some(1) => page.styled(Style::Bad, sentence),
                Some(_) if mine + total < GOAL => page.styled(
                    Style::Question,
                    format!("{sentence} It stands {mine} to {theirs}. Roll or hold? (r/h)"),
                ),
                _ if viewer.is(side.other()) => page.say(format!("  {sentence}")),
                _ => page.say(sentence),
            }
        }
        if let Some(last) = events.last().filter(|it| it.total == 0) {
            viewer.wait_for(last.side.other(), page);
        }
    }

    fn pause(event: Event) -> f64 {
        if event.total == 0 { 2.0 } else { 1.0 }
    }

    fn write_question(View { mine, theirs, total }: View, out: &mut Vec<u8>) {
        line!(out, "ASK pig", mine, theirs, total);
    }

    fn write_event(event: Event, side: Side, out: &mut Vec<u8>) {
        let who = event.side.seen_by(side).word();
        match event.face {
            Some(face) => line!(out, "ROLLED", who, face, event.total),
            None => line!(out, "HELD", who, event.scores[event.side as usize]),
        }
    }

    fn move_as_json(view: View, chosen: Move) -> Value {
        json!({ "type": if chosen == Move::Roll { "roll" } else { "hold" }, "asked": view })
    }

    fn event_as_json(Event { side, face, total, .. }: Event) -> Vec<(Side, Value)> {
        let rolled = |face| (side, json!({ "type": "rolled", "face": face, "total": total }));
        face.map(rolled).into_iter().collect()
    }
}

fn criticise(view @ View { mine, theirs, total }: View, chosen: Move) -> Option<Criticism> {
    let rolls = chosen == Move::Roll;
    let cost = solver::choice(view).cost(rolls);
    let [deed, better] = if rolls { ["rolled on", "Holding"] } else { ["held", "Rolling"] };
    (cost > 0.0).then(|| Criticism {
        cost,
        words: format!("{deed} with {total}, at {mine} to {theirs}. {better} was better."),
    })
}

/// `turn` has at least one event, and all are of one side.
fn sentence_for_turn(turn: &[Event], viewer: Viewer<'_>, dice: fn(&[u8]) -> String) -> String {
    let Event { side, face, total, scores } = turn[turn.len() - 1];
    let points = scores[side as usize] + total;
    let end = match face {
        None => format!(" and held, for a score of {points}"),
        Some(1) => " and lost the turn".to_owned(),
        Some(_) if points >= GOAL => format!(" and reached {points}"),
        Some(_) => format!(", for {total} this turn"),
    };
    let name = viewer.name(side);
    match *turn.iter().filter_map(|event| event.face).collect::<Vec<_>>() {
        [] => format!("{name} held, for a score of {points}."),
        ref faces => format!("{name} rolled {}{end}.", dice(faces)),
    }
}
