//! All that is told about one version of a record, for every voice and for the JSON API.

use serde::Serialize;

use super::comparison::{Comparison, Focus};
use super::statistics::{Change, Performance, Score, Verdict};
use super::tally::{OWN_VERSION, PLAYERS, Reviewed};
use super::{Label, Tally, verdict};
use crate::engine::{Findings, GameId, HouseBot};
use crate::play::exam::KeptExam;
use crate::player::Kind;

const AGAINST_A_LEARNER: &str = "It reads any fixed rule, so leave some of your choices to chance.";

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
    /// The default is the newest older one that has played enough against the same opponent.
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
    /// This is the best of the other versions, against the opponent that was just played.
    pub best: Option<Label>,
    /// The advice and the tables are about this one.
    pub opponent: &'static str,
    /// How it stands to the earlier version, against whom it has just played.
    pub outcome: Option<Verdict>,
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
        let focus = Focus::of(tally);
        let compared = |(other, earlier): &(Label, Tally)| {
            Comparison::of(game, [earlier, tally], &focus.house).filter(|_| other != label)
        };
        let rivals = tallies.iter().enumerate().filter_map(|(place, version)| {
            Some((place, &version.0, compared(version).filter(|it| it.is_enough)?))
        });
        let mut rivals: Vec<_> = rivals.collect();
        let earlier = match &asked.earlier {
            Some(asked) => Some(find(asked)?).filter(|place| *place != at),
            None => rivals.iter().map(|(place, ..)| *place).find(|place| *place > at),
        };
        let earlier = earlier.map(|place| &tallies[place]);
        // Only gains over the same opponents, and by the same measure, can be ranked.
        rivals.retain(|(.., it)| it.opponents == focus.house);
        let measure = rivals.first().map(|(.., it)| it.change.measure);
        rivals.retain(|(.., it)| Some(it.change.measure) == measure);
        // The best is the one that is surest to be good, so that a lucky few matches do not win.
        let best = rivals.iter().min_by(|a, b| a.2.change.high.total_cmp(&b.2.change.high));
        let change = |bot: HouseBot| {
            let Comparison { change, .. } = Comparison::of(game, [&earlier?.1, tally], &[bot])?;
            Some(ChangeAgainst { opponent: bot.name(), change })
        };
        let steps: Vec<_> = game.house_bots().map(|bot| Step::of(bot, tallies)).collect();
        let comparison = earlier.and_then(compared);
        let earlier = earlier.map(|(version, _)| version);
        let lead = match earlier.zip(comparison.as_ref()) {
            Some((earlier, comparison)) => verdict::comparison([earlier, label], comparison),
            None => verdict::standing((label, tally), &focus, earlier, at + 1 < tallies.len()),
        };
        let (of_duel, head_to_head) = verdict::head_to_head(label, tally).unzip();
        let mut sentences = [
            Some(lead),
            best.and_then(|(_, best, it)| verdict::beside_the_best(best, it.change, earlier)),
            verdict::step(tally, &focus, &steps),
            verdict::unsure_lead(tally, &focus).filter(|_| comparison.is_some()),
            head_to_head,
        ];
        let mut outcome = comparison.map(|it| it.change.verdict);
        if of_duel.is_some() && tally.against.last().is_some_and(|it| it.0.starts_with(OWN_VERSION))
        {
            sentences.rotate_right(1);
            outcome = of_duel;
        }
        Ok(Self {
            game,
            label: label.clone(),
            earlier: earlier.cloned(),
            best: best.map(|(_, best, _)| (*best).clone()),
            opponent: focus.opponent,
            outcome,
            versions: tallies.iter().map(|(label, tally)| Version::of(label, tally)).collect(),
            changes: game.house_bots().filter_map(change).collect(),
            steps,
            exams: exams.clone(),
            verdict: sentences.into_iter().flatten().collect::<Vec<_>>().join(" "),
            findings: findings(game, tally, focus.opponent),
        })
    }

    /// The one that the report is on.
    pub fn version(&self) -> &Version {
        self.versions.iter().find(|it| it.label == self.label).expect("a report has its version")
    }

    /// Whether the edit helped, how the version stands, which exam counts, and what to try next.
    pub fn sentences(&self) -> impl Iterator<Item = String> {
        let ladder = self.version().ladder.and_then(verdict::performance);
        let skill = self.findings.skill.map(|it| {
            format!("Your skill over all of these matches is {it:.2}, where 100 is best play.")
        });
        let exam = self.exams.first().map(KeptExam::in_words);
        let first = [Some(self.verdict.clone()), ladder, skill, exam].into_iter().flatten();
        first.chain(self.findings.advice.iter().cloned())
    }

    /// This stands above the tables, if there are any.
    pub fn heading_of_tables(&self) -> Option<String> {
        let whose = if self.opponent == PLAYERS {
            "other players play".into()
        } else {
            format!("{} plays", self.opponent)
        };
        (!self.findings.tables.is_empty()).then(|| format!("How {whose}"))
    }
}

impl Step {
    fn of(bot: HouseBot, tallies: &[(Label, Tally)]) -> Self {
        let beaten_by = tallies.iter().find(|(_, tally)| tally.has_beaten(bot.name()));
        Self { opponent: bot.name(), beaten_by: beaten_by.map(|(version, _)| version.clone()) }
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

/// The losses and the skill are of all matches. The rest is about one opponent, unless the duel is
/// solved, since a mistake is then one against anybody.
fn findings(game: GameId, tally: &Tally, opponent: &str) -> Findings {
    let review =
        |it: &Reviewed| game.first_position()?.findings(&it.counts, it.matches, it.played_out);
    let mut all = Reviewed::default();
    tally.reviews.values().for_each(|it| all.add(it));
    let of_all = review(&all).unwrap_or_default();
    let (losses, skill) = (of_all.losses.clone(), of_all.skill);
    let Findings { mut advice, tables, ceiling, .. } = match skill {
        Some(_) => of_all,
        None => tally.reviews.get(opponent).and_then(review).unwrap_or_default(),
    };
    if opponent == HouseBot::Sleuth.name() {
        // It would learn the mended habit as it did the old one.
        advice = tally.find.iter().map(|find| format!("{find} {AGAINST_A_LEARNER}")).collect();
    }
    if let Some((share, words)) = ceiling
        && opponent == HouseBot::Shark.name()
        && tally.score_against(opponent).is_some_and(|it| it.interval()[0] > share)
    {
        advice = (!tally.has_beaten(opponent)).then(|| words.to_owned()).into_iter().collect();
    }
    advice.splice(..0, verdict::forfeits(tally));
    Findings { losses, skill, advice, tables, ceiling }
}
