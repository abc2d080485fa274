//! From text to rows of cells, and which of the columns hold what.

use super::headings::{Heading, NAME_HEADINGS, plain};
use crate::limits::LIST_COLUMNS;
use crate::protocol::quoted;

const DELIMITERS: [u8; 3] = *b",;\t";
/// Put on a last line of its own. An unclosed quote swallows it, along with the lines before it.
pub const UNCLOSED: char = '\u{ffff}';

/// At least one of its cells is not empty.
#[derive(Clone)]
pub struct Row {
    pub line: usize,
    pub cells: Vec<String>,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty())
    }

    pub fn lone_cell(&self) -> Option<&str> {
        self.filled().next().filter(|_| self.filled().count() == 1)
    }
}

#[derive(Clone, Default)]
pub struct Layout {
    /// Empty if there is no header.
    pub header: Vec<String>,
    /// One column, or that of the given name and then those of the family name. With none, a line
    /// holds a name alone.
    pub names: Vec<usize>,
}

impl Layout {
    /// If this row is a header, with the rank of its evidence: the lowest is the best.
    pub fn of(row: &Row, chosen: &[String]) -> Option<(usize, Self)> {
        let found = |rank, names| Some((rank, Self { header: row.cells.clone(), names }));
        let called = |heading: &str| {
            row.cells.iter().position(|cell| !cell.is_empty() && plain(cell) == plain(heading))
        };
        let column = |kind| row.cells.iter().position(|cell| Heading::of(cell) == Some(kind));
        if !chosen.is_empty() {
            let has_headings = row.filled().any(|cell| Heading::of(cell).is_some());
            let find = |it: &String| called(it).or(column_number(it).filter(|_| has_headings));
            return found(0, chosen.iter().map(find).collect::<Option<_>>()?);
        }
        let usual =
            NAME_HEADINGS.into_iter().enumerate().find_map(|(rank, it)| Some((rank, called(it)?)));
        let whole = usual.or(column(Heading::Whole).map(|at| (NAME_HEADINGS.len() + 1, at)));
        let is_bare = usual.is_some_and(|it| it.0 == 0);
        match (whole, column(Heading::Given), column(Heading::Family)) {
            // Beside a given name, "Name" is the family name, and the other way round.
            (Some((_, family)), Some(given), None) | (Some((_, given)), None, Some(family))
                if is_bare =>
            {
                found(0, vec![given, family])
            }
            (_, Some(given), Some(family)) if usual.is_none() => {
                found(NAME_HEADINGS.len(), vec![given, family])
            }
            (Some((rank, whole)), ..) => found(rank, vec![whole]),
            // In a list of names alone, a short one might pass for a heading further down.
            (None, given, family) => found(
                NAME_HEADINGS.len() + 1 + row.line,
                vec![given.or(family).filter(|at| row.cell(*at).len() > 4)?],
            ),
        }
    }

    pub fn columns_of(&self, kinds: &[Heading]) -> impl Iterator<Item = usize> {
        let is_wanted =
            |at: &usize| Heading::of(&self.header[*at]).is_some_and(|it| kinds.contains(&it));
        (0..self.header.len()).filter(is_wanted).take(LIST_COLUMNS)
    }
}

fn column_number(text: &str) -> Option<usize> {
    text.parse::<usize>().ok()?.checked_sub(1)
}

/// The rows, and the place and layout of the first header. Without one, the place is `None`.
pub fn read(text: &str, chosen: &[String]) -> Result<(Vec<Row>, Option<usize>, Layout), String> {
    let readings = DELIMITERS.map(|delimiter| rows(text, delimiter));
    let cells = |rows: &[Row]| rows.iter().map(|row| row.cells.len()).sum::<usize>();
    let headers = readings.iter().filter_map(|rows| {
        let layouts =
            rows.iter().enumerate().filter_map(|(at, row)| Some((at, Layout::of(row, chosen)?)));
        // A title such as "Students" may stand above the real header.
        let (at, (rank, layout)) = layouts.min_by_key(|(at, (rank, it))| {
            (it.header.iter().filter(|it| !it.is_empty()).count() == 1, *rank, *at)
        })?;
        Some((rows, at, rank, layout))
    });
    // With the wrong delimiter a header has fewer cells, or the rows below it do not split.
    let best = headers
        .max_by_key(|(rows, _, rank, it)| (it.header.len(), std::cmp::Reverse(*rank), cells(rows)));
    if let Some((rows, at, _, layout)) = best {
        return Ok((rows.clone(), Some(at), layout));
    }
    let rows = readings.into_iter().max_by_key(|rows| cells(rows)).unwrap_or_default();
    let names = chosen.iter().map(|it| {
        column_number(it).ok_or_else(|| {
            format!(
                "No column is called {}. Give --column a heading, or a number from 1.",
                quoted(it)
            )
        })
    });
    Ok((rows, None, Layout { header: Vec::new(), names: names.collect::<Result<_, _>>()? }))
}

fn rows(text: &str, delimiter: u8) -> Vec<Row> {
    let text = format!("{text}\n{UNCLOSED}");
    let mut reader = csv::ReaderBuilder::new();
    let reader =
        reader.has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes());
    let row = |record: csv::StringRecord| {
        let start = record.position()?;
        let blank_lines =
            text.as_bytes()[start.byte() as usize..].iter().take_while(|it| **it == b'\n').count();
        let row = Row {
            line: start.line() as usize + blank_lines,
            cells: record.iter().map(cell_text).collect(),
        };
        let is_filled = row.filled().any(|cell| cell != UNCLOSED.to_string());
        (is_filled && !row.cell(0).starts_with("sep=")).then_some(row)
    };
    reader.into_records().flatten().filter_map(row).collect()
}

/// Without its padding, and without the `="..."` or `'` by which a spreadsheet keeps a number as text.
fn cell_text(cell: &str) -> String {
    let cell = cell.trim();
    let cell = cell
        .strip_prefix("=\"")
        .or(cell.strip_prefix('\'').filter(|it| it.starts_with(char::is_numeric)))
        .unwrap_or(cell);
    cell.trim_matches('"').trim().to_owned()
}
