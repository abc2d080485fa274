//! Makes a large group of tasks give way to the others, which run on the same thread.

use tokio::sync::Semaphore;

pub struct Turns(Semaphore);

impl Turns {
    pub fn new(per_turn: usize) -> Self {
        Self(Semaphore::new(per_turn))
    }

    /// However many wait here, only a few get through between two looks at the sockets, and only one
    /// for each connection.
    pub async fn wait(&self) {
        let _place = self.0.acquire().await;
        tokio::task::yield_now().await;
    }
}
