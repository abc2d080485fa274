//! How the hall gets a connection's attention.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::Notify;

use crate::limits::WAITING_NOTICES;
use crate::name::Name;
use crate::protocol::ByeReason;

/// Ringing never waits and keeps little, so a stuck client holds nobody up.
#[derive(Debug, Default)]
pub struct Bell {
    rung: Notify,
    slip: Mutex<Slip>,
}

/// What a connection has yet to be told.
#[derive(Debug, Default)]
pub struct Slip {
    pub reason: Option<ByeReason>,
    pub new_name: Option<Name>,
    pub notices: VecDeque<Arc<str>>,
}

impl Bell {
    /// Tells the connection to close. The first reason stands.
    pub fn dismiss(&self, reason: ByeReason) {
        self.slip.lock().reason.get_or_insert(reason);
        self.ring();
    }

    pub fn rename(&self, name: Name) {
        self.slip.lock().new_name = Some(name);
        self.ring();
    }

    /// After a login, which tells the name itself.
    pub fn forget_renaming(&self) {
        self.slip.lock().new_name = None;
    }

    pub fn announce(&self, words: Arc<str>) {
        let notices = &mut self.slip.lock().notices;
        if notices.len() == WAITING_NOTICES {
            notices.pop_front();
        }
        notices.push_back(words);
        self.ring();
    }

    /// Tells the connection to look at its slip, and for mail from its table.
    pub fn ring(&self) {
        self.rung.notify_one();
    }

    pub fn take_slip(&self) -> Slip {
        std::mem::take(&mut self.slip.lock())
    }

    pub async fn rung(&self) {
        self.rung.notified().await;
    }

    /// Waits for a reason. If it is dropped first, it passes on any ring that it heard.
    pub async fn dismissed(&self) -> ByeReason {
        struct RingAgain<'a>(Option<&'a Bell>);
        impl Drop for RingAgain<'_> {
            fn drop(&mut self) {
                self.0.iter().for_each(|bell| bell.ring());
            }
        }
        let mut heard = RingAgain(None);
        loop {
            if let Some(reason) = self.slip.lock().reason {
                return reason;
            }
            self.rung().await;
            heard.0.replace(self);
        }
    }
}
