//! Tables and matches at work, and the ways in which clients come to them.

pub mod arena;
pub mod duels;
pub mod host;
pub mod live_room;
pub mod tables;
