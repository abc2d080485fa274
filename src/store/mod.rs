//! Everything that outlives a restart, in SQLite or PostgreSQL: players, records, matches, versions,
//! exams, saved code and tables.
//!
//! A call may block on the disk or the network, so it belongs off the async thread. The hall keeps a
//! copy of the data in memory, and learns of other processes' writes by reading the [`Changes`].

mod activity;
mod admin;
mod admin_links;
mod backlog;
mod changes;
mod copy;
mod delta;
mod error;
mod exams;
mod export;
mod journal;
mod load;
mod matches;
mod migrations;
mod players;
mod postgres;
mod records;
mod roster;
mod saved_code;
mod sql;
mod sqlite;
mod tables;
mod tallies;
#[cfg(test)]
mod tests;
mod version;

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;
use percent_encoding::percent_decode_str;

pub use admin::Acknowledged;
use backlog::{ByOwner, Owner};
use changes::Committed;
pub use changes::{ActionKind, AdminAction, Changes, name_in};
pub use copy::CopyFormat;
use delta::Batch;
pub use delta::{Additions, BatchNumber, Delta, StoredGame};
use error::Result;
pub use error::StoreError;
pub use exams::HandedIn;
pub use export::Seasons;
pub use load::Contents;
use postgres::{Postgres, Url};
pub use roster::Whose;
pub use saved_code::Shelf;
pub use sql::Access;
use sql::Database;
use sqlite::Sqlite;
pub use sqlite::check_path;
pub use tables::PastTable;

use crate::play::replay;

/// What `--db` names.
#[derive(Clone)]
pub enum Location {
    Memory,
    File(PathBuf),
    Postgres(Url),
}

impl From<&str> for Location {
    fn from(text: &str) -> Self {
        let uri_path = text.strip_prefix("file:").filter(|path| !path.contains(['?', '#']));
        match (text, uri_path) {
            (":memory:", _) | (_, Some(":memory:")) => Self::Memory,
            _ if Url::is_meant_by(text) => Self::Postgres(Url(text.to_owned())),
            (_, Some(path)) => Self::File((*percent_decode_str(path).decode_utf8_lossy()).into()),
            _ => Self::File(text.into()),
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Memory => f.write_str(":memory:"),
            Self::File(path) => path.display().fmt(f),
            Self::Postgres(url) => url.fmt(f),
        }
    }
}

impl Location {
    /// The message for a database that cannot be opened.
    pub fn unusable(&self, error: &StoreError) -> String {
        format!("cannot use the database {self}: {error}")
    }
}

pub struct Store {
    db: Box<dyn Database>,
    is_shared: bool,
    /// A random id for this process's use of the database.
    run: i64,
    /// The version up to which changes have been read.
    seen: i64,
    migration_report: Option<String>,
    /// Every match that only the journal has, once the store is loaded. Its readers share it.
    backlog: Arc<Mutex<ByOwner>>,
    /// Where a pass through the backlog goes on.
    next_to_file: Option<Owner>,
}

impl Store {
    pub fn open(location: &Location, access: Access) -> Result<Self> {
        let mut db: Box<dyn Database> = match location {
            Location::Memory if access == Access::Serve => Box::new(Sqlite::in_memory()?),
            Location::Memory => {
                return Err(StoreError::new("only its own server can reach it; use a file"));
            }
            Location::File(path) => Box::new(Sqlite::open(path, access)?),
            Location::Postgres(url) => Box::new(Postgres::open(url, access)?),
        };
        let migration_report = match access {
            Access::Read | Access::CopyTarget => migrations::stored_format(&mut *db).map(|_| None),
            Access::Serve | Access::Admin | Access::Create => migrations::migrate(&mut *db),
        }?;
        if access == Access::Serve {
            if let Some(report) = &migration_report {
                tracing::info!("{report}");
            }
            db.start_serving();
        }
        let is_shared = matches!(location, Location::Postgres(_));
        let (run, backlog) = (rand::random_range(1..i64::MAX), Arc::default());
        Ok(Self { db, is_shared, run, seen: 0, migration_report, backlog, next_to_file: None })
    }

    /// A sentence for the admin, if `open` migrated the database. A server has logged it already.
    pub fn migration_report(&self) -> Option<&str> {
        self.migration_report.as_deref()
    }

    /// A second connection for reading, to be dropped before this one. `:memory:` has none.
    pub fn reader(&self) -> Result<Option<Self>> {
        let backlog = self.backlog.clone();
        Ok(self.db.reader()?.map(|db| Self { db, migration_report: None, backlog, ..*self }))
    }

    /// Whether other servers may be writing to the database too.
    pub fn is_shared(&self) -> bool {
        self.is_shared
    }

    /// Stores a batch of rounds and matches atomically. A retry with the same number adds nothing.
    pub fn commit(&mut self, number: BatchNumber, additions: &Additions) -> Result<Committed> {
        let batch = Batch { run: self.run, number, seen: self.seen, additions };
        let committed;
        (committed, self.seen) = self.db.commit_batch(&batch)?;
        if !self.is_shared {
            self.backlog.lock().add(additions.matches.all().cloned());
        }
        Ok(committed)
    }

    /// Finds out whether `work` would succeed, and stores none of it.
    pub fn dry_run(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let before = (self.seen, std::mem::take(&mut self.backlog));
        self.db.set_dry_run(true);
        let result = work(self);
        self.db.set_dry_run(false);
        (self.seen, self.backlog) = before;
        result
    }

    pub fn is_unsynced(&self) -> bool {
        self.db.is_unsynced()
    }

    /// Empties the journal into the records. Matches that are not filed yet stay in it.
    pub fn fold(&mut self) -> Result<()> {
        self.db.check_files()?;
        let unfiled = self.backlog.lock().all().map(replay::pack).collect();
        journal::flush_rounds(&mut *self.db, unfiled)
    }

    /// Empties the whole journal, for a reader that has no server's memory.
    pub fn flush(&mut self) -> Result<()> {
        journal::flush(&mut *self.db)
    }

    /// Moves SQLite's log into the database. A [`reader`](Self::reader) can do so beside commits.
    pub fn checkpoint(&mut self) -> Result<()> {
        self.db.checkpoint()
    }

    /// Puts all that is committed on the disk, and so also proves that the store takes writes.
    pub fn sync(&mut self) -> Result<()> {
        self.db.sync()
    }

    /// Leaves a SQLite database whole in its one file, if nobody else has it open.
    pub fn close(mut self) -> Result<()> {
        self.db.checkpoint()
    }
}
