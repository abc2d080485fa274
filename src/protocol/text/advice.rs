//! Hints and the coach, in words that teach.

use super::page::{Page, Style};
use crate::game::{Answer, Question};
use crate::solver::Odds;

pub fn hint(odds: &Odds, page: &mut Page<'_>) {
    page.say(comparison(odds));
    page.styled(
        Style::Notice,
        match odds.is_toss_up() {
            true => "It is a toss-up.".to_owned(),
            false => format!("The better choice is {}.", choice(odds)),
        },
    );
}

pub fn coach(odds: &Odds, page: &mut Page<'_>) {
    page.styled(Style::Notice, format!("Coach: the better choice was {}.", choice(odds)));
    page.styled(Style::Notice, comparison(odds));
}

fn choice(odds: &Odds) -> &'static str {
    match (odds.question, odds.best) {
        (Question::Roll { .. }, Answer::Yes) => "to roll",
        (Question::Roll { .. }, _) => "to stick",
        (_, Answer::Yes) => "yes",
        _ => "no",
    }
}

fn comparison(odds: &Odds) -> String {
    let [yes, no] = [Answer::Yes, Answer::No].map(|answer| (100.0 * odds.worth(answer)).round());
    match odds.question {
        Question::Roll { total } => {
            format!("Sticking on {total} wins {no}% of the time; rolling wins {yes}%.")
        }
        Question::Between { low, high } => format!(
            "With {} of the 12 faces between, yes wins {yes}% of the time; no wins {no}%.",
            (high - low).saturating_sub(1)
        ),
        _ => format!("Yes wins {yes}% of the time; no wins {no}%."),
    }
}
