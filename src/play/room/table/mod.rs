//! A table: seats that play a fixed number of rounds together.
//!
//! Each file here uses only those after it in this list. `requests` has what can be asked of a table,
//! `view` what onlookers see, and `dealer` what the table does by itself. Its `state` holds a `round`,
//! which is either `shared_dice` or a `tournament` with its `schedule`. Those work on the `seating`,
//! where each `seat` has its `lateness`.

mod dealer;
mod lateness;
#[cfg(test)]
mod lateness_tests;
mod requests;
mod round;
mod schedule;
#[cfg(test)]
mod schedule_tests;
mod seat;
mod seating;
mod shared_dice;
mod state;
#[cfg(test)]
mod tests;
mod tournament;
#[cfg(test)]
mod tournament_tests;
mod view;

pub use shared_dice::Answers;
pub use state::Table;
pub use view::{Delay, SeatStatus, TableView};
