//! Each figure's aim, and its usual value on the machine of docs/measurements.md.
//!
//! A missed aim is only printed. The run fails if a figure falls a quarter behind its usual value,
//! which noise does not explain, or if a result is lost.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

/// Rounds a second as a multiple of the peer's rate, by connections and requests sent ahead.
pub const ROUNDS: [(usize, usize, Target); 3] = [
    (50, 1, more(1.0).usually(1.0)),
    (1000, 1, more(1.0).usually(0.85)),
    (50, 32, more(2.5).usually(2.9)),
];
/// One connection's round trip, as a multiple of the peer's.
pub const ROUND_TRIP: Target = less(2.5).usually(2.3);
/// Moves a second, as a multiple of the peer's rate.
pub const MOVES_AGAINST_THE_HOUSE: Target = more(1.0).usually(1.0);
pub const MOVES_IN_PAIRS: Target = more(1.0).usually(0.9);
/// The Python starter's time for 4,000 matches, by the round trip in milliseconds.
pub const AUTHORS_RUN_SECONDS: [(u64, Target); 3] =
    [(0, less(0.25)), (5, less(0.7)), (30, less(2.5))];
/// The Python starter's matches a second, as a multiple of OpenSpiel's.
pub const PRACTICE: Target = more(2.0).usually(2.0);
/// The time until the last of 60 pupils has a report.
pub const CLASS_SECONDS: Target = less(20.0);
/// The time until the last of 60 exams is finished.
pub const EXAMS_SECONDS: Target = less(30.0);

pub const IDLE_KIB: Target = less(6.0).usually(5.0);
/// The time of a round and `rank`, as a multiple of their time at 10,000 players.
pub const MANY_PLAYERS_SLOWDOWN: Target = less(1.5).usually(1.4);
pub const START_SECONDS: Target = less(5.0);

/// The share of their rate that bots keep.
pub const BESIDE_WATCHERS_PERCENT: Target = more(90.0).usually(90.0);
pub const BESIDE_PAGES_PERCENT: Target = more(90.0).usually(95.0);
pub const WATCHERS_GAP_MS: Target = less(1000.0).usually(850.0);
pub const PAGES_DELAY_MS: Target = less(500.0).usually(400.0);
/// A person's wait beside any load, at the 99th percentile.
pub const PERSONS_WAIT_MS: Target = less(20.0);
/// The same beside a class that practises on PostgreSQL.
pub const WAIT_ON_POSTGRES_MS: Target = less(20.0).usually(28.0);

/// The time of 1,000 rounds at a table of 100 seats.
pub const TABLE_SECONDS: Target = less(10.0);
/// The time of a round of 1,000 seats, as a multiple of one of 100.
pub const LARGE_TABLE_SLOWDOWN: Target = less(15.0).usually(14.0);
/// The time of 1,000 rounds of a tournament of 30 seats.
pub const TOURNAMENT_SECONDS: Target = less(30.0);
/// Rounds a second of two servers with 1,000 connections in all.
pub const SHARED_ROUNDS: Target = more(15_000.0);

pub static HAS_FALLEN: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Copy)]
pub struct Target {
    aim: f64,
    /// A figure that depends on the machine's speed has none, so its fall is measured from the aim.
    usual: Option<f64>,
    more_is_better: bool,
}

const fn more(aim: f64) -> Target {
    Target { aim, usual: None, more_is_better: true }
}

const fn less(aim: f64) -> Target {
    Target { aim, usual: None, more_is_better: false }
}

impl Target {
    const fn usually(self, usual: f64) -> Self {
        Self { usual: Some(usual), ..self }
    }

    /// Words the figure beside its aim.
    pub fn judge(self, figure: f64) -> String {
        let share_of = |mark: f64| if self.more_is_better { figure / mark } else { mark / figure };
        let (aim, usual) = (self.aim, self.usual.unwrap_or(self.aim));
        if share_of(usual) < 0.75 {
            HAS_FALLEN.store(true, Relaxed);
            format!("{figure:.2} [aim {aim}; FALLEN a quarter behind {usual}]")
        } else if share_of(aim) < 1.0 {
            format!("{figure:.2} [aim {aim}; missed]")
        } else {
            format!("{figure:.2} [aim {aim}]")
        }
    }
}
