//! Players' accounts: who is known, and how a login can end.

mod players;

use crate::player::Name;
pub use players::{PlayerId, PlayerIndex, PlayerRef, Players, StoredPlayer};

/// How a login found its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoginOutcome {
    New,
    /// This login gave the name its secret.
    Locked,
    Returning,
}

/// Why a name was not given, or not locked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LoginError {
    Banned,
    NotListed,
    Misspelt {
        /// The names on class lists that may have been meant. There is at least one.
        listed: Vec<Name>,
        is_roster_only: bool,
    },
    LookAlike,
    TooManyNewNames,
    Locked(Name),
    WrongSecret,
    TooManyGuesses,
    InUse(Name),
    TooManyConnections(Name),
    /// The admin removed the name that the connection held.
    Removed,
    GuestCannotLock,
    NotTheCreator,
    SecretNotGiven,
    /// A pass was asked for by a guest, or by one whom a pass let in.
    NoLoginOfItsOwn,
    StoreDown,
}
