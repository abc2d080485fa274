//! How a duel is worded for people, for bots and in JSON.

use serde_json::Value;

use super::{Duel, Side};
use crate::engine::answers::AnswerStyle;
use crate::engine::solver::Odds;
use crate::text::{Page, Style, Words};

pub trait DuelWords: Duel {
    /// The duel's name on the wire and in the store.
    const WORD: &str;
    const TITLE: &str;
    const DESCRIPTION: &str;
    const RULES: &[&str];
    /// The script that draws it on the pages. Without one they show sentences and buttons.
    const DRAWING: Option<&str>;
    /// Without a critic, a replay calls no move a mistake.
    const CRITIC: Option<Critic<Self>>;

    /// The move that the words name. If they name none that is allowed, says what would do.
    fn read(view: Self::View, words: Words<'_>, style: AnswerStyle) -> Result<Self::Move, String>;

    /// What a bot sends to make the move, and what its button says.
    fn request_and_label(chosen: Self::Move) -> [String; 2];

    /// Asks for a move on the play page.
    fn prompt(view: Self::View) -> String;

    /// Asks for a move in a terminal, right after the events that led to it.
    fn ask(view: Self::View, opponent: &str, page: &mut Page<'_>) {
        Self::ask_again(view, opponent, page);
    }

    /// The same, after something else has been on the screen.
    fn ask_again(view: Self::View, _opponent: &str, page: &mut Page<'_>) {
        page.styled(Style::Question, Self::prompt(view));
    }

    /// The odds of each move or, in a duel that is not solved, a sentence.
    fn hint(view: Self::View, style: AnswerStyle) -> Result<Box<Odds>, String>;

    /// The score of a match that has ended, with this side's first, as in "102 to 87".
    fn score(self, side: Side) -> String;

    /// Tells an event in the past tense. Terminals and pages both use it, live and in a replay.
    fn sentence(event: Self::Event, viewer: Viewer<'_>) -> String;

    /// Tells events in a terminal, where a duel may add pictures or join sentences.
    fn tell(events: &[Self::Event], viewer: Viewer<'_>, page: &mut Page<'_>) {
        for event in events {
            page.say(Self::sentence(*event, viewer));
        }
    }

    /// How long a page shows the event, where 1 is the time that it takes to see one die.
    fn pause(_event: Self::Event) -> f64 {
        2.0
    }

    /// Whether a player is to see the event until they choose to go on.
    fn is_a_climax(_event: Self::Event) -> bool {
        false
    }

    /// Is given all that happened in a match. Without this, a replay shows only the mistakes.
    fn turning_point(_events: &[Self::Event], _viewer: Viewer<'_>) -> Option<TurningPoint> {
        None
    }

    /// Writes a bot's `ASK` line.
    fn write_question(view: Self::View, out: &mut Vec<u8>);

    /// Writes the line by which a bot on this side learns of the event.
    fn write_event(event: Self::Event, side: Side, out: &mut Vec<u8>);

    /// The move as an event of the JSON API, with its `type` and what was `asked`.
    fn move_as_json(view: Self::View, chosen: Self::Move) -> Value;

    /// The events of the JSON API that stand for this one, each with its player.
    fn event_as_json(event: Self::Event) -> Vec<(Side, Value)>;
}

/// Finds the mistakes in a replay. Unlike a [`Judge`](super::Judge), it need not know best play, and
/// nobody is ranked by it.
pub struct Critic<D: Duel> {
    /// Tells a reader what a cost is, in a sentence or two.
    pub measure: &'static str,
    /// `None` for a move that it finds no fault with.
    pub criticise: fn(D::View, D::Move) -> Option<Criticism>,
}

#[derive(Clone, Debug)]
pub struct Criticism {
    /// Above 0, and at most 1.
    pub cost: f64,
    /// What was done and what was better, to follow the name of the one who moved.
    pub words: String,
}

/// Where a match was lost, and whether that was luck.
#[derive(Clone, Debug)]
pub struct TurningPoint {
    /// It begins with the event that has this place among the match's.
    pub at: usize,
    pub words: String,
}

/// A chance or a cost, as the JSON API gives it.
pub fn rounded(chance: f64) -> f64 {
    (chance * 1e6).round() / 1e6
}

/// Whom a match is told to.
#[derive(Clone, Copy, Debug)]
pub struct Viewer<'a> {
    /// `None` for somebody who looks at a finished match, and sees both sides' dice.
    pub side: Option<Side>,
    /// What each side is called at the start of a sentence.
    pub names: [&'a str; 2],
}

impl<'a> Viewer<'a> {
    pub fn player(side: Side, opponent: &'a str) -> Self {
        let names = Side::BOTH.map(|it| if it == side { "You" } else { opponent });
        Self { side: Some(side), names }
    }

    pub fn name(self, side: Side) -> &'a str {
        self.names[side as usize]
    }

    pub fn is(self, side: Side) -> bool {
        self.side == Some(side)
    }

    /// Tells a player that they have to wait, if it is the other side that moves next.
    pub fn wait_for(self, next: Side, page: &mut Page<'_>) {
        if self.is(next.other()) {
            page.styled(Style::Faint, format!("It is {}'s turn.", self.name(next)));
        }
    }
}
