//! What a board is: the words that name it, who is on it, and its rows.

use std::fmt;

use super::record::{Career, Record};
use crate::engine::GameId;
use crate::limits::QUALIFYING_ROUNDS;
use crate::play::TableCode;
use crate::player::{Kind, Name};
use crate::text::keyword_enum;

keyword_enum! {
    #[derive(Default)]
    pub enum Order {
        #[default]
        Wins => "wins",
        Rate => "rate",
        Chips => "chips",
        Skill => "skill",
        Rating => "rating",
    }
}

impl Order {
    pub fn parse(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|order| order.word().eq_ignore_ascii_case(word))
    }

    /// Equal scores are listed by this, smallest first: fewer rounds for wins, otherwise more.
    pub fn tie_break(self, rounds: u64) -> u32 {
        let rounds = u32::try_from(rounds).unwrap_or(u32::MAX);
        if self == Self::Wins { rounds } else { u32::MAX - rounds }
    }

    fn decimals(self) -> u32 {
        match self {
            Self::Wins | Self::Chips | Self::Rating => 0,
            Self::Rate => 4,
            Self::Skill => 2,
        }
    }

    /// The career's score on a board, or how many more rounds it needs to be on it.
    pub fn score(self, career: &Career, game: Option<GameId>) -> Result<Score, u64> {
        let record = career.record(game);
        let needs = |least: u64, has: u64| if has < least { Err(least - has) } else { Ok(()) };
        let units = match self {
            Self::Wins => needs(1, record.rounds).map(|()| record.wins.cast_signed())?,
            Self::Chips => {
                let counts = game.is_some() || career.games().any(|game| game.info().has_bets);
                needs(1, if counts { record.rounds } else { 0 }).map(|()| record.chips)?
            }
            Self::Rating => match record.rating.needs(career.1) {
                0 if game.is_some() => record.rating.points().into(),
                matches => return Err(matches.into()),
            },
            Self::Skill => return Ok(Score::rounded(career.skill(game)?, self)),
            Self::Rate => {
                needs(QUALIFYING_ROUNDS, record.rounds)?;
                return Ok(Score::rounded(record.assured_rate(), self));
            }
        };
        Ok(Score { units, order: self })
    }
}

/// A score in units of its last printed digit, so that scores which print the same are the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Score {
    pub units: i64,
    pub order: Order,
}

impl Score {
    pub fn rounded(value: f64, order: Order) -> Self {
        Self { units: (value * f64::from(10_u32.pow(order.decimals()))).round() as i64, order }
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decimals = self.order.decimals();
        if decimals == 0 {
            return self.units.fmt(f);
        }
        let (size, one) = (self.units.unsigned_abs(), 10_u64.pow(decimals));
        let sign = if self.units < 0 { "-" } else { "" };
        write!(f, "{sign}{}.{:02$}", size / one, size % one, decimals as usize)
    }
}

keyword_enum! {
    #[derive(Default)]
    pub enum League {
        #[default]
        Everyone => "everyone",
        Humans => "humans",
        Bots => "bots",
    }
}

impl League {
    pub fn parse(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|league| league.word().eq_ignore_ascii_case(word))
    }

    pub fn kinds(self) -> &'static [Kind] {
        match self {
            Self::Everyone => &Kind::ALL,
            Self::Humans => &[Kind::Human],
            Self::Bots => &[Kind::Bot],
        }
    }
}

/// Names a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Query {
    /// `None` is all games together.
    pub game: Option<GameId>,
    pub order: Order,
    pub league: League,
    pub rows: usize,
    /// The request named no league, so a board of people also names the leading bots.
    pub is_plain: bool,
}

impl Default for Query {
    fn default() -> Self {
        Self {
            game: None,
            order: Order::default(),
            league: League::default(),
            rows: 10,
            is_plain: false,
        }
    }
}

impl Query {
    /// Sets the game and the order, with a default for either. The error says why there is no such
    /// board.
    pub fn named(self, game: Option<GameId>, order: Option<Order>) -> Result<Self, String> {
        let usual = if game.is_some_and(GameId::is_duel) { Order::Rating } else { Order::Wins };
        let order = order.unwrap_or(usual);
        // Ratings are not added up across games, so `rating` alone means the first duel that has
        // no skill to be ranked by.
        let rated = || GameId::ALL.into_iter().find(|it| it.is_duel() && !it.info().has_skill);
        match (if order == Order::Rating { game.or_else(rated) } else { game }, order) {
            (Some(game), Order::Skill) if game.info().has_bets => {
                Err(format!("There is no skill board for {game}, a betting game."))
            }
            (Some(game), Order::Skill) if !game.info().has_skill => {
                Err(format!("There is no skill board for {game}."))
            }
            (Some(game), Order::Rating) if !game.is_duel() => {
                Err(format!("Only duels have a rating, and {game} is played alone."))
            }
            (game, order) => Ok(Self { game, order, ..self }),
        }
    }
}

pub fn game_word(game: Option<GameId>) -> &'static str {
    game.map_or("all", GameId::word)
}

#[derive(Clone, Debug, PartialEq)]
pub struct Board {
    /// Set if these are the standings of a table.
    pub table: Option<TableCode>,
    pub query: Query,
    /// The records on the whole board, shown or not.
    pub players: usize,
    pub rows: Vec<Row>,
    /// Only a tournament has this.
    pub lead: Option<Lead>,
    /// See [`Query::is_plain`].
    pub leading_bots: Vec<Name>,
}

/// How far the first seat of a tournament is ahead of the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lead {
    pub wins: u64,
    /// The least lead that luck is unlikely to give one of two equal players.
    pub needed: u64,
}

impl Lead {
    pub fn is_too_close(self) -> bool {
        self.wins < self.needed
    }
}

/// How fast a seat in a tournament moved, and how often it forfeited.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Conduct {
    /// It is rounded to one decimal.
    pub ms_per_move: f64,
    pub forfeits: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub rank: usize,
    pub name: Name,
    pub kind: Kind,
    pub record: Record,
    pub score: Score,
    /// Only a tournament has this.
    pub conduct: Option<Conduct>,
}

/// Where the one who asks stands on a board.
#[derive(Clone, Debug, PartialEq)]
pub enum Place {
    Ranked(Row),
    /// This many more rounds would put them on it.
    Needs(u64),
    OtherLeague,
    Guest,
}
