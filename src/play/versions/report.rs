//! All that is told about one version of a record, for every voice and for the JSON API.

use serde::Serialize;

use super::statistics::{Change, Performance, Score, Verdict};
use super::tally::PLAYERS;
use super::{Label, Tally, verdict};
use crate::engine::{Findings, GameId, HouseBot, Position};
use crate::play::exam::KeptExam;
use crate::player::Kind;

/// What the store knows of one record in one duel. Both lists have the newest first.
#[derive(Clone, Debug)]
pub struct History {
    pub kind: Kind,
    pub game: GameId,
    pub tallies: Vec<(Label, Tally)>,
    pub exams: Vec<KeptExam>,
}

/// Which version a report is on, and which it is compared with.
#[derive(Clone, Debug, Default)]
pub struct Asked {
    /// The default is the version that played last.
    pub label: Option<Label>,
    /// By default the one before it.
    pub earlier: Option<Label>,
}

/// Why there is no report.
#[derive(Debug)]
pub enum Missing {
    Matches,
    Version(Label),
}

#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub game: GameId,
    pub label: Label,
    pub earlier: Option<Label>,
    /// Every version of the record, newest first.
    pub versions: Vec<Version>,
    pub changes: Vec<ChangeAgainst>,
    /// The house bots, weakest first.
    pub steps: Vec<Step>,
    /// These are the record's exams of this season, newest first.
    pub exams: Vec<KeptExam>,
    /// Whether the edit helped, in a sentence or two.
    pub verdict: String,
    #[serde(flatten)]
    pub findings: Findings,
}

#[derive(Clone, Debug, Serialize)]
pub struct Version {
    pub label: Label,
    #[serde(flatten)]
    pub score: Score,
    pub unix_time: u64,
    pub ladder: Option<Performance>,
    pub against: Vec<Against>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Against {
    pub opponent: String,
    #[serde(flatten)]
    pub score: Score,
    pub low: f64,
    pub high: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct ChangeAgainst {
    pub opponent: &'static str,
    #[serde(flatten)]
    pub change: Change,
}

#[derive(Clone, Debug, Serialize)]
pub struct Step {
    pub opponent: &'static str,
    /// The newest version that has surely beaten it.
    pub beaten_by: Option<Label>,
}

impl Report {
    pub fn of(history: &History, asked: &Asked) -> Result<Self, Missing> {
        let &History { game, ref tallies, ref exams, .. } = history;
        let find = |label: &Label| {
            let at = tallies.iter().position(|(version, _)| *version == *label);
            at.ok_or_else(|| Missing::Version(label.clone()))
        };
        let at = asked.label.as_ref().map_or(Ok(0), find)?;
        let (label, tally) = tallies.get(at).ok_or(Missing::Matches)?;
        let earlier = tallies.get(asked.earlier.as_ref().map_or(Ok(at + 1), find)?);
        let earlier = earlier.filter(|(version, _)| *version != *label);
        let pair = |bot: HouseBot| {
            let name = bot.name();
            Some((name, [earlier?.1.score_against(name)?, tally.score_against(name)?]))
        };
        let pairs: Vec<_> = HouseBot::ALL.into_iter().filter_map(pair).collect();
        let change = |&(opponent, pair): &(&'static str, _)| {
            Some(ChangeAgainst { opponent, change: Change::of(&[pair])? })
        };
        let step = |bot: HouseBot| {
            let has_beaten = |it: &Tally| {
                it.score_against(bot.name()).is_some_and(|it| it.verdict() == Verdict::Better)
            };
            let beaten_by = tallies
                .iter()
                .find(|(_, tally)| has_beaten(tally))
                .map(|(version, _)| version.clone());
            Step { opponent: bot.name(), beaten_by }
        };
        let earlier = earlier.map(|(version, _)| version.clone());
        let mut words = verdict::words((label, tally), earlier.as_ref(), &pairs);
        let learner = verdict::against_the_learner(tally).filter(|_| !pairs.is_empty());
        let more = [learner, verdict::head_to_head(label, tally)].into_iter().flatten();
        words.extend(more.map(|it| format!(" {it}")));
        Ok(Self {
            game,
            label: label.clone(),
            versions: tallies.iter().map(|(label, tally)| Version::of(label, tally)).collect(),
            changes: pairs.iter().filter_map(change).collect(),
            steps: game.house_bots().map(step).collect(),
            exams: exams.clone(),
            verdict: words,
            findings: findings(game, tally),
            earlier,
        })
    }

    /// The one that the report is on.
    pub fn version(&self) -> &Version {
        self.versions.iter().find(|it| it.label == self.label).expect("a report has its version")
    }

    /// Whether the edit helped, how the version stands, what to try next, and which exam counts.
    pub fn sentences(&self) -> impl Iterator<Item = String> {
        let ladder = self.version().ladder.and_then(verdict::performance);
        let skill = self
            .findings
            .skill
            .map(|it| format!("Your skill in these matches is {it:.2}, where 100 is best play."));
        let first = [Some(self.verdict.clone()), ladder, skill].into_iter().flatten();
        let exam = self.exams.first().map(KeptExam::in_words);
        first.chain(self.findings.advice.iter().cloned()).chain(exam)
    }
}

impl Version {
    fn of(label: &Label, tally: &Tally) -> Self {
        let against = tally.against.iter().rev().map(|(opponent, score)| {
            let [low, high] = score.interval();
            Against { opponent: opponent.clone(), score: *score, low, high }
        });
        let mut against: Vec<_> = against.collect();
        against.sort_by_key(|it| {
            let house = HouseBot::parse(&it.opponent).map(|bot| bot as usize);
            (house.is_none(), house, it.opponent == PLAYERS)
        });
        let ladder = Performance::of(&tally.ladder, tally.ladder_wins);
        Self {
            label: label.clone(),
            score: tally.all,
            unix_time: tally.ended / 1_000_000,
            ladder,
            against,
        }
    }
}

fn findings(game: GameId, tally: &Tally) -> Findings {
    let review =
        |start: Position| start.findings(&tally.play, tally.all.matches, tally.played_out());
    let mut findings = game.first_position().and_then(review).unwrap_or_default();
    findings.advice.splice(..0, verdict::forfeits(tally));
    findings.advice.extend(tally.find.clone());
    findings
}
