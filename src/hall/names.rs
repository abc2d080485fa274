//! Which connections hold which names, and who may take one next.

use std::collections::HashMap;

use super::State;
use super::session::{SessionId, Source};
use super::throttle::Throttle;
use crate::leaderboard::{Kind, PlayerRef};
use crate::limits::{
    CONNECTIONS_PER_LOCKED_NAME, Limits, NEW_NAME_WINDOW, WHO_NAMES, WRONG_SECRET_WINDOW,
    WRONG_SECRETS,
};
use crate::name::Name;
use crate::protocol::{Code, Refusal};

#[derive(Debug)]
pub struct Holder {
    pub session: SessionId,
    pub kind: Kind,
    /// Only its last round remains to be stored.
    pub leaving: bool,
    /// It gave or set the present secret. One that came before that may stay, but not change it.
    pub knows_secret: bool,
}

/// A name that is in use.
#[derive(Debug, Default)]
pub struct Hold {
    pub holders: Vec<Holder>,

    /// Its secret is on the way to the store. Other logins wait to see how that ends.
    pub locking: bool,
    /// The hash that this server is storing for it, to tell that lock from somebody else's.
    pub own_hash: Option<Box<str>>,
    /// It has a round, which may not have reached the store yet.
    pub played: bool,
    /// Seats that it has at unfinished tables.
    pub seats: usize,
}

/// Why a name cannot be taken right now.
pub enum Obstacle {
    /// It will clear in a moment.
    Passing,
    /// It stands, unless the holder has hung up and the server has yet to notice.
    Held(Refusal),
}

pub struct Names {
    pub holds: HashMap<PlayerRef, Hold>,
    pub wrong_secrets: Throttle<(PlayerRef, Source)>,
    new_names: Throttle<Source>,
}

impl Names {
    pub fn new(limits: &Limits) -> Self {
        Self {
            holds: HashMap::new(),
            wrong_secrets: Throttle::new(WRONG_SECRETS, WRONG_SECRET_WINDOW),
            new_names: Throttle::new(limits.max_new_names, NEW_NAME_WINDOW),
        }
    }
}

impl State {
    /// Makes up a name that nobody has. It is forgotten again unless it is locked or plays.
    pub fn create(&mut self, name: &Name, source: Source) -> Result<PlayerRef, Refusal> {
        if self.leaderboard.players().has_look_alike(name) {
            return Err(
                Code::BadName.because("That looks like another player's name. Choose another.")
            );
        }
        if !self.names.new_names.take(source) {
            return Err(Code::Limit.because(
                "Too many new names from your address. Use one that you have, or wait an hour.",
            ));
        }
        Ok(self.leaderboard.insert(name.clone()))
    }

    pub fn obstacle(&self, player: PlayerRef, kind: Kind, session: SessionId) -> Option<Obstacle> {
        let known = self.player(player)?;
        let holders = &self.names.holds.get(&player)?.holders;
        let locked = known.secret.is_some();
        let rivals =
            || holders.iter().filter(|it| it.session != session && (locked || it.kind == kind));
        if rivals().count() < if locked { CONNECTIONS_PER_LOCKED_NAME } else { 1 } {
            return None;
        }
        let name = &known.name;
        Some(if rivals().any(|holder| holder.leaving) {
            Obstacle::Passing
        } else if locked {
            Obstacle::Held(Code::Limit.because(format!(
                "The name {name} has {CONNECTIONS_PER_LOCKED_NAME} connections already. Close one first."
            )))
        } else {
            let words = format!("Somebody is playing as {name} now. Choose another name.");
            Obstacle::Held(Code::NameInUse.because(words))
        })
    }

    /// Changes a name's hold, and lets go of the name if that leaves it unused.
    pub fn change_hold(&mut self, player: PlayerRef, change: impl FnOnce(&mut Hold)) {
        let hold = self.names.holds.entry(player).or_default();
        change(hold);
        if hold.holders.is_empty() && !hold.locking && hold.seats == 0 {
            if !hold.played && self.player(player).is_some_and(|it| it.id.is_none()) {
                self.leaderboard.remove(player);
            }
            self.names.holds.remove(&player);
        }
    }

    /// Some of the names that are here, each once per kind.
    pub fn present(&self) -> Vec<(Name, Kind)> {
        let kinds = self.names.holds.iter().flat_map(|(player, hold)| {
            let held = |kind: &Kind| hold.holders.iter().any(|holder| holder.kind == *kind);
            Kind::ALL.into_iter().filter(held).map(|kind| (*player, kind))
        });
        let named = |(player, kind)| Some((self.player(player)?.name.clone(), kind));
        let mut names: Vec<_> = kinds.filter_map(named).take(WHO_NAMES).collect();
        names.sort();
        names
    }
}
