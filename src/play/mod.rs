//! Playing together and keeping score: rooms, pairing, the arena, kept matches, versions and the leaderboard.

pub mod arena;
mod bands;
mod code;
pub mod leaderboard;
pub mod pairing;
pub mod replay;
pub mod room;
pub mod versions;

pub use code::TableCode;
