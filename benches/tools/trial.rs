//! Seeded matches between two strategies, for tests and measurements.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use dicehall::internals::engine::{Die, Duel, DuelStrategy, HouseBot, Learner, Side, Turn};

pub type Player<'a, D> = &'a mut dyn FnMut(<D as Duel>::View, &mut dyn Rng) -> <D as Duel>::Move;

/// The share of the matches that the first player wins, when they take turns to start.
///
/// Panics at an illegal move.
pub fn win_rate<D: Duel>(start: D, matches: u32, players: [Player<D>; 2]) -> f64 {
    let [mut dice, mut choices] = [1, 2].map(Xoshiro256PlusPlus::seed_from_u64);
    let mut wins = 0;
    for seat in Side::BOTH.into_iter().cycle().take(matches as usize) {
        let mut duel = start;
        let winner = loop {
            duel = match duel.turn() {
                Turn::Roll => duel.draw(Die::SIX.roll(&mut dice), &mut |_| ()),
                Turn::Ask(side) => {
                    let view = duel.view(side);
                    let action = players[usize::from(side != seat)](view, &mut choices);
                    let next = duel.act(action, &mut |_| ());
                    next.unwrap_or_else(|| panic!("{action:?} is illegal at {view:?}"))
                }
                Turn::WonBy(side) => break side,
            };
        };
        wins += u32::from(winner == seat);
    }
    f64::from(wins) / f64::from(matches)
}

/// Whether a learner wins each of so many matches in a row, when the two take turns to start.
///
/// Panics at an illegal move.
pub fn learner_wins<D: Duel>(
    start: D,
    learner: &mut dyn Learner<D>,
    opponent: Player<D>,
    matches: usize,
    seed: u64,
) -> Vec<bool> {
    let [mut dice, mut choices] = [2 * seed, 2 * seed + 1].map(Xoshiro256PlusPlus::seed_from_u64);
    let play = |seat| {
        let mut duel = start;
        loop {
            let action = match duel.turn() {
                Turn::WonBy(side) => return side == seat,
                Turn::Roll => None,
                Turn::Ask(side) if side == seat => {
                    Some(learner.choose(duel.view(side), &mut choices))
                }
                Turn::Ask(side) => Some(opponent(duel.view(side), &mut choices)),
            };
            let tell = &mut |event| learner.see(D::seen_by(event, seat), seat);
            duel = match action {
                None => duel.draw(Die::SIX.roll(&mut dice), tell),
                Some(action) => duel.act(action, tell).expect("the move is legal"),
            };
        }
    };
    Side::BOTH.into_iter().cycle().take(matches).map(play).collect()
}

/// The Elo rating of a player that wins this often against one of 1500.
pub fn rating(win_rate: f64) -> f64 {
    1500.0 + 400.0 * (win_rate / (1.0 - win_rate)).log10()
}

/// Compares each house bot's rating, and a digest of its moves, with those of the last measurement.
/// A quick sample can check a rating only roughly, so the digest stands for the play itself.
pub fn assert_plays_as_measured<D: DuelStrategy>(start: D, measured: [(i32, u32); 3]) {
    let found = HouseBot::ALL.map(|bot| {
        let mut digest = 0_u32;
        let player = &mut |view, rng: &mut dyn Rng| {
            let chosen = D::choose(bot, view, rng);
            for byte in format!("{chosen:?}").bytes() {
                digest = digest.wrapping_mul(31).wrapping_add(byte.into());
            }
            chosen
        };
        let regular = &mut |view, rng: &mut dyn Rng| D::choose(HouseBot::Regular, view, rng);
        let sampled = rating(win_rate(start, 400, [player, regular]));
        let error = sampled - f64::from(D::RATINGS[bot as usize]);
        assert!(error.abs() < 80.0, "{bot:?} plays at about {sampled:.0}");
        (D::RATINGS[bot as usize], digest)
    });
    assert_eq!(
        found, measured,
        "run `cargo bench --features internals --bench house`, and update the ratings, \
         the manual and these digests together"
    );
}
