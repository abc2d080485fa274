//! Drops the length that C#'s `BinaryWriter` puts before a line: one byte, with no NUL to mark it.
//!
//! Such a byte looks like a key or a letter. So it counts as a length only while every line of the
//! connection has been just as long as its first byte said.

use super::keys::ESC;

/// A longer line has a length of two bytes.
const LONGEST: usize = 127;

#[derive(Debug, Default)]
pub struct Prefixes {
    /// The line so far, with what may be its length.
    bytes: Vec<u8>,
    /// Whether the lines have lengths, once the first has shown that.
    are_sent: Option<bool>,
    /// The line has ended with a CR, and its length counts an LF too.
    awaits_lf: bool,
}

pub enum Prefixed {
    Text,
    Length,
    /// The byte ends this line, whatever its length has been taken for meanwhile.
    EndOf(Vec<u8>),
}

impl Prefixes {
    pub fn are_ruled_out(&self) -> bool {
        self.are_sent == Some(false)
    }

    pub fn feed(&mut self, byte: u8) -> Prefixed {
        if self.are_ruled_out() || std::mem::take(&mut self.awaits_lf) && byte == b'\n' {
            return Prefixed::Text;
        }
        if self.bytes.is_empty() || !byte.is_ascii_control() && self.bytes.len() < LONGEST {
            let is_length = self.are_sent == Some(true) && byte < b' ';
            self.bytes.push(byte);
            return if is_length { Prefixed::Length } else { Prefixed::Text };
        }
        let mut line = std::mem::take(&mut self.bytes);
        let length = line.remove(0);
        let line_end = usize::from(length).checked_sub(line.len());
        let fits = matches!((byte, line_end), (b'\n', Some(1)) | (b'\r', Some(2)));
        // A first line that starts with a letter or an arrow key may fit by chance.
        let is_telling =
            self.are_sent.is_some() || length < b' ' && length != ESC || line.starts_with(b"bot ");
        (self.are_sent, self.awaits_lf) = (Some(fits && is_telling), byte == b'\r');
        if fits && is_telling { Prefixed::EndOf(line) } else { Prefixed::Text }
    }
}
