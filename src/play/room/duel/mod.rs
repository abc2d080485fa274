//! A match of a duel, between two clients or a client and the house.

mod clock;
mod learner;
mod setup;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use smallvec::SmallVec;

use super::match_note::{Introduction, MatchNote};
use super::{Audience, Context, Move, Note, Output, Room, RoomError, SeatId, Standings};
use crate::engine::{
    Action, Die, Duel, DuelEvent, Forfeit, HouseBot, Outcome, Position, Side, Turn, View,
};
use crate::play::leaderboard::{Played, Record};
use crate::play::replay::{Actions, KeptMatch, MatchId};
use crate::play::versions::Occasion;
use crate::player::PlayerRef;
use clock::Clock;
pub use clock::Timing;
pub use learner::SharedLearner;
pub use setup::{Dice, MatchPlayer, MatchResult, Role, Setup, SideResult, SideStats, Stakes};

#[derive(Clone, Debug)]
pub struct Match {
    setup: Setup,
    position: Position,
    clocks: [Clock; 2],
    /// The chance to win that each side has given up.
    costs: [f64; 2],
    /// Set at the start, if the match is to be kept.
    id: Option<MatchId>,
    actions: Actions,
    /// What has happened since the players were last told.
    untold: SmallVec<[DuelEvent; 6]>,
    /// Each side has made this many moves.
    moves: [u64; 2],
    /// The winner, and how the loser forfeited.
    ending: Option<(Side, Option<Forfeit>)>,
    is_over: bool,
    outputs: VecDeque<Output>,
}

impl Match {
    /// Nothing happens until it is [started](Self::start).
    pub fn new(setup: Setup) -> Self {
        let clocks = Side::BOTH.map(|side| {
            let kind = setup.players[side as usize].kind();
            kind.map(|kind| Clock::new(kind, setup.timing, side)).unwrap_or_default()
        });
        Self {
            position: setup.start,
            setup,
            clocks,
            costs: [0.0; 2],
            id: None,
            actions: Actions::new(),
            untold: SmallVec::new(),
            moves: [0; 2],
            ending: None,
            is_over: false,
            outputs: VecDeque::new(),
        }
    }

    pub fn start(&mut self, context: &mut Context<'_>) {
        let seal = if let Dice::Sealed(dice) = &self.setup.dice { Some(dice.seal()) } else { None };
        // A ranked match ends in a stored result or in none, so its id is never given in vain.
        let can_be_stored = context.storage_is_up || self.setup.stakes != Stakes::Practice;
        self.id = (self.should_be_kept() && can_be_stored).then(context.new_id);
        for side in Side::BOTH {
            if self.player_on(side).seat().is_none() {
                continue;
            }
            let other = self.player_on(side.other());
            let introduction = Introduction {
                id: self.id,
                game: self.position.game(),
                opponent: other.name.clone(),
                kind: other.kind(),
                rating: other.rating,
                side,
                mode: self.setup.stakes.mode(),
                clock: self.clocks[side as usize].allowed,
                reserve: self.clocks[side as usize].reserve,
            };
            self.tell(side, MatchNote::Begin(introduction.into()));
            if let Some(seal) = seal {
                self.tell(side, MatchNote::Seal(seal));
            }
        }
        self.play_on(context);
    }

    fn should_be_kept(&self) -> bool {
        matches!(self.setup.dice, Dice::Sealed(_))
            && self.setup.players.iter().all(|it| it.kept_player().is_some())
    }

    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// Gives what the side that owes an answer may know.
    pub fn question(&self) -> Option<View> {
        let (Turn::Ask(side), false) = (self.position.turn(), self.is_over) else { return None };
        Some(self.position.view(side))
    }

    /// Says how each side did, once the match has a winner.
    pub fn stats(&self) -> Option<[SideStats; 2]> {
        let (winner, forfeit) = self.ending?;
        Some(Side::BOTH.map(|side| SideStats {
            was_played_out: forfeit.is_none(),
            won: side == winner,
            forfeit: forfeit.filter(|_| side != winner),
            moves: self.moves[side as usize],
            time: self.clocks[side as usize].used,
            cost: self.costs[side as usize],
        }))
    }

    /// How long each side has taken over its answers, if both have a name.
    pub fn times(&self) -> Option<[(PlayerRef, Duration); 2]> {
        let [first, second] = Side::BOTH.map(|side| match self.player_on(side).role {
            Role::Client { player, .. } => Some((player?, self.clocks[side as usize].used)),
            Role::House(_) => None,
        });
        Some([first?, second?])
    }

    /// How long a seat has taken over its answers so far, and when it was asked if it owes one now.
    pub fn time_of(&self, seat: SeatId) -> (Duration, Option<Instant>) {
        let clock = &self.clocks[self.side_of(seat) as usize];
        (clock.used, clock.asked_at)
    }

    /// Draws, and lets the house move, until a client is asked or the match is over.
    fn play_on(&mut self, context: &mut Context<'_>) {
        while !self.is_over {
            match self.position.turn() {
                Turn::WonBy(side) => self.finish(side, None, [true; 2]),
                Turn::Roll => self.draw(context),
                Turn::Ask(side) => {
                    let view = self.position.view(side);
                    let Role::House(bot) = self.player_on(side).role else {
                        self.clocks[side as usize].start(context.now);
                        return self.tell(side, MatchNote::Turn(view));
                    };
                    let action = match &self.setup.learner {
                        Some(learner) if bot == HouseBot::Sleuth => {
                            learner.lock().choose(view, context.rng)
                        }
                        _ => view.house_move(bot, context.rng),
                    };
                    self.apply(action).expect("the house moves by the rules");
                }
            }
        }
    }

    fn draw(&mut self, context: &mut Context<'_>) {
        let face = match &mut self.setup.dice {
            Dice::Sealed(dice) => Ok(dice.roll()),
            Dice::Loaded(dice) => dice.draw(Die::SIX, context.rng),
        };
        match face {
            Ok(face) => self.position = self.position.draw(face, &mut |event| self.record(event)),
            Err(fault) => {
                self.is_over = true;
                for side in Side::BOTH {
                    self.tell(side, MatchNote::BadLoad(fault));
                }
            }
        }
    }

    fn apply(&mut self, action: Action) -> Option<()> {
        self.position = self.position.act(action, &mut |event| self.record(event))?;
        self.actions.push(action);
        Some(())
    }

    /// A learner sees an event at once, since the house may move again before anybody is told.
    fn record(&mut self, event: DuelEvent) {
        self.untold.push(event);
        if let Some(learner) = &self.setup.learner
            && let Some(side) = Side::BOTH
                .into_iter()
                .find(|it| matches!(self.player_on(*it).role, Role::House(HouseBot::Sleuth)))
        {
            learner.lock().see(Position::seen_by(event, side), side);
        }
    }

    fn answer(
        &mut self,
        side: Side,
        action: Action,
        context: &mut Context<'_>,
    ) -> Result<(), RoomError> {
        if self.is_over || self.position.turn() != Turn::Ask(side) {
            return Err(RoomError::NoQuestion);
        }
        let view = self.position.view(side);
        self.apply(action).ok_or(RoomError::NoQuestion)?;
        if let Some(mistake) = view.mistake(action) {
            self.costs[side as usize] += mistake.cost();
            self.send(side, Note::Coach(mistake.odds, mistake.given));
        }
        self.clocks[side as usize].stop(context.now);
        self.moves[side as usize] += 1;
        self.play_on(context);
        Ok(())
    }

    /// The match counts for the loser's skill, as a mistake that gave up all their chance to win,
    /// unless it was not on purpose and they may be excused. It never counts for the winner's skill.
    fn forfeit(&mut self, side: Side, why: Forfeit, is_on_purpose: bool, now: Instant) {
        for clock in &mut self.clocks {
            clock.stop(now);
        }
        self.costs[side as usize] += self.position.chance(side).unwrap_or(0.0);
        let is_excused = !is_on_purpose
            && matches!(self.player_on(side).role, Role::Client { may_be_excused: true, .. });
        for viewer in Side::BOTH {
            self.tell(viewer, MatchNote::Forfeit(side.seen_by(viewer), why));
        }
        self.finish(side.other(), Some(why), Side::BOTH.map(|it| it == side && !is_excused));
    }

    fn finish(&mut self, winner: Side, forfeit: Option<Forfeit>, counts_for_skill: [bool; 2]) {
        (self.is_over, self.ending) = (true, Some((winner, forfeit)));
        let (game, stakes) = (self.position.game(), self.setup.stakes);
        let result = |side: Side| match self.player_on(side).role {
            Role::Client { player: Some(player), kind, .. } => {
                let is_judged = counts_for_skill[side as usize] && game.info().has_skill;
                let record = Record::of_outcome(Outcome::of_play(side == winner))
                    .at_cost(self.costs[side as usize], is_judged);
                SideResult::Player(Played { player, kind, game, record })
            }
            _ => SideResult::House(self.player_on(side).rating.unwrap_or_default()),
        };
        let (results, kept) =
            ((stakes != Stakes::Practice).then(|| Side::BOTH.map(result)), self.as_kept());
        let lesson = self.setup.learner.as_ref().map(SharedLearner::end_match);
        let find = lesson.as_ref().and_then(|it| it.find.clone());
        if results.is_some() || self.should_be_kept() {
            let result = MatchResult {
                results,
                kept,
                seats: self.setup.players.each_ref().map(MatchPlayer::seat),
                occasion: Occasion { is_rated: stakes == Stakes::Rated, is_picked: false, lesson },
            };
            self.outputs.push_back(Output::StoreMatch(result.into()));
        }
        for side in Side::BOTH {
            self.tell(
                side,
                match &self.setup.dice {
                    Dice::Sealed(dice) => MatchNote::Seed(dice.seed),
                    Dice::Loaded(rest) => MatchNote::Unused(rest.clone()),
                },
            );
            if let Some(find) = &find {
                self.tell(side, MatchNote::Find(find.clone()));
            }
            let end = forfeit.is_none().then_some((self.position, side));
            self.tell(
                side,
                MatchNote::Result { game, won: side == winner, mode: stakes.mode(), end },
            );
        }
    }

    /// `None` until it has a winner, and if it is not to be kept.
    pub fn as_kept(&self) -> Option<KeptMatch<PlayerRef>> {
        let Dice::Sealed(dice) = &self.setup.dice else { return None };
        let [first, second] =
            self.setup.players.each_ref().map(|it| Some((it.kept_player()?, it.rating)));
        let (winner, forfeit) = self.ending?;
        Some(KeptMatch {
            id: self.id?,
            // The hall sets this when it queues the match for the store.
            ended: 0,
            game: self.position.game(),
            mode: self.setup.stakes.mode(),
            players: [first?, second?],
            seed: dice.seed,
            actions: self.actions.clone(),
            winner,
            forfeit,
        })
    }

    fn side_of(&self, seat: SeatId) -> Side {
        if self.player_on(Side::First).seat() == Some(seat) { Side::First } else { Side::Second }
    }

    fn player_on(&self, side: Side) -> &MatchPlayer {
        &self.setup.players[side as usize]
    }

    /// Any untold events go to both sides first, in one note for each.
    fn tell(&mut self, side: Side, note: MatchNote) {
        for viewer in Side::BOTH {
            if !self.untold.is_empty() && self.player_on(viewer).seat().is_some() {
                let seen = self.untold.iter().map(|event| Position::seen_by(*event, viewer));
                self.send(viewer, Note::Match(MatchNote::Events(viewer, seen.collect())));
            }
        }
        self.untold.clear();
        self.send(side, Note::Match(note));
    }

    fn send(&mut self, side: Side, note: Note) {
        if let Some(seat) = self.player_on(side).seat() {
            self.outputs.push_back(Output::Tell(Audience::Seat(seat), note));
        }
    }
}

impl Room for Match {
    fn act(
        &mut self,
        seat: SeatId,
        action: Move,
        context: &mut Context<'_>,
    ) -> Result<(), RoomError> {
        let side = self.side_of(seat);
        // The clock's task may be behind, and an answer must not slip in after the deadline.
        self.tick(context);
        match action {
            Move::Act(action) => return self.answer(side, action, context),
            Move::Answer(_) => return Err(RoomError::NoQuestion),
            _ if self.is_over => {}
            Move::Ready => {}
            Move::Resume => return Err(RoomError::QuestionOpen),
            Move::Leave | Move::HangUp => {
                self.forfeit(side, Forfeit::Left, action == Move::Leave, context.now)
            }
            Move::Abort => self.is_over = true,
        }
        Ok(())
    }

    fn tick(&mut self, context: &mut Context<'_>) {
        let (Turn::Ask(side), false) = (self.position.turn(), self.is_over) else { return };
        let (clock, now) = (&mut self.clocks[side as usize], context.now);
        let Some(deadline) = clock.deadline() else { return };
        if now >= deadline {
            self.forfeit(side, Forfeit::Time, false, now);
        } else if clock.take_warning(now) {
            self.tell(side, MatchNote::TimeWarning((deadline - now).as_secs_f64().round() as u64));
        }
    }

    fn outputs(&mut self) -> &mut VecDeque<Output> {
        &mut self.outputs
    }

    fn poll_timeout(&self) -> Option<Instant> {
        self.clocks
            .iter()
            .find_map(|clock| clock.warn_at.or(clock.deadline()))
            .filter(|_| !self.is_over)
    }

    fn standings(&self) -> Option<Arc<Standings>> {
        None
    }
}
