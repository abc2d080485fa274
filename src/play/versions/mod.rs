//! A record's matches, counted by the version of the code that played them, and reports on those.

pub mod comparison;
mod label;
mod report;
pub mod statistics;
mod tally;
#[cfg(test)]
mod tests;
mod verdict;

pub use label::Label;
pub use report::{Against, Asked, History, Missing, Report, Version};
pub use tally::{Counted, Lesson, Occasion, Stage, Tally, TallyOfRelease3};
