//! One row of a list: whether it is a student, and their name and details.

use super::headings::{self, Heading, is_no_person, is_staff};
use super::sheet::{Layout, Row, UNCLOSED};
use super::student::{Detail, DetailKind, Entry, Student};
use crate::limits::{LIST_CELL_CHARS, LIST_COLUMNS};
use crate::player::{Name, spelling};
use crate::text::{plain, quoted};

const CHOOSE_A_COLUMN: &str = "choose the names' column with --column";

pub enum Line {
    Student(Student),
    Skipped(&'static str),
}

pub fn read_line(row: &Row, whole_line: &str, layout: &Layout) -> Result<Line, String> {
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
    let has_both_parts = !given.is_empty() && !family.is_empty();
    let is_a_sum = row.filled().next().is_some_and(is_no_person)
        && (written.is_empty() || !has_an_identifier && !has_both_parts);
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
            return Err(format!(
                "It has more than a name. Add a header row, or {CHOOSE_A_COLUMN}."
            ));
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
            let is_east_asian = |part: &str| {
                part.starts_with(|c| matches!(c, '\u{3000}'..='\u{d7ff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..))
            };
            let given = given.to_owned();
            return Ok(if is_east_asian(&family) && is_east_asian(&given) {
                [family, given]
            } else {
                [given, family]
            });
        }
    };
    let is_a_suffix =
        |text: &&str| ["jr", "sr", "ii", "iii", "iv"].contains(&&*headings::folded(text));
    // An address is not for the board. If it is all there is, its first part must do.
    let words: Vec<_> = cell.split_whitespace().filter(|word| !word.contains('@')).collect();
    let cell = if words.is_empty() {
        cell.split('@').next().unwrap_or_default().to_owned()
    } else {
        words.join(" ")
    };
    let parts: Vec<_> = cell.split(',').filter(|it| !is_a_suffix(it)).collect();
    Ok(match parts[..] {
        [family, given, ..] => [given, family],
        _ => [&cell, ""],
    }
    .map(|part| part.trim().to_owned()))
}

fn details(row: &Row, layout: &Layout, written: &str) -> Vec<Detail> {
    let detail = |(at, heading): (usize, &String)| {
        let kind = match Heading::of(heading) {
            Some(Heading::Identifier) => DetailKind::Identifier,
            Some(Heading::Group) => DetailKind::Group,
            Some(Heading::Role) => return None,
            Some(_) => DetailKind::Name,
            // It may be a parent's, so it is kept but tells nobody apart.
            None if row.cell(at).contains('@') && !row.cell(at).contains(' ') => DetailKind::Group,
            None if layout.names.contains(&at) => DetailKind::Name,
            None => return None,
        };
        Some(Detail { kind, heading: cut(heading), text: cut(row.cell(at)) })
    };
    if layout.header.len() <= 1 {
        return vec![Detail {
            kind: DetailKind::Name,
            heading: "name".to_owned(),
            text: cut(written),
        }];
    }
    layout.header.iter().enumerate().filter_map(detail).take(LIST_COLUMNS).collect()
}

fn cut(text: &str) -> String {
    plain(text).chars().take(LIST_CELL_CHARS).collect()
}
