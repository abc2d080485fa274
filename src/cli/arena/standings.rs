//! The arena's results, for a terminal or a spreadsheet.

use std::collections::HashMap;
use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use crate::admin::rows::{self, RowWriter, any_number, number, text};
use crate::cli::odds::Format;
use crate::play::arena::{Arena, Bot, Placing};
use crate::text::{Column, Page, Style, grouped};

const COLUMNS: [&str; 12] = [
    "bot",
    "matches",
    "wins",
    "score",
    "low",
    "high",
    "band",
    "ms_per_move",
    "crashes",
    "forfeits",
    "trouble",
    "name",
];

/// What is known of a bot besides its matches.
pub struct Conduct {
    pub argument: String,
    /// In the logs and the database.
    pub name: String,
    pub trouble: String,
}

pub struct Standings {
    arena: Arena,
    /// Best first.
    rows: Vec<Placing>,
    /// By number.
    conduct: HashMap<usize, Conduct>,
}

impl Standings {
    /// `conduct` describes the bot of a row.
    pub fn new(arena: Arena, conduct: impl Fn(&Placing, &Bot) -> Conduct) -> Self {
        let rows = arena.standings();
        let conduct = rows.iter().map(|row| (row.number, conduct(row, arena.bot(row.number))));
        Self { conduct: conduct.collect(), rows, arena }
    }

    pub fn unscored(&self) -> usize {
        self.rows.iter().filter(|row| row.estimate.is_none()).count()
    }

    pub fn matches(&self) -> u64 {
        self.rows.iter().map(|it| it.total.wins).sum()
    }

    /// `wanted` is what each pair was to play.
    pub fn write(&self, format: Format, wanted: u32, out: &mut dyn Write) -> io::Result<()> {
        let format = match format {
            Format::Csv => rows::Format::Csv,
            Format::Json => rows::Format::Json,
            Format::Table => {
                let mut bytes = Vec::new();
                self.show(wanted, &mut Page::unwrapped(&mut bytes));
                bytes.retain(|it| *it != b'\r');
                return out.write_all(&bytes);
            }
        };
        let cells = |row: &Placing| {
            let own = &self.conduct[&row.number];
            let share = |at: usize| any_number(shares(row).map(|it| format!("{:.4}", it[at])));
            vec![
                text(&own.argument),
                number(row.total.matches),
                number(row.total.wins),
                share(0),
                share(1),
                share(2),
                any_number(row.band),
                any_number(row.ms_per_move.map(|it| format!("{it:.2}"))),
                number(self.arena.bot(row.number).crashes),
                number(self.arena.bot(row.number).forfeits),
                text(&own.trouble),
                text(&own.name),
            ]
        };
        RowWriter::all(out, format, &COLUMNS, &self.rows.iter().map(cells).collect::<Vec<_>>())
    }

    fn show(&self, wanted: u32, page: &mut Page<'_>) {
        let numbers =
            ["Score", "95% interval", "Matches", "ms a move", "Forfeits"].map(Column::number);
        let columns = [&[Column::number("Band"), Column::words("Bot")], &numbers[..]].concat();
        let cells = |row: &Placing| {
            let [band, score, interval, pace] = [
                row.band.map(|band| band.to_string()),
                shares(row).map(|it| percent(it[0])),
                shares(row).map(|it| format!("{} to {}", percent(it[1]), percent(it[2]))),
                row.ms_per_move.map(|it| format!("{it:.1}")),
            ]
            .map(|it| it.unwrap_or("-".to_owned()));
            let [matches, forfeits] =
                [row.total.matches, self.arena.bot(row.number).forfeits].map(grouped);
            (
                Style::Plain,
                vec![band, self.label(row).to_owned(), score, interval, matches, pace, forfeits],
            )
        };
        page.table(&columns, &self.rows.iter().map(cells).collect::<Vec<_>>());
        let played: Vec<_> = self.rows.iter().filter(|it| it.estimate.is_some()).collect();
        if played.len() > 2 {
            page.say("\nA score is the mean share of wins against the bots that kept up and never failed.");
            page.say("A band holds those whom luck cannot part from its best.");
            self.show_who_beat_whom(&played, page);
        }
        for own in
            self.rows.iter().map(|it| &self.conduct[&it.number]).filter(|it| !it.trouble.is_empty())
        {
            page.say(format!("\n{}: {}", own.argument, own.trouble));
        }
        if let [first, second] = &self.rows[..] {
            page.say(format!("\n{}", self.verdict(first, second, wanted)));
        }
    }

    fn show_who_beat_whom(&self, rows: &[&Placing], page: &mut Page<'_>) {
        let widest = rows.iter().map(|it| self.label(it).width()).max().unwrap_or(0);
        let line = |place: String, label: &str, cells: Vec<String>| {
            let cells: String = cells.iter().map(|it| format!("{it:>4}")).collect();
            format!("{place:>3}  {label}{}{cells}", " ".repeat(widest - label.width()))
        };
        page.say("\nWho beat whom: the row's wins in 100 matches against each place.");
        page.say(line(String::new(), "", (1..=rows.len()).map(|it| it.to_string()).collect()));
        for (at, row) in rows.iter().enumerate() {
            let scores = rows.iter().map(|other| self.arena.score(row.number, other.number));
            let cells = scores
                .map(|it| it.map_or("-".to_owned(), |it| format!("{:.0}", 100.0 * it.share())));
            page.say(line((at + 1).to_string(), self.label(row), cells.collect()));
        }
    }

    fn verdict(&self, first: &Placing, second: &Placing, wanted: u32) -> String {
        let Some([score, low, high]) = shares(first) else {
            return "It cannot tell which is better, since no match was played to its end."
                .to_owned();
        };
        let [better, other] = [first, second].map(|it| self.label(it));
        let [score, low, high] = [score, low, high].map(percent);
        let (played, wanted) = (first.total.matches, u64::from(wanted));
        let won = format!("won {score} of {} matches ({low} to {high})", grouped(played));
        let more = if played < wanted {
            "more --seconds".to_owned()
        } else {
            format!("--matches {}", 10 * wanted)
        };
        if second.band > first.band {
            format!("{better} is better than {other}: it {won}.")
        } else {
            format!("It cannot tell yet: {better} {won}, which may be luck. Try {more}.")
        }
    }

    fn label(&self, row: &Placing) -> &str {
        &self.conduct[&row.number].argument
    }
}

/// The score, and the ends of its interval.
fn shares(row: &Placing) -> Option<[f64; 3]> {
    row.estimate.map(|it| [it.score, it.interval()[0], it.interval()[1]])
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}
