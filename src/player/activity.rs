//! What the admin can learn of who is here and who is stuck. Valid names and a [`CodeFault`] are the
//! only text from a client in these types.

use std::borrow::Cow;
use std::net::IpAddr;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::player::{Kind, Name};

/// Seconds since 1970.
pub fn unix_time() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()
}

pub fn unix_microseconds() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as u64
}

/// An error that a client ran into, and when.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trouble {
    /// An `ERR` code, or one of the words in [`explain`].
    pub code: Cow<'static, str>,
    pub unix_time: u64,
}

impl Trouble {
    pub fn now(code: &'static str) -> Self {
        Self { code: code.into(), unix_time: unix_time() }
    }

    /// Whether it kept a client from its name.
    pub fn is_at_login(&self) -> bool {
        ["wrong-secret", "name-locked", "name-in-use", "misspelt"].contains(&&*self.code)
    }

    pub fn explain(&self) -> &'static str {
        match &*self.code {
            "wrong-secret" => "gave the wrong secret",
            "name-locked" => "gave no secret",
            "name-in-use" => "the name was in use",
            "misspelt" => "misspelt the name",
            "bad-name" => "gave a name that breaks a rule",
            "not-allowed" => "gave a name that is not let in, or did what it may not",
            "unknown-command" => "sent no known command",
            "bad-argument" => "gave a command the wrong words",
            "bad-answer" => "gave no valid answer",
            "bad-line" => "sent too long a line, or no UTF-8",
            "no-question" => "answered with nothing asked",
            "busy" => "sent a command at a question",
            "not-found" => "named a table, player or match that is not there",
            "limit" => "went past a limit",
            "bad-dice" => "loaded a face that the die lacks",
            "no-line-end" => "sent bytes with no line end",
            "timeout" => "ran out of time",
            "idle" => "fell silent, and was let go",
            "hung-up" => "hung up in its first round of a game",
            _ => "was refused",
        }
    }
}

/// The last visit and the last error of one name, either as a person or as a bot.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Activity {
    /// The Unix time of the last login, logout or failed login.
    pub seen: u64,
    pub trouble: Option<Trouble>,
    /// Whether a round has been finished since the trouble. `None` leaves that as it was.
    pub is_mended: Option<bool>,
    /// Whether a person wants colour in a terminal. `None` until they have been offered it.
    pub color: Option<bool>,
    /// This was a person's place among people when they last left.
    pub place: Option<u64>,
}

impl Activity {
    pub fn add(&mut self, later: Self) {
        self.seen = self.seen.max(later.seen);
        self.trouble = later.trouble.or(self.trouble.take());
        self.is_mended = later.is_mended.or(self.is_mended);
        self.color = later.color.or(self.color);
        self.place = later.place.or(self.place);
    }

    pub fn open_trouble(&self) -> Option<&Trouble> {
        self.trouble.as_ref().filter(|_| self.is_mended != Some(true))
    }
}

/// What a connection waits for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Awaiting {
    #[default]
    FirstRequest,
    Request,
    LineEnd,
    Answer,
    /// A table, an opponent or the next board.
    Server,
    /// The client, to read what it has been sent.
    Reader,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ConnectionReport {
    pub name: Option<String>,
    pub kind: Kind,
    pub address: IpAddr,
    /// `None` if it has closed.
    pub awaiting: Option<Awaiting>,
    /// How long the connection has waited, or how long ago it closed.
    pub seconds: u64,
    /// Set only for a connection with no name. A player's is in their [`Activity`].
    pub trouble: Option<Trouble>,
}

/// One server's answer to `dicehall admin players`.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Report {
    pub connections: Vec<ConnectionReport>,
    /// Activity that the server has not stored yet, by name.
    pub unsaved: Vec<(String, Kind, Activity)>,
    /// The teacher's page of this server can be opened under this origin, if under any.
    pub admin_origin: Option<String>,
}

/// How an author's last run on the code page failed. Only the admin is shown it.
pub struct CodeFault {
    pub unix_time: u64,
    /// The page sent these, so they may be anything but control characters.
    pub words: String,
}

/// A stored player, for the admin's overview.
pub struct Attendance {
    pub name: Name,
    pub is_listed: bool,
    /// In the present season, by kind.
    pub rounds: [u64; 2],
    pub activity: [Activity; 2],
    pub code_fault: Option<CodeFault>,
}

impl Attendance {
    pub fn new(name: Name) -> Self {
        Self {
            name,
            is_listed: false,
            rounds: [0; 2],
            activity: Default::default(),
            code_fault: None,
        }
    }
}
