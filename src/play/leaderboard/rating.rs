//! Ratings, by Glicko, one match at a time.

use std::f64::consts::{LN_10, PI};

use crate::limits::QUALIFYING_MATCHES;
use crate::player::Kind;

const START: f64 = 1500.0;
const START_VARIANCE: f64 = 350.0 * 350.0;
/// How far a true rating is taken to move in one match. Far less than chess sites take, since bots
/// play thousands.
const DRIFT: f64 = 2.0;
const PER_POINT: f64 = LN_10 / 400.0;
const GAIN_UNITS: f64 = 1e3;
const CERTAINTY_UNITS: f64 = 1e6;

/// What some ladder matches have done to a rating. These add up, in any order and exactly, so that
/// two servers can both add to one. The store's journal holds the fields in this order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Rating {
    pub matches: u32,
    /// The unit is a thousandth of a point.
    pub gain: i32,
    /// The logarithm of the factor by which the variance has shrunk, in millionths.
    pub certainty: i32,
}

#[derive(Clone, Copy, Debug)]
pub enum RatedPlayer {
    /// Its rating is exact.
    House(i32),
    Player(Rating, Kind),
}

impl Rating {
    pub fn add(&mut self, later: Self) {
        self.matches = self.matches.saturating_add(later.matches);
        self.gain = self.gain.saturating_add(later.gain);
        self.certainty = self.certainty.saturating_add(later.certainty);
    }

    pub fn points(self) -> i32 {
        self.value().round() as i32
    }

    /// `None` before the first match.
    pub fn shown(self) -> Option<i32> {
        (self.matches > 0).then(|| self.points())
    }

    /// How many more matches it takes to be on the board.
    pub fn needs(self, kind: Kind) -> u32 {
        QUALIFYING_MATCHES[kind as usize].saturating_sub(self.matches)
    }

    /// What one more match adds.
    pub fn after(self, kind: Kind, opponent: RatedPlayer, won: bool) -> Self {
        let (value, variance) = match opponent {
            RatedPlayer::House(points) => (points.into(), 0.0),
            // A bot that has not qualified moves no qualified rating. Otherwise fresh names that
            // lose on purpose would be worth hundreds of points.
            RatedPlayer::Player(it, Kind::Bot)
                if it.needs(Kind::Bot) > 0 && self.needs(kind) == 0 =>
            {
                return Self { matches: 1, ..Self::default() };
            }
            RatedPlayer::Player(it, _) => (it.value(), it.variance()),
        };
        let slope = PER_POINT / (1.0 + 3.0 * (PER_POINT / PI).powi(2) * variance).sqrt();
        let expected = 1.0 / (1.0 + (slope * (value - self.value())).exp());
        let before = (self.variance() + DRIFT * DRIFT).min(START_VARIANCE);
        let after = 1.0 / (1.0 / before + slope * slope * expected * (1.0 - expected));
        Self {
            matches: 1,
            gain: (GAIN_UNITS * after * slope * (f64::from(won) - expected)).round() as i32,
            certainty: (CERTAINTY_UNITS * (self.variance() / after).ln()).round() as i32,
        }
    }

    fn value(self) -> f64 {
        START + f64::from(self.gain) / GAIN_UNITS
    }

    fn variance(self) -> f64 {
        START_VARIANCE * (-f64::from(self.certainty) / CERTAINTY_UNITS).exp()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rating(points: f64, deviation: f64, matches: u32) -> Rating {
        let certainty = (CERTAINTY_UNITS * (START_VARIANCE / deviation.powi(2)).ln()) as i32;
        Rating { matches, gain: ((points - START) * GAIN_UNITS) as i32, certainty }
    }

    /// The worked example of Glickman's paper, which gives 1464 and 151.4 for all three at once.
    #[test]
    fn it_follows_glicko() {
        let mut own = rating(1500.0, 200.0, 0);
        for (points, deviation, won) in
            [(1400.0, 30.0, true), (1550.0, 100.0, false), (1700.0, 300.0, false)]
        {
            own.add(own.after(
                Kind::Human,
                RatedPlayer::Player(rating(points, deviation, 0), Kind::Human),
                won,
            ));
        }
        assert_eq!(own.points(), 1464);
        assert!((own.variance().sqrt() - 151.4).abs() < 0.5);
    }

    #[test]
    fn a_bot_that_is_not_on_the_board_does_not_move_one_that_is() {
        let [settled, new] = [200, 199].map(|matches| rating(1500.0, 30.0, matches));
        let gain = |own: Rating, other| {
            own.after(Kind::Bot, RatedPlayer::Player(other, Kind::Bot), true).gain
        };
        assert_eq!(gain(settled, new), 0);
        assert!(gain(new, settled) > 0 && gain(new, new) > 0 && gain(settled, settled) > 0);
    }
}
