//! The little that the store needs from a database, so that its statements are written once.

use std::fs::File;
use std::path::PathBuf;

use super::changes::Committed;
use super::delta::{Batch, Delta, Sums};
use super::error::{Result, StoreError};

/// Why a database is opened. The first three migrate an older format, and the others leave it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// By a server, which creates it if there is none.
    Serve,
    /// An admin's command opens it, beside any server.
    Admin,
    /// As `Admin`, but it is created if there is none.
    Create,
    /// By a command that changes nothing, so it may be read-only.
    Read,
    /// A copy is about to fill it.
    CopyTarget,
}

/// Statements in each database's dialect.
pub struct Script {
    pub sqlite: &'static str,
    pub postgres: &'static str,
}

impl Script {
    pub const fn portable(sql: &'static str) -> Self {
        Self { sqlite: sql, postgres: sql }
    }
}

/// A parameter, written `$1`, `$2` and so on in a statement. `None` is NULL.
#[derive(Clone, Copy, Debug)]
pub enum Value<'a> {
    Int(Option<i64>),
    Real(Option<f64>),
    Text(Option<&'a str>),
    Blob(Option<&'a [u8]>),
}

macro_rules! value_from {
    ($($type:ty: $convert:expr,)*) => {$(
        impl<'a> From<$type> for Value<'a> {
            fn from(value: $type) -> Self {
                $convert(value)
            }
        }
    )*};
}
value_from! {
    i64: |it| Self::Int(Some(it)),
    u64: |it: u64| Self::Int(Some(it.cast_signed())),
    f64: |it| Self::Real(Some(it)),
    &'a [u8]: |it| Self::Blob(Some(it)),
    &'a str: |it| Self::Text(Some(it)),
    Option<f64>: Self::Real,
    Option<&'a str>: Self::Text,
    Option<&'a [u8]>: Self::Blob,
    Option<u64>: |it: Option<u64>| Self::Int(it.map(u64::cast_signed)),
}

macro_rules! values {
    ($($value:expr),* $(,)?) => { &[$($crate::store::sql::Value::from($value)),*] };
}
pub(super) use values;

pub trait Row {
    fn optional_int(&self, column: usize) -> Result<Option<i64>>;
    fn optional_real(&self, column: usize) -> Result<Option<f64>>;
    fn optional_blob(&self, column: usize) -> Result<Option<&[u8]>>;
    fn optional_text(&self, column: usize) -> Result<Option<&str>>;

    fn int(&self, column: usize) -> Result<i64> {
        self.optional_int(column)?.ok_or_else(|| StoreError::damaged("a number is missing"))
    }

    fn real(&self, column: usize) -> Result<f64> {
        self.optional_real(column)?.ok_or_else(|| StoreError::damaged("a number is missing"))
    }

    fn blob(&self, column: usize) -> Result<&[u8]> {
        self.optional_blob(column)?.ok_or_else(|| StoreError::damaged("a blob is missing"))
    }

    fn text(&self, column: usize) -> Result<&str> {
        self.optional_text(column)?.ok_or_else(|| StoreError::damaged("a text is missing"))
    }

    fn count(&self, column: usize) -> Result<u64> {
        u64::try_from(self.int(column)?).map_err(|_| StoreError::damaged("a count is negative"))
    }
}

pub type OnRow<'a> = &'a mut dyn FnMut(&dyn Row) -> Result<()>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transaction {
    /// Sees one moment throughout.
    Read,
    /// Once committed, it survives the end of the process.
    Write,
    /// As `Write`, and it and all before it survive a power cut.
    Synced,
}

/// A method with a default body is for something that only one of the two databases needs.
pub trait Database: Send {
    fn begin(&mut self, kind: Transaction) -> Result<()>;
    fn commit(&mut self) -> Result<()>;
    /// Ends the transaction if one is open, and never fails.
    fn roll_back(&mut self);
    /// While this is on, a commit rolls back instead.
    fn set_dry_run(&mut self, is_on: bool);

    /// Returns the number of rows changed.
    fn execute(&mut self, sql: &str, values: &[Value<'_>]) -> Result<u64>;

    /// Passes the rows on as they arrive, so a result of any size takes little memory.
    fn query(&mut self, sql: &str, values: &[Value<'_>], each: OnRow<'_>) -> Result<()>;

    /// Stores a batch in a transaction of its own, and returns the version that it has read up to.
    fn commit_batch(&mut self, batch: &Batch<'_>) -> Result<(Committed, i64)>;
    /// Adds to the present season's records. The rounds of a removed player are dropped.
    fn add_records(&mut self, sums: &Sums) -> Result<()>;
    /// The records that other servers have added to since a version.
    fn records_since(&mut self, _seen: i64) -> Result<Vec<Delta>> {
        Ok(Vec::new())
    }
    /// Whether a commit is still waiting for [`sync`](Self::sync).
    fn is_unsynced(&self) -> bool {
        false
    }
    /// Puts all that is committed on the disk, with a write that proves that writes work.
    fn sync(&mut self) -> Result<()>;
    /// Moves the write-ahead log into the database, where that is the client's job.
    fn checkpoint(&mut self) -> Result<()> {
        Ok(())
    }

    /// Fails if a restart would not find what this server writes.
    fn check_files(&mut self) -> Result<()> {
        Ok(())
    }

    /// A second connection, for reads that must not hold up this one. `None` if it can have none.
    fn reader(&self) -> Result<Option<Box<dyn Database>>>;

    /// Makes this a running server, once the format is the newest.
    fn start_serving(&mut self) {}
    /// How many servers are running on this database. A starting server does not count itself.
    fn servers(&mut self) -> Result<i64>;
    /// Whether it is a file that this process cannot write to.
    fn is_read_only(&self) -> bool {
        false
    }

    fn has_schema(&mut self) -> Result<bool>;
    fn run_script(&mut self, script: &Script) -> Result<()>;
    /// Makes other changes of schema wait, if a write transaction does not do so by itself.
    fn lock_schema(&mut self) -> Result<()> {
        Ok(())
    }
    /// Fails if a server is running. Otherwise none starts until the transaction has ended and the
    /// returned lock is dropped.
    fn exclude_servers(&mut self) -> Result<Option<File>>;
    /// Saves a copy beside the database's file, if it has one, and returns the copy's path.
    fn keep_copy(&mut self, _format: i64) -> Result<Option<PathBuf>> {
        Ok(None)
    }
}

impl dyn Database + '_ {
    pub fn transact<T>(
        &mut self,
        kind: Transaction,
        work: impl FnOnce(&mut dyn Database) -> Result<T>,
    ) -> Result<T> {
        let result = self.begin(kind).and_then(|()| work(self));
        let result = result.and_then(|value| self.commit().map(|()| value));
        if result.is_err() {
            self.roll_back();
        }
        result
    }

    pub fn collect<T>(
        &mut self,
        sql: &str,
        values: &[Value<'_>],
        read: impl Fn(&dyn Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut rows = Vec::new();
        self.query(sql, values, &mut |row| read(row).map(|row| rows.push(row)))?;
        Ok(rows)
    }

    /// The number in a result that must have a row.
    pub fn int(&mut self, sql: &str, values: &[Value<'_>]) -> Result<i64> {
        let number = self.collect(sql, values, |row| row.int(0))?.pop();
        number.ok_or_else(|| StoreError::damaged("a row is missing"))
    }
}

/// Runs a statement for these rows, with their placeholders where it says `{rows}`, and passes on any
/// rows that it gives. It takes many at a time, since each statement is a round trip to PostgreSQL.
pub fn query_rows<'a, const WIDTH: usize>(
    db: &mut dyn Database,
    sql: &str,
    rows: impl Iterator<Item = [Value<'a>; WIDTH]>,
    each: OnRow<'_>,
) -> Result<()> {
    const ROWS_PER_STATEMENT: usize = 32;
    for rows in rows.collect::<Vec<_>>().chunks(ROWS_PER_STATEMENT) {
        let sql = sql.replace("{rows}", &placeholders(rows.len(), WIDTH));
        db.query(&sql, rows.as_flattened(), each)?;
    }
    Ok(())
}

/// As [`query_rows`], for a statement that gives none.
pub fn execute_rows<'a, const WIDTH: usize>(
    db: &mut dyn Database,
    sql: &str,
    rows: impl Iterator<Item = [Value<'a>; WIDTH]>,
) -> Result<()> {
    query_rows(db, sql, rows, &mut |_| Ok(()))
}

/// `($1,$2),($3,$4)` for two rows with a width of two.
pub fn placeholders(rows: usize, width: usize) -> String {
    let places: Vec<_> = (1..=rows * width).map(|number| format!("${number}")).collect();
    let rows: Vec<_> = places.chunks(width).map(|row| format!("({})", row.join(","))).collect();
    rows.join(",")
}
