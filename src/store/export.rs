//! Reading a season's records out, in bulk.

use super::delta::{Delta, StoredGame};
use super::error::{Result, StoreError};
use super::sql::values;
use super::{Store, Whose, journal, records};
use crate::player::Name;

/// The seasons that an export is to cover.
pub struct Seasons {
    /// Each has its id and name, and the oldest comes first.
    pub list: Vec<(i64, String)>,
    pub are_all: bool,
}

impl Seasons {
    /// Whether the export has a column of seasons' names with more than ASCII in it.
    pub fn has_wide_names(&self) -> bool {
        self.are_all && self.list.iter().any(|(_, name)| !name.is_ascii())
    }
}

impl Store {
    /// Whether any name is more than ASCII.
    pub fn has_wide_names(&mut self) -> Result<bool> {
        let ascii: String = ('!'..='~').collect();
        let wide = "SELECT count(*) FROM players WHERE ltrim(name, $1) <> ''";
        Ok(self.db.int(wide, values![&*ascii])? > 0)
    }

    /// The season with this name, or the present one. `all` is every season, unless one is called so.
    pub fn seasons_called(&mut self, name: Option<&str>) -> Result<Seasons> {
        let present = self.db.int("SELECT season FROM hall", &[])?;
        let all = self.db.collect("SELECT id, name FROM seasons ORDER BY id", &[], |row| {
            Ok((row.int(0)?, row.text(1)?.to_owned()))
        })?;
        let found =
            all.iter().find(|(id, called)| name.map_or(*id == present, |name| called == name));
        match (found, name.unwrap_or_default()) {
            (Some(season), _) => Ok(Seasons { list: vec![season.clone()], are_all: false }),
            (None, "all") => Ok(Seasons { list: all, are_all: true }),
            (None, name) => Err(StoreError::new(format!(
                "no season is called {name}; see: dicehall admin seasons"
            ))),
        }
    }

    /// Every stored name, in the order of the keys.
    pub fn all_names(&mut self) -> Result<Vec<Name>> {
        self.db.collect("SELECT name FROM players ORDER BY key", &[], |row| {
            row.text(0).map(Name::stored)
        })
    }

    /// The first few players who have records in a season, and are not of the [class](Whose::Class).
    pub fn outside_the_class(&mut self, season: i64, most: usize) -> Result<Vec<Name>> {
        let is_in_class = Whose::Class.condition(&mut *self.db)?;
        let sql = format!(
            "SELECT name FROM players WHERE NOT {is_in_class}
             AND EXISTS (SELECT 1 FROM records WHERE season = $1 AND player = id) ORDER BY key LIMIT $2"
        );
        self.db.collect(&sql, values![season, most as u64], |row| row.text(0).map(Name::stored))
    }

    /// Passes on a season's records by name, until `each` returns false.
    pub fn export(
        &mut self,
        season: i64,
        whose: Whose,
        mut each: impl FnMut(&Name, Delta<StoredGame>) -> bool,
    ) -> Result<()> {
        journal::flush(&mut *self.db)?;
        let (columns, is_wanted) = (records::COLUMNS, whose.condition(&mut *self.db)?);
        let sql = format!(
            "SELECT {columns}, name FROM players CROSS JOIN records
             WHERE season = $1 AND player = id AND {is_wanted} ORDER BY key, kind, game"
        );
        let (mut wanted, name_column) = (true, columns.split(',').count());
        let done = self.db.query(&sql, values![season], &mut |row| {
            wanted = each(&Name::stored(row.text(name_column)?), records::read(row)?);
            if wanted { Ok(()) } else { Err(StoreError::new("no more is wanted")) }
        });
        if wanted { done } else { Ok(()) }
    }
}
