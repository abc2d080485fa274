//! A client's input, from the socket to frames.

use std::io;

use bytes::{BufMut, BytesMut};
use tokio::io::AsyncReadExt;
use tokio::time::Instant;
use tokio_util::codec::Decoder;

use super::line_ends::{MissingLineEnd, Splits};
use super::stream::{Stream, closed_by_client};
use crate::limits::{INPUT_BYTES, READ_BYTES};
use crate::protocol::Voice;
use crate::protocol::codec::{Codec, Frame};

#[derive(Debug, Default)]
pub struct FrameReader {
    buffer: BytesMut,
    codec: Codec,
    /// The conversation has handed this frame back, so it comes next.
    deferred: Option<Frame>,
    has_ended: bool,
    last_read_bytes: usize,
    /// The last read was of one character, as from a keyboard.
    was_one_key: bool,
    missing_line_end: MissingLineEnd,
    pub splits: Splits,
}

impl FrameReader {
    /// Reads once. With a full buffer it waits for a hang-up instead, and after a hang-up it never
    /// returns. It is safe to cancel.
    pub async fn fill(&mut self, stream: &mut Box<dyn Stream>) -> io::Result<()> {
        let room = INPUT_BYTES - self.buffer.len();
        if self.has_ended {
            return std::future::pending().await;
        } else if room == 0 {
            closed_by_client(stream.socket()).await;
            self.has_ended = true;
            return Ok(());
        }
        // The buffer grows with the reads, so a client that sends little holds little.
        self.buffer
            .reserve((2 * self.last_read_bytes).clamp(*READ_BYTES.start(), *READ_BYTES.end()));
        self.last_read_bytes = stream.read_buf(&mut (&mut self.buffer).limit(room)).await?;
        self.was_one_key =
            is_one_character(&self.buffer[self.buffer.len() - self.last_read_bytes..]);
        self.has_ended = self.last_read_bytes == 0;
        self.splits.piece_came();
        Ok(())
    }

    /// Gives the next whole frame that has been read.
    pub fn next(&mut self) -> Option<Frame> {
        if self.deferred.is_some() {
            return self.deferred.take();
        }
        let decoded = if self.has_ended {
            self.codec.decode_eof(&mut self.buffer)
        } else {
            self.codec.decode(&mut self.buffer)
        };
        let frame = decoded.ok().flatten();
        match &frame {
            Some(Frame::Line(line)) => {
                self.splits.line_ended(line);
                self.missing_line_end.line_ended();
            }
            None if self.codec.is_mid_line() => self.splits.line_stalled(),
            _ => {}
        }
        frame
    }

    pub fn defer(&mut self, frame: Frame) {
        self.deferred = Some(frame);
    }

    pub fn has_deferred(&self) -> bool {
        self.deferred.is_some()
    }

    /// Whether the client has closed its side. Frames may remain.
    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// Whether a line has stopped short, and is not being typed key by key.
    pub fn lacks_line_end(&self) -> bool {
        self.codec.is_mid_line() && !self.was_one_key
    }

    /// Gives the time at which to tell the client that its request has no line end.
    pub fn line_end_hint_at(&mut self, voice: Voice) -> Option<Instant> {
        if !self.codec.is_mid_line() {
            self.missing_line_end.line_ended();
            return None;
        }
        if self.was_one_key && voice == Voice::Text {
            self.stop_line_end_hints();
        }
        self.missing_line_end.hint_at()
    }

    pub fn stop_line_end_hints(&mut self) {
        self.missing_line_end = MissingLineEnd::NeverHint;
    }
}

fn is_one_character(bytes: &[u8]) -> bool {
    let continues_a_character = |byte: &u8| byte & 0xc0 == 0x80;
    (1..=4).contains(&bytes.len()) && bytes[1..].iter().all(continues_a_character)
}
