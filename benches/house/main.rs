//! How strong the house bots are. Every figure is seeded, and each side starts half of the matches.
//!
//! `cargo bench --features internals --bench house`. docs/house.md has the method and the result.

mod exploiter;
mod simple;

use dicehall::internals::engine::house::liar;
use dicehall::internals::engine::house::trial::{self, Player};
use dicehall::internals::engine::{Action, GameId, HouseBot, LiarView, Start, View, solver};

use exploiter::Exploiter;

const FOR_RATINGS: u32 = 200_000;
const FOR_SIMPLE_BOTS: u32 = 20_000;
/// The exploiter's depth, and its matches.
const EXPLOITERS: [(u8, u32); 2] = [(1, 10_000), (2, 2000)];

fn against(house: HouseBot, game: GameId, matches: u32, player: Player) -> f64 {
    let Start::Duel(start) = game.start() else { panic!("{game:?} is not a duel") };
    trial::win_rate(start, matches, [player, &mut |view, rng| house.choose(view, rng)])
}

fn liar_view(view: View) -> LiarView {
    let View::Liar(view) = view else { panic!("{view:?} is not of liar") };
    view
}

/// With its standard error.
fn percent(rate: f64, matches: u32) -> String {
    let error = (rate * (1.0 - rate) / f64::from(matches)).sqrt();
    format!("{:5.2}% ± {:.2}", 100.0 * rate, 100.0 * error)
}

fn ratings() {
    println!("Against @regular, {FOR_RATINGS} matches: wins, rating, rating in the code");
    for game in [GameId::Pig, GameId::Liar] {
        for bot in HouseBot::ALL {
            let wins =
                against(HouseBot::Regular, game, FOR_RATINGS, &mut |it, rng| bot.choose(it, rng));
            let (name, rating) = (format!("{game:?} {}", bot.name()), trial::rating(wins));
            println!(
                "  {name:14} {}  {rating:.0}  {}",
                percent(wins, FOR_RATINGS),
                bot.rating(game)
            );
        }
    }
}

fn holding_in_pig() {
    println!("Pig against best play, {FOR_RATINGS} matches: wins, skill");
    for hold_at in [10, 20, 25] {
        let mut cost = 0.0;
        let wins = against(HouseBot::Shark, GameId::Pig, FOR_RATINGS, &mut |view, _| {
            let View::Pig(view) = view else { panic!("{view:?} is not of pig") };
            let rolls = view.total < hold_at;
            cost += solver::pig::choice(view).cost(rolls);
            if rolls { Action::Roll } else { Action::Hold }
        });
        let skill = 100.0 * (1.0 - cost / f64::from(FOR_RATINGS) / 0.5);
        println!("  holds at {hold_at}    {}  {skill:.2}", percent(wins, FOR_RATINGS));
    }
}

fn simple_bots() {
    println!("Liar, {FOR_SIMPLE_BOTS} matches: wins of @rookie, @regular and @shark against");
    let house: [(_, simple::Rule); 2] = [("@rookie", liar::rookie), ("@regular", liar::regular)];
    for (name, rule) in simple::ALL.into_iter().chain(house) {
        let wins = HouseBot::ALL.map(|bot| {
            let losses = against(bot, GameId::Liar, FOR_SIMPLE_BOTS, &mut |it, rng| {
                rule(liar_view(it), rng)
            });
            percent(1.0 - losses, FOR_SIMPLE_BOTS)
        });
        println!("  {name:36} {}", wins.join("  "));
    }
}

fn exploiters() {
    println!("Liar: wins against @shark of a bot that knows its table");
    for (depth, matches) in EXPLOITERS {
        let mut bot = Exploiter::new(liar::SHARK, depth);
        let wins =
            against(HouseBot::Shark, GameId::Liar, matches, &mut |it, _| bot.choose(liar_view(it)));
        println!("  {depth} ahead, {matches:5} matches  {}", percent(wins, matches));
    }
}

fn main() {
    ratings();
    holding_in_pig();
    simple_bots();
    exploiters();
}
