//! An arena at work: it seats those whom the [`Arena`] pairs, and tells it the results.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::time::{Instant, sleep};

use super::duels::{Duels, WaitingPlayer};
use crate::engine::{HouseBot, Loaded, Position, SealedDice};
use crate::hall::Hall;
use crate::limits::ARENA_PAIRING_GAP;
use crate::play::arena::{Arena, Meeting};
use crate::play::pairing::Ticket;
use crate::play::room::{
    Dice, Match, MatchNote, MatchPlayer, Note, Setup, SharedLearner, Stakes, Timing,
};

pub struct LiveArena {
    start: Position,
    duels: Arc<Duels>,
    opened_at: Instant,
    state: Mutex<State>,
}

struct State {
    arena: Arena,
    waiting: HashMap<Ticket, WaitingPlayer>,
    /// What `@sleuth` knows of each opponent, by number. It outlasts the opponent's restarts.
    learners: HashMap<usize, Option<SharedLearner>>,
    /// Somebody has asked for a match since the timer last looked.
    has_new_request: bool,
}

impl LiveArena {
    /// A hall has one arena at most.
    pub fn open(hall: &Hall, start: Position, arena: Arena) -> Arc<Self> {
        let (waiting, learners) = Default::default();
        let state = Mutex::new(State { arena, waiting, learners, has_new_request: false });
        let (duels, opened_at) = (hall.duels.clone(), Instant::now());
        let own = hall.arena.get_or_init(|| Arc::new(Self { start, duels, opened_at, state }));
        hall.tasks
            .spawn(hall.closing.clone().run_until_cancelled_owned(own.clone().keep_pairing()));
        own.clone()
    }

    pub fn with<T>(&self, work: impl FnOnce(&mut Arena) -> T) -> T {
        work(&mut self.state.lock().arena)
    }

    pub(in crate::hall) fn enter(self: &Arc<Self>, client: WaitingPlayer, number: usize) {
        let state = &mut *self.state.lock();
        state.arena.enter(client.ticket, number);
        state.waiting.insert(client.ticket, client);
        state.has_new_request = true;
        if state.arena.is_time_to_pair() {
            self.pair(state);
        }
    }

    pub(in crate::hall) fn withdraw(&self, ticket: Ticket) {
        let state = &mut *self.state.lock();
        state.arena.withdraw(ticket);
        if let Some(client) = state.waiting.remove(&ticket) {
            client.mailbox.tell(Note::Match(MatchNote::NoOpponent(None)));
        }
    }

    /// Slow bots may be so many that the others would wait for them.
    async fn keep_pairing(self: Arc<Self>) {
        loop {
            sleep(ARENA_PAIRING_GAP).await;
            let state = &mut *self.state.lock();
            if !std::mem::take(&mut state.has_new_request) {
                self.pair(state);
            }
        }
    }

    fn pair(self: &Arc<Self>, state: &mut State) {
        for meeting in state.arena.pair(self.opened_at.elapsed()) {
            self.begin(state, meeting);
        }
    }

    fn begin(self: &Arc<Self>, state: &mut State, meeting: Meeting) {
        let (start, numbers, mut clients) =
            (self.start, meeting.map(|(number, _)| number), Vec::new());
        let house = numbers.map(|it| state.arena.bot(it).house);
        let players = [0, 1].map(|side| match house[side] {
            Some(bot) => MatchPlayer::house(bot, start.game()),
            None => {
                let client = meeting[side].1.and_then(|ticket| state.waiting.remove(&ticket));
                clients.push(client.expect("a program is paired only while it waits"));
                clients[clients.len() - 1].as_match_player(clients.len() - 1)
            }
        });
        let learner = house.iter().position(|it| *it == Some(HouseBot::Sleuth)).and_then(|side| {
            let known = state.learners.entry(numbers[1 - side]);
            known.or_insert_with(|| SharedLearner::new(start)).as_ref().map(SharedLearner::twin)
        });
        // A match between two house bots has no record to be kept under, so it needs no seal.
        let dice = match clients.is_empty() {
            true => Dice::Loaded(Loaded::default()),
            false => Dice::Sealed(SealedDice::fresh(&mut rand::rng())),
        };
        let (stakes, timing) = (Stakes::Practice, Timing::Usual);
        let setup = Setup { start, players, stakes, timing, dice, learner };
        let (own, room) = (self.clone(), self.duels.open_room(setup, clients));
        tokio::spawn(async move {
            room.run().await;
            if let Some(stats) = room.read(Match::stats) {
                own.with(|arena| arena.report(numbers, stats, Instant::now().into_std()));
            }
        });
    }
}
