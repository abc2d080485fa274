//! What wins and losses say about a player, and how surely.

use std::f64::consts::LN_10;

use serde::{Deserialize, Serialize};

use crate::engine::{Costs, Counts};

/// Standard errors to each side of a 95% interval.
pub const Z_95: f64 = 1.959_963_984_540_054;
/// A verdict takes this many standard errors, since people look again until they like what they see.
pub const Z_VERDICT: f64 = 3.0;
/// A true gain of this many standard errors gets its verdict five times in six.
const Z_SETTLED: f64 = 4.0;
/// With fewer wins or fewer losses, a share's own variance would make it look surer than it is.
const FEWEST_OF_EACH: f64 = 5.0;
/// A mistake seldom gives up more of the chance to win than this.
const LARGE_MISTAKE: f64 = 0.1;
pub const RATING_STEP: i32 = 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Score {
    pub matches: u64,
    pub wins: u64,
}

impl Score {
    pub fn add(&mut self, other: Self) {
        self.matches = self.matches.saturating_add(other.matches);
        self.wins = self.wins.saturating_add(other.wins);
    }

    pub fn share(self) -> f64 {
        self.wins as f64 / self.matches as f64
    }

    /// The ends of the 95% Wilson interval of the share.
    pub fn interval(self) -> [f64; 2] {
        self.wilson(Z_95)
    }

    /// How it compares with its opponent.
    pub fn verdict(self) -> Verdict {
        Verdict::of(self.wilson(Z_VERDICT).map(|it| it - 0.5))
    }

    fn wilson(self, z: f64) -> [f64; 2] {
        let (wins, matches) = (self.wins as f64, self.matches as f64);
        let spread = z * (wins * (matches - wins) / matches + z * z / 4.0).sqrt();
        [-spread, spread].map(|it| ((wins + z * z / 2.0 + it) / (matches + z * z)).clamp(0.0, 1.0))
    }

    /// Gives the variance of one match's result.
    pub fn variance(self) -> f64 {
        let least = (FEWEST_OF_EACH / self.matches as f64).min(0.5);
        let share = self.share().clamp(least, 1.0 - least);
        share * (1.0 - share)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Better,
    Worse,
    Unclear,
}

impl Verdict {
    fn of([low, high]: [f64; 2]) -> Self {
        match (low > 0.0, high < 0.0) {
            (true, _) => Self::Better,
            (_, true) => Self::Worse,
            _ => Self::Unclear,
        }
    }

    pub fn word(self) -> &'static str {
        ["better", "worse", "unclear"][self as usize]
    }
}

/// What versions are compared by. Either way, a gain is in the chance to win a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Measure {
    Wins,
    /// This is the chance to win that its mistakes gave up, in which there is little luck.
    Skill,
}

impl Measure {
    pub fn word(self) -> &'static str {
        ["wins", "skill"][self as usize]
    }

    /// What an unclear gain is taken to be. A smaller one is not worth the matches that it would take
    /// to find, and a larger one is mostly luck.
    pub fn likely_gain(self, gain: f64) -> f64 {
        let [least, most] = [[0.02, 0.05], [0.0005, 0.005]][self as usize];
        gain.abs().clamp(least, most)
    }
}

/// How a version has done in some matches. A higher mean is better.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub matches: u64,
    pub mean: f64,
    /// This is of one match.
    variance: f64,
}

impl From<Score> for Sample {
    fn from(score: Score) -> Self {
        Self { matches: score.matches, mean: score.share(), variance: score.variance() }
    }
}

impl From<Costs> for Sample {
    fn from(Costs { matches, sum, squares }: Costs) -> Self {
        let (count, mean) = (matches as f64, sum / matches as f64);
        // A few matches may lack the rare large mistake, so one is supposed.
        let variance = (squares + LARGE_MISTAKE.powi(2)) / count - mean * mean;
        Self { matches, mean: -mean, variance }
    }
}

/// How much likelier a later version is to win than an earlier one.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Change {
    pub measure: Measure,
    /// These are the earlier and the later mean, each with the weights that the gain has.
    #[serde(skip)]
    pub means: [f64; 2],
    pub gain: f64,
    pub low: f64,
    pub high: f64,
    pub verdict: Verdict,
    /// About how many more matches of the earlier and of the later would settle an unclear verdict.
    pub more_matches: [u64; 2],
}

impl Change {
    /// Each pair has the earlier and the later sample under the same conditions, and weighs by the
    /// matches that both have there. `None` if there is none.
    pub fn of(measure: Measure, pairs: &[[Sample; 2]]) -> Option<Self> {
        let weight = |[a, b]: &[Sample; 2]| 1.0 / (1.0 / a.matches as f64 + 1.0 / b.matches as f64);
        let total = pairs.iter().map(weight).reduce(|a, b| a + b)?;
        let (mut means, mut variances, mut matches) = ([0.0; 2], [0.0; 2], [0.0; 2]);
        for pair in pairs {
            let part = weight(pair) / total;
            for (at, sample) in pair.iter().enumerate() {
                means[at] += part * sample.mean;
                variances[at] += part * part * sample.variance / sample.matches as f64;
                matches[at] += sample.matches as f64;
            }
        }
        let gain = means[1] - means[0];
        let margin = Z_VERDICT * (variances[0] + variances[1]).sqrt();
        let (low, high) = ((gain - margin).max(-1.0), (gain + margin).min(1.0));
        let verdict = Verdict::of([low, high]);
        let allowed = (measure.likely_gain(gain) / Z_SETTLED).powi(2);
        let more_matches = [0, 1].map(|at| {
            // Each version may have half of the variance, or all that the other does not need.
            let own = (allowed / 2.0).max(allowed - variances[1 - at]);
            let more = matches[at] * (variances[at] / own - 1.0);
            if verdict == Verdict::Unclear { rounded_up(more) } else { 0 }
        });
        Some(Self { measure, means, gain, low, high, verdict, more_matches })
    }
}

/// Rounds up to two significant digits. Zero stays zero.
fn rounded_up(number: f64) -> u64 {
    let number = number.ceil() as u64;
    number.next_multiple_of(10_u64.pow(number.checked_ilog10().unwrap_or(0).saturating_sub(1)))
}

/// The rating that some matches on the ladder have earned by themselves, with its 95% interval.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Performance {
    pub matches: u64,
    pub rating: i32,
    pub low: i32,
    pub high: i32,
}

impl Performance {
    /// `opponents` counts the matches by the opponent's rating, in steps of [`RATING_STEP`].
    pub fn of(opponents: &Counts, wins: u64) -> Option<Self> {
        const PER_POINT: f64 = LN_10 / 400.0;
        let matches = opponents.iter().map(|(_, matches)| matches).reduce(u64::saturating_add)?;
        let expected_wins = |rating: f64| -> f64 {
            let each = opponents.iter().map(|(step, matches)| {
                let lead = rating - f64::from(i32::from(step) * RATING_STEP);
                matches as f64 / (1.0 + (-PER_POINT * lead).exp())
            });
            each.sum()
        };
        let rating_at = |share: f64| {
            let (mut low, mut high) = (0.0, 4000.0);
            while high - low > 0.1 {
                let middle = (low + high) / 2.0;
                let is_low = expected_wins(middle) < share * matches as f64;
                *(if is_low { &mut low } else { &mut high }) = middle;
            }
            high.round() as i32
        };
        let [low, high] = Score { matches, wins }.interval().map(rating_at);
        // Half a win and half a loss keep the rating of an unbeaten version finite.
        let rating = rating_at((wins as f64 + 0.5) / (matches as f64 + 1.0));
        Some(Self { matches, rating, low, high })
    }
}
