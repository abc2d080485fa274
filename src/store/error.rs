//! Why the store failed.

pub type Result<T> = std::result::Result<T, StoreError>;

/// Says what is wrong and, where that is known, what to do.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{words}")]
pub struct StoreError {
    words: String,
    needs_restart: bool,
}

impl StoreError {
    pub(super) fn new(words: impl Into<String>) -> Self {
        Self { words: words.into(), needs_restart: false }
    }

    pub(super) fn until_restart(words: String) -> Self {
        Self { words, needs_restart: true }
    }

    /// Whether no retry by this process can succeed.
    pub fn needs_restart(&self) -> bool {
        self.needs_restart
    }

    pub(super) fn damaged(cause: impl std::fmt::Display) -> Self {
        Self::new(format!("it is damaged ({cause}); restore a backup, or choose another file"))
    }

    pub(super) fn older_server_is_running() -> Self {
        Self::new(
            "an older server is using it, and would not notice the change; stop every such \
             server first, or until then use the dicehall that they run",
        )
    }
}
