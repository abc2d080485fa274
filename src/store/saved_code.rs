//! The `code` table: each author's drafts and versions, within the bounds for a name and the server.

use super::error::Result;
use super::sql::{Database, Transaction, Value, values};
use super::{Store, exams, version};
use crate::engine::GameId;
use crate::limits::{KEPT_VERSIONS, NAME_CODE_BYTES, SERVER_CODE_BYTES};
use crate::play::exam::KeptExam;
use crate::play::saved_code::{CodeKey, CodeRefusal, Language, ListedCode, Save};
use crate::play::versions::Label;
use crate::player::PlayerId;
use crate::player::activity::unix_microseconds;

const IS_ITS_GAME: &str = "player = $1 AND game = $2 AND language = $3";
const IS_HANDED_IN: &str = "EXISTS (SELECT 1 FROM exams WHERE exams.player = code.player
    AND exams.game = code.game AND exams.language = code.language AND exams.label = code.label)";

/// The outer error is the store's failure, and the inner one its refusal.
type Changed = Result<std::result::Result<(), CodeRefusal>>;

/// All that an author has saved, without the texts.
#[derive(serde::Serialize)]
pub struct Shelf {
    /// The newest comes first.
    pub texts: Vec<ListedCode>,
    /// These are the exams that count.
    pub exams: Vec<KeptExam>,
}

impl Store {
    pub fn shelf(&mut self, player: PlayerId) -> Result<Shelf> {
        let sql = format!(
            "SELECT game, language, label, saved, result, CAST(CASE WHEN {IS_HANDED_IN} THEN 1 ELSE 0 END AS BIGINT)
             FROM code WHERE player = $1 ORDER BY saved DESC, label"
        );
        self.db.transact(Transaction::Read, |db| {
            let texts = db.collect(&sql, values![player.get()], |row| {
                let (Some(game), Some(language), Some(label)) = (
                    GameId::parse(row.text(0)?),
                    Language::parse(row.text(1)?),
                    Label::parse(row.text(2)?),
                ) else {
                    return Ok(None);
                };
                Ok(Some(ListedCode {
                    key: CodeKey { game, language, label },
                    unix_time: row.count(3)? / 1_000_000,
                    result: row.optional_text(4)?.map(str::to_owned),
                    is_handed_in: row.int(5)? == 1,
                }))
            })?;
            let mut newest = Vec::new();
            for game in GameId::ALL.into_iter().filter(|game| game.is_duel()) {
                newest.extend(exams::shown(db, player, game)?.into_iter().next());
            }
            Ok(Shelf { texts: texts.into_iter().flatten().collect(), exams: newest })
        })
    }

    pub fn code(&mut self, player: PlayerId, key: &CodeKey) -> Result<Option<String>> {
        let sql = format!("SELECT source FROM code WHERE {IS_ITS_GAME} AND label = $4");
        let texts = self.db.collect(&sql, &cells(player, key, &key.label), |row| {
            Ok(String::from_utf8_lossy(row.blob(0)?).into_owned())
        });
        Ok(texts?.pop())
    }

    /// The same save again changes nothing more, so it may be retried.
    pub fn save_code(&mut self, player: PlayerId, save: &Save) -> Changed {
        let Save { key, code, result, replaces, .. } = save;
        let own = cells(player, key, &key.label);
        // The admin may have removed the player since the request was let in.
        let add = format!(
            "INSERT INTO code (player, game, language, label, saved, result, source)
             SELECT id, $2, $3, $4, $5, $6, $7 FROM players WHERE id = $1
             ON CONFLICT (player, game, language, label) DO UPDATE SET saved = excluded.saved,
                 result = coalesce(nullif(excluded.result, ''), code.result, excluded.result),
                 source = CASE WHEN {IS_HANDED_IN} THEN code.source ELSE excluded.source END"
        );
        let replace = format!(
            "DELETE FROM code WHERE {IS_ITS_GAME} AND label = $4 AND result IS NULL
             AND NOT {IS_HANDED_IN}"
        );
        let trim = format!(
            "DELETE FROM code WHERE {IS_ITS_GAME} AND NOT {IS_HANDED_IN} AND label NOT IN
             (SELECT label FROM code WHERE {IS_ITS_GAME} ORDER BY saved DESC, label LIMIT {KEPT_VERSIONS})"
        );
        self.change_code(player, |db| {
            let saved = place_in_time(db, &own, save.written_at)?;
            db.execute(
                &add,
                &[&own[..], values![saved, result.as_deref(), code.as_bytes()]].concat(),
            )?;
            for old in replaces.iter().filter(|old| **old != key.label) {
                db.execute(&replace, &cells(player, key, old))?;
            }
            db.execute(&trim, &own[..3]).map(|_| Ok(()))
        })
    }

    pub fn delete_code(&mut self, player: PlayerId, key: &CodeKey) -> Changed {
        let (is_meant, own) =
            (format!("{IS_ITS_GAME} AND label = $4"), cells(player, key, &key.label));
        self.change_code(player, |db| {
            db.execute(&format!("DELETE FROM code WHERE {is_meant} AND NOT {IS_HANDED_IN}"), &own)?;
            let left = db.int(&format!("SELECT count(*) FROM code WHERE {is_meant}"), &own)?;
            Ok(if left == 0 { Ok(()) } else { Err(CodeRefusal::HandedIn) })
        })
    }

    /// Runs `work` in a transaction, and takes it back if it has grown the code past a bound.
    fn change_code(
        &mut self,
        player: PlayerId,
        work: impl FnOnce(&mut dyn Database) -> Changed,
    ) -> Changed {
        version::locked(&mut *self.db, |db| {
            db.execute("SAVEPOINT before_code", &[])?;
            let before = bytes_of(db, player)?;
            let done = work(db)?;
            let after = bytes_of(db, player)?;
            let on_server = add_to_total(db, after - before)?;
            let done = match done {
                Ok(()) if after > before.max(NAME_CODE_BYTES) => Err(CodeRefusal::NameIsFull),
                Ok(()) if after > before && on_server > SERVER_CODE_BYTES => {
                    Err(CodeRefusal::ServerIsFull)
                }
                done => done,
            };
            if done.is_err() {
                db.execute("ROLLBACK TO SAVEPOINT before_code", &[])?;
            }
            Ok(done)
        })
    }
}

/// Deletes all of a player's code. It needs a write transaction.
pub(super) fn remove_all(db: &mut dyn Database, player: PlayerId) -> Result<()> {
    let freed = bytes_of(db, player)?;
    add_to_total(db, -freed)?;
    db.execute("DELETE FROM code WHERE player = $1", values![player.get()]).map(drop)
}

fn cells<'a>(player: PlayerId, key: &CodeKey, label: &'a Label) -> [Value<'a>; 4] {
    *values![player.get(), key.game.word(), key.language.word(), label.as_str()]
}

/// A draft goes after all the others, and an earlier text before the draft, whatever any clock says.
fn place_in_time(db: &mut dyn Database, own: &[Value<'_>], written_at: Option<u64>) -> Result<u64> {
    let sql = format!(
        "SELECT max(saved), max(CASE WHEN label = $4 THEN saved END) FROM code WHERE {IS_ITS_GAME}"
    );
    let found = db.collect(&sql, own, |row| Ok([row.optional_int(0)?, row.optional_int(1)?]))?;
    let [newest, present] = found[0].map(|time| time.map(i64::cast_unsigned));
    let now = unix_microseconds();
    Ok(match written_at {
        None => now.max(newest.unwrap_or(0) + 1),
        Some(second) => {
            let latest = newest.unwrap_or(now).saturating_sub(1);
            present.unwrap_or(second.saturating_mul(1_000_000).min(latest))
        }
    })
}

fn bytes_of(db: &mut dyn Database, player: PlayerId) -> Result<i64> {
    let sum = "SELECT CAST(coalesce(sum(length(source)), 0) AS BIGINT) FROM code WHERE player = $1";
    db.int(sum, values![player.get()])
}

fn add_to_total(db: &mut dyn Database, bytes: i64) -> Result<i64> {
    db.int("UPDATE hall SET code_bytes = code_bytes + $1 RETURNING code_bytes", values![bytes])
}
