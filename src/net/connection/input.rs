//! A client's input, from the socket to frames.

use std::future::poll_fn;
use std::io;
use std::mem::MaybeUninit;
use std::pin::Pin;

use bytes::BytesMut;
use tokio::io::{AsyncRead, ReadBuf};
use tokio_util::codec::Decoder;

use super::splits::Splits;
use crate::limits::{INPUT_BYTES, READ_BYTES};
use crate::protocol::codec::{Codec, Frame};

#[derive(Debug, Default)]
pub struct FrameReader {
    buffer: BytesMut,
    codec: Codec,
    /// A frame that the conversation handed back, which comes next.
    deferred: Option<Frame>,
    ended: bool,
    /// The last read was of one character, as from a keyboard.
    was_one_key: bool,
    pub splits: Splits,
}

impl FrameReader {
    pub fn defer(&mut self, frame: Frame) {
        self.deferred = Some(frame);
    }

    pub fn has_deferred(&self) -> bool {
        self.deferred.is_some()
    }

    pub fn next(&mut self) -> Option<Frame> {
        if self.deferred.is_some() {
            return self.deferred.take();
        }
        let frame = match self.ended {
            true => self.codec.decode_eof(&mut self.buffer),
            false => self.codec.decode(&mut self.buffer),
        };
        let frame = frame.ok().flatten();
        match &frame {
            Some(Frame::Line(line)) => self.splits.line_ended(line),
            None if self.codec.is_mid_line() => self.splits.line_stalled(),
            _ => {}
        }
        frame
    }

    /// Whether the client has closed its side. Frames may remain.
    pub fn has_ended(&self) -> bool {
        self.ended
    }

    /// Whether a further request has begun to arrive.
    pub fn has_more(&self) -> bool {
        self.buffer.iter().any(|byte| *byte > b' ')
    }

    pub fn is_mid_line(&self) -> bool {
        self.codec.is_mid_line()
    }

    pub fn was_one_key(&self) -> bool {
        self.was_one_key
    }

    /// Records that the client has closed its side, though the buffer is too full to read that far.
    pub fn end(&mut self) {
        self.ended = true;
    }

    pub fn has_room(&self) -> bool {
        !self.ended && self.buffer.len() < INPUT_BYTES
    }

    /// Gives up the buffer if it is empty, so that an idle connection holds none.
    pub fn shrink(&mut self) {
        if self.buffer.is_empty() {
            self.buffer = BytesMut::new();
        }
    }

    /// Reads once. Safe to cancel.
    pub fn fill(
        &mut self,
        stream: &mut (impl AsyncRead + Unpin),
    ) -> impl Future<Output = io::Result<()>> {
        poll_fn(|context| {
            let mut room = [MaybeUninit::uninit(); READ_BYTES];
            let size = READ_BYTES.min(INPUT_BYTES - self.buffer.len());
            let mut piece = ReadBuf::uninit(&mut room[..size]);
            let read = Pin::new(&mut *stream).poll_read(context, &mut piece);
            read.map_ok(|()| self.add(piece.filled()))
        })
    }

    fn add(&mut self, piece: &[u8]) {
        self.buffer.extend_from_slice(piece);
        self.splits.piece_came();
        let continues_a_character = |byte: &u8| byte & 0xc0 == 0x80;
        self.was_one_key =
            (1..=4).contains(&piece.len()) && piece[1..].iter().all(continues_a_character);
        self.ended = piece.is_empty();
    }
}
