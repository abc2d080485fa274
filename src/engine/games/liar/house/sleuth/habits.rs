//! Habits that give an opponent away, counted so that they can be told in words.

use crate::engine::HouseBot;
use crate::engine::liar::{Bid, Move, View};
use crate::text::grouped;

/// A habit is told once it holds this often, and once its counts are e to this power times likelier
/// at their own share than at the usual one.
const LEAST_SHARE: f64 = 0.75;
const LEAST_EVIDENCE: f64 = 8.0;

struct Habit {
    /// Whether a move follows it, or `None` if the move has nothing to do with it.
    test: fn(View, Move) -> Option<bool>,
    /// How often `@shark` follows it, against itself.
    usual: f64,
    /// The words before and after the counts.
    words: [&'static str; 2],
}

const HABITS: [Habit; 8] = [
    Habit {
        test: |view, chosen| (needed(view)? >= 2).then_some(chosen == Move::Call),
        usual: 0.54,
        words: ["you called", "bids that needed two or more of its dice"],
    },
    Habit {
        test: |view, chosen| (needed(view)? == 1).then_some(chosen == Move::Call),
        usual: 0.13,
        words: ["you called", "bids that needed just one of its dice"],
    },
    Habit {
        test: |view, chosen| Some(bid(chosen)? == view.raises().next()?),
        usual: 0.12,
        words: ["you bid as low as you could in", "bids"],
    },
    Habit {
        test: |view, chosen| Some(bid(chosen)?.face == view.earlier_bid?.face),
        usual: 0.61,
        words: ["you kept to your own face in", "bids after your first of a hand"],
    },
    Habit {
        test: |view, chosen| bid(chosen).map(|bid| bid.found_in(view.dice) > 0),
        usual: 0.86,
        words: ["you held the face that you named, or a six, in", "bids"],
    },
    Habit {
        test: |view, chosen| {
            let first = bid(chosen).filter(|_| view.earlier_bid.is_none())?;
            let fit = |face| Bid { face, ..first }.found_in(view.dice);
            Some((1..=6).all(|face| fit(face) <= fit(first.face)))
        },
        usual: 0.65,
        words: ["your first bid named your best face in", "hands"],
    },
    Habit {
        test: |view, chosen| Some(bid(chosen)?.face == view.bid?.face),
        usual: 0.33,
        words: ["you kept to the face that it had bid in", "raises"],
    },
    Habit {
        test: |view, chosen| bid(chosen).map(|bid| bid.found_in(view.dice) >= bid.count),
        usual: 0.27,
        words: ["you held all the dice that you claimed in", "bids"],
    },
];

fn bid(chosen: Move) -> Option<Bid> {
    if let Move::Bid(bid) = chosen { Some(bid) } else { None }
}

/// How many unseen dice the bid to beat needs.
fn needed(view: View) -> Option<u8> {
    view.bid.map(|bid| bid.count.saturating_sub(bid.found_in(view.dice)))
}

/// For each habit, the moves that followed it and those that could have.
#[derive(Default)]
pub struct Habits([[u64; 2]; HABITS.len()]);

impl Habits {
    /// `view` is the opponent's.
    pub fn count(&mut self, view: View, chosen: Move) {
        for (habit, [followed, all]) in HABITS.iter().zip(&mut self.0) {
            if let Some(follows) = (habit.test)(view, chosen) {
                *followed += u64::from(follows);
                *all += 1;
            }
        }
    }

    pub fn best(&self) -> Option<String> {
        let found = HABITS
            .iter()
            .zip(self.0)
            .filter_map(|(habit, counts)| Some((habit.strength(counts)?, habit.words, counts)));
        let (_, [before, after], counts) = found.max_by(|a, b| a.0.total_cmp(&b.0))?;
        let ([followed, all], name) = (counts.map(grouped), HouseBot::Sleuth.name());
        Some(format!("{name} has noticed that {before} {followed} of {all} {after}."))
    }
}

impl Habit {
    /// How far the counts are from the usual share, as the logarithm of the likelihood ratio for each
    /// move. `None` if the habit is not worth telling.
    fn strength(&self, [followed, all]: [u64; 2]) -> Option<f64> {
        let share = followed as f64 / all.max(1) as f64;
        let part =
            |share: f64, usual: f64| if share > 0.0 { share * (share / usual).ln() } else { 0.0 };
        let strength = part(share, self.usual) + part(1.0 - share, 1.0 - self.usual);
        let is_sure = all as f64 * strength >= LEAST_EVIDENCE;
        (is_sure && share >= LEAST_SHARE.max(self.usual)).then_some(strength)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::liar::Liar;
    use crate::engine::liar::house::shark;
    use crate::tools::trial::win_rate;

    #[test]
    fn the_usual_shares_are_those_of_shark_and_so_it_has_no_habit() {
        let mut habits = Habits::default();
        let counted = &mut |view, rng: &mut dyn rand::Rng| {
            let chosen = shark(view, rng);
            habits.count(view, chosen);
            chosen
        };
        win_rate(Liar::START, 2000, [counted, &mut shark]);
        let shares = habits.0.map(|[followed, all]| followed as f64 / all as f64);
        assert!(
            HABITS.iter().zip(shares).all(|(it, share)| (share - it.usual).abs() < 0.02),
            "{shares:.3?}"
        );
        assert_eq!(habits.best(), None);
    }
}
