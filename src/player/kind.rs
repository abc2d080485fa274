//! People and bots.

use serde::{Deserialize, Serialize};

crate::text::keyword_enum! {
    /// Who played: each name has one set of records for each kind.
    #[derive(Default, Serialize, Deserialize)]
    pub enum Kind {
        #[default]
        Human => "human",
        Bot => "bot",
    }
}

impl Kind {
    pub fn parse(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.word() == word)
    }
}
