//! Explanations that both voices share.

use crate::engine::GameId;
use crate::play::leaderboard::{Order, Place, Query};

pub const BETTING_HINT: &str =
    "No face is better than another, and a bet loses half its size on average.";

pub const NO_LINE_END: &str =
    "Your request has no line end yet. End each one with a newline, and flush.";

/// Why someone is not on a board, and what would put them there.
pub fn absence(query: Query, place: &Place) -> String {
    let game = match (query.game, query.order) {
        (Some(game), _) => game,
        (None, Order::Chips) => GameId::Guess,
        (None, _) => GameId::TwentyOne,
    };
    match place {
        Place::Guest => {
            "Guests are not ranked. To get on the board, type: name YOURNAME".to_owned()
        }
        Place::Needs(1) => format!("1 more round to qualify. Type: play {game}"),
        Place::Needs(rounds) => format!("{rounds} more rounds to qualify. Type: play {game}"),
        Place::OtherLeague | Place::Ranked(_) => {
            format!("This board is for {} only. For yours, type: rank", query.league.word())
        }
    }
}
