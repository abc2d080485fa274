//! The little that the store needs from a database, so that its statements are written once.

use super::StoreError;
use super::records::Sums;

pub type Result<T> = std::result::Result<T, StoreError>;

/// A parameter, written `$1`, `$2` and so on in a statement.
#[derive(Clone, Copy, Debug)]
pub enum Value<'a> {
    Int(i64),
    Real(f64),
    Text(Option<&'a str>),
    Blob(&'a [u8]),
}

impl From<i64> for Value<'_> {
    fn from(value: i64) -> Self {
        Self::Int(value)
    }
}

impl From<f64> for Value<'_> {
    fn from(value: f64) -> Self {
        Self::Real(value)
    }
}

impl From<u64> for Value<'_> {
    fn from(value: u64) -> Self {
        Self::Int(value.cast_signed())
    }
}

impl<'a> From<&'a [u8]> for Value<'a> {
    fn from(value: &'a [u8]) -> Self {
        Self::Blob(value)
    }
}

impl<'a> From<&'a str> for Value<'a> {
    fn from(value: &'a str) -> Self {
        Self::Text(Some(value))
    }
}

impl<'a> From<Option<&'a str>> for Value<'a> {
    fn from(value: Option<&'a str>) -> Self {
        Self::Text(value)
    }
}

macro_rules! values {
    ($($value:expr),* $(,)?) => { &[$($crate::store::sql::Value::from($value)),*] };
}
pub(super) use values;

pub trait Row {
    fn int(&self, column: usize) -> Result<i64>;
    fn real(&self, column: usize) -> Result<f64>;
    fn blob(&self, column: usize) -> Result<&[u8]>;
    fn optional_text(&self, column: usize) -> Result<Option<&str>>;

    fn text(&self, column: usize) -> Result<&str> {
        self.optional_text(column)?.ok_or_else(|| StoreError::damaged("a text is missing"))
    }

    fn count(&self, column: usize) -> Result<u64> {
        u64::try_from(self.int(column)?).map_err(|_| StoreError::damaged("a count is negative"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transaction {
    /// Sees one moment throughout.
    Read,
    /// Once committed, it survives the end of the process.
    Write,
    /// As `Write`, and it and all before it survive a power cut.
    Synced,
}

pub trait Database: Send {
    /// Whether other servers may be writing to it too.
    fn is_shared(&self) -> bool;

    fn begin(&mut self, kind: Transaction) -> Result<()>;
    fn commit(&mut self) -> Result<()>;
    /// Ends the transaction if one is open, and never fails.
    fn roll_back(&mut self);

    /// As [`execute`](Self::execute), but if it can, it fails rather than wait for another writer.
    fn execute_at_once(&mut self, sql: &str, values: &[Value<'_>]) -> Result<u64> {
        self.execute(sql, values)
    }

    /// Adds to the present season's records. The rounds of a removed player are dropped.
    fn add_records(&mut self, sums: &Sums) -> Result<()>;

    /// How many servers are running on this database.
    fn servers(&mut self) -> Result<i64>;

    /// Lets the database reuse the room that its log has taken.
    fn tidy(&mut self) -> Result<()> {
        Ok(())
    }

    /// Returns the number of rows changed.
    fn execute(&mut self, sql: &str, values: &[Value<'_>]) -> Result<u64>;

    /// Passes the rows on as they arrive, so a result of any size takes little memory.
    fn query(
        &mut self,
        sql: &str,
        values: &[Value<'_>],
        each: &mut dyn FnMut(&dyn Row) -> Result<()>,
    ) -> Result<()>;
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
