//! Rows as CSV or JSON.

use std::io::{self, BufWriter, Write};

use clap::ValueEnum;
use jiff::Timestamp;
use serde::Serializer;
use serde_json::value::{RawValue, to_raw_value};

use crate::player::roster::Detail;

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Csv,
    Json,
}

#[derive(Clone)]
pub enum Cell {
    Empty,
    Text(String),
    /// As it is written, so that 100.00 keeps its decimals.
    Number(String),
}

impl Cell {
    /// As a spreadsheet is to read it.
    pub fn written(&self) -> String {
        match self {
            Self::Empty => String::new(),
            Self::Text(text) => never_a_formula(text),
            Self::Number(number) => number.clone(),
        }
    }
}

pub fn text(value: impl ToString) -> Cell {
    Some(value.to_string()).filter(|it| !it.is_empty()).map_or(Cell::Empty, Cell::Text)
}

pub fn number(value: impl ToString) -> Cell {
    Cell::Number(value.to_string())
}

pub fn any_number(value: Option<impl ToString>) -> Cell {
    value.map_or(Cell::Empty, number)
}

/// Writes rows as they come.
pub enum RowWriter<'a> {
    Csv(Box<csv::Writer<&'a mut dyn Write>>),
    Json { out: BufWriter<&'a mut dyn Write>, keys: Vec<String>, is_empty: bool },
}

impl<'a> RowWriter<'a> {
    /// Excel reads CSV as UTF-8 only after a byte order mark, which trips some other programs. So it
    /// is written only if a heading has more than ASCII, or if `is_wide` says that a row will.
    pub fn begin(
        out: &'a mut dyn Write,
        format: Format,
        columns: &[impl AsRef<str>],
        is_wide: bool,
    ) -> io::Result<Self> {
        let mut keys: Vec<String> = Vec::new();
        for column in columns.iter().map(AsRef::as_ref) {
            // A class list's own heading may be one of ours.
            let is_taken = keys.iter().any(|key| key.eq_ignore_ascii_case(column));
            keys.push(if is_taken { format!("{column} (list)") } else { column.to_owned() });
        }
        if let Format::Json = format {
            write!(out, "[")?;
            return Ok(Self::Json { out: BufWriter::new(out), keys, is_empty: true });
        }
        if is_wide || keys.iter().any(|key| !key.is_ascii()) {
            write!(out, "\u{feff}")?;
        }
        let mut writer = Self::Csv(Box::new(csv::Writer::from_writer(out)));
        writer.row(&keys.iter().map(text).collect::<Vec<_>>()).map(|()| writer)
    }

    /// Writes rows that are all at hand.
    pub fn all(
        out: &'a mut dyn Write,
        format: Format,
        columns: &[impl AsRef<str>],
        rows: &[Vec<Cell>],
    ) -> io::Result<()> {
        let is_wide = |cell: &Cell| matches!(cell, Cell::Text(text) if !text.is_ascii());
        let mut writer = Self::begin(out, format, columns, rows.iter().flatten().any(is_wide))?;
        for row in rows {
            writer.row(row)?;
        }
        writer.end()
    }

    pub fn row(&mut self, cells: &[Cell]) -> io::Result<()> {
        match self {
            Self::Csv(out) => Ok(out.write_record(cells.iter().map(Cell::written))?),
            Self::Json { out, keys, is_empty } => {
                let values = cells.iter().map(|cell| match cell {
                    Cell::Empty => to_raw_value(&()),
                    Cell::Text(text) => to_raw_value(text),
                    Cell::Number(number) => RawValue::from_string(number.clone()),
                });
                let values = values.collect::<Result<Vec<_>, _>>()?;
                writeln!(out, "{}", if std::mem::take(is_empty) { "" } else { "," })?;
                Ok(serde_json::Serializer::new(out).collect_map(keys.iter().zip(values))?)
            }
        }
    }

    pub fn end(self) -> io::Result<()> {
        match self {
            Self::Csv(mut out) => out.flush(),
            Self::Json { mut out, .. } => writeln!(out, "\n]").and_then(|()| out.flush()),
        }
    }
}

/// Quotes text that a spreadsheet would run. In many countries each semicolon starts a cell too.
fn never_a_formula(text: &str) -> String {
    let is_formula =
        |part: &str| part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
    let parts =
        text.split(';').map(|part| format!("{}{part}", if is_formula(part) { "'" } else { "" }));
    parts.collect::<Vec<_>>().join(";")
}

/// The headings of class lists' columns, each once, in order of appearance.
pub fn headings<'a>(details: impl Iterator<Item = &'a Detail>) -> Vec<&'a str> {
    let mut headings = Vec::new();
    for heading in details.map(|it| it.heading.as_str()) {
        if !headings.contains(&heading) {
            headings.push(heading);
        }
    }
    headings
}

/// As in `2026-03-01T09:30:00Z`.
pub fn date(unix_time: u64) -> String {
    let time = Timestamp::from_second(unix_time.min(u32::MAX.into()).cast_signed());
    time.expect("it is before the year 2107").to_string()
}
