//! What `@sleuth` knows of one client.

use std::fmt;
use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};

use crate::engine::{Learner, Position};

/// Whoever arranges a client's matches holds it too, so what it learns is kept however a match ends.
#[derive(Clone)]
pub struct SharedLearner(Arc<Mutex<Box<dyn Learner<Position>>>>);

impl SharedLearner {
    /// `None` if `@sleuth` does not play this duel.
    pub fn new(start: Position) -> Option<Self> {
        Some(Self(Arc::new(Mutex::new(start.learner()?))))
    }

    /// See [`Learner::twin`].
    pub fn twin(&self) -> Self {
        Self(Arc::new(Mutex::new(self.lock().twin())))
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, Box<dyn Learner<Position>>> {
        self.0.lock()
    }
}

impl fmt::Debug for SharedLearner {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("SharedLearner")
    }
}
