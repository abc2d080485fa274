//! Players, their records and their ranks, in memory.
//!
//! A round only updates a record and marks it stale. The boards catch up when one is read, so a
//! bot that plays a thousand rounds between two looks is re-ranked once.

mod board;
mod index;
mod players;
mod ranking;
mod record;
mod scored_round;
#[cfg(test)]
mod tests;

use std::ops::Range;

use hashbrown::HashMap;

use crate::game::GameId;
use crate::limits::STALE_RECORDS;
use crate::name::Name;
pub use board::{Board, League, Order, Place, Query, Row, Score, game_word};
use index::{Entry, Index};
use players::Slot;
pub use players::{Player, PlayerId, PlayerRef, Players};
pub use record::{Career, Kind, NEGLIGIBLE, Record};
pub use scored_round::ScoredRound;

/// Rows that `rank` shows on each side of the player.
const NEIGHBOURS: usize = 2;

/// One player's records. Most players have few, so only those that exist take room.
#[derive(Debug, Default)]
struct Sheet(Box<[(Kind, GameId, Record)]>);

impl Sheet {
    fn kinds(&self) -> impl Iterator<Item = Kind> {
        Kind::ALL.into_iter().filter(|kind| self.0.iter().any(|line| line.0 == *kind))
    }

    fn career(&self, kind: Kind) -> Career {
        let mut career = Career::default();
        for (_, game, record) in self.0.iter().filter(|line| line.0 == kind) {
            *career.record_mut(*game) = *record;
        }
        career
    }

    fn record_mut(&mut self, kind: Kind, game: GameId) -> &mut Record {
        let found = self.0.iter().position(|line| (line.0, line.1) == (kind, game));
        let at = found.unwrap_or_else(|| {
            self.0 = self.0.iter().copied().chain([(kind, game, Record::default())]).collect();
            self.0.len() - 1
        });
        &mut self.0[at].2
    }
}

#[derive(Debug, Default)]
pub struct Leaderboard {
    players: Players,
    /// By slot.
    sheets: Vec<Sheet>,
    index: Index,
    /// Careers that have changed, as the index last saw them.
    stale: HashMap<(Slot, Kind), Career>,
    revision: u64,
}

/// Fills a leaderboard from the store, and ranks it once at the end.
pub struct Loader(Leaderboard);

impl Loader {
    pub fn with_room(players: usize) -> Self {
        let (players, sheets) = (Players::with_room(players), Vec::with_capacity(players));
        Self(Leaderboard { players, sheets, ..Leaderboard::default() })
    }

    pub fn player(&mut self, id: PlayerId, name: Name, secret: Option<Box<str>>) {
        let player = self.0.insert(name);
        self.0.update(player, id, secret);
    }

    pub fn record(&mut self, id: PlayerId, kind: Kind, game: GameId, record: Record) {
        if let Some(player) = self.0.players.find_id(id) {
            *self.0.sheets[player.slot as usize].record_mut(kind, game) = record;
        }
    }

    pub fn finish(self) -> Leaderboard {
        let mut board = self.0;
        let mut slots: Vec<Slot> = (0..board.sheets.len() as Slot).collect();
        slots.sort_by_cached_key(|slot| board.players.name(*slot).key());
        board.index = Index::build(slots.into_iter().flat_map(|slot| {
            let sheet = &board.sheets[slot as usize];
            sheet.kinds().map(move |kind| (slot, kind, sheet.career(kind)))
        }));
        board
    }
}

impl Leaderboard {
    pub fn players(&self) -> &Players {
        &self.players
    }

    /// Changes whenever a board may have.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Adds a name that is not known yet.
    pub fn insert(&mut self, name: Name) -> PlayerRef {
        let player = self.players.insert(name);
        if player.slot as usize == self.sheets.len() {
            self.sheets.push(Sheet::default());
        }
        player
    }

    /// Takes on what the store holds for the player.
    pub fn update(&mut self, player: PlayerRef, id: PlayerId, secret: Option<Box<str>>) {
        if self.players.get(player).is_some() {
            self.players.update(player.slot, id, secret);
        }
    }

    pub fn remove(&mut self, player: PlayerRef) {
        if self.players.get(player).is_some() {
            self.take_sheet(player.slot);
            self.players.remove(player.slot);
        }
    }

    /// Names break ties, so the player is taken off the boards and put back.
    pub fn rename(&mut self, player: PlayerRef, name: Name) {
        if self.players.get(player).is_some() {
            let sheet = self.take_sheet(player.slot);
            self.players.rename(player.slot, name);
            self.sheets[player.slot as usize] = sheet;
            self.stale.extend(Kind::ALL.map(|kind| ((player.slot, kind), Career::default())));
        }
    }

    /// Empties every board, and keeps the players.
    pub fn clear_records(&mut self) {
        self.sheets.fill_with(Sheet::default);
        (self.index, self.stale) = Default::default();
        self.revision += 1;
    }

    /// The record to change, unless the player is gone.
    pub fn record_mut(
        &mut self,
        player: PlayerRef,
        kind: Kind,
        game: GameId,
    ) -> Option<&mut Record> {
        self.players.get(player)?;
        if self.stale.len() >= STALE_RECORDS {
            self.catch_up();
        }
        self.revision += 1;
        let sheet = &mut self.sheets[player.slot as usize];
        self.stale.entry((player.slot, kind)).or_insert_with(|| sheet.career(kind));
        Some(sheet.record_mut(kind, game))
    }

    pub fn career(&self, player: PlayerRef, kind: Kind) -> Career {
        let sheet = self.players.get(player).map(|_| &self.sheets[player.slot as usize]);
        sheet.map(|sheet| sheet.career(kind)).unwrap_or_default()
    }

    pub fn top(&mut self, query: Query) -> Board {
        self.catch_up();
        let mut entries = self.merged(query, |_| 0..query.rows);
        entries.truncate(query.rows);
        self.board(query, &entries)
    }

    pub fn place(&mut self, query: Query, player: PlayerRef, kind: Kind) -> Place {
        if !query.league.kinds().contains(&kind) {
            return Place::OtherLeague;
        }
        self.catch_up();
        match query.order.score(&self.career(player, kind), query.game) {
            Ok(score) => {
                let rank = self.rank(query, score.units);
                Place::Ranked(self.row(query, rank, player.slot, kind, score.units))
            }
            Err(rounds) => Place::Needs(rounds),
        }
    }

    /// The player's row among its neighbours, if it is on the board.
    pub fn around(&mut self, query: Query, player: PlayerRef, kind: Kind) -> Option<Board> {
        self.catch_up();
        let own = Entry::of(player.slot, &self.career(player, kind), query.game, query.order)?;
        let entries = self.merged(query, |ranking| {
            let at = ranking.count(&|entry| entry.compare(&own, &self.players).is_lt());
            at.saturating_sub(NEIGHBOURS)..at + NEIGHBOURS + 1
        });
        let at = entries.iter().position(|entry| *entry == (own, kind))?;
        let shown = at.saturating_sub(NEIGHBOURS)..entries.len().min(at + NEIGHBOURS + 1);
        Some(self.board(query, &entries[shown]))
    }

    fn catch_up(&mut self) {
        for ((slot, kind), old) in self.stale.drain() {
            let new = self.sheets[slot as usize].career(kind);
            self.index.shift(slot, kind, &old, &new, &self.players);
        }
    }

    /// Takes a player's records off the boards.
    fn take_sheet(&mut self, slot: Slot) -> Sheet {
        let sheet = std::mem::take(&mut self.sheets[slot as usize]);
        if !sheet.0.is_empty() {
            self.revision += 1;
            for kind in Kind::ALL {
                let ranked = self.stale.remove(&(slot, kind)).unwrap_or(sheet.career(kind));
                self.index.shift(slot, kind, &ranked, &Career::default(), &self.players);
            }
        }
        sheet
    }

    fn rankings(&self, query: Query) -> impl Iterator<Item = (Kind, &ranking::Ranking<Entry>)> {
        let kinds = query.league.kinds().iter();
        kinds.map(move |kind| (*kind, self.index.ranking(query.game, query.order, *kind)))
    }

    /// A stretch of each ranking in the league, in one order.
    fn merged(
        &self,
        query: Query,
        stretch: impl Fn(&ranking::Ranking<Entry>) -> Range<usize>,
    ) -> Vec<(Entry, Kind)> {
        let mut merged = Vec::new();
        for (kind, ranking) in self.rankings(query) {
            let mut entries = Vec::new();
            ranking.copy(stretch(ranking), &mut entries);
            merged.extend(entries.into_iter().map(|entry| (entry, kind)));
        }
        merged.sort_by(|a, b| a.0.compare(&b.0, &self.players));
        merged
    }

    fn rank(&self, query: Query, score: i64) -> usize {
        let better = |entry: &Entry| entry.score > score;
        1 + self.rankings(query).map(|(_, ranking)| ranking.count(&better)).sum::<usize>()
    }

    fn row(&self, query: Query, rank: usize, slot: Slot, kind: Kind, units: i64) -> Row {
        Row {
            rank,
            name: self.players.name(slot).clone(),
            kind,
            record: self.sheets[slot as usize].career(kind).record(query.game),
            score: Score { units, order: query.order },
        }
    }

    fn board(&self, query: Query, entries: &[(Entry, Kind)]) -> Board {
        let mut rows = Vec::with_capacity(entries.len());
        for tied in entries.chunk_by(|a, b| a.0.score == b.0.score) {
            let rank = self.rank(query, tied[0].0.score);
            rows.extend(
                tied.iter().map(|(it, kind)| self.row(query, rank, it.slot, *kind, it.score)),
            );
        }
        Board {
            table: None,
            query,
            players: self.rankings(query).map(|(_, it)| it.len()).sum(),
            rows,
        }
    }
}
