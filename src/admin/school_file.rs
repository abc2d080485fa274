//! The school's own file, with the marks filled in.

use std::collections::HashMap;

use super::gradebook::Gradebook;
use super::mark::Mark;
use super::roster::Reading;
use super::rows::Cell;
use super::{Failure, Notes, SchoolFile, abridged};
use crate::player::Name;
use crate::player::roster::{self, ClassList, Comparison, Enrolled, Filled, Found, Student};
use crate::store::Store;
use crate::text::quoted;

pub struct Marked {
    pub bytes: Vec<u8>,
    /// These are the headings that the file had.
    pub headings: Vec<String>,
    pub unmatched: Vec<Unmatched>,
    pub summary: String,
}

/// A row that gets no mark, since it is not surely one student's.
#[derive(serde::Serialize)]
pub struct Unmatched {
    pub line: usize,
    pub words: String,
    pub perhaps: Option<Name>,
}

/// Gives the file with one mark, or else with all the figures.
pub fn fill(
    file: &SchoolFile,
    reading: &Reading,
    book: &Gradebook,
    mark: Option<Mark<'_>>,
    store: &mut Store,
    notes: &mut Notes,
) -> Result<Marked, Failure> {
    book.require_one_season("--into")?;
    let list = reading.parse(file, true)?;
    let (lines, unmatched) = match_rows(&list, &book.students, reading)?;
    let (mut rows, mut rowless) = (Vec::new(), Vec::new());
    book.rows(store, notes, &mut |at, row| {
        match (lines.get(&at), &mark) {
            (Some(line), _) => rows.push((*line, row)),
            (None, Some(mark)) if !matches!(mark.of(&row)?, Cell::Empty) => {
                rowless.push(row[0].written())
            }
            (None, _) => {}
        }
        Ok(())
    })?;
    rows.sort_by_key(|(line, _)| *line);
    let cannot = |fault: String| format!("cannot fill in {}: {fault}", file.name);
    let (bytes, marked, of_cells) = match mark {
        Some(mark) => {
            let (cells, mut notes) = marks(&mark, &rows, list.sheet.has_decimal_commas())?;
            let filled = list.sheet.with_column(&mark.heading, &cells).map_err(cannot)?;
            notes.extend(changes(&filled, &mark.heading, &cells));
            (filled.bytes, cells.len(), notes)
        }
        None => {
            let figures =
                |row: &[Cell]| row[book.first_figure()..].iter().map(Cell::written).collect();
            let cells = rows.iter().map(|(line, row)| (*line, figures(row))).collect();
            let headings = &book.columns()[book.first_figure()..];
            (list.sheet.with_columns(headings, &cells).map_err(cannot)?, rows.len(), Vec::new())
        }
    };
    let headings = list.sheet.headings()?.into_iter().map(str::to_owned).collect();
    let left = list.faults.len() + unmatched.len();
    let mut summary = format!("Rows with marks: {marked}. Not matched: {left}.");
    if !rowless.is_empty() {
        summary +=
            &format!(" With a mark but no row in the file: {}.", abridged(rowless).join(", "));
    }
    notes.extend(abridged([list.faults, list.notes].concat()));
    notes.extend(abridged(of_cells));
    Ok(Marked { bytes, headings, unmatched, summary })
}

/// Gives the line of each student who was found, by their place in the class, and why others were not.
fn match_rows(
    list: &ClassList,
    students: &[Enrolled],
    reading: &Reading,
) -> Result<(HashMap<usize, usize>, Vec<Unmatched>), Failure> {
    let settled = roster::settled(&list.students, students, &reading.choices())?;
    let found = Comparison::new(&list.students, students).recognise(settled);
    let (mut lines, mut unmatched) = (HashMap::new(), Vec::new());
    for (Student { line, entry, .. }, found) in list.students.iter().zip(found) {
        let (why, perhaps) = match found {
            Found::Known(at) => {
                lines.insert(at, *line);
                continue;
            }
            Found::Nobody => ("is on no class list".to_owned(), None),
            Found::Perhaps(at) => {
                let Enrolled { name, entry } = &students[at];
                (format!("may or may not be {name} ({})", entry.in_words()), Some(name.clone()))
            }
        };
        let words = format!("line {line}: no marks, as {:?} {why}.", entry.in_words());
        unmatched.push(Unmatched { line: *line, words, perhaps });
    }
    Ok((lines, unmatched))
}

/// Gives the marks by line, and a note for each student who has none.
fn marks(
    mark: &Mark<'_>,
    rows: &[(usize, Vec<Cell>)],
    has_decimal_commas: bool,
) -> Result<(HashMap<usize, String>, Vec<String>), String> {
    let (mut cells, mut notes) = (HashMap::new(), Vec::new());
    for (line, row) in rows {
        let cell = match mark.of(row)? {
            Cell::Empty => {
                let (name, figure) = (row[0].written(), &mark.figure);
                notes.push(format!("line {line}: left as it was, as {name} has no {figure}"));
                continue;
            }
            Cell::Number(number) if has_decimal_commas => number.replace('.', ","),
            cell => cell.written(),
        };
        cells.insert(*line, cell);
    }
    Ok((cells, notes))
}

fn changes(filled: &Filled, heading: &str, cells: &HashMap<usize, String>) -> Vec<String> {
    let added = format!("The file had no column {heading:?}, so that was added.");
    let replaced = filled.replaced.iter().map(|(line, old)| {
        format!("line {line}: replaced {} with {}", quoted(old), quoted(&cells[line]))
    });
    filled.is_new_column.then_some(added).into_iter().chain(replaced).collect()
}
