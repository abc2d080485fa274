//! What the admin does. Each action is one transaction, which running servers then follow.

use std::time::Instant;

use super::changes::ActionKind;
use super::error::{Result, StoreError};
use super::players::{self, Origin};
use super::sql::{Database, Transaction, values};
use super::{Store, journal, saved_code, version};
use crate::limits::{FOLLOW_INTERVAL, SERVERS_CATCH_UP};
use crate::play::TableCode;
use crate::player::activity::unix_time;
use crate::player::{Ban, Name, PlayerId};

pub struct Season {
    pub name: String,
    pub rounds: u64,
    pub is_present: bool,
}

/// Whether the running servers have acted on an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Acknowledged {
    NoServer,
    ByAll,
    NotYet,
}

impl Store {
    pub fn kick(&mut self, name: &Name) -> Result<()> {
        self.action(ActionKind::Kick, name.as_str(), |_, _| Ok(None))
    }

    pub fn say(&mut self, text: &str) -> Result<()> {
        self.action(ActionKind::Say, text, |_, _| Ok(None))
    }

    pub fn stop_table(&mut self, code: TableCode) -> Result<()> {
        self.action(ActionKind::Stop, code.as_str(), |_, _| Ok(None))
    }

    pub fn ban(&mut self, ban: &Ban) -> Result<()> {
        let ban = ban.to_string();
        self.action(ActionKind::Ban, &ban, |db, _| {
            let add = "INSERT INTO bans (subject) VALUES ($1) ON CONFLICT DO NOTHING";
            db.execute(add, values![&*ban]).map(|_| None)
        })
    }

    pub fn unban(&mut self, ban: &Ban) -> Result<()> {
        let ban = ban.to_string();
        self.action(ActionKind::Unban, &ban, |db, _| {
            match db.execute("DELETE FROM bans WHERE subject = $1", values![&*ban])? {
                0 => Err(StoreError::new(format!("{ban} is not banned; see: dicehall admin bans"))),
                _ => Ok(None),
            }
        })
    }

    pub fn bans(&mut self) -> Result<Vec<Ban>> {
        bans(&mut *self.db)
    }

    pub fn rename(&mut self, old: &Name, new: &Name) -> Result<()> {
        let run = self.run;
        self.action(ActionKind::Rename, &format!("{old} to {new}"), |db, version| {
            if is_only_seated(db, old)? {
                players::add(db, &[(old, None)], Origin { run, version })?;
            }
            let (id, old_key, key) = (find(db, old)?, old.key(), new.key());
            let others = "SELECT count(*) FROM players WHERE key = $1 AND id <> $2";
            if db.int(others, values![&*key, id.get()])? > 0 {
                return Err(StoreError::new(format!(
                    "the name {new} is taken; choose another, since two players cannot be merged"
                )));
            }
            let player = "UPDATE players SET key = $1, name = $2, version = $3 WHERE id = $4";
            db.execute(player, values![&*key, new.as_str(), version, id.get()])?;
            // A forgotten name may have had a seat, with no rounds, at one of the same tables.
            let clash = "DELETE FROM standings WHERE key = $1 AND key <> $2 AND rounds = 0";
            db.execute(clash, values![&*key, &*old_key])?;
            let seats = "UPDATE standings SET key = $1, name = $2 WHERE key = $3";
            db.execute(seats, values![&*key, new.as_str(), &*old_key]).map(|_| Some(id))
        })
    }

    pub fn remove(&mut self, name: &Name) -> Result<()> {
        self.action(ActionKind::Remove, name.as_str(), |db, _| {
            let was_only_seated = is_only_seated(db, name)?;
            db.execute("DELETE FROM standings WHERE key = $1", values![&*name.key()])?;
            if was_only_seated {
                return Ok(None);
            }
            journal::fold(db)?;
            let id = find(db, name)?;
            let records =
                "DELETE FROM records WHERE season IN (SELECT id FROM seasons) AND player = $1";
            db.execute(records, values![id.get()])?;
            saved_code::remove_all(db, id)?;
            for table in ["matches", "versions", "exams", "code_faults", "listed", "activity"] {
                db.execute(&format!("DELETE FROM {table} WHERE player = $1"), values![id.get()])?;
            }
            db.execute("DELETE FROM players WHERE id = $1", values![id.get()]).map(|_| Some(id))
        })
    }

    pub fn reset(&mut self, name: &Name, hash: &str) -> Result<()> {
        self.action(ActionKind::Reset, name.as_str(), |db, version| {
            let id = find(db, name)?;
            let lock = "UPDATE players SET secret = $1, version = $2 WHERE id = $3";
            db.execute(lock, values![hash, version, id.get()]).map(|_| Some(id))
        })
    }

    pub fn start_season(&mut self, name: &str) -> Result<()> {
        self.action(ActionKind::Season, name, |db, _| {
            journal::fold(db)?;
            let id = db.int("UPDATE hall SET season = season + 1 RETURNING season", &[])?;
            let add = "INSERT INTO seasons (id, name) VALUES ($1, $2) ON CONFLICT DO NOTHING";
            match db.execute(add, values![id, name])? {
                0 => Err(StoreError::new(format!(
                    "there is a season called {name} already; choose another name"
                ))),
                _ => Ok(None),
            }
        })
    }

    pub fn seasons(&mut self) -> Result<Vec<Season>> {
        journal::flush(&mut *self.db)?;
        let seasons = "SELECT name, (SELECT CAST(coalesce(sum(rounds), 0) AS BIGINT) FROM records WHERE records.season = id),
                       id - hall.season FROM seasons, hall ORDER BY id";
        self.db.collect(seasons, &[], |row| {
            let name = row.text(0)?.to_owned();
            Ok(Season { name, rounds: row.count(1)?, is_present: row.int(2)? == 0 })
        })
    }

    /// Waits a little for every running server to act on the last action.
    pub fn wait_for_servers(&mut self) -> Result<Acknowledged> {
        let deadline = Instant::now() + SERVERS_CATCH_UP;
        loop {
            let servers = self.db.servers()?;
            let caught_up = "SELECT count(*) FROM runs WHERE seen >= $1";
            if self.db.int(caught_up, values![self.seen])? >= servers {
                return Ok(if servers == 0 { Acknowledged::NoServer } else { Acknowledged::ByAll });
            }
            if Instant::now() >= deadline {
                return Ok(Acknowledged::NotYet);
            }
            std::thread::sleep(FOLLOW_INTERVAL / 5);
        }
    }

    /// Runs `work` at a new version, and logs it as an action on the player that `work` returns.
    pub(super) fn action(
        &mut self,
        kind: ActionKind,
        subject: &str,
        work: impl FnOnce(&mut dyn Database, i64) -> Result<Option<PlayerId>>,
    ) -> Result<()> {
        self.seen = self.db.transact(Transaction::Synced, |db| {
            let version = version::raise(db)?;
            let player = work(db, version)?.map_or(0, PlayerId::get);
            db.execute(
                "INSERT INTO admin_actions (version, unix_time, kind, subject, player)
                 VALUES ($1, $2, $3, $4, $5)",
                values![version, unix_time(), kind.word(), subject, player],
            )?;
            Ok(version)
        })?;
        Ok(())
    }
}

/// Whether the name is in a table's standings but not in `players`: it never played or was locked.
fn is_only_seated(db: &mut dyn Database, name: &Name) -> Result<bool> {
    let seats = "SELECT count(*) FROM standings
                 WHERE key = $1 AND NOT EXISTS (SELECT 1 FROM players WHERE key = $1)";
    Ok(db.int(seats, values![&*name.key()])? > 0)
}

fn find(db: &mut dyn Database, name: &Name) -> Result<PlayerId> {
    players::id_of(db, name)?.ok_or_else(|| {
        StoreError::new(format!("no player is called {name}; a name with no round, seat or secret can only be kicked or banned"))
    })
}

pub(super) fn bans(db: &mut dyn Database) -> Result<Vec<Ban>> {
    db.collect("SELECT subject FROM bans ORDER BY subject", &[], |row| row.text(0).map(Ban::stored))
}
