//! What the games for two share: sides, turns, and what each side may know.

use crate::engine::answers::{self, AnswerStyle, Reading};
use crate::engine::{Answer, Faces, solver};
use crate::text::Words;

/// The rules of one match: a small value that owns no generator or clock. All its dice have six
/// sides.
pub trait Duel: Copy {
    fn turn(&self) -> Turn;

    /// The state after the awaited die shows `face`. What each side now sees goes to `tell`.
    fn draw(self, face: u8, tell: &mut impl FnMut(Side, Sight)) -> Self;

    /// The state after the side that is asked does this. If it may not, nothing is told.
    fn act(self, action: Action, tell: &mut impl FnMut(Side, Sight)) -> Option<Self>;

    /// All that a player or a house bot on this side may know.
    fn view(&self, side: Side) -> View;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// It starts the match.
    First,
    Second,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::First, Self::Second];

    pub fn other(self) -> Self {
        if self == Self::First { Self::Second } else { Self::First }
    }

    pub fn seen_by(self, viewer: Self) -> Who {
        if self == viewer { Who::You } else { Who::Them }
    }

    /// Shows both sides something that this one did.
    pub(super) fn show(self, tell: &mut impl FnMut(Side, Sight), sight: impl Fn(Who) -> Sight) {
        Self::BOTH.into_iter().for_each(|viewer| tell(viewer, sight(self.seen_by(viewer))));
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Who {
    You,
    Them,
}

impl Who {
    pub fn word(self) -> &'static str {
        if self == Self::You { "you" } else { "them" }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    Draw,
    Ask(Side),
    WonBy(Side),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Roll,
    Hold,
    Bid(Bid),
    Call,
}

/// That at least `count` of all the dice show `face` or a six. A greater bid is a raise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bid {
    pub count: u8,
    pub face: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    Pig(PigView),
    Liar(LiarView),
}

impl View {
    /// The move that the words name. If it is none, or not allowed, says what would do.
    pub fn read(self, words: Words<'_>, style: AnswerStyle) -> Result<Action, String> {
        match self {
            Self::Liar(view) => view.read(words, style != AnswerStyle::Bot),
            Self::Pig(view) => match answers::at_question(view.question(), words, style) {
                Reading::Answer(Answer::Yes) => Ok(Action::Roll),
                Reading::Answer(_) => Ok(Action::Hold),
                _ => Err(view.question().kind.wanted.to_owned()),
            },
        }
    }

    /// The odds of each move or, in a game that is not solved, words.
    pub fn hint(self) -> Result<Box<solver::Odds>, String> {
        match self {
            Self::Pig(view) => Ok(solver::pig::odds(view).into()),
            Self::Liar(view) => Err(view.hint()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PigView {
    pub mine: u8,
    pub theirs: u8,
    /// Of the turn in play.
    pub total: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LiarView {
    /// In rising order.
    pub dice: Faces,
    /// How many dice they have.
    pub theirs: u8,
    /// The bid to beat.
    pub bid: Option<Bid>,
    /// The one before it.
    pub earlier_bid: Option<Bid>,
}

/// Something that one side gets to see.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sight {
    Rolled {
        who: Who,
        face: u8,
        total: u8,
    },
    Held {
        who: Who,
        score: u8,
    },
    Hand {
        dice: Faces,
        theirs: u8,
        opener: Who,
    },
    Bid {
        who: Who,
        bid: Bid,
    },
    Called {
        who: Who,
    },
    /// Their dice, and how many of all the dice fit the bid.
    Shown {
        dice: Faces,
        bid: Bid,
        found: u8,
    },
    Lost {
        who: Who,
        left: u8,
    },
}

/// Why a match ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Forfeit {
    Left,
    Time,
}

impl Forfeit {
    pub fn word(self) -> &'static str {
        if self == Self::Left { "left" } else { "time" }
    }
}
