//! Explanations that both voices share.

use super::command::Spec;
use crate::game::{GameId, Question};
use crate::leaderboard::{Order, Place, Query};

#[derive(Clone, Copy, Debug)]
pub enum Topic {
    Command(&'static Spec),
    Game(GameId),
}

impl Topic {
    pub fn lines(self) -> Vec<String> {
        match self {
            Self::Command(spec) => {
                vec![format!("{}: {}.", spec.usage, spec.summary), spec.detail.to_owned()]
            }
            Self::Game(game) => rules(game).iter().map(|line| (*line).to_owned()).collect(),
        }
    }
}

pub const BETTING_HINT: &str =
    "No face is better than another, and a bet loses half its size on average.";

pub fn game_list() -> String {
    let [rest @ .., last] = GameId::ALL.map(GameId::word);
    format!("{} or {last}", rest.join(", "))
}

pub fn description(game: GameId) -> &'static str {
    match game {
        GameId::TwentyOne => "Keep rolling two dice. Get close to 21, but not over.",
        GameId::Guess => "Bet on one die. The right face pays twice your bet.",
        GameId::Double => "Bet on one die, then on another at twice the stake.",
        GameId::Between => "Will the third die fall between the first two?",
    }
}

pub fn rules(game: GameId) -> &'static [&'static str] {
    match game {
        GameId::TwentyOne => &[
            "Each turn adds two six-sided dice to your score.",
            "Exactly 21 wins at once, and more loses at once.",
            "If you stop, the house draws a number from 15 to 21.",
            "You win unless that number is higher than your score.",
        ],
        GameId::Guess => &[
            "Bet 1 to 100 chips and name a face of a six-sided die.",
            "The right face wins twice your bet. Any other loses it.",
            "You need no chips to bet: your total may go below zero.",
        ],
        GameId::Double => &[
            "Bet 1 to 100 chips and name a face of a six-sided die.",
            "The right face wins twice your bet. Any other loses it.",
            "Then you may bet twice as much on one more die.",
            "The round is a win if both bets together come out ahead.",
        ],
        GameId::Between => &[
            "Two twelve-sided dice are rolled.",
            "Say whether a third will fall between them.",
            "A die that equals either one is not between.",
            "You win if you are right.",
        ],
    }
}

/// What answers a question.
pub fn wanted(question: Question) -> &'static str {
    match question {
        Question::Bet => "A bet is a whole number from 1 to 100.",
        Question::Face { .. } | Question::SecondFace { .. } => "A face is a number from 1 to 6.",
        Question::Roll { .. } => "Type y to roll again, or n to stick.",
        Question::Double { .. } => "Type y to bet again, or n to stop.",
        Question::Between { .. } => "Type y if the third die will fall between, or n if not.",
    }
}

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
