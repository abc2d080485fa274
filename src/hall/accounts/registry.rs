//! Which names there are, which connections use them, and who may take one next.

use std::collections::HashMap;
use std::hash::BuildHasher;
use std::sync::Arc;

use crate::hall::clients::connections::{ConnectionId, Source};
use crate::hall::clients::mailbox::Mailbox;
use crate::hall::fairness::throttle::{LimitLog, Throttle};
use crate::limits::CONNECTIONS_PER_LOCKED_NAME;
use crate::player::spelling::ListedNames;
use crate::player::{Bans, Kind, LoginError, Name, PlayerRef, Players, Secret};
use crate::protocol::ByeReason;

/// A connection that is logged in under a name.
pub struct Holder {
    pub id: ConnectionId,
    pub mailbox: Arc<Mailbox>,
    pub kind: Kind,
    /// The connection is closing, or has been told to.
    pub leaving: bool,
    /// The connection gave or set the present secret, and so may change it.
    pub knows_secret: bool,
    /// The digest of the pass with which others may share the name, for as long as this one holds it.
    pub pass: Option<Box<[u8; 32]>>,
    /// The holder whose pass let this one in. Its login ends with that one's.
    pub sponsor: Option<ConnectionId>,
}

impl Holder {
    fn dismiss(&mut self, reason: ByeReason) {
        self.leaving = true;
        self.mailbox.dismiss(reason);
    }
}

/// What a login has shown of its right to a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Proof {
    /// The name is open, or the connection holds it already.
    None,
    Secret,
    /// The pass of this holder.
    Pass(ConnectionId),
}

#[derive(Default)]
pub struct NameUse {
    pub holders: Vec<Holder>,
    /// A secret for the name is being stored. Other logins wait for the outcome.
    pub locking: bool,
    /// The hash that a connection of this server is storing. Its own login outlasts that change.
    pub own_hash: Option<(ConnectionId, Box<str>)>,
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
    pub listed: ListedNames,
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

    /// The names on class lists that this unknown name may stand for. If new names are allowed,
    /// only an ASCII name counts as another spelling.
    pub fn meant_by(&self, name: &Name, is_roster_only: bool) -> &[Name] {
        if is_roster_only || name.as_str().is_ascii() { self.listed.near(name) } else { &[] }
    }

    /// The player whom a login under this name is for. Another spelling of just one listed name will
    /// do if that name is locked, since its secret then shows who was meant.
    pub fn find_for_login(&self, name: &Name, is_roster_only: bool) -> Option<PlayerRef> {
        self.players.find(name).or_else(|| {
            let [listed] = self.meant_by(name, is_roster_only) else { return None };
            let player = self.players.find(listed)?;
            self.players.get(player)?.secret.as_ref().map(|_| player)
        })
    }

    /// The holder of the name who made this pass, if it still stands.
    pub fn maker_of(&self, name: &Name, pass: &Secret) -> Option<ConnectionId> {
        let digest = pass.digest();
        let mut holders = self.holders(self.players.find(name)?);
        holders.find(|it| !it.leaving && it.pass.as_deref() == Some(&digest)).map(|it| it.id)
    }

    /// People and bots have room apart. With a pass, an open name has as much as a locked one.
    /// A person who has given the secret always gets in, if need be in place of the oldest one.
    pub fn make_room(
        &mut self,
        player: PlayerRef,
        kind: Kind,
        id: ConnectionId,
        proof: Proof,
    ) -> Result<(), Obstacle> {
        let known = self.players.get(player).expect("the caller has found it");
        let is_shared = known.secret.is_some() || proof != Proof::None;
        let room = if is_shared { CONNECTIONS_PER_LOCKED_NAME } else { 1 };
        let others = || self.holders(player).filter(|it| it.id != id && it.kind == kind);
        let staying: Vec<_> = others().filter(|it| !it.leaving).map(|it| it.id).collect();
        if others().count() < room {
            Ok(())
        } else if (kind, proof) == (Kind::Human, Proof::Secret) {
            if staying.len() >= room {
                self.dismiss_those(player, ByeReason::CrowdedOut, |it| it.id == staying[0]);
            }
            Ok(())
        } else if staying.len() < room {
            Err(Obstacle::Passing)
        } else {
            let error = if is_shared { LoginError::TooManyConnections } else { LoginError::InUse };
            Err(Obstacle::Held(error(known.name.clone())))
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

    pub fn holder(&mut self, player: PlayerRef, id: ConnectionId) -> Option<&mut Holder> {
        self.holders_mut(player).find(|it| it.id == id)
    }

    pub fn dismiss(&mut self, player: PlayerRef, reason: ByeReason) {
        self.dismiss_those(player, reason, |_| true);
    }

    fn dismiss_those(
        &mut self,
        player: PlayerRef,
        reason: ByeReason,
        is_meant: impl Fn(&Holder) -> bool,
    ) {
        for holder in self.holders_mut(player).filter(|it| is_meant(it)) {
            holder.dismiss(reason);
        }
    }

    /// Marks a holder as leaving, which ends its pass, and sends away those whom its passes let in.
    pub fn begin_leaving(&mut self, player: PlayerRef, id: ConnectionId) {
        if let Some(holder) = self.holder(player, id) {
            holder.leaving = true;
        }
        self.dismiss_those(player, ByeReason::LoginEnded, |it| it.sponsor == Some(id));
    }

    /// Ends every login and pass from before the name's secret became `hash`, except the login that
    /// set it.
    pub fn end_logins_before(&mut self, player: PlayerRef, hash: Option<&str>) {
        let own = self.in_use.get(&player).and_then(|used| used.own_hash.as_ref());
        let setter = own.filter(|(_, own)| Some(&**own) == hash).map(|(id, _)| *id);
        for holder in self.holders_mut(player) {
            holder.pass = None;
            holder.knows_secret = Some(holder.id) == setter;
            if !holder.knows_secret {
                holder.dismiss(ByeReason::NameChanged);
            }
        }
    }
}
