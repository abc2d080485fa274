//! A table of a duel: in each round the ready seats are paired, and each pair plays a match.

use std::time::Instant;

use super::seat::Presence;
use super::{Table, schedule};
use crate::engine::{Forfeit, HouseBot, Position, SealedDice};
use crate::play::replay::KeptMatch;
use crate::play::room::{
    Contestant, Context, Dice, Match, MatchNote, Move, News, Note, Role, Room, RoomError, SeatId,
    Setup, Stakes, Timing,
};
use crate::player::{Kind, PlayerRef};

/// The matches of the round in play.
#[derive(Clone, Debug, Default)]
pub struct Matches {
    /// With their seats, by side. The house has none.
    all: Vec<(Match, [Option<SeatId>; 2])>,
    open: usize,
    /// No match has anything to do before this. It is put later only when it rings.
    pub alarm: Option<Instant>,
}

impl Table {
    pub(super) fn deal_matches(
        &mut self,
        start: Position,
        players: &[SeatId],
        context: &mut Context<'_>,
    ) {
        self.matches = Matches::default();
        for pair in schedule::pairs(players.len(), self.played as usize) {
            let seats = pair.map(|place| players.get(place).copied());
            let clocks = seats.map(|id| {
                id.map_or(self.terms.clock, |id| self.seats[id].lateness.clock(self.terms.clock))
            });
            let setup = Setup {
                start,
                contestants: seats.map(|id| self.contestant(id)),
                stakes: Stakes::Ranked,
                timing: Timing::BySide(clocks),
                dice: Dice::Sealed(SealedDice::fresh(context.rng)),
            };
            seats
                .into_iter()
                .flatten()
                .for_each(|id| self.seats[id].in_match = Some(self.matches.all.len()));
            self.matches.all.push((Match::new(setup), seats));
        }
        self.matches.open = self.matches.all.len();
        self.wait_in(super::Phase::Asking, context.now);
        for number in 0..self.matches.all.len() {
            let (room, seats) = &mut self.matches.all[number];
            room.start(context);
            for id in seats.iter().flatten() {
                if self.seats[*id].lateness.takes_a_forfeit() {
                    room.run_out(*id, context.now);
                }
            }
            self.follow_match(number);
        }
    }

    /// After a round: keeps its match whose weaker seat has the most wins, unless the seats of the
    /// one that is kept already now have more.
    pub(super) fn pick_leaders_match(&mut self) {
        let wins = |seats: [SeatId; 2]| seats.map(|id| self.seats[id].wins()).into_iter().min();
        let played_out = self.matches.all.iter().filter_map(|(room, [first, second])| {
            room.showings()?[0].was_played_out.then_some((room, [(*first)?, (*second)?]))
        });
        if let Some((room, seats)) = played_out.max_by_key(|it| wins(it.1))
            && self.leaders_match.as_ref().is_none_or(|kept| wins(seats) >= wins(kept.1))
        {
            self.leaders_match = room.as_kept().map(|kept| (kept, seats));
        }
    }

    pub fn leaders_match(&self) -> Option<&KeptMatch<PlayerRef>> {
        self.leaders_match.as_ref().map(|it| &it.0)
    }

    /// `None` if the seat is in no match.
    pub(super) fn act_in_match(
        &mut self,
        id: SeatId,
        action: Move,
        context: &mut Context<'_>,
    ) -> Option<Result<(), RoomError>> {
        let number = self.seats[id].in_match?;
        let answer = self.matches.all[number].0.act(id, action, context);
        self.follow_match(number);
        Some(answer)
    }

    pub(super) fn tick_matches(&mut self, context: &mut Context<'_>) {
        self.matches.alarm = None;
        for number in 0..self.matches.all.len() {
            if !self.matches.all[number].0.is_over() {
                self.matches.all[number].0.tick(context);
                self.follow_match(number);
            }
        }
    }

    fn contestant(&self, id: Option<SeatId>) -> Contestant {
        let Some(id) = id else { return Contestant::house(HouseBot::Regular, self.terms.game) };
        let (it, may_be_excused) = (&self.seats[id].occupant, self.seats[id].may_be_excused());
        let role =
            Role::Client { seat: id, player: Some(it.player), kind: it.kind, may_be_excused };
        Contestant { name: it.name.clone(), rating: it.rating, role }
    }

    /// Passes on what a match that was open has done, and counts it if it has ended.
    fn follow_match(&mut self, number: usize) {
        let (room, seats) = &mut self.matches.all[number];
        self.outputs.extend(std::iter::from_fn(|| room.poll_output()));
        self.matches.alarm = self.matches.alarm.into_iter().chain(room.poll_timeout()).min();
        if !room.is_over() {
            return;
        }
        let (seats, showings, round) = (*seats, room.showings(), self.played + 1);
        let game = self.terms.game;
        self.matches.open -= 1;
        for (side, id) in seats.into_iter().enumerate() {
            let Some(id) = id else { continue };
            let showing = showings.map(|it| it[side]);
            let is_late = showing.is_some_and(|it| it.forfeit == Some(Forfeit::Time));
            self.change(id, |seat| {
                seat.in_match = None;
                showing
                    .into_iter()
                    .for_each(|it| seat.finish_match(game, round, it, seats[1 - side]));
                if is_late {
                    seat.presence = Presence::Away;
                }
            });
            match self.seats[id].occupant.kind {
                Kind::Human if is_late => self.tell(id, Note::Match(MatchNote::SentAway)),
                Kind::Human if self.matches.open > 0 => {
                    self.tell(id, News::MatchesLeft(self.matches.open).into())
                }
                _ => {}
            }
        }
        self.standings_changed();
    }
}
