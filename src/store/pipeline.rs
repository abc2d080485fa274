//! Reading rows on one core, while another takes them in.

use std::sync::mpsc::sync_channel;

use super::error::Result;

/// Rows that are handed over at once, since each handover may have to wake a thread.
const CHUNK: usize = 4096;
const WAITING_CHUNKS: usize = 4;

/// Passes all that `read` gives to `take`, in order.
pub fn pipeline<T: Send>(
    read: impl FnOnce(&mut dyn FnMut(T)) -> Result<()>,
    take: impl FnMut(T) + Send,
) -> Result<()> {
    std::thread::scope(|scope| {
        let (sender, chunks) = sync_channel::<Vec<T>>(WAITING_CHUNKS);
        scope.spawn(|| chunks.into_iter().flatten().for_each(take));
        // A send fails only if `take` has panicked, which the scope passes on.
        let (send, mut chunk) = (|chunk| drop(sender.send(chunk)), Vec::new());
        read(&mut |row| {
            chunk.push(row);
            if chunk.len() == CHUNK {
                send(std::mem::replace(&mut chunk, Vec::with_capacity(CHUNK)));
            }
        })?;
        send(chunk);
        Ok(())
    })
}
