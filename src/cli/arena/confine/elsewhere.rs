//! The systems on which the arena cannot confine a bot.

use super::{Flags, Shortfall};
use crate::cli::common::Failure;

const DANGER: &str = "on this system a bot could read and change all your files";

pub fn shortfall() -> Option<Shortfall> {
    Some(Shortfall { words: DANGER, is_total: true })
}

pub fn become_bot(_: &Flags) -> Result<(), Failure> {
    Err(DANGER.into())
}
