//! Each figure's floor, which a release must reach, and its aim. A floor that is missed fails the run.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

/// Rounds a second as a multiple of the peer's rate, by connections and requests sent ahead.
pub const ROUNDS: [(usize, usize, Target); 3] =
    [(50, 1, at_least(1.1, 1.3)), (1000, 1, at_least(1.1, 1.3)), (50, 32, at_least(3.5, 6.0))];
/// One connection's round trip, as a multiple of the peer's.
pub const ROUND_TRIP: Target = at_most(2.5, 1.3);
/// Moves a second, as a multiple of the peer's rate.
pub const MOVES_AGAINST_THE_HOUSE: Target = at_least(1.0, 1.3);
pub const MOVES_IN_PAIRS: Target = at_least(0.7, 1.0);
pub const AUTHORS_RUN_SECONDS: Target = at_most(5.0, 5.0);

pub const IDLE_KIB: Target = at_most(2.5, 2.0);
/// With the record of its player, and that player's rows on the boards.
pub const IDLE_WITH_A_RECORD_KIB: Target = at_most(6.0, 3.0);
/// A round and `rank`, as a multiple of their time at 10,000 players.
pub const MANY_PLAYERS_SLOWDOWN: Target = at_most(1.5, 1.2);
pub const START_SECONDS: Target = at_most(5.0, 2.0);
pub const PLAYERS_MIB: Target = at_most(600.0, 250.0);

/// The share of their rate that bots keep.
pub const BESIDE_WATCHERS_PERCENT: Target = at_least(70.0, 90.0);
pub const BESIDE_PAGES_PERCENT: Target = at_least(90.0, 90.0);
pub const WATCHERS_GAP_MS: Target = at_most(1000.0, 1000.0);
pub const PAGES_DELAY_MS: Target = at_most(500.0, 500.0);
/// A person's wait beside any load, at the 99th percentile.
pub const PERSONS_WAIT_MS: Target = at_most(20.0, 5.0);

/// 1,000 rounds of 100 seats.
pub const TABLE_SECONDS: Target = at_most(10.0, 10.0);
/// A round of 1,000 seats, as a multiple of one of 100.
pub const LARGE_TABLE_SLOWDOWN: Target = at_most(15.0, 10.0);
/// 1,000 rounds of 30 seats.
pub const TOURNAMENT_SECONDS: Target = at_most(30.0, 30.0);
/// Rounds a second of two servers with 1,000 connections in all.
pub const SHARED_ROUNDS: Target = at_least(15_000.0, 15_000.0);

pub static HAS_MISSED_A_FLOOR: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Copy)]
pub struct Target {
    floor: f64,
    aim: f64,
    more_is_better: bool,
}

const fn at_least(floor: f64, aim: f64) -> Target {
    Target { floor, aim, more_is_better: true }
}

const fn at_most(floor: f64, aim: f64) -> Target {
    Target { floor, aim, more_is_better: false }
}

impl Target {
    /// The figure, with how it stands to this target.
    pub fn judge(self, figure: f64) -> String {
        let Self { floor, aim, more_is_better } = self;
        let reaches = |mark| if more_is_better { figure >= mark } else { figure <= mark };
        HAS_MISSED_A_FLOOR.fetch_or(!reaches(floor), Relaxed);
        match (reaches(floor), reaches(aim)) {
            (false, _) => format!("{figure:.2} [MISSES the floor, {floor}]"),
            (true, false) => format!("{figure:.2} [floor {floor}; misses the aim, {aim}]"),
            (true, true) => format!("{figure:.2} [floor {floor}; meets the aim, {aim}]"),
        }
    }
}
