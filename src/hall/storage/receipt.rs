//! How a client learns that its results are stored.

use std::sync::Arc;

use tokio::sync::SetOnce;

use crate::engine::Side;
use crate::play::room::{MatchNote, Note, RatingChange, RoomError};
use crate::player::LoginError;

/// The store refuses writes.
#[derive(Clone, Copy, Debug)]
pub struct StoreDown;

impl From<StoreDown> for LoginError {
    fn from(_: StoreDown) -> Self {
        Self::StoreDown
    }
}

impl From<StoreDown> for RoomError {
    fn from(_: StoreDown) -> Self {
        Self::StoreDown
    }
}

/// Says, in time, whether something was stored.
#[derive(Clone, Debug, Default)]
pub struct Receipt {
    /// For a batch, what each of its rated matches did to the two ratings.
    pub(in crate::hall) outcome: Arc<SetOnce<Result<Vec<[RatingChange; 2]>, StoreDown>>>,
    pub(super) subject: Subject,
}

/// What one copy of a receipt stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Subject {
    /// A client may not be told of this work unless it was stored.
    #[default]
    Required,
    /// The same, for one side of the rated match with this number in its batch.
    RatedMatch(u32, Side),
    /// Play goes on if it was not stored, and the client is told so.
    PracticeMatch,
    /// They are worth waiting for, but a client need not hear that they were not stored.
    Standings,
}

impl Receipt {
    /// Whether play goes on if the work was not stored.
    pub(in crate::hall) fn is_optional(&self) -> bool {
        matches!(self.subject, Subject::PracticeMatch | Subject::Standings)
    }

    /// Whether this note must wait for the receipt. That of a match holds up only the result.
    pub(in crate::hall) fn holds(&self, note: &Note) -> bool {
        note.is_result()
            || !matches!(self.subject, Subject::RatedMatch(..) | Subject::PracticeMatch)
    }

    pub(in crate::hall) fn for_standings(&self) -> Self {
        Self { subject: Subject::Standings, ..self.clone() }
    }

    pub(in crate::hall) fn complete(&self, stored: bool) {
        self.complete_batch(stored, Vec::new());
    }

    pub(super) fn complete_batch(&self, stored: bool, ratings: Vec<[RatingChange; 2]>) {
        let _ = self.outcome.set(if stored { Ok(ratings) } else { Err(StoreDown) });
    }

    pub fn is_stored(&self) -> bool {
        matches!(self.outcome.get(), Some(Ok(_)))
    }

    /// What a side is told before its match's result, once the store has been waited for.
    pub(in crate::hall) fn note(&self) -> Option<MatchNote> {
        match self.subject {
            Subject::RatedMatch(at, side) => {
                let ratings = self.outcome.get()?.as_ref().ok()?;
                Some(MatchNote::Rating(ratings.get(at as usize)?[side as usize]))
            }
            Subject::PracticeMatch if !self.is_stored() => Some(MatchNote::Unkept),
            _ => None,
        }
    }
}
