//! Valid names, and when two are the same or look it.

use std::cmp::Ordering;
use std::fmt;
use std::sync::LazyLock;

use caseless::Caseless;
use compact_str::CompactString;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_security::{GeneralSecurityProfile, RestrictionLevel, RestrictionLevelDetection};
use unicode_width::UnicodeWidthChar;

use crate::limits::NAME_CHARS;

/// A player's name as first typed. Two names are equal when their [keys](Name::key) are.
///
/// It holds no space, control character or markup, and starts with a letter, so it is safe as it
/// stands in a terminal, a log or a spreadsheet.
#[derive(Clone, Debug)]
pub struct Name(CompactString);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadName {
    #[error("A name has 1 to {NAME_CHARS} characters.")]
    Length,
    #[error("A name starts with a letter.")]
    Start,
    #[error("A name has only letters, digits, _ - and . in it.")]
    Character,
    #[error("That has a rare form of a letter, which many keyboards and fonts lack.")]
    RareLetter,
    #[error("A name keeps to one alphabet.")]
    MixedScripts,
}

impl Name {
    /// This is shown for a guest, and where no name is known.
    pub const NOBODY: Self = Self(CompactString::const_new("-"));

    pub fn parse(typed: &str) -> Result<Self, BadName> {
        let normal: CompactString = typed.nfkc().collect();
        let first = normal.chars().next().ok_or(BadName::Length)?;
        if normal.chars().count().max(typed.nfc().count()) > NAME_CHARS {
            return Err(BadName::Length);
        }
        if !first.is_alphabetic() || is_combining_mark(first) {
            return Err(BadName::Start);
        }
        if let Some(other) = normal.chars().find(|c| !belongs_in_a_name(*c)) {
            let is_letter = other.is_alphabetic() && other.width().is_some_and(|width| width > 0);
            return Err(if is_letter { BadName::RareLetter } else { BadName::Character });
        }
        if !normal.as_str().check_restriction_level(RestrictionLevel::HighlyRestrictive) {
            return Err(BadName::MixedScripts);
        }
        Ok(Self(typed.into()))
    }

    /// A name from the store. It is not judged again: newer Unicode tables must not lose a player.
    pub fn stored(text: &str) -> Self {
        Self(text.into())
    }

    /// What somebody typed to find a player, perhaps with spaces. It is for look-ups alone.
    pub fn sought(typed: &str) -> Self {
        Self::stored(&typed.split_whitespace().collect::<Vec<_>>().join("_"))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// What identifies the player: the name under NFKC and case folding.
    pub fn key(&self) -> CompactString {
        if self.0.is_ascii() {
            let mut key = self.0.clone();
            key.make_ascii_lowercase();
            return key;
        }
        self.0.nfkc().default_case_fold().nfkc().collect()
    }

    /// How the name looks (UTS #39), as typed and as folded. Folding can hide a likeness, as with
    /// Cyrillic `ТОМ`, or reveal one.
    pub fn skeletons(&self) -> [CompactString; 2] {
        let (typed, key) = (skeleton(&self.0), self.key());
        if key == self.0 { [typed.clone(), typed] } else { [typed, skeleton(&key)] }
    }
}

pub fn belongs_in_a_name(c: char) -> bool {
    matches!(c, '_' | '-' | '.')
        || c.identifier_allowed() && (c.is_alphanumeric() || is_combining_mark(c))
}

fn skeleton(text: &str) -> CompactString {
    // Start-up takes the skeleton of every stored name, and most are ASCII.
    static ASCII: LazyLock<Vec<String>> = LazyLock::new(|| {
        let of = |byte| unicode_security::skeleton(&char::from(byte).to_string()).collect();
        (0..128_u8).map(of).collect()
    });
    if text.is_ascii() {
        text.bytes().map(|byte| ASCII[usize::from(byte)].as_str()).collect()
    } else {
        unicode_security::skeleton(&text.nfkc().collect::<String>()).collect()
    }
}

impl std::str::FromStr for Name {
    type Err = BadName;

    fn from_str(typed: &str) -> Result<Self, BadName> {
        Self::parse(typed)
    }
}

impl Ord for Name {
    fn cmp(&self, other: &Self) -> Ordering {
        let [a, b] = [self, other].map(|name| name.0.as_bytes());
        if a.is_ascii() && b.is_ascii() {
            return a.iter().map(u8::to_ascii_lowercase).cmp(b.iter().map(u8::to_ascii_lowercase));
        }
        self.key().cmp(&other.key())
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Name {}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn name(text: &str) -> Name {
        Name::parse(text).unwrap()
    }

    #[test]
    fn names_from_many_scripts_are_valid() {
        for text in ["José", "李明", "山田たろう", "प्रिया", "r2-d2", "a.b_c", "Ольга7", "민준"]
        {
            assert_eq!(name(text).as_str(), text);
        }
    }

    #[test]
    fn each_fault_is_named() {
        for (text, fault) in [
            ("", BadName::Length),
            ("abcdefghijklmnopqrstu", BadName::Length),
            ("2pac", BadName::Start),
            ("=cmd", BadName::Start),
            ("\u{93f}a", BadName::Start),
            ("o'neil", BadName::Character),
            ("a\u{3164}", BadName::Character),
            ("a\u{200d}b", BadName::Character),
            ("a\u{202e}b", BadName::Character),
            ("a\u{9b}b", BadName::Character),
            ("山﨑", BadName::RareLetter),
            ("pаypal", BadName::MixedScripts),
        ] {
            assert_eq!(Name::parse(text), Err(fault), "{text:?}");
        }
    }

    #[test]
    fn case_and_form_do_not_make_another_player() {
        for (a, b) in [("José", "JOSE\u{301}"), ("Straße", "STRASSE"), ("ＴＯＭ", "tom")] {
            assert_eq!(name(a), name(b));
        }
        assert_ne!(name("Jose"), name("José"));
    }
}
