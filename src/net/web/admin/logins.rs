//! The browsers that are logged in to the teacher's page. They are only in memory, so a restart ends them.

use std::time::SystemTime;

use parking_lot::Mutex;
use tokio::time::Instant;

use crate::limits::{ADMIN_IDLE, ADMIN_LOGINS};
use crate::player::Secret;

/// The one that has been idle longest comes first.
#[derive(Default)]
pub struct Logins(Mutex<Vec<Login>>);

struct Login {
    digest: [u8; 32],
    /// It takes both clocks: the first stands still while a laptop sleeps, and the second can be set back.
    used_at: (Instant, SystemTime),
}

impl Login {
    fn now(token: &Secret) -> Self {
        Self { digest: token.digest(), used_at: (Instant::now(), SystemTime::now()) }
    }

    fn has_ended(&self) -> bool {
        let (steady, wall) = self.used_at;
        steady.elapsed().max(wall.elapsed().unwrap_or_default()) >= ADMIN_IDLE
    }
}

impl Logins {
    pub fn add(&self) -> Secret {
        let (all, token) = (&mut self.0.lock(), Secret::unguessable());
        if all.len() == ADMIN_LOGINS {
            all.remove(0);
        }
        all.push(Login::now(&token));
        token
    }

    /// If the request `is_activity`, the login's idle time starts again.
    pub fn admits(&self, token: &Secret, is_activity: bool) -> bool {
        let (all, own) = (&mut self.0.lock(), Login::now(token));
        all.retain(|login| !login.has_ended());
        let Some(at) = all.iter().position(|login| login.digest == own.digest) else {
            return false;
        };
        if is_activity {
            all.remove(at);
            all.push(own);
        }
        true
    }

    pub fn remove(&self, token: &Secret) {
        self.0.lock().retain(|login| login.digest != token.digest());
    }
}
