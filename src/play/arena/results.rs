//! The arena's standings, and how sure they are.

use super::Arena;
use crate::play::versions::statistics::{Score, Z_95, Z_VERDICT};

#[derive(Clone, Debug)]
pub struct Placing {
    pub number: usize,
    /// Against the opponents that played.
    pub total: Score,
    /// `None` if it has played none of them.
    pub estimate: Option<Estimate>,
    pub ms_per_move: Option<f64>,
}

#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    /// The mean of its shares of wins against each opponent.
    pub score: f64,
    /// From 1.
    pub band: usize,
    variance: f64,
    opponents: f64,
}

impl Estimate {
    /// The ends of the score's 95% interval.
    pub fn interval(self) -> [f64; 2] {
        [-Z_95, Z_95].map(|z| (self.score + z * self.variance.sqrt()).clamp(0.0, 1.0))
    }
}

impl Arena {
    /// `None` if the two have no match that counts.
    pub fn score(&self, own: usize, other: usize) -> Option<Score> {
        let counts = self.bots[own].has_played && self.bots[other].has_played;
        Some(self.pairs[own][other].score).filter(|it| counts && it.matches > 0)
    }

    /// Best first.
    pub fn standings(&self) -> Vec<Placing> {
        let mut rows: Vec<_> = (0..self.bots.len()).map(|it| self.placing(it)).collect();
        let score = |row: &Placing| row.estimate.map_or(-1.0, |it| it.score);
        rows.sort_by(|a, b| score(b).total_cmp(&score(a)));
        let mut above: Option<(usize, Estimate)> = None;
        for Placing { number, estimate, .. } in &mut rows {
            let Some(own) = estimate else { break };
            if let Some((other_number, other)) = above {
                // Luck in their own matches raises one score as it lowers the other.
                let mutual = self.score(*number, other_number).map_or(0.0, variance_of_share);
                let variance = own.variance
                    + other.variance
                    + 2.0 * mutual / (own.opponents * other.opponents);
                // Some of a class's many gaps are bound to look large, so a band takes a verdict's proof.
                let is_clear = other.score - own.score > Z_VERDICT * variance.sqrt();
                own.band = other.band + usize::from(is_clear);
            }
            above = Some((*number, *own));
        }
        rows
    }

    fn placing(&self, number: usize) -> Placing {
        let (mut total, mut shares, mut variances, mut opponents) =
            (Score::default(), 0.0, 0.0, 0.0);
        for score in (0..self.bots.len()).filter_map(|other| self.score(number, other)) {
            total.add(score);
            shares += score.share();
            variances += variance_of_share(score);
            opponents += 1.0;
        }
        let estimate = (total.matches > 0).then(|| Estimate {
            score: shares / opponents,
            band: 1,
            variance: variances / (opponents * opponents),
            opponents,
        });
        let bot = &self.bots[number];
        let ms_per_move = (bot.moves > 0).then(|| bot.time.as_secs_f64() * 1e3 / bot.moves as f64);
        Placing { number, total, estimate, ms_per_move }
    }
}

fn variance_of_share(score: Score) -> f64 {
    score.variance() / score.matches as f64
}
