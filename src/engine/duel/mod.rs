//! What a game for two provides: its rules here, its [words](DuelWords) and its
//! [strategies](DuelStrategy).

mod learner;
mod review;
mod strategy;
#[cfg(test)]
mod tests;
mod words;

use std::fmt::Debug;

use serde::{Serialize, Serializer};

pub use learner::{Learner, NewLearner};
pub use review::{Costs, Counts, Findings, Loss, Review, Shares, skill_at};
pub use strategy::{DuelStrategy, Judge, Mistake, OddsReport};
pub use words::{Critic, Criticism, DuelWords, TurningPoint, Viewer, rounded};

/// The rules of one match: a small value that owns no generator or clock. All its dice have six
/// sides.
///
/// Kept matches are played again by these rules, so a released duel must never change them.
pub trait Duel: Copy + Debug {
    type Move: Copy + Debug + Eq;
    /// All that one side may know. A player, a house bot and a drawing get nothing else.
    type View: Copy + Debug + Serialize;
    /// Something that happened, with all that it takes to tell or draw it.
    type Event: Copy + Debug + Serialize;

    fn turn(&self) -> Turn;

    /// The state after the awaited die shows `face`.
    fn draw(self, face: u8, tell: &mut impl FnMut(Self::Event)) -> Self;

    /// The state after the side that is asked makes this move. If it may not, nothing is told.
    fn act(self, chosen: Self::Move, tell: &mut impl FnMut(Self::Event)) -> Option<Self>;

    fn view(&self, side: Side) -> Self::View;

    /// Every move that [`act`](Self::act) allows to the side with this view, when it is asked.
    fn moves(view: Self::View) -> Vec<Self::Move>;

    /// The event without whatever `side` may not see.
    fn seen_by(event: Self::Event, side: Side) -> Self::Event;

    fn pack(chosen: Self::Move) -> Action;

    fn unpack(action: Action) -> Option<Self::Move>;
}

/// A move of any duel, as the byte in which a kept match stores it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Action(pub u8);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The side that starts the match.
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
}

/// As 0 or 1.
impl Serialize for Side {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u8(*self as u8)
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

    /// For the start of a sentence.
    pub fn name(self, opponent: &str) -> &str {
        if self == Self::You { "You" } else { opponent }
    }
}

/// What a match needs next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// A die has to be rolled.
    Roll,
    Ask(Side),
    WonBy(Side),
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

    /// To follow the name of the loser.
    pub fn deed(self) -> &'static str {
        if self == Self::Left { "left the match" } else { "ran out of time" }
    }
}
