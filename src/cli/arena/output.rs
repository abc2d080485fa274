//! What a bot prints: its log, and the line that says why it crashed.

use std::cell::{Cell, RefCell};
use std::fs::File;
use std::io::Write;
use std::path::Path;

use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::time::sleep;

use crate::cli::common::Failure;
use crate::limits::{ARENA_CAUSE_CHARS, ARENA_ERROR_BYTES, ARENA_LOG_BYTES, ARENA_READ};
use crate::player::Name;
use crate::text::plain;

/// All of one bot's starts write to the same.
pub struct Log {
    file: Option<File>,
    printed: Cell<usize>,
    /// The end of the present process's standard error.
    errors: RefCell<Vec<u8>>,
}

impl Log {
    pub fn open(folder: Option<&Path>, name: &Name) -> Result<Self, Failure> {
        let create = |folder: &Path| {
            std::fs::create_dir_all(folder)
                .and_then(|()| File::create(folder.join(format!("{name}.log"))))
                .map_err(|it| {
                    format!("cannot write in {}: {it}; give another --logs", folder.display())
                })
        };
        Ok(Self {
            file: folder.map(create).transpose()?,
            printed: Cell::new(0),
            errors: RefCell::default(),
        })
    }

    /// Reads until the pipe closes.
    pub async fn follow(&self, pipe: Option<impl AsyncRead + Unpin>, is_errors: bool) {
        let Some(mut pipe) = pipe else { return };
        let mut bytes = Vec::with_capacity(ARENA_READ.0);
        while pipe.read_buf(&mut bytes).await.is_ok_and(|count| count > 0) {
            if is_errors {
                let errors = &mut *self.errors.borrow_mut();
                errors.extend(&bytes);
                errors.drain(..errors.len().saturating_sub(ARENA_ERROR_BYTES));
            }
            let before = self.printed.replace(self.printed.get().saturating_add(bytes.len()));
            if let Some(room) = ARENA_LOG_BYTES.checked_sub(before) {
                self.write(&bytes[..room.min(bytes.len())]);
                if self.is_full() {
                    self.write(b"\n[The log is full, and the rest is left out.]\n");
                }
            }
            bytes.clear();
            sleep(ARENA_READ.1).await;
        }
    }

    pub fn is_full(&self) -> bool {
        self.printed.get() > ARENA_LOG_BYTES
    }

    /// The line of the present process's errors that says most. Runtimes print more after it, such
    /// as an indented stack or their version.
    pub fn take_cause(&self) -> Option<String> {
        let errors = self.errors.take();
        let errors = String::from_utf8_lossy(&errors);
        let names_an_error = |line: &&str| {
            let lower = line.to_lowercase();
            // Java's compiler and Node follow an error with lines that only say that there was one.
            let is_summary = line.starts_with(char::is_numeric)
                || lower.ends_with("compilation failed")
                || lower.starts_with("emitted ");
            !line.starts_with(char::is_whitespace)
                && !is_summary
                && (lower.contains("error") || lower.contains("exception"))
        };
        let says_nothing =
            |line: &str| line.trim().is_empty() || line.starts_with("Picked up JAVA");
        let mut lines = errors.lines().filter(|line| !says_nothing(line));
        let line = lines.clone().rfind(names_an_error).or_else(|| lines.next_back())?;
        Some(plain(line).trim().chars().take(ARENA_CAUSE_CHARS).collect())
    }

    fn write(&self, bytes: &[u8]) {
        let Some(mut file) = self.file.as_ref() else { return };
        let lines: Vec<_> = String::from_utf8_lossy(bytes).split('\n').map(plain).collect();
        // A full disk is no reason to spoil the standings.
        let _ = file.write_all(lines.join("\n").as_bytes());
    }
}
