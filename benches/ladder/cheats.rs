//! What a bot gains from names that lose to it on purpose.

use crate::tools::simulation::{Simulation, Speed};
use dicehall::internals::play::leaderboard::Rating;
use dicehall::internals::player::Kind;

use crate::mean;

const STRENGTH: f64 = 1500.0;
const TRIALS: u64 = 20;
const GIFTS: u32 = 2000;

pub fn report() {
    println!("A bot's mean gain from wins that it is given, {TRIALS} trials");
    let show = |words: &str, gain: &dyn Fn(u64) -> f64| {
        println!("  {words}: {:+.0}", mean((0..TRIALS).map(gain)));
    };
    let fresh = Some(Rating::default());
    show("2,000 fresh names, once on the board", &|seed| gain(on_board(seed, 2), fresh, GIFTS));
    show("2,000 fresh names, from its first match", &|seed| gain(new(seed, 2), fresh, GIFTS));
    show("150 of those, as it reaches the board", &|seed| gain(new(seed, 2), fresh, 150));
    show("1 accomplice on the board", &|seed| gain(on_board(seed, 2), None, GIFTS));
    show("5 accomplices on the board", &|seed| gain(on_board(seed, 6), None, GIFTS));
    show("2,000 accomplices on the board, once each", &|seed| {
        let ladder = on_board(seed, 2);
        let rating = ladder.bots[1].rating;
        gain(ladder, Some(rating), GIFTS)
    });
}

fn new(seed: u64, count: usize) -> Simulation {
    Simulation::new(seed, vec![(STRENGTH, Speed::FAST); count])
}

/// Every bot has played fairly until it is on the board.
fn on_board(seed: u64, count: usize) -> Simulation {
    let mut ladder = new(seed, count);
    ladder.run_until(|it| it.bots.iter().all(|bot| bot.rating.needs(Kind::Bot) == 0));
    ladder
}

/// The others lose to the first bot. With `renewed`, each gift is from a new name of that rating.
fn gain(mut ladder: Simulation, renewed: Option<Rating>, mut gifts: u32) -> f64 {
    for bot in &mut ladder.bots[1..] {
        (bot.helps, bot.rating) = (Some(0), renewed.unwrap_or(bot.rating));
    }
    while gifts > 0 {
        let ((0, Some(helper)) | (helper, Some(0))) = ladder.next_result() else { continue };
        gifts -= 1;
        if let Some(rating) = renewed {
            let name = ladder.fresh_name();
            (ladder.bots[helper].player, ladder.bots[helper].rating) = (name, rating);
        }
    }
    f64::from(ladder.bots[0].rating.points()) - STRENGTH
}
