//! One row of a list: whether it is a student, and their name and details.

use super::headings::{Heading, folded, is_no_person};
use super::sheet::{Row, UNCLOSED};
use super::student::{Detail, DetailKind, Entry, Student};
use crate::limits::{LIST_CELL_CHARS, LIST_COLUMNS};
use crate::player::{Name, spelling};
use crate::text::{plain, quoted};

const CHOOSE_A_COLUMN: &str = "choose the names' column with --column";

#[derive(Default)]
pub struct Layout {
    /// It has no cells if there is no header.
    pub header: Row,
    /// As [`Row::name_columns`] gives them. With none, a line holds a name alone.
    pub names: Vec<usize>,
}

/// `None` for a row that is about nobody.
pub fn read_line(row: &Row, whole_line: &str, layout: &Layout) -> Result<Option<Student>, String> {
    if row.cells.iter().any(|cell| cell.contains(UNCLOSED)) {
        return Err("A quotation mark is never closed. Close it, or take it out.".to_owned());
    }
    let [given, family] = name_parts(row, whole_line, layout)?;
    let written = format!("{given} {family}").split_whitespace().collect::<Vec<_>>().join(" ");
    let has_an_identifier =
        layout.header.columns_of(Heading::Identifier).any(|at| !row.cell(at).is_empty());
    let has_both_parts = !given.is_empty() && !family.is_empty();
    let is_a_sum = row.filled().next().is_some_and(is_no_person)
        && (written.is_empty() || !has_an_identifier && !has_both_parts);
    if is_no_person(&written) || is_a_sum || written.is_empty() && !has_an_identifier {
        return Ok(None);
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
    let [given, family] = [given, family].map(|it| format!("{it} ").replace(". ", " "));
    let name = spelling::mend(&given, &family).ok_or_else(|| {
        format!("{} is no name. Mend it, or {CHOOSE_A_COLUMN}.", quoted(&written))
    })?;
    let key = Name::sought(&cut(&written)).key().into();
    let entry = Entry { key, details: details(row, layout, &written), class: 0 };
    Ok(Some(Student { line: row.line, written, name, entry }))
}

/// Leaves out whatever is in brackets, such as pronouns or a nickname.
pub fn without_asides(text: &str) -> String {
    let mut parts = text.split(['(', '[', '（']);
    let after_the_end =
        |part| str::split_once(part, [')', ']', '）']).map_or("", |(_, after)| after);
    parts.next().into_iter().chain(parts.map(after_the_end)).collect()
}

/// The given name, or the whole one, and the family name.
pub fn name_parts(row: &Row, whole_line: &str, layout: &Layout) -> Result<[String; 2], String> {
    let width = layout.header.cells.len();
    // Nobody puts quotes round "Lovelace, Ada" in a list that they type.
    let is_typed_with_a_comma = width <= 1
        && layout.names.iter().all(|at| *at == 0)
        && without_asides(whole_line).matches(',').count() == 1
        && whole_line.contains(", ")
        && !whole_line.contains(|c: char| c.is_numeric() || "\";\t@".contains(c));
    let cell = match (&layout.names[..], row.lone_cell()) {
        _ if is_typed_with_a_comma => whole_line,
        ([], Some(cell)) if !cell.contains(['\r', '\n']) => cell,
        ([], _) => {
            return Err(format!(
                "It has more than a name. Add a header row, or {CHOOSE_A_COLUMN}."
            ));
        }
        _ if width > 0 && row.cells.iter().skip(width).any(|it| !it.is_empty()) => {
            return Err(
                "It has more cells than the header. Take out the extra separator.".to_owned()
            );
        }
        ([whole], _) => row.cell(*whole),
        ([given, family @ ..], _) => {
            let family = family.iter().map(|at| row.cell(*at)).collect::<Vec<_>>().join(" ");
            return Ok(in_order(
                [row.cell(*given), &family].map(|it| without_asides(it).trim().to_owned()),
            ));
        }
    };
    let is_a_suffix = |text: &&str| ["jr", "sr", "ii", "iii", "iv"].contains(&&*folded(text));
    // An address is not for the board. If it is all there is, its first part must do.
    let cell = without_asides(cell);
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

/// One of the two may be the whole name already, if its heading is a bare "Name".
fn in_order([given, family]: [String; 2]) -> [String; 2] {
    let is_east_asian = |part: &str| {
        part.starts_with(
            |c| matches!(c, '\u{3000}'..='\u{d7ff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..),
        )
    };
    if let Some(rest) = family.strip_prefix(&format!("{given} ")) {
        [given, rest.to_owned()]
    } else if let Some(rest) = given.strip_suffix(&format!(" {family}")) {
        [rest.to_owned(), family]
    } else if is_east_asian(&family) && is_east_asian(&given) {
        [family, given]
    } else {
        [given, family]
    }
}

/// A column is kept for its heading alone.
fn details(row: &Row, layout: &Layout, written: &str) -> Vec<Detail> {
    let detail = |(at, heading): (usize, &String)| {
        let kind = match Heading::of(heading) {
            Some(Heading::Identifier) => DetailKind::Identifier,
            Some(Heading::Group) => DetailKind::Group,
            Some(Heading::Role) => return None,
            None if !layout.names.contains(&at) => return None,
            _ => DetailKind::Name,
        };
        Some(Detail { kind, heading: cut(heading), text: cut(row.cell(at)) })
    };
    if layout.header.filled().count() <= 1
        && layout.header.columns_of(Heading::Identifier).count() == 0
    {
        return vec![Detail {
            kind: DetailKind::Name,
            heading: "name".to_owned(),
            text: cut(written),
        }];
    }
    layout.header.cells.iter().enumerate().filter_map(detail).take(LIST_COLUMNS).collect()
}

fn cut(text: &str) -> String {
    plain(text).chars().take(LIST_CELL_CHARS).collect()
}
