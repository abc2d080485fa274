//! Finds opponents, and sets their matches going.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use tokio::time::{Instant, sleep};
use tokio_util::task::TaskTracker;

use super::live_room::{LiveRoom, SeatHandle};
use crate::engine::{GameId, HouseBot, Position};
use crate::hall::accounts::{Accounts, NamePin, Reachable};
use crate::hall::clients::mailbox::Mailbox;
use crate::hall::fairness::throttle::Throttle;
use crate::hall::storage::queue::StoreQueue;
use crate::limits::{CHALLENGE_NOTICES, CHALLENGE_WAIT, PAIRING_GAP, SHOWN_CHALLENGES};
use crate::play::leaderboard::Rating;
use crate::play::pairing::{Challenge, Challenges, Ending, Ladder, LadderPlayer, Pairing, Ticket};
use crate::play::room::{Match, MatchNote, MatchPlayer, Note, Reach, Role, Setup, Stakes};
use crate::player::{Kind, Name, PlayerRef};
use crate::protocol::Refusal;

/// A client who wants a match.
pub struct WaitingPlayer {
    pub ticket: Ticket,
    pub start: Position,
    pub player: PlayerRef,
    pub name: Name,
    pub pin: NamePin,
    pub kind: Kind,
    pub rating: Rating,
    pub may_be_excused: bool,
    pub is_page: bool,
    pub mailbox: Arc<Mailbox>,
    /// The cell is filled when the match begins.
    pub seat: Arc<OnceLock<SeatHandle>>,
}

pub struct Duels {
    accounts: Arc<Accounts>,
    store: Arc<StoreQueue>,
    tasks: TaskTracker,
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
    pub(in crate::hall) fn new(
        accounts: Arc<Accounts>,
        store: Arc<StoreQueue>,
        tasks: TaskTracker,
    ) -> Arc<Self> {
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

    pub(in crate::hall) fn enter_ladder(
        self: &Arc<Self>,
        client: WaitingPlayer,
        strongest: HouseBot,
    ) {
        let player = client.player;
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
            Some(Pairing::House(_, bot)) => self.begin_with_house(client, bot),
            _ => self.wait(state, client, MatchNote::WaitsForLadder),
        }
    }

    /// Accepts a challenge from `to`, or else makes one. A page is not left to wait in vain.
    pub(in crate::hall) fn challenge(
        self: &Arc<Self>,
        client: WaitingPlayer,
        to: Name,
    ) -> Result<(), Refusal> {
        let (player, from) = (client.player, client.name.clone());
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
            self.note_challenge_change(&from);
            let room = self.begin([client, other], Stakes::Practice);
            self.tasks.spawn(async move { room.run().await });
            return Ok(());
        }
        // Otherwise each would wait for the other.
        if client.kind == Kind::Human
            && let Some(theirs) = state.challenges.shown_to(&from, ticket).find(|it| it.from == to)
        {
            return Err(Refusal::challenged_already(&theirs.from, theirs.game));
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
            self.note_challenge_change(&to);
        }
        self.wait(state, client, MatchNote::WaitsFor { name: to, game, reach });
        Ok(())
    }

    pub(in crate::hall) fn decline(&self, name: &Name, id: u64) {
        let state = &mut *self.state.lock();
        for ticket in state.challenges.tickets_of(name, id) {
            self.end_wait(state, ticket, Ending::Declined);
        }
    }

    /// Ends a wait on the ladder with a match against the house.
    pub(in crate::hall) fn play_house_now(self: &Arc<Self>, ticket: Ticket) {
        let state = &mut *self.state.lock();
        let with_house = |ladder: &mut Ladder| {
            ladder.withdraw(ticket).map(|it| ladder.with_house(it, now(), &mut rand::rng()))
        };
        if let Some(pairing) = state.ladders.values_mut().find_map(with_house) {
            self.pair(state, pairing);
        }
    }

    /// Ends a wait with no match, unless one has just begun.
    pub(in crate::hall) fn withdraw(&self, ticket: Ticket, why: Ending) {
        self.end_wait(&mut self.state.lock(), ticket, why);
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

    fn end_wait(&self, state: &mut State, ticket: Ticket, why: Ending) {
        let Some(client) = state.waiting.remove(&ticket) else { return };
        state.ladder(&client).withdraw(ticket);
        let challenged = state.challenges.withdraw(ticket).map(|(name, has_vanished)| {
            for mailbox in self.people_called(&name) {
                if has_vanished
                    && why != Ending::Declined
                    && !Arc::ptr_eq(&mailbox, &client.mailbox)
                {
                    mailbox.note_ended_challenge(client.name.clone(), why);
                }
                mailbox.note_hall_change();
            }
            let as_spelt = self.accounts.read(|all| Some(all.get(all.find(&name)?)?.name.clone()));
            (as_spelt.unwrap_or(name), why)
        });
        client.mailbox.tell(Note::Match(MatchNote::NoOpponent(challenged)));
    }

    /// The challenges to this name have changed, so its people are due the news.
    fn note_challenge_change(&self, name: &Name) {
        self.people_called(name).for_each(|mailbox| mailbox.note_hall_change());
    }

    fn people_called(&self, name: &Name) -> impl Iterator<Item = Arc<Mailbox>> {
        self.connections_of(name)
            .into_iter()
            .filter(|it| it.kind == Kind::Human)
            .map(|it| it.mailbox)
    }

    fn connections_of(&self, name: &Name) -> Vec<Reachable> {
        self.accounts.connections_of(name).map(|(_, connections)| connections).unwrap_or_default()
    }

    /// Says why the challenge of this ticket would have no answer, if it ended now.
    fn why_unanswered(&self, state: &State, ticket: Ticket) -> Option<Ending> {
        let connections = self.connections_of(state.challenges.challenged_by(ticket)?);
        Some(match &connections[..] {
            [] => Ending::ChallengedGone,
            all if all.iter().all(|it| it.mailbox.card.is_playing()) => Ending::Busy,
            _ => Ending::Missed,
        })
    }

    fn wait(self: &Arc<Self>, state: &mut State, client: WaitingPlayer, note: MatchNote) {
        client.mailbox.tell(Note::Match(note));
        state.waiting.insert(client.ticket, client);
        if !state.is_pairing {
            state.is_pairing = true;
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
        let pages = state.waiting.values().filter(|client| client.is_page).filter_map(|page| {
            let why = match page.mailbox.card.is_page_away() {
                true => Some(Ending::ChallengerGone),
                false => self
                    .why_unanswered(state, page.ticket)
                    .filter(|why| *why == Ending::ChallengedGone),
            };
            Some((page.ticket, why?))
        });
        let expired = state.challenges.expired(now).into_iter();
        let expired =
            expired.filter_map(|ticket| Some((ticket, self.why_unanswered(state, ticket)?)));
        for (ticket, why) in pages.chain(expired).collect::<Vec<_>>() {
            self.end_wait(state, ticket, why);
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
            Pairing::House(ticket, bot) => return self.begin_with_house(take(ticket), bot),
            Pairing::Players(a, b) => [take(a), take(b)],
        };
        let ladder = (clients[0].start.game(), clients[0].kind);
        let (duels, room) = (self.clone(), self.begin(clients, Stakes::Rated));
        self.tasks.spawn(async move {
            room.run().await;
            if let Some((times, ladder)) =
                room.read(Match::times).zip(duels.state.lock().ladders.get_mut(&ladder))
            {
                ladder.report(times, now());
            }
        });
    }

    /// The match has no clock to run, and the seat keeps its room alive.
    fn begin_with_house(&self, client: WaitingPlayer, bot: HouseBot) {
        let players = [client.as_match_player(0), MatchPlayer::house(bot, client.start.game())];
        self.open_room(setup(client.start, players, Stakes::Rated), [client]);
    }

    /// The caller must run the room's clock.
    fn begin(&self, clients: [WaitingPlayer; 2], stakes: Stakes) -> Arc<LiveRoom<Match>> {
        let players = [0, 1].map(|seat| clients[seat].as_match_player(seat));
        self.open_room(setup(clients[0].start, players, stakes), clients)
    }

    /// The clients come in the order of their seats.
    pub(super) fn open_room(
        &self,
        setup: Setup,
        clients: impl IntoIterator<Item = WaitingPlayer>,
    ) -> Arc<LiveRoom<Match>> {
        let room = LiveRoom::new(Match::new(setup), None, self.store.clone());
        for (id, WaitingPlayer { pin, mailbox, seat, .. }) in clients.into_iter().enumerate() {
            let _ = room.join(mailbox, pin, |_, _| Ok(id));
            let _ = seat.set((room.clone(), id));
        }
        room.change(Match::start);
        room
    }
}

impl WaitingPlayer {
    pub(super) fn as_match_player(&self, seat: usize) -> MatchPlayer {
        let Self { player, kind, may_be_excused, .. } = *self;
        let role = Role::Client { seat, player: Some(player), kind, may_be_excused };
        MatchPlayer { name: self.name.clone(), rating: self.rating.shown(), role }
    }
}

impl State {
    fn ladder(&mut self, client: &WaitingPlayer) -> &mut Ladder {
        let (game, kind) = (client.start.game(), client.kind);
        self.ladders.entry((game, kind)).or_insert_with(|| Ladder::new(game, kind, now()))
    }
}

fn setup(start: Position, players: [MatchPlayer; 2], stakes: Stakes) -> Setup {
    let rng = &mut rand::rng();
    let mut setup = Setup { stakes, ..Setup::practice(start, players, rng) };
    setup.draw_sides(rng);
    setup
}

fn now() -> std::time::Instant {
    Instant::now().into_std()
}
