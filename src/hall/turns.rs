//! Makes a large group of tasks, or long work, give way to the games.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Weak};
use std::time::Duration;

use tokio::sync::{Mutex, OwnedMutexGuard, mpsc, oneshot};
use tokio::time::{Instant, sleep_until};

use super::off_thread;

/// A worker rests no longer than this, since slow work has mostly waited for a database.
const LONGEST_REST: Duration = Duration::from_secs(2);

/// A queue from which only a few go on between two looks at the sockets, however many wait.
/// The connections bound it: each waits for one turn at a time, and a wait that was given up takes none.
#[derive(Clone, Debug)]
pub struct Turns(mpsc::UnboundedSender<oneshot::Sender<()>>);

/// Lets somebody else put a waiting task in the queue, without waking it.
#[derive(Debug)]
pub struct TurnRequest(Turns, oneshot::Sender<()>);

impl Turns {
    pub fn new(per_turn: usize) -> Self {
        let (sender, mut queue) = mpsc::unbounded_channel::<oneshot::Sender<()>>();
        tokio::spawn(async move {
            let mut woken = 0;
            while let Some(turn) = queue.recv().await {
                woken += usize::from(turn.send(()).is_ok());
                // Once the queue is empty, whoever comes next may have just had a turn.
                if woken == per_turn || queue.is_empty() {
                    woken = 0;
                    tokio::task::yield_now().await;
                }
            }
        });
        Self(sender)
    }

    pub async fn wait(&self) {
        self.wait_after(TurnRequest::submit).await;
    }

    /// Waits until the request that `hand_over` is given has been submitted, and has had its turn.
    pub async fn wait_after(&self, hand_over: impl FnOnce(TurnRequest)) {
        let (sender, turn) = oneshot::channel();
        hand_over(TurnRequest(self.clone(), sender));
        let _ = turn.await;
    }
}

impl TurnRequest {
    pub fn submit(self) {
        let Self(Turns(queue), turn) = self;
        let _ = queue.send(turn);
    }
}

/// Lets tasks through at a steady rate, in order of arrival.
pub struct Pace {
    gap: Duration,
    next: parking_lot::Mutex<Instant>,
}

impl Pace {
    /// Timers are coarse, so a task that is due this soon does not sleep.
    const SLACK: Duration = Duration::from_millis(4);

    pub fn new(gap: Duration) -> Self {
        Self { gap, next: Instant::now().into() }
    }

    pub async fn wait(&self) {
        let now = Instant::now();
        let due = {
            let next = &mut *self.next.lock();
            *next = now.max(*next) + self.gap;
            *next
        };
        if due > now + Self::SLACK {
            sleep_until(due - Self::SLACK).await;
        }
    }
}

/// A queue for each key, in order of arrival. If only those at the front go on to something that all
/// share, each key gets one turn there in rotation, however long its queue is.
pub struct Queues<K>(parking_lot::Mutex<HashMap<K, Weak<Mutex<()>>>>);

impl<K: Eq + Hash> Queues<K> {
    pub fn new() -> Self {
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

/// Does work with a tool on another thread, in order of arrival. It rests for as long as it has
/// worked, which leaves the processor to the games.
pub struct Worker<T>(Arc<Mutex<Shift<T>>>);

struct Shift<T> {
    tool: T,
    rests_until: Instant,
}

pub struct Turn<T>(OwnedMutexGuard<Shift<T>>);

impl<T> Worker<T> {
    pub fn new(tool: T) -> Self {
        Self(Arc::new(Mutex::new(Shift { tool, rests_until: Instant::now() })))
    }

    pub async fn turn(&self) -> Turn<T> {
        Turn(self.0.clone().lock_owned().await)
    }
}

impl<T: Send + 'static> Turn<T> {
    pub fn tool(&mut self) -> &mut T {
        &mut self.0.tool
    }

    /// Work that has begun keeps the turn, even if this future is dropped.
    pub async fn work<V: Send + 'static>(
        mut self,
        work: impl FnOnce(&mut T) -> V + Send + 'static,
    ) -> V {
        if self.0.rests_until > Instant::now() {
            sleep_until(self.0.rests_until).await;
        }
        off_thread(move || {
            let began = Instant::now();
            let value = work(self.tool());
            self.0.rests_until = Instant::now() + began.elapsed().min(LONGEST_REST);
            value
        })
        .await
    }
}

#[cfg(test)]
#[tokio::test(start_paused = true)]
async fn a_pace_is_shared_by_all_who_wait() {
    let (pace, began) = (Pace::new(Duration::from_micros(200)), Instant::now());
    let thousand = async || {
        for _ in 0..1000 {
            pace.wait().await;
        }
    };
    tokio::join!(thousand(), thousand(), thousand());
    assert!((595..=600).contains(&began.elapsed().as_millis()), "{:?}", began.elapsed());
}
