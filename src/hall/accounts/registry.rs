//! Which names there are, which connections use them, and who may take one next.

use std::collections::HashMap;
use std::hash::BuildHasher;
use std::sync::Arc;

use crate::hall::connections::{ConnectionId, Source};
use crate::hall::mailbox::Mailbox;
use crate::hall::throttle::{LimitLog, Throttle};
use crate::limits::CONNECTIONS_PER_LOCKED_NAME;
use crate::player::spelling::loose_key;
use crate::player::{Bans, Kind, LoginError, Name, PlayerRef, Players, Secret};
use crate::protocol::ByeReason;

/// A connection that is logged in under a name.
pub struct Holder {
    pub id: ConnectionId,
    pub mailbox: Arc<Mailbox>,
    pub kind: Kind,
    /// The connection is closing, and waits only for its last round to be stored.
    pub leaving: bool,
    /// The connection gave or set the present secret, and so may change it.
    pub knows_secret: bool,
    /// The digest of the pass with which others may share the name, for as long as this one holds it.
    pub pass: Option<Box<[u8; 32]>>,
}

#[derive(Default)]
pub struct NameUse {
    pub holders: Vec<Holder>,
    /// A secret for the name is being stored. Other logins wait for the outcome.
    pub locking: bool,
    /// The hash that this server is storing, to tell its own lock from another server's.
    pub own_hash: Option<Box<str>>,
    /// The name has a round, which may not have reached the store yet.
    pub played: bool,
    /// The name's seats in unfinished rooms.
    pub seats: usize,
}

/// Why a name cannot be taken right now.
pub enum Obstacle {
    /// A holder is leaving or a secret is being stored, so the login waits.
    Passing,
    /// The name is in use. The login waits briefly, in case the holder has just hung up.
    Held(LoginError),
}

pub struct Registry {
    pub players: Players,
    pub in_use: HashMap<PlayerRef, NameUse>,
    pub bans: Arc<Bans>,
    /// The names from class lists, by their loose keys.
    pub listed: HashMap<String, Name>,
    pub wrong_secrets: Throttle<(PlayerRef, Source)>,
    pub new_names: Throttle<Source>,
    /// Hashes of the names counted in `new_names`, so that creating one again does not count twice.
    pub counted_names: Throttle<u64>,
    pub log: LimitLog,
}

impl Registry {
    /// Adds a name that nobody has. It is forgotten again unless it is locked or plays.
    pub fn create(&mut self, name: &Name, source: Source) -> Result<PlayerRef, LoginError> {
        if self.players.has_look_alike(name) {
            return Err(LoginError::LookAlike);
        }
        let key = self.in_use.hasher().hash_one((source, name.key()));
        if self.counted_names.take(key) && !self.new_names.take(source) {
            self.counted_names.refund(key);
            self.log.note("--max-new-names", Some(source.0));
            return Err(LoginError::TooManyNewNames);
        }
        Ok(self.players.insert(name.clone()))
    }

    /// The name on a class list that this unknown name probably misspells. If new names are
    /// allowed, only an ASCII name counts as a misspelling.
    pub fn meant_by(&self, name: &Name, is_roster_only: bool) -> Option<&Name> {
        let may_be_a_slip = !self.listed.is_empty() && (is_roster_only || name.as_str().is_ascii());
        self.listed.get(&may_be_a_slip.then(|| loose_key(name))?)
    }

    pub fn honours(&self, name: &Name, pass: &Secret) -> bool {
        let (player, digest) = (self.players.find(name), pass.digest());
        player.is_some_and(|it| self.holders(it).any(|it| it.pass.as_deref() == Some(&digest)))
    }

    /// With a pass, an open name has as much room as a locked one.
    pub fn obstacle(
        &self,
        player: PlayerRef,
        kind: Kind,
        id: ConnectionId,
        has_pass: bool,
    ) -> Option<Obstacle> {
        let known = self.players.get(player)?;
        let locked = known.secret.is_some() || has_pass;
        let others =
            || self.holders(player).filter(|it| it.id != id && (locked || it.kind == kind));
        if others().count() < if locked { CONNECTIONS_PER_LOCKED_NAME } else { 1 } {
            None
        } else if others().any(|holder| holder.leaving) {
            Some(Obstacle::Passing)
        } else {
            let error = if locked { LoginError::TooManyConnections } else { LoginError::InUse };
            Some(Obstacle::Held(error(known.name.clone())))
        }
    }

    /// Changes how a name is used, and lets go of it if that leaves it unused.
    pub fn change_use(&mut self, player: PlayerRef, change: impl FnOnce(&mut NameUse)) {
        let used = self.in_use.entry(player).or_default();
        change(used);
        if used.holders.is_empty() && !used.locking && used.seats == 0 {
            if !used.played && self.players.get(player).is_some_and(|it| it.id.is_none()) {
                self.players.remove(player);
            }
            self.in_use.remove(&player);
        }
    }

    pub fn holders(&self, player: PlayerRef) -> impl Iterator<Item = &Holder> {
        self.in_use.get(&player).into_iter().flat_map(|used| &used.holders)
    }

    pub fn holders_mut(&mut self, player: PlayerRef) -> impl Iterator<Item = &mut Holder> {
        self.in_use.get_mut(&player).into_iter().flat_map(|used| &mut used.holders)
    }

    pub fn dismiss(&self, player: PlayerRef, reason: ByeReason) {
        for holder in self.holders(player) {
            holder.mailbox.dismiss(reason);
        }
    }
}
