//! Best play in `pig`, against best play.
//!
//! A 1 leads back to the same two scores, so the states form cycles. But only those with the same
//! two scores depend on each other, and all else that they lead to has more points in it. So the
//! pairs of scores are solved from the highest sum down, each as one equation in one unknown.

use std::sync::LazyLock;

use super::View;
use crate::engine::Answer;
use crate::engine::solver::{Odds, TOSS_UP};

const GOAL: usize = super::GOAL as usize;

/// The chance to win at the start of one's turn, by one's own score and the other's.
type Chances = Vec<[f64; GOAL]>;

static CHANCES: LazyLock<Chances> = LazyLock::new(solve);

/// By the two scores: a bit for each total at which it is a mistake to hold, and the same for rolling.
/// Most moves are no mistake, and so need no [`choice`], which works through the rest of the turn.
static MISTAKES: LazyLock<Vec<[[u128; 2]; GOAL]>> = LazyLock::new(|| {
    let at = |mine, theirs| {
        let choices = choices(mine, theirs as u8);
        let bit = |rolls, it: &Choice| u128::from(it.cost(rolls) > 0.0);
        [false, true].map(|rolls| choices.iter().rfold(0, |bits, it| bits << 1 | bit(rolls, it)))
    };
    (0..super::GOAL).map(|mine| std::array::from_fn(|theirs| at(mine, theirs))).collect()
});

/// The chance to win with each answer.
#[derive(Clone, Copy, Debug, Default)]
pub struct Choice {
    pub roll: f64,
    pub hold: f64,
}

impl Choice {
    pub fn should_roll(self) -> bool {
        self.roll > self.hold + TOSS_UP
    }

    pub fn best(self) -> f64 {
        self.roll.max(self.hold)
    }

    /// What an answer gives up. Exactly 0 for a best one.
    pub fn cost(self, rolls: bool) -> f64 {
        let cost = self.best() - if rolls { self.roll } else { self.hold };
        if cost > TOSS_UP { cost } else { 0.0 }
    }
}

pub fn chance_at_start(mine: u8, theirs: u8) -> f64 {
    CHANCES[usize::from(mine)][usize::from(theirs)]
}

/// The choice at each total, from 0 to the last that does not win.
pub fn choices(mine: u8, theirs: u8) -> Vec<Choice> {
    let mut choices = Vec::new();
    let after_a_one = 1.0 - chance_at_start(theirs, mine);
    play_turn(&CHANCES, mine.into(), theirs.into(), after_a_one, 0, |it| choices.push(it));
    choices.reverse();
    choices
}

pub fn choice(View { mine, theirs, total }: View) -> Choice {
    let (mut last, after_a_one) =
        (Choice { roll: 1.0, hold: 1.0 }, 1.0 - chance_at_start(theirs, mine));
    play_turn(&CHANCES, mine.into(), theirs.into(), after_a_one, total.into(), |it| last = it);
    last
}

pub fn is_mistake(View { mine, theirs, total }: View, rolls: bool) -> bool {
    MISTAKES[usize::from(mine)][usize::from(theirs)][usize::from(rolls)] >> total & 1 == 1
}

pub fn odds(view: View) -> Odds {
    let it = choice(view);
    let worths = Box::new([(Answer::Yes, it.roll), (Answer::No, it.hold)]);
    Odds { question: view.question(), worths, best: it.should_roll().into() }
}

/// Works back from the goal to the total `down_to`, and passes on each choice. Returns the chance
/// to win by rolling there, and how much that grows with `after_a_one`.
fn play_turn(
    chances: &Chances,
    mine: usize,
    theirs: usize,
    after_a_one: f64,
    down_to: usize,
    mut each: impl FnMut(Choice),
) -> (f64, f64) {
    // By score and total together. The sums are over the five that a roll can lead to.
    let (mut chance, mut slope) = ([1.0; GOAL + 7], [0.0; GOAL + 7]);
    let (mut chance_sum, mut slope_sum, mut rolled) = (5.0, 0.0, (1.0, 0.0));
    for points in (mine + down_to..GOAL).rev() {
        rolled = ((after_a_one + chance_sum) / 6.0, (1.0 + slope_sum) / 6.0);
        let hold = if points == mine { after_a_one } else { 1.0 - chances[theirs][points] };
        each(Choice { roll: rolled.0, hold });
        (chance[points], slope[points]) = if rolled.0 > hold { rolled } else { (hold, 0.0) };
        chance_sum += chance[points + 1] - chance[points + 6];
        slope_sum += slope[points + 1] - slope[points + 6];
    }
    rolled
}

/// Each side's chance is piecewise linear in the other's, so Newton's method ends in a few steps.
fn solve() -> Chances {
    const MOST_STEPS: usize = 50;
    let mut chances = vec![[0.5; GOAL]; GOAL];
    for sum in (0..2 * GOAL - 1).rev() {
        for low in sum.saturating_sub(GOAL - 1)..=sum / 2 {
            let high = sum - low;
            let mut guess = chances[(low + 1).min(GOAL - 1)][high];
            for _ in 0..MOST_STEPS {
                let (theirs, their_slope) = play_turn(&chances, high, low, 1.0 - guess, 0, |_| ());
                let (mine, my_slope) = play_turn(&chances, low, high, 1.0 - theirs, 0, |_| ());
                (chances[high][low], chances[low][high]) = (theirs, mine);
                if (mine - guess).abs() < TOSS_UP / 100.0 {
                    break;
                }
                guess += (mine - guess) / (1.0 - my_slope * their_slope);
            }
        }
    }
    chances
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_matches_the_reference_figures() {
        assert_eq!(format!("{:.6}", chance_at_start(0, 0)), "0.530593");
        for ([mine, theirs, total], expected) in [
            ([0, 0, 20], "0.6199 0.6193"),
            ([0, 0, 21], "0.6262 0.6269"),
            ([41, 49, 22], "0.6013 0.6023"),
            ([41, 49, 27], "0.6556 0.6554"),
        ] {
            let Choice { roll, hold } = choice(View { mine, theirs, total });
            assert_eq!(format!("{roll:.4} {hold:.4}"), expected);
        }
    }

    #[test]
    fn the_table_of_mistakes_agrees_with_each_choice() {
        for (mine, theirs) in [(0, 0), (0, 99), (41, 49), (80, 3), (98, 98)] {
            for view in (0..GOAL as u8 - mine).map(|total| View { mine, theirs, total }) {
                let costs = [false, true].map(|rolls| choice(view).cost(rolls) > 0.0);
                assert_eq!([false, true].map(|rolls| is_mistake(view, rolls)), costs, "{view:?}");
            }
        }
    }

    #[test]
    fn every_pair_of_scores_has_converged() {
        for (mine, theirs) in
            (0..GOAL as u8).flat_map(|mine| (0..GOAL as u8).map(move |it| (mine, it)))
        {
            assert!(
                (choices(mine, theirs)[0].roll - chance_at_start(mine, theirs)).abs() < TOSS_UP
            );
        }
    }
}
