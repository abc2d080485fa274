//! The codes of tables, and the standings of those that have ended.

use std::time::Duration;

use super::Store;
use super::records::{read_game, read_kind};
use super::sql::{Result, Transaction, values};
use crate::code::TableCode;
use crate::name::Name;
use crate::room::{Standing, Standings, Terms};

impl Store {
    /// A code that no server on this database has used or will use.
    pub fn new_table_code(&mut self) -> Result<TableCode> {
        let next = "UPDATE hall SET last_table = last_table + 1 RETURNING last_table";
        self.unsynced = true;
        Ok(TableCode::nth(
            self.db.transact(Transaction::Write, |db| db.int(next, &[]))?.cast_unsigned(),
        ))
    }

    /// Does nothing if they are there already, so that it may be retried.
    pub fn keep_standings(&mut self, standings: &Standings) -> Result<()> {
        let (code, Terms { game, rounds, clock }) = (standings.code.as_str(), standings.terms);
        self.unsynced = true;
        self.db.transact(Transaction::Write, |db| {
            let table = values![code, game.word(), i64::from(rounds), clock.as_secs(), i64::from(standings.played)];
            if db.execute("INSERT INTO tables VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING", table)? == 0 {
                return Ok(());
            }
            standings.seats().iter().try_for_each(|it| {
                let (key, name) = (it.name.key(), it.name.as_str());
                let seat = values![code, key.as_str(), it.kind.word(), name, it.rounds, it.wins, it.missed, it.skill];
                let add = "INSERT INTO standings VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT DO NOTHING";
                db.execute(add, seat).map(drop)
            })
        })
    }

    pub fn standings(&mut self, code: TableCode) -> Result<Option<Standings>> {
        self.db.transact(Transaction::Read, |db| {
            let table = "SELECT game, rounds, seconds, played FROM tables WHERE code = $1";
            let mut table = db.collect(table, values![code.as_str()], |row| {
                let (rounds, clock) = (row.count(1)? as u32, Duration::from_secs(row.count(2)?));
                Ok((Terms { game: read_game(row.text(0)?)?, rounds, clock }, row.count(3)? as u32))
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
            Ok(table.pop().map(|(terms, played)| Standings::new(code, terms, played, seats)))
        })
    }
}
