//! What the admin can ask for. The command line and the teacher's page are two faces on this.
//!
//! It works only through the store, so the server may be running or stopped, and every call may block.
//! Nothing here prints: what the admin should know beside a result goes into [`Notes`].

pub mod change;
pub mod class_code;
pub mod deadline;
pub mod export;
pub mod gradebook;
pub mod link;
pub mod mark;
pub mod overview;
pub mod roster;
pub mod rows;
pub mod school_file;

use crate::limits::ROSTER_FAULTS;
use crate::store::{Acknowledged, Store};

/// An error that is shown to the user as it stands.
pub type Failure = Box<dyn std::error::Error + Send + Sync>;

/// Each is one or two sentences.
pub type Notes = Vec<String>;

pub const NO_SERVER: &str = "No server is running, so nobody is connected.";

/// A school's file, and what messages call it.
pub struct SchoolFile {
    pub name: String,
    pub bytes: Vec<u8>,
}

pub fn too_large(name: &str, most: u64) -> String {
    format!("{name} is over {}; check that it is the right file", indicatif::DecimalBytes(most))
}

/// Waits for the servers to act. The action is stored already, so a failure is only a note.
pub fn await_servers(store: &mut Store, notes: &mut Notes) -> Acknowledged {
    let outcome = store.wait_for_servers().unwrap_or(Acknowledged::NotYet);
    if outcome == Acknowledged::NotYet {
        notes.push("The change is stored, but a server has not acted on it yet.".into());
    }
    outcome
}

/// The wrong file may have a fault on every line.
pub fn abridged(mut lines: Vec<String>) -> Vec<String> {
    let more = lines.split_off(lines.len().min(ROSTER_FAULTS)).len();
    lines.extend((more > 0).then(|| format!("and {more} more")));
    lines
}
