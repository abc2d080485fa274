//! Random conversations, from fixed seeds.

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::support::*;

const REQUESTS: &[&str] = &[
    "play 21",
    "play guess",
    "play double",
    "play between",
    "play guess 7 2",
    "play double 100 6",
    "practice 21",
    "play pig",
    "play liar @shark",
    "play liar @sleuth",
    "liar",
    "3 4",
    "again",
    "y",
    "y",
    "n",
    "n",
    "yes",
    "3",
    "6",
    "50",
    "0",
    "-5",
    "101",
    "leave",
    "load",
    "load 6 6 9",
    "load 1",
    "top",
    "top rate 3",
    "rank",
    "stats",
    "who",
    "watch",
    "ping",
    "hint",
    "coach on",
    "top skill",
    "help",
    "rules",
    "games",
    "strict on",
    "strict off",
    "bot",
    "",
    "?",
    "李",
    "\u{9b}2J",
    "\u{202e}",
];

fn requests(seed: u64) -> Vec<String> {
    let mut rng = StdRng::seed_from_u64(seed);
    let request = |_| {
        let words = if rng.random_ratio(1, 8) { 2 } else { 1 };
        REQUESTS.sample(&mut rng, words).copied().collect::<Vec<_>>().join(" ")
    };
    // Words after `bot` would change the name, and those after a duel would name an opponent.
    let is_challenge =
        |it: &str| ["play pig ", "liar ", "6 "].iter().any(|start| it.starts_with(start));
    (0..300)
        .map(request)
        .filter(|request| !request.starts_with("bot ") && !is_challenge(request))
        .collect()
}

#[tokio::test]
async fn a_bot_gets_one_final_line_per_request_and_the_record_that_it_was_told() {
    let hall = Hall::start().await;
    for seed in 0..40 {
        let (name, requests) = (format!("r{seed}"), requests(seed));
        let (mut bot, mut told) = (hall.bot(&name).await, Tally::default());
        bot.send(&format!("{}\nleave", requests.join("\n"))).await;
        for _ in 0..=requests.iter().filter(|request| !request.trim().is_empty()).count() {
            told.hear(bot.reply().await.last().unwrap());
        }
        assert_eq!(bot.finish().await, [""; 0], "seed {seed}");
        assert_eq!(hall.bot("").await.record(&name, "bot").await, told, "seed {seed}");
    }
}

#[tokio::test]
async fn a_person_always_gets_clean_lines_and_a_goodbye() {
    let hall = Hall::start().await;
    for seed in 0..40 {
        let requests: Vec<_> = requests(seed).into_iter().filter(|it| it.trim() != "bot").collect();
        let lines = hall.typed(&format!("p{seed};{};quit", requests.join(";"))).await;
        assert!(lines.last().unwrap().starts_with("BYE quit"), "seed {seed}");
        assert!(
            lines.iter().all(|line| !line.contains(|c: char| c.is_control() || c == '\u{202e}'))
        );
    }
}
