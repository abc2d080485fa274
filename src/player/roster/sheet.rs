//! From text to rows of cells, and which of the columns hold what.

use super::headings::{Heading, NAME_HEADINGS, folded, is_title};

use crate::text::quoted;

const DELIMITERS: [u8; 3] = *b",;\t";
/// How far down a header is looked for.
const HEADER_ROWS: usize = 200;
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

    pub fn headings(&self) -> usize {
        self.filled().filter(|cell| Heading::of(cell).is_some()).count()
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
            row.cells.iter().position(|cell| !cell.is_empty() && folded(cell) == folded(heading))
        };
        let column = |kind| row.cells.iter().position(|cell| Heading::of(cell) == Some(kind));
        if !chosen.is_empty() {
            let has_headings = 2 * row.headings() >= row.filled().count();
            let find = |it: &String| called(it).or(column_number(it).filter(|_| has_headings));
            return found(0, chosen.iter().map(find).collect::<Option<_>>()?);
        }
        let usual =
            NAME_HEADINGS.into_iter().enumerate().find_map(|(rank, it)| Some((rank, called(it)?)));
        let whole = usual.or(column(Heading::Whole).map(|at| (NAME_HEADINGS.len() + 1, at)));
        let is_bare =
            whole.is_some_and(|(_, at)| ["name", "naam"].contains(&&*folded(row.cell(at))));
        let with_family = |given| {
            let family = (0..row.cells.len())
                .filter(|at| Heading::of(row.cell(*at)) == Some(Heading::Family));
            std::iter::once(given).chain(family).collect()
        };
        match (whole, column(Heading::Given), column(Heading::Family)) {
            // Beside a given name, "Name" is the family name, and the other way round.
            (Some((_, family)), Some(given), None) | (Some((_, given)), None, Some(family))
                if is_bare =>
            {
                found(0, vec![given, family])
            }
            (_, given, Some(_))
                if usual.is_none()
                    && let Some(given) = given.or(column(Heading::Called)) =>
            {
                found(NAME_HEADINGS.len(), with_family(given))
            }
            (Some((rank, whole)), ..) => found(rank, vec![whole]),
            (None, given, family) => found(
                NAME_HEADINGS.len() + 2,
                vec![given.or(family).filter(|at| row.cell(*at).len() > 4)?],
            ),
        }
    }

    /// Corrects a guess from the headings by what stands under them.
    pub fn checked_against(mut self, body: &[Row]) -> Self {
        let is_mostly = |at: usize, test: fn(&str) -> bool| {
            let cells = body.iter().map(|row| row.cell(at)).filter(|it| !it.is_empty());
            2 * cells.clone().filter(|it| test(it)).count() > cells.count()
        };
        let column = |kind| self.columns_of(&[kind]).next();
        let whole = self
            .names
            .iter()
            .copied()
            .find(|at| Heading::of(&self.header[*at]) == Some(Heading::Whole));
        self.names = match (whole, column(Heading::Given).zip(column(Heading::Family))) {
            (Some(whole), _) if self.names.len() > 1 && is_mostly(whole, |it| it.contains(' ')) => {
                vec![whole]
            }
            (Some(whole), Some((given, family)))
                if is_mostly(whole, |it| !it.contains(char::is_alphabetic)) =>
            {
                vec![given, family]
            }
            _ => return self,
        };
        self
    }

    pub fn columns_of(&self, kinds: &[Heading]) -> impl Iterator<Item = usize> {
        let is_wanted =
            |at: &usize| Heading::of(&self.header[*at]).is_some_and(|it| kinds.contains(&it));
        (0..self.header.len()).filter(is_wanted)
    }
}

/// A student's cell may read like a heading, as `Student` does in a column of roles, or `Nimi`.
fn is_believable(rows: &[Row], at: usize, rank: usize, layout: &Layout) -> bool {
    let (row, column) = (&rows[at], layout.names[0]);
    let repeats = rows.iter().any(|it| {
        it.headings() == 1
            && it.cells != row.cells
            && it.filled().count() > 1
            && it.cell(column) == row.cell(column)
    });
    !repeats
        && (rank < NAME_HEADINGS.len()
            || at == 0
            || row.filled().count() > 1
            || rows[..at].iter().all(|it| it.lone_cell().is_some_and(is_title)))
}

fn column_number(text: &str) -> Option<usize> {
    text.parse::<usize>().ok()?.checked_sub(1)
}

/// The rows, and the place and layout of the first header. Without one, the place is `None`.
pub fn read(text: &str, chosen: &[String]) -> Result<(Vec<Row>, Option<usize>, Layout), String> {
    let readings = DELIMITERS.map(|delimiter| rows(text, delimiter));
    let cells = |rows: &[Row]| rows.iter().map(|row| row.cells.len()).sum::<usize>();
    let headers = readings.iter().filter_map(|rows| {
        let layouts = rows
            .iter()
            .enumerate()
            .take(HEADER_ROWS)
            .filter_map(|(at, row)| Some((at, Layout::of(row, chosen)?)));
        let layouts =
            layouts.filter(|(at, (rank, layout))| is_believable(rows, *at, *rank, layout));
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
        let layout =
            if chosen.is_empty() { layout.checked_against(&rows[at + 1..]) } else { layout };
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
