//! Lets clients in, or turns them away.

use std::net::SocketAddr;
use std::sync::Arc;

use tokio::net::TcpStream;
use tokio::sync::Semaphore;

use crate::hall::{ConnectionKind, Hall};
use crate::limits::REFUSALS_AT_ONCE;
use crate::protocol::conversation::Conversation;
use crate::protocol::{ByeReason, Message, Outbox};

pub struct Acceptor {
    hall: Arc<Hall>,
    refusing: Arc<Semaphore>,
}

impl Acceptor {
    pub fn new(hall: Arc<Hall>) -> Self {
        Self { hall, refusing: Arc::new(Semaphore::new(REFUSALS_AT_ONCE)) }
    }

    pub fn open(&self, stream: TcpStream, peer: Result<SocketAddr, ByeReason>) {
        let admit = |peer: SocketAddr| {
            Ok((self.hall.connections.admit(peer.ip(), ConnectionKind::Game)?, peer.ip()))
        };
        match peer.and_then(admit) {
            Ok((slot, peer)) => {
                super::spawn(stream, &self.hall, slot, peer, Conversation::default())
            }
            Err(reason) => {
                let mut out = Outbox::default();
                out.say(&Message::Bye(reason));
                self.turn_away(stream, out.bytes);
            }
        }
    }

    pub fn turn_away(&self, stream: TcpStream, last_words: Vec<u8>) {
        match self.refusing.clone().try_acquire_owned() {
            Ok(permit) => {
                self.hall.tasks.spawn(async move {
                    super::hang_up(stream, &last_words).await;
                    drop(permit);
                });
            }
            // In a flood the goodbye gets one try that does not wait, so that the descriptor is free at once.
            Err(_) => _ = socket2::SockRef::from(&stream).send(&last_words),
        }
    }
}
