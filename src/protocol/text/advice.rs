//! Hints and the coach, in words that teach.

use crate::engine::Answer;
use crate::engine::solver::Odds;

/// The comparison, and then the verdict.
pub fn hint(odds: &Odds) -> [String; 2] {
    let better = format!("The better choice is {}.", choice(odds));
    [comparison(odds), if odds.is_toss_up() { "It is a toss-up.".to_owned() } else { better }]
}

pub fn coach(odds: &Odds) -> [String; 2] {
    [format!("Coach: the better choice was {}.", choice(odds)), comparison(odds)]
}

fn choice(odds: &Odds) -> String {
    match odds.question.kind.yes_no() {
        Some(words) => words.advice[usize::from(odds.best == Answer::No)].to_owned(),
        None => odds.best.to_string(),
    }
}

fn comparison(odds: &Odds) -> String {
    // Two answers that round alike get decimals.
    let is_close = odds
        .worths
        .iter()
        .any(|(answer, _)| (f64::MIN_POSITIVE..0.01).contains(&odds.cost(*answer)));
    let units = if is_close { 100.0 } else { 1.0 };
    let percent = |answer| (100.0 * units * odds.worth(answer)).round() / units;
    if let Some(words) = odds.question.kind.yes_no() {
        return (words.compare)(odds.question.values(), [Answer::Yes, Answer::No].map(percent));
    }
    let each = odds.worths.iter().map(|(answer, _)| format!("{answer} wins {}%", percent(*answer)));
    each.collect::<Vec<_>>().join("; ") + "."
}
