//! How near a rating comes to a bot's true strength, and how soon.

use crate::tools::simulation::{Simulation, Speed};

use crate::mean;

/// How many bots share a ladder, and how many ladders are run.
const FIELDS: [(usize, u64); 3] = [(1, 200), (2, 200), (30, 20)];
const MEND: f64 = 300.0;

pub fn report() {
    for (count, trials) in FIELDS {
        let (mut orders, mut errors, mut mended) = (Vec::new(), Vec::new(), Vec::new());
        for seed in 0..trials {
            let mut ladder = field(seed, count);
            let mut early = ratings_after(&mut ladder, 200);
            if count == 1 {
                let mut other = Simulation::new(trials + seed, [(strength(1), Speed::FAST)]);
                early.extend(ratings_after(&mut other, 200));
            }
            orders.extend(early.chunks(2).map(|it| f64::from(it[0] < it[1])));
            let settled = ratings_after(&mut ladder, 1000);
            errors.extend(settled.iter().zip(&ladder.bots).map(|(it, bot)| it - bot.strength));
            // In a large field, a few at once give more figures and barely move the others.
            let chosen = || (0..count).step_by(10);
            chosen().for_each(|id| ladder.bots[id].strength += MEND);
            let late = ratings_after(&mut ladder, 2000);
            mended.extend(chosen().map(|id| late[id] - ladder.bots[id].strength));
        }
        let error = mean(errors.iter().map(|it| it * it)).sqrt();
        let near = 100.0 * mean(mended.iter().map(|it| f64::from(it.abs() <= 50.0)));
        println!("{count} on a ladder, {trials} trials");
        println!("  error after 1,000 matches: {error:.1} (aim: 25)");
        println!("  100 apart and in order after 200: {:.1}% (aim: 95%)", 100.0 * mean(orders));
        println!(
            "  1,000 after a gain of {MEND}: {:+.0} (aim: within 50), {near:.0}% within 50",
            mean(mended)
        );
    }
}

/// Bots come in pairs that are 100 apart, from 1240 to 1760. The first pair is at the middle.
fn strength(id: usize) -> f64 {
    (1240 + (id / 2 + 7) % 15 * 30 + id % 2 * 100) as f64
}

fn field(seed: u64, count: usize) -> Simulation {
    Simulation::new(seed, (0..count).map(|id| (strength(id), Speed::FAST)))
}

/// Each bot's rating at the moment that it has played so many.
fn ratings_after(ladder: &mut Simulation, matches: u32) -> Vec<f64> {
    let (mut ratings, mut left) = (vec![0.0; ladder.bots.len()], ladder.bots.len());
    assert!(ladder.bots.iter().all(|it| it.rating.matches < matches));
    while left > 0 {
        let (first, second) = ladder.next_result();
        for id in second.into_iter().chain([first]) {
            if ladder.bots[id].rating.matches == matches {
                (ratings[id], left) = (ladder.bots[id].rating.points().into(), left - 1);
            }
        }
    }
    ratings
}
