//! The formats in order, and the way from any of them to the newest.
//!
//! A migration is one transaction, and runs only while no other server does. Games are stored by name,
//! so the rows of a game that a build lacks are kept.

use super::error::{Result, StoreError};
use super::journal;
use super::sql::{Database, Script, Transaction, values};
use super::version::FORMAT;

/// Entry `n` takes format `n` to format `n + 1`. Format 0 is an empty database.
/// A new one uses the types that both databases take: BIGINT, DOUBLE PRECISION, TEXT and BYTEA.
const MIGRATIONS: [Script; FORMAT as usize] = [
    Script { sqlite: include_str!("1-sqlite.sql"), postgres: include_str!("1-postgres.sql") },
    Script::portable(include_str!("2.sql")),
    Script::portable(include_str!("3.sql")),
    Script::portable(include_str!("4.sql")),
];

/// The database's format. One that this build does not know is an error.
pub fn stored_format(db: &mut dyn Database) -> Result<i64> {
    if !db.has_schema()? {
        return Ok(0);
    }
    match db.int("SELECT format FROM hall", &[])? {
        known @ 1..=FORMAT => Ok(known),
        newer => Err(StoreError::new(format!(
            "it has format {newer}, and this dicehall knows only format {FORMAT}; upgrade dicehall"
        ))),
    }
}

/// Brings a database to the newest format in one transaction. If it had an older one, returns a
/// sentence for the admin.
pub fn migrate(db: &mut dyn Database) -> Result<Option<String>> {
    if stored_format(db)? == FORMAT {
        return Ok(None);
    }
    let (mut from, mut server_lock, mut old_copy) = (0, None, None);
    let result = db.transact(Transaction::Synced, |db| {
        db.lock_schema()?;
        from = stored_format(db)?;
        if from == FORMAT {
            return Ok(());
        }
        if from > 0 {
            server_lock = db.exclude_servers()?;
            old_copy = db.keep_copy(from)?;
            // A release-1 server that was cut off holds no lock, and checks no format. A new
            // version makes it read a table that is gone before it stores another round.
            db.execute("UPDATE hall SET version = version + 1 WHERE version > 0", &[])?;
        }
        finish(db, from)
    });
    if from == 0 || from == FORMAT {
        return result.map(|()| None);
    }
    if let Err(error) = result {
        // Delete the copy, or each failed try would leave another on a disk that may be full.
        if let Some(copy) = old_copy.filter(|_| stored_format(db).is_ok_and(|now| now == from)) {
            let _ = std::fs::remove_file(copy);
        }
        return Err(StoreError::new(format!(
            "it has format {from}, and was not migrated to format {FORMAT}: {error}"
        )));
    }
    let kept = old_copy.map(|copy| format!("; a copy of the old file is {}", copy.display()));
    Ok(Some(format!(
        "migrated the database from format {from} to format {FORMAT}{}",
        kept.unwrap_or_default()
    )))
}

/// Runs the migrations from one format to another, in the caller's transaction.
pub fn apply(db: &mut dyn Database, from: i64, to: i64) -> Result<()> {
    for format in from..to {
        db.run_script(&MIGRATIONS[format as usize])?;
        db.execute("UPDATE hall SET format = $1", values![format + 1])?;
    }
    Ok(())
}

/// Runs all remaining migrations and folds the journal, in the caller's transaction.
pub fn finish(db: &mut dyn Database, from: i64) -> Result<()> {
    apply(db, from, FORMAT)?;
    journal::fold(db)
}
