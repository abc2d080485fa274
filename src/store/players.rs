//! Names and their secrets, as a server stores them.

use super::error::{Result, StoreError};
use super::sql::{Database, Row, Transaction, values};
use super::{Store, version};
use crate::player::{Name, PlayerId, StoredPlayer};

impl Store {
    /// Stores open names. Those that are there already stay as they are.
    pub fn add_players(&mut self, names: &[Name]) -> Result<()> {
        self.db.transact(Transaction::Write, |db| {
            let origin = Origin { run: self.run, version: version::raise_from(db, self.seen)? };
            add(db, &names.iter().map(|name| (name, None)).collect::<Vec<_>>(), origin).map(drop)
        })
    }

    /// Stores a name with the hash of its secret, unless the name is there already.
    pub fn add_locked(&mut self, name: &Name, hash: &str) -> Result<()> {
        self.db.transact(Transaction::Synced, |db| {
            let origin = Origin { run: self.run, version: version::raise_from(db, self.seen)? };
            add(db, &[(name, Some(hash))], origin).map(drop)
        })
    }

    pub fn player_called(&mut self, name: &Name) -> Result<Option<PlayerId>> {
        id_of(&mut *self.db, name)
    }

    /// Whether the player has a ranked round in any season, leaving out those still in the journal.
    pub fn has_records(&mut self, id: PlayerId) -> Result<bool> {
        let count = "SELECT count(*) FROM records
                     WHERE season IN (SELECT id FROM seasons) AND player = $1";
        self.db.transact(Transaction::Read, |db| Ok(db.int(count, values![id.get()])? > 0))
    }

    /// Gives a player the hash `new`, if theirs is still `old`, or if theirs is an open name that
    /// this run stored or that has no record.
    pub fn relock(&mut self, id: PlayerId, old: Option<&str>, new: &str) -> Result<()> {
        self.db.transact(Transaction::Synced, |db| {
            let version = version::raise_from(db, self.seen)?;
            let relock = "UPDATE players SET secret = $1, version = $2
                          WHERE id = $3 AND (secret = $4 OR secret IS NULL AND (creator = $5 OR NOT EXISTS
                            (SELECT 1 FROM records WHERE season IN (SELECT id FROM seasons) AND player = $3)))";
            db.execute(relock, values![new, version, id.get(), old, self.run]).map(drop)
        })
    }
}

/// The run that stores a name, and the version at which it does.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub run: i64,
    pub version: i64,
}

/// Adds names with the hashes of their secrets. Returns the places of those that were new.
pub(super) fn add(
    db: &mut dyn Database,
    players: &[(&Name, Option<&str>)],
    origin: Origin,
) -> Result<Vec<usize>> {
    let reserve = "UPDATE hall SET last_player = last_player + $1 RETURNING last_player - $1";
    let first_id = 1 + db.int(reserve, values![players.len() as u64])?;
    let mut added = Vec::new();
    for (at, (name, secret)) in players.iter().enumerate() {
        let add = "INSERT INTO players (id, key, name, secret, creator, version)
                   VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (key) DO NOTHING";
        let (id, key) = (first_id + at as i64, name.key());
        let row = values![id, key.as_str(), name.as_str(), *secret, origin.run, origin.version];
        if db.execute(add, row)? == 1 {
            added.push(at);
        }
    }
    Ok(added)
}

pub(super) fn read_id(row: &dyn Row, column: usize) -> Result<PlayerId> {
    PlayerId::new(row.int(column)?).ok_or_else(|| StoreError::damaged("a player has no id"))
}

/// Expects `id, name, secret`.
pub(super) fn read(row: &dyn Row) -> Result<StoredPlayer> {
    let (name, secret) = (Name::stored(row.text(1)?), row.optional_text(2)?.map(Box::from));
    Ok(StoredPlayer { id: read_id(row, 0)?, name, secret })
}

/// `None` if the name is not stored.
pub(super) fn id_of(db: &mut dyn Database, name: &Name) -> Result<Option<PlayerId>> {
    let find = "SELECT id FROM players WHERE key = $1";
    Ok(db.collect(find, values![&*name.key()], |row| read_id(row, 0))?.pop())
}
