//! Records and ranks, in memory.
//!
//! A round only updates a record and marks it stale. The boards catch up when one is read, so a
//! bot that plays a thousand rounds between two looks is re-ranked once.

mod board;
mod loader;
mod member;
mod paging;
mod prospect;
mod ranking;
mod rankings;
mod rating;
mod record;
mod scored_round;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::ops::Range;

use crate::engine::GameId;
use crate::limits::STALE_RECORDS;
use crate::player::{Kind, Name, PlayerIndex, PlayerRef};
pub use board::{Board, Conduct, Lead, League, Order, Place, Query, Row, Score, game_word};
pub use loader::Loader;
use member::{Member, Records};
pub use paging::{BoardPage, Qualifier, Selection};
pub use prospect::Prospect;
use ranking::Ranking;
use rankings::{Entry, Rankings};
pub use rating::{RatedPlayer, Rating};
pub use record::{Career, NEGLIGIBLE, Played, Record};
pub use scored_round::ScoredRound;

/// Rows that `rank` shows on each side of the player.
const NEIGHBOURS: usize = 2;
const LEADING_BOTS: usize = 2;

#[derive(Debug, Default)]
pub struct Leaderboard {
    /// Each player is at their index.
    members: Vec<Member>,
    rankings: Rankings,
    /// Careers that have changed, as `rankings` last saw them.
    stale: HashMap<(PlayerIndex, Kind), Career>,
    revision: u64,
}

impl Leaderboard {
    /// Changes whenever a board may have.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Adds a player or renames one. Names break ties, so the records leave the boards and return.
    pub fn set_name(&mut self, player: PlayerRef, name: Name) {
        let index = player.index as usize;
        self.members.resize_with(self.members.len().max(index + 1), Member::vacant);
        let records = self.take(player.index).records;
        if !records.is_empty() {
            self.stale.extend(Kind::ALL.map(|kind| ((player.index, kind), Career::default())));
        }
        self.members[index] = Member { player, name, records };
    }

    pub fn remove(&mut self, player: PlayerRef) {
        if self.member(player).is_some() {
            self.take(player.index);
        }
    }

    /// Empties every board, and keeps the players.
    pub fn clear_records(&mut self) {
        for member in &mut self.members {
            member.records = Records::default();
        }
        (self.rankings, self.stale) = Default::default();
        self.revision += 1;
    }

    /// Does nothing if the player is gone.
    pub fn change_record(
        &mut self,
        player: PlayerRef,
        kind: Kind,
        game: GameId,
        change: impl FnOnce(&mut Record),
    ) {
        if self.member(player).is_none() {
            return;
        }
        if self.stale.len() >= STALE_RECORDS {
            self.catch_up();
        }
        self.revision += 1;
        let records = &mut self.members[player.index as usize].records;
        self.stale.entry((player.index, kind)).or_insert_with(|| records.career(kind));
        change(records.get_mut(kind, game));
    }

    pub fn rating(&self, player: PlayerRef, kind: Kind, game: GameId) -> Rating {
        self.member(player).map(|it| it.records.get(kind, game).rating).unwrap_or_default()
    }

    pub fn career(&self, player: PlayerRef, kind: Kind) -> Career {
        self.member(player).map(|member| member.records.career(kind)).unwrap_or_default()
    }

    pub fn top(&mut self, query: Query) -> Board {
        self.catch_up();
        self.board(query, &self.stretch(query, 0, query.rows))
    }

    pub fn place(&mut self, query: Query, player: PlayerRef, kind: Kind) -> Place {
        if !query.league.kinds().contains(&kind) {
            return Place::OtherLeague;
        }
        self.catch_up();
        match query.order.score(&self.career(player, kind), query.game) {
            Ok(score) => {
                let rank = self.rank(query, score.units);
                Place::Ranked(self.row(query, rank, player.index, kind, score.units))
            }
            Err(rounds) => Place::Needs(rounds),
        }
    }

    /// The player's row among its neighbours, if it is on the board.
    pub fn around(&mut self, query: Query, player: PlayerRef, kind: Kind) -> Option<Board> {
        self.catch_up();
        let own = Entry::of(player.index, &self.career(player, kind), query.game, query.order)?;
        let entries = self.merged(query, |_, ranking| {
            let at = ranking.count(&|entry| entry.compare(&own, &self.members).is_lt());
            at.saturating_sub(NEIGHBOURS)..at + NEIGHBOURS + 1
        });
        let at = entries.iter().position(|entry| *entry == (own, kind))?;
        let shown = at.saturating_sub(NEIGHBOURS)..entries.len().min(at + NEIGHBOURS + 1);
        Some(self.board(query, &entries[shown]))
    }

    fn catch_up(&mut self) {
        for ((index, kind), old) in self.stale.drain() {
            let new = self.members[index as usize].records.career(kind);
            self.rankings.shift(index, kind, &old, &new, &self.members);
        }
    }

    /// Takes a player's records off the boards.
    fn take(&mut self, index: PlayerIndex) -> Member {
        let member = &self.members[index as usize];
        if !member.records.is_empty() {
            self.revision += 1;
            for kind in Kind::ALL {
                let ranked =
                    self.stale.remove(&(index, kind)).unwrap_or(member.records.career(kind));
                self.rankings.shift(index, kind, &ranked, &Career::default(), &self.members);
            }
        }
        std::mem::replace(&mut self.members[index as usize], Member::vacant())
    }

    fn member(&self, player: PlayerRef) -> Option<&Member> {
        self.members.get(player.index as usize).filter(|member| member.player == player)
    }

    fn of_league(&self, query: Query) -> impl Iterator<Item = (Kind, &Ranking<Entry>)> {
        let kinds = query.league.kinds().iter();
        kinds.map(move |kind| (*kind, self.rankings.ranking(query.game, query.order, *kind)))
    }

    /// A stretch of each ranking in the league, in one order.
    fn merged(
        &self,
        query: Query,
        stretch: impl Fn(Kind, &Ranking<Entry>) -> Range<usize>,
    ) -> Vec<(Entry, Kind)> {
        let mut merged = Vec::new();
        for (kind, ranking) in self.of_league(query) {
            let mut entries = Vec::new();
            ranking.copy(stretch(kind, ranking), &mut entries);
            merged.extend(entries.into_iter().map(|entry| (entry, kind)));
        }
        merged.sort_by(|a, b| a.0.compare(&b.0, &self.members));
        merged
    }

    fn rank(&self, query: Query, score: i64) -> usize {
        let better = |entry: &Entry| entry.score > score;
        1 + self.of_league(query).map(|(_, ranking)| ranking.count(&better)).sum::<usize>()
    }

    fn row(&self, query: Query, rank: usize, index: PlayerIndex, kind: Kind, units: i64) -> Row {
        let Member { name, records, .. } = &self.members[index as usize];
        let record = records.career(kind).record(query.game);
        let score = Score { units, order: query.order };
        Row { rank, name: name.clone(), kind, record, score, conduct: None }
    }

    fn board(&self, query: Query, entries: &[(Entry, Kind)]) -> Board {
        let mut rows = Vec::with_capacity(entries.len());
        for tied in entries.chunk_by(|a, b| a.0.score == b.0.score) {
            let rank = self.rank(query, tied[0].0.score);
            rows.extend(
                tied.iter().map(|(it, kind)| self.row(query, rank, it.index, *kind, it.score)),
            );
        }
        let players = self.of_league(query).map(|(_, it)| it.len()).sum();
        let named = if query.is_plain && query.league == League::Humans { LEADING_BOTS } else { 0 };
        let bots = self.stretch(Query { league: League::Bots, ..query }, 0, named);
        let leading_bots =
            bots.iter().map(|(bot, _)| self.members[bot.index as usize].name.clone()).collect();
        Board { table: None, query, players, rows, lead: None, leading_bots }
    }
}
