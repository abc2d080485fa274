//! The codes of tables, and their standings.

use std::time::Duration;

use super::delta::StoredGame;
use super::error::Result;
use super::records::read_kind;
use super::sql::{Database, Transaction, values};
use super::{Store, version};
use crate::code::TableCode;
use crate::game::GameId;
use crate::name::Name;
use crate::room::{Standing, Standings, Terms};

/// Each statement is a round trip to PostgreSQL.
const SEATS_PER_INSERT: usize = 32;

impl Store {
    /// A code that no server on this database has used or will use.
    pub fn new_table_code(&mut self) -> Result<TableCode> {
        let next = "UPDATE hall SET last_table = last_table + 1 RETURNING last_table";
        self.db.transact(Transaction::Write, |db| {
            version::lock(db)?;
            Ok(TableCode::nth(db.int(next, &[])?.cast_unsigned()))
        })
    }

    /// Replaces what is stored of a table. Does nothing, and says so, if the admin has done something
    /// that this server has yet to follow: the standings may hold a name that is gone.
    pub fn keep_standings(&mut self, standings: &Standings) -> Result<bool> {
        let (code, Terms { game, rounds, clock }) = (standings.code.as_str(), standings.terms);
        self.db.transact(Transaction::Write, |db| {
            version::lock(db)?;
            if db
                .int("SELECT count(*) FROM admin_actions WHERE version > $1", values![self.seen])?
                > 0
            {
                return Ok(false);
            }
            db.execute("DELETE FROM standings WHERE code = $1", values![code])?;
            if standings.seats().is_empty() && !standings.has_rounds() {
                return db
                    .execute("DELETE FROM tables WHERE code = $1", values![code])
                    .map(|_| true);
            }
            let (rounds, played) = (i64::from(rounds), i64::from(standings.played));
            let add = "INSERT INTO tables (code, game, rounds, seconds, played)
                       VALUES ($1, $2, $3, $4, $5) ON CONFLICT (code) DO UPDATE SET played = $5";
            db.execute(add, values![code, game.word(), rounds, clock.as_secs(), played])?;

            standings
                .seats()
                .chunks(SEATS_PER_INSERT)
                .try_for_each(|seats| add_seats(db, code, seats))?;
            Ok(true)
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
                .map(|(game, terms, played)| (game, Standings::new(code, terms, played, seats)))
                // A table that never played is stored only so that the admin can find its names.
                .filter(|(_, standings)| standings.has_rounds()))
        })
    }
}

fn add_seats(db: &mut dyn Database, code: &str, seats: &[Standing]) -> Result<()> {
    let keys: Vec<_> = seats.iter().map(|seat| seat.name.key()).collect();
    let (mut cells, mut rows) = (Vec::new(), Vec::new());
    for (it, key) in seats.iter().zip(&keys) {
        let first = cells.len() + 1;
        cells.extend_from_slice(values![
            code,
            &**key,
            it.kind.word(),
            it.name.as_str(),
            it.rounds,
            it.wins,
            it.missed,
            it.skill
        ]);
        let places: Vec<_> = (first..=cells.len()).map(|number| format!("${number}")).collect();
        rows.push(format!("({})", places.join(",")));
    }
    let add = "INSERT INTO standings (code, key, kind, name, rounds, wins, missed, skill)";
    db.execute(&format!("{add} VALUES {} ON CONFLICT DO NOTHING", rows.join(",")), &cells).map(drop)
}
