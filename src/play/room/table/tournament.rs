//! A round of a duel: the ready seats are paired, and each pair plays a match.

use std::time::Instant;

use super::schedule::{Pair, Schedule};
use super::seat::Presence;
use super::seating::Seating;
use crate::engine::{Forfeit, HouseBot, Position, SealedDice};
use crate::play::replay::KeptMatch;
use crate::play::room::{
    Context, Dice, Match, MatchNote, MatchPlayer, Move, News, Note, Phase, Role, Room, RoomError,
    SeatId, Setup, Stakes, Terms, Timing,
};
use crate::player::{Kind, PlayerRef};

#[derive(Clone, Debug)]
pub struct Matches {
    terms: Terms,
    start: Position,
    schedule: Schedule,
    /// The matches of the round in play.
    all: Vec<(Match, Pair)>,
    open: usize,
    /// No match has anything to do before this. Only [`tick`](Self::tick) makes it later.
    pub alarm: Option<Instant>,
    pub leaders_match: Option<(Box<KeptMatch<PlayerRef>>, [SeatId; 2])>,
}

impl Matches {
    pub fn new(terms: Terms, start: Position) -> Self {
        let (schedule, all) = Default::default();
        Self { terms, start, schedule, all, open: 0, alarm: None, leaders_match: None }
    }

    pub fn deal(&mut self, players: &[SeatId], seating: &mut Seating, context: &mut Context<'_>) {
        (self.all, self.alarm) = (Vec::new(), None);
        let usual = self.terms.clock;
        for seats in self.schedule.deal(players, seating.played as usize, &mut seating.seats) {
            let clocks = seats.map(|id| id.map_or(usual, |id| seating.seats[id].clock(usual)));
            let setup = Setup {
                start: self.start,
                players: seats.map(|id| self.match_player(id, seating)),
                stakes: Stakes::Ranked,
                timing: Timing::BySide(clocks),
                dice: Dice::Sealed(SealedDice::fresh(context.rng)),
                learner: None,
            };
            for id in seats.into_iter().flatten() {
                seating.change(id, |seat| seat.in_match = Some(self.all.len()));
            }
            self.all.push((Match::new(setup), seats));
        }
        self.open = self.all.len();
        for number in 0..self.all.len() {
            self.all[number].0.start(context);
            self.follow(number, seating);
        }
    }

    /// Gives up what only the seats that have left would need, and at the table's end all of it.
    pub fn shrink(&mut self, seating: &Seating) {
        match seating.phase {
            Phase::Over => self.schedule = Schedule::default(),
            _ => self
                .schedule
                .shrink(seating.present, |id| seating.seats[id].presence != Presence::Gone),
        }
    }

    pub fn room(&self, number: usize) -> &Match {
        &self.all[number].0
    }

    /// Keeps the round's match whose weaker seat has the most wins, unless the weaker seat of the
    /// match that is already kept has more.
    pub fn pick_leaders_match(&mut self, seating: &Seating) {
        let wins = |seats: [SeatId; 2]| seats.map(|id| seating.seats[id].wins).into_iter().min();
        let played_out = self.all.iter().filter_map(|(room, [first, second])| {
            room.stats()?[0].was_played_out.then_some((room, [(*first)?, (*second)?]))
        });
        if let Some((room, seats)) = played_out.max_by_key(|(_, seats)| wins(*seats))
            && self.leaders_match.as_ref().is_none_or(|kept| wins(seats) >= wins(kept.1))
        {
            self.leaders_match = room.as_kept().map(|kept| (Box::new(kept), seats));
        }
    }

    pub fn act(
        &mut self,
        id: SeatId,
        action: Move,
        seating: &mut Seating,
        context: &mut Context<'_>,
    ) -> Result<(), RoomError> {
        let number = seating.seats[id].in_match.ok_or(RoomError::NoQuestion)?;
        let answer = self.all[number].0.act(id, action, context);
        self.follow(number, seating);
        answer
    }

    pub fn tick(&mut self, seating: &mut Seating, context: &mut Context<'_>) {
        self.alarm = None;
        for number in 0..self.all.len() {
            if !self.all[number].0.is_over() {
                self.all[number].0.tick(context);
                self.follow(number, seating);
            }
        }
    }

    fn match_player(&self, id: Option<SeatId>, seating: &Seating) -> MatchPlayer {
        let Some(id) = id else { return MatchPlayer::house(HouseBot::Regular, self.terms.game) };
        let seat = &seating.seats[id];
        let (it, may_be_excused) = (&seat.seated, seat.may_be_excused());
        let role =
            Role::Client { seat: id, player: Some(it.player), kind: it.kind, may_be_excused };
        MatchPlayer { name: it.name.clone(), rating: it.rating, role }
    }

    /// Passes on what a match that was open has done, and counts it if it has ended.
    fn follow(&mut self, number: usize, seating: &mut Seating) {
        let (room, seats) = &mut self.all[number];
        seating.outputs.append(room.outputs());
        self.alarm = self.alarm.into_iter().chain(room.poll_timeout()).min();
        if !room.is_over() {
            return;
        }
        let (seats, stats, round) = (*seats, room.stats(), seating.round());
        self.open -= 1;
        for (side, id) in seats.into_iter().enumerate() {
            let Some(id) = id else { continue };
            let stat = stats.map(|it| it[side]);
            let is_late = stat.is_some_and(|it| it.forfeit == Some(Forfeit::Time));
            seating.change(id, |seat| {
                seat.in_match = None;
                if let Some(stat) = stat {
                    seat.finish_match(self.terms.game, round, stat, seats[1 - side]);
                }
                if is_late {
                    seat.presence = Presence::Away;
                }
            });
            match seating.seats[id].seated.kind {
                Kind::Human if is_late => seating.tell(id, Note::Match(MatchNote::SentAway)),
                Kind::Human if self.open > 0 => {
                    seating.tell(id, News::MatchesLeft(self.open).into())
                }
                _ => {}
            }
        }
        seating.standings_changed();
    }
}
