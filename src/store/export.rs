//! Reading a season's records out, in bulk.

use super::delta::{Delta, StoredGame};
use super::error::{Result, StoreError};
use super::sql::values;
use super::{Store, journal, records};
use crate::name::Name;

impl Store {
    /// Whether any name is more than ASCII.
    pub fn has_wide_names(&mut self) -> Result<bool> {
        let ascii: String = ('!'..='~').collect();
        Ok(self
            .db
            .int("SELECT count(*) FROM players WHERE ltrim(name, $1) <> ''", values![&*ascii])?
            > 0)
    }

    /// A season's id by its name, or the present one's.
    pub fn season(&mut self, name: Option<&str>) -> Result<i64> {
        let Some(name) = name else { return self.db.int("SELECT season FROM hall", &[]) };
        let id = self
            .db
            .collect("SELECT id FROM seasons WHERE name = $1", values![name], |row| row.int(0))?
            .pop();
        id.ok_or_else(|| {
            StoreError::new(format!("no season is called {name}; see: dicehall admin seasons"))
        })
    }

    /// Passes on a season's records by name, until `each` returns false.
    pub fn export(
        &mut self,
        season: i64,
        mut each: impl FnMut(&Name, Delta<StoredGame>) -> bool,
    ) -> Result<()> {
        journal::flush(&mut *self.db)?;
        let columns = records::COLUMNS;
        let sql = format!(
            "SELECT {columns}, name FROM players CROSS JOIN records
             WHERE season = $1 AND player = id ORDER BY key, kind, game"
        );
        let (mut wanted, name_column) = (true, columns.split(',').count());
        let done = self.db.query(&sql, values![season], &mut |row| {
            wanted = each(&Name::stored(row.text(name_column)?), records::read(row)?);
            if wanted { Ok(()) } else { Err(StoreError::new("no more is wanted")) }
        });
        if wanted { done } else { Ok(()) }
    }
}
