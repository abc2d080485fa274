//! What a room tells: news for everybody, and notes for one seat.

use std::sync::Arc;

use super::SeatedPlayer;
use super::match_note::MatchNote;
use super::standings::Standings;
use crate::engine::solver::Odds;
use crate::engine::{Answer, Event, Outcome, Question, Round};
use crate::limits::NAMES_IN_A_LINE;
use crate::play::TableCode;
use crate::player::{Kind, Name};

/// Some players: a few by name, and how many in all.
#[derive(Clone, Debug, Default)]
pub struct NameList {
    pub names: Vec<(Name, Kind)>,
    pub count: usize,
}

impl NameList {
    pub(super) fn add(&mut self, seated: &SeatedPlayer) {
        self.count += 1;
        if self.names.len() < NAMES_IN_A_LINE {
            self.names.push((seated.name.clone(), seated.kind));
        }
    }
}

#[derive(Clone, Debug)]
pub enum News {
    Joined {
        who: NameList,
        seats: usize,
    },
    Round {
        number: u32,
        of: u32,
        players: usize,
        seconds: u64,
    },
    Drew(Event),
    Waiting {
        on: NameList,
        seconds: u64,
    },
    /// A question is closed. Those who `missed` it answered no.
    Chose {
        question: Question,
        yes: NameList,
        no: NameList,
        missed: NameList,
    },
    /// Of the round in play, for one whose own has ended.
    MatchesLeft(usize),
    /// No seat is ready, so no round starts.
    Stalled,
    /// Only bots are ready, so no round starts until a person is or the host says so.
    WaitsForPeople,
    /// For one seat, which is backed off and is dealt in again in that round.
    SitsOut {
        until: u32,
    },
    Standings(Arc<Standings>),
    Over(Arc<Standings>),
    /// For one seat, which the host has taken away.
    Removed(TableCode),
}

#[derive(Clone, Debug)]
pub enum Note {
    News(Arc<News>),
    Event(Event),
    Ask(Question),
    Coach(Box<Odds>, Answer),
    Timeout,
    Result(Round, Outcome),
    Match(MatchNote),
}

impl From<News> for Note {
    fn from(news: News) -> Self {
        Self::News(Arc::new(news))
    }
}

impl Note {
    /// Whether it makes the final line of a reply.
    pub fn ends_reply(&self) -> bool {
        self.is_over() || self.is_question() || self.is_result() || self.ends_a_match()
    }

    pub fn is_question(&self) -> bool {
        matches!(self, Self::Ask(_) | Self::Match(MatchNote::Turn(_)))
    }

    pub fn is_result(&self) -> bool {
        matches!(self, Self::Result(..) | Self::Match(MatchNote::Result { .. }))
    }

    /// Whether it ends a match, or the wait for one.
    pub fn ends_a_match(&self) -> bool {
        matches!(
            self,
            Self::Match(
                MatchNote::Result { .. } | MatchNote::NoOpponent(_) | MatchNote::BadLoad(_)
            )
        )
    }

    /// Whether a bot is spared it: a warning of the clock, or any news but the table's end.
    pub fn is_skippable(&self) -> bool {
        matches!(self, Self::News(_) | Self::Match(MatchNote::TimeWarning(_))) && !self.is_over()
    }

    /// Whether the table is over for the one who is told.
    pub fn is_over(&self) -> bool {
        matches!(self, Self::News(news) if matches!(**news, News::Over(_) | News::Removed(_)))
    }
}
