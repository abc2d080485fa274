//! Reading the database into a server: all of it at the start, and then what has changed.

use super::admin::{self, AdminAction};
use super::players::{self, StoredPlayer};
use super::relay::relay;
use super::sql::{Database, Result, Transaction, values};
use super::{Delta, Store, records};
use crate::account::Players;
use crate::ban::Bans;
use crate::leaderboard::{Leaderboard, Loader};

/// What has changed since a store last looked.
#[derive(Debug, Default)]
pub struct Changes {
    pub actions: Vec<AdminAction>,
    pub players: Vec<StoredPlayer>,
    /// Whole records that other servers have added to.
    pub records: Vec<Delta>,
    /// All of them, if they may have changed.
    pub bans: Option<Bans>,
}

impl Store {
    /// Everything that a server starts with. The actions are those done while none was running,
    /// whose effects are in the rest already.
    pub fn load(&mut self) -> Result<((Players, Leaderboard), Bans, Vec<AdminAction>)> {
        self.fold()?;
        let (loader, bans, actions);
        (loader, bans, actions, self.seen) = self.db.transact(Transaction::Read, |db| {
            let mut loader = load_players(db)?;
            relay(
                |give| {
                    db.query(&present_records(), &[], &mut |row| records::read(row).map(&mut *give))
                },
                |it| loader.record(it.player, it.kind, it.game, it.record),
            )?;
            let heard = db.int("SELECT coalesce(max(seen), 0) FROM runs", &[])?;
            Ok((loader, admin::bans(db)?.into(), admin::since(db, heard)?, version(db)?))
        })?;
        self.acknowledge()?;
        self.sync()?;
        Ok((loader.finish(), bans, actions))
    }

    /// Every name, with no records.
    pub fn names(&mut self) -> Result<Players> {
        self.db.transact(Transaction::Read, load_players).map(|loader| loader.finish().0)
    }

    pub fn changes(&mut self) -> Result<Changes> {
        if version(&mut *self.db)? == self.seen {
            return Ok(Changes::default());
        }
        let (changes, version) =
            self.db.transact(Transaction::Read, |db| Ok((since(db, self.seen)?, version(db)?)))?;
        stop_if_rewound(version, self.seen);
        self.seen = version;
        Ok(changes)
    }

    /// Tells the host's commands that all changes read so far have taken effect.
    pub fn acknowledge(&mut self) -> Result<()> {
        let note = "INSERT INTO runs VALUES ($1, $2, 0) ON CONFLICT (run) DO UPDATE SET seen = $2";
        self.db.execute(note, values![self.run, self.seen]).map(drop)
    }
}

/// After a restore or a failover, memory holds ids that the database will give to other players.
/// Only a fresh start mends that.
pub(super) fn stop_if_rewound(version: i64, seen: i64) {
    assert!(
        version >= seen,
        "the database has gone back to an earlier state; start the server again"
    );
}

pub(super) fn version(db: &mut dyn Database) -> Result<i64> {
    db.int("SELECT version FROM hall", &[])
}

pub(super) fn since(db: &mut dyn Database, seen: i64) -> Result<Changes> {
    let actions = admin::since(db, seen)?;
    let players = db.collect(
        "SELECT id, name, secret FROM players WHERE version > $1",
        values![seen],
        players::read,
    )?;
    let bans = if actions.is_empty() { None } else { Some(admin::bans(db)?.into()) };
    let records = if db.is_shared() {
        db.collect(
            &format!("{} AND version > $1", present_records()),
            values![seen],
            records::read,
        )?
    } else {
        Vec::new()
    };
    Ok(Changes { actions, players, records, bans })
}

fn present_records() -> String {
    format!("SELECT {} FROM records WHERE season = (SELECT season FROM hall)", records::COLUMNS)
}

fn load_players(db: &mut dyn Database) -> Result<Loader> {
    let mut loader = Loader::with_room(db.int("SELECT count(*) FROM players", &[])? as usize);
    let all = "SELECT id, name, secret FROM players";
    relay(
        |give| db.query(all, &[], &mut |row| players::read(row).map(&mut *give)),
        |it| loader.player(it.id, it.name, it.secret),
    )?;
    Ok(loader)
}
