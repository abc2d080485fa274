//! What a match starts from, and what it leaves to be stored.

use super::clock::Timing;
use crate::account::PlayerRef;
use crate::dice::Loaded;
use crate::game::{GameId, Mode, Position};
use crate::house::HouseBot;
use crate::leaderboard::{Kind, Played};
use crate::name::Name;
use crate::room::SeatId;
use crate::room::match_note::RatingChanges;
use crate::seal::SealedDice;

#[derive(Clone, Debug)]
pub struct Setup {
    pub start: Position,
    /// By side.
    pub contestants: [Contestant; 2],
    pub stakes: Stakes,
    pub timing: Timing,
    pub dice: Dice,
}

#[derive(Clone, Debug)]
pub struct Contestant {
    pub name: Name,
    pub rating: Option<i32>,
    pub role: Role,
}

#[derive(Clone, Copy, Debug)]
pub enum Role {
    House(HouseBot),
    Client {
        seat: SeatId,
        /// `None` for a guest.
        player: Option<PlayerRef>,
        kind: Kind,
        /// A hang-up or a time-out would be left out of its skill.
        may_be_excused: bool,
    },
}

impl Contestant {
    pub fn house(bot: HouseBot, game: GameId) -> Self {
        Self {
            name: Name::stored(bot.name()),
            rating: Some(bot.rating(game)),
            role: Role::House(bot),
        }
    }

    pub fn seat(&self) -> Option<SeatId> {
        if let Role::Client { seat, .. } = self.role { Some(seat) } else { None }
    }

    /// `None` for the house.
    pub fn kind(&self) -> Option<Kind> {
        if let Role::Client { kind, .. } = self.role { Some(kind) } else { None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stakes {
    Practice,
    /// It is ranked, and moves the rating.
    Rated,
}

impl Stakes {
    pub fn mode(self) -> Mode {
        if self == Self::Practice { Mode::Practice } else { Mode::Ranked }
    }
}

#[derive(Clone, Debug)]
pub enum Dice {
    Sealed(SealedDice),
    Loaded(Loaded),
}

/// Both results, which go into one commit.
#[derive(Clone, Debug)]
pub struct MatchResult {
    /// By side.
    pub parties: [Party; 2],
    pub rating_changes: Option<RatingChanges>,
}

#[derive(Clone, Copy, Debug)]
pub enum Party {
    /// With its rating.
    House(i32),
    Player(SeatId, Played),
}

impl Party {
    pub fn played(&self) -> Option<Played> {
        if let Self::Player(_, played) = self { Some(*played) } else { None }
    }
}
