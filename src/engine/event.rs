//! What a player gets to see, as data: some dice, a number, or both.

use crate::engine::Faces;
use crate::text::Page;

#[derive(Clone, Copy, Debug)]
pub struct Event {
    pub kind: &'static EventKind,
    pub dice: Faces,
    /// The value of the kind's [`Figure`].
    pub number: i32,
}

#[derive(Debug)]
pub struct EventKind {
    pub figure: Option<Figure>,
    /// Shows it to the person who plays.
    pub tell: fn(Event, &mut Page<'_>),
    /// One line for those who look on at a table, if it differs.
    pub report: Option<fn(Event) -> String>,
}

/// The keyword of a bot's line that follows any `DICE`.
#[derive(Clone, Copy, Debug)]
pub enum Figure {
    Number(&'static str),
    /// With `win` or `lose` before the number.
    Chips(&'static str),
}

impl EventKind {
    pub fn with(&'static self, dice: &[u8], number: impl Into<i32>) -> Event {
        Event { kind: self, dice: Faces::new(dice), number: number.into() }
    }
}
