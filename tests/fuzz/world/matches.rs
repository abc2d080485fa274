//! Finds opponents with the real ladder and challenges. A client's number is its ticket.

use std::collections::BTreeMap;
use std::time::Instant;

use dicehall::internals::engine::{HouseBot, Loaded, Position, SealedDice};
use dicehall::internals::limits::PAIRING_GAP;
use dicehall::internals::play::pairing::{Challenges, Ladder, LadderPlayer, Pairing, Ticket};
use dicehall::internals::play::replay::MatchId;
use dicehall::internals::play::room::{
    Context, Dice, Match, MatchNote, MatchPlayer, Note, Reach, Role, RoomError, Setup,
    SharedLearner, Stakes, Timing,
};
use dicehall::internals::player::{Kind, Name};
use dicehall::internals::protocol::conversation::{Input, MatchRequest, Wanted};
use dicehall::internals::protocol::page::HallState;
use rand::RngExt;

use super::World;
use super::rooms::OpenRoom;

#[derive(Default)]
pub struct Waits {
    /// By client: the match that it waits for.
    wanted: [Option<Position>; 2],
    learners: [Option<SharedLearner>; 2],
    /// By game, and in order, so that a run can be repeated.
    ladders: BTreeMap<(usize, Kind), Ladder>,
    challenges: Challenges,
    pair_at: Option<Instant>,
}

impl Waits {
    pub fn alarm(&self) -> Option<Instant> {
        self.pair_at
    }
}

impl World {
    pub(super) fn enter_match(
        &mut self,
        id: usize,
        request: MatchRequest,
    ) -> Result<(), RoomError> {
        let (game, ticket, now) = (request.start.game(), id as Ticket, self.now);
        let (account, profile) = (self.clients[id].account(), self.clients[id].profile());
        if account.is_none() && !matches!(request.wanted, Wanted::House(..)) {
            return Err(RoomError::NeedsName);
        }
        self.clients[id].seat_notes.restart(profile.delivery());
        self.waits.wanted[id] = Some(request.start);
        self.waits.learners[id] = request.learner;
        match (request.wanted, account) {
            (Wanted::House(bot, loaded), _) => self.begin(id, Some(bot), Stakes::Practice, loaded),
            (Wanted::Arena(_), _) => panic!("this world has no arena"),
            (Wanted::Ladder, Some((player, _))) => {
                let ladder = self.waits.ladders.entry((game as usize, profile.kind()));
                let ladder = ladder.or_insert_with(|| Ladder::new(game, profile.kind(), now));
                let entry =
                    LadderPlayer { ticket, player, rating: 1500, strongest: HouseBot::Shark };
                match ladder.enter(entry, self.rng.random(), now, &mut self.rng) {
                    Some(pairing) => self.begin_on_ladder(pairing),
                    None => self.begin_waiting(id, MatchNote::WaitsForLadder),
                }
            }
            (Wanted::Named(name), Some((_, own))) => {
                if self.waits.challenges.accept(&name, &own, game).is_some() {
                    self.begin(id, None, Stakes::Practice, Loaded::default());
                    return Ok(());
                }
                self.waits.challenges.enter(ticket, (own, name.clone(), game), now, || true);
                let other = &self.clients[1 - id];
                let is_here = !other.is_gone && other.account().is_some_and(|it| it.1 == name);
                if is_here {
                    let shown = self.waits.challenges.shown_to(&name, 1 - ticket);
                    let challenges = shown.cloned().collect();
                    self.handle(
                        1 - id,
                        Input::Hall(HallState { challenges, ..HallState::default() }),
                    );
                    self.clients[1 - id].check();
                }
                let reach = if is_here { Reach::Reached } else { Reach::NotHere };
                self.begin_waiting(id, MatchNote::WaitsFor { name, game, reach });
            }
            (_, None) => unreachable!("it was refused"),
        }
        Ok(())
    }

    /// Ends a wait on the ladder, if there is one, with a match against the house.
    pub(super) fn play_house(&mut self, id: usize) {
        let with_house = |ladder: &mut Ladder| {
            ladder.withdraw(id as Ticket).map(|it| ladder.with_house(it, self.now, &mut self.rng))
        };
        if let Some(pairing) = self.waits.ladders.values_mut().find_map(with_house) {
            self.begin_on_ladder(pairing);
        }
    }

    /// Ends a wait, if there is one, with no match.
    pub(super) fn stop_waiting(&mut self, id: usize) {
        if self.waits.wanted[id].take().is_some() {
            for ladder in self.waits.ladders.values_mut() {
                ladder.withdraw(id as Ticket);
            }
            self.waits.challenges.withdraw(id as Ticket);
            self.clients[id].seat_notes.push(Note::Match(MatchNote::NoOpponent(None)));
        }
    }

    pub(super) fn pair(&mut self) {
        let (now, next) = (self.now, self.now + PAIRING_GAP);
        if self.waits.pair_at.is_none_or(|at| now < at) {
            return;
        }
        for ticket in self.waits.challenges.expired(now) {
            self.waits.challenges.withdraw(ticket);
            self.stop_waiting(ticket as usize);
        }
        let ladders = self.waits.ladders.values_mut();
        let pairings: Vec<_> = ladders.flat_map(|it| it.pair(now, next, &mut self.rng)).collect();
        for pairing in pairings {
            self.begin_on_ladder(pairing);
        }
        self.waits.pair_at = self.waits.wanted.iter().any(Option::is_some).then_some(next);
    }

    fn begin_waiting(&mut self, id: usize, note: MatchNote) {
        self.clients[id].seat_notes.push(Note::Match(note));
        self.waits.pair_at.get_or_insert(self.now + PAIRING_GAP);
    }

    fn begin_on_ladder(&mut self, pairing: Pairing) {
        let (ticket, house) = match pairing {
            Pairing::House(ticket, bot) => (ticket, Some(bot)),
            Pairing::Players(ticket, _) => (ticket, None),
        };
        self.begin(ticket as usize, house, Stakes::Rated, Loaded::default());
    }

    /// Seats a client with a house bot, or else with the other client.
    fn begin(&mut self, id: usize, house: Option<HouseBot>, stakes: Stakes, loaded: Loaded) {
        let start = self.waits.wanted[id].expect("it asked for a match");
        let (second, timing) = match house {
            Some(bot) => (MatchPlayer::house(bot, start.game()), Timing::Untimed),
            None => (self.sit(1 - id), Timing::Usual),
        };
        let mut players = [self.sit(id), second];
        let dice = if loaded.is_empty() {
            players.rotate_left(self.rng.random_range(0..2));
            Dice::Sealed(SealedDice::fresh(&mut self.rng))
        } else {
            Dice::Loaded(loaded)
        };
        let learner = self.waits.learners[id].take();
        let mut room = Match::new(Setup { start, players, stakes, timing, dice, learner });
        room.start(&mut Context {
            now: self.now,
            rng: &mut self.rng,
            new_id: MatchId::fresh,
            storage_is_up: true,
        });
        self.rooms.push(OpenRoom::Match(room.into()));
        self.dispatch(self.rooms.len() - 1);
    }

    /// Gives a client its seat in the room that is opened next.
    fn sit(&mut self, id: usize) -> MatchPlayer {
        self.waits.wanted[id].take().expect("it waits for a match");
        let client = &mut self.clients[id];
        client.seat = Some((self.rooms.len(), id));
        let (player, name) = client.account().unzip();
        let (kind, may_be_excused) = (client.profile().kind(), self.rng.random());
        let role = Role::Client { seat: id, player, kind, may_be_excused };
        MatchPlayer { name: name.unwrap_or(Name::stored("-")), rating: player.map(|_| 1500), role }
    }
}
