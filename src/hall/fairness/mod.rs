//! Tools that keep one client, or a crowd, from taking what all share.

pub mod throttle;
pub mod turns;
pub mod worker;
