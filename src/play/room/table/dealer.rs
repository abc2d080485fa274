//! What a table does by itself: run the clock, deal rounds, and share the draws.

use std::time::{Duration, Instant};

use rand::Rng;

use super::seat::{Presence, Seat};
use super::{Answers, Table};
use crate::engine::{Answer, Die, Event, Game, Step};
use crate::limits::{LATE_BOT_WAIT, NAMES_IN_A_LINE, TABLE_LIFE};
use crate::play::leaderboard::ScoredRound;
use crate::play::room::{Audience, Context, NameList, News, Note, Output, Phase, SeatId};
use crate::player::Kind;

/// When people are told who holds the table up: this long into the clock, and before its end.
const REMINDER: Duration = Duration::from_secs(5);

impl Table {
    pub(super) fn run_clock(&mut self, context: &mut Context<'_>) {
        let now = context.now;
        let due = |time: Option<Instant>| time.is_some_and(|time| now >= time);
        if self.phase == Phase::Over {
            return;
        }
        if self.arrivals.0.count > 0 && due(Some(self.arrivals.1)) {
            self.announce_arrivals(now);
        }
        if due(self.matches.alarm) {
            self.tick_matches(context);
            self.proceed(context);
        }
        if due(self.give_up_at) {
            self.give_up_on_the_late(now);
            self.proceed(context);
        }
        if due(self.deadline) {
            self.time_out(now);
            self.proceed(context);
        } else if due(self.remind_at) {
            self.announce(self.waiting(now));
            self.remind_at =
                self.deadline.and_then(|end| end.checked_sub(REMINDER)).filter(|at| *at > now);
        } else if due(self.expiry()) {
            self.end();
        }
    }

    /// Goes on for as long as no seat is waited for.
    pub(super) fn proceed(&mut self, context: &mut Context<'_>) {
        while self.awaited == 0 {
            match self.phase {
                Phase::Asking => self.close_question(None),
                Phase::Gathering if self.waits_for_people() => {
                    return self.stall(News::WaitsForPeople);
                }
                Phase::Gathering if self.any_seat(|it| it.presence == Presence::Ready) => {
                    self.deal(context)
                }
                Phase::Gathering => return self.stall(News::Stalled),
                Phase::Waiting | Phase::Over => return,
            }
            self.draw(context.rng);
            if self.seats.iter().any(|seat| seat.play.is_some() || seat.in_match.is_some()) {
                self.wait_in(Phase::Asking, context.now);
            } else {
                self.finish_round(context.now);
            }
        }
        // A bot has joined a table that had stalled, or only late ones are waited for.
        if self.deadline.is_none() && self.has_clock() {
            self.wait_in(self.phase, context.now);
        }
    }

    pub(super) fn waiting(&self, now: Instant) -> News {
        let mut on = NameList::default();
        let awaited = self.seats.iter().filter(|seat| self.awaits(seat));
        awaited.take(NAMES_IN_A_LINE).for_each(|seat| on.add(&seat.occupant));
        on.count = self.awaited;
        News::Waiting { on, seconds: self.time_left(now).as_secs_f64().round() as u64 }
    }

    pub(super) fn time_left(&self, now: Instant) -> Duration {
        self.deadline.map_or(Duration::ZERO, |end| end.saturating_duration_since(now))
    }

    pub(super) fn end(&mut self) {
        (self.phase, self.awaited, self.deadline, self.remind_at) = (Phase::Over, 0, None, None);
        let over = Note::from(News::Over(self.standings()));
        self.outputs.extend([Output::Ended, Output::Tell(Audience::Host, over.clone())]);
        for (id, seat) in self.seats.iter().enumerate() {
            if seat.presence == Presence::Ready
                || seat.occupant.auto_ready && seat.presence != Presence::Gone
            {
                self.outputs.push_back(Output::Tell(Audience::Seat(id), over.clone()));
            }
        }
        self.last_news = Some(over);
    }

    /// A question always has a clock of its own, which may run past the hour.
    pub(super) fn expiry(&self) -> Option<Instant> {
        (self.phase != Phase::Asking).then(|| self.active_at + TABLE_LIFE)
    }

    /// While matches are played, they keep the time.
    fn has_clock(&self) -> bool {
        self.phase != Phase::Asking || !self.terms.game.is_duel()
    }

    pub(super) fn wait_in(&mut self, phase: Phase, now: Instant) {
        self.phase = phase;
        self.awaited = self.seats.iter().filter(|seat| self.awaits(seat)).count();
        self.deadline = self.has_clock().then(|| now + self.terms.clock);
        self.remind_at = (self.has_clock() && self.terms.clock > REMINDER).then(|| now + REMINDER);
    }

    /// Bots are ready, and would race through the rounds while every person is away.
    pub(super) fn waits_for_people(&self) -> bool {
        let has = |kind, presence| {
            self.any_seat(|it| (it.occupant.kind, it.presence) == (kind, presence))
        };
        !self.is_sent_on
            && has(Kind::Human, Presence::Away)
            && !has(Kind::Human, Presence::Ready)
            && has(Kind::Bot, Presence::Ready)
    }

    fn any_seat(&self, is_wanted: impl Fn(&Seat) -> bool) -> bool {
        self.seats.iter().any(is_wanted)
    }

    fn give_up_on_the_late(&mut self, now: Instant) {
        self.give_up_at = None;
        for id in 0..self.seats.len() {
            match self.seats[id].presence {
                Presence::Late { until, .. } if until <= now => {
                    self.change(id, |seat| seat.presence = Presence::Away)
                }
                Presence::Late { until, .. } => {
                    self.give_up_at = Some(self.give_up_at.map_or(until, |at| at.min(until)))
                }
                _ => {}
            }
        }
    }

    fn stall(&mut self, why: News) {
        self.remind_at = None;
        if self.deadline.take().is_some() {
            self.announce(why);
        }
    }

    fn time_out(&mut self, now: Instant) {
        let late = Presence::Late { missed_round: self.played + 1, until: now + LATE_BOT_WAIT };
        let mut missed = NameList::default();
        for id in 0..self.seats.len() {
            if !self.awaits(&self.seats[id])
                || matches!(self.seats[id].presence, Presence::Late { .. })
            {
                continue;
            }
            let was_asked = self.seats[id].question().is_some();
            self.change(id, |seat| {
                seat.presence = if seat.occupant.kind == Kind::Bot { late } else { Presence::Away };
                seat.miss_question();
            });
            if was_asked {
                missed.add(&self.seats[id].occupant);
                self.tell(id, Note::Timeout);
            }
        }
        self.close_question(Some(missed));
        self.give_up_on_the_late(now);
        if self.awaited > 0 {
            self.deadline = None;
        }
    }

    fn deal(&mut self, context: &mut Context<'_>) {
        let mut players = Vec::new();
        for (id, seat) in
            self.seats.iter_mut().enumerate().filter(|it| it.1.presence == Presence::Ready)
        {
            seat.play = self.terms.game.first_round().map(ScoredRound::new);
            self.is_sent_on &= seat.occupant.kind == Kind::Bot;
            if !seat.occupant.auto_ready {
                seat.presence = Presence::Expected;
            }
            players.push(id);
        }
        let (of, seconds) = (self.terms.rounds, self.terms.clock.as_secs());
        self.announce(News::Round { number: self.played + 1, of, players: players.len(), seconds });
        self.active_at = context.now;
        if let Some(start) = self.terms.game.first_position() {
            self.deal_matches(start, &players, context);
        }
    }

    /// Nobody can change their answer any more, so everybody may know them.
    fn close_question(&mut self, missed: Option<NameList>) {
        let Some(question) = self.question.take() else { return };
        let (mut yes, mut no) = (NameList::default(), NameList::default());
        for seat in &mut self.seats {
            match seat.choice.take() {
                Some(Answer::Yes) => yes.add(&seat.occupant),
                Some(_) => no.add(&seat.occupant),
                None => {}
            }
        }
        let missed = missed.unwrap_or_default();
        self.answers[0].push(Answers {
            question,
            yes: yes.count,
            no: no.count,
            missed: missed.count,
        });
        self.announce(News::Chose { question, yes, no, missed });
    }

    /// Draws until a seat is asked something, or every seat is through.
    fn draw(&mut self, rng: &mut dyn Rng) {
        while self.question.is_none()
            && let Some(die) = self.next_die()
        {
            let (face, mut shown, mut onlookers) = (die.roll(rng), None, Vec::new());
            for id in 0..self.seats.len() {
                match self.seats[id].play.filter(|it| it.round.step() == Step::Draw(die)) {
                    Some(play) => shown = self.draw_for(id, play, face).or(shown),
                    None => onlookers.push(Audience::Seat(id)),
                }
            }
            if let Some(event) = shown {
                let (news, audiences) =
                    (Note::from(News::Drew(event)), onlookers.into_iter().chain([Audience::Host]));
                self.outputs.extend(audiences.map(|audience| Output::Tell(audience, news.clone())));
                self.draws[0].push(event);
            }
        }
    }

    /// Returns the first thing that the seat saw.
    fn draw_for(&mut self, id: SeatId, mut play: ScoredRound, face: u8) -> Option<Event> {
        let mut shown = None;
        play.round = play.round.draw(face, &mut |event| {
            shown.get_or_insert(event);
            self.tell(id, Note::Event(event));
        });
        self.seats[id].play = Some(play);
        match play.round.step() {
            Step::Draw(_) => {}
            Step::Ask(question) => {
                self.question = Some(question);
                self.tell(id, Note::Ask(question));
            }
            Step::Done(outcome) => {
                self.seats[id].finish(self.played + 1, play, outcome);
                self.standings_changed();
                self.settle(id, play, outcome);
            }
        }
        shown
    }

    /// The house's number comes last: those who have stuck must not learn it while others roll on.
    fn next_die(&self) -> Option<Die> {
        let wanted = self.seats.iter().filter_map(|seat| match seat.step()? {
            Step::Draw(die) => Some(die),
            _ => None,
        });
        wanted.min_by_key(|die| die.is_house)
    }

    fn finish_round(&mut self, now: Instant) {
        (self.played, self.active_at) = (self.played + 1, now);
        self.standings_changed();
        self.draws[1] = std::mem::take(&mut self.draws[0]);
        self.answers[1] = std::mem::take(&mut self.answers[0]);
        self.pick_leaders_match();
        if self.stopping || self.played == self.terms.rounds {
            return self.end();
        }
        self.announce(News::Standings(self.standings()));
        self.wait_in(Phase::Gathering, now);
    }
}
