//! The rows of the `records` table, as both databases read them and add to them.

use super::delta::{Delta, StoredGame};
use super::error::{Result, StoreError};
use super::players::read_id;
use super::sql::Row;
use crate::play::leaderboard::{NEGLIGIBLE, Rating, Record};
use crate::player::Kind;

/// What [`read`] expects.
pub const COLUMNS: &str = "player, kind, game, rounds, wins, losses, chips, judged, rated, \
                           rating_gain, rating_certainty, recent_cost, total_cost";

/// A record's whole numbers, in the order of [`COLUMNS`].
pub fn integers(it: &Record) -> [i64; 8] {
    let [rounds, wins, losses, judged] =
        [it.rounds, it.wins, it.losses, it.judged].map(u64::cast_signed);
    let Rating { matches, gain, certainty } = it.rating;
    [rounds, wins, losses, it.chips, judged, matches.into(), gain.into(), certainty.into()]
}

pub fn select_present() -> String {
    format!("SELECT {COLUMNS} FROM records WHERE season = (SELECT season FROM hall)")
}

/// [`Record::add`] as a statement. `select` gives the season, the version and [`COLUMNS`], and
/// `fade` is an expression for the added row's [`Record::fade`].
pub fn upsert(select: &str, fade: &str) -> String {
    let cost = format!("old.recent_cost * {fade} + excluded.recent_cost");
    format!(
        "INSERT INTO records AS old (season, version, {COLUMNS}) {select}
         ON CONFLICT (season, player, kind, game) DO UPDATE SET
            rounds = old.rounds + excluded.rounds, wins = old.wins + excluded.wins,
            losses = old.losses + excluded.losses, chips = old.chips + excluded.chips,
            judged = old.judged + excluded.judged, total_cost = old.total_cost + excluded.total_cost,
            recent_cost = CASE WHEN {cost} < {NEGLIGIBLE:e} THEN 0 ELSE {cost} END,
            rated = old.rated + excluded.rated, rating_gain = old.rating_gain + excluded.rating_gain,
            rating_certainty = old.rating_certainty + excluded.rating_certainty,
            version = excluded.version"
    )
}

pub fn read(row: &dyn Row) -> Result<Delta<StoredGame>> {
    let record = Record {
        rounds: row.count(3)?,
        wins: row.count(4)?,
        losses: row.count(5)?,
        chips: row.int(6)?,
        judged: row.count(7)?,
        rating: Rating {
            matches: row.count(8)?.try_into().unwrap_or(u32::MAX),
            gain: row.int(9)? as i32,
            certainty: row.int(10)? as i32,
        },
        recent_cost: row.real(11)?,
        total_cost: row.real(12)?,
    };
    let (kind, game) = (read_kind(row.text(1)?)?, StoredGame::parse(row.text(2)?));
    Ok(Delta { player: read_id(row, 0)?, kind, game, record })
}

/// As [`read`], but nothing for a game that this build lacks.
pub fn read_known(row: &dyn Row) -> Result<Option<Delta>> {
    let Delta { player, kind, game, record } = read(row)?;
    Ok(game.known().map(|game| Delta { player, kind, game, record }))
}

pub fn read_kind(word: &str) -> Result<Kind> {
    Kind::parse(word).ok_or_else(|| StoreError::damaged("a kind is unknown"))
}
