//! The `exams` table. An exam is one row, written by one transaction, so it is whole or absent.

use super::error::{Result, StoreError};
use super::sql::{Database, Row, values};
use super::{Store, version};
use crate::engine::GameId;
use crate::limits::{KEPT_EXAMS, SHOWN_EXAMS};
use crate::play::exam::{Exam, KeptExam};
use crate::play::saved_code::{CodeKey, Language};
use crate::play::versions::Label;
use crate::play::versions::statistics::Score;
use crate::player::{Name, PlayerId};

const COLUMNS: &str = "game, label, matches, wins, skill, ended, language";

/// The exam that counts for one player in one duel.
pub struct HandedIn {
    pub player: PlayerId,
    pub name: Name,
    pub kept: KeptExam,
    /// `None` if the exam was sat by a program of which the server has no text.
    pub code: Option<CodeKey>,
}

impl Store {
    /// Stores an exam in the present season, beside the saved code that has its label. `ended` is in
    /// microseconds of Unix time, and a retry with the same adds nothing.
    pub fn add_exam(&mut self, player: PlayerId, exam: &Exam, ended: u64) -> Result<()> {
        let Exam { game, label, score: Score { matches, wins }, skill } = exam;
        let (id, game, label) = (player.get(), game.word(), label.as_str());
        let add =
            "INSERT INTO exams (player, game, ended, season, label, matches, wins, skill, language)
                   SELECT id, $2, $3, season, $4, $5, $6, $7,
                          (SELECT language FROM code WHERE player = $1 AND game = $2 AND label = $4
                           ORDER BY saved DESC LIMIT 1)
                   FROM hall, players WHERE id = $1 ON CONFLICT DO NOTHING";
        let own = "player = $1 AND game = $2 AND season = (SELECT season FROM hall)";
        let trim = format!(
            "DELETE FROM exams WHERE {own} AND ended <=
             (SELECT ended FROM exams WHERE {own} ORDER BY ended DESC LIMIT 1 OFFSET {KEPT_EXAMS})"
        );
        version::locked(&mut *self.db, |db| {
            db.execute(add, values![id, game, ended, label, *matches, *wins, *skill])?;
            db.execute(&trim, values![id, game]).map(drop)
        })
    }

    /// Each player's newest exam in each duel of a season, of those that were finished by a Unix time.
    pub fn handed_in(&mut self, season: i64, by: Option<u64>) -> Result<Vec<HandedIn>> {
        let end = by.map_or(i64::MAX as u64, |second| (second + 1) * 1_000_000);
        let sql = format!(
            "SELECT {COLUMNS}, id, name FROM exams CROSS JOIN players
             WHERE id = player AND (player, game, ended) IN
               (SELECT player, game, max(ended) FROM exams WHERE season = $1 AND ended < $2
                GROUP BY player, game)
             ORDER BY key"
        );
        let all = self.db.collect(&sql, values![season, end], |row| {
            let Some(kept) = read(row)? else { return Ok(None) };
            let Exam { game, label, .. } = kept.exam.clone();
            let language = row.optional_text(6)?.and_then(Language::parse);
            Ok(Some(HandedIn {
                player: super::players::read_id(row, 7)?,
                name: Name::stored(row.text(8)?),
                code: language.map(|language| CodeKey { game, language, label }),
                kept,
            }))
        })?;
        Ok(all.into_iter().flatten().collect())
    }
}

/// The exams of the present season that a report shows, newest first.
pub(super) fn shown(
    db: &mut dyn Database,
    player: PlayerId,
    game: GameId,
) -> Result<Vec<KeptExam>> {
    let sql = format!(
        "SELECT {COLUMNS} FROM exams
         WHERE player = $1 AND game = $2 AND season = (SELECT season FROM hall)
         ORDER BY ended DESC LIMIT {SHOWN_EXAMS}"
    );
    Ok(db.collect(&sql, values![player.get(), game.word()], read)?.into_iter().flatten().collect())
}

/// Expects [`COLUMNS`]. `None` is an exam in a duel that this build lacks.
fn read(row: &dyn Row) -> Result<Option<KeptExam>> {
    let Some(game) = GameId::parse(row.text(0)?) else { return Ok(None) };
    let score = Score { matches: row.count(2)?, wins: row.count(3)? };
    let is_sound = score.matches > 0 && score.wins <= score.matches;
    let label = Label::parse(row.text(1)?).filter(|_| is_sound);
    let label = label.ok_or_else(|| StoreError::damaged("an exam makes no sense"))?;
    let exam = Exam { game, label, score, skill: row.optional_real(4)? };
    Ok(Some(KeptExam { exam, unix_time: row.count(5)? / 1_000_000 }))
}
