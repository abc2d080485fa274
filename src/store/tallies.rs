//! The `versions` table: a row for each label of a record, with the tally of its matches.
//!
//! A tally is added to its row inside a write transaction, of which there is one at a time. On SQLite
//! it waits in the journal until the next fold, so a reader adds what is there to the rows.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::delta::StoredGame;
use super::error::{Result, StoreError};
use super::sql::{Database, Row, Transaction, execute_rows, query_rows, values};
use super::{Store, exams, players};
use crate::engine::GameId;
use crate::limits::KEPT_VERSIONS;
use crate::play::versions::{Counted, History, Label, Tally, TallyOfRelease3};
use crate::player::{Kind, Name, PlayerId};

/// The first byte of a tally. A change to [`Tally`] takes a new one, and the old must still be read.
const ENCODING: u8 = 2;
const ENCODING_OF_RELEASE_3: u8 = 1;
/// Enough for the tally of one match, so that packing it allocates once.
const USUAL_BYTES: usize = 160;
const IS_RECORDS: &str = "player = $1 AND kind = $2 AND game = $3";

/// In the journal, in postcard's encoding: the player, the kind, the game, the label and the tally.
type Packed<'a> = (PlayerId, &'a str, &'a str, &'a str, &'a [u8]);

type RecordKey = (PlayerId, Kind, StoredGame);

/// Tallies, added up by record and label. One that is damaged is left out, and costs nothing else.
#[derive(Clone, Debug, Default)]
pub struct Sums(BTreeMap<RecordKey, BTreeMap<Label, Tally>>);

impl Sums {
    pub fn count(&mut self, Counted { player, kind, game, label, tally }: Counted) {
        self.add((player, kind, StoredGame::Known(game)), label, &tally);
    }

    fn add(&mut self, record: RecordKey, label: Label, tally: &Tally) {
        self.0.entry(record).or_default().entry(label).or_default().add(tally);
    }

    fn add_packed(&mut self, (player, kind, game, label, tally): Packed<'_>) {
        if let (Some(kind), Some(label), Some(tally)) =
            (Kind::parse(kind), Label::parse(label), unpack(tally))
        {
            self.add((player, kind, StoredGame::parse(game)), label, &tally);
        }
    }

    /// Adds the journal's tallies, or those of one player.
    pub fn add_journal(&mut self, db: &mut dyn Database, only: Option<PlayerId>) -> Result<()> {
        db.query(
            "SELECT tallies FROM journal WHERE tallies IS NOT NULL ORDER BY id",
            &[],
            &mut |row| {
                let mut rest = row.blob(0).unwrap_or_default();
                while let Ok((packed, after)) = postcard::take_from_bytes::<Packed<'_>>(rest) {
                    rest = after;
                    if only.is_none_or(|only| only == packed.0) {
                        self.add_packed(packed);
                    }
                }
                Ok(())
            },
        )
    }

    /// Expects `player, kind, game, label, tally`.
    fn add_row(&mut self, row: &dyn Row) -> Result<()> {
        let [kind, game, label] = [1, 2, 3].map(|column| row.text(column).unwrap_or_default());
        self.add_packed((
            players::read_id(row, 0)?,
            kind,
            game,
            label,
            row.blob(4).unwrap_or_default(),
        ));
        Ok(())
    }
}

fn newest_first(versions: BTreeMap<Label, Tally>) -> Vec<(Label, Tally)> {
    let mut versions: Vec<_> = versions.into_iter().collect();
    // Two versions that have just played each other tie, and the one with fewer matches is the newer.
    versions.sort_by_key(|(_, tally)| (Reverse(tally.ended), tally.all.matches));
    versions.truncate(KEPT_VERSIONS);
    versions
}

fn pack(tally: &Tally) -> Result<Vec<u8>> {
    postcard::to_extend(&(ENCODING, tally), Vec::with_capacity(USUAL_BYTES))
        .map_err(StoreError::damaged)
}

fn unpack(bytes: &[u8]) -> Option<Tally> {
    let tally = match bytes.split_first()? {
        (&ENCODING, rest) => postcard::from_bytes(rest),
        (&ENCODING_OF_RELEASE_3, rest) => {
            postcard::from_bytes::<TallyOfRelease3>(rest).map(Tally::from)
        }
        _ => return None,
    };
    tally.ok().filter(Tally::is_sound)
}

/// A batch's tallies as one cell of the journal.
pub fn cell(sums: &Sums) -> Result<Option<Vec<u8>>> {
    let mut cell = Vec::with_capacity(sums.0.len() * USUAL_BYTES);
    for ((player, kind, game), versions) in &sums.0 {
        for (label, tally) in versions {
            let tally = pack(tally)?;
            let packed: Packed<'_> = (*player, kind.word(), game.word(), label.as_str(), &tally);
            cell = postcard::to_extend(&packed, cell).map_err(StoreError::damaged)?;
        }
    }
    Ok((!cell.is_empty()).then_some(cell))
}

/// Adds tallies to their rows, and drops the labels that they push out. It needs a write transaction.
pub fn add(db: &mut dyn Database, sums: Sums) -> Result<()> {
    let added: Vec<_> = sums.0.into_iter().map(|(record, it)| (record, newest_first(it))).collect();
    let keys =
        || added.iter().flat_map(|(record, versions)| versions.iter().map(move |it| (record, it)));
    let key_cells = keys().map(|((player, kind, game), (label, _))| {
        *values![player.get(), kind.word(), game.word(), label.as_str()]
    });
    // A CROSS JOIN makes SQLite go by the keys, and not read the whole table.
    let find = "WITH keys (id, k, g, l) AS (VALUES {rows})
                SELECT player, kind, game, label, tally FROM keys CROSS JOIN versions
                WHERE player = id AND kind = k AND game = g AND label = l";
    let mut stored = Sums::default();
    query_rows(db, find, key_cells, &mut |row| stored.add_row(row))?;
    let (mut rows, mut grown) = (Vec::new(), BTreeSet::new());
    for (record, (label, tally)) in keys() {
        let old = stored.0.get_mut(record).and_then(|it| it.remove(label));
        grown.extend(old.is_none().then_some(record));
        let mut sum = old.unwrap_or_default();
        sum.add(tally);
        rows.push((record, label, sum.ended, pack(&sum)?));
    }
    let cells = rows.iter().map(|((player, kind, game), label, ended, tally)| {
        *values![player.get(), kind.word(), game.word(), label.as_str(), *ended, tally.as_slice()]
    });
    // The admin may have removed a player since the match.
    let upsert = "WITH added (id, k, g, l, e, t) AS (VALUES {rows})
                  INSERT INTO versions (player, kind, game, label, ended, tally) SELECT * FROM added
                  WHERE EXISTS (SELECT 1 FROM players WHERE players.id = added.id)
                  ON CONFLICT (player, kind, game, label)
                  DO UPDATE SET ended = excluded.ended, tally = excluded.tally";
    execute_rows(db, upsert, cells)?;
    // The count comes first, since it is far cheaper than the sorted list and few records are full.
    let trim = format!(
        "DELETE FROM versions WHERE {IS_RECORDS}
         AND (SELECT count(*) FROM versions WHERE {IS_RECORDS}) > {KEPT_VERSIONS} AND label NOT IN
         (SELECT label FROM versions WHERE {IS_RECORDS} ORDER BY ended DESC, label LIMIT {KEPT_VERSIONS})"
    );
    for (player, kind, game) in grown {
        db.execute(&trim, values![player.get(), kind.word(), game.word()])?;
    }
    Ok(())
}

impl Store {
    /// The versions of each of these players' bots in one duel, with every match that is committed.
    pub fn bots_versions(&mut self, game: GameId, names: &[&Name]) -> Result<Vec<Vec<Tally>>> {
        let keys: Vec<_> = names.iter().map(|name| name.key()).collect();
        let find = "WITH wanted (k, g) AS (VALUES {rows})
                    SELECT id, 'bot', g, label, tally, key FROM wanted CROSS JOIN players
                    LEFT JOIN versions ON player = id AND kind = 'bot' AND game = g WHERE key = k";
        self.db.transact(Transaction::Read, |db| {
            let (mut sums, mut ids) = (Sums::default(), BTreeMap::new());
            let cells = keys.iter().map(|key| *values![&**key, game.word()]);
            query_rows(db, find, cells, &mut |row| {
                ids.insert(row.text(5)?.to_owned(), players::read_id(row, 0)?);
                sums.add_row(row)
            })?;
            sums.add_journal(db, None)?;
            let versions = keys.iter().map(|key| {
                let record = (*ids.get(&**key)?, Kind::Bot, StoredGame::Known(game));
                Some(sums.0.remove(&record)?.into_values().collect())
            });
            Ok(versions.map(Option::unwrap_or_default).collect())
        })
    }

    /// The versions and exams of each of a player's records, with every match that is committed.
    pub fn histories_of(&mut self, name: &Name) -> Result<Vec<History>> {
        self.db.transact(Transaction::Read, |db| {
            let (mut sums, mut histories) = (Sums::default(), Vec::new());
            let Some(player) = players::id_of(db, name)? else { return Ok(histories) };
            let rows = "SELECT player, kind, game, label, tally FROM versions WHERE player = $1";
            db.query(rows, values![player.get()], &mut |row| sums.add_row(row))?;
            sums.add_journal(db, Some(player))?;
            for ((_, kind, game), versions) in sums.0 {
                let Some(game) = game.known() else { continue };
                let exams =
                    if kind == Kind::Bot { exams::shown(db, player, game)? } else { Vec::new() };
                histories.push(History { kind, game, tallies: newest_first(versions), exams });
            }
            Ok(histories)
        })
    }
}

#[test]
fn a_tally_is_stored_in_these_bytes() {
    use crate::play::versions::Stage;
    use crate::play::versions::statistics::Score;
    let old = [1, 1, 3, 2, 1, 1, b'a', 3, 2, 1, 0, 1, 6, 7, 8, 1, 9, 10, 1, 1, b'b'];
    let (mut tally, all) = (unpack(&old).unwrap(), Score { matches: 3, wins: 2 });
    assert_eq!((tally.score_against("a"), tally.reviews[""].counts.get(9)), (Some(all), 10));
    assert_eq!(tally.find.replace("b".into()), None);
    (tally.stages, tally.is_picked) = ([(Stage::of(10, 100), all)].into(), true);
    let bytes = [&[2], &old[1..15], &[1, 0, 3, 2], &old[15..], &[1, 1, 2, 3, 2, 1]].concat();
    assert_eq!((pack(&tally).unwrap(), unpack(&bytes)), (bytes.clone(), Some(tally)));
}
