//! Who is connected, what waits for each of them, and how they are getting on.

pub mod activity;
pub mod card;
pub mod connections;
mod lanes;
pub mod mailbox;
