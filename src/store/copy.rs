//! Copying a whole hall into another database.

use super::error::{Result, StoreError};
use super::sql::{Database, Row, Transaction, Value, placeholders, values};
use super::sqlite::Sqlite;
use super::version::FORMAT;
use super::{Store, migrations};

const ROWS_PER_INSERT: usize = 200;

#[derive(Clone, Copy)]
pub enum CopyFormat {
    /// The source's, so that the release that wrote it can open the copy.
    Same,
    Newest,
}

impl Store {
    /// Copies the hall as it is at one moment into an empty one, all or nothing. `progress` is
    /// given the rows copied and the rows in all.
    pub fn copy_to(
        &mut self,
        target: &mut Self,
        format: CopyFormat,
        progress: impl FnMut(u64, u64),
    ) -> Result<()> {
        copy(&mut *self.db, &mut *target.db, format, progress)
    }

    /// Prepares a store that was opened with `Access::Read` for queries. If it is read-only or in an
    /// older format, it is replaced by a temporary copy in the newest format.
    pub fn into_readable(mut self) -> Result<Self> {
        if self.db.is_read_only() || migrations::stored_format(&mut *self.db)? < FORMAT {
            let mut temporary = Box::new(Sqlite::temporary()?);
            copy(&mut *self.db, &mut *temporary, CopyFormat::Newest, |_, _| ())?;
            self.db = temporary;
        }
        Ok(self)
    }
}

fn copy(
    from: &mut dyn Database,
    to: &mut dyn Database,
    wanted: CopyFormat,
    mut progress: impl FnMut(u64, u64),
) -> Result<()> {
    from.transact(Transaction::Read, |from| {
        let format = migrations::stored_format(from)?;
        let tables = schema_of(format)?;
        let count =
            |table: &TableSchema| from.int(&format!("SELECT count(*) FROM {}", table.name), &[]);
        let (mut copied, total) = (0, tables.iter().map(count).sum::<Result<i64>>()?);
        to.transact(Transaction::Synced, |to| {
            prepare_target(to, format)?;
            for TableSchema { name, columns, readers } in &tables {
                to.execute(&format!("DELETE FROM {name}"), &[])?;
                let (head, mut cells) = (format!("INSERT INTO {name} ({columns})"), Vec::new());
                from.query(&format!("SELECT {columns} FROM {name}"), &[], &mut |row| {
                    for (column, read) in readers.iter().enumerate() {
                        cells.push(read(row, column)?);
                    }
                    copied += 1;
                    if cells.len() == ROWS_PER_INSERT * readers.len() {
                        progress(copied, total as u64);
                        insert(to, &head, readers.len(), &std::mem::take(&mut cells))?;
                    }
                    Ok(())
                })?;
                insert(to, &head, readers.len(), &cells)?;
            }
            // A server whose file is overwritten with this copy notices that `syncs` went down.
            to.execute("UPDATE hall SET syncs = 0", &[])?;
            match wanted {
                CopyFormat::Same => Ok(()),
                CopyFormat::Newest => migrations::finish(to, format),
            }
        })
    })
}

/// Gives an unused database the tables of `format`, and locks out any other writer.
fn prepare_target(to: &mut dyn Database, format: i64) -> Result<()> {
    to.lock_schema()?;
    let found = migrations::stored_format(to)?;
    let changes = "UPDATE hall SET syncs = 0 RETURNING version + last_table";
    if found > 0 && (to.int(changes, &[])? > 0 || to.servers()? > 0) {
        return Err(StoreError::new(
            "the target is not empty, or a server is using it; copy into a new one",
        ));
    }
    if found <= format {
        return migrations::apply(to, found, format);
    }
    for table in schema_of(found)?.iter().rev() {
        to.execute(&format!("DROP TABLE {}", table.name), &[])?;
    }
    migrations::apply(to, 0, format)
}

struct TableSchema {
    name: String,
    /// The columns' names, with commas between them.
    columns: String,
    readers: Vec<CellReader>,
}

enum Cell {
    Number(Value<'static>),
    Text(Option<String>),
    Blob(Option<Vec<u8>>),
}

type CellReader = fn(&dyn Row, usize) -> Result<Cell>;

/// Runs the migrations on a scratch database, and looks at what they made. The hall's own database
/// will not do, since in PostgreSQL it may hold other programs' tables too.
fn schema_of(format: i64) -> Result<Vec<TableSchema>> {
    let db: &mut dyn Database = &mut Sqlite::in_memory()?;
    migrations::apply(db, 0, format)?;
    let names = "SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY rowid";
    let names = db.collect(names, &[], |row| Ok(row.text(0)?.to_owned()))?;
    let table = |name: String| {
        let sql = "SELECT name, type FROM pragma_table_info($1)";
        let columns = db.collect(sql, values![&*name], |row| {
            Ok((row.text(0)?.to_owned(), cell_reader(row.text(1)?)))
        })?;
        let (columns, readers): (Vec<_>, _) = columns.into_iter().unzip();
        Ok(TableSchema { name, columns: columns.join(", "), readers })
    };
    names.into_iter().map(table).collect()
}

fn cell_reader(declared_type: &str) -> CellReader {
    match declared_type {
        "INTEGER" | "BIGINT" => |row, at| Ok(Cell::Number(Value::Int(row.optional_int(at)?))),
        "DOUBLE PRECISION" => |row, at| Ok(Cell::Number(Value::Real(row.optional_real(at)?))),
        "TEXT" => |row, at| Ok(Cell::Text(row.optional_text(at)?.map(str::to_owned))),
        "BLOB" | "BYTEA" => |row, at| Ok(Cell::Blob(row.optional_blob(at)?.map(<[u8]>::to_vec))),
        other => panic!("a migration uses the type {other}, which `cell_reader` must learn"),
    }
}

fn insert(db: &mut dyn Database, head: &str, width: usize, cells: &[Cell]) -> Result<()> {
    if cells.is_empty() {
        return Ok(());
    }
    let values = cells.iter().map(|cell| match cell {
        Cell::Number(number) => *number,
        Cell::Text(text) => Value::Text(text.as_deref()),
        Cell::Blob(bytes) => Value::Blob(bytes.as_deref()),
    });
    let places = placeholders(cells.len() / width, width);
    db.execute(&format!("{head} VALUES {places}"), &values.collect::<Vec<_>>()).map(drop)
}
