//! Any bytes give the same clean, bounded lines, however they are cut into reads.
#![no_main]

use bytes::BytesMut;
use dicehall::internals::protocol::codec::{Codec, Frame};
use tokio_util::codec::Decoder;

fn frames(bytes: &[u8], read: usize) -> Vec<Frame> {
    let (mut codec, mut input, mut frames) = (Codec::default(), BytesMut::new(), Vec::new());
    for read in bytes.chunks(read) {
        input.extend_from_slice(read);
        frames.extend(std::iter::from_fn(|| codec.decode(&mut input).unwrap()));
    }
    frames.extend(std::iter::from_fn(|| codec.decode_eof(&mut input).unwrap()));
    frames
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let whole = frames(bytes, usize::MAX);
    assert_eq!(whole, frames(bytes, 1));
    assert_eq!(whole, frames(bytes, 1 + bytes.len() % 23));
    for frame in whole {
        if let Frame::Line(line) = frame {
            assert!(
                line.len() <= 1024 && !line.contains(|c: char| c.is_ascii_control() && c != '\t')
            );
        }
    }
});
