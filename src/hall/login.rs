//! Taking, locking and giving up a name.

use tokio::time::{Instant, timeout_at};

use super::names::{Hold, Holder, Obstacle};
use super::{Session, State};
use crate::leaderboard::{Kind, PlayerRef};
use crate::limits::{CREATED_NAMES, HANDOVER_WAIT};
use crate::name::Name;
use crate::protocol::command::Credentials;
use crate::protocol::{Code, LoginOutcome, Refusal};
use crate::secret::Secret;

/// A login in progress. The name may change hands at every `await`, so each step looks afresh.
struct Login<'a> {
    /// `None` keeps the connection's own name, whatever the host has made of it.
    credentials: Option<&'a Credentials>,
    kind: Kind,
    arrival: LoginOutcome,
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

impl Session {
    /// Takes a name. If that is refused, the connection keeps the one that it has.
    pub async fn log_in(
        &mut self,
        credentials: &Credentials,
        kind: Kind,
    ) -> Result<(Name, LoginOutcome), Refusal> {
        self.enter(Some(credentials), kind).await
    }

    /// Keeps the name as the other kind. If that is refused, the name is given up.
    pub async fn switch_kind(&mut self, kind: Kind) -> Result<(Name, LoginOutcome), Refusal> {
        self.enter(None, kind).await.inspect_err(|_| self.give_up_name())
    }

    async fn enter(
        &mut self,
        credentials: Option<&Credentials>,
        kind: Kind,
    ) -> Result<(Name, LoginOutcome), Refusal> {
        let hall = self.hall.clone();
        let mut login = Login { credentials, kind, arrival: LoginOutcome::Returning, proven: None };
        let mut patience = None;
        if hall.settings.is_shared && hall.storage_is_up() {
            // The name may have been locked elsewhere an instant ago. Failing that, memory will do.
            let _ = hall.with_store(|_| Ok(())).await;
        }
        loop {
            let changed = hall.names_changed.notified();
            let next = self.next_step(&mut hall.state.lock(), &mut login)?;
            match next {
                Next::Done(name) => return Ok((name, login.arrival)),
                Next::Check(player, secret, hash) => {
                    self.check(player, secret, &hash).await?;
                    login.proven = Some(hash);
                }
                Next::Lock(reservation, secret) => {
                    login.proven = self.lock(reservation, secret).await?;
                    login.arrival = login
                        .proven
                        .as_ref()
                        .map_or(LoginOutcome::Returning, |_| LoginOutcome::Locked);
                }
                Next::Wait(Obstacle::Passing) => changed.await,
                Next::Wait(Obstacle::Held(refusal)) => {
                    let deadline = *patience.get_or_insert_with(|| Instant::now() + HANDOVER_WAIT);
                    timeout_at(deadline, changed).await.map_err(|_| refusal)?;
                }
            }
        }
    }

    pub async fn change_secret(&mut self, secret: &Secret) -> Result<(), Refusal> {
        let guest =
            || Code::NotAllowed.because("A guest has no name to lock. Type: name NAME SECRET");
        let (player, _) = self.player.ok_or_else(guest)?;
        let hall = self.hall.clone();
        let reservation = self.reserve(&mut hall.state.lock(), player)?;
        self.lock(reservation, secret).await?.map(drop).ok_or_else(not_yours_to_lock)
    }

    /// Lets a login that wants this name know that it is worth waiting for.
    pub fn announce_leaving(&self) {
        if let Some((player, _)) = self.player {
            self.hall.state.lock().change_hold(player, |hold| {
                hold.holders.iter_mut().for_each(|it| it.leaving |= it.session == self.id);
            });
            self.hall.names_changed.notify_waiters();
        }
    }

    pub fn give_up_name(&mut self) {
        let hall = self.hall.clone();
        let state = &mut hall.state.lock();
        self.unreserve(state);
        self.release(state);
    }

    fn next_step<'a>(
        &mut self,
        state: &mut State,
        login: &mut Login<'a>,
    ) -> Result<Next<'a>, Refusal> {
        let (name, secret) = match login.credentials {
            Some(Credentials { name, secret }) => (name, secret.as_ref()),
            None => (
                &self
                    .own_name(state)
                    .ok_or_else(|| Code::NotFound.because("Your name is gone. Type: name NAME"))?,
                None,
            ),
        };
        if state.bans.cover_name(name) {
            return Err(Code::NotAllowed.because("The host has banned that name. Choose another."));
        }
        let player = match state.leaderboard.players().find(name) {
            Some(player) => player,
            None if self.hall.settings.roster_only => {
                return Err(Code::NotAllowed.because(
                    "That name is not on the class list. Check its spelling, or ask the host.",
                ));
            }
            None => {
                self.hall.require_storage()?;
                login.arrival = LoginOutcome::New;
                let player = state.create(name, self.source)?;
                self.created.insert(0, player);
                self.created.truncate(CREATED_NAMES);
                player
            }
        };
        if state.names.holds.get(&player).is_some_and(|hold| hold.locking) {
            return Ok(Next::Wait(Obstacle::Passing));
        }
        let known = state.player(player).expect("found under this lock");
        let (name, is_mine) =
            (known.name.clone(), self.player.is_some_and(|(own, _)| own == player));
        match (&known.secret, secret) {
            (Some(hash), Some(secret)) if login.proven.as_ref() != Some(hash) => {
                return Ok(Next::Check(player, secret, hash.clone()));
            }
            (Some(_), None) if !is_mine => {
                let words = format!("The name {name} is locked. Put its secret after it.");
                return Err(Code::NameLocked.because(words));
            }
            (None, Some(secret)) => return Ok(Next::Lock(self.reserve(state, player)?, secret)),
            _ => {}
        }
        if let Some(obstacle) = state.obstacle(player, login.kind, self.id) {
            return Ok(Next::Wait(obstacle));
        }
        if !is_mine {
            self.release(state);
        }
        state.change_hold(player, |hold| {
            let knows_secret = login.proven.is_some() || self.knows_secret(hold);
            hold.holders.retain(|holder| holder.session != self.id);
            hold.holders.push(Holder {
                session: self.id,
                kind: login.kind,
                leaving: false,
                knows_secret,
            });
        });
        self.player = Some((player, login.kind));
        self.bell.forget_renaming();
        Ok(Next::Done(name))
    }

    async fn check(&self, player: PlayerRef, secret: &Secret, hash: &str) -> Result<(), Refusal> {
        let (secrets, key) = (&self.hall.secrets, (player, self.source));
        let turn = match secrets.recall(secret, hash) {
            Some(_) => None,
            None => Some(secrets.turn(&self.hash_turns).await),
        };
        // Counted before the hash and taken back if right, so guesses in parallel gain nothing.
        if !self.hall.state.lock().names.wrong_secrets.take(key) {
            return Err(
                Code::Limit.because("Too many wrong secrets. Wait a minute, then try again.")
            );
        }
        let right = match (secrets.recall(secret, hash), turn) {
            (Some(right), _) => right,
            (None, Some(turn)) => secrets.check(secret, hash, turn).await,
            (None, None) => secrets.check(secret, hash, secrets.turn(&self.hash_turns).await).await,
        };
        if !right {
            return Err(
                Code::WrongSecret.because("That is the wrong secret. Try again, or ask the host.")
            );
        }
        self.hall.state.lock().names.wrong_secrets.refund(key);
        Ok(())
    }

    /// Keeps other logins off the name while its secret is being set, if this connection may set it.
    fn reserve(&mut self, state: &mut State, player: PlayerRef) -> Result<Reservation, Refusal> {
        let old = state.player(player).and_then(|it| it.secret.clone());
        let may_change = state.names.holds.get(&player).is_some_and(|hold| self.knows_secret(hold));
        if old.is_some() && !may_change {
            return Err(Code::NotAllowed.because(
                "Only one who gave the present secret can change it. First type: name NAME SECRET",
            ));
        }
        if old.is_none() && !self.created.contains(&player) {
            return Err(not_yours_to_lock());
        }
        self.hall.require_storage()?;
        state.change_hold(player, |hold| hold.locking = true);
        self.reserved = Some(player);
        Ok(Reservation { player, old })
    }

    /// Stores the secret of a reserved name. Returns its hash, or `None` if somebody else came first.
    async fn lock(
        &mut self,
        Reservation { player, old }: Reservation,
        secret: &Secret,
    ) -> Result<Option<Box<str>>, Refusal> {
        let hall = self.hall.clone();
        let hash = hall.secrets.hash(secret, hall.secrets.turn(&self.hash_turns).await).await;
        hall.state.lock().change_hold(player, |hold| hold.own_hash = Some(hash.clone()));
        let (memory, new) = (hall.clone(), hash.clone());
        // The player is looked up only when its turn comes: a round may store it before that.
        let stored = hall
            .with_store(move |store| {
                let known = memory.state.lock().player(player).map(|it| (it.id, it.name.clone()));
                match known {
                    Some((Some(id), _)) => store.relock(id, old.as_deref(), &new),
                    Some((None, name)) => store.add_locked(&name, &new),
                    None => Ok(()),
                }
            })
            .await;
        let state = &mut hall.state.lock();
        let won = state.player(player).is_some_and(|it| it.secret.as_ref() == Some(&hash));
        if stored.is_ok() {
            self.created.retain(|created| *created != player);
            state.change_hold(player, |hold| {
                hold.holders
                    .iter_mut()
                    .for_each(|it| it.knows_secret |= won && it.session == self.id);
            });
        }
        self.unreserve(state);
        stored.map(|()| won.then_some(hash))
    }

    pub(super) fn own_name(&self, state: &State) -> Option<Name> {
        Some(state.player(self.player?.0)?.name.clone())
    }

    fn knows_secret(&self, hold: &Hold) -> bool {
        hold.holders.iter().any(|holder| holder.session == self.id && holder.knows_secret)
    }

    fn unreserve(&mut self, state: &mut State) {
        if let Some(player) = self.reserved.take() {
            state.change_hold(player, |hold| hold.locking = false);
            self.hall.names_changed.notify_waiters();
        }
    }

    fn release(&mut self, state: &mut State) {
        if let Some((player, _)) = self.player.take() {
            state.change_hold(player, |hold| {
                hold.holders.retain(|holder| holder.session != self.id);
                hold.played |= std::mem::take(&mut self.played);
            });
            self.hall.names_changed.notify_waiters();
        }
    }
}

fn not_yours_to_lock() -> Refusal {
    Code::NotAllowed
        .because("Only the connection that created a name can lock it. Use it with no secret, or choose another.")
}
