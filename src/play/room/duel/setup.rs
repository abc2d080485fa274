//! What a match starts from, and what it leaves to be stored.

use std::time::Duration;

use rand::{Rng, RngExt};

use super::clock::Timing;
use super::learner::SharedLearner;
use crate::engine::{Forfeit, GameId, HouseBot, Loaded, Mode, Position, SealedDice};
use crate::play::leaderboard::Played;
use crate::play::replay::{KeptMatch, KeptPlayer};
use crate::play::room::SeatId;
use crate::play::versions::Occasion;
use crate::player::{Kind, Name, PlayerRef};

#[derive(Clone, Debug)]
pub struct Setup {
    pub start: Position,
    /// The first of them starts.
    pub players: [MatchPlayer; 2],
    pub stakes: Stakes,
    pub timing: Timing,
    pub dice: Dice,
    /// Plays for `@sleuth`, and learns from the match.
    pub learner: Option<SharedLearner>,
}

impl Setup {
    /// Makes a practice match with sealed dice. It has a clock only if no house bot plays.
    pub fn practice(start: Position, players: [MatchPlayer; 2], rng: &mut dyn Rng) -> Self {
        let has_house = players.iter().any(|player| player.seat().is_none());
        let timing = if has_house { Timing::Untimed } else { Timing::Usual };
        let dice = Dice::Sealed(SealedDice::fresh(rng));
        Self { start, players, stakes: Stakes::Practice, timing, dice, learner: None }
    }

    /// Lets chance decide who starts.
    pub fn draw_sides(&mut self, rng: &mut dyn Rng) {
        if rng.random() {
            self.players.reverse();
        }
    }
}

#[derive(Clone, Debug)]
pub struct MatchPlayer {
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

impl MatchPlayer {
    /// A guest has no name, and is shown as a dash.
    pub fn client(name: Option<Name>, rating: Option<i32>, role: Role) -> Self {
        Self { name: name.unwrap_or(Name::NOBODY), rating, role }
    }

    pub fn house(bot: HouseBot, game: GameId) -> Self {
        Self { name: Name::stored(bot.name()), rating: bot.rating(game), role: Role::House(bot) }
    }

    pub fn seat(&self) -> Option<SeatId> {
        if let Role::Client { seat, .. } = self.role { Some(seat) } else { None }
    }

    /// `None` for a guest.
    pub fn kept_player(&self) -> Option<KeptPlayer<PlayerRef>> {
        match self.role {
            Role::House(bot) => Some(KeptPlayer::House(bot)),
            Role::Client { player, kind, .. } => Some(KeptPlayer::Client(player?, kind)),
        }
    }

    /// `None` for the house.
    pub fn kind(&self) -> Option<Kind> {
        if let Role::Client { kind, .. } = self.role { Some(kind) } else { None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stakes {
    Practice,
    Ranked,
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

/// Both results and the match itself, which go into one commit.
#[derive(Clone, Debug)]
pub struct MatchResult {
    /// Each side has a result, unless the match is practice.
    pub results: Option<[SideResult; 2]>,
    /// `None` if the store was down when a practice match began.
    pub kept: Option<KeptMatch<PlayerRef>>,
    pub seats: [Option<SeatId>; 2],
    pub occasion: Occasion,
}

/// How one side did, for a tournament's standings.
#[derive(Clone, Copy, Debug)]
pub struct SideStats {
    pub won: bool,
    pub forfeit: Option<Forfeit>,
    /// Neither side forfeited.
    pub was_played_out: bool,
    pub moves: u64,
    pub time: Duration,
    /// The chance to win that it gave up.
    pub cost: f64,
}

#[derive(Clone, Copy, Debug)]
pub enum SideResult {
    /// The number is the house bot's rating.
    House(i32),
    Player(Played),
}

impl SideResult {
    pub fn played(&self) -> Option<Played> {
        if let Self::Player(played) = self { Some(*played) } else { None }
    }
}
