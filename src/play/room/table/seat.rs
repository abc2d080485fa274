//! One seat: its own round and its tally.

use std::time::{Duration, Instant};

use super::lateness::Lateness;
use crate::engine::{Answer, Forfeit, Game, GameId, Outcome, Question, Step, Verdict, solver};
use crate::limits::{ROUNDS_TO_BE_EXCUSED, SHORT_CLOCK};
use crate::play::leaderboard::ScoredRound;
use crate::play::room::{MatchTally, SeatId, SeatedPlayer, SideStats, Standing};
use crate::player::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    /// The table waits for the seat to ask for a round.
    Expected,
    Ready,
    /// A bot has missed the clock. The rounds after that one wait for it, but only so long.
    Late {
        missed_round: u32,
        until: Instant,
    },
    /// The seat has missed the clock, so the table does not wait for it until it is back.
    Away,
    Gone,
}

#[derive(Clone, Debug)]
pub struct Seat {
    pub seated: SeatedPlayer,
    pub presence: Presence,
    pub play: Option<ScoredRound>,
    /// The answer to the table's open question, which stays secret until that closes.
    pub choice: Option<Answer>,
    /// The clock has run out on that question.
    pub timed_out: bool,
    /// In a tournament, the number of its match among those of the round.
    pub in_match: Option<usize>,
    /// The matches that it has started, less those that its opponent has.
    pub extra_starts: i32,
    pub lateness: Lateness,
    /// Since when the table has been waiting for it. A match keeps its own time.
    pub awaited_since: Option<Instant>,

    /// The standings leave it out: the admin has removed the player, or they left before the start.
    pub removed: bool,

    rounds: u64,
    pub wins: u64,
    skill_sum: f64,
    /// Its time and its forfeits are counted at a table of any game.
    pub matches: MatchTally,
    /// The number of the last round in the tally.
    counted: u32,
    /// Rounds finished since it sat down or last missed a question.
    streak: u8,
}

impl Seat {
    pub fn new(seated: SeatedPlayer, id: SeatId) -> Self {
        Self {
            seated,
            presence: Presence::Gone,
            play: None,
            choice: None,
            timed_out: false,
            in_match: None,
            extra_starts: 0,
            lateness: Lateness::default(),
            awaited_since: None,
            matches: MatchTally { number: number_of(Some(id)), ..MatchTally::default() },
            removed: false,
            rounds: 0,
            wins: 0,
            skill_sum: 0.0,
            counted: 0,
            streak: 0,
        }
    }

    /// A bot that has lapsed is not waited for again until it has asked for a round.
    pub fn sit(&mut self, seated: SeatedPlayer) {
        self.presence = match seated.auto_ready {
            true => Presence::Ready,
            false if self.lateness.has_lapsed() => Presence::Away,
            false => Presence::Expected,
        };
        (self.seated, self.removed, self.streak) = (seated, false, 0);
    }

    /// Whether it wants this round, and does not have to sit it out.
    pub fn is_ready_for(&self, round: u32) -> bool {
        self.presence == Presence::Ready && !self.lateness.sits_out(round)
    }

    /// Whether it may be told now that it gets no more rounds. A bot is told when it asks for one.
    pub fn listens(&self) -> bool {
        self.presence == Presence::Ready
            || self.seated.auto_ready && self.presence != Presence::Gone
    }

    /// Its time at a table whose clock is `usual`.
    pub fn clock(&self, usual: Duration) -> Duration {
        let is_short = self.seated.kind == Kind::Bot && self.lateness.is_backed_off();
        if is_short { usual.min(SHORT_CLOCK) } else { usual }
    }

    pub fn step(&self) -> Option<Step> {
        self.play.map(|play| play.round.step())
    }

    pub fn question(&self) -> Option<Question> {
        match self.step()? {
            Step::Ask(question) => Some(question),
            _ => None,
        }
    }

    pub fn holds_up_the_round(&self) -> bool {
        self.in_match.is_some() || self.question().is_some()
    }

    pub fn is_spare(&self) -> bool {
        self.presence == Presence::Gone && (self.rounds == 0 || self.removed)
    }

    pub fn may_be_excused(&self) -> bool {
        self.streak >= ROUNDS_TO_BE_EXCUSED
    }

    /// The table's clock has run out on its question, or on its request for the round.
    pub fn miss_clock(&mut self, round: u32) {
        self.timed_out = self.question().is_some();
        self.play = self.play.and_then(|play| play.abandon(self.may_be_excused()).leave());
        self.forfeit(round, true);
    }

    /// Counts a lapse if the seat leaves a table that has waited for it in vain. One that has
    /// played, and goes at once, has cost nothing.
    pub fn note_leaving(&mut self, round: u32, now: Instant) {
        let has_dawdled = |since| self.streak == 0 || now - since >= SHORT_CLOCK;
        let is_in_vain = self.awaited_since.is_some_and(has_dawdled);
        let is_absent_person = (self.seated.kind, self.presence) == (Kind::Human, Presence::Away);
        self.matches.forfeits += u64::from(is_in_vain);
        if is_in_vain || is_absent_person || self.in_match.is_some() {
            self.lateness.note_lapse(round);
        }
    }

    /// A person who runs out of time may just be slow, so that is a lapse only if they then leave.
    fn forfeit(&mut self, round: u32, ran_out: bool) {
        (self.streak, self.matches.forfeits) = (0, self.matches.forfeits + 1);
        if ran_out && self.seated.kind == Kind::Bot {
            self.lateness.note_lapse(round);
        }
    }

    fn extend_streak(&mut self) {
        self.streak = self.streak.saturating_add(1);
        self.lateness.note_streak(self.streak);
    }

    pub fn finish(&mut self, round: u32, play: ScoredRound, outcome: Outcome) {
        (self.play, self.counted) = (None, round);
        self.rounds += 1;
        if !play.abandoned {
            self.extend_streak();
        }
        self.wins += u64::from(outcome.verdict == Verdict::Win);
        if let Some(strategy) = solver::strategy(play.round.game()).filter(|_| !play.abandoned) {
            self.skill_sum += 100.0 * (1.0 - play.cost / strategy.worth);
        }
    }

    /// The `opponent` is `None` for the house.
    pub fn finish_match(
        &mut self,
        game: GameId,
        round: u32,
        it: SideStats,
        opponent: Option<SeatId>,
    ) {
        (self.counted, self.rounds) = (round, self.rounds + 1);
        self.wins += u64::from(it.won);
        match it.forfeit {
            Some(why) => self.forfeit(round, why == Forfeit::Time),
            None => self.extend_streak(),
        }
        if let Some(best) = solver::best_chance(game).filter(|_| it.forfeit.is_none()) {
            self.skill_sum += 100.0 * (1.0 - it.cost / best);
        }
        let (tally, opponent) = (&mut self.matches, number_of(opponent));
        (tally.moves, tally.time) = (tally.moves + it.moves, tally.time + it.time);
        tally.set_wins_over(opponent, tally.wins_over(opponent).saturating_add(it.won.into()));
    }

    /// Starts or stops counting the time that the table waits for it.
    pub fn set_awaited(&mut self, is_awaited: bool, now: Instant) {
        if is_awaited && self.in_match.is_none() {
            self.awaited_since.get_or_insert(now);
        } else if let Some(since) = self.awaited_since.take() {
            self.matches.time += now - since;
        }
    }

    /// That seat has been given to somebody else.
    pub fn forget_opponent(&mut self, id: SeatId) {
        self.matches.set_wins_over(number_of(Some(id)), 0);
    }

    /// After `finished` rounds of the table, and the present one too if this seat is through it.
    pub fn standing(&self, finished: u32, game: GameId) -> Standing {
        let all = u64::from(finished.max(self.counted));
        Standing {
            name: self.seated.name.clone(),
            kind: self.seated.kind,
            rounds: self.rounds,
            wins: self.wins,
            missed: all - self.rounds,
            skill: game.info().has_skill.then(|| self.skill_sum / all.max(1) as f64),
            matches: game.is_duel().then(|| self.matches.clone()),
        }
    }
}

fn number_of(id: Option<SeatId>) -> usize {
    id.map_or(MatchTally::HOUSE, |id| id + 1)
}
