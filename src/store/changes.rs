//! What a server learns when it follows the database.

use super::delta::Delta;
use crate::player::{Bans, Name, PlayerId, StoredPlayer};

/// What has changed since a store last looked.
#[derive(Debug, Default)]
pub struct Changes {
    pub actions: Vec<AdminAction>,
    pub players: Vec<StoredPlayer>,
    /// Whole records that other servers have added to.
    pub records: Vec<Delta>,
    /// All of them, if they may have changed.
    pub bans: Option<Bans>,
    /// Likewise, the names from class lists.
    pub listed: Option<Vec<Name>>,
}

pub struct Committed {
    /// What had changed before the batch.
    pub changes: Changes,
    /// An earlier try had succeeded unseen, so the changes hold the batch's rounds already.
    pub was_repeat: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ActionKind {
    Kick,
    Ban,
    Unban,
    Rename,
    Remove,
    Reset,
    Roster,
    Season,
    Say,
    Stop,
    Report,
}

impl ActionKind {
    const WORDS: [(Self, &str); 11] = [
        (Self::Kick, "kick"),
        (Self::Ban, "ban"),
        (Self::Unban, "unban"),
        (Self::Rename, "rename"),
        (Self::Remove, "remove"),
        (Self::Reset, "reset"),
        (Self::Roster, "roster"),
        (Self::Season, "season"),
        (Self::Say, "say"),
        (Self::Stop, "stop"),
        (Self::Report, "report"),
    ];

    pub fn word(self) -> &'static str {
        Self::WORDS[self as usize].1
    }

    pub(super) fn parse(word: &str) -> Option<Self> {
        Self::WORDS.into_iter().find(|it| it.1 == word).map(|it| it.0)
    }
}

/// The name that an action was about. The subject of a renaming is `OLD to NEW`.
pub fn name_in(subject: &str) -> Name {
    Name::stored(subject.split(' ').next().unwrap_or_default())
}

#[derive(Debug)]
pub struct AdminAction {
    pub kind: ActionKind,
    /// Whom or what it was about. Never a secret.
    pub subject: String,
    pub player: Option<PlayerId>,
}
