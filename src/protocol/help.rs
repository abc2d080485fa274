//! Explanations that both voices share.

use crate::engine::GameId;
use crate::play::leaderboard::{Order, Place, Query};

pub const BETTING_HINT: &str =
    "No face is better than another, and a bet loses half its size on average.";

pub const NO_LINE_END: &str =
    "Your request has no line end yet. End each one with a newline, and flush.";

/// Why someone is not on a board, and what would put them there.
pub fn absence(query: Query, place: &Place) -> String {
    let how = match (query.game, query.order) {
        (Some(game), _) => format!("Type: play {game}"),
        (None, Order::Chips) => format!("Type: play {}", GameId::Guess),
        (None, Order::Skill) => "Play one game of skill.".to_owned(),
        (None, _) => "Any game counts.".to_owned(),
    };
    match place {
        Place::Guest => {
            "Guests are not ranked. To get on the board, type: name YOURNAME".to_owned()
        }
        Place::Needs(1) => format!("1 more round to qualify. {how}"),
        Place::Needs(rounds) => format!("{rounds} more rounds to qualify. {how}"),
        Place::OtherLeague | Place::Ranked(_) => {
            format!("This board is for {} only. For yours, type: rank", query.league.word())
        }
    }
}
