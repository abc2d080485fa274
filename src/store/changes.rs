//! What a server learns when it follows the database.
//!
//! Every change that another process may have to follow raises one version number, and stamps its rows
//! with it. The admin's commands are such changes, so they need no connection to a server, and work the
//! same when none runs. A server answers `admin players` with a row that lists its connections.

use super::delta::Delta;
use crate::player::{Bans, Name, PlayerId, StoredPlayer};
use crate::text::keyword_enum;

/// What has changed since a store last looked.
#[derive(Debug, Default)]
pub struct Changes {
    pub actions: Vec<AdminAction>,
    pub players: Vec<StoredPlayer>,
    /// Whole records that other servers have added to.
    pub records: Vec<Delta>,
    /// Every ban, if the bans may have changed.
    pub bans: Option<Bans>,
    /// Every name from a class list, if those may have changed.
    pub listed: Option<Vec<Name>>,
}

pub struct Committed {
    /// What had changed before the batch.
    pub changes: Changes,
    /// An earlier try was committed though its reply was lost, so `changes` includes the batch.
    pub was_repeat: bool,
}

keyword_enum! {
    pub enum ActionKind {
        Kick => "kick",
        Ban => "ban",
        Unban => "unban",
        Rename => "rename",
        Remove => "remove",
        Reset => "reset",
        Roster => "roster",
        Season => "season",
        Say => "say",
        Stop => "stop",
        Report => "report",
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
