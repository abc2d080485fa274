//! Which names there are, which connections use them, and who may take one next.

use std::collections::HashMap;
use std::hash::BuildHasher;
use std::sync::Arc;

use crate::hall::connections::{ConnectionId, Source};
use crate::hall::mailbox::Mailbox;
use crate::hall::throttle::{LimitLog, Throttle};
use crate::limits::CONNECTIONS_PER_LOCKED_NAME;
use crate::player::spelling::loose_key;
use crate::player::{Bans, Kind, LoginError, Name, PlayerRef, Players};
use crate::protocol::ByeReason;

pub struct Holder {
    pub id: ConnectionId,
    pub mailbox: Arc<Mailbox>,
    pub kind: Kind,
    /// Only its last round remains to be stored.
    pub leaving: bool,
    /// It gave or set the present secret. One that came before that may stay, but not change it.
    pub knows_secret: bool,
}

#[derive(Default)]
pub struct NameUse {
    pub holders: Vec<Holder>,
    /// Its secret is on the way to the store. Other logins wait to see how that ends.
    pub locking: bool,
    /// The hash that this server is storing for it, to tell that lock from somebody else's.
    pub own_hash: Option<Box<str>>,
    /// It has a round, which may not have reached the store yet.
    pub played: bool,
    /// Seats that it has in unfinished rooms.
    pub seats: usize,
}

/// Why a name cannot be taken right now.
pub enum Obstacle {
    /// It will clear in a moment.
    Passing,
    /// It stands, unless the holder has hung up and the server has yet to notice.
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
    /// The hashes of those, so that one that is forgotten and made again counts once.
    pub counted_names: Throttle<u64>,
    pub log: LimitLog,
}

impl Registry {
    /// Makes up a name that nobody has. It is forgotten again unless it is locked or plays.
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

    /// The listed name that was probably meant by one that nobody has. Where names may be made up, one
    /// outside ASCII is taken to be meant as it is.
    pub fn meant_by(&self, name: &Name, is_roster_only: bool) -> Option<&Name> {
        let may_be_a_slip = !self.listed.is_empty() && (is_roster_only || name.as_str().is_ascii());
        self.listed.get(&may_be_a_slip.then(|| loose_key(name))?)
    }

    pub fn obstacle(&self, player: PlayerRef, kind: Kind, id: ConnectionId) -> Option<Obstacle> {
        let known = self.players.get(player)?;
        let locked = known.secret.is_some();
        let rivals =
            || self.holders(player).filter(|it| it.id != id && (locked || it.kind == kind));
        if rivals().count() < if locked { CONNECTIONS_PER_LOCKED_NAME } else { 1 } {
            None
        } else if rivals().any(|holder| holder.leaving) {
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

    pub fn dismiss(&self, player: PlayerRef, reason: ByeReason) {
        self.holders(player).for_each(|holder| holder.mailbox.dismiss(reason));
    }
}
