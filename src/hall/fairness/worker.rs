//! Work on other threads.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{Mutex, OwnedMutexGuard};
use tokio::time::{Instant, sleep_until};

/// Runs blocking work on another thread. A panic there becomes a panic here.
pub async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    match tokio::task::spawn_blocking(work).await {
        Ok(value) => value,
        Err(error) if error.is_panic() => std::panic::resume_unwind(error.into_panic()),
        // The runtime is shutting down, and is about to drop this task.
        Err(_) => std::future::pending().await,
    }
}

/// A worker rests no longer than this, since slow work has mostly waited for a database.
const LONGEST_REST: Duration = Duration::from_secs(2);

/// Does work with a tool on another thread, in order of arrival. It rests for as long as it has
/// worked, which leaves the processor to the games.
pub struct Worker<T>(Arc<Mutex<Bench<T>>>);

struct Bench<T> {
    tool: T,
    rests_until: Instant,
}

/// The sole use of a worker, until it is dropped.
pub struct Booking<T> {
    bench: OwnedMutexGuard<Bench<T>>,
}

impl<T> Worker<T> {
    pub fn new(tool: T) -> Self {
        Self(Arc::new(Mutex::new(Bench { tool, rests_until: Instant::now() })))
    }

    pub async fn book(&self) -> Booking<T> {
        Booking { bench: self.0.clone().lock_owned().await }
    }
}

impl<T: Send + 'static> Booking<T> {
    pub fn tool(&mut self) -> &mut T {
        &mut self.bench.tool
    }

    /// Work that has begun keeps the booking, even if this future is dropped.
    pub async fn work<V: Send + 'static>(
        mut self,
        work: impl FnOnce(&mut T) -> V + Send + 'static,
    ) -> V {
        if self.bench.rests_until > Instant::now() {
            sleep_until(self.bench.rests_until).await;
        }
        off_thread(move || {
            let began = Instant::now();
            let value = work(self.tool());
            self.bench.rests_until = Instant::now() + began.elapsed().min(LONGEST_REST);
            value
        })
        .await
    }
}
