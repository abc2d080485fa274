//! Keeps the server awake between the requests of bots that answer at once. On some machines,
//! waking an idle core takes longer than the move does.

// Real time, since a test's paused clock would never end the wait.
use std::time::Instant;

use futures::FutureExt;
use tokio::sync::Notify;

use crate::limits::{BUSY_WAIT, BUSY_WAIT_PRICE, BUSY_WAIT_REST, BUSY_WAITS_PAID_AHEAD};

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
        // Even a quick bot is late now and then, and a rest after each time would slow it by a third.
        let mut credit = 0;
        loop {
            self.replied.notified().await;
            while self.next_reply_comes_soon().await {
                credit = (credit + 1).min(BUSY_WAITS_PAID_AHEAD * BUSY_WAIT_PRICE);
            }
            match credit.checked_sub(BUSY_WAIT_PRICE) {
                Some(left) => credit = left,
                None => tokio::time::sleep(BUSY_WAIT_REST).await,
            }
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
mod tests {
    use std::pin::pin;
    use std::time::Duration;

    use tokio::time::timeout;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_wait_goes_on_while_replies_come_and_ends_without_them() {
        let wait = BusyWait::default();
        assert!(!wait.next_reply_comes_soon().await);
        wait.note_reply();
        assert!(wait.next_reply_comes_soon().await);
    }

    #[tokio::test(start_paused = true)]
    async fn quick_requests_pay_for_some_late_ones_and_then_the_server_rests() {
        let most = BUSY_WAITS_PAID_AHEAD;
        for (quick, paid) in [(0, 0), (3 * BUSY_WAIT_PRICE, 3), (9 * most * BUSY_WAIT_PRICE, most)]
        {
            let wait = BusyWait::default();
            let mut run = pin!(wait.run());
            for _ in 0..=quick {
                wait.note_reply();
                assert!(run.as_mut().now_or_never().is_none());
                tokio::task::yield_now().await;
            }
            let mut late = 0;
            loop {
                // A paused clock moves only once every task sleeps, so this outlasts a wait.
                assert!(timeout(Duration::from_micros(1), run.as_mut()).await.is_err());
                wait.note_reply();
                assert!(run.as_mut().now_or_never().is_none());
                let is_resting = wait.replied.notified().now_or_never().is_some();
                if is_resting {
                    break;
                }
                late += 1;
            }
            assert_eq!(late, paid, "after {quick} quick requests");
        }
    }
}
