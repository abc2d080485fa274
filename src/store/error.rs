//! Why the store failed.

pub type Result<T> = std::result::Result<T, StoreError>;

/// Says what is wrong and, where that is known, what to do.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct StoreError(String);

impl StoreError {
    pub(super) fn new(words: impl Into<String>) -> Self {
        Self(words.into())
    }

    pub(super) fn damaged(cause: impl std::fmt::Display) -> Self {
        Self(format!("it is damaged ({cause}); restore a backup, or choose another file"))
    }

    pub(super) fn older_server_is_running() -> Self {
        Self::new(
            "an older server is using it, and would not notice the change; stop every such \
             server first, or until then use the dicehall that they run",
        )
    }
}
