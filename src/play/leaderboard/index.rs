//! The order of every board.

use std::cmp::Ordering;

use super::board::Order;
use super::member::Member;
use super::ranking::Ranking;
use super::record::Career;
use crate::engine::GameId;
use crate::player::{Kind, Slot};

const SCOPES: usize = GameId::ALL.len() + 1;

/// One record's position on one board. Small, since a million players make six million of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]

pub struct Entry {
    pub score: i64,
    tie: u32,
    pub slot: Slot,
}

impl Entry {
    pub fn of(slot: Slot, career: &Career, game: Option<GameId>, order: Order) -> Option<Self> {
        let score = order.score(career, game).ok()?.units;
        Some(Self { score, tie: order.tie_break(career.record(game).rounds), slot })
    }

    fn by_numbers(&self) -> (std::cmp::Reverse<i64>, u32) {
        (std::cmp::Reverse(self.score), self.tie)
    }

    pub fn compare(&self, other: &Self, members: &[Member]) -> Ordering {
        let by_name = || members[self.slot as usize].name.cmp(&members[other.slot as usize].name);
        self.by_numbers().cmp(&other.by_numbers()).then_with(by_name)
    }
}

/// A ranking for each order, game and kind. The `everyone` league merges two when it is read.
#[derive(Debug, Default)]
pub struct Index([[[Ranking<Entry>; Kind::ALL.len()]; SCOPES]; Order::ALL.len()]);

fn scope(game: Option<GameId>) -> usize {
    game.map_or(SCOPES - 1, |game| game as usize)
}

fn scopes() -> impl Iterator<Item = Option<GameId>> {
    GameId::ALL.into_iter().map(Some).chain([None])
}

/// They sort as the text does, and are quicker to compare.
fn leading_bytes(text: &str) -> u64 {
    u64::from_be_bytes(std::array::from_fn(|at| text.as_bytes().get(at).copied().unwrap_or(0)))
}

impl Index {
    /// Ranks everybody at once.
    pub fn build(members: &[Member]) -> Self {
        let mut by_name: Vec<Slot> = (0..members.len() as Slot).collect();
        by_name.sort_by_cached_key(|slot| {
            let key = members[*slot as usize].name.key();
            (leading_bytes(&key), key)
        });
        let mut places = vec![0; members.len()];
        by_name.iter().zip(0..).for_each(|(slot, place)| places[*slot as usize] = place);

        // Until a list is sorted, each entry has its name's place where its slot belongs.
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
                    i128::from(!it.score) << 64 | i128::from(it.tie) << 32 | i128::from(it.slot)
                });
                list.iter_mut().for_each(|it| it.slot = by_name[it.slot as usize]);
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
