//! Writing to a client, and hanging up on it.

use std::future::poll_fn;
use std::io;
use std::pin::pin;
use std::task::Poll;

use tokio::io::AsyncWriteExt;
use tokio::time::timeout;

use super::Stream;
use crate::limits::{CLOSING_DRAIN, WRITE_TIMEOUT};

/// Calls `note_wait` whenever the client has no room for more.
pub async fn send(
    stream: &mut impl Stream,
    mut bytes: &[u8],
    note_wait: impl Fn() + Copy,
) -> io::Result<()> {
    while !bytes.is_empty() {
        match in_time(stream.write(bytes), note_wait).await? {
            0 => return Err(io::ErrorKind::WriteZero.into()),
            written => bytes = &bytes[written..],
        }
    }
    in_time(stream.flush(), note_wait).await
}

/// Limits the time of a write. Most writes finish at once, so the timer is set only if one waits.
async fn in_time<T>(
    write: impl Future<Output = io::Result<T>>,
    note_wait: impl Fn(),
) -> io::Result<T> {
    let mut write = pin!(write);
    match futures::FutureExt::now_or_never(&mut write) {
        Some(done) => done,
        None => {
            note_wait();
            Box::pin(timeout(WRITE_TIMEOUT, write)).await?
        }
    }
}

/// Sends the last words, and closes so that they arrive.
pub async fn hang_up(mut stream: impl Stream, last_words: &[u8]) {
    if send(&mut stream, last_words, || ()).await.is_ok() {
        let drain = async {
            stream.shutdown().await?;
            tokio::io::copy(&mut stream, &mut tokio::io::sink()).await
        };
        let _ = timeout(CLOSING_DRAIN, drain).await;
    }
}

/// Moves this task behind those that are ready now. Unlike `yield_now`, it does not poll the sockets.
/// All of those tasks then read before any writes, as they do around a commit. That keeps the
/// processor's caches warm, and a client with many connections is woken only once.
pub async fn let_others_read() {
    let mut has_waited = false;
    poll_fn(|context| {
        if std::mem::replace(&mut has_waited, true) {
            return Poll::Ready(());
        }
        context.waker().wake_by_ref();
        Poll::Pending
    })
    .await;
}
