//! A report on a version, for a person.

use crate::engine::Shares;
use crate::play::versions::{Against, Label, Report, Version};
use crate::protocol::Whose;
use crate::text::{Column, Page, Style, duration, percent};

const LISTED_VERSIONS: usize = 6;

pub fn show(report: &Report, now: u64, whose: &Whose, page: &mut Page<'_>) {
    let (title, label) = (report.game.info().title, report.label.in_words());
    let of_bot = if matches!(whose, Whose::TheirBot) { "your bot, " } else { "" };
    page.styled(Style::Strong, format!("{title}: a report on {of_bot}{label}"));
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
    page.say("");
    for sentence in report.sentences() {
        page.say(sentence);
    }
    if let Some(heading) = report.heading_of_tables() {
        page.say("");
        page.styled(Style::Strong, heading);
    }
    report.findings.tables.iter().for_each(|table| shares(table, page));
    if let Whose::Own(Some(of_bot)) = whose {
        page.say(format!("For your bot's report, type: report {} {of_bot}", report.game));
    }
}

fn shares(Shares { title, headings, rows }: &Shares, page: &mut Page<'_>) {
    page.say(format!("{title}:"));
    let columns: Vec<_> = [Column::words("")]
        .into_iter()
        .chain(headings.iter().copied().map(Column::number))
        .collect();
    let row = |(words, shares): &(String, Vec<Option<f64>>)| {
        let cells = (0..headings.len()).map(|at| shares.get(at).copied().flatten().map(percent));
        (
            Style::Plain,
            [words.clone()].into_iter().chain(cells.map(Option::unwrap_or_default)).collect(),
        )
    };
    page.table(&columns, &rows.iter().map(row).collect::<Vec<_>>());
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
