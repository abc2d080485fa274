//! Who plays: names, secrets, accounts, bans and class lists.

mod account;
pub mod activity;
mod ban;
mod kind;
mod name;
pub mod roster;
mod secret;
pub mod spelling;

pub use account::{
    LoginError, LoginOutcome, PlayerId, PlayerIndex, PlayerRef, Players, StoredPlayer,
};
pub use ban::{Ban, Bans};
pub use kind::Kind;
pub use name::{BadName, Name, belongs_in_a_name};
pub use secret::{Hasher, Secret, hashes_at_once};
