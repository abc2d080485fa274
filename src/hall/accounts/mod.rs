//! Names, their secrets, and who is using them.

mod login;
mod registry;
mod secrets;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::Notify;

use super::Settings;
use super::clients::mailbox::Mailbox;
use super::fairness::throttle::{LimitLog, Throttle};
use super::storage::queue::StoreQueue;
use crate::limits::{NEW_NAME_WINDOW, WHO_NAMES, WRONG_SECRET_WINDOW, WRONG_SECRETS};
use crate::player::spelling::ListedNames;
use crate::player::{Bans, Kind, Name, PlayerId, PlayerRef, Players, Secret, StoredPlayer};
use crate::protocol::ByeReason;

pub use login::Identity;
use registry::Registry;

pub struct Accounts {
    registry: Mutex<Registry>,
    /// Wakes logins that wait for a name to be freed or locked.
    changed: Notify,
    secrets: secrets::Secrets,
    store: Arc<StoreQueue>,
    roster_only: bool,
    is_shared: bool,
}

/// A connection that holds a name.
pub struct Reachable {
    pub kind: Kind,
    pub mailbox: Arc<Mailbox>,
}

/// What [`Accounts::update`] changed.
pub struct Update {
    pub player: PlayerRef,
    pub is_renamed: bool,
    /// An unstored player who had the name, and has lost it.
    pub displaced: Option<PlayerRef>,
}

impl Accounts {
    pub(super) fn new(
        players: Players,
        bans: Arc<Bans>,
        settings: &Settings,
        store: Arc<StoreQueue>,
    ) -> Arc<Self> {
        let registry = Mutex::new(Registry {
            players,
            in_use: HashMap::new(),
            listed: ListedNames::default(),
            bans,
            wrong_secrets: Throttle::new(WRONG_SECRETS, WRONG_SECRET_WINDOW),
            new_names: Throttle::new(settings.limits.max_new_names, NEW_NAME_WINDOW),
            counted_names: Throttle::new(settings.limits.max_new_names.min(1), NEW_NAME_WINDOW),
            log: LimitLog::default(),
        });
        let Settings { roster_only, is_shared, .. } = *settings;
        let (changed, secrets) = (Notify::new(), secrets::Secrets::new());
        Arc::new(Self { registry, changed, secrets, store, roster_only, is_shared })
    }

    pub fn read<T>(&self, look: impl FnOnce(&Players) -> T) -> T {
        look(&self.registry.lock().players)
    }

    /// The player, and their name as it was first typed.
    pub fn find(&self, name: &Name) -> Option<(PlayerRef, Name)> {
        self.read(|all| all.find(name).and_then(|it| Some((it, all.name_of(it)?))))
    }

    pub fn name_of(&self, player: PlayerRef) -> Option<Name> {
        self.read(|all| all.name_of(player))
    }

    /// The player whom a login under this name is for, who may be spelt otherwise.
    pub fn find_for_login(&self, name: &Name) -> Option<PlayerRef> {
        self.registry.lock().find_for_login(name, self.roster_only)
    }

    /// The player, if their name is locked and this is the pass of one of its logins.
    pub fn locked_owner(&self, name: &Name, pass: &Secret) -> Option<PlayerId> {
        let registry = self.registry.lock();
        registry.maker_of(name, pass)?;
        registry.players.get(registry.players.find(name)?).filter(|it| it.secret.is_some())?.id
    }

    /// Up to `WHO_NAMES` of the connected names, each once per kind. Bots never crowd people out.
    pub fn present(&self) -> Vec<(Name, Kind)> {
        let registry = self.registry.lock();
        let kinds = [Kind::Human, Kind::Bot].into_iter().flat_map(|kind| {
            let held = registry
                .in_use
                .iter()
                .filter(move |(_, used)| used.holders.iter().any(|holder| holder.kind == kind));
            held.map(move |(player, _)| (*player, kind))
        });
        let named = |(player, kind)| Some((registry.players.name_of(player)?, kind));
        let mut names: Vec<_> = kinds.filter_map(named).take(WHO_NAMES).collect();
        names.sort();
        names
    }

    pub(super) fn has_another_person(&self, player: PlayerRef) -> bool {
        let registry = self.registry.lock();
        let mut others = registry.in_use.iter().filter(|(other, _)| **other != player);
        others.any(|(_, used)| used.holders.iter().any(|holder| holder.kind == Kind::Human))
    }

    /// A name's player, and the connections that hold it.
    pub(super) fn connections_of(&self, name: &Name) -> Option<(PlayerRef, Vec<Reachable>)> {
        let registry = self.registry.lock();
        let player = registry.players.find(name)?;
        Some((
            player,
            registry
                .holders(player)
                .map(|it| Reachable { kind: it.kind, mailbox: it.mailbox.clone() })
                .collect(),
        ))
    }

    /// A stored name that has no secret, is on no class list, and has no connection or seat.
    pub(super) fn unused_open_name(&self, name: &Name) -> Option<(PlayerRef, PlayerId)> {
        let registry = self.registry.lock();
        let player = registry.players.find(name).filter(|it| !registry.in_use.contains_key(it))?;
        let id = registry.players.get(player).filter(|it| it.secret.is_none())?.id?;
        (!self.roster_only && registry.listed.near(name).is_empty()).then_some((player, id))
    }

    pub(super) fn pin(self: &Arc<Self>, player: PlayerRef) -> NamePin {
        self.registry.lock().change_use(player, |used| used.seats += 1);
        NamePin { accounts: self.clone(), player, played: false }
    }

    pub(super) fn dismiss(&self, player: PlayerRef, reason: ByeReason) {
        self.registry.lock().dismiss(player, reason);
    }

    pub(super) fn remove(&self, player: PlayerRef) {
        let registry = &mut self.registry.lock();
        registry.dismiss(player, ByeReason::Kicked);
        if registry.players.get(player).is_some() {
            registry.players.remove(player);
        }
    }

    pub(super) fn set_listed(&self, names: Vec<Name>) {
        let listed = ListedNames::from(names);
        self.registry.lock().listed = listed;
    }

    pub(super) fn enforce(&self, bans: Arc<Bans>) {
        let registry = &mut self.registry.lock();
        let is_banned = |player: &PlayerRef| {
            registry.players.get(*player).is_some_and(|it| bans.cover_name(&it.name))
        };
        let banned: Vec<_> = registry.in_use.keys().copied().filter(is_banned).collect();
        for player in banned {
            registry.dismiss(player, ByeReason::Banned);
        }
        registry.bans = bans;
    }

    /// Gives an unstored name the id under which the admin has stored it.
    pub(super) fn adopt(&self, name: &Name, id: PlayerId) {
        let players = &mut self.registry.lock().players;
        if let Some(player) = players.find_unstored(name) {
            players.update(player, id, None);
        }
    }

    /// Brings a player in memory up to date with their row in the store.
    pub(super) fn update(&self, StoredPlayer { id, name, secret }: StoredPlayer) -> Update {
        let registry = &mut *self.registry.lock();
        let players = &mut registry.players;
        let mut unstored = players.find_unstored(&name);
        let player = players
            .find_id(id)
            .or_else(|| unstored.take())
            .unwrap_or_else(|| players.insert(name.clone()));
        if let Some(displaced) = unstored {
            registry.dismiss(displaced, ByeReason::NameChanged);
            registry.players.remove(displaced);
        }
        let known = registry.players.get(player).expect("found under this lock");
        let is_renamed = known.name.as_str() != name.as_str();
        if known.secret != secret {
            registry.end_logins_before(player, secret.as_deref());
            registry.wrong_secrets.reset(|(guessed, _)| *guessed == player);
        }
        if is_renamed {
            for holder in registry.holders(player) {
                holder.mailbox.rename(name.clone());
            }
            registry.players.rename(player, name);
        }
        registry.players.update(player, id, secret);
        Update { player, is_renamed, displaced: unstored }
    }
}

/// Keeps a name from being forgotten while it has a seat.
pub struct NamePin {
    accounts: Arc<Accounts>,
    player: PlayerRef,
    pub played: bool,
}

impl Drop for NamePin {
    fn drop(&mut self) {
        self.accounts.registry.lock().change_use(self.player, |used| {
            used.seats -= 1;
            used.played |= self.played;
        });
    }
}
