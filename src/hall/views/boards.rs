//! The leaderboard, shared.

use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};
use tokio::sync::watch;

use crate::engine::GameId;
use crate::play::leaderboard::{
    Board, BoardPage, Career, Leaderboard, Place, Prospect, Query, Rating, Selection,
};
use crate::player::{Kind, PlayerRef};

/// The player who asks, unless it is a guest.
type Asker = Option<(PlayerRef, Kind)>;

/// Only the store's writer changes the boards.
pub struct Boards {
    leaderboard: Mutex<Leaderboard>,
    season: Mutex<Arc<str>>,
    /// Rises whenever a board may have changed.
    pub(in crate::hall) revision: watch::Sender<u64>,
}

impl Boards {
    pub(in crate::hall) fn new(leaderboard: Leaderboard, season: &str) -> Self {
        Self {
            revision: watch::Sender::new(leaderboard.revision()),
            leaderboard: Mutex::new(leaderboard),
            season: Mutex::new(season.into()),
        }
    }

    pub fn top(&self, query: Query) -> Board {
        self.leaderboard.lock().top(query)
    }

    pub fn page(&self, selection: &Selection, named: Option<PlayerRef>) -> BoardPage {
        self.leaderboard.lock().page(selection, named)
    }

    pub fn season(&self) -> Arc<str> {
        self.season.lock().clone()
    }

    pub(in crate::hall) fn start_season(&self, name: &str) {
        *self.season.lock() = name.into();
        self.change(Leaderboard::clear_records);
    }

    /// A player's row on a board if they are on it, and how many are.
    pub fn place(&self, query: Query, asker: Asker) -> (Place, usize) {
        let (board, place) = self.top_with_place(Query { rows: 0, ..query }, asker);
        (place, board.players)
    }

    pub fn top_with_place(&self, query: Query, asker: Asker) -> (Board, Place) {
        let (mut leaderboard, place) = self.with_place(query, asker);
        (leaderboard.top(query), place)
    }

    /// The rows around the asker, if they are on the board.
    pub fn around(&self, query: Query, asker: Asker) -> (Option<Board>, Place) {
        let (mut leaderboard, place) = self.with_place(query, asker);
        (asker.and_then(|(player, kind)| leaderboard.around(query, player, kind)), place)
    }

    pub fn prospect(&self, person: PlayerRef) -> Option<Prospect> {
        self.leaderboard.lock().prospect(person)
    }

    pub fn careers(&self, player: PlayerRef) -> Box<[Career; Kind::ALL.len()]> {
        let leaderboard = self.leaderboard.lock();
        Box::new(Kind::ALL.map(|kind| leaderboard.career(player, kind)))
    }

    pub(in crate::hall) fn rating(&self, player: PlayerRef, kind: Kind, game: GameId) -> Rating {
        self.leaderboard.lock().rating(player, kind, game)
    }

    pub(in crate::hall) fn change(&self, change: impl FnOnce(&mut Leaderboard)) {
        let leaderboard = &mut self.leaderboard.lock();
        change(leaderboard);
        let now = leaderboard.revision();
        self.revision.send_if_modified(|told| {
            let has_changed = *told != now;
            *told = now;
            has_changed && self.revision.receiver_count() > 0
        });
    }

    fn with_place(&self, query: Query, asker: Asker) -> (MutexGuard<'_, Leaderboard>, Place) {
        let mut leaderboard = self.leaderboard.lock();
        let place =
            asker.map_or(Place::Guest, |(player, kind)| leaderboard.place(query, player, kind));
        (leaderboard, place)
    }
}
