//! Players and records in a database. Every call blocks, so none belongs on an async thread.
//!
//! The database is the truth, and the hall's memory follows it: after a write, the hall learns
//! what happened by reading the [`Changes`].

mod admin;
mod changes;
mod commit;
mod copy;
mod export;
mod players;
mod postgres;
mod records;
mod relay;
mod sql;
mod sqlite;
mod tables;
#[cfg(test)]
mod tests;

use std::fmt;
use std::path::PathBuf;

pub use admin::{Acknowledged, ActionKind, AdminAction};
pub use changes::Changes;
pub use commit::BatchNumber;
pub use players::StoredPlayer;
use postgres::{Postgres, Url};
pub use records::Delta;
use sql::{Database, Result, Transaction};
use sqlite::Sqlite;

/// The newest format that this build knows.
const FORMAT: i64 = 1;

/// Says what is wrong and, where that is known, what to do.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct StoreError(String);

impl StoreError {
    fn new(words: impl Into<String>) -> Self {
        Self(words.into())
    }

    fn damaged(cause: impl fmt::Display) -> Self {
        Self(format!("it is damaged ({cause}); restore a backup, or choose another file"))
    }
}

/// What `--db` names.
#[derive(Clone)]
pub enum Location {
    Memory,
    File(PathBuf),
    Postgres(Url),
}

impl From<&str> for Location {
    fn from(text: &str) -> Self {
        // Wider than the valid URLs, so that a mistyped one is not shown, password and all, as a path.
        let is_url = ["://", "password="].iter().any(|sign| text.contains(sign))
            || text.starts_with("postgres:");
        match text {
            ":memory:" => Self::Memory,
            _ if is_url => Self::Postgres(Url(text.to_owned())),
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
    /// One line on why it cannot be opened.
    pub fn unusable(&self, error: &StoreError) -> String {
        format!("cannot use the database {self}: {error}")
    }
}

/// Why a database is opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// By a server, which creates it if there is none.
    Serve,
    /// By a host's command, beside any server.
    Admin,
    /// As `Admin`, but it is created if there is none.
    Create,
}

pub struct Store {
    db: Box<dyn Database>,
    /// Tells this run of a server from every other.
    run: i64,
    /// The version up to which changes have been read.
    seen: i64,
    unsynced: bool,
}

impl Store {
    pub fn open(location: &Location, access: Access) -> Result<Self> {
        let db: Box<dyn Database> = match location {
            Location::Memory if access == Access::Serve => Box::new(Sqlite::in_memory()?),
            Location::Memory => {
                return Err(StoreError::new("only its own server can reach it; use a file"));
            }
            Location::File(path) => Box::new(Sqlite::open(path, access)?),
            Location::Postgres(url) => Box::new(Postgres::open(url, access)?),
        };
        Ok(Self { db, run: rand::random_range(1..i64::MAX), seen: 0, unsynced: false })
    }

    /// Whether other servers may be writing to it too.
    pub fn is_shared(&self) -> bool {
        self.db.is_shared()
    }

    /// PostgreSQL syncs each commit by itself.
    pub fn is_unsynced(&self) -> bool {
        self.unsynced && !self.is_shared()
    }

    /// Puts all that is committed on the disk, and so also proves that the store takes writes.
    ///
    /// It must be a real write: SQLite syncs no empty transaction, and a checkpoint stops syncing
    /// while a backup is reading.
    pub fn sync(&mut self) -> Result<()> {
        self.fold()?;
        self.db.tidy()?;
        // Last, because the first write after a checkpoint syncs too, and so must not be a round's.
        self.db.transact(Transaction::Synced, |db| {
            db.execute("UPDATE hall SET syncs = syncs + 1", &[])
        })?;
        self.unsynced = false;
        Ok(())
    }

    /// Leaves a SQLite database whole in its one file, if nobody else has it open.
    pub fn close(mut self) -> Result<()> {
        self.db.tidy()
    }

    fn fold(&mut self) -> Result<()> {
        self.db.transact(Transaction::Write, records::fold)
    }
}

fn check_format(db: &mut dyn Database) -> Result<()> {
    match db.int("SELECT format FROM hall", &[])? {
        FORMAT => Ok(()),
        newer => Err(StoreError(format!(
            "it has format {newer}, and this dicehall knows only format {FORMAT}; upgrade dicehall"
        ))),
    }
}

fn raise_version(db: &mut dyn Database) -> Result<i64> {
    db.int("UPDATE hall SET version = version + 1 RETURNING version", &[])
}
