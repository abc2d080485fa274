//! Rounds that are committed, and not in the `records` table yet.
//!
//! In SQLite, a commit appends its whole batch to the journal as one row, which costs about the same
//! for one player or a thousand. The journal is folded into the records before each sync, and its
//! matches are filed from the [backlog](super::backlog).

use super::backlog::ByOwner;
use super::delta::{Additions, Delta, StoredGame, Sums};
use super::error::{Result, StoreError};
use super::records::read_kind;
use super::sql::{Database, values};
use super::version;
use super::{matches, tallies};
use crate::play::leaderboard::{Rating, Record};
use crate::play::replay;
use crate::player::PlayerId;

/// Stored with each batch. A change to [`Packed`] takes a new number, and [`fold`] must go on
/// reading the old ones: a killed server of any release may have left them.
const ENCODING: i64 = 2;

/// A delta in postcard's encoding.
///
/// A commit pays for each page that it fills, so the kind and game are left out where they are
/// those of the delta before, and the costs where they are 0.
type Packed<'a> = (PlayerId, Option<(&'a str, &'a str)>, u64, u64, u64, i64, u64, Option<[f64; 2]>);

/// Follows each [`Packed`] from encoding 2 on, and is left out where it is 0.
type PackedRating = Option<Rating>;

fn pack(deltas: &[Delta]) -> postcard::Result<Vec<u8>> {
    let (mut batch, mut last) = (Vec::with_capacity(deltas.len() * 16), None);
    for &Delta { player, kind, game, record } in deltas {
        let Record { rounds, wins, losses, chips, judged, recent_cost, total_cost, rating } =
            record;
        let words = (last != Some((kind, game))).then(|| (kind.word(), game.word()));
        last = Some((kind, game));
        let costs = Some([recent_cost, total_cost]).filter(|costs| *costs != [0.0; 2]);
        let packed: Packed<'_> = (player, words, rounds, wins, losses, chips, judged, costs);
        let rating: PackedRating = (rating.matches > 0).then_some(rating);
        batch = postcard::to_extend(&(packed, rating), batch)?;
    }
    Ok(batch)
}

fn unpack(encoding: i64, mut batch: &[u8], mut each: impl FnMut(Delta<StoredGame>)) -> Result<()> {
    let mut last = None;
    while !batch.is_empty() {
        let packed: Packed<'_>;
        (packed, batch) = postcard::take_from_bytes(batch).map_err(StoreError::damaged)?;
        let mut rating: PackedRating = None;
        if encoding >= 2 {
            (rating, batch) = postcard::take_from_bytes(batch).map_err(StoreError::damaged)?;
        }
        let rating = rating.unwrap_or_default();
        let (player, words, rounds, wins, losses, chips, judged, costs) = packed;
        if let Some((kind, game)) = words {
            last = Some((read_kind(kind)?, StoredGame::parse(game)));
        }
        let (kind, game) =
            last.clone().ok_or_else(|| StoreError::damaged("a round has no game"))?;
        let [recent_cost, total_cost] = costs.unwrap_or_default();
        let record =
            Record { rounds, wins, losses, chips, judged, recent_cost, total_cost, rating };
        each(Delta { player, kind, game, record });
    }
    Ok(())
}

pub fn append(db: &mut dyn Database, additions: &Additions) -> Result<()> {
    let batch = pack(&additions.deltas).map_err(StoreError::damaged)?;
    let matches = join(additions.matches.all().map(replay::pack).collect())?;
    let tallies = tallies::cell(&additions.tallies)?;
    let values = values![ENCODING, batch.as_slice(), matches.as_deref(), tallies.as_deref()];
    let append = "INSERT INTO journal (encoding, batch, matches, tallies) VALUES ($1, $2, $3, $4)";
    db.execute(append, values).map(drop)
}

/// Packed matches as one cell.
fn join(matches: Vec<Vec<u8>>) -> Result<Option<Vec<u8>>> {
    let cell = (!matches.is_empty()).then(|| postcard::to_extend(&matches, Vec::new()));
    cell.transpose().map_err(StoreError::damaged)
}

/// Empties the journal into the records and the kept matches. It needs a write transaction.
pub fn fold(db: &mut dyn Database) -> Result<()> {
    let mut unfiled = ByOwner::default();
    // A damaged match is skipped: its replay is lost, and nothing else.
    db.query("SELECT matches FROM journal WHERE matches IS NOT NULL", &[], &mut |row| {
        let packed: Option<Vec<&[u8]>> =
            row.blob(0).ok().and_then(|it| postcard::from_bytes(it).ok());
        unfiled.add(packed.into_iter().flatten().flat_map(replay::unpack));
        Ok(())
    })?;
    matches::add(db, &unfiled)?;
    fold_rounds(db)
}

/// Empties the journal into the records and the versions, and drops its matches.
fn fold_rounds(db: &mut dyn Database) -> Result<()> {
    let mut sums = Sums::new();
    db.query("SELECT encoding, batch, id FROM journal ORDER BY id", &[], &mut |row| {
        let (encoding, id) = (row.int(0)?, row.int(2)?);
        if !(1..=ENCODING).contains(&encoding) {
            let words = format!("its journal has encoding {encoding}; upgrade dicehall");
            return Err(StoreError::new(words));
        }
        let add = |it: Delta<StoredGame>| {
            sums.entry((it.player, it.kind, it.game)).or_default().add(&it.record);
        };
        row.blob(1).and_then(|batch| unpack(encoding, batch, add)).map_err(|_| {
            StoreError::new(format!(
                "a row of its journal is damaged; restore a backup, or give up that row's rounds \
                 with: DELETE FROM journal WHERE id = {id}"
            ))
        })
    })?;
    db.add_records(&sums)?;
    let mut sums = tallies::Sums::default();
    sums.add_journal(db, None)?;
    tallies::add(db, sums)?;
    db.execute("DELETE FROM journal", &[]).map(drop)
}

/// As [`fold`], in a transaction of its own. It writes nothing if the journal is empty.
pub fn flush(db: &mut dyn Database) -> Result<()> {
    if is_empty(db)? { Ok(()) } else { version::locked(db, fold) }
}

/// As [`flush`], for a server that files the matches itself. Those that are `unfiled` stay behind.
pub fn flush_rounds(db: &mut dyn Database, unfiled: Vec<Vec<u8>>) -> Result<()> {
    if is_empty(db)? {
        return Ok(());
    }
    version::locked(db, |db| {
        fold_rounds(db)?;
        let Some(matches) = join(unfiled)? else { return Ok(()) };
        let keep = "INSERT INTO journal (encoding, batch, matches) VALUES ($1, x'', $2)";
        db.execute(keep, values![ENCODING, matches.as_slice()]).map(drop)
    })
}

fn is_empty(db: &mut dyn Database) -> Result<bool> {
    Ok(db.int("SELECT count(*) FROM (SELECT 1 FROM journal LIMIT 1) AS first", &[])? == 0)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::engine::GameId;
    use crate::player::Kind;

    fn delta() -> impl Strategy<Value = Delta> {
        let cost = || prop_oneof![Just(0.0), 0.0..9.0];
        let key = (1..i64::MAX, select(&Kind::ALL), select(&GameId::ALL));
        let numbers = (any::<[u64; 4]>(), any::<i64>(), [cost(), cost()]);
        (key, numbers).prop_map(|((player, kind, game), (counts, chips, costs))| {
            let ([rounds, wins, losses, judged], [recent_cost, total_cost]) = (counts, costs);
            let matches = rounds as u32 % 3;
            let gain = matches as i32 * i32::from(wins as i16);
            let rating = Rating { matches, gain, certainty: -(matches as i32) };
            let record =
                Record { rounds, wins, losses, chips, judged, recent_cost, total_cost, rating };
            Delta { player: PlayerId::new(player).unwrap(), kind, game, record }
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_batch_reads_back_as_it_was_written(deltas in prop::collection::vec(delta(), 0..20)) {
            let mut read = Vec::new();
            unpack(ENCODING, &pack(&deltas).unwrap(), |Delta { player, kind, game, record }| {
                read.push(Delta { player, kind, game: game.known().unwrap(), record });
            }).unwrap();
            prop_assert_eq!(read, deltas);
        }
    }
}
