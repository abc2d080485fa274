//! Finds opponents, and sets their matches going.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use tokio::time::{Instant, sleep};

use super::accounts::{Accounts, NamePin, Reachable};
use super::live_room::{LiveRoom, SeatHandle};
use super::mailbox::Mailbox;
use super::queue::StoreQueue;
use super::tasks::Tasks;
use super::throttle::Throttle;
use crate::engine::{GameId, HouseBot, Loaded, Position, SealedDice};
use crate::limits::{CHALLENGE_NOTICES, CHALLENGE_WAIT, PAIRING_GAP, SHOWN_CHALLENGES};
use crate::play::leaderboard::Rating;
use crate::play::pairing::{Challenge, Challenges, Ladder, LadderPlayer, Pairing, Ticket};
use crate::play::room::{
    Dice, Match, MatchNote, MatchPlayer, Note, Reach, Role, Setup, SharedLearner, Stakes, Timing,
};
use crate::player::{Kind, Name, PlayerRef};
use crate::protocol::Refusal;

/// A client who wants a match.
pub struct WaitingPlayer {
    pub ticket: Ticket,
    pub start: Position,
    /// `None` for a guest.
    pub account: Option<(PlayerRef, Name, NamePin)>,
    pub kind: Kind,
    pub rating: Rating,
    pub may_be_excused: bool,
    /// For a match against `@sleuth`.
    pub learner: Option<SharedLearner>,
    pub is_page: bool,
    pub mailbox: Arc<Mailbox>,
    /// Set when the match begins.
    pub seat: Arc<OnceLock<SeatHandle>>,
}

pub struct Duels {
    accounts: Arc<Accounts>,
    store: Arc<StoreQueue>,
    tasks: Tasks,
    state: Mutex<State>,
}

struct State {
    waiting: HashMap<Ticket, WaitingPlayer>,
    ladders: HashMap<(GameId, Kind), Ladder>,
    challenges: Challenges,
    /// Limit how often a person is shown a new challenge: from one challenger, and from all.
    notices_per_pair: Throttle<[PlayerRef; 2]>,
    notices_per_recipient: Throttle<PlayerRef>,
    is_pairing: bool,
}

impl Duels {
    pub(super) fn new(accounts: Arc<Accounts>, store: Arc<StoreQueue>, tasks: Tasks) -> Arc<Self> {
        let state = Mutex::new(State {
            waiting: HashMap::new(),
            ladders: HashMap::new(),
            challenges: Challenges::default(),
            notices_per_pair: Throttle::new(CHALLENGE_NOTICES[0], CHALLENGE_WAIT),
            notices_per_recipient: Throttle::new(CHALLENGE_NOTICES[1], CHALLENGE_WAIT),
            is_pairing: false,
        });
        Arc::new(Self { accounts, store, tasks, state })
    }

    pub(super) fn practise(&self, client: WaitingPlayer, bot: HouseBot, loaded: Loaded) {
        self.begin([client], Some(bot), Stakes::Practice, loaded);
    }

    pub(super) fn enter_ladder(
        self: &Arc<Self>,
        client: WaitingPlayer,
        player: PlayerRef,
        strongest: HouseBot,
    ) {
        let entry = LadderPlayer {
            ticket: client.ticket,
            player,
            rating: client.rating.points(),
            strongest,
        };
        let others_are_online =
            client.kind == Kind::Human && self.accounts.has_another_person(player);
        let state = &mut *self.state.lock();
        match state.ladder(&client).enter(entry, others_are_online, now(), &mut rand::rng()) {
            Some(Pairing::House(_, bot)) => {
                drop(self.begin([client], Some(bot), Stakes::Rated, Loaded::default()))
            }
            _ => self.wait(state, client, MatchNote::WaitsForLadder),
        }
    }

    /// Accepts a challenge from `to`, or else makes one. A page is not left to wait in vain.
    pub(super) fn challenge(
        self: &Arc<Self>,
        client: WaitingPlayer,
        (player, from): (PlayerRef, Name),
        to: Name,
    ) -> Result<(), Refusal> {
        let (game, ticket) = (client.start.game(), client.ticket);
        let (target, mut others) = self.accounts.connections_of(&to).unzip();
        let others = others.get_or_insert_default();
        others.retain(|it| !Arc::ptr_eq(&it.mailbox, &client.mailbox));
        let state = &mut *self.state.lock();
        let accepted = state.challenges.accept(&to, &from, game);
        if let Some(other) = accepted.and_then(|ticket| state.waiting.remove(&ticket)) {
            // An accepted challenge does not count against the limits, so a rematch is shown.
            if let Some(challenger) = target {
                state.notices_per_pair.refund([challenger, player]);
                state.notices_per_recipient.refund(player);
            }
            self.mark_stale(&from);
            let room = self.begin([client, other], None, Stakes::Practice, Loaded::default());
            self.tasks.spawn(async move { room.run().await });
            return Ok(());
        }
        let has = |kind| others.iter().any(|it| it.kind == kind);
        let may_show = || {
            target.filter(|_| has(Kind::Human)).is_none_or(|person| {
                state.notices_per_pair.take([player, person])
                    && state.notices_per_recipient.take(person)
            })
        };
        let is_shown = state.challenges.enter(ticket, (from, to.clone(), game), now(), may_show);
        let reach = match (others.is_empty(), is_shown || has(Kind::Bot)) {
            (true, _) if target.is_none() => Reach::UnknownName,
            (true, _) if target == Some(player) => Reach::OwnName,
            (true, _) => Reach::NotHere,
            (false, true) => Reach::Reached,
            (false, false) => Reach::NotShown,
        };
        if client.is_page && reach != Reach::Reached {
            state.challenges.withdraw(ticket);
            return Err(Refusal::unreachable(&to, reach));
        }
        if is_shown {
            self.mark_stale(&to);
        }
        self.wait(state, client, MatchNote::WaitsFor { name: to, game, reach });
        Ok(())
    }

    pub(super) fn decline(&self, name: &Name, id: u64) {
        let state = &mut *self.state.lock();
        for ticket in state.challenges.tickets_of(name, id) {
            self.end_wait(state, ticket, Some(name.clone()));
        }
    }

    /// Ends a wait on the ladder with a match against the house.
    pub(super) fn play_house_now(self: &Arc<Self>, ticket: Ticket) {
        let state = &mut *self.state.lock();
        let with_house = |ladder: &mut Ladder| {
            ladder.withdraw(ticket).map(|it| ladder.with_house(it, now(), &mut rand::rng()))
        };
        if let Some(pairing) = state.ladders.values_mut().find_map(with_house) {
            self.pair(state, pairing);
        }
    }

    /// Ends a wait with no match, unless one has just begun.
    pub(super) fn withdraw(&self, ticket: Ticket) {
        self.end_wait(&mut self.state.lock(), ticket, None);
    }

    /// The oldest few of the challenges to this name.
    pub fn challenges_to(&self, name: &Name, reader: Ticket) -> Vec<Challenge> {
        self.state
            .lock()
            .challenges
            .shown_to(name, reader)
            .take(SHOWN_CHALLENGES)
            .cloned()
            .collect()
    }

    fn end_wait(&self, state: &mut State, ticket: Ticket, declined_by: Option<Name>) {
        let Some(client) = state.waiting.remove(&ticket) else { return };
        state.ladder(&client).withdraw(ticket);
        if let Some(challenged) = state.challenges.withdraw(ticket) {
            self.mark_stale(&challenged);
        }
        client.mailbox.tell(Note::Match(MatchNote::NoOpponent(declined_by)));
    }

    /// The challenges to this name have changed, so its people are due the news.
    fn mark_stale(&self, name: &Name) {
        let connections = self.accounts.connections_of(name).into_iter().flat_map(|it| it.1);
        for Reachable { mailbox, .. } in connections.filter(|it| it.kind == Kind::Human) {
            mailbox.mark_stale();
        }
    }

    fn wait(self: &Arc<Self>, state: &mut State, client: WaitingPlayer, note: MatchNote) {
        client.mailbox.tell(Note::Match(note));
        state.waiting.insert(client.ticket, client);
        if !std::mem::replace(&mut state.is_pairing, true) {
            let duels = self.clone();
            self.tasks.spawn(async move {
                sleep(PAIRING_GAP).await;
                while duels.tick() {
                    sleep(PAIRING_GAP).await;
                }
            });
        }
    }

    /// Ends the waits that can lead to nothing, and pairs the others. Says whether anybody still waits.
    fn tick(self: &Arc<Self>) -> bool {
        let (state, now) = (&mut *self.state.lock(), now());
        let is_in_vain = |page: &&WaitingPlayer| {
            let has_gone =
                |name| self.accounts.connections_of(name).is_none_or(|it| it.1.is_empty());
            page.mailbox.is_page_away()
                || state.challenges.challenged_by(page.ticket).is_some_and(has_gone)
        };
        let pages = state.waiting.values().filter(|it| it.is_page).filter(is_in_vain);
        for ticket in
            pages.map(|it| it.ticket).chain(state.challenges.expired(now)).collect::<Vec<_>>()
        {
            self.end_wait(state, ticket, None);
        }
        let ladders = state.ladders.values_mut();
        let pairings: Vec<_> =
            ladders.flat_map(|it| it.pair(now, now + PAIRING_GAP, &mut rand::rng())).collect();
        for pairing in pairings {
            self.pair(state, pairing);
        }
        state.is_pairing = !state.waiting.is_empty();
        state.is_pairing
    }

    fn pair(self: &Arc<Self>, state: &mut State, pairing: Pairing) {
        let mut take =
            |ticket| state.waiting.remove(&ticket).expect("a ladder has only those who wait");
        let clients = match pairing {
            Pairing::House(ticket, bot) => {
                return drop(self.begin(
                    [take(ticket)],
                    Some(bot),
                    Stakes::Rated,
                    Loaded::default(),
                ));
            }
            Pairing::Players(a, b) => [take(a), take(b)],
        };
        let ladder = (clients[0].start.game(), clients[0].kind);
        let (duels, room) =
            (self.clone(), self.begin(clients, None, Stakes::Rated, Loaded::default()));
        self.tasks.spawn(async move {
            room.run().await;
            if let Some((times, ladder)) =
                room.read(Match::times).zip(duels.state.lock().ladders.get_mut(&ladder))
            {
                ladder.report(times, now());
            }
        });
    }

    /// Seats one client with a house bot, or two with each other. The seats keep the room alive.
    /// Only a match between two clients has a clock, which the caller must run.
    fn begin<const N: usize>(
        &self,
        clients: [WaitingPlayer; N],
        house: Option<HouseBot>,
        stakes: Stakes,
        loaded: Loaded,
    ) -> Arc<LiveRoom<Match>> {
        let (start, rng) = (clients[0].start, &mut rand::rng());
        let house = house.map(|bot| MatchPlayer::house(bot, start.game()));
        let timing = if house.is_some() { Timing::Untimed } else { Timing::Usual };
        let second = house.unwrap_or_else(|| clients[N - 1].as_match_player(1));
        let mut players = [clients[0].as_match_player(0), second];
        if loaded.is_empty() && rand::random() {
            players.reverse();
        }
        let dice = if loaded.is_empty() {
            Dice::Sealed(SealedDice::fresh(rng))
        } else {
            Dice::Loaded(loaded)
        };
        let learner = clients[0].learner.clone();
        self.open_room(Setup { start, players, stakes, timing, dice, learner }, clients)
    }

    /// The clients come in the order of their seats.
    pub(super) fn open_room(
        &self,
        setup: Setup,
        clients: impl IntoIterator<Item = WaitingPlayer>,
    ) -> Arc<LiveRoom<Match>> {
        let room = LiveRoom::new(Match::new(setup), None, self.store.clone());
        for (id, WaitingPlayer { account, mailbox, seat, .. }) in clients.into_iter().enumerate() {
            let _ = room.join(mailbox, account.map(|it| it.2), |_, _| Ok(id));
            let _ = seat.set((room.clone(), id));
        }
        room.change(Match::start);
        room
    }
}

impl WaitingPlayer {
    pub(super) fn as_match_player(&self, seat: usize) -> MatchPlayer {
        let Self { kind, may_be_excused, .. } = *self;
        let (player, name) = self.account.as_ref().map(|it| (it.0, it.1.clone())).unzip();
        let role = Role::Client { seat, player, kind, may_be_excused };
        MatchPlayer { name: name.unwrap_or(Name::stored("-")), rating: self.rating.shown(), role }
    }
}

impl State {
    fn ladder(&mut self, client: &WaitingPlayer) -> &mut Ladder {
        let (game, kind) = (client.start.game(), client.kind);
        self.ladders.entry((game, kind)).or_insert_with(|| Ladder::new(game, kind, now()))
    }
}

fn now() -> std::time::Instant {
    Instant::now().into_std()
}
