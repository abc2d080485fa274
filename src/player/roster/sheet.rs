//! From a file's bytes to rows of cells, and which of those rows is the header.

use std::ops::Range;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use super::Options;
use super::headings::{Heading, folded};
use crate::text::quoted;

const DELIMITERS: [u8; 3] = *b",;\t";
/// How far down a header is looked for.
const HEADER_ROWS: usize = 200;
/// Put on a last line of its own. An unclosed quote swallows it, along with the lines before it.
pub const UNCLOSED: char = '\u{ffff}';

/// A byte order mark counts for more than `named`. The flag says that some bytes did not fit.
pub fn decode(bytes: &[u8], named: Option<&'static Encoding>) -> (String, &'static Encoding, bool) {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, encoding, has_errors) =
        named.unwrap_or(detector.guess(None, Utf8Detection::Allow)).decode(bytes);
    (text.into_owned(), encoding, has_errors)
}

#[derive(Debug)]
pub struct Sheet {
    pub text: String,
    pub encoding: &'static Encoding,
    pub has_byte_order_mark: bool,
    pub delimiter: u8,
    pub rows: Vec<Row>,
    /// Its place in `rows`.
    pub header: Option<usize>,
}

/// At least one of its cells is not empty.
#[derive(Clone, Debug, Default)]
pub struct Row {
    pub line: usize,
    pub cells: Vec<String>,
    /// Its place in the sheet's text, without its line end.
    pub span: Range<usize>,
}

impl Sheet {
    pub fn read(bytes: &[u8], options: &Options) -> Result<Self, String> {
        let (text, encoding, has_errors) = decode(bytes, options.encoding);
        if text.starts_with("%PDF") || text.chars().take(8).any(|it| it < '\t' || it == '\u{11}') {
            return Err("This is a workbook or a document. Save it as CSV UTF-8.".to_owned());
        }
        if has_errors {
            let name = encoding.name();
            return Err(format!(
                "It is not all in {name}. Save it as CSV UTF-8, or give --encoding."
            ));
        }
        let readings = DELIMITERS.map(|delimiter| {
            let rows = rows(&text, delimiter);
            (delimiter, header_of(&rows, options), rows)
        });
        // With the wrong delimiter a header has fewer cells, or the rows below it do not split.
        let best = readings.into_iter().rev().max_by_key(|(_, header, rows)| {
            let cells: usize = rows.iter().map(|it| it.cells.len()).sum();
            (header.map(|at| rows[at].cells.len()), cells)
        });
        let (delimiter, header, rows) = best.expect("there are delimiters");
        let has_byte_order_mark = Encoding::for_bom(bytes).is_some();
        Ok(Self { text, encoding, has_byte_order_mark, delimiter, rows, header })
    }
}

/// The header is the first row that has a heading for names and another known one. If there is none,
/// it is the first with a heading for names.
fn header_of(rows: &[Row], options: &Options) -> Option<usize> {
    let with_names = rows
        .iter()
        .take(HEADER_ROWS)
        .enumerate()
        .filter(|(_, row)| row.name_columns(options).is_some());
    // Further down a list of first names, "Nimi" is a student and not the Finnish for name.
    let is_sure = |(at, row): &(usize, &Row)| {
        *at == 0
            || row.filled().any(|it| it.len() > 4 || folded(it) == "name")
            || row.lone_cell().is_none()
    };
    with_names.filter(is_sure).min_by_key(|(_, row)| row.headings() < 2).map(|(at, _)| at)
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty())
    }

    pub fn headings(&self) -> usize {
        self.filled().filter(|cell| Heading::of(cell).is_some()).count()
    }

    pub fn lone_cell(&self) -> Option<&str> {
        self.filled().next().filter(|_| self.filled().count() == 1)
    }

    pub fn columns_of(&self, kind: Heading) -> impl Iterator<Item = usize> {
        (0..self.cells.len()).filter(move |at| Heading::of(self.cell(*at)) == Some(kind))
    }

    pub fn column_called(&self, heading: &str) -> Option<usize> {
        self.cells.iter().position(|cell| !cell.is_empty() && folded(cell) == folded(heading))
    }

    /// If this row is a header: one column of names, or that of the given name and then those of the
    /// family name. A login is a last resort, since it would stand on the board.
    pub fn name_columns(&self, options: &Options) -> Option<Vec<usize>> {
        if !options.columns.is_empty() {
            let has_headings = 2 * self.headings() >= self.filled().count();
            let find =
                |it: &String| self.column_called(it).or(column_number(it).filter(|_| has_headings));
            return options.columns.iter().map(find).collect();
        }
        let first = |kind| self.columns_of(kind).next();
        let family: Vec<_> = self.columns_of(Heading::Family).collect();
        let bare = self.column_called("name").or(self.column_called("naam"));
        let given = first(Heading::Given).or(first(Heading::Called).filter(|_| !family.is_empty()));
        match (given, bare, &family[..]) {
            (Some(given), _, [_, ..]) => Some([vec![given], family].concat()),
            // Beside a given name, "Name" is the family name, and the other way round.
            (Some(given), Some(family), []) | (None, Some(given), &[family, ..]) => {
                Some(vec![given, family])
            }
            _ => {
                let login = self.column_called("username");
                let identifier = first(Heading::Identifier).filter(|_| options.needs_no_names);
                let names = bare.or(first(Heading::Whole)).or(given).or(first(Heading::Family));
                Some(vec![names.or(login).or(identifier)?])
            }
        }
    }
}

fn column_number(text: &str) -> Option<usize> {
    text.parse::<usize>().ok()?.checked_sub(1)
}

/// The columns that were chosen in a file with no header.
pub fn numbered_columns(chosen: &[String]) -> Result<Vec<usize>, String> {
    let missing = |it| {
        format!("No column is called {}. Give --column a heading, or a number from 1.", quoted(it))
    };
    chosen.iter().map(|it| column_number(it).ok_or_else(|| missing(it))).collect()
}

fn rows(text: &str, delimiter: u8) -> Vec<Row> {
    let ended = format!("{text}\n{UNCLOSED}");
    let mut reader = csv::ReaderBuilder::new();
    let mut reader =
        reader.has_headers(false).flexible(true).delimiter(delimiter).from_reader(ended.as_bytes());
    let (mut rows, mut record, mut line, mut counted) =
        (Vec::new(), csv::StringRecord::new(), 1, 0);
    while let Ok(true) = reader.read_record(&mut record) {
        let ends = [record.position().map_or(0, csv::Position::byte), reader.position().byte()];
        let [start, end] = ends.map(|it| text.len().min(it as usize));
        let own = text[start..end].trim_start_matches(['\r', '\n']);
        let start = end - own.len();
        line += text[counted..start].replace("\r\n", "\n").matches(['\r', '\n']).count();
        counted = start;
        let span = start..start + own.trim_end_matches(['\r', '\n']).len();
        let row = Row { line, cells: record.iter().map(cell_text).collect(), span };
        if row.filled().any(|cell| cell != UNCLOSED.to_string()) && !row.cell(0).starts_with("sep=")
        {
            rows.push(row);
        }
    }
    rows
}

/// Without its padding, and without the `="..."` or `'` by which a spreadsheet keeps a number as text.
fn cell_text(cell: &str) -> String {
    let cell = cell.trim_matches(|it: char| it.is_whitespace() || it.is_control());
    let cell = cell
        .strip_prefix("=\"")
        .or(cell.strip_prefix('\'').filter(|it| it.starts_with(char::is_numeric)))
        .unwrap_or(cell);
    cell.trim_matches('"').trim().to_owned()
}
