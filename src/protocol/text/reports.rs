//! A report on a version, for a person.

use crate::play::versions::{Against, Label, Report, Version};
use crate::text::{Column, Page, Style, duration};

const LISTED_VERSIONS: usize = 6;

pub fn show(report: &Report, now: u64, page: &mut Page<'_>) {
    let (title, label) = (report.game.info().title, report.label.in_words());
    page.styled(Style::Strong, format!("{title}: a report on {label}"));
    if report.versions.len() > 1 || report.label != Label::default() {
        versions(report, now, page);
    }
    let row = |Against { opponent, score, low, high }: &Against| {
        let [share, low, high] = [score.share(), *low, *high].map(|it| 100.0 * it);
        let cells = [
            opponent.clone(),
            score.matches.to_string(),
            format!("{share:.1}%"),
            format!("{low:.0}% to {high:.0}%"),
        ];
        (Style::Plain, cells.into())
    };
    let [matches, won, likely] = ["Matches", "Won", "Likely"].map(Column::number);
    let rows: Vec<_> = report.version().against.iter().map(row).collect();
    page.table(&[Column::words("Opponent"), matches, won, likely], &rows);
    let rows: Vec<_> = (report.findings.losses.iter())
        .map(|it| {
            (Style::Plain, vec![it.words.to_owned(), it.own.to_string(), it.theirs.to_string()])
        })
        .collect();
    if report.findings.losses.iter().any(|it| it.own + it.theirs > 0) {
        page.table(
            &[
                Column::words("Dice lost by the one who"),
                Column::number("You"),
                Column::number("They"),
            ],
            &rows,
        );
    }
    page.say("");
    for sentence in report.sentences() {
        page.say(sentence);
    }
}

fn versions(report: &Report, now: u64, page: &mut Page<'_>) {
    let row = |it: &Version| {
        let style = if it.label == report.label { Style::Strong } else { Style::Plain };
        let ladder = it.ladder.map_or("-".to_owned(), |it| it.rating.to_string());
        let ago = duration(now.saturating_sub(it.unix_time));
        (
            style,
            vec![
                it.label.to_string(),
                it.score.matches.to_string(),
                it.score.wins.to_string(),
                ladder,
                ago,
            ],
        )
    };
    let [matches, wins, ladder] = ["Matches", "Wins", "Ladder"].map(Column::number);
    let rows: Vec<_> = report.versions.iter().take(LISTED_VERSIONS).map(row).collect();
    page.table(&[Column::words("Version"), matches, wins, ladder, Column::words("Ago")], &rows);
    if report.versions.len() > LISTED_VERSIONS {
        page.say(format!("And {} more.", report.versions.len() - LISTED_VERSIONS));
    }
}
