//! What the players of a match are told.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use crate::engine::{BadLoad, Forfeit, GameId, Hex, Loaded, Mode, Side, Sight, View, Who};
use crate::play::replay::MatchId;
use crate::player::{Kind, Name};

#[derive(Clone, Debug)]
pub enum MatchNote {
    /// For whoever the ladder finds.
    WaitsForLadder,
    /// For this name, which may not be connected.
    WaitsFor {
        name: Name,
        game: GameId,
        is_here: bool,
    },
    /// The wait has ended without a match.
    NoOpponent,
    Begin(Box<Introduction>),
    Seal(Hex),
    Sight(Sight),
    Turn(View),
    /// So many seconds are left.
    Hurry(u64),
    Forfeit(Who, Forfeit),
    Seed(Hex),
    Rating(RatingChanges, Side),
    /// The loaded draws that the match did not use.
    Unused(Loaded),
    BadLoad(BadLoad),
    /// A person has run out of time at a table, which deals them no more until they are back.
    SentAway,
    Result {
        game: GameId,
        won: bool,
        mode: Mode,
    },
}

#[derive(Clone, Debug)]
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
}

/// Each side's new rating and its change. The store's writer fills it in before the commit, so that
/// matches that end together build on each other.
pub type RatingChanges = Arc<OnceLock<[(i32, i32); 2]>>;
