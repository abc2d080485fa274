//! Which of the store's operations are failing, and since when.

use tokio::time::Instant;

use crate::limits::STORAGE_PATIENCE;
use crate::store::StoreError;

/// Each kind of operation fails and recovers by itself: a full disk can still be read, and a
/// journal that cannot be folded can still be added to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// The commit or job that the writer is doing now.
    Work,
    /// Work that was given up, until a dry run of it passes.
    DryRun,
    Follow,
    /// Moving matches from the journal to their table.
    File,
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

    /// Whether to refuse new work instead of waiting for the store.
    pub fn is_down(&self) -> bool {
        self.failing.iter().any(|it| {
            it.operation == Operation::DryRun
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

    /// Marks the present work as failed until a dry run of it passes, whatever other work does.
    pub fn give_up(&mut self, error: StoreError) {
        self.note(Operation::DryRun, &Err(error));
        self.failing.retain(|it| it.operation != Operation::Work);
    }
}
