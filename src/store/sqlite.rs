//! SQLite: one file in WAL mode, served by one server at a time.

use std::fs::{File, OpenOptions, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{CachedStatement, Connection, ErrorCode, OpenFlags};

use super::records::Sums;
use super::sql::{Database, Result, Row, Transaction, Value, values};
use super::{Access, StoreError, check_format};
use crate::leaderboard::NEGLIGIBLE;
use crate::limits::STORAGE_PATIENCE;

/// "Dice", in the file's header.
const APPLICATION_ID: i32 = 0x4469_6365;
/// How long a server waits for another writer before it reports a failed try.
const BUSY_WAIT: Duration = Duration::from_millis(250);

/// The log grows while a backup reads, and is cut back to this afterwards.
const LOG_KEPT_BYTES: i64 = 64 << 20;

pub struct Sqlite {
    connection: Connection,
    syncing: bool,

    busy_wait: Duration,
    /// The file beside the database that a running server keeps locked.
    lock_path: Option<PathBuf>,
    /// Declared last, so that it is held until the connection has closed.
    _served: Option<File>,
}

impl Sqlite {
    pub fn in_memory() -> Result<Self> {
        Self::prepare(Connection::open_in_memory()?, Access::Serve)
    }

    pub fn open(path: &Path, access: Access) -> Result<Self> {
        if path.metadata().is_ok_and(|file| file.permissions().readonly()) {
            return Err(StoreError::new("the file is read-only; make it writable"));
        }
        match (path.exists(), access) {
            (true, _) => {}
            (false, Access::Admin) => {
                return Err(StoreError::new(
                    "there is no such file; give the server's own with --db",
                ));
            }
            (false, _) => create_private(path)?,
        }
        let lock_path = lock_path(path)?;
        let served = (access == Access::Serve).then(|| claim(&lock_path)).transpose()?;
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let db = Self::prepare(Connection::open_with_flags(path, flags)?, access)?;
        // A checkpoint syncs, so it is left to `tidy` and never falls on a commit.
        db.connection.execute_batch("PRAGMA wal_autocheckpoint = 0")?;
        db.connection.pragma_update(None, "journal_size_limit", LOG_KEPT_BYTES)?;
        Ok(Self { lock_path: Some(lock_path), _served: served, ..db })
    }

    fn prepare(connection: Connection, access: Access) -> Result<Self> {
        let busy_wait = if access == Access::Serve { BUSY_WAIT } else { STORAGE_PATIENCE };
        connection.busy_timeout(busy_wait)?;
        connection.set_prepared_statement_cache_capacity(64);
        let mut db = Self { connection, syncing: false, busy_wait, lock_path: None, _served: None };
        // Until the file is known to be sound and ours, not even closing it may write to it.
        db.connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        let is_new = db.inspect(access)?;
        db.connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
        db.connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")?;
        if is_new {
            let schema = include_str!("schema.sql");
            db.connection.execute_batch(&format!(
                "BEGIN IMMEDIATE; PRAGMA application_id = {APPLICATION_ID}; {schema} COMMIT"
            ))?;
        }
        Ok(db)
    }

    /// Whether the database is empty. One that is foreign, newer or damaged is an error.
    fn inspect(&mut self, access: Access) -> Result<bool> {
        let db: &mut dyn Database = self;
        let id = db.int("PRAGMA application_id", &[])?;
        if id == 0 && db.int("SELECT count(*) FROM sqlite_schema", &[])? == 0 {
            return Ok(true);
        }
        if id != i64::from(APPLICATION_ID) {
            return Err(StoreError::new("it belongs to another program; choose another file"));
        }
        check_format(db)?;
        // The check reads the whole file, which is too slow for every action.
        if access != Access::Serve {
            return Ok(false);
        }
        match db.collect("PRAGMA quick_check(1)", &[], |row| Ok(row.text(0)? == "ok"))?[..] {
            [true] => Ok(false),
            _ => Err(StoreError::damaged("it fails SQLite's own check")),
        }
    }

    fn stop_syncing(&mut self) {
        self.syncing =
            self.syncing && self.connection.pragma_update(None, "synchronous", "NORMAL").is_err();
    }

    /// SQLite numbers `$1` by where it first appears, but `?1` by its number.
    fn statement(&self, sql: &str, values: &[Value<'_>]) -> Result<CachedStatement<'_>> {
        let mut statement = self.connection.prepare_cached(&sql.replace('$', "?"))?;
        for (index, value) in (1..).zip(values) {
            match *value {
                Value::Int(number) => statement.raw_bind_parameter(index, number)?,
                Value::Real(number) => statement.raw_bind_parameter(index, number)?,
                Value::Blob(bytes) => statement.raw_bind_parameter(index, bytes)?,
                Value::Text(text) => statement.raw_bind_parameter(index, text)?,
            }
        }
        Ok(statement)
    }
}

/// The file will hold hashes of secrets, so only its owner may read it.
fn create_private(path: &Path) -> Result<()> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.append(true).create(true).open(path).map(drop).map_err(unwritable)
}

/// Keeps other servers away. The lock is on a file beside the database, because on the database
/// itself it would disturb SQLite's own locks. The system lets go of it however the process ends.
fn claim(lock_path: &Path) -> Result<File> {
    let lock = OpenOptions::new().append(true).create(true).open(lock_path).map_err(unwritable)?;
    // A host's command holds it for an instant, to see whether a server does.
    for _ in 0..10 {
        match lock.try_lock() {
            Ok(()) => return Ok(lock),
            Err(TryLockError::WouldBlock) => std::thread::sleep(BUSY_WAIT / 10),
            Err(TryLockError::Error(error)) => return Err(unwritable(error)),
        }
    }
    Err(StoreError::new("another server is using it; stop that one, or choose another file"))
}

/// Follows links first, so that all paths to one database agree.
fn lock_path(path: &Path) -> Result<PathBuf> {
    Ok(path.canonicalize().map_err(unwritable)?.with_added_extension("lock"))
}

fn unwritable(error: std::io::Error) -> StoreError {
    StoreError::new(format!("{error}; choose a file in a folder that you can write to"))
}

impl Database for Sqlite {
    fn is_shared(&self) -> bool {
        false
    }

    fn begin(&mut self, kind: Transaction) -> Result<()> {
        if kind == Transaction::Synced {
            self.connection.pragma_update(None, "synchronous", "FULL")?;
            self.syncing = true;
        }
        self.execute(if kind == Transaction::Read { "BEGIN" } else { "BEGIN IMMEDIATE" }, &[])
            .map(drop)
    }

    fn commit(&mut self) -> Result<()> {
        self.execute("COMMIT", &[])?;
        self.stop_syncing();
        Ok(())
    }

    fn roll_back(&mut self) {
        // This fails only where SQLite has already rolled back by itself.
        let _ = self.connection.execute_batch("ROLLBACK");
        self.stop_syncing();
    }

    fn execute_at_once(&mut self, sql: &str, values: &[Value<'_>]) -> Result<u64> {
        self.connection.busy_timeout(Duration::ZERO)?;
        let changed = self.execute(sql, values);
        self.connection.busy_timeout(self.busy_wait)?;
        changed
    }

    fn add_records(&mut self, sums: &Sums) -> Result<()> {
        const ADD: &str = "
        INSERT INTO records SELECT season, id, $2, $3, $4, $5, $6, $7, $8, $9, $10, 0
        FROM hall, players WHERE id = $1
        ON CONFLICT DO UPDATE SET
            rounds = rounds + $4, wins = wins + $5, losses = losses + $6, chips = chips + $7,
            judged = judged + $8, total_cost = total_cost + $10,
            recent_cost = CASE WHEN recent_cost * $11 + $9 < $12 THEN 0 ELSE recent_cost * $11 + $9 END";
        for ((player, kind, game), it) in sums {
            self.execute(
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

    fn servers(&mut self) -> Result<i64> {
        let lock = self.lock_path.as_ref().and_then(|path| File::open(path).ok());
        Ok(lock.is_some_and(|lock| lock.try_lock_shared().is_err()).into())
    }

    fn tidy(&mut self) -> Result<()> {
        self.query("PRAGMA wal_checkpoint(PASSIVE)", &[], &mut |_| Ok(()))
    }

    fn execute(&mut self, sql: &str, values: &[Value<'_>]) -> Result<u64> {
        Ok(self.statement(sql, values)?.raw_execute()? as u64)
    }

    fn query(
        &mut self,
        sql: &str,
        values: &[Value<'_>],
        each: &mut dyn FnMut(&dyn Row) -> Result<()>,
    ) -> Result<()> {
        let mut statement = self.statement(sql, values)?;
        let mut rows = statement.raw_query();
        while let Some(row) = rows.next()? {
            each(row)?;
        }
        Ok(())
    }
}

impl Row for rusqlite::Row<'_> {
    fn int(&self, column: usize) -> Result<i64> {
        self.get_ref(column)?.as_i64().map_err(StoreError::damaged)
    }

    fn real(&self, column: usize) -> Result<f64> {
        self.get_ref(column)?.as_f64().map_err(StoreError::damaged)
    }

    fn blob(&self, column: usize) -> Result<&[u8]> {
        self.get_ref(column)?.as_blob().map_err(StoreError::damaged)
    }

    fn optional_text(&self, column: usize) -> Result<Option<&str>> {
        self.get_ref(column)?.as_str_or_null().map_err(StoreError::damaged)
    }
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt) => Self::damaged(error),
            Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen) => {
                Self::new(format!("{error}; it must be a writable file in a writable folder"))
            }
            _ => Self::new(error.to_string()),
        }
    }
}
