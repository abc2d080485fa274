//! What clients look at: the boards and finished matches, on request or live.

pub mod boards;
pub mod snapshots;
pub mod tv;
pub mod watchers;
