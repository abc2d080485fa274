//! Rounds on their way into the `records` table, and records on their way out.
//!
//! In SQLite, a commit appends its whole batch to the journal as one row, which costs about the same
//! for one player or a thousand. The journal is folded into the records at each sync.

use std::collections::BTreeMap;

use super::StoreError;
use super::players::read_id;
use super::sql::{Database, Result, Row, values};
use crate::game::GameId;
use crate::leaderboard::{Kind, PlayerId, Record};

/// What [`read`] expects.
pub const COLUMNS: &str =
    "player, kind, game, rounds, wins, losses, chips, judged, recent_cost, total_cost";

/// Rounds of one player, kind and game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Delta {
    pub player: PlayerId,
    pub kind: Kind,
    pub game: GameId,
    pub record: Record,
}

impl Delta {
    pub(super) fn add_to(&self, sums: &mut Sums) {
        sums.entry((self.player, self.kind, self.game)).or_default().add(&self.record);
    }
}

/// A delta in the journal: [`COLUMNS`] in postcard's encoding. This is part of the format.
///
/// A commit pays for each page that it fills, so the kind and game are left out where they are
/// those of the delta before, and the costs where they are 0.
type Packed<'a> = (PlayerId, Option<(&'a str, &'a str)>, u64, u64, u64, i64, u64, Option<[f64; 2]>);

pub fn read(row: &dyn Row) -> Result<Delta> {
    let record = Record {
        rounds: row.count(3)?,
        wins: row.count(4)?,
        losses: row.count(5)?,
        chips: row.int(6)?,
        judged: row.count(7)?,
        recent_cost: row.real(8)?,
        total_cost: row.real(9)?,
    };
    let (kind, game) = (read_kind(row.text(1)?)?, read_game(row.text(2)?)?);
    Ok(Delta { player: read_id(row, 0)?, kind, game, record })
}

pub fn read_kind(word: &str) -> Result<Kind> {
    Kind::parse(word).ok_or_else(|| StoreError::damaged("a kind is unknown"))
}

pub fn read_game(word: &str) -> Result<GameId> {
    GameId::parse(word).ok_or_else(|| StoreError::damaged("a game is unknown"))
}

fn pack(deltas: &[Delta]) -> postcard::Result<Vec<u8>> {
    let (mut batch, mut last) = (Vec::with_capacity(deltas.len() * 16), None);
    for &Delta { player, kind, game, record } in deltas {
        let Record { rounds, wins, losses, chips, judged, recent_cost, total_cost } = record;
        let words = (last.replace((kind, game)) != last).then(|| (kind.word(), game.word()));
        let costs = Some([recent_cost, total_cost]).filter(|costs| *costs != [0.0; 2]);
        let packed: Packed<'_> = (player, words, rounds, wins, losses, chips, judged, costs);
        batch = postcard::to_extend(&packed, batch)?;
    }
    Ok(batch)
}

fn unpack(mut batch: &[u8], mut each: impl FnMut(Delta)) -> Result<()> {
    let mut last = None;
    while !batch.is_empty() {
        let packed: Packed<'_>;
        (packed, batch) = postcard::take_from_bytes(batch).map_err(StoreError::damaged)?;
        let (player, words, rounds, wins, losses, chips, judged, costs) = packed;
        if let Some((kind, game)) = words {
            last = Some((read_kind(kind)?, read_game(game)?));
        }
        let (kind, game) = last.ok_or_else(|| StoreError::damaged("a round has no game"))?;
        let [recent_cost, total_cost] = costs.unwrap_or_default();
        let record = Record { rounds, wins, losses, chips, judged, recent_cost, total_cost };
        each(Delta { player, kind, game, record });
    }
    Ok(())
}

/// Appends a batch if the hall is still at `version`, and says whether it was.
pub fn append(db: &mut dyn Database, deltas: &[Delta], version: i64) -> Result<bool> {
    let batch = pack(deltas).map_err(StoreError::damaged)?;
    let append = "INSERT INTO journal (batch) SELECT $1 FROM hall WHERE version = $2";
    Ok(db.execute_at_once(append, values![batch.as_slice(), version])? == 1)
}

/// Empties the journal into the records. It needs a write transaction.
pub fn fold(db: &mut dyn Database) -> Result<()> {
    let sums = in_journal(db)?;
    db.add_records(&sums)?;
    db.execute("DELETE FROM journal", &[]).map(drop)
}

/// Rounds added up by record.
pub type Sums = BTreeMap<(PlayerId, Kind, GameId), Record>;

pub fn in_journal(db: &mut dyn Database) -> Result<Sums> {
    let mut sums = Sums::new();
    db.query("SELECT batch FROM journal ORDER BY id", &[], &mut |row| {
        unpack(row.blob(0)?, |delta| delta.add_to(&mut sums))
    })?;
    Ok(sums)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn delta() -> impl Strategy<Value = Delta> {
        let cost = || prop_oneof![Just(0.0), 0.0..9.0];
        let key = (1..i64::MAX, select(&Kind::ALL), select(&GameId::ALL));
        (key, any::<[u64; 4]>(), any::<i64>(), [cost(), cost()]).prop_map(
            |(
                (player, kind, game),
                [rounds, wins, losses, judged],
                chips,
                [recent_cost, total_cost],
            )| {
                let record =
                    Record { rounds, wins, losses, chips, judged, recent_cost, total_cost };
                Delta { player: PlayerId::new(player).unwrap(), kind, game, record }
            },
        )
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_batch_reads_back_as_it_was_written(deltas in prop::collection::vec(delta(), 0..20)) {
            let mut read = Vec::new();
            unpack(&pack(&deltas).unwrap(), |delta| read.push(delta)).unwrap();
            prop_assert_eq!(read, deltas);
        }
    }
}
