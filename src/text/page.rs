//! Lines for a terminal: wrapped, aligned, and coloured if that is wanted.

use unicode_width::UnicodeWidthStr;

use super::dice::{HEIGHT, side_by_side};
use crate::limits::TEXT_COLUMNS;

pub const DASHES: &str = "---------------------------------------------";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    Strong,
    Faint,
    Good,
    Bad,
    Notice,
    Question,
}

impl Style {
    fn code(self) -> Option<&'static str> {
        match self {
            Self::Plain => None,
            Self::Strong => Some("1"),
            Self::Faint => Some("2"),
            Self::Good => Some("1;32"),
            Self::Bad => Some("1;31"),
            Self::Notice => Some("33"),
            Self::Question => Some("1;36"),
        }
    }
}

pub struct Page<'a> {
    bytes: &'a mut Vec<u8>,
    color: bool,
    width: usize,
}

impl<'a> Page<'a> {
    pub fn new(bytes: &'a mut Vec<u8>, color: bool) -> Self {
        Self { bytes, color, width: TEXT_COLUMNS }
    }

    /// For the admin's own terminal, where a table's rows are better long than broken.
    pub fn unwrapped(bytes: &'a mut Vec<u8>) -> Self {
        Self { bytes, color: false, width: usize::MAX / 2 }
    }

    pub fn say(&mut self, text: impl AsRef<str>) {
        self.styled(Style::Plain, text);
    }

    /// Long text goes on with an indent, so that no word of it can pass for a keyword.
    pub fn styled(&mut self, style: Style, text: impl AsRef<str>) {
        let text = text.as_ref();
        if text.len() <= self.width {
            return self.line(style, text);
        }
        for line in textwrap::wrap(text, textwrap::Options::new(self.width).subsequent_indent("  "))
        {
            self.line(style, &line);
        }
    }

    pub fn dice(&mut self, pictures: &[[String; HEIGHT]]) {
        self.labelled_dice(pictures, "");
    }

    /// With a word or two beside their middle.
    pub fn labelled_dice(&mut self, pictures: &[[String; HEIGHT]], label: &str) {
        for (at, line) in side_by_side(pictures).iter().enumerate() {
            let label = if at == HEIGHT / 2 { label } else { "" };
            self.styled(Style::Strong, format!("{line}  {label}").trim_end());
        }
    }

    /// Makes the next line the top of an empty screen, if escape codes are welcome.
    pub fn redraw(&mut self) {
        if self.color {
            self.bytes.extend_from_slice(b"\x1b[H\x1b[J");
        }
    }

    fn line(&mut self, style: Style, text: &str) {
        let parts = match style.code().filter(|_| self.color) {
            Some(code) => ["\x1b[", code, "m", text, "\x1b[0m\r\n"],
            None => ["", "", "", text, "\r\n"],
        };
        for part in parts {
            self.bytes.extend_from_slice(part.as_bytes());
        }
    }

    /// Aligns `rows` under their headings. While the table is too wide, spare columns are left
    /// out, from the right.
    pub fn table(&mut self, columns: &[Column], rows: &[(Style, Vec<String>)]) {
        const GAP: &str = "  ";
        let headings = (Style::Faint, columns.iter().map(|it| it.heading.to_owned()).collect());
        let lines = || std::iter::once(&headings).chain(rows);
        let widest = |at: usize| lines().map(|(_, cells)| cells[at].width()).max().unwrap_or(0);
        let mut shown: Vec<(usize, usize)> =
            (0..columns.len()).map(|at| (at, widest(at))).collect();
        while shown.iter().map(|(_, width)| width + GAP.len()).sum::<usize>()
            > self.width + GAP.len()
            && let Some(spare) = shown.iter().rposition(|(at, _)| columns[*at].spare)
        {
            shown.remove(spare);
        }
        for (style, cells) in lines() {
            let mut line = String::with_capacity(TEXT_COLUMNS);
            for (at, width) in &shown {
                let padding = " ".repeat(width - cells[*at].width());
                let (cell, padding) = (cells[*at].as_str(), padding.as_str());
                line.extend(if columns[*at].left {
                    [cell, padding, GAP]
                } else {
                    [padding, cell, GAP]
                });
            }
            self.styled(*style, line.trim_end());
        }
    }
}

#[derive(Clone, Copy)]
pub struct Column {
    heading: &'static str,
    left: bool,
    spare: bool,
}

impl Column {
    pub fn words(heading: &'static str) -> Self {
        Self { heading, left: true, spare: false }
    }

    pub fn number(heading: &'static str) -> Self {
        Self { heading, left: false, spare: false }
    }

    pub fn spare_if(self, spare: bool) -> Self {
        Self { spare, ..self }
    }
}

/// The width of a bar that stands for certainty, where there are two to a line.
pub const BAR_WIDTH: usize = 20;

/// A chance as a percentage and a bar, padded to the width of certainty.
pub fn bar(chance: f64, width: usize) -> String {
    let bar = "#".repeat((chance * width as f64).round() as usize);
    format!("{:5.1}% {bar:width$}", 100.0 * chance)
}

/// "40 seconds", "3 days".
pub fn duration(seconds: u64) -> String {
    let units = [(86_400, "day"), (3600, "hour"), (60, "minute")];
    let (size, unit) =
        units.into_iter().find(|(size, _)| seconds >= 2 * size).unwrap_or((1, "second"));
    counted(seconds / size, unit)
}

pub fn ago(seconds: u64) -> String {
    format!("{} ago", duration(seconds))
}

/// "1 round", "2 rounds".
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    match count.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {noun}"),
        count => format!("{count} {noun}s"),
    }
}

/// "12,345".
pub fn grouped(count: u64) -> String {
    match count / 1000 {
        0 => count.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), count % 1000),
    }
}

/// "78%".
pub fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}
