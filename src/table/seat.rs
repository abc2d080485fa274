//! One seat: its own round, its tally, and what it has yet to be told.

use super::news::{Cursor, Log, Note};
use super::standings::Standing;
use crate::game::{Answer, Game, Outcome, Question, Step, Verdict};
use crate::leaderboard::{Kind, PlayerRef, ScoredRound};
use crate::name::Name;
use crate::solver;

/// Who takes a seat. The seat belongs to the player and kind.
#[derive(Clone, Debug)]
pub struct Occupant {
    pub player: PlayerRef,
    pub name: Name,
    pub kind: Kind,
    /// A bot asks for each round, and hears nothing but replies. A person is dealt in and told all.
    pub bot_voice: bool,
}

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
    /// A bot's request has had no reply yet.
    pub asked: bool,
    /// A bot timed out, and the round's lines wait for its next request.
    pub holding: bool,
    /// The host has removed the player, so the standings leave the seat out.
    pub removed: bool,
    /// Each note with the amount of news that came before it. At most one round's worth, since a
    /// seat that is not read misses its next question.
    mail: Vec<(Cursor, Note)>,
    pub cursor: Cursor,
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
            asked: false,
            holding: false,
            removed: false,
            mail: Vec::new(),
            cursor: 0,
            rounds: 0,
            wins: 0,
            skill_sum: 0.0,
            counted: 0,
        }
    }

    pub fn sit(&mut self, occupant: Occupant, news: &Log) {
        self.presence = if occupant.bot_voice { Presence::Expected } else { Presence::Ready };
        (self.occupant, self.cursor) = (occupant, news.end);
        (self.asked, self.holding) = (false, false);
        self.mail.clear();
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

    pub fn tell(&mut self, note: Note, news: &Log) {
        // A question that the round has moved past must not end a bot's reply.
        self.mail.pop_if(|(_, last)| self.occupant.bot_voice && matches!(last, Note::Ask(_)));
        self.mail.push((news.end, note));
    }

    pub fn miss_question(&mut self, news: &Log) {
        // A bot that never fetched the question is still owed a reply, so nothing need be held.
        self.holding = self.occupant.bot_voice && !self.asked;
        self.tell(Note::Timeout, news);
    }

    /// Whether [`take_mail`](Self::take_mail) has anything of the seat's own to give.
    pub fn has_mail(&self) -> bool {
        match self.mail.last() {
            Some((_, last)) => !self.occupant.bot_voice || self.asked && last.is_final(),
            None => false,
        }
    }

    /// For a bot, one whole reply or nothing. For a person, their notes among the news.
    pub fn take_mail(&mut self, news: &Log) -> Vec<Note> {
        if self.occupant.bot_voice {
            if !self.has_mail() {
                return Vec::new();
            }
            self.asked = false;
            return self.mail.drain(..).map(|(_, note)| note).collect();
        }
        let mut notes = Vec::new();
        for (before, note) in self.mail.drain(..) {
            // The news just before a seat's own draw is that same draw, for onlookers.
            let own_draw = matches!(note, Note::Event(_)) && self.presence != Presence::Gone;
            notes.extend(news.read(&mut self.cursor, before - Cursor::from(own_draw)));
            self.cursor = self.cursor.max(before);
            notes.push(note);
        }
        notes.extend(news.read(&mut self.cursor, news.end));
        notes
    }

    pub fn count(&mut self, round: u32, play: ScoredRound, outcome: Outcome) {
        self.counted = round;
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
