//! Plain text, in and out: the words of a request, and lines and pictures for a terminal.

mod dice;
mod escape;
mod fields;
mod keyword;
mod page;
mod words;

pub use dice::{listed, marked, side_by_side, six_sided, small_dice, twelve_sided};
pub use escape::{plain, quoted};
pub use fields::Field;
pub(crate) use fields::line;
pub(crate) use keyword::keyword_enum;
pub use page::{
    BAR_WIDTH, Column, DASHES, Page, Style, ago, bar, counted, duration, grouped, percent,
};
pub use words::{NUMERALS, Vocabulary, Words, is_one_of, is_yes_or_no, number};
