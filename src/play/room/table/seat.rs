//! One seat: its own round and its tally.

use std::time::{Duration, Instant};

use super::lateness::Lateness;
use crate::engine::{Answer, Forfeit, Game, GameId, Outcome, Question, Step, Verdict, solver};
use crate::limits::ROUNDS_TO_BE_EXCUSED;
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
    pub lateness: Lateness,

    /// The standings leave it out: the admin has removed the player, or they left before the start.
    pub removed: bool,

    rounds: u64,
    pub wins: u64,
    skill_sum: f64,
    matches: MatchTally,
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
            lateness: Lateness::default(),
            matches: MatchTally { number: number_of(Some(id)), ..MatchTally::default() },
            removed: false,
            rounds: 0,
            wins: 0,
            skill_sum: 0.0,
            counted: 0,
            streak: 0,
        }
    }

    pub fn sit(&mut self, seated: SeatedPlayer) {
        self.presence = if seated.auto_ready { Presence::Ready } else { Presence::Expected };
        (self.seated, self.removed, self.streak) = (seated, false, 0);
        self.lateness.note_return();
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

    pub fn miss_question(&mut self) {
        self.timed_out = self.question().is_some();
        self.play = self.play.and_then(|play| play.abandon(self.may_be_excused()).leave());
        self.streak = 0;
    }

    pub fn finish(&mut self, round: u32, play: ScoredRound, outcome: Outcome) {
        (self.play, self.counted) = (None, round);
        self.rounds += 1;
        self.streak = self.streak.saturating_add((!play.abandoned).into());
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
        self.streak = if it.forfeit.is_some() { 0 } else { self.streak.saturating_add(1) };
        if let Some(best) = solver::best_chance(game).filter(|_| it.forfeit.is_none()) {
            self.skill_sum += 100.0 * (1.0 - it.cost / best);
        }
        let ran_out = it.forfeit == Some(Forfeit::Time);
        if self.seated.kind == Kind::Bot && (ran_out || it.was_played_out) {
            self.lateness.note_match(ran_out);
        }
        let (tally, opponent) = (&mut self.matches, number_of(opponent));
        (tally.moves, tally.time) = (tally.moves + it.moves, tally.time + it.time);
        tally.forfeits += u64::from(it.forfeit.is_some());
        tally.set_wins_over(opponent, tally.wins_over(opponent).saturating_add(it.won.into()));
    }

    /// The table has waited this long for the seat to ask for a round.
    pub fn note_wait(&mut self, time: Duration) {
        self.matches.time += time;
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
