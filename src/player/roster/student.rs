//! What is kept of one line of a class list.

use serde::{Deserialize, Serialize};

use super::headings::{Heading, folded, names_a_password};
use crate::limits::LIST_COLUMNS;
use crate::player::Name;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DetailKind {
    Name,
    Identifier,
    Group,
}

/// One cell with its heading. A list of these is stored as JSON.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Detail {
    pub kind: DetailKind,
    pub heading: String,
    pub text: String,
}

/// It is for the admin alone.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    /// The key of the name as the list has it, which no mending or renaming changes.
    pub key: String,
    pub details: Vec<Detail>,
    /// The same for those who were last listed together. Release 2 left it 0.
    pub class: i64,
}

#[derive(Debug)]
pub struct Student {
    pub line: usize,
    /// As the list has it.
    pub written: String,
    pub name: Name,
    pub entry: Entry,
}

/// A player from an earlier list.
pub struct Enrolled {
    pub name: Name,
    pub entry: Entry,
}

impl Detail {
    /// A spreadsheet has rounded a long number, as to `2.026E+11`.
    pub fn is_rounded(&self) -> bool {
        let is_number = |it: &str| it.chars().all(|c| c.is_ascii_digit() || ".,".contains(c));
        self.text
            .to_lowercase()
            .split_once("e+")
            .is_some_and(|(before, after)| is_number(before) && is_number(after))
    }

    /// Without what a spreadsheet or another export may change: letter case, zeros or `#` in front, `.0` behind.
    pub fn value(&self) -> String {
        self.text.trim_start_matches(['#', '0']).trim_end_matches(".0").to_lowercase()
    }

    /// Release 2 kept any cell with an `@` in it.
    fn may_be_a_password(&self) -> bool {
        let is_no_address =
            self.text.rsplit_once('@').is_some_and(|(_, domain)| !domain.contains('.'));
        self.kind == DetailKind::Group
            && Heading::of(&self.heading).is_none()
            && (is_no_address || names_a_password(&self.heading))
    }
}

/// Takes out the columns that seem to hold passwords, and gives their headings.
pub fn hide_passwords(enrolled: &mut [Enrolled]) -> Vec<String> {
    let details = enrolled.iter().flat_map(|it| &it.entry.details);
    let headings = details.filter(|it| it.may_be_a_password()).map(|it| it.heading.clone());
    let headings: std::collections::BTreeSet<_> = headings.collect();
    for Enrolled { entry, .. } in enrolled {
        entry.details.retain(|it| !headings.contains(&it.heading));
    }
    headings.into_iter().collect()
}

impl Entry {
    /// Takes in a newer list's row, but nothing of it that says less. Gives each change in words.
    pub fn update(&mut self, newer: &Self) -> Vec<String> {
        let mut changes = Vec::new();
        for new in newer.details.iter().filter(|it| !it.text.is_empty()) {
            let (heading, text) = (&new.heading, &new.text);
            let has_room = self.details.len() < 2 * LIST_COLUMNS;
            match self.details.iter_mut().find(|it| folded(&it.heading) == folded(heading)) {
                Some(old)
                    if old.value() == new.value() && !text.ends_with(&format!("0{}", old.text)) => {
                }
                Some(old) => {
                    changes.push(format!("{heading:?} was {:?}, and is now {text:?}", old.text));
                    old.text.clone_from(text);
                }
                None if has_room => {
                    changes.push(format!("{heading:?} is now {text:?}"));
                    self.details.push(new.clone());
                }
                None => {}
            }
        }
        if newer.has_a_name() {
            self.key.clone_from(&newer.key);
        }
        changes
    }

    /// A list may have nothing better than logins.
    pub fn has_a_name(&self) -> bool {
        self.details.is_empty() || self.details.iter().any(|it| it.kind == DetailKind::Name)
    }

    pub fn text_under(&self, heading: &str) -> &str {
        self.details.iter().find(|it| it.heading == heading).map_or("", |it| &it.text)
    }

    /// All that tells who it is, for a message.
    pub fn in_words(&self) -> String {
        let known = self
            .details
            .iter()
            .filter(|it| it.kind == DetailKind::Name || Heading::of(&it.heading).is_some());
        known.filter(|it| !it.text.is_empty()).map(|it| &*it.text).collect::<Vec<_>>().join(", ")
    }
}
