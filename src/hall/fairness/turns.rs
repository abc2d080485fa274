//! Keeps a crowd from making anybody else wait for all of it.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Weak};

use tokio::sync::{Mutex, OwnedMutexGuard, mpsc, oneshot};

/// A queue from which only a few tasks go on between two looks at the sockets, however many wait.
/// This is the server's one way to give way. Each connection waits for one turn at a time, which
/// bounds the queue.
#[derive(Debug)]
pub struct Turnstile(mpsc::UnboundedSender<oneshot::Sender<()>>);

impl Turnstile {
    pub fn new(per_turn: usize) -> Self {
        let (sender, mut queue) = mpsc::unbounded_channel::<oneshot::Sender<()>>();
        tokio::spawn(async move {
            let mut next = Vec::new();
            while queue.recv_many(&mut next, per_turn).await > 0 {
                for waiter in next.drain(..) {
                    let _ = waiter.send(());
                }
                // The runtime looks at the sockets before it resumes a task that has yielded.
                tokio::task::yield_now().await;
            }
        });
        Self(sender)
    }

    pub async fn pass(&self) {
        let (waiter, turn) = oneshot::channel();
        let _ = self.0.send(waiter);
        let _ = turn.await;
    }
}

/// A queue for each key, in order of arrival. If only those at the front go on to something that all
/// share, each key gets one turn there in rotation, however long its queue is.
pub struct Queues<K>(parking_lot::Mutex<HashMap<K, Weak<Mutex<()>>>>);

impl<K: Eq + Hash> Queues<K> {
    pub(crate) fn new() -> Self {
        Self(Default::default())
    }

    /// Waits to be at the front. The next in the queue goes on when the guard is dropped.
    pub async fn front(&self, key: K) -> OwnedMutexGuard<()> {
        self.queue(key).lock_owned().await
    }

    fn queue(&self, key: K) -> Arc<Mutex<()>> {
        let all = &mut *self.0.lock();
        if let Some(queue) = all.get(&key).and_then(Weak::upgrade) {
            return queue;
        }
        // Empty queues are forgotten before the map would grow, so those who wait bound its size.
        if all.len() == all.capacity() {
            all.retain(|_, queue| queue.strong_count() > 0);
        }
        let queue = Arc::default();
        all.insert(key, Arc::downgrade(&queue));
        queue
    }
}

#[cfg(test)]
#[tokio::test]
async fn a_crowd_goes_on_a_few_at_a_time() {
    use std::sync::atomic::AtomicUsize;
    use std::sync::atomic::Ordering::Relaxed;

    let (turnstile, passed) = (Arc::new(Turnstile::new(2)), Arc::new(AtomicUsize::new(0)));
    for _ in 0..5 {
        let (turnstile, passed) = (turnstile.clone(), passed.clone());
        tokio::spawn(async move {
            turnstile.pass().await;
            passed.fetch_add(1, Relaxed);
        });
    }
    let mut counts = vec![0];
    for _ in 0..20 {
        tokio::task::yield_now().await;
        counts.push(passed.load(Relaxed));
    }
    counts.dedup();
    assert_eq!(counts, [0, 2, 4, 5]);
}
