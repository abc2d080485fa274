//! The arena's standings, and how sure they are.
//!
//! Every bot is measured against the same opponents, called the field. A bot that fails or falls
//! behind is left out of the field, so that its few or forfeited matches change no other's score.

use std::time::Duration;

use super::Arena;
use crate::play::bands::{FEWEST_MATCHES, bands};
use crate::play::versions::statistics::{Score, Z_95, Z_VERDICT};

/// Fewer matches than this give a score only if the run had no more to offer.
const FEWEST_FOR_A_SCORE: u64 = 100;
/// With this many for each opponent, a bot has kept up even with house bots that play far faster.
const PLENTY_FOR_EACH_OPPONENT: u64 = 500;

#[derive(Clone, Debug)]
pub struct Placing {
    pub number: usize,
    /// Its matches against all the opponents that played.
    pub total: Score,
    /// This is `None` if the bot has played too little.
    pub estimate: Option<Estimate>,
    pub band: Option<usize>,
    pub is_in_field: bool,
    /// It has played far fewer matches than the others.
    pub is_behind: bool,
    pub ms_per_move: Option<f64>,
}

#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    /// The mean of its shares of wins against each other bot of the field.
    pub score: f64,
    variance: f64,
}

impl Estimate {
    /// The ends of the score's 95% interval.
    pub fn interval(self) -> [f64; 2] {
        [-Z_95, Z_95].map(|z| (self.score + z * self.variance.sqrt()).clamp(0.0, 1.0))
    }
}

impl Placing {
    /// A bot that fell behind outranks only those whose score it has surely beaten.
    fn claim(&self) -> f64 {
        let claim = |it: Estimate| if self.is_behind { it.interval()[0] } else { it.score };
        self.estimate.map_or(-1.0, claim)
    }
}

impl Arena {
    /// `None` if the two have no match that counts.
    pub fn score(&self, own: usize, other: usize) -> Option<Score> {
        let counts = self.bots[own].has_played && self.bots[other].has_played;
        Some(self.pairs[own][other].score).filter(|it| counts && it.matches > 0)
    }

    /// Every bot's placing, best first.
    pub fn standings(&self) -> Vec<Placing> {
        let enough = self.enough_matches();
        let field = self.field(enough);
        let mut rows: Vec<_> =
            (0..self.bots.len()).map(|number| self.placing(number, &field, enough)).collect();
        rows.sort_by(|a, b| b.claim().total_cmp(&a.claim()));
        let bands = bands(
            &rows,
            |row| row.estimate.is_some() && !row.is_behind && row.total.matches >= FEWEST_MATCHES,
            |best, row| self.is_clearly_ahead(best, row, field.len()),
        );
        rows.into_iter().zip(bands).map(|(row, band)| Placing { band, ..row }).collect()
    }

    fn total(&self, number: usize) -> Score {
        let mut total = Score::default();
        (0..self.bots.len())
            .filter_map(|other| self.score(number, other))
            .for_each(|it| total.add(it));
        total
    }

    /// The matches that a bot needs to have kept up: half of the middle bot's, within bounds.
    fn enough_matches(&self) -> u64 {
        let counts = (0..self.bots.len()).map(|number| self.total(number).matches);
        let mut counts: Vec<_> = counts.filter(|count| *count > 0).collect();
        counts.sort_unstable();
        let [.., second_most, _] = counts[..] else { return 1 };
        let opponents = counts.len() as u64 - 1;
        let usual = counts[counts.len() / 2].div_ceil(2).min(opponents * PLENTY_FOR_EACH_OPPONENT);
        let fewest = FEWEST_FOR_A_SCORE.min(opponents * self.matches.div_ceil(2));
        // A field needs two bots, also after a run that was cut short.
        if fewest <= second_most { usual.max(fewest) } else { usual }
    }

    /// The bots that kept up and never failed. If there are not two, all that kept up are taken.
    fn field(&self, enough: u64) -> Vec<usize> {
        let kept_up = (0..self.bots.len()).filter(|number| self.total(*number).matches >= enough);
        let sound: Vec<_> =
            kept_up.clone().filter(|number| !self.bots[*number].has_failed()).collect();
        if sound.len() >= 2 { sound } else { kept_up.collect() }
    }

    fn placing(&self, number: usize, field: &[usize], enough: u64) -> Placing {
        let (bot, total) = (&self.bots[number], self.total(number));
        let time: Duration = self.pairs[number].iter().map(|pair| pair.time).sum();
        Placing {
            number,
            total,
            estimate: self.estimate(number, field),
            band: None,
            is_in_field: field.contains(&number),
            is_behind: total.matches < enough,
            ms_per_move: (bot.moves > 0).then(|| time.as_secs_f64() * 1e3 / bot.moves as f64),
        }
    }

    fn estimate(&self, number: usize, field: &[usize]) -> Option<Estimate> {
        let scores: Vec<_> = field.iter().filter_map(|other| self.score(number, *other)).collect();
        let mut shares: f64 = scores.iter().map(|it| it.share()).sum();
        let mut opponents = scores.len() as f64;
        if !field.contains(&number) {
            // Matches that are spread unevenly over the opponents count as fewer.
            let scarcity: f64 = scores.iter().map(|it| 1.0 / it.matches as f64).sum();
            let has_played_all = scores.iter().all(|it| it.matches == self.matches);
            let is_sure =
                has_played_all || opponents.powi(2) / scarcity >= FEWEST_FOR_A_SCORE as f64;
            if scores.len() < field.len() || !is_sure {
                return None;
            }
            // A bot of the field never meets itself. Taking one even opponent away from an
            // outsider gives two equal bots the same score, whichever of them is in the field.
            (shares, opponents) = (shares - 0.5, opponents - 1.0);
        }
        let variances: f64 = scores.iter().copied().map(variance_of_share).sum();
        (!scores.is_empty()).then(|| Estimate {
            score: (shares / opponents).clamp(0.0, 1.0),
            variance: variances / opponents.powi(2),
        })
    }

    fn is_clearly_ahead(&self, best: &Placing, row: &Placing, field_size: usize) -> bool {
        let (Some(upper), Some(lower)) = (best.estimate, row.estimate) else { return false };
        // If each counts for the other, luck in their matches raises one as it lowers the other.
        let mutual =
            self.score(best.number, row.number).filter(|_| best.is_in_field && row.is_in_field);
        let shared = mutual.map_or(0.0, variance_of_share) / (field_size as f64 - 1.0).powi(2);
        // Some of a class's many gaps are bound to look large, so a band takes a verdict's proof.
        upper.score - lower.score
            > Z_VERDICT * (upper.variance + lower.variance + 2.0 * shared).sqrt()
    }
}

fn variance_of_share(score: Score) -> f64 {
    score.variance() / score.matches as f64
}
