//! The players who came from a class list, and what the list says of them.

use super::Store;
use super::changes::{ActionKind, name_in};
use super::error::{Result, StoreError};
use super::players::{self, Origin};
use super::sql::{Database, values};
use crate::player::Name;
use crate::player::roster::{Enrolled, Entry};
use crate::player::spelling::ListedNames;

/// Whom a read is about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Whose {
    Everybody,
    /// Those on a class list, or everybody if there is no list.
    Class,
}

impl Whose {
    /// Gives a condition on `players`.
    pub(super) fn condition(self, db: &mut dyn Database) -> Result<&'static str> {
        let is_narrowed = self == Self::Class && db.int("SELECT count(*) FROM listed", &[])? > 0;
        Ok(if is_narrowed { "id IN (SELECT player FROM listed)" } else { "true" })
    }
}

impl Store {
    /// Puts players on the class list, and creates each that comes with the hash of a secret.
    /// Returns the positions in `roster` of those that were created.
    pub fn enrol(&mut self, roster: &[(Enrolled, Option<Box<str>>)]) -> Result<Vec<usize>> {
        let (mut added, run) = (Vec::new(), self.run);
        let new: Vec<_> = roster
            .iter()
            .enumerate()
            .filter_map(|(at, (it, hash))| Some((at, (&it.name, Some(hash.as_deref()?)))))
            .collect();
        let (places, new): (Vec<_>, Vec<_>) = new.into_iter().unzip();
        self.action(ActionKind::Roster, &format!("{} names", new.len()), |db, version| {
            added = players::add(db, &new, Origin { run, version })?;
            let list = "INSERT INTO listed (player, key, details, class)
                        SELECT id, $2, $3, $4 FROM players WHERE key = $1
                        ON CONFLICT (player) DO UPDATE SET key = $2, details = $3, class = $4";
            for (Enrolled { name, entry }, _) in roster {
                let details = serde_json::to_string(&entry.details).map_err(StoreError::damaged)?;
                db.execute(list, values![&*name.key(), &*entry.key, &*details, entry.class])?;
            }
            Ok(None)
        })?;
        Ok(added.into_iter().map(|at| places[at]).collect())
    }

    /// The stored name that is spelt so, or else those on class lists that are spelt nearly so.
    pub fn names_meant_by(&mut self, typed: &Name) -> Result<Vec<Name>> {
        if players::id_of(&mut *self.db, typed)?.is_some() {
            return Ok(vec![typed.clone()]);
        }
        Ok(ListedNames::from(listed_names(&mut *self.db)?).near(typed).to_vec())
    }

    /// The listed players, oldest first.
    pub fn enrolled(&mut self) -> Result<Vec<Enrolled>> {
        let sql = "SELECT name, listed.key, details, class FROM listed CROSS JOIN players
                   WHERE id = player ORDER BY player";
        self.db.collect(sql, &[], |row| {
            let details = serde_json::from_str(row.text(2)?).map_err(StoreError::damaged)?;
            let key = name_in(row.text(1)?).key().into();
            Ok(Enrolled {
                name: Name::stored(row.text(0)?),
                entry: Entry { key, details, class: row.int(3)? },
            })
        })
    }
}

/// The names on class lists, which is all that a server needs of the lists.
pub(super) fn listed_names(db: &mut dyn Database) -> Result<Vec<Name>> {
    let sql = "SELECT name FROM listed CROSS JOIN players WHERE id = player ORDER BY player DESC";
    db.collect(sql, &[], |row| row.text(0).map(Name::stored))
}
