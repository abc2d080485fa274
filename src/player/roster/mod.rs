//! Reads a class list as schools and their spreadsheets really save it. docs/admin.md has the rules.

mod evidence;
mod filling;
mod headings;
mod import;
mod line;
mod matching;
mod sheet;
mod student;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use encoding_rs::{Encoding, UTF_8};

use crate::text::quoted;
use evidence::Evidence;
pub use filling::Filled;
pub use headings::folded;
use headings::{Heading, is_staff, is_staff_title, is_student, is_title};
pub use import::{doubts, plan};
use line::{Layout, read_line};
pub use matching::{Choices, Comparison, Found, settled};
pub use sheet::decode;
use sheet::{Row, Sheet};
pub use student::{Detail, DetailKind, Enrolled, Entry, Student, hide_passwords};

#[derive(Default)]
pub struct Options {
    /// The headings or numbers of the columns that make up a name. With none, the headings decide.
    pub columns: Vec<String>,
    pub encoding: Option<&'static Encoding>,
    /// The rows are only to be recognised, and a number will do for that.
    pub needs_no_names: bool,
}

#[derive(Debug)]
pub struct ClassList {
    pub sheet: Sheet,
    pub students: Vec<Student>,
    /// The lines that cannot be read, and what else the admin should know, each as a sentence.
    pub faults: Vec<String>,
    pub notes: Vec<String>,
}

pub fn parse(bytes: &[u8], options: &Options) -> Result<ClassList, String> {
    let sheet = Sheet::read(bytes, options)?;
    let layout_of =
        |row: &Row| Some(Layout { names: row.name_columns(options)?, header: row.clone() });
    let mut layout = match sheet.header.and_then(|at| layout_of(&sheet.rows[at])) {
        Some(layout) => layout,
        None => Layout { names: sheet::numbered_columns(&options.columns)?, ..Layout::default() },
    };
    let (mut students, mut faults, mut notes) = (Vec::new(), Vec::new(), Vec::new());
    // In a list of teams, "Team 1" is a name.
    let has_titles =
        2 * sheet.rows.iter().filter(|row| row.lone_cell().is_some_and(is_title)).count()
            < sheet.rows.len();
    let names_students = sheet.rows.iter().any(|row| roles(row, &layout).any(is_student));
    // How many rows have followed a title such as "Teachers".
    let (mut staff, mut seen) = (None, HashSet::new());
    for (at, row) in sheet.rows.iter().enumerate() {
        // A file of several classes or parts has a header for each.
        let is_a_header = |row: &Row| {
            sheet.header.is_some_and(|it| at >= it)
                && (row.headings() > 1
                    || layout.names.iter().all(|it| row.cell(*it) == layout.header.cell(*it)))
        };
        let is_above_a_header = layout.header.cells.len() > 1
            && row.cell(0).starts_with(char::is_numeric)
            && sheet.rows.get(at + 1).is_some_and(is_a_header);
        if let Some(next) = is_a_header(row).then(|| layout_of(row)).flatten() {
            (layout, staff) = (next, staff.filter(|rows| *rows == 0));
            continue;
        }
        let title = row
            .lone_cell()
            .filter(|it| is_staff_title(it) || has_titles && is_title(it) || is_above_a_header);
        staff = title.map_or(staff.map(|rows| rows + 1), |it| is_staff_title(it).then_some(0));
        // Where the list says who its students are, it is believed.
        let is_no_student = match names_students {
            true => roles(row, &layout).count() > 0 && !roles(row, &layout).any(is_student),
            false => roles(row, &layout).any(is_staff),
        };
        let why = match title {
            Some(_) => "a title",
            None if sheet.header.is_some_and(|header| at < header) => "above the header",
            None if staff.is_some() || is_no_student => "not a student",
            None => match read_line(row, &sheet.text[row.span.clone()], &layout) {
                Ok(Some(student)) => {
                    let identifiers: Vec<_> =
                        Evidence::of(&student.entry).identifiers().cloned().collect();
                    if identifiers.is_empty()
                        || seen.insert((student.entry.key.clone(), identifiers))
                    {
                        students.push(student);
                        continue;
                    }
                    "listed twice"
                }
                Ok(None) => "nobody's row",
                Err(fault) => {
                    faults.push(format!("line {}: {fault}", row.line));
                    continue;
                }
            },
        };
        let name = layout.names.iter().map(|at| row.cell(*at)).collect::<Vec<_>>().join(" ");
        let shown = Some(name.trim()).filter(|it| !it.is_empty()).or(row.filled().next());
        notes.push(format!(
            "line {}: skipped {} ({why})",
            row.line,
            quoted(shown.unwrap_or_default())
        ));
    }
    if students.is_empty() && faults.is_empty() {
        faults.push("There are no names in it. Put one on each line, or give --column.".to_owned());
        faults.append(&mut notes);
    }
    notes.extend(how_it_was_read(&sheet, &students, &layout, options));
    notes.extend(drop_rounded_numbers(&mut students));
    Ok(ClassList { sheet, students, faults, notes })
}

fn roles<'a>(row: &'a Row, layout: &Layout) -> impl Iterator<Item = &'a str> {
    let cells = layout.header.columns_of(Heading::Role).map(|at| row.cell(at));
    cells.flat_map(|it| it.split(',')).filter(|it| !it.is_empty())
}

fn how_it_was_read(
    sheet: &Sheet,
    students: &[Student],
    layout: &Layout,
    options: &Options,
) -> Vec<String> {
    let (mut notes, header) = (Vec::new(), &layout.header);
    if sheet.encoding != UTF_8 && !sheet.has_byte_order_mark && options.encoding.is_none() {
        let samples: Vec<_> =
            students.iter().map(|it| &it.written).filter(|it| !it.is_ascii()).take(3).collect();
        notes.push(format!(
            "It is not UTF-8, so it was read as {}, with names such as {samples:?}. If those are wrong, save it as CSV UTF-8, or give --encoding.",
            sheet.encoding.name()
        ));
    }
    let Some(first) = students.first() else { return notes };
    let list =
        |headings: Vec<&str>| headings.into_iter().map(quoted).collect::<Vec<_>>().join(", ");
    if sheet.header.is_none() {
        notes.push(format!(
            "It has no header that is known, so {} is the first student.",
            quoted(&first.written)
        ));
    } else if header.filled().count() > 1 && !options.needs_no_names {
        let is_kept = |heading: &&str| {
            students.iter().any(|it| it.entry.details.iter().any(|it| it.heading == *heading))
        };
        let dropped = list(header.filled().filter(|it| !is_kept(it)).collect());
        let dropped = if dropped.is_empty() { dropped } else { format!(" Not kept: {dropped}.") };
        notes.push(format!(
            "Names are from {}.{dropped}",
            list(layout.names.iter().map(|at| header.cell(*at)).collect())
        ));
    }
    notes
}

fn drop_rounded_numbers(students: &mut [Student]) -> Option<String> {
    let mut note = None;
    for detail in
        students.iter_mut().flat_map(|it| &mut it.entry.details).filter(|it| it.is_rounded())
    {
        let (heading, text) = (&detail.heading, std::mem::take(&mut detail.text));
        note.get_or_insert(format!(
            "A spreadsheet has rounded numbers under {heading:?}, as to {text}. Those are not used, and any true ones that are known stay."
        ));
    }
    note
}
