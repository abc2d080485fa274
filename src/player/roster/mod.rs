//! Reads a class list as schools and their spreadsheets really save it.

mod encoding;
mod headings;
mod line;
mod matching;
mod sheet;
mod student;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use encoding_rs::Encoding;

use crate::text::quoted;
pub use encoding::decode;
use headings::{is_staff_title, is_title};
use line::{Line, read_line};
pub use matching::{Enrolled, Outcome, assign_names};
use sheet::Layout;
pub use student::{Detail, DetailKind, Entry, Student};

#[derive(Default)]
pub struct Options {
    /// The headings or numbers of the columns that make up a name. With none, it guesses.
    pub columns: Vec<String>,
    pub encoding: Option<&'static Encoding>,
}

#[derive(Debug, Default)]
pub struct ClassList {
    pub students: Vec<Student>,
    /// What the admin should know, each as a sentence.
    pub notes: Vec<String>,
}

/// The list, or every fault, each as a sentence.
pub fn parse(bytes: &[u8], options: &Options) -> Result<ClassList, Vec<String>> {
    let mut list = ClassList::default();
    let text = text_of(bytes, options.encoding, &mut list.notes).map_err(|fault| vec![fault])?;
    let (rows, header_at, mut layout) =
        sheet::read(&text, &options.columns).map_err(|fault| vec![fault])?;
    let (lines, mut seen): (Vec<_>, _) = (text.lines().collect(), HashSet::new());
    let headers: Vec<_> = rows
        .iter()
        .enumerate()
        .map(|(at, row)| {
            let is_header = header_at.is_some_and(|first| {
                at == first || row.cells == rows[first].cells || row.headings() > 1
            });
            is_header.then(|| Layout::of(row, &options.columns)).flatten()
        })
        .collect();
    // In a list of teams, "Team 1" is a name.
    let has_titles =
        2 * rows.iter().filter(|row| row.lone_cell().is_some_and(is_title)).count() < rows.len();
    // How many rows have followed a title such as "Teachers".
    let (mut faults, mut staff) = (Vec::new(), None);
    for (at, row) in rows.iter().enumerate() {
        if let Some((_, next)) = &headers[at] {
            if next.header != layout.header {
                layout = next.clone();
            }
            staff = staff.filter(|rows| *rows == 0);
            continue;
        }
        let is_above_a_header = layout.header.len() > 1
            && headers.get(at + 1).is_some_and(Option::is_some)
            && row.cell(0).starts_with(char::is_numeric);
        let title = row
            .lone_cell()
            .filter(|it| is_staff_title(it) || has_titles && is_title(it) || is_above_a_header);
        staff = title.map_or(staff.map(|rows| rows + 1), |it| is_staff_title(it).then_some(0));
        let line = match title {
            Some(_) => Ok(Line::Skipped("a title")),
            None if header_at.is_some_and(|header| at < header) => {
                Ok(Line::Skipped("above the header"))
            }
            None if staff.is_some() => Ok(Line::Skipped("staff")),
            None => read_line(row, lines.get(row.line - 1).copied().unwrap_or_default(), &layout),
        };
        let why = match line {
            Ok(Line::Student(student)) => {
                let identifiers: Vec<_> = student.entry.identifiers().map(|it| it.1).collect();
                if identifiers.is_empty() || seen.insert((student.entry.key.clone(), identifiers)) {
                    list.students.push(student);
                    continue;
                }
                "listed twice"
            }
            Ok(Line::Skipped(why)) => why,
            Err(fault) => {
                faults.push(format!("line {}: {fault}", row.line));
                continue;
            }
        };
        let first = quoted(row.filled().next().unwrap_or_default());
        list.notes.push(format!("line {}: skipped {first} ({why})", row.line));
    }
    if list.students.is_empty() && faults.is_empty() {
        faults.push("There are no names in it. Put one on each line.".to_owned());
        faults.append(&mut list.notes);
    }
    list.notes.extend(how_it_was_read(&list.students, &layout));
    demote_shared_identifiers(&mut list.students);
    if faults.is_empty() { Ok(list) } else { Err(faults) }
}

fn how_it_was_read(students: &[Student], layout: &Layout) -> Option<String> {
    let first = students.first()?;
    if layout.header.is_empty() {
        return Some(format!(
            "It has no header that is known, so {} is the first student.",
            quoted(&first.written)
        ));
    }
    let is_kept = |heading: &String| {
        students.iter().any(|it| it.entry.details.iter().any(|it| it.heading == *heading))
    };
    let list = |headings: Vec<&String>| {
        headings.into_iter().map(|it| quoted(it)).collect::<Vec<_>>().join(", ")
    };
    let names = list(layout.names.iter().filter_map(|at| layout.header.get(*at)).collect());
    let dropped = list(layout.header.iter().filter(|it| !it.is_empty() && !is_kept(it)).collect());
    let dropped = if dropped.is_empty() { dropped } else { format!(" Not kept: {dropped}.") };
    (layout.header.len() > 1).then(|| format!("Names are from {names}.{dropped}"))
}

/// A column in which two students have the same, such as the school's own number, tells nobody apart.
fn demote_shared_identifiers(students: &mut [Student]) {
    let (mut seen, mut shared) = (HashSet::new(), HashSet::new());
    for identifier in students.iter().flat_map(|it| it.entry.identifiers()) {
        if !seen.insert(identifier.clone()) {
            shared.insert(identifier.0);
        }
    }
    for detail in students.iter_mut().flat_map(|it| &mut it.entry.details) {
        if shared.contains(&detail.heading.to_lowercase()) {
            detail.kind = DetailKind::Group;
        }
    }
}

fn text_of(
    bytes: &[u8],
    named: Option<&'static Encoding>,
    notes: &mut Vec<String>,
) -> Result<String, String> {
    if [&b"PK\x03\x04"[..], b"\xd0\xcf\x11\xe0", b"%PDF"]
        .iter()
        .any(|magic| bytes.starts_with(magic))
    {
        return Err("This is a workbook or a document. Save it as CSV.".to_owned());
    }
    let it = decode(bytes, named);
    let sample = it
        .text
        .split(['\n', ',', ';', '\t'])
        .find(|cell| !cell.is_ascii())
        .map(quoted)
        .unwrap_or_default();
    match it.guess.map(|guess| guess.name().to_lowercase()) {
        None if it.is_sure => {}
        None => {
            return Err(
                "It is not all in the encoding that it or --encoding names. Save it as CSV UTF-8."
                    .to_owned(),
            );
        }
        Some(guess) if it.is_sure => notes
            .push(format!("Read as {guess}, as in {sample}. If that is wrong, give --encoding.")),
        Some(guess) => {
            return Err(format!(
                "Its encoding is not certain. As {guess} it reads {sample}. If that is right, add: --encoding {guess}\n  \
             Otherwise save it as CSV UTF-8, or try --dry-run with --encoding windows-1250 (Central Europe),\n  \
             windows-1251 (Cyrillic), windows-1254 (Turkish), windows-1257 (Baltic), shift_jis or macintosh."
            ));
        }
    }
    Ok(it.text)
}
