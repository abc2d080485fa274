//! The codes of tables, and the standings of those that have ended.

use std::time::Duration;

use super::delta::StoredGame;
use super::error::Result;
use super::records::read_kind;
use super::sql::{Transaction, values};
use super::{Store, version};
use crate::code::TableCode;
use crate::game::GameId;
use crate::name::Name;
use crate::room::{Standing, Standings, Terms};

impl Store {
    /// A code that no server on this database has used or will use.
    pub fn new_table_code(&mut self) -> Result<TableCode> {
        let next = "UPDATE hall SET last_table = last_table + 1 RETURNING last_table";
        self.db.transact(Transaction::Write, |db| {
            version::lock(db)?;
            Ok(TableCode::nth(db.int(next, &[])?.cast_unsigned()))
        })
    }

    /// Does nothing if they are there already, so that it may be retried.
    pub fn keep_standings(&mut self, standings: &Standings) -> Result<()> {
        let (code, Terms { game, rounds, clock }) = (standings.code.as_str(), standings.terms);
        self.db.transact(Transaction::Write, |db| {
            version::lock(db)?;
            let table = values![
                code,
                game.word(),
                i64::from(rounds),
                clock.as_secs(),
                i64::from(standings.played)
            ];
            let add = "INSERT INTO tables (code, game, rounds, seconds, played)
                       VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING";
            if db.execute(add, table)? == 0 {
                return Ok(());
            }
            standings.seats().iter().try_for_each(|it| {
                let (key, name) = (it.name.key(), it.name.as_str());
                let seat = values![
                    code,
                    key.as_str(),
                    it.kind.word(),
                    name,
                    it.rounds,
                    it.wins,
                    it.missed,
                    it.skill
                ];
                let add =
                    "INSERT INTO standings (code, key, kind, name, rounds, wins, missed, skill)
                           VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT DO NOTHING";
                db.execute(add, seat).map(drop)
            })
        })
    }

    /// Nothing for a table of a game that this build lacks, since it has no words for that.
    pub fn standings(&mut self, code: TableCode) -> Result<Option<Standings>> {
        Ok(self.standings_of_any_game(code)?.and_then(|(game, it)| game.known().and(Some(it))))
    }

    /// For an unknown game the terms name a stand-in, which has no effect on ranks or scores.
    pub fn standings_of_any_game(
        &mut self,
        code: TableCode,
    ) -> Result<Option<(StoredGame, Standings)>> {
        self.db.transact(Transaction::Read, |db| {
            let table = "SELECT game, rounds, seconds, played FROM tables WHERE code = $1";
            let mut table = db.collect(table, values![code.as_str()], |row| {
                let (rounds, clock) = (row.count(1)? as u32, Duration::from_secs(row.count(2)?));
                let game = StoredGame::parse(row.text(0)?);
                let terms = Terms { game: game.known().unwrap_or(GameId::ALL[0]), rounds, clock };
                Ok((game, terms, row.count(3)? as u32))
            })?;
            let seats =
                "SELECT name, kind, rounds, wins, missed, skill FROM standings WHERE code = $1";
            let seats = db.collect(seats, values![code.as_str()], |row| {
                Ok(Standing {
                    name: Name::stored(row.text(0)?),
                    kind: read_kind(row.text(1)?)?,
                    rounds: row.count(2)?,
                    wins: row.count(3)?,
                    missed: row.count(4)?,
                    skill: row.real(5)?,
                })
            })?;
            Ok(table
                .pop()
                .map(|(game, terms, played)| (game, Standings::new(code, terms, played, seats))))
        })
    }
}
