//! The one row of the `hall` table, with the version and the format. Every write checks the format.

use super::error::{Result, StoreError};
use super::sql::{Database, Transaction};

/// The format that this build writes.
pub const FORMAT: i64 = 4;

pub fn read(db: &mut dyn Database) -> Result<i64> {
    checked(db, "SELECT version, format FROM hall")
}

/// Locks the row until the transaction ends, and returns the new version.
pub fn raise(db: &mut dyn Database) -> Result<i64> {
    checked(db, "UPDATE hall SET version = version + 1 RETURNING version, format")
}

/// As [`raise`], for a server that has read up to `seen`. Its own write must not hide a set-back.
pub fn raise_from(db: &mut dyn Database, seen: i64) -> Result<i64> {
    let version = raise(db)?;
    refuse_if_set_back(version - 1, seen).map(|()| version)
}

/// As [`raise`], for a write that no server has to follow.
pub fn lock(db: &mut dyn Database) -> Result<()> {
    checked(db, "UPDATE hall SET syncs = syncs + 1 RETURNING version, format").map(drop)
}

/// Runs `work` in a write transaction that starts with [`lock`].
pub fn locked<T>(
    db: &mut dyn Database,
    work: impl FnOnce(&mut dyn Database) -> Result<T>,
) -> Result<T> {
    db.transact(Transaction::Write, |db| lock(db).and_then(|()| work(db)))
}

fn checked(db: &mut dyn Database, sql: &str) -> Result<i64> {
    match db.collect(sql, &[], |row| Ok((row.int(0)?, row.int(1)?)))?.pop() {
        Some((version, FORMAT)) => Ok(version),
        Some((_, format)) => Err(StoreError::new(format!(
            "the database has changed from format {FORMAT} to format {format}, so this process \
             stores nothing more; start a dicehall that knows format {format}"
        ))),
        None => Err(StoreError::damaged("a row is missing")),
    }
}

/// After a restore or a failover, memory holds ids that the database will give to other players.
/// Only a fresh start mends that.
pub fn refuse_if_set_back(version: i64, seen: i64) -> Result<()> {
    if version < seen { Err(StoreError::set_back()) } else { Ok(()) }
}
