//! What importing a list would change, and what the admin is to be told of that.

use std::collections::{HashMap, HashSet};

use super::matching::{Choices, Comparison, Found, settled};
use super::student::{Enrolled, Entry, Student};
use crate::player::{Name, Players, spelling};
use crate::text::quoted;

#[derive(Default)]
pub struct Import {
    /// Those who need an account.
    pub new: Vec<Enrolled>,
    /// Those who have one, and whose entry changes.
    pub updated: Vec<Enrolled>,
    pub notes: Vec<String>,
}

/// `players` has every name that is taken, and gains the new ones. Each fault is a sentence.
pub fn plan(
    students: &[Student],
    enrolled: &[Enrolled],
    players: &mut Players,
    choices: &Choices,
) -> Result<Import, Vec<String>> {
    let comparison = Comparison::new(students, enrolled);
    let found = comparison.recognise(settled(students, enrolled, choices).map_err(|it| vec![it])?);
    refuse_doubts(doubts_among(students, enrolled, &found))?;
    let known: HashSet<_> = found
        .iter()
        .filter_map(|it| if let Found::Known(at) = it { Some(*at) } else { None })
        .collect();
    let old_class = commonest(known.iter().map(|at| enrolled[*at].entry.class));
    let unused_class = enrolled.iter().map(|it| it.entry.class).max().unwrap_or(0) + 1;
    let class = old_class.filter(|it| *it > 0).unwrap_or(unused_class);

    let mut listed: HashSet<_> = enrolled.iter().map(|it| it.name.key()).collect();
    let (mut import, mut numbers) = (Import::default(), HashMap::new());
    for (row, (student, found)) in students.iter().zip(found).enumerate() {
        let mut note = |words: String| import.notes.push(format!("line {}: {words}", student.line));
        let (mut name, mut entry) =
            (student.name.clone(), Entry { class, ..student.entry.clone() });
        let written = quoted(&student.written);
        if let Found::Known(at) = found {
            (name, entry) =
                (enrolled[at].name.clone(), Entry { class, ..enrolled[at].entry.clone() });
            let changes = entry.update(&student.entry);
            if !changes.is_empty() {
                note(format!("for {name}, {}", changes.join("; ")));
            }
            if entry == enrolled[at].entry {
                continue;
            }
        } else if choices.contains_key(&student.line)
            || players.find(&name).is_none()
            || !listed.insert(name.key())
        {
            while players.find(&name).is_some() || players.has_look_alike(&name) {
                let number = numbers.entry(student.name.key()).or_insert(1);
                *number += 1;
                name = spelling::numbered(&student.name, *number);
            }
            if name != Name::sought(&student.written) {
                let why = if name == student.name { "" } else { ", as another has that name" };
                note(format!("{written} becomes {name}{why}"));
            }
            let shares_an_address = |at: &usize| {
                let own = &comparison.rows[row].addresses;
                !known.contains(at)
                    && comparison.enrolled[*at].addresses.iter().any(|it| own.contains(it))
            };
            if let Some(other) = comparison.near(row).into_iter().find(shares_an_address) {
                note(format!(
                    "{written} has the address of {}, and is taken to be another student",
                    enrolled[other].name
                ));
            }
            players.insert(name.clone());
            listed.insert(name.key());
            import.new.push(Enrolled { name, entry });
            continue;
        } else {
            note(format!(
                "{name} exists already, and keeps any secret. Reset that to get a new one."
            ));
        }
        import.updated.push(Enrolled { name, entry });
    }

    let is_missing = |at: &usize| {
        Some(enrolled[*at].entry.class) == old_class
            && !known.contains(at)
            && comparison.rows.iter().any(|row| !row.is_in_another_group(&comparison.enrolled[*at]))
    };
    let missing: Vec<_> =
        (0..enrolled.len()).filter(is_missing).map(|at| enrolled[at].name.as_str()).collect();
    if !missing.is_empty() {
        let words = format!("No longer listed, but not removed: {}.", missing.join(", "));
        import.notes.insert(0, words);
    }
    Ok(import)
}

/// A line that may or may not be an enrolled student. Only the admin can say.
#[derive(serde::Serialize)]
pub struct Doubt {
    line: usize,
    name: Name,
    in_this_list: String,
    before: String,
}

/// Gives what the admin has yet to settle.
pub fn doubts(
    students: &[Student],
    enrolled: &[Enrolled],
    choices: &Choices,
) -> Result<Vec<Doubt>, String> {
    let found =
        Comparison::new(students, enrolled).recognise(settled(students, enrolled, choices)?);
    Ok(doubts_among(students, enrolled, &found))
}

fn doubts_among(students: &[Student], enrolled: &[Enrolled], found: &[Found]) -> Vec<Doubt> {
    let doubt = |(Student { line, entry, .. }, found): (&Student, &Found)| {
        let Found::Perhaps(at) = found else { return None };
        let Enrolled { name, entry: old } = &enrolled[*at];
        let (in_this_list, before) = (entry.in_words(), old.in_words());
        Some(Doubt { line: *line, name: name.clone(), in_this_list, before })
    };
    students.iter().zip(found).filter_map(doubt).collect()
}

fn refuse_doubts(doubts: Vec<Doubt>) -> Result<(), Vec<String>> {
    let (mut faults, mut same, mut new) = (Vec::new(), Vec::new(), Vec::new());
    for Doubt { line, name, in_this_list, before } in doubts {
        faults.push(format!(
            "line {line} may or may not be {name}.\n    In this list: {in_this_list}\n    Before:       {before}"
        ));
        same.push(format!("{line}={name}"));
        new.push(line.to_string());
    }
    if faults.is_empty() {
        return Ok(());
    }
    let (same, new) = (same.join(","), new.join(","));
    let mend = format!(
        "For each line, add --same if it is that student, or --new if it is another:\n    --same {same}\n    --new {new}"
    );
    Err([vec![mend], faults].concat())
}

fn commonest(classes: impl Iterator<Item = i64>) -> Option<i64> {
    let mut counts = HashMap::<_, usize>::new();
    for class in classes {
        *counts.entry(class).or_default() += 1;
    }
    counts.into_iter().max_by_key(|(class, count)| (*count, *class)).map(|(class, _)| class)
}
