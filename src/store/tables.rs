//! The codes of tables, and their standings.

use std::time::Duration;

use super::delta::StoredGame;
use super::error::{Result, StoreError};
use super::records::read_kind;
use super::sql::{Database, Row, Transaction, execute_rows, values};
use super::{Store, version};
use crate::engine::GameId;
use crate::play::TableCode;
use crate::play::replay::MatchId;
use crate::play::room::{MatchTally, Standing, Standings, Terms};
use crate::player::Name;
use crate::player::activity::unix_time;

const NUMBERS: &str = "rounds, wins, missed, skill, number, moves, microseconds, forfeits, beaten";

/// A table that has played.
pub struct PastTable {
    pub code: String,
    pub game: StoredGame,
    pub played: u64,
    pub seats: u64,
    /// When its last round ended. Release 1 did not store this.
    pub unix_time: Option<u64>,
}

impl Store {
    /// The tables that have played, newest first.
    pub fn past_tables(&mut self, skip: u64, most: u64) -> Result<Vec<PastTable>> {
        let sql = "SELECT code, game, played, unix_time,
                          (SELECT count(*) FROM standings WHERE standings.code = tables.code)
                   FROM tables WHERE played > 0
                   ORDER BY unix_time DESC, code DESC LIMIT $1 OFFSET $2";
        self.db.collect(sql, values![most, skip], |row| {
            Ok(PastTable {
                code: row.text(0)?.to_owned(),
                game: StoredGame::parse(row.text(1)?),
                played: row.count(2)?,
                seats: row.count(4)?,
                unix_time: Some(row.count(3)?).filter(|time| *time > 0),
            })
        })
    }

    /// A code that no server on this database has used or will use.
    pub fn new_table_code(&mut self) -> Result<TableCode> {
        let next = "UPDATE hall SET last_table = last_table + 1 RETURNING last_table";
        version::locked(&mut *self.db, |db| Ok(TableCode::nth(db.int(next, &[])?.cast_unsigned())))
    }

    /// Replaces what is stored of a table. Returns false and stores nothing if there is an admin's
    /// action that this server has not read, since the standings may hold a name that is gone.
    pub fn keep_standings(&mut self, standings: &Standings) -> Result<bool> {
        let (code, Terms { game, rounds, clock }) = (standings.code.as_str(), standings.terms);
        version::locked(&mut *self.db, |db| {
            let unread = "SELECT count(*) FROM admin_actions WHERE version > $1";
            if db.int(unread, values![self.seen])? > 0 {
                return Ok(false);
            }
            db.execute("DELETE FROM standings WHERE code = $1", values![code])?;
            if standings.seats().is_empty() && !standings.has_rounds() {
                db.execute("DELETE FROM tables WHERE code = $1", values![code])?;
                return Ok(true);
            }
            let (rounds, played) = (i64::from(rounds), i64::from(standings.played));
            let add = "INSERT INTO tables (code, game, rounds, seconds, played, unix_time, leaders_match)
                       VALUES ($1, $2, $3, $4, $5, $6, $7)
                       ON CONFLICT (code) DO UPDATE SET played = $5, unix_time = $6, leaders_match = $7";
            let (game, seconds) = (game.word(), clock.as_secs());
            let leaders = standings.leaders_match.map(|id| id.0 as u64);
            db.execute(add, values![code, game, rounds, seconds, played, unix_time(), leaders])?;
            add_seats(db, code, standings.seats())?;
            Ok(true)
        })
    }

    /// `None` also for a table of a game that this build lacks, which it could not describe.
    pub fn standings(&mut self, code: TableCode) -> Result<Option<Standings>> {
        Ok(self.standings_of_any_game(code)?.and_then(|(game, it)| game.known().and(Some(it))))
    }

    /// For an unknown game the terms name a stand-in, which has no effect on ranks or scores.
    pub fn standings_of_any_game(
        &mut self,
        code: TableCode,
    ) -> Result<Option<(StoredGame, Standings)>> {
        self.db.transact(Transaction::Read, |db| {
            let table =
                "SELECT game, rounds, seconds, played, leaders_match FROM tables WHERE code = $1";
            let mut table = db.collect(table, values![code.as_str()], |row| {
                let (rounds, clock) = (small(row, 1)?, Duration::from_secs(small(row, 2)?.into()));
                let game = StoredGame::parse(row.text(0)?);
                let terms = Terms { game: game.known().unwrap_or(GameId::ALL[0]), rounds, clock };
                Ok((game, terms, small(row, 3)?, row.optional_int(4)?.map(MatchId)))
            })?;
            let Some((game, terms, played, leaders_match)) = table.pop() else { return Ok(None) };
            let has_skill = game.known().is_none_or(|game| game.info().has_skill);
            let sql = format!("SELECT name, kind, {NUMBERS} FROM standings WHERE code = $1");
            let seats =
                db.collect(&sql, values![code.as_str()], |row| read_seat(row, has_skill))?;
            let standings = Standings::new(code, terms, played, seats);
            // A table that never played is stored only so that the admin can find its names.
            Ok(standings.has_rounds().then(|| (game, standings.with_leaders_match(leaders_match))))
        })
    }
}

fn add_seats(db: &mut dyn Database, code: &str, seats: &[Standing]) -> Result<()> {
    let beaten = |it: &MatchTally| postcard::to_extend(&*it.beaten, Vec::new()).ok();
    let owned: Vec<_> = seats
        .iter()
        .map(|seat| (seat.name.key(), seat.matches.as_ref().and_then(beaten)))
        .collect();
    let rows = seats.iter().zip(&owned).map(|(it, (key, beaten))| {
        let part = |read: fn(&MatchTally) -> u64| it.matches.as_ref().map(read);
        *values![
            code,
            &**key,
            it.kind.word(),
            it.name.as_str(),
            it.rounds,
            it.wins,
            it.missed,
            it.skill.unwrap_or(0.0),
            part(|it| it.number as u64),
            part(|it| it.moves),
            part(|it| it.time.as_micros() as u64),
            part(|it| it.forfeits),
            beaten.as_deref()
        ]
    });
    let into = format!("INSERT INTO standings (code, key, kind, name, {NUMBERS})");
    execute_rows(db, &(into + " VALUES {rows} ON CONFLICT DO NOTHING"), rows)
}

/// A count of rounds or seconds. No table has one past 32 bits, and sums of those could overflow.
fn small(row: &dyn Row, column: usize) -> Result<u32> {
    row.count(column)?.try_into().map_err(|_| StoreError::damaged("a count is too large"))
}

fn read_seat(row: &dyn Row, has_skill: bool) -> Result<Standing> {
    let tally = |beaten| {
        Ok::<_, StoreError>(MatchTally {
            number: row.count(6)? as usize,
            moves: row.count(7)?,
            time: Duration::from_micros(row.count(8)?),
            forfeits: row.count(9)?,
            beaten: postcard::from_bytes::<Vec<u16>>(beaten).map_err(StoreError::damaged)?.into(),
        })
    };
    let skill = Some(row.real(5)?).filter(|it| it.is_finite());
    let skill = skill.ok_or_else(|| StoreError::damaged("a skill is no number"))?;
    Ok(Standing {
        name: Name::stored(row.text(0)?),
        kind: read_kind(row.text(1)?)?,
        rounds: small(row, 2)?.into(),
        wins: small(row, 3)?.into(),
        missed: small(row, 4)?.into(),
        skill: has_skill.then_some(skill),
        matches: row.optional_blob(10)?.map(tally).transpose()?,
    })
}
