//! The order of every board.

use std::cmp::Ordering;

use super::board::Order;
use super::member::Member;
use super::ranking::Ranking;
use super::record::Career;
use crate::engine::GameId;
use crate::player::{Kind, PlayerIndex};

const SCOPES: usize = GameId::ALL.len() + 1;

/// One record's position on one board. Small, since a million players make six million of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub score: i64,
    tie: u32,
    pub index: PlayerIndex,
}

impl Entry {
    pub fn of(
        index: PlayerIndex,
        career: &Career,
        game: Option<GameId>,
        order: Order,
    ) -> Option<Self> {
        let score = order.score(career, game).ok()?.units;
        Some(Self { score, tie: order.tie_break(career.record(game).rounds), index })
    }

    pub fn compare(&self, other: &Self, members: &[Member]) -> Ordering {
        let by_name = || members[self.index as usize].name.cmp(&members[other.index as usize].name);
        other.score.cmp(&self.score).then(self.tie.cmp(&other.tie)).then_with(by_name)
    }
}

/// A ranking for each order, game and kind. The `everyone` league merges two when it is read.
#[derive(Debug, Default)]
pub struct Rankings([[[Ranking<Entry>; Kind::ALL.len()]; SCOPES]; Order::ALL.len()]);

fn scope(game: Option<GameId>) -> usize {
    game.map_or(SCOPES - 1, |game| game as usize)
}

/// The first eight bytes as a number, which sorts as the text does and is quicker to compare.
fn leading_bytes(text: &str) -> u64 {
    u64::from_be_bytes(std::array::from_fn(|at| text.as_bytes().get(at).copied().unwrap_or(0)))
}

impl Rankings {
    /// Ranks everybody at once.
    pub fn build(members: &[Member]) -> Self {
        let mut by_name: Vec<PlayerIndex> = (0..members.len() as PlayerIndex).collect();
        by_name.sort_by_cached_key(|index| {
            let key = members[*index as usize].name.key();
            (leading_bytes(&key), key)
        });
        let mut places = vec![0; members.len()];
        for (index, place) in by_name.iter().zip(0..) {
            places[*index as usize] = place;
        }

        // Until a list is sorted, `Entry::index` holds the name's place in `by_name`, so that the
        // sort compares only numbers.
        let rank = |order: Order| {
            let mut lists = <[[Vec<Entry>; Kind::ALL.len()]; SCOPES]>::default();
            for (Member { records, .. }, place) in members.iter().zip(&places) {
                for kind in records.kinds() {
                    let career = records.career(kind);
                    for game in career.scopes() {
                        lists[scope(game)][kind as usize]
                            .extend(Entry::of(*place, &career, game, order));
                    }
                }
            }
            let sorted = |mut list: Vec<Entry>| {
                list.sort_unstable_by_key(|it| {
                    i128::from(!it.score) << 64 | i128::from(it.tie) << 32 | i128::from(it.index)
                });
                for entry in &mut list {
                    entry.index = by_name[entry.index as usize];
                }
                Ranking::from_sorted(&list)
            };
            lists.map(|kinds| kinds.map(sorted))
        };
        Self(std::thread::scope(|threads| {
            let work = Order::ALL.map(|order| threads.spawn(move || rank(order)));
            work.map(|thread| thread.join().expect("ranking does not panic"))
        }))
    }

    pub fn ranking(&self, game: Option<GameId>, order: Order, kind: Kind) -> &Ranking<Entry> {
        &self.0[order as usize][scope(game)][kind as usize]
    }

    /// Moves a career from where `old` stood to where `new` belongs, on every board.
    pub fn shift(
        &mut self,
        index: PlayerIndex,
        kind: Kind,
        old: &Career,
        new: &Career,
        members: &[Member],
    ) {
        let changed =
            GameId::ALL.into_iter().map(Some).filter(|it| old.record(*it) != new.record(*it));
        for (game, order) in changed.chain([None]).flat_map(|game| Order::ALL.map(|it| (game, it)))
        {
            let [old, new] = [old, new].map(|career| Entry::of(index, career, game, order));
            if old == new {
                continue;
            }
            let ranking = &mut self.0[order as usize][scope(game)][kind as usize];
            if let Some(old) = old {
                ranking.remove(&|entry| entry.compare(&old, members).is_lt());
            }
            if let Some(new) = new {
                ranking.insert(new, &|entry| entry.compare(&new, members).is_lt());
            }
        }
    }
}
