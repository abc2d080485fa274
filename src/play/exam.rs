//! An exam: a fixed set of matches against the house, which gives a score only once all have ended.
//!
//! A version's report cannot serve as a mark, since a bot could leave its losing lanes open and hang up.

use std::collections::BTreeMap;

use serde::Serialize;

use super::room::SideStats;
use super::versions::Label;
use super::versions::statistics::Score;
use crate::engine::{GameId, HouseBot, Side, solver};
use crate::text::grouped;

/// With these, luck moves a score by about 1.2 points. Each house bot gets as many on each side.
pub const EXAM_MATCHES: u64 = 6000;

/// A finished exam.
#[derive(Clone, Debug, PartialEq)]
pub struct Exam {
    pub game: GameId,
    pub label: Label,
    pub score: Score,
    /// It is 100 for best play. Only a duel that is solved has it.
    pub skill: Option<f64>,
}

/// An exam as the store has it.
#[derive(Clone, Debug, PartialEq)]
pub struct KeptExam {
    pub exam: Exam,
    pub unix_time: u64,
}

impl KeptExam {
    pub fn in_words(&self) -> String {
        let Exam { label, score, skill, .. } = &self.exam;
        let (share, [low, high]) = (100.0 * score.share(), score.interval().map(|it| 100.0 * it));
        let skill = skill.map(|it| format!(" Its skill was {it:.2}.")).unwrap_or_default();
        format!(
            "The exam that counts is that of {}. It won {share:.1}% of {} matches, and its true \
             share is likely {low:.1}% to {high:.1}%.{skill}",
            label.in_words(),
            grouped(score.matches),
        )
    }
}

impl Serialize for KeptExam {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { exam: Exam { game, label, score, skill }, unix_time } = self;
        let [low, high] = score.interval();
        let fields = serde_json::json!({
            "label": label, "game": game, "matches": score.matches, "wins": score.wins,
            "score": score.share(), "low": low, "high": high, "unix_time": unix_time, "skill": skill,
        });
        fields.serialize(serializer)
    }
}

/// The exams that one connection is sitting or has finished, at most one in each duel.
#[derive(Debug, Default)]
pub struct Sittings {
    by_game: BTreeMap<GameId, Sitting>,
    /// This rises whenever they are abandoned, so that their open matches count for no later exam.
    number: u64,
}

#[derive(Debug, Default)]
struct Sitting {
    begun: u64,
    ended: Score,
    /// The bot has given up this much chance to win, over all the matches that have ended.
    cost: f64,
}

/// One match's place in an exam.
#[derive(Clone, Copy, Debug)]
pub struct ExamMatch {
    game: GameId,
    sitting: u64,
    pub opponent: HouseBot,
    /// The bot that sits the exam plays on this side.
    pub side: Side,
}

impl Sittings {
    /// This stays true once the exam is finished, or a request that was sent ahead would begin another.
    pub fn have_all_begun(&self, game: GameId) -> bool {
        self.by_game.get(&game).is_some_and(|sitting| sitting.begun == EXAM_MATCHES)
    }

    /// Gives the next match, unless [all have begun](Self::have_all_begun).
    pub fn begin_match(&mut self, game: GameId) -> Option<ExamMatch> {
        if self.have_all_begun(game) {
            return None;
        }
        let sitting = self.by_game.entry(game).or_default();
        let (at, bots) = (sitting.begun as usize, HouseBot::ALL.len());
        sitting.begun += 1;
        let (opponent, side) = (HouseBot::ALL[at % bots], Side::BOTH[at / bots % 2]);
        Some(ExamMatch { game, sitting: self.number, opponent, side })
    }

    /// Counts a match that has ended, and gives the exam if that was its last.
    pub fn end_match(
        &mut self,
        ExamMatch { game, sitting, side, .. }: ExamMatch,
        stats: &[SideStats; 2],
        label: &Label,
    ) -> Option<Exam> {
        let own = self.by_game.get_mut(&game).filter(|_| sitting == self.number)?;
        let SideStats { won, cost, .. } = stats[side as usize];
        own.ended.add(Score { matches: 1, wins: won.into() });
        own.cost += cost;
        let skill = |best_chance: f64| 100.0 * (1.0 - own.cost / EXAM_MATCHES as f64 / best_chance);
        (own.ended.matches == EXAM_MATCHES).then(|| Exam {
            game,
            label: label.clone(),
            score: own.ended,
            skill: solver::best_chance(game).map(|it| skill(it).max(0.0)),
        })
    }

    pub fn abandon(&mut self) {
        self.by_game.clear();
        self.number += 1;
    }
}
