//! Which students of a list have a name already, and which names the others get.

use std::collections::{HashMap, HashSet};

use super::student::{Entry, Student};
use crate::player::{Name, Players, spelling};

/// A player from an earlier list.
pub struct Enrolled {
    pub name: Name,
    pub entry: Entry,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Outcome {
    New(Name),
    /// With what an earlier list said of them, if any did.
    Known(Name, Option<Entry>),
}

/// An outcome for each student. `players` has every name that is taken, and gains the new ones.
pub fn assign_names(
    students: &[Student],
    enrolled: &[Enrolled],
    players: &mut Players,
) -> Vec<Outcome> {
    let mut found = recognise(students, enrolled).into_iter();
    let mut listed: HashSet<_> = enrolled.iter().map(|it| it.name.key()).collect();
    let mut next_numbers = HashMap::new();
    let mut outcome = |student: &Student| {
        if let Some(earlier) = found.next().flatten() {
            return Outcome::Known(earlier.name.clone(), Some(earlier.entry.clone()));
        }
        let mut name = student.name.clone();
        if players.find(&name).is_some() && listed.insert(name.key()) {
            return Outcome::Known(name, None);
        }
        while players.find(&name).is_some() || players.has_look_alike(&name) {
            let number = next_numbers.entry(student.name.key()).or_insert(1);
            *number += 1;
            name = spelling::numbered(&student.name, *number);
        }
        players.insert(name.clone());
        listed.insert(name.key());
        Outcome::New(name)
    };
    students.iter().map(&mut outcome).collect()
}

/// The surest evidence goes first, so that a latecomer takes no namesake's place.
fn recognise<'a>(students: &[Student], enrolled: &'a [Enrolled]) -> Vec<Option<&'a Enrolled>> {
    let mut by_clue = HashMap::<String, Vec<usize>>::new();
    for (at, it) in enrolled.iter().enumerate() {
        clues(&it.name, &it.entry).for_each(|clue| by_clue.entry(clue).or_default().push(at));
    }
    let is_namesake = |new: &Student, old: &Enrolled| new.entry.key == old.entry.key;
    let compare = |new: &Student, old: &Enrolled| new.entry.compare(&old.entry);
    let is_alike = |new: &Student, old: &Enrolled| {
        strsim::normalized_levenshtein(&new.entry.key, &old.entry.key) > 0.8
    };
    let tests: [Test<'_>; 5] = [
        &|new, old| compare(new, old).0 && is_namesake(new, old),
        // The school has corrected the name. Two lists may both count from 1001, so a number alone will not do.
        &|new, old| {
            compare(new, old) == (true, false)
                && (is_alike(new, old) || shares_an_address(new, old))
        },
        &|new, old| {
            !compare(new, old).1
                && is_namesake(new, old)
                && new.entry.groups().eq(old.entry.groups())
        },
        &|new, old| !compare(new, old).1 && is_namesake(new, old),
        // Release 1 kept nothing of a list.
        &|new, old| old.entry.details.is_empty() && new.name == old.name,
    ];
    let (mut found, mut taken) = (vec![None; students.len()], HashSet::new());
    for test in tests {
        for (student, found) in students.iter().zip(&mut found).filter(|it| it.1.is_none()) {
            let mut near = clues(&student.name, &student.entry)
                .filter_map(|clue| by_clue.get(&clue))
                .flatten();
            let at = near.find(|at| !taken.contains(*at) && test(student, &enrolled[**at]));
            taken.extend(at.copied());
            *found = at.map(|at| &enrolled[*at]);
        }
    }
    found
}

type Test<'a> = &'a dyn Fn(&Student, &Enrolled) -> bool;

fn shares_an_address(new: &Student, old: &Enrolled) -> bool {
    let mut addresses = new.entry.identifiers().filter(|it| it.1.contains('@'));
    addresses.any(|own| old.entry.identifiers().any(|it| it.1 == own.1))
}

fn clues(name: &Name, entry: &Entry) -> impl Iterator<Item = String> {
    [entry.key.clone(), name.key().into()].into_iter().chain(entry.identifiers().map(|it| it.1))
}
