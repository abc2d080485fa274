//! Players and records in a database. Every call blocks, so none belongs on an async thread.
//!
//! The database is the truth, and the hall's memory follows it: after a write, the hall learns
//! what happened by reading the [`Changes`].

mod sql;
mod sqlite;

use std::fmt;
use std::path::PathBuf;

use crate::game::GameId;
use crate::leaderboard::{Kind, Leaderboard, Loader, NEGLIGIBLE, PlayerId, Record};
use crate::name::Name;
use sql::{Database, Result, Row, Transaction, values};
use sqlite::Sqlite;

/// The newest format that this build knows.
const FORMAT: i64 = 1;

/// Says what is wrong and, where that is known, what to do.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct StoreError(String);

impl StoreError {
    fn new(words: impl Into<String>) -> Self {
        Self(words.into())
    }

    fn damaged(cause: impl fmt::Display) -> Self {
        Self(format!("it is damaged ({cause}); restore a backup, or choose another file"))
    }
}

/// What `--db` names.
#[derive(Clone, Debug)]
pub enum Location {
    Memory,
    File(PathBuf),
}

impl From<&str> for Location {
    fn from(text: &str) -> Self {
        if text == ":memory:" { Self::Memory } else { Self::File(text.into()) }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Memory => f.write_str(":memory:"),
            Self::File(path) => path.display().fmt(f),
        }
    }
}

/// Rounds to add to one record.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Delta {
    pub player: PlayerId,
    pub kind: Kind,
    pub game: GameId,
    pub record: Record,
}

#[derive(Debug)]
pub struct StoredPlayer {
    pub id: PlayerId,
    pub name: Name,
    pub secret: Option<Box<str>>,
}

/// What has changed in the database since this store last looked.
#[derive(Debug, Default)]
pub struct Changes {
    pub players: Vec<StoredPlayer>,
}

pub struct Store {
    db: Box<dyn Database>,
    /// Tells this run of a server from every other.
    run: i64,
    /// The version up to which changes have been read.
    seen: i64,
    unsynced: bool,
}

impl Store {
    /// Opens a database for a server, and reads the leaderboard from it.
    pub fn serve(location: &Location) -> Result<(Self, Leaderboard)> {
        let db = Box::new(match location {
            Location::Memory => Sqlite::in_memory()?,
            Location::File(path) => Sqlite::serve(path)?,
        });
        let mut store = Self { db, run: rand::random_range(1..i64::MAX), seen: 0, unsynced: false };
        let leaderboard = store.load()?;
        store.sync()?;
        Ok((store, leaderboard))
    }

    fn load(&mut self) -> Result<Leaderboard> {
        let mut loader = Loader::default();
        self.seen = self.db.transact(Transaction::Read, |db| {
            db.query("SELECT id, name, secret FROM players", &[], &mut |row| {
                read_player(row).map(|it| loader.player(it.id, it.name, it.secret))
            })?;
            let records = "SELECT player, kind, game, rounds, wins, losses, chips, judged,
                           recent_cost, total_cost FROM records WHERE season = (SELECT season FROM hall)";
            db.query(records, &[], &mut |row| {
                read_delta(row).map(|it| loader.record(it.player, it.kind, it.game, it.record))
            })?;
            db.int("SELECT version FROM hall", &[])
        })?;
        Ok(loader.finish())
    }

    pub fn changes(&mut self) -> Result<Changes> {
        let (version, players) = self.db.transact(Transaction::Read, |db| {
            let players = "SELECT id, name, secret FROM players WHERE version > $1";
            let players = db.collect(players, values![self.seen], read_player)?;
            Ok((db.int("SELECT version FROM hall", &[])?, players))
        })?;
        self.seen = version;
        Ok(Changes { players })
    }

    /// Stores open names. Those that are there already stay as they are.
    pub fn enrol(&mut self, names: &[Name]) -> Result<()> {
        self.unsynced = true;
        self.db.transact(Transaction::Write, |db| {
            let version = raise_version(db)?;
            names
                .iter()
                .try_for_each(|name| add_player(db, name, None, self.run, version).map(drop))
        })
    }

    /// Gives a name the secret `new`, if its secret is still `old`. With no `old` it must be new,
    /// or an open name that this run stored.
    pub fn lock(&mut self, name: &Name, old: Option<&str>, new: &str) -> Result<()> {
        self.db.transact(Transaction::Synced, |db| {
            let version = raise_version(db)?;
            if old.is_none() && add_player(db, name, Some(new), self.run, version)? {
                return Ok(());
            }
            let relock = "UPDATE players SET secret = $1, version = $2 WHERE key = $3
                          AND (secret = $4 OR secret IS NULL AND creator = $5)";
            db.execute(relock, values![new, version, name.key().as_str(), old, self.run]).map(drop)
        })
    }

    /// Adds rounds to their records, all or none.
    pub fn commit(&mut self, deltas: &[Delta]) -> Result<()> {
        const ADD: &str = "
            INSERT INTO records VALUES ((SELECT season FROM hall), $1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
            ON CONFLICT DO UPDATE SET
                rounds = rounds + $4, wins = wins + $5, losses = losses + $6, chips = chips + $7,
                judged = judged + $8, total_cost = total_cost + $10,
                recent_cost = CASE WHEN recent_cost * $11 + $9 < $12 THEN 0 ELSE recent_cost * $11 + $9 END";
        self.unsynced = true;
        self.db.transact(Transaction::Write, |db| {
            deltas.iter().try_for_each(|Delta { player, kind, game, record: it }| {
                let (player, kind, game) = (player.get(), kind.word(), game.word());
                let delta = values![
                    player,
                    kind,
                    game,
                    it.rounds,
                    it.wins,
                    it.losses,
                    it.chips,
                    it.judged,
                    it.recent_cost,
                    it.total_cost,
                    it.fade(),
                    NEGLIGIBLE
                ];
                db.execute(ADD, delta).map(drop)
            })
        })
    }

    pub fn is_unsynced(&self) -> bool {
        self.unsynced
    }

    /// Puts all that is committed on the disk, and so also proves that the store takes writes.
    ///
    /// It must be a real write: SQLite syncs no empty transaction, and a checkpoint stops syncing
    /// while a backup is reading.
    pub fn sync(&mut self) -> Result<()> {
        self.db.transact(Transaction::Synced, raise_version)?;
        self.unsynced = false;
        Ok(())
    }
}

fn check_format(db: &mut dyn Database) -> Result<()> {
    match db.int("SELECT format FROM hall", &[])? {
        FORMAT => Ok(()),
        newer => Err(StoreError(format!(
            "it has format {newer}, and this dicehall knows only format {FORMAT}; upgrade dicehall"
        ))),
    }
}

fn raise_version(db: &mut dyn Database) -> Result<i64> {
    db.int("UPDATE hall SET version = version + 1 RETURNING version", &[])
}

/// Whether the name was new.
fn add_player(
    db: &mut dyn Database,
    name: &Name,
    secret: Option<&str>,
    run: i64,
    version: i64,
) -> Result<bool> {
    let id = db.int("UPDATE hall SET last_player = last_player + 1 RETURNING last_player", &[])?;
    let add = "INSERT INTO players VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (key) DO NOTHING";
    Ok(db.execute(add, values![id, name.key().as_str(), name.as_str(), secret, run, version])? == 1)
}

fn read_id(row: &dyn Row, column: usize) -> Result<PlayerId> {
    PlayerId::new(row.int(column)?).ok_or_else(|| StoreError::damaged("a player has no id"))
}

fn read_player(row: &dyn Row) -> Result<StoredPlayer> {
    let (name, secret) = (Name::stored(row.text(1)?), row.optional_text(2)?.map(Box::from));
    Ok(StoredPlayer { id: read_id(row, 0)?, name, secret })
}

fn read_delta(row: &dyn Row) -> Result<Delta> {
    Ok(Delta {
        player: read_id(row, 0)?,
        kind: Kind::parse(row.text(1)?).ok_or_else(|| StoreError::damaged("a kind is unknown"))?,
        game: GameId::parse(row.text(2)?)
            .ok_or_else(|| StoreError::damaged("a game is unknown"))?,
        record: Record {
            rounds: row.count(3)?,
            wins: row.count(4)?,
            losses: row.count(5)?,
            chips: row.int(6)?,
            judged: row.count(7)?,
            recent_cost: row.real(8)?,
            total_cost: row.real(9)?,
        },
    })
}
