//! Seeded matches between two strategies, for tests and measurements.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::engine::{Action, Die, Duel, Side, Turn, View};

pub type Player<'a> = &'a mut dyn FnMut(View, &mut dyn Rng) -> Action;

/// The share of the matches that the first player wins, when they take turns to start.
///
/// Panics at an illegal move.
pub fn win_rate(start: impl Duel, matches: u32, players: [Player; 2]) -> f64 {
    let [mut dice, mut choices] = [1, 2].map(Xoshiro256PlusPlus::seed_from_u64);
    let mut wins = 0;
    for seat in Side::BOTH.into_iter().cycle().take(matches as usize) {
        let mut duel = start;
        let winner = loop {
            duel = match duel.turn() {
                Turn::Draw => duel.draw(Die::SIX.roll(&mut dice), &mut |_, _| ()),
                Turn::Ask(side) => {
                    let view = duel.view(side);
                    let action = players[usize::from(side != seat)](view, &mut choices);
                    let next = duel.act(action, &mut |_, _| ());
                    next.unwrap_or_else(|| panic!("{action:?} is illegal at {view:?}"))
                }
                Turn::WonBy(side) => break side,
            };
        };
        wins += u32::from(winner == seat);
    }
    f64::from(wins) / f64::from(matches)
}

/// The Elo rating of a player that wins this often against one of 1500.
pub fn rating(win_rate: f64) -> f64 {
    1500.0 + 400.0 * (win_rate / (1.0 - win_rate)).log10()
}
