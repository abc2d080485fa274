//! What a table tells: news for everybody, and notes for one seat.

use std::collections::VecDeque;
use std::sync::Arc;

use super::Occupant;
use super::standings::Standings;
use crate::game::{Answer, Event, Outcome, Question, Round};
use crate::leaderboard::Kind;
use crate::limits::{NAMES_IN_A_LINE, TABLE_NEWS};
use crate::name::Name;
use crate::solver::Odds;

/// Some players: a few by name, and how many in all.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NameList {
    pub names: Vec<(Name, Kind)>,
    pub count: usize,
}

impl NameList {
    pub(super) fn add(&mut self, occupant: &Occupant) {
        self.count += 1;
        if self.names.len() < NAMES_IN_A_LINE {
            self.names.push((occupant.name.clone(), occupant.kind));
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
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
    /// No seat is ready, so no round starts.
    Stalled,
    Standings(Arc<Standings>),
    Over(Arc<Standings>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Note {
    News(Arc<News>),
    Event(Event),
    Ask(Question),
    Coach(&'static Odds, Answer),
    Timeout,
    Result(Round, Outcome),
}

impl Note {
    /// Whether it makes the final line of a bot's reply.
    pub(super) fn is_final(&self) -> bool {
        self.is_over() || matches!(self, Self::Ask(_) | Self::Result(..))
    }

    pub fn is_over(&self) -> bool {
        matches!(self, Self::News(news) if matches!(**news, News::Over(_)))
    }
}

/// How much of a table's news there has been.
pub type Cursor = u64;

/// The latest news, kept once for all readers. One who falls behind skips what is gone.
#[derive(Clone, Debug, Default)]
pub struct Log {
    latest: VecDeque<Arc<News>>,
    pub end: Cursor,
}

impl Log {
    pub fn push(&mut self, news: News) {
        if self.latest.len() == TABLE_NEWS {
            self.latest.pop_front();
        }
        self.latest.push_back(Arc::new(news));
        self.end += 1;
    }

    pub fn last(&self) -> Option<Note> {
        self.latest.back().cloned().map(Note::News)
    }

    /// The news from `cursor` up to `end`, where the cursor then stands.
    pub fn read(&self, cursor: &mut Cursor, end: Cursor) -> impl Iterator<Item = Note> + '_ {
        let oldest = self.end - self.latest.len() as Cursor;
        let unread = (*cursor).max(oldest)..end;
        *cursor = end.max(*cursor);
        unread.map(move |at| Note::News(self.latest[(at - oldest) as usize].clone()))
    }
}
