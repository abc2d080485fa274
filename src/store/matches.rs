//! Kept matches: a row for each record that a match belongs to.
//!
//! Rows name players by id alone, so a renaming reaches them by itself. Old rows are deleted only
//! now and then, and the newest may still be in the backlog, so a reader works out which count. It
//! looks in the backlog first, since matches move from there to the table.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use super::backlog::{ByOwner, Stored, owner};
use super::error::{Result, StoreError};
use super::sql::{Database, Row, Value, execute_rows, placeholders, values};
use super::{Store, players};
use crate::engine::{Duel, Turn};
use crate::limits::KEPT_MATCHES;
use crate::play::replay::{self, KeptMatch, MatchId};
use crate::player::{Kind, Name, PlayerId};

/// An owner's old rows are deleted at random, on average once in this many matches.
const MATCHES_PER_TRIM: u32 = 16;
const NAMES_PER_QUERY: usize = 32;
const IS_OWNERS: &str = "player = $1 AND kind = $2 AND game = $3 AND mode = $4";

/// Adds matches. It needs a write transaction.
pub fn add(db: &mut dyn Database, owned: &ByOwner) -> Result<()> {
    let (mut rows, mut trimmed) = (Vec::new(), Vec::new());
    // The admin may have removed a player since the match.
    let present = names(db, owned.0.keys().map(|owner| owner.0))?;
    for (owner, matches) in
        owned.0.iter().filter(|((player, _), _)| present.contains_key(&player.get()))
    {
        rows.extend(matches.iter().map(|it| (*owner, it, replay::pack(it))));
        if rand::random_range(0..MATCHES_PER_TRIM) < matches.len() as u32 {
            trimmed.push(*owner);
        }
    }
    let cells = rows.iter().map(|((player, [kind, game, mode]), it, data)| {
        *values![player.get(), *kind, *game, *mode, it.ended, it.id.0, data.as_slice()]
    });
    let insert = "INSERT INTO matches (player, kind, game, mode, ended, id, data)
                  VALUES {rows} ON CONFLICT DO NOTHING";
    execute_rows(db, insert, cells)?;
    let trim = format!(
        "DELETE FROM matches WHERE {IS_OWNERS} AND ended <
         (SELECT ended FROM matches WHERE {IS_OWNERS} ORDER BY ended DESC LIMIT 1 OFFSET {KEPT_MATCHES})"
    );
    for (player, [kind, game, mode]) in trimmed {
        db.execute(&trim, values![player.get(), kind, game, mode])?;
    }
    Ok(())
}

impl Store {
    /// A player's kept matches, newest first. One that this build cannot read is left out.
    pub fn matches_of(&mut self, name: &Name) -> Result<Vec<KeptMatch<Name>>> {
        let Some(player) = players::id_of(&mut *self.db, name)? else { return Ok(Vec::new()) };
        let unfiled: Vec<_> = self.backlog.lock().of_player(player).cloned().collect();
        let sql = "SELECT data FROM matches WHERE player = $1";
        let filed = self.db.collect(sql, values![player.get()], |row| Ok(unpack(row)))?;
        let owned = ByOwner::of(filed.into_iter().flatten().chain(unfiled));
        let mut kept: Vec<_> = owned.of_player(player).collect();
        kept.sort_unstable_by_key(|it| Reverse((it.ended, it.id)));
        kept.dedup_by_key(|it| it.id);
        with_names(&mut *self.db, &kept)
    }

    /// Those whose matches ended last, up to the last fold of the journal.
    pub fn recent_players(&mut self, most: usize) -> Result<Vec<Name>> {
        let sql = "SELECT name FROM players JOIN
                   (SELECT player, max(ended) AS last FROM versions GROUP BY player ORDER BY last DESC LIMIT $1) AS recent
                   ON id = player";
        self.db.collect(sql, values![most as u64], |row| row.text(0).map(Name::stored))
    }

    pub fn newest_match(&mut self, name: &Name) -> Result<Option<KeptMatch<Name>>> {
        let Some(player) = players::id_of(&mut *self.db, name)? else { return Ok(None) };
        let unfiled =
            self.backlog.lock().of_player(player).max_by_key(|it| (it.ended, it.id)).cloned();
        let (ended, id) = unfiled.as_ref().map_or((0, 0), |it| (it.ended, it.id.0));
        let newer = "SELECT data FROM matches WHERE player = $1 AND (ended, id) > ($2, $3)
                     ORDER BY ended DESC, id DESC LIMIT 1";
        let filed = self.db.collect(newer, values![player.get(), ended, id], replayable)?.pop();
        let Some(found) = filed.or(unfiled) else { return Ok(None) };
        Ok(with_names(&mut *self.db, &[&found])?.pop())
    }

    pub fn kept_match(&mut self, id: MatchId) -> Result<Option<KeptMatch<Name>>> {
        let mut found = self.backlog.lock().all().find(|it| it.id == id).cloned();
        if found.is_none() {
            // Each player has a copy, and one that is sound will do.
            let sql = "SELECT data FROM matches WHERE id = $1";
            let copies = self.db.collect(sql, values![id.0], |row| Ok(replayable(row)))?;
            found = copies.into_iter().reduce(Result::or).transpose()?;
        }
        let Some(found) = found else { return Ok(None) };
        let named = with_names(&mut *self.db, &[&found])?.remove(0);
        for (side, player, kind) in found.clients() {
            if named.clients().any(|(client_side, ..)| client_side == side)
                && self.is_kept_by(&found, *player, kind)?
            {
                return Ok(Some(named));
            }
        }
        Ok(None)
    }

    /// Whether the match is among the newest of this player's record.
    fn is_kept_by(&mut self, found: &Stored, player: PlayerId, kind: Kind) -> Result<bool> {
        let owner @ (_, [kind, game, mode]) = owner(found, player, kind);
        let mut newer: BTreeSet<_> = (self.backlog.lock().0.get(&owner).into_iter().flatten())
            .filter(|it| (it.ended, it.id) > (found.ended, found.id))
            .map(|it| it.id.0)
            .collect();
        let sql = format!("SELECT id FROM matches WHERE {IS_OWNERS} AND (ended, id) > ($5, $6)");
        let values = values![player.get(), kind, game, mode, found.ended, found.id.0];
        newer.extend(self.db.collect(&sql, values, |row| Ok(row.int(0)))?.into_iter().flatten());
        Ok(newer.len() < KEPT_MATCHES)
    }
}

fn unpack(row: &dyn Row) -> Option<Stored> {
    replay::unpack(row.blob(0).ok()?).ok()
}

/// A damaged seed or move still unpacks, so the match must also play out to its stored end.
fn replayable(row: &dyn Row) -> Result<Stored> {
    let plays_out = |it: &Stored| {
        it.forfeit.is_some()
            || it.steps().last().is_some_and(|last| last.after.turn() == Turn::WonBy(it.winner))
    };
    unpack(row).filter(plays_out).ok_or_else(|| StoreError::damaged("a match cannot be replayed"))
}

fn with_names(db: &mut dyn Database, matches: &[&Stored]) -> Result<Vec<KeptMatch<Name>>> {
    let names =
        names(db, matches.iter().flat_map(|it| it.clients()).map(|(_, player, _)| *player))?;
    Ok(matches.iter().map(|it| it.with_players(|id| names.get(&id.get()).cloned())).collect())
}

/// The names of those of these players who exist, by id.
fn names(
    db: &mut dyn Database,
    players: impl Iterator<Item = PlayerId>,
) -> Result<HashMap<i64, Name>> {
    let ids: BTreeSet<_> = players.map(PlayerId::get).collect();
    let (ids, mut names) = (ids.into_iter().map(Value::from).collect::<Vec<_>>(), HashMap::new());
    for ids in ids.chunks(NAMES_PER_QUERY) {
        let sql =
            format!("SELECT id, name FROM players WHERE id IN {}", placeholders(1, ids.len()));
        names.extend(db.collect(&sql, ids, |row| Ok((row.int(0)?, Name::stored(row.text(1)?))))?);
    }
    Ok(names)
}
