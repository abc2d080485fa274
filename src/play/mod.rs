//! Playing together and keeping score: rooms, pairing, kept matches, versions and the leaderboard.

mod code;
pub mod leaderboard;
pub mod pairing;
pub mod replay;
pub mod room;
pub mod versions;

pub use code::TableCode;
