//! Reads a class list as people and their spreadsheets really save it.

use std::collections::BTreeMap;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::name::Name;
use crate::protocol::quoted;

const DELIMITERS: [u8; 3] = *b",;\t";
/// Titles of the column of names, the likeliest first.
const HEADINGS: [&str; 6] = ["name", "names", "full name", "student name", "student", "username"];

/// A line's number and its trimmed cells, of which at least one is not empty.
type Row = (usize, Vec<String>);

/// Text in UTF-8, UTF-16 or else Windows-1252, with LF line ends.
pub fn decode(bytes: &[u8]) -> String {
    let zeros = |first| bytes.iter().skip(first).step_by(2).filter(|byte| **byte == 0).count();
    let encoding = match Encoding::for_bom(bytes) {
        Some((encoding, _)) => encoding,
        // With no mark, UTF-16 shows by the zero half of each Latin letter. A stray NUL is not that.
        None if zeros(1) > bytes.len() / 8 => UTF_16LE,
        None if zeros(0) > bytes.len() / 8 => UTF_16BE,
        None if str::from_utf8(bytes).is_ok() => UTF_8,
        None => WINDOWS_1252,
    };
    encoding.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n").replace('\u{1a}', "")
}

/// Each name with its line, or every fault, each as a sentence.
pub fn parse(bytes: &[u8]) -> Result<Vec<(usize, Name)>, Vec<String>> {
    if [&b"PK\x03\x04"[..], b"\xd0\xcf\x11\xe0", b"%PDF"]
        .iter()
        .any(|magic| bytes.starts_with(magic))
    {
        return Err(vec!["This is a workbook or a document. Save it as CSV.".to_owned()]);
    }
    let (mut lines_by_name, mut names, mut faults) = (BTreeMap::new(), Vec::new(), Vec::new());
    for (line, cell) in cells(&decode(bytes)) {
        let name = cell.and_then(|cell| {
            let joined = cell.split_whitespace().collect::<Vec<_>>().join("_");
            let name = Name::parse(&joined).map_err(|fault| {
                let mend = Name::nearest(&joined).map(|name| format!(" Try: {name}"));
                format!("{} will not do. {fault}{}", quoted(&cell), mend.unwrap_or_default())
            })?;
            match *lines_by_name.entry(name.clone()).or_insert(line) {
                first if first == line => Ok(name),
                first => {
                    Err(format!("{name} is on line {first} too. Tell them apart, or drop one."))
                }
            }
        });
        match name {
            Ok(name) => names.push((line, name)),
            Err(fault) => faults.push(format!("line {line}: {fault}")),
        }
    }
    if names.is_empty() && faults.is_empty() {
        faults.push("There are no names in it. Put one on each line.".to_owned());
    }
    if faults.is_empty() { Ok(names) } else { Err(faults) }
}

/// The text that each line gives as a name.
fn cells(text: &str) -> Vec<(usize, Result<String, String>)> {
    let readings = DELIMITERS.map(|delimiter| rows(text, delimiter));
    let headed = HEADINGS.into_iter().find_map(|heading| {
        // With the wrong delimiter a header has fewer cells, or the rows below it do not split.
        let found = readings.iter().filter_map(|rows| Some((rows, header(rows, heading)?)));
        found.max_by_key(|(rows, (at, _))| {
            (rows[*at].1.len(), rows.iter().map(|row| row.1.len()).sum::<usize>())
        })
    });
    if let Some((rows, (at, column))) = headed {
        let (header, body) = (&rows[at].1, rows[at + 1..].iter());
        return body
            .filter(|row| row.1 != *header)
            .map(|row| (row.0, in_column(row, column, header)))
            .collect();
    }
    let rows =
        readings.into_iter().max_by_key(|rows| rows.iter().map(|row| row.1.len()).sum::<usize>());
    let lone = |(line, cells): Row| {
        let mut filled = cells.into_iter().filter(|cell| !cell.is_empty());
        let cell = filled.next().filter(|cell| filled.next().is_none() && !cell.contains('\n'));
        (
            line,
            cell.ok_or(
                "It has more than a name. Add a header row that calls one column: name".to_owned(),
            ),
        )
    };
    rows.into_iter().flatten().filter(|row| !row.1[0].starts_with("sep=")).map(lone).collect()
}

/// The first row with this heading in it, and its column.
fn header(rows: &[Row], heading: &str) -> Option<(usize, usize)> {
    let is_heading = |cell: &String| cell.replace('_', " ").eq_ignore_ascii_case(heading);
    rows.iter()
        .enumerate()
        .find_map(|(at, (_, cells))| Some((at, cells.iter().position(is_heading)?)))
}

fn in_column((_, cells): &Row, column: usize, header: &[String]) -> Result<String, String> {
    if cells.iter().skip(header.len()).any(|cell| !cell.is_empty()) {
        return Err("It has more cells than the header. Take out the extra separator.".to_owned());
    }
    if cells.iter().any(|cell| cell.contains(UNCLOSED)) {
        return Err("A quotation mark is never closed. Close it, or take it out.".to_owned());
    }
    let name = cells.get(column).filter(|cell| !cell.is_empty()).cloned();
    name.ok_or("The name is missing. Fill it in, or drop the line.".to_owned())
}

/// Put on a last line of its own. An unclosed quote swallows it, along with the lines before it.
const UNCLOSED: char = '\u{ffff}';

fn rows(text: &str, delimiter: u8) -> Vec<Row> {
    let text = format!("{text}\n{UNCLOSED}");
    let mut reader = csv::ReaderBuilder::new();
    let reader =
        reader.has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes());
    let row = |record: csv::StringRecord| {
        let start = record.position()?;
        let blank_lines =
            text.as_bytes()[start.byte() as usize..].iter().take_while(|it| **it == b'\n').count();
        let cells: Vec<String> =
            record.iter().map(|cell| cell.trim().trim_matches('"').trim().to_owned()).collect();
        let is_filled = cells.iter().any(|cell| !cell.is_empty() && *cell != UNCLOSED.to_string());
        is_filled.then_some((start.line() as usize + blank_lines, cells))
    };
    reader.into_records().flatten().filter_map(row).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(bytes).collect()
    }

    #[test]
    fn every_way_of_saving_gives_the_same_names() {
        let files: &[&[u8]] = &[
            "Mary Jane\nJosé\n".as_bytes(),
            "\u{feff}Mary Jane\r\n\r\n  José  ".as_bytes(),
            "Mary\u{a0}Jane,,\r,,\rJosé,,\r".as_bytes(),
            "Class 7B\n\nName\nMary  Jane\nJosé\n".as_bytes(),
            "id,name,note\n1,\"Mary Jane\",\"a, b\nc\"\n2, \"José\" ,\n".as_bytes(),
            "sep=;\nClass 7B, maths;;\n;;\nNr; NAME ;Mark\n1;Mary Jane;1,5\nNr;NAME;Mark\n2;José;2\n".as_bytes(),
            b"Student name\tYear\nMary Jane\t7\nJos\xe9\t7\n",
            &utf16("\u{feff}name\tx\r\nMary Jane\t1\r\nJosé\t2\r\n", u16::to_le_bytes),
            &utf16("\u{feff}Mary Jane\nJosé", u16::to_be_bytes),
            &utf16("Mary Jane\nJosé", u16::to_le_bytes),
        ];
        for file in files {
            let names: Vec<_> =
                parse(file).unwrap().into_iter().map(|(_, name)| name.to_string()).collect();
            assert_eq!(names, ["Mary_Jane", "José"], "{}", file.escape_ascii());
        }
    }

    #[test]
    fn a_name_that_will_not_do_gets_a_spelling_that_will() {
        for (cell, spelling) in [
            ("Siobhán O’Brien", "Siobhán_OBrien"),
            ("Smith, John", "Smith_John"),
            ("Maria Aparecida Dos Santos", "Maria_Aparecida_Dos"),
        ] {
            let faults = parse(format!("name\n\"{cell}\"\n").as_bytes()).unwrap_err();
            assert!(faults[0].ends_with(&format!(" Try: {spelling}")), "{faults:?}");
        }
    }

    #[test]
    fn every_fault_is_reported_with_its_line() {
        for (file, expected) in [
            (
                "Ada\r\n\r\nO'Neil\r\nADA\r\n",
                &["line 3: \"O'Neil\" will not do", "line 4: ADA is on line 1"][..],
            ),
            (
                "id,name\n1,\n2,Ada,Lovelace\n",
                &["line 2: The name is missing", "line 3: It has more cells"],
            ),
            ("name\nLovelace, Ada\n", &["line 2: It has more cells"]),
            ("name,note\nAda,\"oops\nBo,\n", &["line 2: A quotation mark"]),
            ("first;last\n", &["line 1: It has more than a name"]),
            ("Ada Lovelace\nBo\0b\n", &["line 2: \"Bo\\0b\" will not do"]),
            ("name\n\n", &["There are no names"]),
            ("PK\x03\x04", &["This is a workbook"]),
        ] {
            let faults = parse(file.as_bytes()).unwrap_err();
            let matches =
                faults.iter().zip(expected).all(|(fault, start)| fault.starts_with(start));
            assert!(matches && faults.len() == expected.len(), "{file:?}: {faults:?}");
        }
    }
}
