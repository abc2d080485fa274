//! One player's records, packed, so that what they have never played takes no room.

use smallvec::SmallVec;

use super::rating::Rating;
use super::record::{Career, Record};
use crate::engine::GameId;
use crate::player::{Kind, Name, PlayerRef};

/// In postcard's encoding. The costs and the rating are left out where they are 0.
type Packed = (u64, u64, u64, i64, Option<(u64, f64, f64)>, Option<Rating>);
/// More than the longest [`Packed`].
const PACKED_BYTES: usize = 96;

#[derive(Debug)]
pub struct Member {
    pub player: PlayerRef,
    /// Boards show it, and break ties by it.
    pub name: Name,
    pub records: Records,
}

/// For each record: its [`tag`], its length, and its [`Packed`] bytes. One small record needs no heap.
#[derive(Debug, Default)]
pub struct Records(SmallVec<[u8; 16]>);

impl Member {
    pub fn vacant() -> Self {
        Self { player: PlayerRef::NOBODY, name: Name::stored(""), records: Records::default() }
    }
}

impl Records {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn kinds(&self) -> impl Iterator<Item = Kind> {
        Kind::ALL.into_iter().filter(|kind| self.each().any(|(tag, _)| untag(tag).0 == *kind))
    }

    pub fn career(&self, kind: Kind) -> Career {
        let mut career = Career::new(kind);
        for (tag, bytes) in self.each().filter(|it| untag(it.0).0 == kind) {
            *career.record_mut(untag(tag).1) = unpack(&self.0[bytes]);
        }
        career
    }

    pub fn get(&self, kind: Kind, game: GameId) -> Record {
        self.find(kind, game).map(|bytes| unpack(&self.0[bytes])).unwrap_or_default()
    }

    pub fn change(&mut self, kind: Kind, game: GameId, change: impl FnOnce(&mut Record)) {
        let (mut record, mut buffer) = (self.get(kind, game), [0; PACKED_BYTES]);
        change(&mut record);
        let new = pack(&record, &mut buffer);
        match self.find(kind, game) {
            Some(old) if old.len() == new.len() => return self.0[old].copy_from_slice(new),
            Some(old) => drop(self.0.drain(old.start - 2..old.end)),
            None => {}
        }
        self.0.reserve_exact(2 + new.len());
        self.0.extend_from_slice(&[tag(kind, game), new.len() as u8]);
        self.0.extend_from_slice(new);
    }

    fn find(&self, kind: Kind, game: GameId) -> Option<std::ops::Range<usize>> {
        self.each().find(|it| it.0 == tag(kind, game)).map(|it| it.1)
    }

    fn each(&self) -> impl Iterator<Item = (u8, std::ops::Range<usize>)> {
        let mut end = 0;
        std::iter::from_fn(move || {
            let (&[tag, length], start) = (self.0[end..].first_chunk()?, end + 2);
            end = start + usize::from(length);
            Some((tag, start..end))
        })
    }
}

fn tag(kind: Kind, game: GameId) -> u8 {
    const { assert!(GameId::ALL.len() * Kind::ALL.len() <= 256) };
    (game as usize * Kind::ALL.len() + kind as usize) as u8
}

fn untag(tag: u8) -> (Kind, GameId) {
    (Kind::ALL[usize::from(tag) % Kind::ALL.len()], GameId::ALL[usize::from(tag) / Kind::ALL.len()])
}

fn pack<'a>(it: &Record, buffer: &'a mut [u8]) -> &'a [u8] {
    let costs = Some((it.judged, it.recent_cost, it.total_cost)).filter(|it| *it != (0, 0.0, 0.0));
    let rating = Some(it.rating).filter(|it| *it != Rating::default());
    let packed: Packed = (it.rounds, it.wins, it.losses, it.chips, costs, rating);
    postcard::to_slice(&packed, buffer).expect("the buffer holds any record")
}

fn unpack(bytes: &[u8]) -> Record {
    let (rounds, wins, losses, chips, costs, rating): Packed =
        postcard::from_bytes(bytes).expect("`pack` wrote it");
    let (judged, recent_cost, total_cost) = costs.unwrap_or_default();
    let rating = rating.unwrap_or_default();
    Record { rounds, wins, losses, chips, judged, recent_cost, total_cost, rating }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_record_fits_beside_others() {
        let (most, rating) =
            (u64::MAX, Rating { matches: u32::MAX, gain: i32::MIN, certainty: i32::MIN });
        let large = Record {
            rounds: most,
            wins: most,
            losses: most,
            chips: i64::MIN,
            judged: most,
            recent_cost: 0.1,
            total_cost: 0.2,
            rating,
        };
        let (small, mut records) = (Record { rounds: 1, ..Record::default() }, Records::default());
        for (game, record) in [(GameId::Pig, small), (GameId::Guess, small), (GameId::Pig, large)] {
            records.change(Kind::Bot, game, |it| *it = record);
        }
        assert_eq!(
            [GameId::Pig, GameId::Guess].map(|game| records.get(Kind::Bot, game)),
            [large, small]
        );
        assert_eq!(records.career(Kind::Human), Career::new(Kind::Human));
    }
}
