//! The large replies that clients have yet to read. All of them together have one bound.
//!
//! A connection never holds such a reply. It copies one small piece at a time from here, so a reply
//! that is dropped is free at once, and its connection closes when it comes for the next piece.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use bytes::Bytes;
use parking_lot::Mutex;
use tokio::time::{Instant, sleep};

use crate::limits::{REPLY_PIECE_BYTES, UNREAD_REPLY_PATIENCE, UNSENT_REPLY_BYTES};

#[derive(Clone, Default)]
pub struct Unsent(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    replies: HashMap<u64, Reply>,
    last_id: u64,
    bytes: usize,
}

struct Reply {
    bytes: Bytes,
    /// A feed's event has many readers, and counts once.
    readers: usize,
    /// When any of them last took a piece.
    read_at: Instant,
}

impl Unsent {
    /// If that passes the bound, the replies that have gone unread for longest are dropped.
    pub fn hold(&self, bytes: Bytes) -> Pieces {
        let left = bytes.len();
        if left <= REPLY_PIECE_BYTES {
            return Pieces { source: Source::Small(bytes), left };
        }
        let state = &mut *self.0.lock();
        let is_same = |reply: &Reply| std::ptr::eq(&*reply.bytes, &*bytes);
        let id =
            if let Some((id, reply)) = state.replies.iter_mut().find(|(_, reply)| is_same(reply)) {
                reply.readers += 1;
                *id
            } else {
                state.add(bytes)
            };
        Pieces { source: Source::Held(self.clone(), id), left }
    }

    /// Waits a while for half of the room to be free, and meanwhile drops the replies that nobody
    /// reads. Waiting here before a very large reply gives slow readers time to finish theirs.
    pub async fn room(&self) {
        let deadline = Instant::now() + UNREAD_REPLY_PATIENCE;
        while !self.0.lock().free_half() && Instant::now() < deadline {
            sleep(UNREAD_REPLY_PATIENCE / 50).await;
        }
    }
}

impl State {
    fn add(&mut self, bytes: Bytes) -> u64 {
        while self.bytes + bytes.len() > UNSENT_REPLY_BYTES
            && let Some((id, _)) = self.stalest()
        {
            self.remove(id);
        }
        self.bytes += bytes.len();
        self.last_id += 1;
        self.replies.insert(self.last_id, Reply { bytes, readers: 1, read_at: Instant::now() });
        self.last_id
    }

    fn free_half(&mut self) -> bool {
        while self.bytes > UNSENT_REPLY_BYTES / 2 {
            match self.stalest() {
                Some((id, read_at)) if read_at.elapsed() >= UNREAD_REPLY_PATIENCE => {
                    self.remove(id)
                }
                _ => return false,
            }
        }
        true
    }

    fn stalest(&self) -> Option<(u64, Instant)> {
        let times = self.replies.iter().map(|(id, reply)| (*id, reply.read_at));
        times.min_by_key(|(_, read_at)| *read_at)
    }

    fn remove(&mut self, id: u64) {
        self.bytes -= self.replies.remove(&id).map_or(0, |reply| reply.bytes.len());
    }
}

/// One reader's way through one reply. It gives an error, and ends, if the reply was dropped.
pub struct Pieces {
    source: Source,
    left: usize,
}

enum Source {
    Small(Bytes),
    Held(Unsent, u64),
}

impl Pieces {
    pub fn is_finished(&self) -> bool {
        self.left == 0
    }
}

impl Iterator for Pieces {
    type Item = io::Result<Bytes>;

    fn next(&mut self) -> Option<Self::Item> {
        let left = Some(std::mem::take(&mut self.left)).filter(|left| *left > 0)?;
        let (mut state, id) = match &self.source {
            Source::Small(bytes) => return Some(Ok(bytes.clone())),
            Source::Held(unsent, id) => (unsent.0.lock(), id),
        };
        let Some(reply) = state.replies.get_mut(id) else {
            return Some(Err(io::Error::other("the reply was read too slowly")));
        };
        let piece = &reply.bytes[reply.bytes.len() - left..][..left.min(REPLY_PIECE_BYTES)];
        (reply.read_at, self.left) = (Instant::now(), left - piece.len());
        Some(Ok(Bytes::copy_from_slice(piece)))
    }
}

impl Drop for Pieces {
    fn drop(&mut self) {
        let Source::Held(unsent, id) = &self.source else { return };
        let state = &mut *unsent.0.lock();
        if let Some(reply) = state.replies.get_mut(id) {
            reply.readers -= 1;
            if reply.readers == 0 {
                state.remove(*id);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use tokio::time::{advance, timeout};

    use super::*;

    fn quarter() -> Bytes {
        vec![7; UNSENT_REPLY_BYTES / 4].into()
    }

    fn is_whole(pieces: &mut Pieces) -> bool {
        pieces.all(|piece| piece.is_ok())
    }

    #[test]
    fn a_reply_of_any_size_comes_back_as_it_was_and_then_takes_no_room() {
        let unsent = Unsent::default();
        for size in [0, 1, REPLY_PIECE_BYTES, REPLY_PIECE_BYTES + 1, 3 * REPLY_PIECE_BYTES] {
            let reply: Bytes = (0..size).map(|at| (at % 251) as u8).collect();
            let pieces: Vec<_> = unsent.hold(reply.clone()).map(Result::unwrap).collect();
            assert!(pieces.iter().all(|piece| piece.len() <= REPLY_PIECE_BYTES));
            assert_eq!((pieces.concat(), unsent.0.lock().bytes), (reply.to_vec(), 0));
        }
    }

    #[tokio::test(start_paused = true)]
    async fn those_who_never_read_lose_their_replies_and_a_slow_reader_does_not() {
        let unsent = Unsent::default();
        let (mut slow, mut stalled) = (unsent.hold(quarter()), Vec::new());
        for _ in 0..10 {
            stalled.push(unsent.hold(quarter()));
            assert!(unsent.0.lock().bytes <= UNSENT_REPLY_BYTES);
            advance(UNREAD_REPLY_PATIENCE).await;
            slow.next().unwrap().unwrap();
        }
        assert!(is_whole(&mut slow));
        assert_eq!(stalled.iter_mut().map(is_whole).filter(|it| *it).count(), 3);
    }

    #[test]
    fn an_event_with_many_readers_counts_once() {
        let (unsent, event) = (Unsent::default(), quarter());
        let readers: Vec<_> = (0..6).map(|_| unsent.hold(event.clone())).collect();
        assert_eq!(unsent.0.lock().bytes, event.len());
        assert!(readers.into_iter().all(|mut reader| is_whole(&mut reader)));
    }

    #[tokio::test(start_paused = true)]
    async fn room_is_waited_for_a_while_if_replies_are_read_and_is_made_if_they_are_not() {
        let unsent = Unsent::default();
        let mut readers = [(); 3].map(|()| unsent.hold(quarter()));
        for _ in 0..10 {
            assert!(timeout(UNREAD_REPLY_PATIENCE / 2, unsent.room()).await.is_err());
            assert!(readers.iter_mut().all(|reader| reader.next().unwrap().is_ok()));
        }
        let trickle = async {
            loop {
                sleep(UNREAD_REPLY_PATIENCE / 2).await;
                assert!(readers.iter_mut().all(|reader| reader.next().unwrap().is_ok()));
            }
        };
        tokio::select! { () = unsent.room() => {}, () = trickle => {} }
        advance(UNREAD_REPLY_PATIENCE).await;
        unsent.room().await;
        assert_eq!(readers.iter_mut().map(is_whole).filter(|it| *it).count(), 2);
    }
}
