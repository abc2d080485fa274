//! Why a request was refused: a code for programs, and words that tell a person what to do.

use std::borrow::Cow;

use crate::limits::ECHO_CHARS;
use crate::name::BadName;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Code {
    UnknownCommand,
    BadArgument,
    BadAnswer,
    BadLine,
    NoQuestion,
    Busy,
    BadName,
    NameInUse,
    NameLocked,
    WrongSecret,
    NotFound,
    NotAllowed,
    Limit,
    BadDice,
    Storage,
}

impl Code {
    pub fn word(self) -> &'static str {
        match self {
            Self::UnknownCommand => "unknown-command",
            Self::BadArgument => "bad-argument",
            Self::BadAnswer => "bad-answer",
            Self::BadLine => "bad-line",
            Self::NoQuestion => "no-question",
            Self::Busy => "busy",
            Self::BadName => "bad-name",
            Self::NameInUse => "name-in-use",
            Self::NameLocked => "name-locked",
            Self::WrongSecret => "wrong-secret",
            Self::NotFound => "not-found",
            Self::NotAllowed => "not-allowed",
            Self::Limit => "limit",
            Self::BadDice => "bad-dice",
            Self::Storage => "storage",
        }
    }

    pub fn because(self, words: impl Into<Cow<'static, str>>) -> Refusal {
        Refusal { code: self, words: words.into() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    pub code: Code,
    /// The cause and the mend, on one line. A client's own words are in it only as [`quoted`].
    pub words: Cow<'static, str>,
}

impl Refusal {
    pub fn nobody(name: &str) -> Self {
        Code::NotFound.because(format!("Nobody is called {}. Type top for names.", quoted(name)))
    }

    pub fn no_table() -> Self {
        Code::NotFound.because("There is no table with that code. Type tables for the list.")
    }

    pub fn storage() -> Self {
        Code::Storage.because(
            "The server cannot store anything just now. Try again soon, or type: practice 21",
        )
    }
}

impl From<BadName> for Refusal {
    fn from(fault: BadName) -> Self {
        Code::BadName.because(format!("{fault} Choose one like Ada or mary_jane."))
    }
}

/// A client's words in quotes, cut short, with nothing that a terminal would act on.
pub fn quoted(words: &str) -> String {
    let mut shown: String = words.chars().take(ECHO_CHARS).collect();
    if shown.len() < words.len() {
        shown.push_str("...");
    }
    format!("\"{}\"", shown.escape_debug()).replace("\\'", "'")
}

/// The host's words, with a space for anything that a terminal would act on.
pub fn plain(words: &str) -> String {
    let reorders = |c| matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    words.replace(|c: char| c.is_control() || reorders(c), " ")
}
