//! What `@sleuth` knows of one client.

use std::fmt;
use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};

use crate::engine::{Learner, Position};
use crate::play::versions::{Lesson, Stage};

/// Whoever arranges a client's matches holds it too, so what it learns is kept however a match ends.
#[derive(Clone)]
pub struct SharedLearner {
    learner: Arc<Mutex<Box<dyn Learner<Position>>>>,
    /// All twins share this.
    matches: Arc<Mutex<Matches>>,
    /// This many matches had ended when this twin's began.
    ended_before: u64,
}

#[derive(Default)]
struct Matches {
    begun: u64,
    ended: u64,
}

impl SharedLearner {
    /// `None` if `@sleuth` does not play this duel.
    pub fn new(start: Position) -> Option<Self> {
        let learner = Arc::new(Mutex::new(start.learner()?));
        Some(Self { learner, matches: Arc::default(), ended_before: 0 })
    }

    /// Gives the learner for one more match. See [`Learner::twin`].
    pub fn twin(&self) -> Self {
        let learner = Arc::new(Mutex::new(self.lock().twin()));
        let mut matches = self.matches.lock();
        matches.begun += 1;
        Self { learner, matches: self.matches.clone(), ended_before: matches.ended }
    }

    pub(super) fn end_match(&self) -> Lesson {
        let find = self.lock().find();
        let mut matches = self.matches.lock();
        matches.ended += 1;
        Lesson { find, stage: Stage::of(self.ended_before, matches.begun) }
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, Box<dyn Learner<Position>>> {
        self.learner.lock()
    }
}

impl fmt::Debug for SharedLearner {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("SharedLearner")
    }
}
