//! Turns a client's bytes into requests, however they are cut into reads.
//!
//! Each byte passes five filters: telnet commands, two kinds of length, escape sequences, and line editing.

mod keys;
mod lengths;
mod opening;
mod prefixes;
mod telnet;
#[cfg(test)]
mod tests;

use bytes::{Buf, BytesMut};
use compact_str::CompactString;
use tokio_util::codec::Decoder;

use crate::limits::REQUEST_BYTES;
use keys::Keys;
use lengths::Lengths;
pub use opening::Foreign;
use opening::{Opening, Sign};
use prefixes::{Prefixed, Prefixes};
pub use telnet::NO_TIMING_MARK;
use telnet::{Piece, Telnet};

const CTRL_C: u8 = 0x03;
const CTRL_D: u8 = 0x04;
const BACKSPACE: u8 = 0x08;
const CTRL_U: u8 = 0x15;
const DELETE: u8 = 0x7f;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
const NEVER_IN_UTF8: u8 = 0xff;

/// A bad line is a frame and not an error, so that the lines behind it are still read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Frame {
    Line(CompactString),
    TooLong,
    NotUtf8,
    /// Bytes to send back, refusing a telnet option.
    Negotiation([u8; 3]),
    /// Telnet's Ctrl-C. It means `quit`, after [`NO_TIMING_MARK`].
    Interrupt,
    /// Ctrl-C, or Ctrl-D on an empty line.
    Quit,
    Foreign(Foreign),
}

/// How much of a line end has passed. Telnet turns a piped CR LF into CR NUL CR LF.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum LineEnd {
    #[default]
    None,
    Cr,
    CrNul,
    CrNulCr,
}

#[derive(Debug, Default)]
pub struct Codec {
    opening: Opening,
    telnet: Telnet,
    prefixes: Prefixes,
    lengths: Lengths,
    keys: Keys,
    line_end: LineEnd,
    line: Vec<u8>,
    /// The line was too long and has been reported. Its rest is skipped.
    skipping: bool,
    /// A byte that was read while another frame or byte had to go first. It is edited in next.
    held: Option<u8>,
}

impl Codec {
    /// Whether some of a line has come, and its end has not.
    pub fn is_mid_line(&self) -> bool {
        !self.line.is_empty()
    }

    /// A shortcut for what bots send: a whole line of plain ASCII, with nothing half done before it.
    fn plain_line(&mut self, input: &mut BytesMut) -> Option<Frame> {
        let at_rest = !self.lengths.after_nul
            && self.prefixes.are_ruled_out()
            && self.telnet == Telnet::Text
            && self.keys == Keys::Text
            && self.line_end == LineEnd::None
            && self.held.is_none()
            && !self.skipping;
        if !at_rest || !self.opening.is_past() || !self.line.is_empty() {
            return None;
        }
        let end = input.iter().take(REQUEST_BYTES).position(|byte| !matches!(byte, b' '..=b'~'))?;
        let frame = (input[end] == b'\n').then(|| classify(&input[..end]))?;
        input.advance(end + 1);
        Some(frame)
    }

    fn feed(&mut self, byte: u8) -> Option<Frame> {
        match self.opening.feed(byte) {
            Some(Sign::Foreign(what)) => return Some(Frame::Foreign(what)),
            Some(Sign::Length) => {
                self.lengths.are_sent = true;
                self.line.clear();
            }
            None => {}
        }
        let byte = match self.telnet.feed(byte)? {
            Piece::Byte(byte) => byte,
            Piece::Stray(byte) => {
                self.held = Some(byte);
                NEVER_IN_UTF8
            }
            Piece::Reply(bytes) => return Some(Frame::Negotiation(bytes)),
            Piece::Interrupt => return Some(Frame::Interrupt),
        };
        if self.held.is_some() {
            self.line_end = LineEnd::None;
            self.keys = Keys::Text;
        }
        match self.prefixes.feed(byte) {
            Prefixed::Text => {}
            Prefixed::Length => return None,
            Prefixed::EndOf(line) => self.line = line,
        }
        let is_text = self.lengths.feed(byte, self.line_end == LineEnd::Cr) && self.keys.feed(byte);
        if is_text { self.edit(byte) } else { None }
    }

    fn edit(&mut self, byte: u8) -> Option<Frame> {
        match (std::mem::take(&mut self.line_end), byte) {
            (LineEnd::Cr | LineEnd::CrNulCr, b'\n') => {}
            (LineEnd::Cr, 0) => self.line_end = LineEnd::CrNul,
            (LineEnd::CrNul, b'\r') => self.line_end = LineEnd::CrNulCr,
            (LineEnd::CrNulCr, _) => {
                (self.line_end, self.held) = (LineEnd::Cr, Some(byte));
                return self.end_line();
            }
            (_, b'\r') => {
                self.line_end = LineEnd::Cr;
                return self.end_line();
            }
            (_, b'\n') => return self.end_line(),
            (_, CTRL_C) => return Some(Frame::Quit),
            _ if self.skipping => {}
            (_, CTRL_D) if self.line.is_empty() => return Some(Frame::Quit),
            (_, BACKSPACE | DELETE) => self.erase_character(),
            (_, CTRL_U) => self.line.clear(),
            (_, b'\t' | b' '..) => return self.push(byte),
            _ => {}
        }
        None
    }

    fn push(&mut self, byte: u8) -> Option<Frame> {
        if self.line.len() == REQUEST_BYTES {
            self.skipping = true;
            let http = starts_like_http(&std::mem::take(&mut self.line));
            return Some(if http { Frame::Foreign(Foreign::Http) } else { Frame::TooLong });
        }
        self.line.push(byte);
        if self.line == BYTE_ORDER_MARK {
            self.line.clear();
        }
        None
    }

    /// Erases the last character. If that is not UTF-8, it is taken for one byte of Latin-1.
    fn erase_character(&mut self) {
        let tail = &self.line[self.line.len().saturating_sub(4)..];
        let last = tail.utf8_chunks().last().filter(|chunk| chunk.invalid().is_empty());
        let bytes = last.and_then(|chunk| chunk.valid().chars().last()).map_or(1, char::len_utf8);
        self.line.truncate(self.line.len().saturating_sub(bytes));
    }

    fn end_line(&mut self) -> Option<Frame> {
        if std::mem::take(&mut self.skipping) {
            return None;
        }
        Some(classify(&std::mem::take(&mut self.line)))
    }
}

fn classify(line: &[u8]) -> Frame {
    let version = line.len().checked_sub(" HTTP/1.1".len()).map(|at| &line[at..]);
    if version.is_some_and(|it| it.starts_with(b" HTTP/")) && starts_with_method(line).is_some() {
        return Frame::Foreign(Foreign::Http);
    }
    if let Some(rest) = line.strip_prefix(b"PROXY ")
        && ["TCP4 ", "TCP6 ", "UNKNOWN"].iter().any(|it| rest.starts_with(it.as_bytes()))
    {
        return Frame::Foreign(Foreign::Proxy);
    }
    CompactString::from_utf8(line).map_or(Frame::NotUtf8, Frame::Line)
}

/// A web page can make a browser send any path and body here, so a long path must not hide it.
fn starts_like_http(line: &[u8]) -> bool {
    starts_with_method(line).is_some_and(|target| target.starts_with(b"/"))
}

fn starts_with_method(line: &[u8]) -> Option<&[u8]> {
    [
        "GET ", "HEAD ", "POST ", "PUT ", "DELETE ", "OPTIONS ", "PATCH ", "TRACE ", "CONNECT ",
        "PRI ",
    ]
    .iter()
    .find_map(|method| line.strip_prefix(method.as_bytes()))
}

impl Decoder for Codec {
    type Item = Frame;
    /// Never returned.
    type Error = std::io::Error;

    fn decode(&mut self, input: &mut BytesMut) -> std::io::Result<Option<Frame>> {
        if let Some(frame) = self.plain_line(input) {
            return Ok(Some(frame));
        }
        let (mut bytes, mut frame) = (input.iter(), None);
        while frame.is_none() {
            frame = match self.held.take() {
                Some(byte) => self.edit(byte),
                None if let Some(byte) = bytes.next() => self.feed(*byte),
                None => break,
            };
        }
        input.advance(input.len() - bytes.len());
        Ok(frame)
    }

    fn decode_eof(&mut self, input: &mut BytesMut) -> std::io::Result<Option<Frame>> {
        if let Some(frame) = self.decode(input)? {
            return Ok(Some(frame));
        }
        let open = std::mem::take(&mut self.line_end) == LineEnd::CrNulCr || !self.line.is_empty();
        Ok(if open { self.end_line() } else { None })
    }
}
