//! What the players of a match are told.

use std::sync::Arc;
use std::time::Duration;

use smallvec::SmallVec;

use crate::engine::{
    BadLoad, DuelEvent, Forfeit, GameId, Hex, Loaded, Mode, Position, Side, View, Who,
};
use crate::play::pairing::Ending;
use crate::play::replay::MatchId;
use crate::player::{Kind, Name};

#[derive(Clone, Debug)]
pub enum MatchNote {
    /// The client waits for whoever the ladder finds.
    WaitsForLadder,
    /// The client waits for this name, which may not be connected.
    WaitsFor {
        name: Name,
        game: GameId,
        reach: Reach,
    },
    /// The wait has ended without a match. For a challenge, this says to whom, and why.
    NoOpponent(Option<(Name, Ending)>),
    Begin(Arc<Introduction>),
    Seal(Hex),
    /// As this side may see them.
    Events(Side, SmallVec<[DuelEvent; 2]>),
    Turn(View),
    /// So many seconds are left.
    TimeWarning(u64),
    Forfeit(Who, Forfeit),
    Seed(Hex),
    /// What `@sleuth` has found out about this side, as a sentence.
    Find(String),
    /// The room does not know it. It comes with the receipt for the stored match.
    Rating(RatingChange),
    /// The store has not taken this practice match. That too comes with its receipt.
    Unkept,
    /// The loaded draws that the match did not use.
    Unused(Loaded),
    BadLoad(BadLoad),
    /// A person has run out of time at a table, which deals them no more until they are back.
    SentAway,
    Result {
        game: GameId,
        won: bool,
        mode: Mode,
        /// How the match stood at its end, unless that was a forfeit, and the side that is told.
        end: Option<(Position, Side)>,
    },
}

/// Whether a challenge has reached somebody who can answer it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Reached,
    NotHere,
    /// The name is the challenger's, and has no other connection.
    OwnName,
    UnknownName,
    /// The person has had too many challenges lately, and is not shown this one.
    NotShown,
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct Introduction {
    /// `None` if the match is not kept.
    pub id: Option<MatchId>,
    pub game: GameId,
    pub opponent: Name,
    /// `None` for the house.
    pub kind: Option<Kind>,
    pub rating: Option<i32>,
    pub side: Side,
    pub mode: Mode,
    /// The time for each question, or for a bot's whole match.
    pub clock: Option<Duration>,
    /// What a person may take beyond that, in the whole match.
    pub reserve: Duration,
}

/// A rating after a match, and how far the match moved it.
#[derive(Clone, Copy, Debug, Default)]
pub struct RatingChange {
    pub points: i32,
    pub change: i32,
    /// The matches until the rating is on the board. It is provisional until then.
    pub needs: u32,
}
