//! Rounds on their way into the `records` table, and records on their way out.
//!
//! A commit appends its whole batch to the journal as one row, which costs about the same for one
//! player or a thousand. The journal is folded into the records about once a second.

use std::collections::BTreeMap;

use super::StoreError;
use super::players::read_id;
use super::sql::{Database, Result, Row, values};
use crate::game::GameId;
use crate::leaderboard::{Kind, NEGLIGIBLE, PlayerId, Record};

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
    add(db, sums)?;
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
            let delta = unpack(packed)?;
            sums.entry((delta.player, delta.kind, delta.game)).or_default().add(&delta.record);
        }
        Ok(())
    })?;
    Ok(sums)
}

/// Adds to the present season's records. The rounds of a removed player are dropped.
pub fn add(db: &mut dyn Database, sums: Sums) -> Result<()> {
    const ADD: &str = "
        INSERT INTO records SELECT season, id, $2, $3, $4, $5, $6, $7, $8, $9, $10, 0
        FROM hall, players WHERE id = $1
        ON CONFLICT DO UPDATE SET
            rounds = rounds + $4, wins = wins + $5, losses = losses + $6, chips = chips + $7,
            judged = judged + $8, total_cost = total_cost + $10,
            recent_cost = CASE WHEN recent_cost * $11 + $9 < $12 THEN 0 ELSE recent_cost * $11 + $9 END";
    for ((player, kind, game), it) in sums {
        db.execute(
            ADD,
            values![
                player.get(),
                kind.word(),
                game.word(),
                it.rounds,
                it.wins,
                it.losses,
                it.chips,
                it.judged,
                it.recent_cost,
                it.total_cost,
                it.fade(),
                NEGLIGIBLE
            ],
        )?;
    }
    Ok(())
}
