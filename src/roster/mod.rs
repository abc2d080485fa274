//! Reads a class list as schools and their spreadsheets really save it.

mod encoding;
mod headings;
mod matching;
mod sheet;
mod student;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use encoding_rs::Encoding;

use crate::limits::LIST_CELL_CHARS;
use crate::name::Name;
use crate::protocol::{plain, quoted};
use crate::spelling;
pub use encoding::decode;
use headings::{Heading, is_no_person, is_staff, is_title};
pub use matching::{Enrolled, Outcome, assign_names};
use sheet::{Layout, Row, UNCLOSED};
pub use student::{Detail, DetailKind, Entry, Student};

const CHOOSE_A_COLUMN: &str = "choose the names' column with --column";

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

enum Line {
    Student(Student),
    Skipped(&'static str),
}

/// The list, or every fault, each as a sentence.
pub fn parse(bytes: &[u8], options: &Options) -> Result<ClassList, Vec<String>> {
    let mut list = ClassList::default();
    let text = text_of(bytes, options.encoding, &mut list.notes).map_err(|fault| vec![fault])?;
    let (rows, header_at, mut layout) =
        sheet::read(&text, &options.columns).map_err(|fault| vec![fault])?;
    let (lines, mut seen): (Vec<_>, _) = (text.lines().collect(), HashSet::new());
    let (mut faults, mut is_among_staff) = (Vec::new(), false);
    for (at, row) in rows.iter().enumerate() {
        let whole_line = lines.get(row.line - 1).copied().unwrap_or_default();
        let title = row.lone_cell().filter(|it| is_staff(it) || is_title(it));
        is_among_staff = title.map_or(is_among_staff, is_staff);
        let later_header = Layout::of(row, &options.columns).filter(|_| {
            row.cells == layout.header
                || row.filled().filter(|it| Heading::of(it).is_some()).count() > 1
        });
        let line = match later_header {
            Some((_, next)) => {
                layout = next;
                continue;
            }
            None if header_at.is_some_and(|header| at <= header) => continue,
            None if title.is_some() => Ok(Line::Skipped("a title")),
            None if is_among_staff => Ok(Line::Skipped("staff")),
            None => read_line(row, whole_line, &layout),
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
    }
    if faults.is_empty() { Ok(list) } else { Err(faults) }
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

fn read_line(row: &Row, whole_line: &str, layout: &Layout) -> Result<Line, String> {
    if row.cells.iter().any(|cell| cell.contains(UNCLOSED)) {
        return Err("A quotation mark is never closed. Close it, or take it out.".to_owned());
    }
    let [given, family] = name_parts(row, whole_line, layout)?;
    let written = format!("{given} {family}").split_whitespace().collect::<Vec<_>>().join(" ");
    let has_a_role = |at| row.cell(at).split(',').any(is_staff);
    if layout.columns_of(&[Heading::Role]).any(has_a_role) {
        return Ok(Line::Skipped("staff"));
    }
    let has_an_identifier =
        layout.columns_of(&[Heading::Identifier]).any(|at| !row.cell(at).is_empty());
    let is_a_sum =
        row.filled().next().is_some_and(is_no_person) && (written.is_empty() || !has_an_identifier);
    if is_no_person(&written) || is_a_sum || written.is_empty() && !has_an_identifier {
        return Ok(Line::Skipped("no student"));
    }
    if written.is_empty() {
        return Err(format!("The name is missing. Fill it in, or {CHOOSE_A_COLUMN}."));
    }
    if written.contains(['?', '\u{fffd}']) {
        return Err(format!(
            "{} has lost letters. Save the list again, as CSV UTF-8.",
            quoted(&written)
        ));
    }
    let name = spelling::mend(&given, &family).ok_or_else(|| {
        format!("{} is no name. Mend it, or {CHOOSE_A_COLUMN}.", quoted(&written))
    })?;
    let entry = Entry {
        key: Name::sought(&cut(&written)).key().into(),
        details: details(row, layout, &written),
    };
    Ok(Line::Student(Student { line: row.line, written, name, entry }))
}

/// The given name, or the whole one, and the family name.
fn name_parts(row: &Row, whole_line: &str, layout: &Layout) -> Result<[String; 2], String> {
    let is_names_alone = layout.header.len() <= 1 && layout.names.iter().all(|at| *at == 0);
    // Nobody puts quotes round "Lovelace, Ada" in a list that they type.
    let is_typed_with_a_comma = row.cells.len() == 2
        && whole_line.contains(", ")
        && !whole_line.contains(|c: char| c.is_numeric() || "\";\t@".contains(c));
    let cell = match (&layout.names[..], row.lone_cell()) {
        _ if is_names_alone && is_typed_with_a_comma => whole_line,
        ([], Some(cell)) if !cell.contains('\n') => cell,
        ([], _) => {
            return Err(format!("It has more than a name. Add a header row, or {CHOOSE_A_COLUMN}."));
        }
        _ if !layout.header.is_empty()
            && row.cells.iter().skip(layout.header.len()).any(|it| !it.is_empty()) =>
        {
            return Err(
                "It has more cells than the header. Take out the extra separator.".to_owned()
            );
        }
        ([whole], _) => row.cell(*whole),
        ([given, family @ ..], _) => {
            let (given, family) = (
                row.cell(*given),
                family.iter().map(|at| row.cell(*at)).collect::<Vec<_>>().join(" "),
            );
            let has = |whole: &str, part: &str| {
                !part.is_empty()
                    && whole != part
                    && format!(" {} ", whole.replace(',', " ")).contains(&format!(" {part} "))
            };
            // A column called "Name" may hold the whole name after all.
            let is_bare = |at: usize| {
                layout.header.get(layout.names[at]).is_some_and(|it| headings::plain(it) == "name")
            };
            if is_bare(1) && has(&family, given) {
                row.cell(layout.names[1])
            } else if is_bare(0) && has(given, &family) {
                given
            } else {
                return Ok([given.to_owned(), family]);
            }
        }
    };
    let is_a_suffix =
        |text: &str| ["jr", "sr", "ii", "iii", "iv"].contains(&&*headings::plain(text));
    Ok(match cell.split_once(',') {
        Some((family, given)) if !is_a_suffix(given) => {
            [given.split(',').next().unwrap_or(given), family]
        }
        // The rest of an address is not for the board.
        _ => [cell.split_once('@').map_or(cell, |it| it.0), ""],
    }
    .map(|part| part.trim().to_owned()))
}

fn details(row: &Row, layout: &Layout, written: &str) -> Vec<Detail> {
    let kinds =
        [Heading::Whole, Heading::Given, Heading::Family, Heading::Identifier, Heading::Group];
    let detail = |at: usize| {
        let kind = match Heading::of(&layout.header[at]) {
            Some(Heading::Identifier) => DetailKind::Identifier,
            Some(Heading::Group) => DetailKind::Group,
            _ => DetailKind::Name,
        };
        Detail { kind, heading: cut(&layout.header[at]), text: cut(row.cell(at)) }
    };
    if layout.header.len() <= 1 {
        return vec![Detail {
            kind: DetailKind::Name,
            heading: "name".to_owned(),
            text: cut(written),
        }];
    }
    layout.columns_of(&kinds).map(detail).collect()
}

fn cut(text: &str) -> String {
    plain(text).chars().take(LIST_CELL_CHARS).collect()
}
