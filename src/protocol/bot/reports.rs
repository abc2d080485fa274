//! A report on a version, in the bot voice.

use crate::play::exam::{Exam, KeptExam};
use crate::play::versions::{Against, Report, Version};
use crate::text::{Field, line, percent};

pub fn tell(report: &Report, out: &mut Vec<u8>) {
    let game = report.game.word();
    for Version { label, score, unix_time, .. } in &report.versions {
        line!(out, "VERSION", label.as_str(), game, score.matches, score.wins, unix_time);
    }
    for Against { opponent, score, low, high } in &report.version().against {
        line!(out, "AGAINST", opponent, score.matches, score.wins, low, high);
    }
    for (earlier, it) in report.earlier.iter().cycle().zip(&report.changes) {
        let (opponent, it) = (it.opponent, it.change);
        line!(
            out,
            "CHANGE",
            earlier.as_str(),
            opponent,
            it.gain,
            it.low,
            it.high,
            it.verdict.word(),
            it.measure.word()
        );
    }
    for loss in &report.findings.losses {
        line!(out, "LOSS", loss.cause, loss.own, loss.theirs);
    }
    for KeptExam { exam: Exam { label, score, skill, .. }, unix_time } in &report.exams {
        let ([low, high], skill) = (score.interval(), skill.map(|it| format!("{it:.2}")));
        let skill = skill.as_deref().unwrap_or("-");
        line!(out, "EXAM", label.as_str(), game, score.share(), low, high, unix_time, skill);
    }
    for sentence in report.sentences() {
        line!(out, "TEXT", sentence);
    }
    if let Some(heading) = report.heading_of_tables() {
        line!(out, "TEXT", format!("{heading}:"));
    }
    // Some starters print a line's words, so nothing here depends on columns.
    for table in &report.findings.tables {
        line!(out, "TEXT", format!("{}:", table.title));
        for (words, shares) in &table.rows {
            let cells: Vec<_> =
                shares.iter().map(|it| it.map_or("?".to_owned(), percent)).collect();
            line!(out, "TEXT", format!("- {words}: {}", cells.join(", ")));
        }
    }
    line!(out, "OK report", game, report.label.as_str());
}
