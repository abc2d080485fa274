//! Gives a school's own file back, with more columns and no other change.

use std::collections::HashMap;

use encoding_rs::{UTF_16BE, UTF_16LE};

use super::sheet::{Row, Sheet};

/// Brightspace refuses a file in which this is not the last column.
const LAST_COLUMN: &str = "End-of-Line Indicator";

impl Sheet {
    /// `cells` are by line, and need no quotes. A row that has none gets empty ones. Fails with a sentence.
    pub fn with_columns(
        &self,
        headings: &[String],
        cells: &HashMap<usize, Vec<String>>,
    ) -> Result<Vec<u8>, String> {
        let rows =
            &self.rows[self.header.ok_or("It has no header. Add one, or give --column.")?..];
        let (header, delimiter) = (&rows[0], char::from(self.delimiter).to_string());
        if let Some(heading) = headings.iter().find(|it| header.column_called(it).is_some()) {
            return Err(format!(
                "It has a column {heading} already. Give a file without the marks."
            ));
        }
        let mut text = String::from(if self.has_byte_order_mark { "\u{feff}" } else { "" });
        let (empty, mut copied) = (vec![String::new(); headings.len()], 0);
        for row in rows {
            let own = if row.cells == header.cells {
                headings
            } else {
                cells.get(&row.line).unwrap_or(&empty)
            };
            let (at, missing) = self.place_in(row, header);
            text.extend([
                &self.text[copied..at],
                &delimiter.repeat(missing + 1),
                &own.join(&delimiter),
            ]);
            copied = at;
        }
        text += &self.text[copied..];
        Ok(match self.encoding {
            it if it == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            it if it == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            encoding => encoding.encode(&text).0.into_owned(),
        })
    }

    /// Where in the text the row's new cells go, and how many cells it lacks before them.
    fn place_in(&self, row: &Row, header: &Row) -> (usize, usize) {
        let column =
            header.column_called(LAST_COLUMN).unwrap_or(header.cells.len().max(row.cells.len()));
        let mut delimiters = self.text[row.span.clone()].rmatch_indices(char::from(self.delimiter));
        match row.cells.len().checked_sub(column + 1).and_then(|after| delimiters.nth(after)) {
            Some((at, _)) => (row.span.start + at, 0),
            None => (row.span.end, column.saturating_sub(row.cells.len())),
        }
    }
}
