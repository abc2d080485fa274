//! Who has come and gone, and the servers' reports of who is here.

use std::collections::BTreeSet;

use super::changes::ActionKind;
use super::error::{Result, StoreError};
use super::records::read_kind;
use super::sql::{Row, execute_rows, query_rows, values};
use super::{Acknowledged, Store, Whose, version};
use crate::engine::GameId;
use crate::limits::SERVERS_CATCH_UP;
use crate::player::activity::{Activity, Attendance, CodeFault, Report, Trouble, unix_time};
use crate::player::{Kind, Name, PlayerId};

impl Store {
    /// Does in the database what [`Activity::add`] does. A player who has been removed is left out.
    pub fn add_activity(&mut self, all: &[(PlayerId, Kind, Activity)]) -> Result<()> {
        let sql = "INSERT INTO activity AS old (player, kind, seen, trouble, trouble_time, is_mended, color, place)
                   SELECT * FROM (VALUES {rows}) AS new WHERE (SELECT true FROM players WHERE id = column1)
                   ON CONFLICT (player, kind) DO UPDATE SET seen = excluded.seen,
                       trouble = coalesce(excluded.trouble, old.trouble),
                       trouble_time = coalesce(excluded.trouble_time, old.trouble_time),
                       is_mended = coalesce(excluded.is_mended, old.is_mended),
                       color = coalesce(excluded.color, old.color),
                       place = coalesce(excluded.place, old.place)";
        let rows = all.iter().map(
            |(player, kind, Activity { seen, trouble, is_mended, color, place })| {
                let (code, time) = trouble.as_ref().map(|it| (&*it.code, it.unix_time)).unzip();
                *values![
                    player.get(),
                    kind.word(),
                    *seen,
                    code,
                    time,
                    is_mended.map(u64::from),
                    color.map(u64::from),
                    *place
                ]
            },
        );
        version::locked(&mut *self.db, |db| execute_rows(db, sql, rows))
    }

    pub fn activity(&mut self, player: PlayerId, kind: Kind) -> Result<Activity> {
        let sql = "SELECT seen, trouble, trouble_time, is_mended, color, place FROM activity WHERE player = $1 AND kind = $2";
        let mut rows = self.db.collect(sql, values![player.get(), kind.word()], read)?;
        Ok(rows.pop().unwrap_or_default())
    }

    /// Empty `words` say that the last run went well.
    pub fn set_code_fault(&mut self, player: PlayerId, words: &str) -> Result<()> {
        let add = "INSERT INTO code_faults (player, unix_time, words)
                   SELECT id, $2, $3 FROM players WHERE id = $1 AND $3 <> ''";
        version::locked(&mut *self.db, |db| {
            db.execute("DELETE FROM code_faults WHERE player = $1", values![player.get()])?;
            db.execute(add, values![player.get(), unix_time(), words]).map(drop)
        })
    }

    /// The attendance of the [class](Whose::Class), and of any `visitors` who are stored. It counts the
    /// rounds of one game, or of all, but not those of the last second, which wait for a
    /// [`flush`](Self::flush).
    pub fn attendance(
        &mut self,
        game: Option<GameId>,
        visitors: &[Name],
    ) -> Result<Vec<Attendance>> {
        let of_game = game.map(|game| format!("AND game = '{game}'")).unwrap_or_default();
        let of_players = |condition: &str| {
            format!(
                "SELECT seen, trouble, trouble_time, is_mended, color, place, kinds.column1, name, listed.player,
                        (SELECT CAST(sum(rounds) AS BIGINT) FROM records
                         WHERE records.season = hall.season AND player = id AND kind = kinds.column1 {of_game}),
                        unix_time, words
                 FROM hall CROSS JOIN players CROSS JOIN (VALUES ('human'), ('bot')) AS kinds
                 LEFT JOIN listed ON listed.player = id
                 LEFT JOIN code_faults ON code_faults.player = id
                 LEFT JOIN activity ON activity.player = id AND activity.kind = kinds.column1
                 WHERE {condition} ORDER BY id"
            )
        };
        let mut all: Vec<Attendance> = Vec::new();
        let mut add = |row: &dyn Row| {
            let (kind, name) = (read_kind(row.text(6)?)? as usize, row.text(7)?);
            if all.last().is_none_or(|last| last.name.as_str() != name) {
                let is_listed = row.optional_int(8)?.is_some();
                let fault = row.optional_int(10)?.zip(row.optional_text(11)?);
                let code_fault = fault
                    .map(|(time, words)| CodeFault { unix_time: time as u64, words: words.into() });
                all.push(Attendance {
                    is_listed,
                    code_fault,
                    ..Attendance::new(Name::stored(name))
                });
            }
            let last = all.last_mut().expect("one has been added");
            (last.rounds[kind], last.activity[kind]) =
                (row.optional_int(9)?.unwrap_or(0) as u64, read(row)?);
            Ok(())
        };
        let is_in_class = Whose::Class.condition(&mut *self.db)?;
        self.db.query(&of_players(is_in_class), &[], &mut add)?;
        let of_visitors = of_players(&format!("players.key IN ({{rows}}) AND NOT {is_in_class}"));
        let keys: BTreeSet<_> = visitors.iter().map(Name::key).collect();
        query_rows(&mut *self.db, &of_visitors, keys.iter().map(|key| *values![&**key]), &mut add)?;
        Ok(all)
    }

    /// Asks each running server who is connected. The question and its answers are then deleted,
    /// with any that an interrupted command has left.
    pub fn gather_reports(&mut self) -> Result<(Vec<Report>, Acknowledged)> {
        if self.db.servers()? == 0 {
            return Ok((Vec::new(), Acknowledged::NoServer));
        }
        self.action(ActionKind::Report, "", |_, _| Ok(None))?;
        let (outcome, asked) = (self.wait_for_servers()?, self.seen);
        version::locked(&mut *self.db, |db| {
            let read =
                |row: &dyn Row| serde_json::from_str(row.text(0)?).map_err(StoreError::damaged);
            let answers = "SELECT report FROM reports WHERE version = $1";
            let reports = db.collect(answers, values![asked], read)?;
            let long_ago = unix_time().saturating_sub(10 * SERVERS_CATCH_UP.as_secs());
            let questions = "DELETE FROM admin_actions
                             WHERE kind = 'report' AND (version = $1 OR unix_time < $2)";
            db.execute(questions, values![asked, long_ago])?;
            let orphans =
                "DELETE FROM reports WHERE version NOT IN (SELECT version FROM admin_actions)";
            db.execute(orphans, &[])?;
            Ok((reports, outcome))
        })
    }

    /// Answers each open request of [`gather_reports`](Self::gather_reports) that this server has read.
    pub fn answer_with(&mut self, report: &Report) -> Result<()> {
        let report = serde_json::to_string(report).map_err(StoreError::damaged)?;
        let answer = "INSERT INTO reports (run, version, report)
                      SELECT $1, version, $2 FROM admin_actions WHERE kind = 'report' AND version <= $3
                      ON CONFLICT DO NOTHING";
        version::locked(&mut *self.db, |db| {
            db.execute(answer, values![self.run, &*report, self.seen]).map(drop)
        })
    }
}

fn read(row: &dyn Row) -> Result<Activity> {
    let trouble = row.optional_text(1)?.zip(row.optional_int(2)?);
    Ok(Activity {
        seen: row.optional_int(0)?.unwrap_or(0) as u64,
        trouble: trouble
            .map(|(code, time)| Trouble { code: code.to_owned().into(), unix_time: time as u64 }),
        is_mended: row.optional_int(3)?.map(|it| it != 0),
        color: row.optional_int(4)?.map(|it| it != 0),
        place: row.optional_int(5)?.map(|it| it as u64),
    })
}
