//! The hall's use of the store: one writer with its queue, and one reader.

pub mod batch;
mod follow;
mod health;
pub mod queue;
mod ratings;
pub mod reader;
pub mod receipt;
pub mod writer;
