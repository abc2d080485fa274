//! Starting tasks, and work on other threads.
//!
//! Both go through a box, since tokio's machinery is compiled anew for each type that it is given.

use std::any::Any;

use futures::FutureExt;
use tokio_util::task::TaskTracker;

/// The tasks of connections and rooms, which shutdown waits for.
#[derive(Clone, Default)]
pub struct Tasks(TaskTracker);

impl Tasks {
    pub fn spawn(&self, task: impl Future<Output: Send> + Send + 'static) {
        self.spawn_unboxed(task.map(drop).boxed());
    }

    /// For a task that runs at every request.
    pub fn spawn_unboxed(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.0.spawn(task);
    }

    /// Waits until no task is left.
    pub async fn finished(&self) {
        self.0.close();
        self.0.wait().await;
    }
}

/// Runs blocking work on another thread. A panic there becomes a panic here.
pub async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    let value = run_boxed(Box::new(|| Box::new(work()))).await;
    *value.downcast().expect("the work's own type")
}

async fn run_boxed(work: Box<dyn FnOnce() -> Box<dyn Any + Send> + Send>) -> Box<dyn Any + Send> {
    match tokio::task::spawn_blocking(work).await {
        Ok(value) => value,
        Err(error) if error.is_panic() => std::panic::resume_unwind(error.into_panic()),
        // The runtime is shutting down, and is about to drop this task.
        Err(_) => std::future::pending().await,
    }
}
