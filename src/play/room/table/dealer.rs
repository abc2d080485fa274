//! What a table does by itself: run the clock, wait for seats, and deal rounds.

use std::time::{Duration, Instant};

use super::seat::{Presence, Seat};
use super::state::Table;
use crate::limits::{ANNOUNCEMENT_GAP, LATE_BOT_WAIT, NAMES_IN_A_LINE, SHORT_CLOCK, TABLE_LIFE};
use crate::play::room::{Audience, Context, NameList, News, Note, Output, Phase};
use crate::player::Kind;

/// When people are told who holds the table up: this long into the clock, and before its end.
const REMINDER: Duration = Duration::from_secs(5);

impl Table {
    pub(super) fn run_clock(&mut self, context: &mut Context<'_>) {
        let now = context.now;
        let due = |time: Option<Instant>| time.is_some_and(|time| now >= time);
        if self.phase() == Phase::Over {
            return;
        }
        if self.arrivals.count > 0 && due(Some(self.announce_at)) {
            self.announce_arrivals(now);
        }
        if due(self.round.alarm()) {
            self.round.tick(&mut self.seating, context);
            self.proceed(context);
        }
        if due(self.give_up_at) {
            self.give_up_on_the_late(now);
            self.proceed(context);
        }
        if self.short_deadline.take_if(|at| now >= *at).is_some() {
            self.time_out(SHORT_CLOCK, now);
            self.proceed(context);
        }
        if due(self.deadline) {
            self.time_out(self.terms.clock, now);
            if self.seating.awaited > 0 {
                self.deadline = None;
            }
            self.proceed(context);
        } else if due(self.remind_at) {
            self.seating.announce(self.waiting(now));
            self.remind_at =
                self.deadline.and_then(|end| end.checked_sub(REMINDER)).filter(|at| *at > now);
        } else if due(self.expiry()) {
            self.end();
        }
    }

    /// Goes on for as long as no seat is waited for.
    pub(super) fn proceed(&mut self, context: &mut Context<'_>) {
        while self.seating.awaited == 0 {
            match self.seating.phase {
                Phase::Asking => self.round.advance(&mut self.seating, context),
                Phase::Gathering if self.waits_for_people() => {
                    return self.stall(News::WaitsForPeople);
                }
                Phase::Gathering if self.seating.any(|it| it.presence == Presence::Ready) => {
                    self.deal(context)
                }
                Phase::Gathering => return self.stall(News::Stalled),
                Phase::Waiting | Phase::Over => return,
            }
            self.ask_or_finish(context.now);
        }
        // A bot has joined a table that had stalled, or only late ones are waited for.
        if self.deadline.is_none() && self.has_clock() {
            self.wait_in(self.seating.phase, context.now);
        }
    }

    pub(super) fn announce_arrivals(&mut self, now: Instant) {
        self.announce_at = now + ANNOUNCEMENT_GAP;
        let who = std::mem::take(&mut self.arrivals);
        if who.count > 0 {
            self.seating.announce(News::Joined { who, seats: self.seating.present });
        }
    }

    pub(super) fn waiting(&self, now: Instant) -> News {
        let mut on = NameList::default();
        let awaited = self.seating.seats.iter().filter(|seat| self.seating.awaits(seat));
        for seat in awaited.take(NAMES_IN_A_LINE) {
            on.add(&seat.seated);
        }
        on.count = self.seating.awaited;
        News::Waiting {
            on,
            seconds: self.time_left(now).unwrap_or_default().as_secs_f64().round() as u64,
        }
    }

    pub(super) fn time_left(&self, now: Instant) -> Option<Duration> {
        self.deadline.map(|end| end.saturating_duration_since(now))
    }

    pub(super) fn end(&mut self) {
        self.seating.enter(Phase::Over);
        self.round.shrink(&self.seating);
        (self.deadline, self.remind_at) = (None, None);
        let over = Note::from(News::Over(self.standings()));
        self.seating.outputs.extend([Output::Ended, Output::Tell(Audience::Host, over.clone())]);
        for (id, seat) in self.seating.seats.iter().enumerate() {
            if seat.listens() {
                self.seating.outputs.push_back(Output::Tell(Audience::Seat(id), over.clone()));
            }
        }
    }

    /// When an idle table ends. An open question has its own clock, which may run past that time.
    pub(super) fn expiry(&self) -> Option<Instant> {
        (self.phase() != Phase::Asking).then(|| self.active_at + TABLE_LIFE)
    }

    fn has_clock(&self) -> bool {
        self.phase() != Phase::Asking || self.round.uses_table_clock()
    }

    pub(super) fn wait_in(&mut self, phase: Phase, now: Instant) {
        self.seating.enter(phase);
        self.deadline = self.has_clock().then(|| now + self.terms.clock);
        let is_hurried = |seat: &Seat| seat.clock(self.terms.clock) < self.terms.clock;
        self.short_deadline =
            (self.has_clock() && self.seating.any(is_hurried)).then(|| now + SHORT_CLOCK);
        self.remind_at = (self.has_clock() && self.terms.clock > REMINDER).then(|| now + REMINDER);
    }

    /// Whether bots are ready, and would race through the rounds while every person is away.
    pub(super) fn waits_for_people(&self) -> bool {
        let (seating, round) = (&self.seating, self.seating.round());
        let has_ready = |kind| seating.any(|it| it.seated.kind == kind && it.is_ready_for(round));
        let is_missed = |it: &Seat| {
            (it.seated.kind, it.presence) == (Kind::Human, Presence::Away)
                && !it.lateness.is_backed_off()
        };
        !self.is_sent_on
            && seating.any(is_missed)
            && !has_ready(Kind::Human)
            && has_ready(Kind::Bot)
    }

    fn give_up_on_the_late(&mut self, now: Instant) {
        self.give_up_at = None;
        for id in 0..self.seating.seats.len() {
            let Presence::Late { until, .. } = self.seating.seats[id].presence else { continue };
            if until <= now {
                self.seating.change(id, |seat| seat.presence = Presence::Away);
            } else {
                self.give_up_at = Some(self.give_up_at.map_or(until, |at| at.min(until)));
            }
        }
    }

    fn stall(&mut self, why: News) {
        (self.short_deadline, self.remind_at) = (None, None);
        if self.deadline.take().is_some() {
            self.seating.announce(why);
        }
    }

    /// Stops waiting for the seats whose clock is no longer than `elapsed`.
    fn time_out(&mut self, elapsed: Duration, now: Instant) {
        let (round, seating) = (self.seating.round(), &mut self.seating);
        let late = Presence::Late { missed_round: round, until: now + LATE_BOT_WAIT };
        for id in 0..seating.seats.len() {
            let seat = &seating.seats[id];
            let is_due = seating.awaits(seat) && seat.clock(self.terms.clock) <= elapsed;
            if !is_due || matches!(seat.presence, Presence::Late { .. }) {
                continue;
            }
            seating.change(id, |seat| {
                seat.miss_clock(round);
                let may_be_late = seat.seated.kind == Kind::Bot && !seat.lateness.is_backed_off();
                seat.presence = if may_be_late { late } else { Presence::Away };
            });
            seating.standings_changed();
            if seating.seats[id].timed_out {
                seating.tell(id, Note::Timeout);
            }
        }
        self.give_up_on_the_late(now);
    }

    fn deal(&mut self, context: &mut Context<'_>) {
        let (number, mut players) = (self.seating.round(), Vec::new());
        // A seat sits out only for the sake of another.
        let has_others = self.seating.any(|seat| seat.is_ready_for(number));
        for id in 0..self.seating.seats.len() {
            let seat = &mut self.seating.seats[id];
            if seat.presence != Presence::Ready {
                continue;
            }
            if has_others && seat.lateness.sits_out(number) {
                let news = News::SitsOut { until: seat.lateness.next_try };
                self.seating.tell(id, news.into());
                continue;
            }
            self.is_sent_on &= seat.seated.kind == Kind::Bot;
            if !seat.seated.auto_ready {
                seat.presence = Presence::Expected;
            }
            players.push(id);
        }
        let (of, seconds) = (self.terms.rounds, self.terms.clock.as_secs());
        self.seating.announce(News::Round { number, of, players: players.len(), seconds });
        self.active_at = context.now;
        self.seating.enter(Phase::Asking);
        self.round.deal(&players, &mut self.seating, context);
    }

    fn ask_or_finish(&mut self, now: Instant) {
        if self.seating.any(|seat| seat.play.is_some() || seat.in_match.is_some()) {
            return self.wait_in(Phase::Asking, now);
        }
        (self.seating.played, self.active_at) = (self.seating.played + 1, now);
        self.seating.standings_changed();
        self.round.finish(&self.seating);
        if self.stopping || self.seating.played == self.terms.rounds {
            return self.end();
        }
        self.seating.announce(News::Standings(self.standings()));
        self.wait_in(Phase::Gathering, now);
    }
}
