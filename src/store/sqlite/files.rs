//! The files of a SQLite database: making one, its lock, its copy, and reading one that is read-only.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::{Connection, OpenFlags};

use crate::store::error::{Result, StoreError};

/// How often a held lock is tried, and how far apart, before its holder counts as a server.
const LOCK_TRIES: usize = 10;
const LOCK_PAUSE: Duration = Duration::from_millis(25);
/// A shorter file is no SQLite database.
const HEADER_BYTES: u64 = 100;

/// The file will hold hashes of secrets, so only its owner may read it.
pub fn create_private(path: &Path) -> Result<()> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.append(true).create(true).open(path).map(drop).map_err(unwritable)
}

/// Keeps other servers away. The lock is on a file beside the database, because on the database
/// itself it would disturb SQLite's own locks. The system lets go of it however the process ends.
pub fn lock_out_servers(lock_path: &Path) -> Result<File> {
    // Windows does not lock a file that is open only for appending.
    let lock = OpenOptions::new().write(true).create(true).truncate(false).open(lock_path);
    let lock = lock.map_err(unwritable)?;
    // Retry, because an admin's command takes the lock for an instant to look for a server.
    for _ in 0..LOCK_TRIES {
        match lock.try_lock() {
            Ok(()) => return Ok(lock),
            Err(TryLockError::WouldBlock) => std::thread::sleep(LOCK_PAUSE),
            Err(TryLockError::Error(error)) => return Err(unwritable(error)),
        }
    }
    Err(StoreError::new("another server is using it; stop that one, or choose another file"))
}

/// Follows links first, so that all paths to one database agree.
pub fn lock_path(path: &Path) -> Result<PathBuf> {
    Ok(real_path(path)?.with_added_extension("lock"))
}

/// The path beside which SQLite keeps its files. Being absolute, it is never taken for a URI.
pub fn real_path(path: &Path) -> Result<PathBuf> {
    path.canonicalize().map_err(unwritable)
}

/// Refuses a path where a new hall would be created by mistake: a URI with options, or a database
/// whose main file is gone or emptied. SQLite would delete that database's log.
pub fn check_path(path: &Path) -> Result<()> {
    if path.as_os_str().as_encoded_bytes().starts_with(b"file:") {
        return Err(StoreError::new("a file: URI's options are not taken; give a plain path"));
    }
    let path = real_path(path).unwrap_or_else(|_| path.to_owned());
    let (log, was_served) = (with_suffix(&path, "-wal"), with_suffix(&path, ".lock").exists());
    let fault = match path.metadata().map(|file| file.len()) {
        Ok(..HEADER_BYTES) if was_served || log.exists() => "the file has been emptied",
        Err(_) if log.exists() => "the file is missing, but its log is there",
        _ => return Ok(()),
    };
    Err(StoreError::new(format!(
        "{fault}; restore a backup, or for a new hall delete both it and {}",
        log.display()
    )))
}

/// The name of a file that SQLite keeps beside a database.
pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

fn unwritable(error: std::io::Error) -> StoreError {
    StoreError::new(format!("{error}; choose a file in a folder that you can write to"))
}

/// Whether this process may write both the file and the folder, where the log goes.
pub fn is_writable(path: &Path) -> bool {
    let has_room_for_log =
        |path: PathBuf| path.parent().is_some_and(|it| tempfile::tempfile_in(it).is_ok());
    path.metadata().is_ok_and(|file| !file.permissions().readonly())
        && Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)
            .is_ok_and(|db| db.is_readonly(rusqlite::MAIN_DB) == Ok(false))
        && path.canonicalize().is_ok_and(has_room_for_log)
}

/// Opens a database for reading, with one of SQLite's URI options.
pub fn open_uri(path: &Path, option: &str) -> rusqlite::Result<Connection> {
    let name = percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    Connection::open_with_flags(format!("file:{name}?{option}"), flags)
}

/// Opens a database without making the `-wal` and `-shm` files that a reader would. Where one is
/// missing nobody has it open, and the returned lock keeps a server from starting on it.
pub fn open_read_only(path: &Path) -> Result<(Connection, Option<File>)> {
    let path = real_path(path)?;
    let lock = File::open(lock_path(&path)?).ok().filter(|lock| lock.try_lock_shared().is_ok());
    let has = |suffix| with_suffix(&path, suffix).exists();
    let open = |option| open_uri(&path, option);
    Ok(match (has("-wal"), has("-shm")) {
        (true, true) => (open("mode=ro")?, None),
        (false, _) => (open("immutable=1")?, lock),
        // In this mode SQLite indexes the log in memory. A read-only file cannot take the lock
        // that goes with it, hence the file system layer without locks.
        (true, false) => {
            let db = open(if cfg!(windows) { "vfs=win32-none" } else { "vfs=unix-none" })?;
            db.execute_batch("PRAGMA locking_mode = EXCLUSIVE")?;
            (db, lock)
        }
    })
}

/// Saves what is committed as `NAME.format-N.db`. The caller must keep other writers out.
pub fn keep_copy(path: &Path, format: i64) -> Result<PathBuf> {
    // A connection of its own, since VACUUM cannot run inside the caller's transaction.
    let source = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    save_copy(&source, path, &format!("format-{format}"))
}

/// Saves what `source` sees, log included, as `NAME.LABEL.db` beside `path`. It gets that name only
/// when it is whole and on the disk, and never overwrites.
pub fn save_copy(source: &Connection, path: &Path, label: &str) -> Result<PathBuf> {
    let mut copy = path.with_extension(format!("{label}.db"));
    let mut number = 1;
    while copy.symlink_metadata().is_ok() {
        number += 1;
        copy = path.with_extension(format!("{label}.{number}.db"));
    }
    // Always the same name, so that the next try clears away what a killed one left.
    let draft = path.with_added_extension("partial-copy");
    let remove_draft = || {
        for file in [&draft, &with_suffix(&draft, "-journal")] {
            let _ = fs::remove_file(file);
        }
    };
    remove_draft();
    create_private(&draft)?;
    write_copy(source, &draft, &copy).map_err(|error| {
        remove_draft();
        StoreError::new(format!(
            "cannot keep a copy as {} ({error}); make room for one on that disk",
            copy.display()
        ))
    })?;
    Ok(copy)
}

fn write_copy(
    source: &Connection,
    draft: &Path,
    copy: &Path,
) -> std::result::Result<(), Box<dyn std::error::Error>> {
    source.execute("VACUUM INTO CAST(?1 AS TEXT)", [draft.as_os_str().as_encoded_bytes()])?;
    OpenOptions::new().write(true).open(draft)?.sync_all()?;
    fs::rename(draft, copy)?;
    if let Some(folder) = copy.parent().filter(|_| cfg!(unix)) {
        File::open(folder)?.sync_all()?;
    }
    Ok(())
}
