//! Seeded scripts, so that `cargo test` runs the fuzzer's checks too.

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

const LOGINS: &str = "Ada\n>bot Bo\n<name Cy\n";
/// Each scene's lines are parted by `;`.
const SCENES: [&str; 20] = [
    ">play guess 10 3;<play guess 10 3;guess 10 3",
    ">play 21;<play 21;21",
    ">play pig @rookie;<play liar @shark;liar @sleuth",
    ">play liar;<play liar;liar;~11",
    ">play pig Cy;<play pig Bo",
    "play liar Bo;>play liar Ada",
    "host 21 3 5;join $;>join $;<join $;start;>play 21",
    "<host pig 2 5;join $;>join $;<start;>play pig",
    ">1: play liar @sleuth;>2: play liar @sleuth;>1000: play pig @all",
    ">1: play pig @shark;>2: again;>1000: leave;>2: hint;>bot Di;>0: y",
    ">1: play liar @all;>2: play liar @all;*",
    ">2: play liar @rookie;!;>2: leave;>1: leave",
    "*",
    ">leave;<leave;leave",
    ">again;<again;again",
    "~40",
    "!;>leave",
    "!;<play guess 10 3",
    ">top;<rank;watch;>report liar;matches;>replay",
    ">load 6 6 1;hint;<who;>version two",
];

#[test]
fn no_script_breaks_a_promise() {
    for seed in 0..30 {
        let (mut rng, mut script) = (StdRng::seed_from_u64(seed), LOGINS.to_owned());
        for _ in 0..12 {
            let lines = SCENES.choose(&mut rng).unwrap().split(';');
            script.extend(lines.filter(|_| rng.random_ratio(9, 10)).flat_map(|line| [line, "\n"]));
        }
        println!("seed {seed}: {script:?}");
        super::run(&script);
    }
}
