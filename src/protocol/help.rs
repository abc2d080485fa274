//! Explanations that several voices share.

use std::cmp::Ordering;

use crate::engine::GameId;
use crate::play::leaderboard::{Order, Place, Query};
use crate::play::pairing::Ending;
use crate::play::room::RatingChange;
use crate::player::Name;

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

pub fn rating(RatingChange { points, change, needs }: RatingChange) -> String {
    match needs {
        0 => format!("Your rating is now {points} ({change:+})."),
        _ => format!(
            "Your provisional rating is {points} ({change:+}). {}",
            until_rated(needs.into())
        ),
    }
}

pub fn until_rated(matches: u64) -> String {
    let more = if matches == 1 {
        "1 more match puts".to_owned()
    } else {
        format!("{matches} more matches put")
    };
    format!("{more} you on the board.")
}

pub fn running_score(opponent: &Name, game: GameId, [wins, losses]: [u32; 2]) -> String {
    let title = game.info().title;
    match wins.cmp(&losses) {
        Ordering::Greater => format!("In {title}, you lead {opponent} by {wins} to {losses}."),
        Ordering::Less => format!("In {title}, {opponent} leads you by {losses} to {wins}."),
        Ordering::Equal => format!("In {title}, you and {opponent} are level at {wins} each."),
    }
}

/// Says why a wait has ended. It is given whom the reader had challenged, if anybody.
pub fn no_opponent(challenged: Option<&(Name, Ending)>) -> String {
    let Some((name, why)) = challenged else {
        return "No opponent came, and nothing is lost.".to_owned();
    };
    match why {
        Ending::Declined => format!("{name} has declined your challenge."),
        Ending::Missed => format!("{name} did not answer your challenge in time."),
        Ending::Busy => format!("{name} was busy with another game, and missed your challenge."),
        Ending::Withdrawn => format!("You have withdrawn your challenge to {name}."),
        Ending::ChallengerGone => format!("Your challenge to {name} ended when you went away."),
        Ending::ChallengedGone => format!("{name} is not here, so your challenge has ended."),
    }
}

pub fn ending_for_challenged(challenger: &Name, why: Ending) -> String {
    match why {
        Ending::Declined => format!("The challenge from {challenger} has been declined."),
        Ending::Missed | Ending::ChallengedGone => {
            format!("You have missed a challenge from {challenger}.")
        }
        Ending::Busy => format!("A challenge from {challenger} ran out while you were playing."),
        Ending::Withdrawn => format!("{challenger} has withdrawn the challenge."),
        Ending::ChallengerGone => format!("{challenger} has gone, so the challenge has ended."),
    }
}

pub const UNKEPT: &str =
    "The server cannot store anything just now, so expect no replay or report of this match.";
