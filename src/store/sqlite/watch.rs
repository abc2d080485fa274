//! Noticing that the files which a server has open are no longer those that a restart would find.
//!
//! SQLite goes on writing to a file that has lost its name, and reports nothing.

use std::fs::{self, Metadata};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rusqlite::Connection;

use super::files;
use crate::store::error::{Result, StoreError};

/// What has become of a server's files.
pub enum Loss {
    /// This file was deleted, moved or replaced. The server can still read it.
    Unlinked(PathBuf),
    /// Something else was written into the database's file.
    Overwritten,
}

/// A file's name, and which file had that name when it was noted.
pub struct NamedFile {
    pub path: PathBuf,
    identity: (u64, u64),
}

impl NamedFile {
    pub fn note(path: PathBuf) -> Result<Self> {
        let file = path.metadata().map_err(|error| {
            StoreError::new(format!("cannot read {}: {error}; check its folder", path.display()))
        })?;
        Ok(Self { path, identity: identity(&file) })
    }

    /// It never opens the file, since closing it would drop SQLite's locks on it.
    pub fn has_lost_its_name(&self) -> bool {
        match self.path.metadata() {
            Ok(file) => identity(&file) != self.identity,
            Err(error) => matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory),
        }
    }
}

#[cfg(unix)]
fn identity(file: &Metadata) -> (u64, u64) {
    use std::os::unix::fs::MetadataExt;
    (file.dev(), file.ino())
}

/// Windows lets nobody delete or replace a file that SQLite has open.
#[cfg(not(unix))]
fn identity(_: &Metadata) -> (u64, u64) {
    (0, 0)
}

pub struct Watch {
    database: NamedFile,
    /// The log and its index.
    logs: [NamedFile; 2],
    modified: Option<(SystemTime, u64)>,
    /// The hall's count of syncs in the database's file alone. A checkpoint, by whichever program,
    /// never lowers it, and a backup starts it from 0.
    syncs: Option<i64>,
}

impl Watch {
    /// The database must be open, and have been read, so that its log exists.
    pub fn start(path: &Path) -> Result<Self> {
        let beside = |suffix| NamedFile::note(files::with_suffix(path, suffix));
        let (database, logs) = (beside("")?, [beside("-wal")?, beside("-shm")?]);
        Ok(Self { database, logs, modified: None, syncs: None })
    }

    pub fn look(&mut self) -> Option<Loss> {
        let mut files = std::iter::once(&self.database).chain(&self.logs);
        match files.find(|it| it.has_lost_its_name()) {
            Some(file) => Some(Loss::Unlinked(file.path.clone())),
            None => self.is_overwritten().then_some(Loss::Overwritten),
        }
    }

    /// If the file cannot be opened now, as when descriptors are short, the next call tries again.
    fn is_overwritten(&mut self) -> bool {
        let path = &self.database.path;
        let modified = path.metadata().and_then(|file| Ok((file.modified()?, file.len()))).ok();
        if modified == self.modified {
            return false;
        }
        let Ok(file) = files::open_uri(path, "immutable=1") else { return false };
        // Without this pragma, SQLite calls the file damaged while a checkpoint is lengthening it.
        let syncs = file
            .execute_batch("PRAGMA writable_schema = ON")
            .and_then(|()| file.query_row("SELECT syncs FROM hall", [], |row| row.get(0)))
            .ok();
        self.modified = modified;
        syncs < std::mem::replace(&mut self.syncs, syncs)
    }

    /// Saves what can be saved, and leaves no log that a restart would apply to another file.
    pub fn salvage(&self, loss: &Loss, connection: &Connection) -> StoreError {
        let path = &self.database.path;
        let Loss::Unlinked(lost) = loss else {
            for log in &self.logs {
                let _ = fs::rename(&log.path, log.path.with_added_extension("orphaned"));
            }
            return StoreError::until_restart(format!(
                "{} was overwritten while in use; stop the server, restore a backup again, and \
                 start it",
                path.display()
            ));
        };
        let saved = match files::save_copy(connection, path, "rescued") {
            Ok(copy) => format!("every result so far is in {}", copy.display()),
            Err(error) => error.to_string(),
        };
        let _ = connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)");
        StoreError::until_restart(format!(
            "{} was deleted, moved or replaced while in use; {saved}; start the server again on \
             the file that you want",
            lost.display()
        ))
    }
}
