//! What a tournament counts for a seat, besides its wins.

use std::sync::Arc;
use std::time::Duration;

use crate::play::leaderboard::Conduct;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct MatchTally {
    /// The seat's index in every tally's `beaten`. The house is 0.
    pub number: usize,
    pub moves: u64,
    /// The time of its moves, of clocks that ran out, and of the table's waits for it between rounds.
    pub time: Duration,
    /// The matches that it forfeited, and the rounds that waited for it in vain.
    pub forfeits: u64,
    /// Its wins over each seat, by number. It is shared, so that standings are cheap to copy.
    pub beaten: Arc<Vec<u16>>,
}

impl MatchTally {
    pub const HOUSE: usize = 0;

    pub fn wins_over(&self, number: usize) -> u16 {
        self.beaten.get(number).copied().unwrap_or(0)
    }

    pub fn set_wins_over(&mut self, number: usize, wins: u16) {
        if self.wins_over(number) != wins {
            let beaten = Arc::make_mut(&mut self.beaten);
            beaten.resize(beaten.len().max(number + 1), 0);
            beaten[number] = wins;
        }
    }

    pub fn conduct(&self) -> Conduct {
        let milliseconds = self.time.as_secs_f64() * 1e3 / self.moves.max(1) as f64;
        Conduct { ms_per_move: (milliseconds * 10.0).round() / 10.0, forfeits: self.forfeits }
    }
}
