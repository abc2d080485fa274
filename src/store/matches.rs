//! Kept matches: a row for each record that a match belongs to.
//!
//! Rows name players by id alone, so a renaming reaches them by itself. Old rows are deleted only
//! now and then, and the newest may still be in the journal, so a reader works out which count.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::error::Result;
use super::sql::{Database, Transaction, Value, execute_rows, placeholders, values};
use super::{Store, players};
use crate::limits::KEPT_MATCHES;
use crate::play::replay::{self, KeptMatch, MatchId};
use crate::player::{Name, PlayerId};

type Stored = KeptMatch<PlayerId>;

/// The player, and the words for the kind, game and mode.
type Owner = (PlayerId, [&'static str; 3]);

/// An owner's old rows are deleted at random, on average once in this many matches.
const MATCHES_PER_TRIM: u32 = 16;
const NAMES_PER_QUERY: usize = 32;

/// Adds matches. It needs a write transaction.
pub fn add(db: &mut dyn Database, matches: &[Stored]) -> Result<()> {
    let (owned, mut rows, mut trimmed) = (newest_by_owner(matches), Vec::new(), Vec::new());
    // The admin may have removed a player since the match.
    let present = names(db, matches)?;
    for (owner, matches) in owned.iter().filter(|(owner, _)| present.contains_key(&owner.0.get())) {
        rows.extend(matches.iter().map(|it| (*owner, *it, replay::pack(it))));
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
    let is_owners = "player = $1 AND kind = $2 AND game = $3 AND mode = $4";
    let trim = format!(
        "DELETE FROM matches WHERE {is_owners} AND ended <
         (SELECT ended FROM matches WHERE {is_owners} ORDER BY ended DESC LIMIT 1 OFFSET {KEPT_MATCHES})"
    );
    for (player, [kind, game, mode]) in trimmed {
        db.execute(&trim, values![player.get(), kind, game, mode])?;
    }
    Ok(())
}

/// The matches in the journal. A damaged one is skipped: its replay is lost, and nothing else.
pub fn in_journal(db: &mut dyn Database) -> Result<Vec<Stored>> {
    let mut all = Vec::new();
    db.query("SELECT matches FROM journal WHERE matches IS NOT NULL", &[], &mut |row| {
        let packed: Vec<&[u8]> = postcard::from_bytes(row.blob(0)?).unwrap_or_default();
        all.extend(packed.into_iter().flat_map(replay::unpack));
        Ok(())
    })?;
    Ok(all)
}

/// Groups matches by owner, and keeps the newest `KEPT_MATCHES` of each, newest first.
fn newest_by_owner(matches: &[Stored]) -> BTreeMap<Owner, Vec<&Stored>> {
    let mut owned = BTreeMap::<_, Vec<_>>::new();
    for it in matches {
        for (_, player, kind) in it.clients() {
            let owner = (*player, [kind.word(), it.game.word(), it.mode.word()]);
            owned.entry(owner).or_default().push(it);
        }
    }
    for matches in owned.values_mut() {
        sort_newest_first(matches);
        matches.truncate(KEPT_MATCHES);
    }
    owned
}

fn sort_newest_first(matches: &mut Vec<&Stored>) {
    matches.sort_unstable_by_key(|it| Reverse((it.ended, it.id)));
    matches.dedup_by_key(|it| it.id);
}

impl Store {
    /// A player's kept matches, newest first.
    pub fn matches_of(&mut self, name: &Name) -> Result<Vec<KeptMatch<Name>>> {
        self.db.transact(Transaction::Read, |db| {
            let Some(player) = players::id_of(db, name)? else { return Ok(Vec::new()) };
            let unfolded = in_journal(db)?;
            let kept = kept_by(db, player, &unfolded)?;
            with_names(db, &kept)
        })
    }

    pub fn kept_match(&mut self, id: MatchId) -> Result<Option<KeptMatch<Name>>> {
        self.db.transact(Transaction::Read, |db| {
            let (unfolded, rows) = (in_journal(db)?, select(db, "id", id.0)?);
            let Some(found) = rows.iter().chain(&unfolded).find(|it| it.id == id) else {
                return Ok(None);
            };
            let named = with_names(db, std::slice::from_ref(found))?.remove(0);
            for (side, player, _) in found.clients() {
                let is_here = named.clients().any(|it| it.0 == side);
                if is_here && kept_by(db, *player, &unfolded)?.iter().any(|it| it.id == id) {
                    return Ok(Some(named));
                }
            }
            Ok(None)
        })
    }
}

/// A match that this build cannot read is left out, and stays in the database.
fn select(db: &mut dyn Database, column: &str, value: i64) -> Result<Vec<Stored>> {
    let sql = format!("SELECT data FROM matches WHERE {column} = $1");
    let rows = db.collect(&sql, values![value], |row| Ok(replay::unpack(row.blob(0)?)))?;
    Ok(rows.into_iter().flatten().collect())
}

fn kept_by(db: &mut dyn Database, player: PlayerId, unfolded: &[Stored]) -> Result<Vec<Stored>> {
    let mut all = select(db, "player", player.get())?;
    all.extend(unfolded.iter().filter(|it| it.clients().any(|it| *it.1 == player)).cloned());
    let owned = newest_by_owner(&all).into_iter().filter(|(owner, _)| owner.0 == player);
    let mut kept: Vec<_> = owned.flat_map(|(_, matches)| matches).collect();
    sort_newest_first(&mut kept);
    Ok(kept.into_iter().cloned().collect())
}

fn with_names(db: &mut dyn Database, matches: &[Stored]) -> Result<Vec<KeptMatch<Name>>> {
    let names = names(db, matches)?;
    Ok(matches.iter().map(|it| it.with_players(|id| names.get(&id.get()).cloned())).collect())
}

/// The names of the players in these matches, by id.
fn names(db: &mut dyn Database, matches: &[Stored]) -> Result<HashMap<i64, Name>> {
    let ids: BTreeSet<_> = matches.iter().flat_map(Stored::clients).map(|it| it.1.get()).collect();
    let (ids, mut names) = (ids.into_iter().map(Value::from).collect::<Vec<_>>(), HashMap::new());
    for ids in ids.chunks(NAMES_PER_QUERY) {
        let sql =
            format!("SELECT id, name FROM players WHERE id IN {}", placeholders(1, ids.len()));
        names.extend(db.collect(&sql, ids, |row| Ok((row.int(0)?, Name::stored(row.text(1)?))))?);
    }
    Ok(names)
}
