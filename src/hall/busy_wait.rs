//! Keeps the server awake between the requests of bots that answer at once. On some machines,
//! waking an idle core takes longer than the move does.

// Real time, since a test's paused clock would never end the wait.
use std::time::Instant;

use futures::FutureExt;
use tokio::sync::Notify;

use crate::limits::{BUSY_WAIT, BUSY_WAIT_REST};

#[derive(Default)]
pub struct BusyWait {
    replied: Notify,
}

impl BusyWait {
    pub fn note_reply(&self) {
        self.replied.notify_one();
    }

    /// Never returns.
    pub async fn run(&self) {
        loop {
            self.replied.notified().await;
            while self.next_reply_comes_soon().await {}
            tokio::time::sleep(BUSY_WAIT_REST).await;
        }
    }

    /// Any other program that wants this core gets it, and so makes the answer no.
    async fn next_reply_comes_soon(&self) -> bool {
        let until = Instant::now() + BUSY_WAIT;
        loop {
            // The runtime now looks at the sockets without sleeping, and runs their tasks.
            tokio::task::yield_now().await;
            if self.replied.notified().now_or_never().is_some() {
                return true;
            }
            std::thread::yield_now();
            if Instant::now() >= until {
                return false;
            }
        }
    }
}

#[cfg(test)]
#[tokio::test(start_paused = true)]
async fn a_wait_goes_on_while_replies_come_and_ends_without_them() {
    let wait = BusyWait::default();
    assert!(!wait.next_reply_comes_soon().await);
    wait.note_reply();
    assert!(wait.next_reply_comes_soon().await);
    // A paused clock moves only once every task sleeps.
    wait.note_reply();
    assert!(tokio::time::timeout(BUSY_WAIT_REST * 2, wait.run()).await.is_err());
}
