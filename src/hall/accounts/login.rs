//! Taking, locking and giving up a name.

use std::sync::Arc;

use smallvec::SmallVec;
use tokio::time::{Instant, timeout_at};

use super::Accounts;
use super::registry::{Holder, Obstacle, Proof, Registry};
use crate::hall::clients::connections::Slot;
use crate::limits::{CREATED_NAMES, HANDOVER_WAIT};
use crate::player::{Kind, LoginError, LoginOutcome, Name, PlayerRef, Secret};
use crate::protocol::command::Credentials;

type LoginResult = Result<(Name, LoginOutcome), LoginError>;

/// Who one connection is. Dropping it frees its name, even in a panic.
pub struct Identity {
    accounts: Arc<Accounts>,
    pub slot: Slot,
    pub player: Option<(PlayerRef, Kind)>,
    /// The names that this connection created, and so may lock.
    created: SmallVec<[PlayerRef; 2]>,
    /// The name whose secret this connection is storing.
    reserved: Option<PlayerRef>,
    /// Whether rounds have been submitted under the present name.
    pub played: bool,
}

impl Drop for Identity {
    fn drop(&mut self) {
        self.give_up_name();
    }
}

/// A login in progress. The name may change hands at every `await`, so each step looks afresh.
struct Login<'a> {
    /// `None` keeps the connection's own name, even if the admin renames it meanwhile.
    credentials: Option<&'a Credentials>,
    kind: Kind,
    outcome: LoginOutcome,
    /// The hash that the secret is known to match.
    proven: Option<Box<str>>,
}

/// The right to set a name's secret, for as long as its hash is still `old`.
struct Reservation {
    player: PlayerRef,
    old: Option<Box<str>>,
}

enum Next<'a> {
    Done(Name),
    Check(PlayerRef, &'a Secret, Box<str>),
    Lock(Reservation, &'a Secret),
    Wait(Obstacle),
}

impl Identity {
    pub fn guest(accounts: Arc<Accounts>, slot: Slot) -> Self {
        Self {
            accounts,
            slot,
            player: None,
            created: SmallVec::new(),
            reserved: None,
            played: false,
        }
    }

    pub fn name(&self) -> Option<Name> {
        self.own_name(&self.accounts.registry.lock())
    }

    /// Lets this connection lock an open name, as its creator.
    pub fn claim(&mut self, player: PlayerRef) {
        self.created.retain(|it| *it != player);
        self.created.insert(0, player);
        self.created.truncate(CREATED_NAMES);
    }

    pub fn can_lock(&self) -> bool {
        self.player.is_some_and(|(player, _)| self.created.contains(&player))
    }

    /// Takes a name. If that is refused, the connection keeps the one that it has.
    pub async fn log_in(&mut self, credentials: &Credentials, kind: Kind) -> LoginResult {
        self.enter(Some(credentials), kind).await
    }

    /// Keeps the name as the other kind. If that is refused, the name is given up.
    pub async fn switch_kind(&mut self, kind: Kind) -> LoginResult {
        self.enter(None, kind).await.inspect_err(|_| self.give_up_name())
    }

    async fn enter(&mut self, credentials: Option<&Credentials>, kind: Kind) -> LoginResult {
        let accounts = self.accounts.clone();
        let mut login = Login { credentials, kind, outcome: LoginOutcome::Returning, proven: None };
        let mut patience = None;
        if accounts.is_shared && accounts.store.is_up() {
            // An empty job reads the latest changes, in case another server has just locked the
            // name. If it fails, the login goes by what is in memory.
            let _ = accounts.store.run(|_| Ok(())).await;
        }
        loop {
            let changed = accounts.changed.notified();
            let next = self.next_step(&mut accounts.registry.lock(), &mut login)?;
            match next {
                Next::Done(name) => return Ok((name, login.outcome)),
                Next::Check(player, secret, hash) => {
                    self.check(player, secret, &hash).await?;
                    login.proven = Some(hash);
                }
                Next::Lock(reservation, secret) => {
                    login.proven = self.lock(reservation, secret).await?;
                    let is_locked = login.proven.is_some();
                    login.outcome =
                        if is_locked { LoginOutcome::Locked } else { LoginOutcome::Returning };
                }
                Next::Wait(Obstacle::Passing) => changed.await,
                Next::Wait(Obstacle::Held(error)) => {
                    let deadline = *patience.get_or_insert_with(|| Instant::now() + HANDOVER_WAIT);
                    timeout_at(deadline, changed).await.map_err(|_| error)?;
                }
            }
        }
    }

    pub async fn change_secret(&mut self, secret: &Secret) -> Result<(), LoginError> {
        let (player, _) = self.player.ok_or(LoginError::GuestCannotLock)?;
        let accounts = self.accounts.clone();
        let reservation = self.reserve(&mut accounts.registry.lock(), player)?;
        self.lock(reservation, secret).await?.map(drop).ok_or(LoginError::NotTheCreator)
    }

    /// Replaces this connection's pass. One who enters with it can neither change the secret nor make
    /// a pass, and is sent away when this login ends or the secret changes.
    pub fn new_pass(&self) -> Result<Secret, LoginError> {
        let (registry, pass) = (&mut self.accounts.registry.lock(), Secret::unguessable());
        let own = self.player.and_then(|(player, _)| registry.holder(player, self.slot.id));
        let own = own.filter(|it| it.sponsor.is_none()).ok_or(LoginError::NoLoginOfItsOwn)?;
        own.pass = Some(pass.digest().into());
        Ok(pass)
    }

    /// Lets a login that wants this name know that it is worth waiting for.
    pub fn announce_leaving(&self) {
        if let Some((player, _)) = self.player {
            self.accounts.registry.lock().begin_leaving(player, self.slot.id);
            self.accounts.changed.notify_waiters();
        }
    }

    pub fn give_up_name(&mut self) {
        let accounts = self.accounts.clone();
        let registry = &mut accounts.registry.lock();
        self.unreserve(registry);
        self.release(registry);
    }

    fn next_step<'a>(
        &mut self,
        registry: &mut Registry,
        login: &mut Login<'a>,
    ) -> Result<Next<'a>, LoginError> {
        let (name, secret) = match login.credentials {
            Some(Credentials { name, secret, .. }) => (name, secret.as_ref()),
            None => (&self.own_name(registry).ok_or(LoginError::Removed)?, None),
        };
        let pass = login.credentials.and_then(|it| it.pass.as_ref());
        let maker = |pass| registry.maker_of(name, pass).ok_or(LoginError::WrongSecret);
        let sponsor = pass.map(maker).transpose()?;
        let found = registry.find_for_login(name, self.accounts.roster_only);
        let spelt = found.and_then(|player| registry.players.get(player)).map(|it| &it.name);
        if registry.bans.cover_name(spelt.unwrap_or(name)) {
            return Err(LoginError::Banned);
        }
        let player = match found {
            Some(player) => player,
            None => {
                let player = self.create(registry, name, secret)?;
                login.outcome = LoginOutcome::New;
                player
            }
        };
        if registry.in_use.get(&player).is_some_and(|used| used.locking) {
            return Ok(Next::Wait(Obstacle::Passing));
        }
        let known = registry.players.get(player).expect("found under this lock");
        let (name, is_mine) =
            (known.name.clone(), self.player.is_some_and(|(own, _)| own == player));
        let proof = match (&known.secret, secret, sponsor) {
            (Some(hash), Some(secret), _) if login.proven.as_ref() != Some(hash) => {
                return Ok(Next::Check(player, secret, hash.clone()));
            }
            (Some(_), Some(_), _) => Proof::Secret,
            (None, Some(secret), _) => {
                return Ok(Next::Lock(self.reserve(registry, player)?, secret));
            }
            (_, None, Some(sponsor)) => Proof::Pass(sponsor),
            (Some(_), None, None) if !is_mine => return Err(LoginError::Locked(name)),
            (_, None, None) => Proof::None,
        };
        if let Err(obstacle) = registry.make_room(player, login.kind, self.slot.id, proof) {
            return Ok(Next::Wait(obstacle));
        }
        self.hold(registry, player, login.kind, proof);
        Ok(Next::Done(name))
    }

    /// Makes a name that nobody has, unless it was probably meant for one on a class list.
    fn create(
        &mut self,
        registry: &mut Registry,
        name: &Name,
        secret: Option<&Secret>,
    ) -> Result<PlayerRef, LoginError> {
        let is_roster_only = self.accounts.roster_only;
        let listed = match (registry.meant_by(name, is_roster_only), secret) {
            // In `name Pat O'Brien`, what stands for a secret is the rest of a name on the list.
            ([], Some(word)) => {
                registry.listed.near(&Name::stored(&format!("{name}{}", word.expose())))
            }
            (listed, _) => listed,
        };
        if !listed.is_empty() {
            return Err(LoginError::Misspelt { listed: listed.to_vec(), is_roster_only });
        }
        if is_roster_only {
            return Err(LoginError::NotListed);
        }
        self.accounts.store.require_up()?;
        let player = registry.create(name, self.slot.source)?;
        self.claim(player);
        Ok(player)
    }

    /// Makes this connection a holder of the name. One that holds it already keeps its rights.
    fn hold(&mut self, registry: &mut Registry, player: PlayerRef, kind: Kind, proof: Proof) {
        if let Some(holder) = registry.holder(player, self.slot.id) {
            holder.kind = kind;
            if proof == Proof::Secret {
                (holder.knows_secret, holder.sponsor) = (true, None);
            }
        } else {
            self.release(registry);
            let holder = Holder {
                id: self.slot.id,
                mailbox: self.slot.mailbox.clone(),
                kind,
                leaving: false,
                knows_secret: proof == Proof::Secret,
                pass: None,
                sponsor: if let Proof::Pass(sponsor) = proof { Some(sponsor) } else { None },
            };
            registry.change_use(player, |used| {
                // Most names have one holder, and `push` would make room for four.
                used.holders.reserve_exact(1);
                used.holders.push(holder);
            });
        }
        self.player = Some((player, kind));
        self.slot.mailbox.cancel_renaming();
    }

    async fn check(
        &self,
        player: PlayerRef,
        secret: &Secret,
        hash: &str,
    ) -> Result<(), LoginError> {
        let (secrets, key) = (&self.accounts.secrets, (player, self.slot.source));
        let permit = match secrets.recall(secret, hash) {
            Some(_) => None,
            None => Some(secrets.permit(&self.slot.hash_permits).await),
        };
        // The same wrong secret again is no guess. Otherwise bots that keep trying an old secret
        // would shut its owner out.
        if secrets.has_failed(secret, hash) {
            return Err(LoginError::WrongSecret);
        }
        // Counted before the hash and taken back if right, so guesses in parallel gain nothing.
        if !self.accounts.registry.lock().wrong_secrets.take(key) {
            self.accounts.registry.lock().log.note("wrong secrets", Some(self.slot.source.0));
            return Err(LoginError::TooManyGuesses);
        }
        let right = match (secrets.recall(secret, hash), permit) {
            (Some(right), _) => right,
            (None, Some(permit)) => secrets.check(secret, hash, permit).await,
            (None, None) => {
                secrets.check(secret, hash, secrets.permit(&self.slot.hash_permits).await).await
            }
        };
        if !right {
            secrets.note_failure(secret, hash);
            return Err(LoginError::WrongSecret);
        }
        self.accounts.registry.lock().wrong_secrets.refund(key);
        Ok(())
    }

    /// Keeps other logins off the name while its secret is being set, if this connection may set it.
    fn reserve(
        &mut self,
        registry: &mut Registry,
        player: PlayerRef,
    ) -> Result<Reservation, LoginError> {
        let old = registry.players.get(player).and_then(|it| it.secret.clone());
        let may_change = registry.holder(player, self.slot.id).is_some_and(|it| it.knows_secret);
        if old.is_some() && !may_change {
            return Err(LoginError::SecretNotGiven);
        }
        if old.is_none() && !self.created.contains(&player) {
            return Err(LoginError::NotTheCreator);
        }
        self.accounts.store.require_up()?;
        registry.change_use(player, |used| used.locking = true);
        self.reserved = Some(player);
        Ok(Reservation { player, old })
    }

    /// Stores the secret of a reserved name. Returns its hash, or `None` if somebody else came first.
    async fn lock(
        &mut self,
        Reservation { player, old }: Reservation,
        secret: &Secret,
    ) -> Result<Option<Box<str>>, LoginError> {
        let accounts = self.accounts.clone();
        let permit = accounts.secrets.permit(&self.slot.hash_permits).await;
        let hash = accounts.secrets.hash(secret, permit).await;
        let own_hash = Some((self.slot.id, hash.clone()));
        accounts.registry.lock().change_use(player, |used| used.own_hash = own_hash);
        let (memory, new) = (accounts.clone(), hash.clone());
        // The job looks the player up when it runs, because a round may have stored them by then.
        let job = accounts.store.run(move |store| {
            match memory.read(|all| all.get(player).map(|it| (it.id, it.name.clone()))) {
                Some((Some(id), _)) => store.relock(id, old.as_deref(), &new),
                Some((None, name)) => store.add_locked(&name, &new),
                None => Ok(()),
            }
        });
        let stored = job.await;
        let registry = &mut accounts.registry.lock();
        let won = registry.players.get(player).is_some_and(|it| it.secret.as_ref() == Some(&hash));
        if stored.is_ok() {
            self.created.retain(|created| *created != player);
        }
        self.unreserve(registry);
        Ok(stored.map(|()| won.then_some(hash))?)
    }

    fn own_name(&self, registry: &Registry) -> Option<Name> {
        registry.players.name_of(self.player?.0)
    }

    fn unreserve(&mut self, registry: &mut Registry) {
        if let Some(player) = self.reserved.take() {
            registry.change_use(player, |used| used.locking = false);
            self.accounts.changed.notify_waiters();
        }
    }

    fn release(&mut self, registry: &mut Registry) {
        if let Some((player, _)) = self.player.take() {
            registry.begin_leaving(player, self.slot.id);
            registry.change_use(player, |used| {
                used.holders.retain(|holder| holder.id != self.slot.id);
                used.played |= std::mem::take(&mut self.played);
            });
            self.accounts.changed.notify_waiters();
        }
    }
}
