//! Copying a whole hall into another database.

use super::sql::{Database, Result, Row, Transaction, Value};
use super::{Store, StoreError, records};

/// Every table that a hall consists of, with the type of each column: Int, Real or Text. The
/// journal is copied as the rounds that it holds.
const TABLES: [(&str, &str); 9] = [
    ("hall", "IIIIII"),
    ("seasons", "IT"),
    ("players", "ITTTII"),
    ("records", "IITTIIIIIRRI"),
    ("tables", "TTIII"),
    ("standings", "TTTTIIIR"),
    ("bans", "T"),
    ("chores", "IITTI"),
    ("runs", "III"),
];
const ROWS_PER_INSERT: usize = 200;

impl Store {
    /// Copies the hall as it is at one moment into an empty one, all or nothing. `progress` is
    /// given the rows copied and the rows in all.
    pub fn copy_to(&mut self, target: &mut Self, mut progress: impl FnMut(u64, u64)) -> Result<()> {
        self.db.transact(Transaction::Read, |from| {
            let (mut copied, total) = (0, count_rows(from, &TABLES)?);
            target.db.transact(Transaction::Synced, |to| {
                // Also locks out any other writer.
                let changes =
                    to.int("UPDATE hall SET syncs = 0 RETURNING version + last_table", &[])?;
                if changes > 0 || to.servers()? > 0 {
                    return Err(StoreError::new(
                        "the target is not empty, or a server is using it; copy into a new one",
                    ));
                }
                for (table, types) in TABLES {
                    to.execute(&format!("DELETE FROM {table}"), &[])?;
                    let mut cells = Vec::new();
                    from.query(&format!("SELECT * FROM {table}"), &[], &mut |row| {
                        read_cells(row, types, &mut cells)?;
                        copied += 1;
                        if cells.len() == ROWS_PER_INSERT * types.len() {
                            progress(copied as u64, total as u64);
                            insert(to, table, types.len(), &std::mem::take(&mut cells))?;
                        }
                        Ok(())
                    })?;
                    insert(to, table, types.len(), &cells)?;
                }
                to.add_records(&records::in_journal(from)?)
            })
        })
    }
}

enum Cell {
    Int(i64),
    Real(f64),
    Text(Option<String>),
}

fn count_rows(db: &mut dyn Database, tables: &[(&str, &str)]) -> Result<i64> {
    tables.iter().map(|(table, _)| db.int(&format!("SELECT count(*) FROM {table}"), &[])).sum()
}

fn read_cells(row: &dyn Row, types: &str, cells: &mut Vec<Cell>) -> Result<()> {
    for (column, kind) in types.chars().enumerate() {
        cells.push(match kind {
            'I' => Cell::Int(row.int(column)?),
            'R' => Cell::Real(row.real(column)?),
            _ => Cell::Text(row.optional_text(column)?.map(str::to_owned)),
        });
    }
    Ok(())
}

fn insert(db: &mut dyn Database, table: &str, width: usize, cells: &[Cell]) -> Result<()> {
    if cells.is_empty() {
        return Ok(());
    }
    let values = cells.iter().map(|cell| match cell {
        Cell::Int(number) => Value::Int(*number),
        Cell::Real(number) => Value::Real(*number),
        Cell::Text(text) => Value::Text(text.as_deref()),
    });
    let places: Vec<String> = (1..=cells.len()).map(|number| format!("${number}")).collect();
    let rows: Vec<String> =
        places.chunks(width).map(|row| format!("({})", row.join(","))).collect();
    db.execute(
        &format!("INSERT INTO {table} VALUES {}", rows.join(",")),
        &values.collect::<Vec<_>>(),
    )
    .map(drop)
}
