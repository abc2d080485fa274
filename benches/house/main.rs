//! How strong the house bots are. Every figure is seeded, and each side starts half of the matches.
//!
//! `cargo bench --features internals --bench house`. docs/measurements.md has the method and the result.
//! With `-- sleuth` it measures only that bot.

mod exploiter;
mod held_out;
mod simple;
mod sleuth;
#[path = "../tools/mod.rs"]
mod tools;

use crate::tools::trial::{self, Player};
use dicehall::internals::engine::liar::{Liar, house};
use dicehall::internals::engine::pig::{Move, Pig, solver};
use dicehall::internals::engine::{DuelStrategy, GameId, HouseBot, View};

use exploiter::Exploiter;

const FOR_RATINGS: u32 = 200_000;
const FOR_SIMPLE_BOTS: u32 = 20_000;
/// The exploiter's depth, and its matches.
const EXPLOITERS: [(u8, u32); 2] = [(1, 10_000), (2, 2000)];

fn against<D: DuelStrategy>(house: HouseBot, start: D, matches: u32, player: Player<D>) -> f64 {
    trial::win_rate(start, matches, [player, &mut |view, rng| D::choose(house, view, rng)])
}

/// With its standard error.
fn percent(rate: f64, matches: u32) -> String {
    let error = (rate * (1.0 - rate) / f64::from(matches)).sqrt();
    format!("{:5.2}% ± {:.2}", 100.0 * rate, 100.0 * error)
}

fn ratings() {
    println!("Against @regular, {FOR_RATINGS} matches: wins, rating, rating in the code");
    for start in GameId::ALL.into_iter().filter_map(GameId::first_position) {
        let game = start.game();
        for bot in HouseBot::ALL {
            let wins = trial::win_rate(
                start,
                FOR_RATINGS,
                [&mut |it: View, rng| it.house_move(bot, rng), &mut |it: View, rng| {
                    it.house_move(HouseBot::Regular, rng)
                }],
            );
            let (name, rating) = (format!("{game:?} {}", bot.name()), trial::rating(wins));
            println!(
                "  {name:14} {}  {rating:.0}  {}",
                percent(wins, FOR_RATINGS),
                bot.rating(game).unwrap_or_default()
            );
        }
    }
}

fn holding_in_pig() {
    println!("Pig against best play, {FOR_RATINGS} matches: wins, skill");
    for hold_at in [10, 20, 25] {
        let mut cost = 0.0;
        let wins = against(HouseBot::Shark, Pig::START, FOR_RATINGS, &mut |view, _| {
            let rolls = view.total < hold_at;
            cost += solver::choice(view).cost(rolls);
            if rolls { Move::Roll } else { Move::Hold }
        });
        let skill = 100.0 * (1.0 - cost / f64::from(FOR_RATINGS) / 0.5);
        println!("  holds at {hold_at}    {}  {skill:.2}", percent(wins, FOR_RATINGS));
    }
}

fn simple_bots() {
    println!("Liar, {FOR_SIMPLE_BOTS} matches: wins of @rookie, @regular and @shark against");
    let house: [(_, simple::Rule); 2] = [("@rookie", house::rookie), ("@regular", house::regular)];
    for (name, rule) in simple::ALL.into_iter().chain(house) {
        let wins = HouseBot::ALL.map(|bot| {
            let losses = against(bot, Liar::START, FOR_SIMPLE_BOTS, &mut |it, rng| rule(it, rng));
            percent(1.0 - losses, FOR_SIMPLE_BOTS)
        });
        println!("  {name:36} {}", wins.join("  "));
    }
}

fn exploiters() {
    println!("Liar: wins against @shark of a bot that knows its table");
    for (depth, matches) in EXPLOITERS {
        let mut bot = Exploiter::new(house::SHARK, depth);
        let wins = against(HouseBot::Shark, Liar::START, matches, &mut |it, _| bot.choose(it));
        println!("  {depth} ahead, {matches:5} matches  {}", percent(wins, matches));
    }
}

fn main() {
    if !std::env::args().any(|it| it == "sleuth") {
        ratings();
        holding_in_pig();
        simple_bots();
        exploiters();
    }
    sleuth::measure();
}
