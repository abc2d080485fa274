//! How many rounds it takes to tell better bots from worse, by wins and by skill.
//!
//! `cargo bench --features internals --bench skill`. docs/measurements.md has the method and the result.

use dicehall::internals::engine::{Game, GameId, Step};
use dicehall::internals::play::leaderboard::{Career, Order, ScoredRound};
use rand::SeedableRng;
use rand::rngs::StdRng;

const TRIALS: u64 = 1000;
const NEEDED: u64 = TRIALS * 95 / 100;
const MOST_ROUNDS: u64 = 60_000;
/// Where each bot sticks, from the best to the worst.
const BOTS: [u8; 4] = [16, 17, 15, 18];
const ORDERS: [Order; 2] = [Order::Wins, Order::Skill];
/// How many of the bots have to be in order.
const CONTESTS: [(usize, &str); 2] = [(2, "16 above 17"), (4, "all four in order")];

fn play_round(stick_at: u8, career: &mut Career, rng: &mut StdRng) {
    let mut play = ScoredRound::new(GameId::TwentyOne.first_round().unwrap());
    loop {
        match play.round.step() {
            Step::Draw(die) => play.round = play.round.draw(die.roll(rng), &mut |_| ()),
            Step::Ask(question) => {
                play.answer((question.values()[0] < stick_at).into());
            }
            Step::Done(outcome) => {
                return career.record_mut(GameId::TwentyOne).add(&play.record(outcome));
            }
        }
    }
}

fn main() {
    // From the 20 rounds that qualify, in steps of about 5%.
    let stops: Vec<u64> = std::iter::successors(Some(20), |n| Some(n + n / 20))
        .take_while(|n| *n <= MOST_ROUNDS)
        .collect();
    let mut right = vec![[[0; CONTESTS.len()]; ORDERS.len()]; stops.len()];
    for trial in 0..TRIALS {
        let (mut rng, mut careers, mut played) =
            (StdRng::seed_from_u64(trial), [Career::default(); 4], 0);
        for (stop, right) in stops.iter().zip(&mut right) {
            for (stick_at, career) in BOTS.into_iter().zip(&mut careers) {
                (played..*stop).for_each(|_| play_round(stick_at, career, &mut rng));
            }
            played = *stop;
            for (order, right) in ORDERS.into_iter().zip(right) {
                let scores =
                    careers.map(|career| order.score(&career, None).expect("qualified").units);
                for ((bots, _), right) in CONTESTS.into_iter().zip(right) {
                    *right += u64::from(scores[..bots].is_sorted_by(|a, b| a > b));
                }
            }
        }
    }
    println!("Rounds for each bot, from which on {NEEDED} of {TRIALS} trials are right:");
    for (contest, (_, words)) in CONTESTS.into_iter().enumerate() {
        for (at, order) in ORDERS.into_iter().enumerate() {
            let failing = right.iter().rposition(|right| right[at][contest] < NEEDED);
            let rounds = stops.get(failing.map_or(0, |last| last + 1));
            let rounds = rounds.map_or(format!("over {MOST_ROUNDS}"), u64::to_string);
            println!("  {words}, by {}: {rounds}", order.word());
        }
    }
}
