//! Playing together and keeping score: rooms, pairing, the arena, kept matches, versions, exams,
//! saved code and the leaderboard.

pub mod arena;
mod bands;
mod code;
pub mod exam;
pub mod leaderboard;
pub mod pairing;
pub mod replay;
pub mod room;
pub mod saved_code;
pub mod starter;
pub mod versions;

pub use code::TableCode;
