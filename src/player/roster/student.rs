//! What is kept of one line of a class list.

use serde::{Deserialize, Serialize};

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

/// It is for the admin alone: no server reads it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    /// The key of the name as the list has it, which no mending or renaming changes.
    pub key: String,
    pub details: Vec<Detail>,
}

#[derive(Debug)]
pub struct Student {
    pub line: usize,
    /// As the list has it.
    pub written: String,
    pub name: Name,
    pub entry: Entry,
}

impl Entry {
    /// By heading. A short number may be no more than a place in the list, and so is left out. Zeros
    /// in front are too, since a spreadsheet drops them.
    pub fn identifiers(&self) -> impl Iterator<Item = (String, String)> {
        let all =
            self.details.iter().filter(|it| it.kind == DetailKind::Identifier && it.text.len() > 3);
        all.map(|it| (it.heading.to_lowercase(), it.text.trim_start_matches('0').to_lowercase()))
    }

    /// Whether any of their identifiers agree, and whether any under one heading differ.
    pub fn compare(&self, other: &Self) -> (bool, bool) {
        let pairs = || {
            self.identifiers().flat_map(|own| other.identifiers().map(move |it| (own.clone(), it)))
        };
        (
            pairs().any(|(own, it)| own.1 == it.1),
            pairs().any(|(own, it)| own.0 == it.0 && own.1 != it.1),
        )
    }

    pub fn groups(&self) -> impl Iterator<Item = &str> {
        self.details.iter().filter(|it| it.kind == DetailKind::Group).map(|it| it.text.as_str())
    }

    /// With any columns that only the `earlier` list had.
    pub fn updating(&self, earlier: &Self) -> Self {
        let is_gone = |old: &&Detail| !self.details.iter().any(|it| it.heading == old.heading);
        let details = self.details.iter().chain(earlier.details.iter().filter(is_gone));
        Self { key: self.key.clone(), details: details.cloned().collect() }
    }

    pub fn text_under(&self, heading: &str) -> &str {
        self.details.iter().find(|it| it.heading == heading).map_or("", |it| &it.text)
    }
}
