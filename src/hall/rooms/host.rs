//! Who hosts a table. This is the only record of it, and the table's `LiveRoom` keeps it.

use std::sync::Arc;

use tokio::time::Instant;

use crate::hall::clients::mailbox::Mailbox;
use crate::limits::HOST_RETURN;
use crate::player::PlayerRef;

#[derive(Default)]
pub struct Host {
    /// The mailbox of the connection that hears the table's news.
    pub mailbox: Option<Arc<Mailbox>>,
    /// That connection also has a seat, and hears the news there.
    pub is_seated: bool,
    /// A locked name, which may take the table over from any of its connections.
    pub player: Option<PlayerRef>,
    /// When a table that has not started stops waiting for that name to come back.
    pub due_at: Option<Instant>,
}

impl Host {
    pub fn is(&self, mailbox: &Arc<Mailbox>) -> bool {
        self.mailbox.as_ref().is_some_and(|own| Arc::ptr_eq(own, mailbox))
    }

    pub fn take_over(&mut self, mailbox: &Arc<Mailbox>, is_seated: bool) {
        (self.mailbox, self.is_seated, self.due_at) = (Some(mailbox.clone()), is_seated, None);
    }

    /// Whether this leaves the table without a host. It does not if another connection has taken over.
    pub fn leave(&mut self, mailbox: &Arc<Mailbox>) -> bool {
        self.mailbox.take_if(|own| Arc::ptr_eq(own, mailbox)).is_some()
    }

    /// As [`leave`](Self::leave), but a locked name stays the host until it is due back.
    pub fn hang_up(&mut self, mailbox: &Arc<Mailbox>) -> bool {
        let has_left = self.leave(mailbox);
        if has_left {
            self.due_at = Some(Instant::now() + HOST_RETURN);
        }
        has_left && self.player.is_none()
    }
}
