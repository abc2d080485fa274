//! Finds opponents, and sets their matches going.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use tokio::time::{Instant, sleep};
use tokio_util::task::TaskTracker;

use super::accounts::{Accounts, NamePin, Reachable};
use super::live_room::{LiveRoom, Seat};
use super::mailbox::{Mailbox, Notice};
use super::queue::StoreQueue;
use super::throttle::Throttle;
use crate::engine::{GameId, HouseBot, Loaded, Position, SealedDice};
use crate::limits::{CHALLENGE_NOTICE_WINDOW, CHALLENGE_NOTICES, PAIRING_GAP};
use crate::play::leaderboard::Rating;
use crate::play::pairing::{Challenges, Entrant, Ladder, Pairing, Ticket};
use crate::play::room::{Contestant, Dice, Match, MatchNote, Note, Role, Setup, Stakes, Timing};
use crate::player::{Kind, Name, PlayerRef};

/// A client who wants a match.
pub struct Applicant {
    pub ticket: Ticket,
    pub start: Position,
    /// `None` for a guest.
    pub account: Option<(PlayerRef, Name, NamePin)>,
    pub kind: Kind,
    pub rating: Rating,
    pub may_be_excused: bool,
    pub mailbox: Arc<Mailbox>,
    /// Set when the match begins.
    pub seat: Arc<OnceLock<Seat>>,
}

pub struct Duels {
    accounts: Arc<Accounts>,
    store: Arc<StoreQueue>,
    tasks: TaskTracker,
    state: Mutex<State>,
}

struct State {
    waiting: HashMap<Ticket, Applicant>,
    ladders: HashMap<(GameId, Kind), Ladder>,
    challenges: Challenges,
    /// By challenger and challenged, and by the challenged alone.
    told_of: Throttle<[PlayerRef; 2]>,
    told: Throttle<PlayerRef>,
    is_pairing: bool,
}

impl Duels {
    pub(super) fn new(
        accounts: Arc<Accounts>,
        store: Arc<StoreQueue>,
        tasks: TaskTracker,
    ) -> Arc<Self> {
        let state = Mutex::new(State {
            waiting: HashMap::new(),
            ladders: HashMap::new(),
            challenges: Challenges::default(),
            told_of: Throttle::new(1, CHALLENGE_NOTICE_WINDOW),
            told: Throttle::new(CHALLENGE_NOTICES, CHALLENGE_NOTICE_WINDOW),
            is_pairing: false,
        });
        Arc::new(Self { accounts, store, tasks, state })
    }

    pub(super) fn practise(&self, applicant: Applicant, bot: HouseBot, loaded: Loaded) {
        self.begin([applicant], Some(bot), Stakes::Practice, loaded);
    }

    pub(super) fn enter_ladder(self: &Arc<Self>, applicant: Applicant, player: PlayerRef) {
        let entrant =
            Entrant { ticket: applicant.ticket, player, rating: applicant.rating.points() };
        let are_about = applicant.kind == Kind::Human && self.accounts.has_another_person(player);
        let state = &mut *self.state.lock();
        match state.ladder(&applicant).enter(entrant, are_about, now(), &mut rand::rng()) {
            Some(Pairing::House(_, bot)) => {
                drop(self.begin([applicant], Some(bot), Stakes::Rated, Loaded::default()))
            }
            _ => self.wait(state, applicant, MatchNote::WaitsForLadder),
        }
    }

    pub(super) fn challenge(
        self: &Arc<Self>,
        applicant: Applicant,
        (player, from): (PlayerRef, Name),
        to: Name,
    ) {
        let (game, target) = (applicant.start.game(), self.accounts.connections_of(&to));
        let state = &mut *self.state.lock();
        let answered =
            state.challenges.enter(applicant.ticket, (from.clone(), to.clone(), game), now());
        if let Some(other) = answered.and_then(|ticket| state.waiting.remove(&ticket)) {
            // They are on good terms, so a rematch is worth telling of.
            for (challenger, challenged) in
                target.iter().flat_map(|it| [(player, it.0), (it.0, player)])
            {
                state.told_of.refund([challenger, challenged]);
                state.told.refund(challenged);
            }
            let room = self.begin([applicant, other], None, Stakes::Practice, Loaded::default());
            return drop(self.tasks.spawn(async move { room.run().await }));
        }
        let is_other = |it: &&Reachable| !Arc::ptr_eq(&it.1, &applicant.mailbox);
        let others = || target.iter().flat_map(|it| &it.1).filter(is_other);
        if let Some((challenged, _)) = target
            && others().any(|it| it.0 == Kind::Human)
            && state.told_of.take([player, challenged])
            && state.told.take(challenged)
        {
            others().for_each(|it| it.1.announce(Notice::Challenge(from.clone(), game)));
        }
        let note = MatchNote::WaitsFor { name: to, game, is_here: others().next().is_some() };
        self.wait(state, applicant, note);
    }

    /// Ends a wait on the ladder with a match against the house.
    pub(super) fn hurry(self: &Arc<Self>, ticket: Ticket) {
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
        self.state.lock().withdraw(ticket);
    }

    fn wait(self: &Arc<Self>, state: &mut State, applicant: Applicant, note: MatchNote) {
        applicant.mailbox.tell(Note::Match(note));
        state.waiting.insert(applicant.ticket, applicant);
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

    /// Says whether anybody still waits.
    fn tick(self: &Arc<Self>) -> bool {
        let (state, now) = (&mut *self.state.lock(), now());
        state.challenges.expire(now).into_iter().for_each(|ticket| state.withdraw(ticket));
        let ladders = state.ladders.values_mut();
        let pairings: Vec<_> =
            ladders.flat_map(|it| it.pair(now, now + PAIRING_GAP, &mut rand::rng())).collect();
        pairings.into_iter().for_each(|pairing| self.pair(state, pairing));
        state.is_pairing = !state.waiting.is_empty();
        state.is_pairing
    }

    fn pair(self: &Arc<Self>, state: &mut State, pairing: Pairing) {
        let mut take =
            |ticket| state.waiting.remove(&ticket).expect("a ladder has only those who wait");
        let applicants = match pairing {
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
        let ladder = (applicants[0].start.game(), applicants[0].kind);
        let (duels, room) =
            (self.clone(), self.begin(applicants, None, Stakes::Rated, Loaded::default()));
        self.tasks.spawn(async move {
            room.run().await;
            if let Some((times, ladder)) =
                room.read(Match::times).zip(duels.state.lock().ladders.get_mut(&ladder))
            {
                ladder.report(times, now());
            }
        });
    }

    /// Seats one applicant with a house bot, or two with each other. Then its clock must be run.
    fn begin<const N: usize>(
        &self,
        applicants: [Applicant; N],
        house: Option<HouseBot>,
        stakes: Stakes,
        loaded: Loaded,
    ) -> Arc<LiveRoom<Match>> {
        let (start, rng) = (applicants[0].start, &mut rand::rng());
        let house = house.map(|bot| Contestant::house(bot, start.game()));
        let timing = if house.is_some() { Timing::Untimed } else { Timing::Usual };
        let second = house.unwrap_or_else(|| applicants[N - 1].contestant(1));
        let mut contestants = [applicants[0].contestant(0), second];
        if loaded.is_empty() && rand::random() {
            contestants.reverse();
        }
        let dice = if loaded.is_empty() {
            Dice::Sealed(SealedDice::fresh(rng))
        } else {
            Dice::Loaded(loaded)
        };
        let room = Match::new(Setup { start, contestants, stakes, timing, dice });
        let room = LiveRoom::new(room, None, self.store.clone());
        for (id, Applicant { account, mailbox, seat, .. }) in applicants.into_iter().enumerate() {
            let _ = room.join(mailbox, account.map(|it| it.2), |_, _| Ok(id));
            let _ = seat.set((room.clone(), id));
        }
        room.change(Match::start);
        room
    }
}

impl Applicant {
    fn contestant(&self, seat: usize) -> Contestant {
        let Self { kind, may_be_excused, .. } = *self;
        let (player, name) = self.account.as_ref().map(|it| (it.0, it.1.clone())).unzip();
        let role = Role::Client { seat, player, kind, may_be_excused };
        Contestant { name: name.unwrap_or(Name::stored("-")), rating: self.rating.shown(), role }
    }
}

impl State {
    fn ladder(&mut self, applicant: &Applicant) -> &mut Ladder {
        let (game, kind) = (applicant.start.game(), applicant.kind);
        self.ladders.entry((game, kind)).or_insert_with(|| Ladder::new(game, kind, now()))
    }

    fn withdraw(&mut self, ticket: Ticket) {
        let Some(applicant) = self.waiting.remove(&ticket) else { return };
        self.ladder(&applicant).withdraw(ticket);
        self.challenges.withdraw(ticket);
        applicant.mailbox.tell(Note::Match(MatchNote::NoOpponent));
    }
}

fn now() -> std::time::Instant {
    Instant::now().into_std()
}
