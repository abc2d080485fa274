//! What a table does by itself: run the clock, deal rounds, and share the draws.

use std::sync::Arc;
use std::time::{Duration, Instant};

use rand::Rng;

use super::news::{NameList, News, Note};
use super::seat::Presence;
use super::{Moment, Phase, Table};
use crate::dice::Die;
use crate::game::{Answer, Game, Step};
use crate::leaderboard::ScoredRound;
use crate::limits::TABLE_LIFE;

/// When people are told who holds the table up: this long into the clock, and before its end.
const REMINDER: Duration = Duration::from_secs(5);

impl Table {
    /// When [`tick`](Self::tick) next has something to do. `None` once the table is over.
    pub fn next_tick(&self) -> Option<Instant> {
        let announcement = (self.arrivals.0.count > 0).then_some(self.arrivals.1);
        let times = [self.deadline, self.remind_at, announcement, self.expiry()];
        times.into_iter().flatten().min().filter(|_| self.phase != Phase::Over)
    }

    pub fn tick(&mut self, moment: &mut Moment<'_>) {
        let now = moment.now;
        let due = |time: Option<Instant>| time.is_some_and(|time| now >= time);
        if self.phase == Phase::Over {
            return;
        }
        if self.arrivals.0.count > 0 && due(Some(self.arrivals.1)) {
            self.announce_arrivals(now);
        }
        if due(self.deadline) {
            self.time_out();
            self.proceed(moment);
        } else if due(self.remind_at) {
            self.news.push(self.waiting(now));
            self.remind_at =
                self.deadline.and_then(|end| end.checked_sub(REMINDER)).filter(|at| *at > now);
        } else if due(self.expiry()) {
            self.end();
        }
    }

    /// Goes on for as long as no seat is waited for.
    pub(super) fn proceed(&mut self, moment: &mut Moment<'_>) {
        while self.awaited == 0 {
            match self.phase {
                Phase::Asking => self.close_question(None),
                Phase::Gathering if self.seats.iter().any(|it| it.presence == Presence::Ready) => {
                    self.deal(moment.now);
                }
                Phase::Gathering => return self.stall(),
                Phase::Waiting | Phase::Over => return,
            }
            self.draw(moment.rng);
            if self.seats.iter().any(|seat| seat.play.is_some()) {
                self.wait_in(Phase::Asking, moment.now);
            } else {
                self.finish_round(moment.now);
            }
        }
        // A bot has joined a table that had stalled.
        if self.deadline.is_none() {
            self.wait_in(self.phase, moment.now);
        }
    }

    pub(super) fn gather(&mut self, now: Instant) {
        self.wait_in(Phase::Gathering, now);
    }

    pub(super) fn waiting(&self, now: Instant) -> News {
        let mut on = NameList::default();
        self.seats.iter().filter(|seat| self.awaits(seat)).for_each(|seat| on.add(&seat.occupant));
        News::Waiting { on, seconds: self.time_left(now).as_secs_f64().round() as u64 }
    }

    pub(super) fn time_left(&self, now: Instant) -> Duration {
        self.deadline.map_or(Duration::ZERO, |end| end.saturating_duration_since(now))
    }

    pub(super) fn end(&mut self) {
        (self.phase, self.awaited, self.deadline, self.remind_at) = (Phase::Over, 0, None, None);
        self.news.push(News::Over(Arc::new(self.standings())));
        for (id, seat) in self.seats.iter_mut().enumerate() {
            if seat.occupant.bot_voice && seat.presence == Presence::Ready {
                seat.tell(self.news.last().expect("pushed above"), &self.news);
            }
            self.addressed.push(id);
        }
    }

    /// A question always has a clock of its own, which may run past the hour.
    fn expiry(&self) -> Option<Instant> {
        (self.phase != Phase::Asking).then(|| self.active_at + TABLE_LIFE)
    }

    fn wait_in(&mut self, phase: Phase, now: Instant) {
        self.phase = phase;
        self.awaited = self.seats.iter().filter(|seat| self.awaits(seat)).count();
        self.deadline = Some(now + self.terms.clock);
        self.remind_at = (self.terms.clock > REMINDER).then(|| now + REMINDER);
    }

    fn stall(&mut self) {
        self.remind_at = None;
        if self.deadline.take().is_some() {
            self.news.push(News::Stalled);
        }
    }

    fn time_out(&mut self) {
        let mut missed = NameList::default();
        for id in 0..self.seats.len() {
            if !self.awaits(&self.seats[id]) {
                continue;
            }
            let question = self.change(id, |seat, news| {
                seat.presence = Presence::Away;
                let question = seat.question()?;
                missed.add(&seat.occupant);
                seat.play = seat.play.and_then(ScoredRound::leave);
                seat.miss_question(news);
                Some(question)
            });
            self.addressed.extend(question.map(|_| id));
        }
        self.close_question(Some(missed));
    }

    fn deal(&mut self, now: Instant) {
        let mut players = 0;
        for seat in self.seats.iter_mut().filter(|seat| seat.presence == Presence::Ready) {
            seat.play = Some(ScoredRound::new(self.terms.game.start()));
            if seat.occupant.bot_voice {
                seat.presence = Presence::Expected;
            }
            players += 1;
        }
        let (of, seconds) = (self.terms.rounds, self.terms.clock.as_secs());
        self.news.push(News::Round { number: self.played + 1, of, players, seconds });
        self.active_at = now;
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
        self.news.push(News::Chose { question, yes, no, missed: missed.unwrap_or_default() });
    }

    /// Draws until a seat is asked something, or every seat is through.
    fn draw(&mut self, rng: &mut dyn Rng) {
        while self.question.is_none()
            && let Some(die) = self.next_die()
        {
            let (face, mut published) = (die.roll(rng), false);
            for (id, seat) in self.seats.iter_mut().enumerate() {
                let Some(mut play) = seat.play.filter(|it| it.round.step() == Step::Draw(die))
                else {
                    continue;
                };
                play.round = play.round.draw(face, &mut |event| {
                    if !std::mem::replace(&mut published, true) {
                        self.news.push(News::Drew(event));
                        self.draws[0].push(event);
                    }
                    seat.tell(Note::Event(event), &self.news);
                });
                seat.play = Some(play);
                match play.round.step() {
                    Step::Draw(_) => continue,
                    Step::Ask(question) => {
                        self.question = Some(question);
                        seat.tell(Note::Ask(question), &self.news);
                    }
                    Step::Done(outcome) => {
                        seat.play = None;
                        seat.count(self.played + 1, play, outcome);
                        seat.tell(Note::Result(play.round, outcome), &self.news);
                        self.settled.push((id, play.record(outcome)));
                    }
                }
                self.addressed.push(id);
            }
        }
    }

    /// The house's number comes last: those who have stuck must not learn it while others roll on.
    fn next_die(&self) -> Option<Die> {
        let wanted = self.seats.iter().filter_map(|seat| match seat.step()? {
            Step::Draw(die) => Some(die),
            _ => None,
        });
        wanted.min_by_key(|die| *die == Die::House)
    }

    fn finish_round(&mut self, now: Instant) {
        self.played += 1;
        self.draws[1] = std::mem::take(&mut self.draws[0]);
        if self.stopping || self.played == self.terms.rounds {
            return self.end();
        }
        self.news.push(News::Standings(Arc::new(self.standings())));
        self.gather(now);
    }
}
