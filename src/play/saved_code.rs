//! The code that an author has written on the page. It is only text here, and the server never runs it.

use serde::Serialize;

use super::versions::Label;
use crate::engine::GameId;
use crate::limits::{CODE_BYTES, NAME_CODE_BYTES};
use crate::text::keyword_enum;

keyword_enum! {
    /// Its word is also the ending of its files.
    #[derive(Serialize)]
    #[serde(rename_all = "lowercase")]
    pub enum Language {
        Js => "js",
        Py => "py",
    }
}

impl Language {
    pub fn parse(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|language| language.word() == word)
    }
}

/// Names one of an author's texts. The page makes the label from the text, and plays under that label.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct CodeKey {
    pub game: GameId,
    pub language: Language,
    pub label: Label,
}

/// A text without its contents. The newest of a game and language is the author's draft.
#[derive(Clone, Debug, Serialize)]
pub struct ListedCode {
    #[serde(flatten)]
    pub key: CodeKey,
    pub unix_time: u64,
    /// This says how its last run went. A text that has one is a version, which no edit replaces.
    pub result: Option<String>,
    /// It sat an exam that is kept, so it can be neither changed nor deleted.
    pub is_handed_in: bool,
}

/// A text on its way into the store.
///
/// An edit replaces the text from which it was made. If two devices edit the same text, each then goes
/// on replacing its own, so both are kept and no device has to know of the other.
#[derive(Clone, Debug)]
pub struct Save {
    pub key: CodeKey,
    pub code: String,
    pub result: Option<String>,
    pub replaces: Vec<Label>,
    /// With this Unix time, it goes among the earlier texts and leaves the draft as it is.
    pub written_at: Option<u64>,
}

/// Why a text was neither saved nor deleted. Nothing has changed then.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CodeRefusal {
    #[error("It is longer than {} KiB. Make it shorter.", CODE_BYTES >> 10)]
    TooLong,
    #[error("Your name has used its {} MiB. Delete some earlier versions.", NAME_CODE_BYTES >> 20)]
    NameIsFull,
    #[error("The server has no room for more code. Tell its admin.")]
    ServerIsFull,
    #[error("That version was handed in, so it stays.")]
    HandedIn,
}
