//! Which rows of a list are students who are enrolled already.

use std::collections::{HashMap, HashSet};

use super::evidence::{Evidence, Likeness, shared_numbers};
use super::student::{Enrolled, Student};
use crate::player::Name;

/// The admin's word on a line: the player that it is, or `None` for a new student.
pub type Choices = HashMap<usize, Option<Name>>;

/// Each holds a place among the enrolled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Found {
    Nobody,
    Known(usize),
    Perhaps(usize),
}

pub struct Comparison {
    pub rows: Vec<Evidence>,
    pub enrolled: Vec<Evidence>,
    shared: HashSet<String>,
    /// The enrolled, by each of their names and identifiers.
    by_clue: HashMap<String, Vec<usize>>,
}

impl Comparison {
    pub fn new(students: &[Student], enrolled: &[Enrolled]) -> Self {
        let rows: Vec<_> = students.iter().map(|it| Evidence::of(&it.entry)).collect();
        let enrolled: Vec<_> = enrolled.iter().map(|it| Evidence::of(&it.entry)).collect();
        let shared = &shared_numbers(&rows) | &shared_numbers(&enrolled);
        let mut by_clue = HashMap::<_, Vec<_>>::new();
        for (at, it) in enrolled.iter().enumerate() {
            for clue in it.names.iter().chain(it.identifiers()).filter(|it| !shared.contains(*it)) {
                by_clue.entry(clue.clone()).or_default().push(at);
            }
        }
        Self { rows, enrolled, shared, by_clue }
    }

    /// The enrolled who have a name or an identifier in common with this row, oldest first.
    pub fn near(&self, row: usize) -> Vec<usize> {
        let clues = self.rows[row].names.iter().chain(self.rows[row].identifiers());
        let mut near: Vec<_> =
            clues.filter_map(|it| self.by_clue.get(it)).flatten().copied().collect();
        near.sort_unstable();
        near.dedup();
        near
    }

    fn alike(&self, row: usize, wanted: Likeness, taken: &HashSet<usize>) -> Vec<usize> {
        let is_alike =
            |at: &usize| self.rows[row].likeness(&self.enrolled[*at], &self.shared) == wanted;
        self.near(row).into_iter().filter(|at| !taken.contains(at)).filter(is_alike).collect()
    }

    /// The surest evidence goes first, so that a latecomer takes no namesake's place. `found` has the
    /// rows that the admin has settled.
    pub fn recognise(&self, mut found: Vec<Option<Found>>) -> Vec<Found> {
        let known =
            |it: &Option<Found>| if let Some(Found::Known(at)) = it { Some(*at) } else { None };
        let mut taken: HashSet<_> = found.iter().filter_map(known).collect();
        for likeness in [Likeness::Same, Likeness::SameName, Likeness::Conflict] {
            let open: Vec<_> = (0..found.len()).filter(|row| found[*row].is_none()).collect();
            let mut claims = HashMap::<_, usize>::new();
            for at in open.iter().flat_map(|row| self.alike(*row, likeness, &taken)) {
                *claims.entry(at).or_default() += 1;
            }
            for row in open {
                let alike = self.alike(row, likeness, &taken);
                let Some(&at) = alike.first() else { continue };
                // Namesakes of whom nothing more is known can only be taken in their order.
                let mut all = alike.iter().map(|it| &self.enrolled[*it]).chain([&self.rows[row]]);
                let is_sure = alike.len() == 1 && claims[&at] == 1
                    || all.all(|it| it.identifiers().count() == 0);
                if is_sure && likeness != Likeness::Conflict {
                    taken.insert(at);
                    found[row] = Some(Found::Known(at));
                } else {
                    found[row] = Some(Found::Perhaps(at));
                }
            }
        }
        found.into_iter().map(|it| it.unwrap_or(Found::Nobody)).collect()
    }
}

/// Fails with a sentence if a choice names no student or no enrolled player.
pub fn settled(
    students: &[Student],
    enrolled: &[Enrolled],
    choices: &Choices,
) -> Result<Vec<Option<Found>>, String> {
    let mut found = vec![None; students.len()];
    for (line, name) in choices {
        let row = students.iter().position(|it| it.line == *line);
        let row = row.ok_or(format!("There is no student on line {line}."))?;
        let choice = name.as_ref().map_or(Ok(Found::Nobody), |name| {
            let at = enrolled.iter().position(|it| it.name == *name).map(Found::Known);
            at.filter(|it| !found.contains(&Some(*it)))
                .ok_or(format!("{name} is on no class list, or is given for two lines."))
        });
        found[row] = Some(choice?);
    }
    Ok(found)
}
