//! Players and records in a database. Every call blocks, so none belongs on an async thread.
//!
//! The database is the truth, and the hall's memory follows it: after a write, the hall learns
//! what happened by reading the [`Changes`].

mod records;
mod sql;
mod sqlite;
mod tables;

use std::fmt;
use std::path::PathBuf;

use crate::leaderboard::{Leaderboard, Loader, PlayerId};
use crate::name::Name;
pub use records::Delta;
use sql::{Database, Result, Row, Transaction, values};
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
#[derive(Clone, Debug)]
pub enum Location {
    Memory,
    File(PathBuf),
}

impl From<&str> for Location {
    fn from(text: &str) -> Self {
        if text == ":memory:" { Self::Memory } else { Self::File(text.into()) }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Memory => f.write_str(":memory:"),
            Self::File(path) => path.display().fmt(f),
        }
    }
}

#[derive(Debug)]
pub struct StoredPlayer {
    pub id: PlayerId,
    pub name: Name,
    pub secret: Option<Box<str>>,
}

/// What has changed in the database since this store last looked.
#[derive(Debug, Default)]
pub struct Changes {
    pub players: Vec<StoredPlayer>,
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
    /// Opens a database for a server, and reads the leaderboard from it.
    pub fn serve(location: &Location) -> Result<(Self, Leaderboard)> {
        let db = Box::new(match location {
            Location::Memory => Sqlite::in_memory()?,
            Location::File(path) => Sqlite::serve(path)?,
        });
        let mut store = Self { db, run: rand::random_range(1..i64::MAX), seen: 0, unsynced: false };
        let leaderboard = store.load()?;
        store.sync()?;
        Ok((store, leaderboard))
    }

    fn load(&mut self) -> Result<Leaderboard> {
        let players = self.db.int("SELECT count(*) FROM players", &[])?;
        let mut loader = Loader::with_room(players as usize);
        self.seen = self.db.transact(Transaction::Write, |db| {
            records::fold(db)?;
            db.query("SELECT id, name, secret FROM players", &[], &mut |row| {
                read_player(row).map(|it| loader.player(it.id, it.name, it.secret))
            })?;
            let columns = records::COLUMNS;
            let records =
                format!("SELECT {columns} FROM records WHERE season = (SELECT season FROM hall)");
            db.query(&records, &[], &mut |row| {
                records::read(row).map(|it| loader.record(it.player, it.kind, it.game, it.record))
            })?;
            db.int("SELECT version FROM hall", &[])
        })?;
        Ok(loader.finish())
    }

    pub fn changes(&mut self) -> Result<Changes> {
        let (version, players) = self.db.transact(Transaction::Read, |db| {
            let players = "SELECT id, name, secret FROM players WHERE version > $1";
            let players = db.collect(players, values![self.seen], read_player)?;
            Ok((db.int("SELECT version FROM hall", &[])?, players))
        })?;
        self.seen = version;
        Ok(Changes { players })
    }

    /// Stores open names. Those that are there already stay as they are.
    pub fn enrol(&mut self, names: &[Name]) -> Result<()> {
        self.unsynced = true;
        self.db.transact(Transaction::Write, |db| {
            let version = raise_version(db)?;
            names
                .iter()
                .try_for_each(|name| add_player(db, name, None, self.run, version).map(drop))
        })
    }

    /// Gives a name the secret `new`, if its secret is still `old`. With no `old` it must be new,
    /// or an open name that this run stored.
    pub fn lock(&mut self, name: &Name, old: Option<&str>, new: &str) -> Result<()> {
        self.db.transact(Transaction::Synced, |db| {
            let version = raise_version(db)?;
            if old.is_none() && add_player(db, name, Some(new), self.run, version)? {
                return Ok(());
            }
            let relock = "UPDATE players SET secret = $1, version = $2 WHERE key = $3
                          AND (secret = $4 OR secret IS NULL AND creator = $5)";
            db.execute(relock, values![new, version, name.key().as_str(), old, self.run]).map(drop)
        })
    }

    /// Adds rounds to their records, all or none.
    pub fn commit(&mut self, deltas: &[Delta]) -> Result<()> {
        self.unsynced = true;
        records::append(&mut *self.db, deltas, true)
    }

    /// Commits if that takes no more than a write to the system's cache, and says whether it did.
    pub fn commit_at_once(&mut self, deltas: &[Delta]) -> bool {
        self.unsynced = true;
        records::append(&mut *self.db, deltas, false).is_ok()
    }

    pub fn is_unsynced(&self) -> bool {
        self.unsynced
    }

    /// Puts all that is committed on the disk, and so also proves that the store takes writes.
    ///
    /// It must be a real write: SQLite syncs no empty transaction, and a checkpoint stops syncing
    /// while a backup is reading.
    pub fn sync(&mut self) -> Result<()> {
        self.db.transact(Transaction::Write, |db| records::fold(db))?;
        self.db.tidy()?;
        // Last, because the first write after a checkpoint syncs too, and so must not be a round's.
        self.db.transact(Transaction::Synced, raise_version)?;
        self.unsynced = false;
        Ok(())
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

/// Whether the name was new.
fn add_player(
    db: &mut dyn Database,
    name: &Name,
    secret: Option<&str>,
    run: i64,
    version: i64,
) -> Result<bool> {
    let id = db.int("UPDATE hall SET last_player = last_player + 1 RETURNING last_player", &[])?;
    let add = "INSERT INTO players VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (key) DO NOTHING";
    Ok(db.execute(add, values![id, name.key().as_str(), name.as_str(), secret, run, version])? == 1)
}

fn read_id(row: &dyn Row, column: usize) -> Result<PlayerId> {
    PlayerId::new(row.int(column)?).ok_or_else(|| StoreError::damaged("a player has no id"))
}

fn read_player(row: &dyn Row) -> Result<StoredPlayer> {
    let (name, secret) = (Name::stored(row.text(1)?), row.optional_text(2)?.map(Box::from));
    Ok(StoredPlayer { id: read_id(row, 0)?, name, secret })
}
