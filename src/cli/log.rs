//! The server's log. A thread of its own writes it, so that a paused terminal holds up no player.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};

use clap::ValueEnum;
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

use crate::limits::{LOG_CATCH_UP, WAITING_LOG_LINES};

#[derive(Clone, Copy, ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}

#[derive(Clone)]
pub struct Log {
    queue: SyncSender<Entry>,
    /// The lines that found the queue full, and have not been owned up to yet.
    dropped: Arc<AtomicU64>,
}

enum Entry {
    Line(Vec<u8>),
    /// Is dropped once all before it is written.
    Mark(#[expect(dead_code, reason = "dropping it is the signal")] Sender<()>),
}

impl Log {
    pub fn start(format: LogFormat) -> Self {
        let (queue, entries) = mpsc::sync_channel(WAITING_LOG_LINES);
        let log = Self { queue, dropped: Arc::default() };
        let dropped = log.dropped.clone();
        std::thread::spawn(move || write_out(&entries, &dropped));

        let filter = std::env::var("RUST_LOG").ok().filter(|it| !it.is_empty());
        let filter = filter.and_then(|it| it.parse().ok());
        let filter = filter.unwrap_or_else(|| Targets::new().with_default(LevelFilter::INFO));
        let lines = tracing_subscriber::fmt::layer().with_writer(Arc::new(log.clone()));
        let lines = lines.log_internal_errors(false);
        let has_color = io::stderr().is_terminal()
            && wants_color(cfg!(windows), |name| std::env::var(name).ok());
        let lines = match format {
            LogFormat::Text => lines.with_ansi(has_color).with_target(false).boxed(),
            LogFormat::Json => lines.json().boxed(),
        };
        tracing_subscriber::registry().with(lines).with(filter).init();
        std::panic::set_hook(Box::new(|panic| tracing::error!(%panic, "a task panicked")));
        log
    }

    /// Waits a moment for the lines so far to be written.
    pub fn catch_up(&self) {
        let (mark, passed) = mpsc::channel();
        let _ = self.queue.try_send(Entry::Mark(mark));
        let _ = passed.recv_timeout(LOG_CATCH_UP);
    }
}

/// Each write is one whole line.
impl Write for &Log {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        if self.queue.try_send(Entry::Line(line.to_vec())).is_err() {
            self.dropped.fetch_add(1, Relaxed);
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn write_out(entries: &Receiver<Entry>, dropped: &AtomicU64) {
    while let Ok(first) = entries.recv() {
        for entry in [first].into_iter().chain(entries.try_iter()) {
            if let Entry::Line(line) = entry {
                let _ = io::stderr().write_all(&line);
            }
        }
        // The queue is empty now, so this line finds room.
        if let lines @ 1.. = dropped.swap(0, Relaxed) {
            tracing::warn!(lines, "the log was not being read, so lines were dropped");
        }
    }
}

/// Whether a terminal with these variables shows colour. The plain console of Windows sets none
/// of them, and would print the codes.
fn wants_color(is_windows: bool, variable: impl Fn(&str) -> Option<String>) -> bool {
    let is_set = |name| variable(name).is_some_and(|it| !it.is_empty());
    let is_able = !is_windows || is_set("WT_SESSION") || is_set("TERM");
    is_able && !is_set("NO_COLOR") && variable("TERM").is_none_or(|it| it != "dumb")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_log_has_color_only_where_that_is_shown_and_wanted() {
        for (name, value, on_unix, on_windows) in [
            ("NO_COLOR", "", true, false),
            ("NO_COLOR", "1", false, false),
            ("TERM", "dumb", false, false),
            ("TERM", "xterm", true, true),
            ("WT_SESSION", "7", true, true),
        ] {
            let variable = |asked: &str| (asked == name).then(|| value.to_owned());
            assert_eq!([false, true].map(|it| wants_color(it, variable)), [on_unix, on_windows]);
        }
    }
}
