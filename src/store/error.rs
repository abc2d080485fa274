//! Why the store failed.

pub type Result<T> = std::result::Result<T, StoreError>;

/// Says what is wrong and, where that is known, what to do.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{words}")]
pub struct StoreError {
    words: String,
    kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Other,
    Damage,
    UntilRestart,
    SetBack,
}

impl StoreError {
    pub(super) fn new(words: impl Into<String>) -> Self {
        Self { words: words.into(), kind: Kind::Other }
    }

    pub(super) fn until_restart(words: String) -> Self {
        Self { words, kind: Kind::UntilRestart }
    }

    /// Whether no retry by this process can succeed.
    pub fn needs_restart(&self) -> bool {
        self.kind == Kind::UntilRestart
    }

    pub(super) fn set_back() -> Self {
        let words = "the database has gone back to an earlier state; start the server again";
        Self { words: words.into(), kind: Kind::SetBack }
    }

    /// Whether memory is ahead of the database, so that a further write would harm it.
    pub fn is_set_back(&self) -> bool {
        self.kind == Kind::SetBack
    }

    pub(super) fn damaged(cause: impl std::fmt::Display) -> Self {
        let words = format!("it is damaged ({cause}); restore a backup, or choose another file");
        Self { words, kind: Kind::Damage }
    }

    /// Whether the database answered, but with something that makes no sense.
    pub fn is_damage(&self) -> bool {
        self.kind == Kind::Damage
    }

    pub(super) fn older_server_is_running() -> Self {
        Self::new(
            "an older server is using it, and would not notice the change; stop every such \
             server first, or until then use the dicehall that they run",
        )
    }
}
