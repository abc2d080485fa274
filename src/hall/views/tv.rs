//! Finished matches, played back for whoever watches.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::{Instant, sleep_until};

use crate::hall::{Hall, Purpose};
use crate::limits::{TV_GAP, TV_LOOK_GAP, TV_MATCHES_EACH, TV_PLAYERS, WATCH_HEARTBEAT};
use crate::play::replay::{KeptMatch, MatchId, Scene};
use crate::player::{Name, PlayerRef};
use crate::store::{Store, StoreError};

/// A scene's pause of 1.
const PAUSE: Duration = Duration::from_millis(800);

/// Matches that are worth watching, as they were read at one time.
#[derive(Clone)]
pub struct Programme {
    pub matches: Arc<Vec<KeptMatch<Name>>>,
    /// It has every match that was stored before this.
    asked_at: Instant,
    /// It is shared for a while from this on, however long it took to read.
    read_at: Instant,
    /// The hall's count of renamings when it was asked for.
    renamings: u64,
}

#[derive(Default)]
pub struct RecentMatches {
    /// All who follow nobody in particular share one reading of the store.
    shared: tokio::sync::Mutex<Option<Programme>>,
    /// Those whose matches this server stored last, and when, the last commit's first. The store's own
    /// list of them is up to a second behind.
    players: Mutex<VecDeque<(PlayerRef, Instant)>>,
}

impl RecentMatches {
    /// Takes the players of matches that have just been stored, newest first.
    pub(in crate::hall) fn note(&self, players: impl Iterator<Item = PlayerRef>) {
        let mut players = players.take(TV_PLAYERS).peekable();
        if players.peek().is_none() {
            return;
        }
        let (known, now) = (&mut *self.players.lock(), Instant::now());
        for player in players {
            known.retain(|(other, _)| *other != player);
            known.push_front((player, now));
        }
        known.truncate(TV_PLAYERS);
    }
}

impl Hall {
    /// Each recent player's newest match comes before anybody's second, so that a fast bot does not
    /// fill the list. It is empty while the store is down.
    pub async fn recent_matches(&self) -> Programme {
        let shared = &mut *self.recent.shared.lock().await;
        if let Some(programme) = shared.as_ref().filter(|it| !self.is_outdated(it, None)) {
            return programme.clone();
        }
        let noted: Vec<_> = self.recent.players.lock().iter().map(|(player, _)| *player).collect();
        let noted: Vec<_> =
            noted.into_iter().filter_map(|player| self.accounts.name_of(player)).collect();
        let read = move |store: &mut Store| {
            let mut names = store.recent_players(TV_PLAYERS)?;
            names.retain(|name| !noted.contains(name));
            let mut all = Vec::new();
            for name in noted.iter().chain(&names).take(TV_PLAYERS) {
                all.extend(worth_watching(store, name)?.into_iter().enumerate());
            }
            all.sort_by_key(|(age, it)| (*age, std::cmp::Reverse(it.ended)));
            // A match between two of the players was read once for each.
            let mut ids = HashSet::new();
            Ok(all.into_iter().map(|(_, it)| it).filter(|it| ids.insert(it.id.0)).collect())
        };
        shared.insert(self.read_programme(None, read).await).clone()
    }

    async fn matches_to_follow(&self, player: PlayerRef) -> Programme {
        let name = self.accounts.name_of(player);
        let read = move |store: &mut Store| match &name {
            Some(name) => worth_watching(store, name),
            None => Ok(Vec::new()),
        };
        self.read_programme(Some(player), read).await
    }

    async fn read_programme(
        &self,
        followed: Option<PlayerRef>,
        read: impl Fn(&mut Store) -> Result<Vec<KeptMatch<Name>>, StoreError> + Send + Sync + 'static,
    ) -> Programme {
        let (asked_at, renamings) = (Instant::now(), self.renamings());
        let matches = self.reader.read(Purpose::Tv, followed, read).await.unwrap_or_default();
        Programme { matches: Arc::new(matches), asked_at, read_at: Instant::now(), renamings }
    }

    fn is_outdated(&self, programme: &Programme, followed: Option<PlayerRef>) -> bool {
        let is_newer = |(player, stored_at): &(PlayerRef, Instant)| {
            followed.is_none_or(|it| it == *player) && *stored_at >= programme.asked_at
        };
        let age = programme.read_at.elapsed();
        let may_be_read_again = age >= TV_LOOK_GAP || programme.matches.is_empty();
        age >= TV_GAP
            || programme.renamings != self.renamings()
            || may_be_read_again && self.recent.players.lock().iter().any(is_newer)
    }
}

fn worth_watching(store: &mut Store, name: &Name) -> Result<Vec<KeptMatch<Name>>, StoreError> {
    let all = store.matches_of(name)?.into_iter();
    Ok(all.filter(|it| it.forfeit.is_none()).take(TV_MATCHES_EACH).collect())
}

/// One terminal's `tv`.
pub struct Tv {
    hall: Arc<Hall>,
    /// The name is the one that was asked for.
    followed: Option<(PlayerRef, Name)>,
    programme: Option<Programme>,
    /// Those shown, of the matches that are still in the programme.
    seen: Vec<MatchId>,
    scenes: VecDeque<(Scene, f64)>,
    due_at: Instant,
    /// When to say again that there is nothing, which also finds a client that has gone.
    remind_at: Instant,
}

impl Tv {
    pub fn new(hall: Arc<Hall>, followed: Option<(PlayerRef, Name)>) -> Self {
        let (now, (programme, seen, scenes)) = (Instant::now(), Default::default());
        Self { hall, followed, programme, seen, scenes, due_at: now, remind_at: now }
    }

    /// Safe to cancel.
    pub async fn next(&mut self) -> Scene {
        loop {
            sleep_until(self.due_at).await;
            // The match that is on may show a name that the admin has taken away.
            if self.programme.as_ref().is_some_and(|it| it.renamings != self.hall.renamings()) {
                self.scenes.clear();
            }
            if let Some((scene, pause)) = self.scenes.pop_front() {
                self.due_at = Instant::now() + PAUSE.mul_f64(pause);
                return scene;
            }
            // A read that is cancelled is not begun again at once.
            self.due_at = Instant::now() + TV_LOOK_GAP;
            let offered = self.current_programme().await.matches;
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

    async fn current_programme(&mut self) -> Programme {
        // A name with nothing stored is forgotten when it hangs up, and comes back as a new player.
        if let Some((player, name)) = &self.followed
            && self.hall.accounts.name_of(*player).is_none()
            && let Some(returned) = self.hall.accounts.find(name)
        {
            self.followed = Some(returned);
        }
        let programme = match (&self.programme, self.followed.as_ref().map(|(player, _)| *player)) {
            (Some(known), followed) if !self.hall.is_outdated(known, followed) => known.clone(),
            (_, Some(player)) => self.hall.matches_to_follow(player).await,
            (_, None) => self.hall.recent_matches().await,
        };
        self.programme.insert(programme).clone()
    }
}
