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
type Packed<'a> = (PlayerId, &'a str, &'a str, u64, u64, u64, i64, u64, f64, f64);

pub fn read(row: &dyn Row) -> Result<Delta> {
    unpack((
        read_id(row, 0)?,
        row.text(1)?,
        row.text(2)?,
        row.count(3)?,
        row.count(4)?,
        row.count(5)?,
        row.int(6)?,
        row.count(7)?,
        row.real(8)?,
        row.real(9)?,
    ))
}

pub fn read_kind(word: &str) -> Result<Kind> {
    Kind::parse(word).ok_or_else(|| StoreError::damaged("a kind is unknown"))
}

pub fn read_game(word: &str) -> Result<GameId> {
    GameId::parse(word).ok_or_else(|| StoreError::damaged("a game is unknown"))
}

fn pack(Delta { player, kind, game, record }: &Delta) -> Packed<'static> {
    let Record { rounds, wins, losses, chips, judged, recent_cost, total_cost } = *record;
    (
        *player,
        kind.word(),
        game.word(),
        rounds,
        wins,
        losses,
        chips,
        judged,
        recent_cost,
        total_cost,
    )
}

fn unpack(packed: Packed<'_>) -> Result<Delta> {
    let (player, kind, game, rounds, wins, losses, chips, judged, recent_cost, total_cost) = packed;
    Ok(Delta {
        player,
        kind: read_kind(kind)?,
        game: read_game(game)?,
        record: Record { rounds, wins, losses, chips, judged, recent_cost, total_cost },
    })
}

/// Appends a batch if the hall is still at `version`, and says whether it was.
pub fn append(db: &mut dyn Database, deltas: &[Delta], version: i64) -> Result<bool> {
    let mut batch = Vec::with_capacity(deltas.len() * 40);
    for delta in deltas {
        batch = postcard::to_extend(&pack(delta), batch).map_err(StoreError::damaged)?;
    }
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
        let mut batch = row.blob(0)?;
        while !batch.is_empty() {
            let packed;
            (packed, batch) = postcard::take_from_bytes(batch).map_err(StoreError::damaged)?;
            unpack(packed)?.add_to(&mut sums);
        }
        Ok(())
    })?;
    Ok(sums)
}
