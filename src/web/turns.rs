//! Makes the web side give way to play, which runs on the same thread.

use tokio::sync::Semaphore;

use crate::limits::WEB_REPLIES_PER_TURN;

pub struct Turns(Semaphore);

impl Default for Turns {
    fn default() -> Self {
        Self(Semaphore::new(WEB_REPLIES_PER_TURN))
    }
}

impl Turns {
    /// Comes before each reply or event. However many wait here, only a few get through between two
    /// looks at the players' sockets, and only one for each connection.
    pub async fn wait(&self) {
        let _place = self.0.acquire().await;
        tokio::task::yield_now().await;
    }
}
