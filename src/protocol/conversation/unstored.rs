//! What must be stored before the output may be sent.

use crate::engine::GameId;
use crate::play::leaderboard::Record;

/// Ranked rounds that the output tells of, and that are not stored yet.
#[derive(Debug, Default)]
pub struct Unstored {
    pub rounds: Vec<(GameId, Record)>,
    /// How much of the output may be sent even if they never are.
    pub safe_bytes: usize,
}

impl Unstored {
    /// Adds a round that the output tells of from byte `told_from` on.
    pub(super) fn add(&mut self, game: GameId, record: Record, told_from: usize) {
        match self.rounds.last_mut() {
            Some((last, sum)) if *last == game => return sum.add(&record),
            Some(_) => {}
            None => {
                self.safe_bytes = told_from;
                // An idle connection keeps this room, and a first push would take four times as much.
                self.rounds.reserve_exact(1);
            }
        }
        self.rounds.push((game, record));
    }
}
