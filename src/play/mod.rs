//! Playing together and keeping score: rooms, pairing, kept matches and the leaderboard.

mod code;
pub mod leaderboard;
pub mod pairing;
pub mod replay;
pub mod room;

pub use code::TableCode;
