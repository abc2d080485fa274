//! The order of every board.

use std::cmp::Ordering;

use super::board::Order;
use super::kind::Kind;
use super::member::Member;
use super::ranking::Ranking;
use super::record::Career;
use crate::account::Slot;
use crate::game::GameId;

const SCOPES: usize = GameId::ALL.len() + 1;

/// One record's position on one board. Packed, since a million players make six million of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(Rust, packed(4))]
pub struct Entry {
    pub score: i64,
    tie: i64,
    pub slot: Slot,
}

impl Entry {
    pub fn of(slot: Slot, career: &Career, game: Option<GameId>, order: Order) -> Option<Self> {
        let score = order.score(career, game).ok()?.units;
        Some(Self { score, tie: order.tie_break(career.record(game).rounds), slot })
    }

    fn by_numbers(&self) -> (std::cmp::Reverse<i64>, i64) {
        (std::cmp::Reverse(self.score), self.tie)
    }

    pub fn compare(&self, other: &Self, members: &[Member]) -> Ordering {
        let by_name = || members[self.slot as usize].name.cmp(&members[other.slot as usize].name);
        self.by_numbers().cmp(&other.by_numbers()).then_with(by_name)
    }
}

/// A ranking for each game, order and kind. The `everyone` league merges two when it is read.
#[derive(Debug, Default)]
pub struct Index([[[Ranking<Entry>; Kind::ALL.len()]; Order::ALL.len()]; SCOPES]);

fn scope(game: Option<GameId>) -> usize {
    game.map_or(SCOPES - 1, |game| game as usize)
}

fn scopes() -> impl Iterator<Item = Option<GameId>> {
    GameId::ALL.into_iter().map(Some).chain([None])
}

impl Index {
    /// Ranks many careers at once. They come in the order of their names, which stable sorts keep.
    pub fn build(careers: impl Iterator<Item = (Slot, Kind, Career)>) -> Self {
        let mut lists = <[[[Vec<Entry>; Kind::ALL.len()]; Order::ALL.len()]; SCOPES]>::default();
        for (slot, kind, career) in careers {
            for game in career.scopes() {
                for order in Order::ALL {
                    let list = &mut lists[scope(game)][order as usize][kind as usize];
                    list.extend(Entry::of(slot, &career, game, order));
                }
            }
        }
        std::thread::scope(|threads| {
            for lists in &mut lists {
                threads.spawn(|| {
                    lists
                        .as_flattened_mut()
                        .iter_mut()
                        .for_each(|list| list.sort_by_key(Entry::by_numbers))
                });
            }
        });
        Self(lists.map(|orders| orders.map(|kinds| kinds.map(|list| Ranking::from_sorted(&list)))))
    }

    pub fn ranking(&self, game: Option<GameId>, order: Order, kind: Kind) -> &Ranking<Entry> {
        &self.0[scope(game)][order as usize][kind as usize]
    }

    /// Moves a career from where `old` stood to where `new` belongs, on every board.
    pub fn shift(
        &mut self,
        slot: Slot,
        kind: Kind,
        old: &Career,
        new: &Career,
        members: &[Member],
    ) {
        let has_changed =
            |game: &Option<GameId>| game.is_none() || old.record(*game) != new.record(*game);
        for (game, order) in
            scopes().filter(has_changed).flat_map(|game| Order::ALL.map(|it| (game, it)))
        {
            let [old, new] = [old, new].map(|career| Entry::of(slot, career, game, order));
            if old == new {
                continue;
            }
            let ranking = &mut self.0[scope(game)][order as usize][kind as usize];
            if let Some(old) = old {
                ranking.remove(&|entry| entry.compare(&old, members).is_lt());
            }
            if let Some(new) = new {
                ranking.insert(new, &|entry| entry.compare(&new, members).is_lt());
            }
        }
    }
}
