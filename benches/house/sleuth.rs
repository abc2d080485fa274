//! How well `@sleuth` learns, and what that costs. Each connection has a new one, and its own seed.

use std::time::{Duration, Instant};

use crate::tools::trial;
use dicehall::internals::engine::liar::{Event, Liar, Move, View, house};
use dicehall::internals::engine::{DuelStrategy, Learner, Side};
use rand::Rng;

use crate::held_out;
use crate::simple::{self, Rule};

const CONNECTIONS: u64 = 40;
const MATCHES: usize = 300;
/// The first matches show what a person meets, and the later ones what a bot does.
const FIRST: usize = 10;
const LEARNT: usize = 100;
const TIMED_RUNS: usize = 5;

/// Times all that a learner does. A move's time includes what it saw since its last move.
struct Timed {
    learner: Box<dyn Learner<Liar>>,
    since_last_move: Duration,
    moves: Vec<Duration>,
}

impl Learner<Liar> for Timed {
    fn twin(&self) -> Box<dyn Learner<Liar>> {
        self.learner.twin()
    }

    fn see(&mut self, event: Event, side: Side) {
        let start = Instant::now();
        self.learner.see(event, side);
        self.since_last_move += start.elapsed();
    }

    fn choose(&mut self, view: View, rng: &mut dyn Rng) -> Move {
        let start = Instant::now();
        let chosen = self.learner.choose(view, rng);
        self.moves.push(start.elapsed() + std::mem::take(&mut self.since_last_move));
        chosen
    }

    fn find(&self) -> Option<String> {
        self.learner.find()
    }
}

fn new_learner() -> Box<dyn Learner<Liar>> {
    Liar::LEARNER.expect("@sleuth plays liar")()
}

fn percent(wins: &[bool]) -> f64 {
    100.0 * wins.iter().filter(|won| **won).count() as f64 / wins.len() as f64
}

fn print_row(name: &str, mut rule: Rule) {
    let (mut first, mut learnt, mut find) = (0.0, Vec::new(), None);
    for seed in 0..CONNECTIONS {
        let mut learner = new_learner();
        let wins = trial::learner_wins(Liar::START, &mut *learner, &mut rule, MATCHES, seed);
        first += percent(&wins[..FIRST]);
        learnt.push(percent(&wins[LEARNT..]));
        find = learner.find();
    }
    let count = CONNECTIONS as f64;
    let mean = learnt.iter().sum::<f64>() / count;
    let variance = learnt.iter().map(|it| (it - mean).powi(2)).sum::<f64>() / (count - 1.0);
    let (error, worst) = ((variance / count).sqrt(), learnt.into_iter().fold(100.0, f64::min));
    let (first, find) = (first / count, find.unwrap_or_default());
    println!("  {name:36} {first:3.0}%  {mean:5.1}% ± {error:.1}  {worst:5.1}%  {find}");
}

/// The time of each move of one connection. A seed gives the same moves again, so the least of a
/// few runs leaves out whatever else the machine was doing.
fn move_times(mut rule: Rule) -> Vec<Duration> {
    let runs = (0..TIMED_RUNS).map(|_| {
        let mut timed =
            Timed { learner: new_learner(), since_last_move: Duration::ZERO, moves: vec![] };
        trial::learner_wins(Liar::START, &mut timed, &mut rule, MATCHES, 0);
        timed.moves
    });
    let least = runs.reduce(|a, b| a.into_iter().zip(b).map(|(a, b)| a.min(b)).collect());
    least.unwrap_or_default()
}

pub fn measure() {
    println!(
        "Liar, {CONNECTIONS} connections: wins of @sleuth in the first {FIRST} matches, in matches \
         {LEARNT} to {MATCHES}, and in those of the worst connection; the last one's find"
    );
    let house: [(_, Rule); 3] =
        [("@rookie", house::rookie), ("@regular", house::regular), ("@shark", house::shark)];
    let tuned: Vec<_> = simple::ALL.into_iter().chain(house).collect();
    for (name, rule) in &tuned {
        print_row(name, *rule);
    }
    println!("The same, against bots that it was not tuned on");
    for (name, rule) in held_out::ALL {
        print_row(name, rule);
    }
    let mut times: Vec<_> =
        tuned.iter().chain(&held_out::ALL).flat_map(|it| move_times(it.1)).collect();
    times.sort_unstable();
    let mean = times.iter().sum::<Duration>() / times.len() as u32;
    let [most, all] = [990, 1000].map(|rank| times[(times.len() - 1) * rank / 1000]);
    println!(
        "A move takes {mean:.1?} on average, 99% at most {most:.1?}, and all at most {all:.1?}"
    );
}
