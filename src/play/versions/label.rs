//! The name of a version.

use std::fmt;

use compact_str::CompactString;

use crate::limits::LABEL_CHARS;

/// By default `-`, which has the matches that were played without a label.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Label(CompactString);

impl Label {
    pub fn parse(word: &str) -> Option<Self> {
        let is_plain = word.bytes().all(|it| it.is_ascii_alphanumeric() || b"_-.".contains(&it));
        (is_plain && (1..=LABEL_CHARS).contains(&word.len())).then(|| Self(word.into()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// What a sentence calls its version.
    pub fn in_words(&self) -> String {
        if *self == Self::default() {
            "your unlabelled play".into()
        } else {
            format!("version {self}")
        }
    }
}

impl Default for Label {
    fn default() -> Self {
        Self(CompactString::const_new("-"))
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
