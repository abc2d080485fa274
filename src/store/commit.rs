//! Storing a batch of rounds.

use super::changes::{self, Changes};
use super::records::{self, Delta};
use super::sql::{Database, Result, Transaction, values};
use super::{Store, raise_version};

/// Numbers the batches of one run, so that a retry is known for one.
pub type BatchNumber = i64;

pub struct Committed {
    /// What had changed before the batch.
    pub changes: Changes,
    /// An earlier try had succeeded unseen, so the changes hold the batch's rounds already.
    pub was_repeat: bool,
}

impl Store {
    /// Adds rounds to their records: all or none, and once however often it is tried.
    pub fn commit(&mut self, batch: BatchNumber, deltas: &[Delta]) -> Result<Committed> {
        self.unsynced = true;
        let (run, seen) = (self.run, self.seen);
        let (committed, version) = self.db.transact(Transaction::Write, |db| {
            if db.is_shared() {
                return commit_shared(db, (run, batch), seen, deltas);
            }
            // SQLite always knows whether it has committed, so it needs no batch numbers.
            let version = changes::version(db)?;
            changes::stop_if_rewound(version, seen);
            records::append(db, deltas, version)?;
            Ok((Committed { changes: changes::since(db, seen)?, was_repeat: false }, version))
        })?;
        self.seen = version;
        Ok(committed)
    }

    /// Commits if there are no changes to read first, and if it takes no more than a write to the
    /// system's cache. Says whether it did.
    pub fn commit_at_once(&mut self, deltas: &[Delta]) -> bool {
        self.unsynced = true;
        !self.db.is_shared() && records::append(&mut *self.db, deltas, self.seen).unwrap_or(false)
    }
}

/// Raising the version first puts all writers in one queue. So they cannot deadlock, versions
/// appear in order, and a try whose outcome was unknown has ended before its retry looks.
fn commit_shared(
    db: &mut dyn Database,
    (run, batch): (i64, BatchNumber),
    seen: i64,
    deltas: &[Delta],
) -> Result<(Committed, i64)> {
    let version = raise_version(db)?;
    changes::stop_if_rewound(version - 1, seen);
    let changes = if version == seen + 1 { Changes::default() } else { changes::since(db, seen)? };
    let number = "INSERT INTO runs VALUES ($1, 0, $2) ON CONFLICT (run) DO UPDATE SET batch = $2 WHERE runs.batch < $2";
    let was_repeat = db.execute(number, values![run, batch])? == 0;
    if !was_repeat {
        let mut sums = records::Sums::new();
        deltas.iter().for_each(|delta| delta.add_to(&mut sums));
        db.add_records(&sums)?;
    }
    Ok((Committed { changes, was_repeat }, version))
}
