//! One seat: its own round and its tally.

use std::time::Instant;

use crate::game::{Answer, Game, Outcome, Question, Step, Verdict};
use crate::leaderboard::ScoredRound;
use crate::limits::ROUNDS_TO_BE_EXCUSED;
use crate::room::{Occupant, Standing};

use crate::solver;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    /// The table waits for it to ask for a round.
    Expected,
    Ready,
    /// A bot has missed the clock. The rounds after that one wait for it, but only so long.
    Late {
        missed_round: u32,
        until: Instant,
    },
    /// It missed something, so the table does not wait for it until it is back.
    Away,
    Gone,
}

#[derive(Clone, Debug)]
pub struct Seat {
    pub occupant: Occupant,
    pub presence: Presence,
    pub play: Option<ScoredRound>,
    /// The answer to the table's open question, which stays secret until that closes.
    pub choice: Option<Answer>,

    /// The standings leave it out: the admin has removed the player, or they left before the start.
    pub removed: bool,

    rounds: u64,
    wins: u64,
    skill_sum: f64,
    /// The number of the last round in the tally.
    counted: u32,
    /// Rounds finished since it sat down or last missed a question.
    streak: u8,
}

impl Seat {
    pub fn new(occupant: Occupant) -> Self {
        Self {
            occupant,
            presence: Presence::Gone,
            play: None,
            choice: None,

            removed: false,

            rounds: 0,
            wins: 0,
            skill_sum: 0.0,
            counted: 0,
            streak: 0,
        }
    }

    pub fn sit(&mut self, occupant: Occupant) {
        self.presence = if occupant.auto_ready { Presence::Ready } else { Presence::Expected };
        (self.occupant, self.removed, self.streak) = (occupant, false, 0);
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

    pub fn is_spare(&self) -> bool {
        self.presence == Presence::Gone && (self.rounds == 0 || self.removed)
    }

    pub fn may_be_excused(&self) -> bool {
        self.streak >= ROUNDS_TO_BE_EXCUSED
    }

    pub fn miss_question(&mut self) {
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

    /// After `finished` rounds of the table, and the present one too if this seat is through it.
    pub fn standing(&self, finished: u32) -> Standing {
        let all = u64::from(finished.max(self.counted));
        Standing {
            name: self.occupant.name.clone(),
            kind: self.occupant.kind,
            rounds: self.rounds,
            wins: self.wins,
            missed: all - self.rounds,
            skill: self.skill_sum / all.max(1) as f64,
        }
    }
}
