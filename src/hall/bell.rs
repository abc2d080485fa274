//! How the hall gets a connection's attention.

use parking_lot::Mutex;
use tokio::sync::Notify;

use crate::protocol::Farewell;

/// Ringing never waits and queues nothing, so a stuck client holds nobody up.
#[derive(Debug, Default)]
pub struct Bell {
    rung: Notify,
    farewell: Mutex<Option<Farewell>>,
}

impl Bell {
    /// Tells the connection to close. The first reason stands.
    pub fn dismiss(&self, farewell: Farewell) {
        self.farewell.lock().get_or_insert(farewell);
        self.rung.notify_one();
    }

    /// Tells the connection to look for mail.
    pub fn ring(&self) {
        self.rung.notify_one();
    }

    pub fn farewell(&self) -> Option<Farewell> {
        *self.farewell.lock()
    }

    pub async fn rung(&self) {
        self.rung.notified().await;
    }

    /// Waits for a farewell. It may swallow a ring, so look for mail afterwards.
    pub async fn dismissed(&self) -> Farewell {
        loop {
            if let Some(farewell) = self.farewell() {
                return farewell;
            }
            self.rung().await;
        }
    }
}
