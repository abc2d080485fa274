//! A program in the arena, as its connections know it.

use parking_lot::Mutex;

use crate::engine::{GameId, Position};
use crate::player::{Name, Secret};

#[derive(Debug)]
pub struct Entrant {
    pub number: usize,
    /// It plays under this name, whichever it gives.
    pub name: Name,
    pub pass: Secret,
    pub start: Position,
    pub visits: Mutex<Visits>,
}

/// What its connections did that may explain a failure.
#[derive(Clone, Debug, Default)]
pub struct Visits {
    pub has_connected: bool,
    pub other_game: Option<GameId>,
    /// Its last refusal, and how many came in a row, since it was last asked for a move.
    pub refused: Option<(String, u32)>,
    /// The last refusal after which it lost the match without another move.
    pub fatal_refusal: Option<String>,
}
