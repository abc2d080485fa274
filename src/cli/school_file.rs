//! `dicehall export --gradebook --into`: the school's own file, with the marks filled in.

use std::collections::HashMap;
use std::path::Path;

use super::common::Failure;
use super::gradebook::Gradebook;
use super::mark::Mark;
use super::roster::{Reading, report};
use super::rows::Cell;
use crate::player::roster::{self, ClassList, Comparison, Enrolled, Filled, Found, Student};
use crate::store::Store;
use crate::text::quoted;

/// Gives the file with one mark, or else with all the figures. A row that is not surely one student's
/// gets none, and is reported.
pub fn fill(
    file: &Path,
    reading: &Reading,
    book: &Gradebook<'_>,
    mark: Option<Mark<'_>>,
    store: &mut Store,
) -> Result<Vec<u8>, Failure> {
    book.require_one_season("--into")?;
    let list = reading.parse(file, true)?;
    let (lines, unmatched) = match_rows(&list, &book.students, reading)?;
    let mut rows = Vec::new();
    book.rows(store, &mut |at, row| {
        rows.extend(lines.get(&at).map(|line| (*line, row)));
        Ok(())
    })?;
    rows.sort_by_key(|(line, _)| *line);
    let cannot = |fault: String| format!("cannot fill in {}: {fault}", file.display());
    let (bytes, marked, notes) = match mark {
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
    let summary = format!("Rows with marks: {marked}. Not matched: {}.", unmatched.len());
    report([unmatched, list.notes].concat());
    report(notes);
    eprintln!("{summary}");
    Ok(bytes)
}

/// Gives the line of each student who was found, by their place in the class, and why others were not.
fn match_rows(
    list: &ClassList,
    students: &[Enrolled],
    reading: &Reading,
) -> Result<(HashMap<usize, usize>, Vec<String>), Failure> {
    let settled = roster::settled(&list.students, students, &reading.choices())?;
    let found = Comparison::new(&list.students, students).recognise(settled);
    let (mut lines, mut unmatched) = (HashMap::new(), list.faults.clone());
    for (Student { line, entry, .. }, found) in list.students.iter().zip(found) {
        let why = match found {
            Found::Known(at) => {
                lines.insert(at, *line);
                continue;
            }
            Found::Nobody => {
                format!("is on no class list. If that is wrong, add: --same {line}=NAME")
            }
            Found::Perhaps(at) => {
                let Enrolled { name, entry } = &students[at];
                let known = entry.in_words();
                format!("may or may not be {name} ({known}). If so, add: --same {line}={name}")
            }
        };
        unmatched.push(format!("line {line}: no marks, as {:?} {why}", entry.in_words()));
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
