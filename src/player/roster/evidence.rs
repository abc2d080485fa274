//! The one rule for when two rows are the same student.

use std::collections::{HashMap, HashSet};

use super::Options;
use super::headings::{Heading, folded};
use super::line::{Layout, name_parts, without_asides};
use super::sheet::Row;
use super::student::{DetailKind, Entry};
use crate::player::Name;

/// A shorter number may be no more than a place in the list.
const SHORTEST_NUMBER: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Likeness {
    /// The names agree, and so does a number or an address.
    Same,
    /// The names agree, and nothing else speaks for or against.
    SameName,
    /// Something says that they are one, and something that they are two.
    Conflict,
    Other,
}

/// What a row says of who it is. Each pair is a heading and its value. A login counts as a number.
pub struct Evidence {
    pub names: Vec<String>,
    pub numbers: Vec<(String, String)>,
    pub addresses: Vec<(String, String)>,
    groups: Vec<(String, String)>,
}

impl Evidence {
    pub fn of(entry: &Entry) -> Self {
        let under = |kind| {
            let own = entry.details.iter().filter(move |it| Heading::of(&it.heading) == Some(kind));
            own.filter(|it| !it.text.is_empty() && !it.is_rounded())
        };
        let identifiers = under(Heading::Identifier).filter(|it| it.text.len() >= SHORTEST_NUMBER);
        let (addresses, numbers) = identifiers
            .map(|it| (folded(&it.heading), it.value()))
            .partition(|(_, value)| value.contains('@'));
        let groups = under(Heading::Group).map(|it| (folded(&it.heading), it.value())).collect();
        let names = [Some(entry.key.clone()), name_in_details(entry)].into_iter().flatten();
        let letters = |name: String| {
            Name::sought(&without_asides(&name))
                .key()
                .chars()
                .filter(|it| !it.is_ascii_punctuation() && *it != '’')
                .collect()
        };
        Self {
            names: names.filter(|_| entry.has_a_name()).map(letters).collect(),
            numbers,
            addresses,
            groups,
        }
    }

    /// `shared` has the numbers that are known to prove nothing.
    pub fn likeness(&self, other: &Self, shared: &HashSet<String>) -> Likeness {
        let agree = |own: &[(String, String)], other: &[(String, String)]| {
            own.iter().any(|own| {
                !shared.contains(&own.1) && other.iter().any(|(_, value)| *value == own.1)
            })
        };
        let same_number = agree(&self.numbers, &other.numbers);
        let same_address = agree(&self.addresses, &other.addresses);
        let lacks_a_name = self.names.is_empty() || other.names.is_empty();
        let same_name = self.names.iter().any(|it| other.names.contains(it))
            || lacks_a_name && (same_number || same_address);
        match (same_name, differ(&self.numbers, &other.numbers)) {
            (true, true) if same_number || same_address => Likeness::Conflict,
            (_, true) => Likeness::Other,
            (false, false) if same_number => Likeness::Conflict,
            // Brothers and sisters may share an address.
            (false, false) => Likeness::Other,
            (true, false) if same_number || same_address => Likeness::Same,
            (true, false) if differ(&self.addresses, &other.addresses) => Likeness::Other,
            (true, false) if self.is_in_another_group(other) => Likeness::Conflict,
            (true, false) => Likeness::SameName,
        }
    }

    pub fn is_in_another_group(&self, other: &Self) -> bool {
        differ(&self.groups, &other.groups)
    }

    pub fn identifiers(&self) -> impl Iterator<Item = &String> {
        self.numbers.iter().chain(&self.addresses).map(|(_, value)| value)
    }
}

fn differ(own: &[(String, String)], other: &[(String, String)]) -> bool {
    own.iter().any(|own| other.iter().any(|(heading, value)| *heading == own.0 && *value != own.1))
}

/// Release 2 took some names from other columns, so a stored row is read again by today's rule.
fn name_in_details(entry: &Entry) -> Option<String> {
    let names = entry.details.iter().filter(|it| it.kind == DetailKind::Name);
    let (headings, cells) = names.map(|it| (it.heading.clone(), it.text.clone())).unzip();
    let [header, row] = [headings, cells].map(|cells| Row { cells, ..Row::default() });
    let layout = Layout { names: header.name_columns(&Options::default())?, header };
    Some(name_parts(&row, "", &layout).ok()?.join(" ")).filter(|it| !it.trim().is_empty())
}

/// The numbers that several names of one list have, such as the school's own.
pub fn shared_numbers(rows: &[Evidence]) -> HashSet<String> {
    let (mut owners, mut shared) = (HashMap::new(), HashSet::new());
    for row in rows {
        let has_another_owner = |(_, value): &&(String, String)| {
            *owners.entry(value.clone()).or_insert(&row.names) != &row.names
        };
        shared.extend(row.numbers.iter().filter(has_another_owner).map(|(_, value)| value.clone()));
    }
    shared
}
