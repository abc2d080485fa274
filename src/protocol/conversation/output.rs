//! The output of a conversation, and the results that must be stored before it is sent.

use super::Conversation;
use crate::engine::GameId;
use crate::play::exam::Exam;
use crate::play::leaderboard::Record;
use crate::play::room::{MatchNote, MatchResult};
use crate::play::versions::Label;
use crate::protocol::progress::Progress;
use crate::protocol::{ByeReason, Message};

/// What the conversation has played by itself and put in its output, but is not stored yet.
#[derive(Debug, Default)]
pub struct Unstored {
    pub rounds: Vec<(GameId, Record)>,
    /// Each match has the version that it counts for.
    pub practice_matches: Vec<(MatchResult, Label)>,
    pub exams: Vec<Exam>,
    /// From this byte on, the output tells of a round or an exam, which it may not unless they are stored.
    required_from: Option<usize>,
    /// The result of each practice match starts at one of these bytes.
    results_at: Vec<usize>,
}

impl Unstored {
    /// Adds a ranked round that the output tells of from byte `told_at` on.
    pub(super) fn add_round(&mut self, game: GameId, record: Record, told_at: usize) {
        self.required_from.get_or_insert(told_at);
        match self.rounds.last_mut() {
            Some((last, sum)) if *last == game => sum.add(&record),
            _ => self.rounds.push((game, record)),
        }
    }

    /// Adds an exam whose last match the output tells of from byte `told_at` on.
    pub(super) fn add_exam(&mut self, exam: Exam, told_at: usize) {
        self.required_from.get_or_insert(told_at);
        self.exams.push(exam);
    }

    /// Notes where the newest practice match has its result, if that is not known yet.
    pub(super) fn note_result_at(&mut self, byte: usize) {
        self.results_at.resize(self.practice_matches.len(), byte);
    }
}

impl Conversation {
    /// Takes what must be stored before the output is sent, if there is anything.
    pub fn take_unstored(&mut self) -> Option<Unstored> {
        let Unstored { required_from, practice_matches, .. } = &self.unstored;
        let is_empty = required_from.is_none() && practice_matches.is_empty();
        (!is_empty).then(|| std::mem::take(&mut self.unstored))
    }

    /// Makes the output true after the store has refused these results. Practice goes on with a
    /// warning. A ranked round or an exam's end is cut from the output with all that follows, which
    /// ends the connection.
    pub fn retract(&mut self, refused: Unstored) -> Result<(), ByeReason> {
        self.out.bytes.truncate(refused.required_from.unwrap_or(usize::MAX));
        let end = self.out.bytes.len();
        for result_at in refused.results_at.into_iter().rev().filter(|byte| *byte < end) {
            let rest = self.out.bytes.split_off(result_at);
            self.out.say(&Message::Match(MatchNote::Unkept, self.opponent()));
            self.out.bytes.extend(rest);
        }
        if refused.required_from.is_none() { Ok(()) } else { Err(ByeReason::Storage) }
    }

    pub fn output_bytes(&self) -> usize {
        self.out.bytes.len()
    }

    pub fn take_output(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.out.bytes)
    }

    /// Takes the errors and results that the client was told of since the last call.
    pub fn take_progress(&mut self) -> Progress {
        self.out.progress.take()
    }
}
