//! SQLite: one file in WAL mode, served by one server at a time.

mod drive;
mod files;
mod watch;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{CachedStatement, Connection, ErrorCode, OpenFlags};

use super::changes::{Changes, Committed};
use super::delta::{Batch, Sums};
use super::error::{Result, StoreError};
use super::sql::{Access, Database, OnRow, Row, Script, Transaction, Value, values};
use super::{journal, load, migrations, records, version};
use crate::limits::STORAGE_PATIENCE;
pub use files::check_path;
use watch::{NamedFile, Watch};

/// "Dice", in the file's header. The first migration writes it.
const APPLICATION_ID: i64 = 0x4469_6365;
/// How long a server waits for another writer before it reports a failed try.
const BUSY_WAIT: Duration = Duration::from_millis(250);

/// The log grows while a backup reads, and is cut back to this afterwards.
const LOG_KEPT_BYTES: i64 = 64 << 20;
/// Pages that a reader may hold back in the log before the admin is warned: 256 MiB.
const LOG_WARNING_PAGES: i64 = 1 << 16;

pub struct Sqlite {
    connection: Connection,
    /// The open transaction syncs when it commits.
    syncing: bool,
    unsynced: bool,
    is_dry_run: bool,
    /// A write has failed, perhaps for want of room in the log, which only a checkpoint gives back.
    needs_checkpoint: bool,
    /// The admin has been warned that a reader keeps the log from being emptied.
    is_log_held: bool,
    /// A server watches the database's files, and the lock file.
    watch: Option<(Watch, NamedFile)>,
    /// Why nothing more may be written.
    loss: Option<StoreError>,
    path: Option<PathBuf>,
    /// Keeps servers away. Declared last, so that it is held until the connection has closed.
    lock: Option<File>,
}

impl Sqlite {
    pub fn in_memory() -> Result<Self> {
        Self::new(Connection::open_in_memory()?, Access::Serve)
    }

    /// A nameless file, which is gone however the process ends.
    pub fn temporary() -> Result<Self> {
        Self::new(Connection::open("")?, Access::CopyTarget)
    }

    pub fn open(path: &Path, access: Access) -> Result<Self> {
        check_path(path)?;
        match (path.exists(), access) {
            (true, Access::Read) if !files::is_writable(path) => {
                let (connection, lock) = files::open_read_only(path)?;
                return Ok(Self { lock, ..Self::new(connection, access)? });
            }
            (true, _) if path.metadata().is_ok_and(|file| file.permissions().readonly()) => {
                return Err(StoreError::new("the file is read-only; make it writable"));
            }
            (true, _) => {}
            (false, Access::Admin | Access::Read) => {
                return Err(StoreError::new(
                    "there is no such file; give the server's own with --db",
                ));
            }
            (false, _) => files::create_private(path)?,
        }
        let (path, lock_path) = (files::real_path(path)?, files::lock_path(path)?);
        let lock =
            (access == Access::Serve).then(|| files::lock_out_servers(&lock_path)).transpose()?;
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let mut db = Self::new(Connection::open_with_flags(&path, flags)?, access)?;
        db.connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
        db.connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")?;
        // What `remove` deletes must not linger in the file's free pages.
        if access != Access::Serve {
            db.connection.execute_batch("PRAGMA secure_delete = ON")?;
        }
        // On macOS, a plain sync stops at the drive's cache.
        db.connection.execute_batch("PRAGMA fullfsync = ON")?;
        // A checkpoint syncs, so it is left to `sync` and never falls on a commit.
        db.connection.execute_batch("PRAGMA wal_autocheckpoint = 0")?;
        db.connection.pragma_update(None, "journal_size_limit", LOG_KEPT_BYTES)?;
        if access == Access::Serve {
            if drive::is_on_network(&path) {
                tracing::warn!(
                    "the database is on a network drive, where SQLite can damage it; move it to a \
                     local disk, or use PostgreSQL"
                );
            }
            // A killed server may have left the log full. Any read also makes the log's files.
            db.needs_checkpoint = true;
            db.has_schema()?;
            db.watch = Some((Watch::start(&path)?, NamedFile::note(lock_path)?));
        }
        Ok(Self { path: Some(path), lock, ..db })
    }

    /// Writes nothing. A database that is foreign, newer or damaged is an error.
    fn new(connection: Connection, access: Access) -> Result<Self> {
        let busy_wait = if access == Access::Serve { BUSY_WAIT } else { STORAGE_PATIENCE };
        connection.busy_timeout(busy_wait)?;
        connection.set_prepared_statement_cache_capacity(128);
        // Until the file is known to be sound and ours, not even closing it may write to it.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        let mut sqlite = Self {
            connection,
            syncing: false,
            unsynced: false,
            is_dry_run: false,
            needs_checkpoint: false,
            is_log_held: false,
            watch: None,
            loss: None,
            path: None,
            lock: None,
        };
        let db: &mut dyn Database = &mut sqlite;
        migrations::stored_format(db)?;
        // The check reads the whole file, which is too slow for every action.
        let is_sound = |row: &dyn Row| Ok(row.text(0)? == "ok");
        if access == Access::Serve && db.collect("PRAGMA quick_check(1)", &[], is_sound)? != [true]
        {
            return Err(StoreError::damaged("it fails SQLite's own check"));
        }
        Ok(sqlite)
    }

    fn stop_syncing(&mut self) {
        self.syncing =
            self.syncing && self.connection.pragma_update(None, "synchronous", "NORMAL").is_err();
    }

    /// SQLite numbers `$1` by where it first appears, but `?1` by its number.
    fn statement(&self, sql: &str, values: &[Value<'_>]) -> Result<CachedStatement<'_>> {
        let sql = if sql.contains('$') { &sql.replace('$', "?") } else { sql };
        let mut statement = self.connection.prepare_cached(sql)?;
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

impl Database for Sqlite {
    fn begin(&mut self, kind: Transaction) -> Result<()> {
        if kind != Transaction::Read {
            self.loss.clone().map_or(Ok(()), Err)?;
            if std::mem::take(&mut self.needs_checkpoint) {
                // The write may fit all the same, and says why if it does not.
                let _ = self.checkpoint();
            }
        }
        self.unsynced |= kind == Transaction::Write;
        if kind == Transaction::Synced {
            self.connection.pragma_update(None, "synchronous", "FULL")?;
            self.syncing = true;
        }
        self.execute(if kind == Transaction::Read { "BEGIN" } else { "BEGIN IMMEDIATE" }, &[])
            .map(drop)
    }

    fn commit(&mut self) -> Result<()> {
        self.execute(if self.is_dry_run { "ROLLBACK" } else { "COMMIT" }, &[])?;
        self.stop_syncing();
        Ok(())
    }

    fn roll_back(&mut self) {
        // This fails only where SQLite has already rolled back by itself.
        let _ = self.connection.execute_batch("ROLLBACK");
        self.stop_syncing();
        self.needs_checkpoint = self.watch.is_some();
    }

    fn set_dry_run(&mut self, is_on: bool) {
        self.is_dry_run = is_on;
    }

    /// SQLite always knows whether it has committed, so it needs no batch numbers.
    fn commit_batch(&mut self, batch: &Batch<'_>) -> Result<(Committed, i64)> {
        (self as &mut dyn Database).transact(Transaction::Write, |db| {
            let version = version::read(db)?;
            version::refuse_if_set_back(version, batch.seen)?;
            journal::append(db, batch.additions)?;
            let changes = if version > batch.seen {
                load::changes_since(db, batch.seen)?
            } else {
                Changes::default()
            };
            Ok((Committed { changes, was_repeat: false }, version))
        })
    }

    fn add_records(&mut self, sums: &Sums) -> Result<()> {
        static ADD: LazyLock<String> = LazyLock::new(|| {
            let row = "SELECT season, 0, id, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13
                       FROM hall, players WHERE id = $1";
            records::upsert(row, "$14")
        });
        for ((player, kind, game), it) in sums {
            let mut row = values![player.get(), kind.word(), game.word()].to_vec();
            row.extend(records::integers(it).map(Value::from));
            row.extend(values![it.recent_cost, it.total_cost, it.fade()]);
            self.execute(&ADD, &row)?;
        }
        Ok(())
    }

    fn is_unsynced(&self) -> bool {
        self.unsynced
    }

    /// It must end in a real write: SQLite syncs no empty transaction, and a checkpoint stops
    /// syncing while a backup is reading.
    fn sync(&mut self) -> Result<()> {
        // The write is tried even if the checkpoint fails.
        let moved = self.checkpoint();
        // The first write after a checkpoint has to sync. Doing it here keeps that wait off a round.
        (self as &mut dyn Database).transact(Transaction::Synced, version::lock)?;
        moved?;
        self.unsynced = false;
        Ok(())
    }

    fn checkpoint(&mut self) -> Result<()> {
        self.check_files()?;
        let pages_left = |row: &dyn Row| Ok(row.int(1)? - row.int(2)?);
        let db: &mut dyn Database = self;
        let left = db.collect("PRAGMA wal_checkpoint(PASSIVE)", &[], pages_left)?;
        let is_held = self.watch.is_some() && left.iter().any(|pages| *pages > LOG_WARNING_PAGES);
        if is_held && !self.is_log_held {
            tracing::warn!("the -wal file grows while another program reads; let that one finish");
        }
        self.is_log_held = is_held;
        Ok(())
    }

    fn check_files(&mut self) -> Result<()> {
        if let Some(loss) = &self.loss {
            return Err(loss.clone());
        }
        let Some((watch, lock)) = &mut self.watch else { return Ok(()) };
        if let Some(loss) = watch.look() {
            let error = self.loss.insert(watch.salvage(&loss, &self.connection));
            // Closing would write to, or delete, files that are now somebody else's.
            self.connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
            return Err(error.clone());
        }
        if lock.has_lost_its_name() {
            let taken = files::lock_out_servers(&lock.path).inspect_err(|error| {
                let words = format!("{} was deleted, and now {error}", lock.path.display());
                self.loss = Some(StoreError::until_restart(words));
            })?;
            (self.lock, *lock) = (Some(taken), NamedFile::note(lock.path.clone())?);
        }
        Ok(())
    }

    fn reader(&self) -> Result<Option<Box<dyn Database>>> {
        let Some(path) = &self.path else { return Ok(None) };
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let reader = Self::new(Connection::open_with_flags(path, flags)?, Access::Read)?;
        // Unlike a connection that is opened read-only, this one can run a checkpoint.
        reader.connection.execute_batch("PRAGMA query_only = ON; PRAGMA fullfsync = ON")?;
        Ok(Some(Box::new(reader)))
    }

    fn servers(&mut self) -> Result<i64> {
        let (Some(path), None) = (&self.path, &self.lock) else { return Ok(0) };
        Ok(File::open(files::lock_path(path)?).is_ok_and(|it| it.try_lock_shared().is_err()).into())
    }

    fn is_read_only(&self) -> bool {
        self.connection.is_readonly(rusqlite::MAIN_DB) == Ok(true)
    }

    fn has_schema(&mut self) -> Result<bool> {
        let db: &mut dyn Database = self;
        match db.int("PRAGMA application_id", &[])? {
            APPLICATION_ID => Ok(true),
            0 if db.int("SELECT count(*) FROM sqlite_schema", &[])? == 0 => Ok(false),
            _ => Err(StoreError::new("it belongs to another program; choose another file")),
        }
    }

    fn run_script(&mut self, script: &Script) -> Result<()> {
        Ok(self.connection.execute_batch(script.sqlite)?)
    }

    fn exclude_servers(&mut self) -> Result<Option<File>> {
        // `servers` does not wait as the lock does, and any wait here would hold up a server's commits.
        if self.servers()? > 0 {
            return Err(StoreError::older_server_is_running());
        }
        let (Some(path), None) = (&self.path, &self.lock) else { return Ok(None) };
        files::lock_out_servers(&files::lock_path(path)?).map(Some)
    }

    fn keep_copy(&mut self, format: i64) -> Result<Option<PathBuf>> {
        self.path.as_ref().map(|path| files::keep_copy(path, format)).transpose()
    }

    fn execute(&mut self, sql: &str, values: &[Value<'_>]) -> Result<u64> {
        Ok(self.statement(sql, values)?.raw_execute()? as u64)
    }

    fn query(&mut self, sql: &str, values: &[Value<'_>], each: OnRow<'_>) -> Result<()> {
        let mut statement = self.statement(sql, values)?;
        let mut rows = statement.raw_query();
        while let Some(row) = rows.next()? {
            each(row)?;
        }
        Ok(())
    }
}

impl Row for rusqlite::Row<'_> {
    fn optional_int(&self, column: usize) -> Result<Option<i64>> {
        self.get_ref(column)?.as_i64_or_null().map_err(StoreError::damaged)
    }

    fn optional_real(&self, column: usize) -> Result<Option<f64>> {
        self.get_ref(column)?.as_f64_or_null().map_err(StoreError::damaged)
    }

    fn optional_blob(&self, column: usize) -> Result<Option<&[u8]>> {
        self.get_ref(column)?.as_blob_or_null().map_err(StoreError::damaged)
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
