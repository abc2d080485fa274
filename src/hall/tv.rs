//! Finished matches, played back for whoever watches.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Mutex;
use tokio::time::{Instant, sleep_until};

use super::Hall;
use crate::limits::{TV_GAP, TV_MATCHES_EACH, TV_PLAYERS, WATCH_HEARTBEAT};
use crate::play::replay::{KeptMatch, MatchId, Scene};
use crate::player::Name;
use crate::store::{Store, StoreError};

/// A scene's pause of 1.
const PAUSE: Duration = Duration::from_millis(800);

type Matches = Arc<Vec<KeptMatch<Name>>>;

/// All watchers share one reading of the store.
#[derive(Default)]
pub struct RecentMatches(Mutex<Option<(Instant, Matches)>>);

impl Hall {
    /// Each recent player's newest match comes before anybody's second, so that a fast bot does not
    /// fill the list. It is empty while the store is down.
    pub async fn recent_matches(&self) -> Matches {
        let known = &mut *self.recent.0.lock().await;
        if let Some((_, matches)) = known.as_ref().filter(|it| it.0.elapsed() < TV_GAP) {
            return matches.clone();
        }
        let read = |store: &mut Store| {
            let mut all = Vec::new();
            for name in store.recent_players(TV_PLAYERS)? {
                all.extend(worth_watching(store, &name)?.into_iter().enumerate());
            }
            all.sort_by_key(|(age, it)| (*age, std::cmp::Reverse(it.ended)));
            all.dedup_by_key(|it| it.1.id);
            Ok(all.into_iter().map(|it| it.1).collect())
        };
        let matches = Arc::new(self.reader.read(read).await.unwrap_or_default());
        known.insert((Instant::now(), matches)).1.clone()
    }
}

fn worth_watching(store: &mut Store, name: &Name) -> Result<Vec<KeptMatch<Name>>, StoreError> {
    let all = store.matches_of(name)?.into_iter();
    Ok(all.filter(|it| it.forfeit.is_none()).take(TV_MATCHES_EACH).collect())
}

/// One terminal's `tv`.
pub struct Tv {
    hall: Arc<Hall>,
    followed: Option<Name>,
    /// Those shown, of the matches that are still on offer.
    seen: Vec<MatchId>,
    scenes: VecDeque<(Scene, f64)>,
    due_at: Instant,
    /// When to say again that there is nothing, which also finds a client that has gone.
    remind_at: Instant,
}

impl Tv {
    pub fn new(hall: Arc<Hall>, followed: Option<Name>) -> Self {
        let now = Instant::now();
        Self {
            hall,
            followed,
            seen: Vec::new(),
            scenes: VecDeque::new(),
            due_at: now,
            remind_at: now,
        }
    }

    /// Safe to cancel.
    pub async fn next(&mut self) -> Scene {
        loop {
            sleep_until(self.due_at).await;
            if let Some((scene, pause)) = self.scenes.pop_front() {
                self.due_at = Instant::now() + PAUSE.mul_f64(pause);
                return scene;
            }
            // A read that is cancelled is not begun again at once.
            self.due_at = Instant::now() + TV_GAP;
            let offered = match self.followed.clone() {
                Some(name) => Arc::new(
                    self.hall
                        .reader
                        .read(move |store| worth_watching(store, &name))
                        .await
                        .unwrap_or_default(),
                ),
                None => self.hall.recent_matches().await,
            };
            self.seen.retain(|id| offered.iter().any(|it| it.id == *id));
            let now = Instant::now();
            if let Some(next) = offered.iter().find(|it| !self.seen.contains(&it.id)) {
                self.seen.push(next.id);
                (self.scenes, self.due_at, self.remind_at) = (next.scenes().into(), now, now);
            } else if now >= self.remind_at {
                self.remind_at = now + WATCH_HEARTBEAT;
                return Scene::Nothing;
            }
        }
    }
}
