//! The output of a conversation, and the rounds that must be stored before it is sent.

use std::vec::Drain;

use super::Conversation;
use crate::engine::GameId;
use crate::limits::{ASKED_OUTPUT_BYTES, KEPT_OUTPUT_BYTES};
use crate::play::leaderboard::Record;
use crate::protocol::progress::Progress;

/// What a conversation has to send. Its rounds must be stored before its bytes are written.
pub struct Transmit<'a>(pub(super) &'a mut Conversation);

impl Transmit<'_> {
    /// The ranked rounds that the bytes tell of, and that were not taken before.
    pub fn take_rounds(&mut self) -> Drain<'_, (GameId, Record)> {
        self.0.unstored.rounds.drain(..)
    }

    /// Drops the bytes that tell of the rounds last taken, because those could not be stored.
    pub fn retract(self) {
        self.0.out.bytes.truncate(self.0.unstored.safe_bytes);
    }

    /// The errors and results that the client was told of since the last call.
    pub fn take_progress(self) -> Progress {
        self.0.out.progress.take()
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0.out.bytes
    }

    /// Drops the bytes, once they are written.
    pub fn sent(self) {
        let kept = if self.0.summary().is_asked { ASKED_OUTPUT_BYTES } else { KEPT_OUTPUT_BYTES };
        self.0.out.bytes.clear();
        self.0.out.bytes.shrink_to(kept);
    }
}

/// Ranked rounds that the output tells of, and that are not stored yet.
#[derive(Debug, Default)]
pub struct Unstored {
    pub rounds: Vec<(GameId, Record)>,
    /// How much of the output may be sent even if the rounds are never stored.
    safe_bytes: usize,
}

impl Unstored {
    /// Adds a round that the output tells of from byte `told_from` on.
    pub(super) fn add(&mut self, game: GameId, record: Record, told_from: usize) {
        match self.rounds.last_mut() {
            Some((last, sum)) if *last == game => return sum.add(&record),
            Some(_) => {}
            None => {
                self.safe_bytes = told_from;
                // An idle connection keeps this capacity, and `push` would allocate four entries.
                self.rounds.reserve_exact(1);
            }
        }
        self.rounds.push((game, record));
    }
}
