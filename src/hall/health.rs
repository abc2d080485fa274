//! Which of the store's operations are failing, and since when.

use tokio::time::Instant;

use crate::limits::STORAGE_PATIENCE;
use crate::store::StoreError;

/// The success of one says nothing about another: a full disk can be read, and a journal that
/// cannot be folded can be added to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// The commit or job in hand.
    Work,
    /// Work that was given up, until a rehearsal of it passes.
    Rehearsal,
    Follow,
    Sync,
}

#[derive(Default)]
pub struct Health {
    failing: Vec<Failure>,
}

struct Failure {
    operation: Operation,
    since: Instant,
    error: StoreError,
}

impl Health {
    pub fn is_well(&self) -> bool {
        self.failing.is_empty()
    }

    /// Whether waiting for the store is no use any more.
    pub fn is_down(&self) -> bool {
        self.failing.iter().any(|it| {
            it.operation == Operation::Rehearsal
                || it.error.needs_restart()
                || it.since.elapsed() >= STORAGE_PATIENCE
        })
    }

    /// Logs a cause when it appears, and not at each retry.
    pub fn note(&mut self, operation: Operation, result: &Result<(), StoreError>) {
        if let Err(error) = result
            && !self.failing.iter().any(|it| it.error == *error)
        {
            if error.needs_restart() {
                tracing::error!(%error, "the store is down until a restart");
            } else {
                tracing::error!(%error, "the store refuses writes; retrying");
            }
        }
        let at = self.failing.iter().position(|it| it.operation == operation);
        let since = at.map(|at| self.failing.swap_remove(at).since);
        match result {
            Err(error) => {
                let since = since.unwrap_or_else(Instant::now);
                self.failing.push(Failure { operation, since, error: error.clone() });
            }
            Ok(()) if since.is_some() && self.is_well() => {
                tracing::info!("the store takes writes again");
            }
            Ok(()) => {}
        }
    }

    /// Keeps the failure of the work in hand, so that other work's success does not clear it.
    pub fn give_up(&mut self, error: StoreError) {
        self.note(Operation::Rehearsal, &Err(error));
        self.failing.retain(|it| it.operation != Operation::Work);
    }
}
