//! Drops the length that C#'s `BinaryWriter` puts before a line: one byte, with no NUL to mark it.
//!
//! Such a byte looks like a key or a letter. So it counts as a length only while every line of the
//! connection has been just as long as its first byte said.

use super::keys::ESC;
use super::{BACKSPACE, CTRL_U};

/// A longer line has a length of two bytes.
const LONGEST: usize = 127;

#[derive(Debug, Default)]
pub struct Prefixes {
    /// The line so far, with what may be its length.
    bytes: Vec<u8>,
    evidence: Evidence,
    /// The line has ended with a CR, and its length counts an LF too.
    awaits_lf: bool,
}

/// What the lines so far say about whether the client sends lengths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Evidence {
    #[default]
    None,
    /// Each began with a key that people type too, as Enter before a name of nine letters.
    Doubtful,
    Sent,
    RuledOut,
}

pub enum Prefixed {
    Text,
    Length,
    /// The byte ends this line, whatever its length has been taken for meanwhile.
    EndOf(Vec<u8>),
}

impl Prefixes {
    pub fn are_ruled_out(&self) -> bool {
        self.evidence == Evidence::RuledOut
    }

    pub fn feed(&mut self, byte: u8) -> Prefixed {
        if self.are_ruled_out() || std::mem::take(&mut self.awaits_lf) && byte == b'\n' {
            return Prefixed::Text;
        }
        if self.bytes.is_empty() || !byte.is_ascii_control() && self.bytes.len() < LONGEST {
            let is_length = match self.evidence {
                Evidence::Sent => byte < b' ',
                Evidence::Doubtful => byte < b' ' && !matches!(byte, b'\n' | b'\r' | b'\t' | ESC),
                Evidence::None | Evidence::RuledOut => false,
            };
            self.bytes.push(byte);
            return if is_length { Prefixed::Length } else { Prefixed::Text };
        }
        let mut line = std::mem::take(&mut self.bytes);
        let length = line.remove(0);
        let line_end = usize::from(length).checked_sub(line.len());
        let fits = matches!((byte, line_end), (b'\n', Some(1)) | (b'\r', Some(2)));
        self.awaits_lf = byte == b'\r';
        self.evidence = match (self.evidence, length) {
            _ if !fits => Evidence::RuledOut,
            (Evidence::Sent, _) => Evidence::Sent,
            _ if line.starts_with(b"bot ") => Evidence::Sent,
            // A first line that starts with a letter or an arrow key may fit by chance.
            (Evidence::None, b' '.. | ESC) => Evidence::RuledOut,
            (_, b'\n' | b'\r' | b'\t' | BACKSPACE | CTRL_U) => Evidence::Doubtful,
            _ => Evidence::Sent,
        };
        if self.evidence == Evidence::RuledOut { Prefixed::Text } else { Prefixed::EndOf(line) }
    }
}
