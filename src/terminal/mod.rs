//! Text for a terminal: wrapped lines, aligned tables and pictures of dice.

mod dice;
mod page;

pub use dice::{side_by_side, six_sided, twelve_sided};
pub use page::{Column, DASHES, Page, Style, ago, counted, duration};
