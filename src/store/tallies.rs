//! The `versions` table: a row for each label of a record, with the tally of its matches.
//!
//! A tally is added to its row inside a write transaction, of which there is one at a time. On SQLite
//! it waits in the journal until the next fold, so a reader adds what is there to the rows.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::error::{Result, StoreError};
use super::sql::{Database, Row, Transaction, execute_rows, query_rows, values};
use super::{Store, players};
use crate::engine::GameId;
use crate::limits::KEPT_VERSIONS;
use crate::play::versions::{Counted, Label, Tally};
use crate::player::{Kind, Name, PlayerId};

/// The first byte of a tally. A change to [`Tally`] takes a new one, and the old must still be read.
const ENCODING: u8 = 1;
const IS_RECORDS: &str = "player = $1 AND kind = $2 AND game = $3";

/// In the journal, in postcard's encoding: the player, the kind, the game, the label and the tally.
type Packed<'a> = (PlayerId, &'a str, &'a str, &'a str, &'a [u8]);

/// One record's kind and game, and its versions, newest first.
pub type Versions = (Kind, GameId, Vec<(Label, Tally)>);

/// Tallies, added up by record and label.
#[derive(Default)]
pub struct Sums(BTreeMap<(PlayerId, String, String), BTreeMap<Label, Tally>>);

impl Sums {
    pub fn of(tallies: &[Counted<PlayerId>]) -> Self {
        let mut sums = Self::default();
        for it in tallies {
            sums.add((it.player, it.kind.word(), it.game.word()), it.label.clone(), &it.tally);
        }
        sums
    }

    fn add(&mut self, (player, kind, game): (PlayerId, &str, &str), label: Label, tally: &Tally) {
        let record = self.0.entry((player, kind.into(), game.into())).or_default();
        record.entry(label).or_default().add(tally);
    }

    /// Adds the journal's tallies, or those of one player. Damaged ones are lost, and nothing else.
    pub fn add_journal(&mut self, db: &mut dyn Database, only: Option<PlayerId>) -> Result<()> {
        db.query(
            "SELECT tallies FROM journal WHERE tallies IS NOT NULL ORDER BY id",
            &[],
            &mut |row| {
                let mut rest = row.blob(0).unwrap_or_default();
                while let Ok(((player, kind, game, label, tally), after)) =
                    postcard::take_from_bytes::<Packed<'_>>(rest)
                {
                    rest = after;
                    if only.is_none_or(|only| only == player)
                        && let Some((label, tally)) = Label::parse(label).zip(unpack(tally))
                    {
                        self.add((player, kind, game), label, &tally);
                    }
                }
                Ok(())
            },
        )
    }

    /// Adds a row of `player, kind, game, label, tally`, unless it is damaged.
    fn add_row(&mut self, row: &dyn Row) -> Option<()> {
        let record = (players::read_id(row, 0).ok()?, row.text(1).ok()?, row.text(2).ok()?);
        self.add(record, Label::parse(row.text(3).ok()?)?, &unpack(row.blob(4).ok()?)?);
        Some(())
    }
}

fn newest_first(versions: BTreeMap<Label, Tally>) -> Vec<(Label, Tally)> {
    let mut versions: Vec<_> = versions.into_iter().collect();
    versions.sort_by_key(|it| Reverse(it.1.ended));
    versions.truncate(KEPT_VERSIONS);
    versions
}

fn pack(tally: &Tally) -> Result<Vec<u8>> {
    postcard::to_extend(tally, vec![ENCODING]).map_err(StoreError::damaged)
}

fn unpack(bytes: &[u8]) -> Option<Tally> {
    postcard::from_bytes(bytes.strip_prefix(&[ENCODING])?).ok().filter(Tally::is_sound)
}

/// A batch's tallies as one cell of the journal.
pub fn cell(tallies: &[Counted<PlayerId>]) -> Result<Option<Vec<u8>>> {
    let mut cell = Vec::new();
    for it in tallies {
        let tally = pack(&it.tally)?;
        let packed: Packed<'_> =
            (it.player, it.kind.word(), it.game.word(), it.label.as_str(), &tally);
        cell = postcard::to_extend(&packed, cell).map_err(StoreError::damaged)?;
    }
    Ok((!cell.is_empty()).then_some(cell))
}

/// Adds tallies to their rows, and drops the labels that they push out. It needs a write transaction.
pub fn add(db: &mut dyn Database, sums: Sums) -> Result<()> {
    let added: Vec<_> = sums.0.into_iter().map(|(record, it)| (record, newest_first(it))).collect();
    let keys =
        || added.iter().flat_map(|(record, versions)| versions.iter().map(move |it| (record, it)));
    let key_cells = keys().map(|((player, kind, game), (label, _))| {
        *values![player.get(), kind.as_str(), game.as_str(), label.as_str()]
    });
    // A CROSS JOIN makes SQLite go by the keys, and not read the whole table.
    let find = "WITH keys (id, k, g, l) AS (VALUES {rows})
                SELECT player, kind, game, label, tally FROM keys CROSS JOIN versions
                WHERE player = id AND kind = k AND game = g AND label = l";
    let mut stored = Sums::default();
    query_rows(db, find, key_cells, &mut |row| Ok(stored.add_row(row).unwrap_or(())))?;
    let (mut rows, mut grown) = (Vec::new(), BTreeSet::new());
    for (record, (label, tally)) in keys() {
        let old = stored.0.get_mut(record).and_then(|it| it.remove(label));
        grown.extend(old.is_none().then_some(record));
        let mut sum = old.unwrap_or_default();
        sum.add(tally);
        rows.push((record, label, sum.ended, pack(&sum)?));
    }
    let cells = rows.iter().map(|((player, kind, game), label, ended, tally)| {
        *values![
            player.get(),
            kind.as_str(),
            game.as_str(),
            label.as_str(),
            *ended,
            tally.as_slice()
        ]
    });
    // The admin may have removed a player since the match.
    let upsert = "WITH added (id, k, g, l, e, t) AS (VALUES {rows})
                  INSERT INTO versions (player, kind, game, label, ended, tally) SELECT * FROM added
                  WHERE EXISTS (SELECT 1 FROM players WHERE players.id = added.id)
                  ON CONFLICT (player, kind, game, label)
                  DO UPDATE SET ended = excluded.ended, tally = excluded.tally";
    execute_rows(db, upsert, cells)?;
    let trim = format!(
        "DELETE FROM versions WHERE {IS_RECORDS} AND label NOT IN
         (SELECT label FROM versions WHERE {IS_RECORDS} ORDER BY ended DESC, label LIMIT {KEPT_VERSIONS})"
    );
    for (player, kind, game) in grown {
        db.execute(&trim, values![player.get(), kind.as_str(), game.as_str()])?;
    }
    Ok(())
}

impl Store {
    /// The versions of each of a player's records, with every match that is committed.
    pub fn versions_of(&mut self, name: &Name) -> Result<Vec<Versions>> {
        let mut sums = Sums::default();
        self.db.transact(Transaction::Read, |db| {
            let Some(player) = players::id_of(db, name)? else { return Ok(()) };
            let rows = "SELECT player, kind, game, label, tally FROM versions WHERE player = $1";
            db.query(rows, values![player.get()], &mut |row| Ok(sums.add_row(row).unwrap_or(())))?;
            sums.add_journal(db, Some(player))
        })?;
        let known = sums.0.into_iter().filter_map(|((_, kind, game), versions)| {
            Some((Kind::parse(&kind)?, GameId::parse(&game)?, newest_first(versions)))
        });
        Ok(known.collect())
    }
}
