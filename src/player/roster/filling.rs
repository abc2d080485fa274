//! Gives a school's own file back, with marks in it and no other change. Each failure is a sentence.

use std::collections::HashMap;
use std::ops::Range;

use encoding_rs::{UTF_16BE, UTF_16LE};

use super::headings::folded;
use super::sheet::{Row, Sheet};
use crate::text::quoted;

/// Brightspace refuses a file in which this is not the last column.
const LAST_COLUMN: &str = "End-of-Line Indicator";

/// This part of the sheet's text gives way to the string.
type Edit = (Range<usize>, String);

pub struct Filled {
    pub bytes: Vec<u8>,
    /// The file had no such heading, and has it now.
    pub is_new_column: bool,
    /// These lines held something else in that column, which is given beside each.
    pub replaced: Vec<(usize, String)>,
}

impl Sheet {
    /// Adds columns, whose `cells` are by line. A row that has none gets empty ones.
    pub fn with_columns(
        &self,
        headings: &[String],
        cells: &HashMap<usize, Vec<String>>,
    ) -> Result<Vec<u8>, String> {
        let rows = self.rows_from_header()?;
        let (header, delimiter) = (&rows[0], char::from(self.delimiter).to_string());
        if let Some(heading) = headings.iter().find(|it| header.column_called(it).is_some()) {
            return Err(format!(
                "It has a column {heading} already. Give a file without the marks."
            ));
        }
        let empty = vec![String::new(); headings.len()];
        self.edited(rows.iter().map(|row| {
            let own = if row.cells == header.cells {
                headings
            } else {
                cells.get(&row.line).unwrap_or(&empty)
            };
            let own: Vec<_> = own.iter().map(|cell| self.as_cell(cell)).collect();
            let column = header.column_called(LAST_COLUMN);
            let column = column.unwrap_or(header.cells.len().max(row.cells.len()));
            match self.spans_of(row).get(column) {
                Some(next) => (next.start..next.start, own.join(&delimiter) + &delimiter),
                None => self.appended(row, column, &own.join(&delimiter)),
            }
        }))
    }

    /// Fills the column that has this heading, or else a new one. A line without a cell stays as it is.
    pub fn with_column(
        &self,
        heading: &str,
        cells: &HashMap<usize, String>,
    ) -> Result<Filled, String> {
        let rows = self.rows_from_header()?;
        let Some(column) = only_column(&rows[0], heading)? else {
            let cells = cells.iter().map(|(line, cell)| (*line, vec![cell.clone()])).collect();
            let bytes = self.with_columns(&[heading.to_owned()], &cells)?;
            return Ok(Filled { bytes, is_new_column: true, replaced: Vec::new() });
        };
        let filled = || rows.iter().filter_map(|row| Some((row, cells.get(&row.line)?)));
        let bytes =
            self.edited(filled().map(|(row, cell)| match self.spans_of(row).get(column) {
                Some(span) => (span.clone(), self.as_cell(cell)),
                None => self.appended(row, column, &self.as_cell(cell)),
            }))?;
        let replaced = filled().filter(|(row, cell)| !["", cell].contains(&row.cell(column)));
        let replaced = replaced.map(|(row, _)| (row.line, row.cell(column).to_owned())).collect();
        Ok(Filled { bytes, is_new_column: false, replaced })
    }

    /// Whether its numbers are written as `12,5`. The school's program would then misread `12.5`.
    pub fn has_decimal_commas(&self) -> bool {
        let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|it| it.is_ascii_digit());
        let count = |point: char| {
            let parts =
                self.rows.iter().flat_map(Row::filled).filter_map(|it| it.split_once(point));
            // Three digits after it may be thousands.
            parts.filter(|(a, b)| is_digits(a) && is_digits(b) && b.len() != 3).count()
        };
        match count(',').cmp(&count('.')) {
            // A spreadsheet parts cells with semicolons where the comma is taken by numbers.
            std::cmp::Ordering::Equal => self.delimiter == b';',
            more_or_fewer => more_or_fewer.is_gt(),
        }
    }

    pub fn headings(&self) -> Result<Vec<&str>, String> {
        Ok(self.rows_from_header()?[0].filled().collect())
    }

    fn rows_from_header(&self) -> Result<&[Row], String> {
        Ok(&self.rows[self.header.ok_or("It has no header. Add one, or give --column.")?..])
    }

    /// Where each of a row's cells stands in the text, with any quotes.
    fn spans_of(&self, row: &Row) -> Vec<Range<usize>> {
        let (mut spans, mut start) = (Vec::new(), row.span.start);
        // A quote counts only at the start of a cell, inside quotes, or straight after a closing one.
        let (mut is_quoted, mut may_open) = (false, true);
        for (at, byte) in row.span.clone().zip(self.text[row.span.clone()].bytes()) {
            if byte == b'"' && (is_quoted || may_open) {
                (is_quoted, may_open) = (!is_quoted, true);
            } else if byte == self.delimiter && !is_quoted {
                spans.push(start..at);
                (start, may_open) = (at + 1, true);
            } else {
                may_open = false;
            }
        }
        spans.push(start..row.span.end);
        spans
    }

    /// Puts text into a column at which the row has no cell yet.
    fn appended(&self, row: &Row, column: usize, text: &str) -> Edit {
        let delimiters = column + 1 - self.spans_of(row).len();
        (
            row.span.end..row.span.end,
            char::from(self.delimiter).to_string().repeat(delimiters) + text,
        )
    }

    fn as_cell(&self, text: &str) -> String {
        if text.contains([char::from(self.delimiter), '"', '\r', '\n']) {
            format!("\"{}\"", text.replace('"', "\"\""))
        } else {
            text.to_owned()
        }
    }

    /// Takes edits in the order of the text, and gives the file in its own encoding.
    fn edited(&self, edits: impl Iterator<Item = Edit>) -> Result<Vec<u8>, String> {
        let mut text = String::from(if self.has_byte_order_mark { "\u{feff}" } else { "" });
        let mut copied = 0;
        for (old, new) in edits {
            text.extend([&self.text[copied..old.start], &new]);
            copied = old.end;
        }
        text += &self.text[copied..];
        match self.encoding {
            it if it == UTF_16LE => Ok(text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
            it if it == UTF_16BE => Ok(text.encode_utf16().flat_map(u16::to_be_bytes).collect()),
            encoding => match encoding.encode(&text) {
                (bytes, _, false) => Ok(bytes.into_owned()),
                _ => Err(format!(
                    "It is in {}, which lacks a letter that it needs. Save it as CSV UTF-8.",
                    encoding.name()
                )),
            },
        }
    }
}

/// The column whose heading is spelt just so, or else the one that differs in case and punctuation.
fn only_column(header: &Row, heading: &str) -> Result<Option<usize>, String> {
    let those = |fits: &dyn Fn(&str) -> bool| -> Vec<usize> {
        (0..header.cells.len()).filter(|at| fits(header.cell(*at))).collect()
    };
    let mut found = those(&|cell| cell == heading);
    if found.is_empty() {
        found = those(&|cell| !cell.is_empty() && folded(cell) == folded(heading));
    }
    match found[..] {
        [_, _, ..] => Err(format!("Two columns are called {}. Rename one.", quoted(heading))),
        _ => Ok(found.pop()),
    }
}
