//! Who meets whom, and whose time a slow name takes.

use std::time::Duration;

use crate::tools::simulation::{Simulation, Speed};

const COUNTS: [usize; 3] = [2, 3, 30];

pub fn report() {
    println!(
        "Equal bots: the least share with bots (aim: 40%), and with the house (20%); matches a second each"
    );
    for speed in [Speed::FAST, Speed::millis(20), Speed::millis(240)] {
        for count in COUNTS {
            let mut ladder = Simulation::new(1, vec![(1500.0, speed); count]);
            ladder.run_until(|it| it.bots[0].rating.matches >= 2000);
            let (least, most) = ladder.house_shares();
            let (bots, house) = (100.0 * (1.0 - most), 100.0 * least);
            let rate = f64::from(ladder.bots[0].rating.matches) / ladder.elapsed().as_secs_f64();
            println!("  {count} at {speed:?}: {bots:.0}%, {house:.0}%; {rate:.1}");
        }
    }
    println!(
        "The most of a fast bot's time that one slow name takes, among {COUNTS:?} names (aim: 50%)"
    );
    for speed in [Speed::millis(15), Speed::millis(240), Speed::Stalling] {
        for connections in [1, 4] {
            let shares = COUNTS.map(|count| time_taken(speed, connections, count - 1));
            println!("  {speed:?} on {connections}: {:.0?}%", shares.map(|it| 100.0 * it));
        }
    }
}

fn time_taken(speed: Speed, connections: usize, others: usize) -> f64 {
    let bots = [vec![(1500.0, speed); connections], vec![(1500.0, Speed::FAST); others]];
    let mut ladder = Simulation::new(2, bots.concat());
    let name = ladder.bots[0].player;
    ladder.bots[..connections].iter_mut().for_each(|it| it.player = name);
    ladder.run_until(|it| it.elapsed() >= Duration::from_secs(300));
    ladder.time_taken_by(0)
}
