//! Reading the database into a server: all of it at the start, and then what has changed.

use super::changes::{ActionKind, AdminAction, Changes};
use super::error::Result;
use super::sql::{Database, Transaction, values};
use super::{Store, admin, journal, players, records, roster, version};
use crate::play::leaderboard::{Leaderboard, Loader};
use crate::player::{Bans, Name, PlayerId, Players, StoredPlayer};

/// Everything that a server starts with.
#[derive(Default)]
pub struct Contents {
    pub players: Players,
    pub leaderboard: Leaderboard,
    pub bans: Bans,
    pub season: String,
    pub listed: Vec<Name>,
}

impl Store {
    /// Also returns what the admin did while no server ran. `Contents` has the effects already.
    pub fn load(&mut self) -> Result<(Contents, Vec<AdminAction>)> {
        journal::flush(&mut *self.db)?;
        let (loaded, actions);
        (loaded, actions, self.seen) = self.db.transact(Transaction::Read, |db| {
            let stored = stored_players(db)?;
            let loader = Loader::new(&stored);
            let (players, leaderboard) = std::thread::scope(|threads| {
                let players = threads.spawn(|| Players::of(stored));
                let leaderboard = load_records(db, loader);
                (players.join().expect("indexing names does not panic"), leaderboard)
            });
            let acted_on = db.int("SELECT coalesce(max(seen), 0) FROM runs", &[])?;
            let season = "SELECT name FROM seasons, hall WHERE id = season";
            let season = db.collect(season, &[], |row| Ok(row.text(0)?.to_owned()))?.concat();
            let (bans, listed) = (admin::bans(db)?.into(), roster::listed_names(db)?);
            let loaded = Contents { players, leaderboard: leaderboard?, bans, season, listed };
            Ok((loaded, actions_since(db, acted_on)?, version::read(db)?))
        })?;
        self.acknowledge()?;
        self.sync()?;
        Ok((loaded, actions))
    }

    /// Every name, with no records.
    pub fn names(&mut self) -> Result<Players> {
        stored_players(&mut *self.db).map(Players::of)
    }

    pub fn changes(&mut self) -> Result<Changes> {
        self.db.check_files()?;
        if version::read(&mut *self.db)? == self.seen {
            return Ok(Changes::default());
        }
        let (changes, version) = self.db.transact(Transaction::Read, |db| {
            Ok((changes_since(db, self.seen)?, version::read(db)?))
        })?;
        version::refuse_if_set_back(version, self.seen)?;
        self.seen = version;
        Ok(changes)
    }

    /// Tells the admin's commands that all changes read so far have taken effect.
    pub fn acknowledge(&mut self) -> Result<()> {
        let note = "INSERT INTO runs (run, seen, batch) VALUES ($1, $2, 0)
                    ON CONFLICT (run) DO UPDATE SET seen = $2";
        version::locked(&mut *self.db, |db| {
            db.execute(note, values![self.run, self.seen]).map(drop)
        })
    }
}

pub(super) fn changes_since(db: &mut dyn Database, seen: i64) -> Result<Changes> {
    let actions = actions_since(db, seen)?;
    let newer = "SELECT id, name, secret FROM players WHERE version > $1";
    let players = db.collect(newer, values![seen], players::read)?;
    let has = |kinds: &[ActionKind]| actions.iter().any(|it| kinds.contains(&it.kind));
    let has_more_than_reports = actions.iter().any(|it| it.kind != ActionKind::Report);
    let bans = if has_more_than_reports { Some(admin::bans(db)?.into()) } else { None };
    let listed = has(&[ActionKind::Roster, ActionKind::Rename, ActionKind::Remove]);
    let listed = listed.then(|| roster::listed_names(db)).transpose()?;
    Ok(Changes { actions, players, records: db.records_since(seen)?, bans, listed })
}

/// A kind that only a later release knows is left out.
fn actions_since(db: &mut dyn Database, seen: i64) -> Result<Vec<AdminAction>> {
    let sql = "SELECT kind, subject, player FROM admin_actions WHERE version > $1 ORDER BY version";
    let actions = db.collect(sql, values![seen], |row| {
        let (subject, player) = (row.text(1)?.to_owned(), PlayerId::new(row.int(2)?));
        let word = row.text(0)?;
        let kind = ActionKind::ALL.into_iter().find(|kind| kind.word() == word);
        Ok(kind.map(|kind| AdminAction { kind, subject, player }))
    })?;
    Ok(actions.into_iter().flatten().collect())
}

fn stored_players(db: &mut dyn Database) -> Result<Vec<StoredPlayer>> {
    db.collect("SELECT id, name, secret FROM players ORDER BY id", &[], players::read)
}

fn load_records(db: &mut dyn Database, mut loader: Loader) -> Result<Leaderboard> {
    db.query(&records::select_present(), &[], &mut |row| {
        if let Some(it) = records::read_known(row)? {
            loader.record(it.player, it.kind, it.game, it.record);
        }
        Ok(())
    })?;
    Ok(loader.finish())
}
