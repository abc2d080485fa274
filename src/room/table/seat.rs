//! One seat: its own round and its tally.

use crate::game::{Answer, Game, Outcome, Question, Step, Verdict};
use crate::leaderboard::ScoredRound;
use crate::room::{Occupant, Standing};

use crate::solver;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    /// The table waits for it to ask for a round.
    Expected,
    Ready,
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

    /// The admin has removed the player, so the standings leave the seat out.
    pub removed: bool,

    rounds: u64,
    wins: u64,
    skill_sum: f64,
    /// The number of the last round in the tally.
    counted: u32,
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
        }
    }

    pub fn sit(&mut self, occupant: Occupant) {
        self.presence = if occupant.auto_ready { Presence::Ready } else { Presence::Expected };
        self.occupant = occupant;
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

    pub fn finish(&mut self, round: u32, play: ScoredRound, outcome: Outcome) {
        (self.play, self.counted) = (None, round);
        self.rounds += 1;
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
