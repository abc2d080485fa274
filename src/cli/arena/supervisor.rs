//! Keeps one program running: starts it again when it quits, and ends it when it hangs.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::pin::pin;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use futures::FutureExt;
use futures::future::{join, maybe_done, pending};
use tokio::process::Command;
use tokio::time::{Instant, sleep, sleep_until, timeout};
use tokio_util::sync::CancellationToken;

use super::output::Log;
use super::processes::Processes;
use crate::cli::common::setting_variables;
use crate::hall::LiveArena;
use crate::limits::{ARENA_PATIENCE, ARENA_RESTART_GAP, ARENA_STRIKES};
use crate::net::server::Door;
use crate::play::arena::{Bot, COSTLY_FAILURE};
use crate::text::plain;

const HOST: &str = "127.0.0.1";
const LOOK_GAP: Duration = Duration::from_millis(200);
/// For a process's last output, and for one that lost on time to show that it was only slow.
const LAST_CHANCE: Duration = Duration::from_secs(1);

pub struct Supervisor<'a> {
    pub command: &'a Result<Vec<OsString>, String>,
    pub door: &'a Door,
    pub arena: &'a LiveArena,
    pub processes: &'a Processes,
    pub stop: &'a CancellationToken,
    pub start_patience: Duration,
    pub log: Log,
}

/// How a program's processes ended.
#[derive(Debug, Default)]
pub struct Runs {
    pub cannot_start: Option<String>,
    pub crashes: u64,
    /// Of the last crash, or else of the last process that ended with no match.
    pub cause: Option<String>,
    /// Times that it was ended for asking for no match.
    pub hangs: u64,
    pub has_left_processes: bool,
    pub has_printed_much: bool,
}

enum Ending {
    Exit(Option<ExitStatus>),
    Hang,
    Stop,
}

impl Supervisor<'_> {
    pub async fn run(self) -> Runs {
        let mut runs = Runs::default();
        while !self.stop.is_cancelled() && !self.bot().is_out {
            let (began, before) = (Instant::now(), self.bot());
            let strikes = match self.run_once(&mut runs, &before).await {
                Ok(strikes) => strikes,
                Err(words) => {
                    runs.cannot_start = Some(words);
                    ARENA_STRIKES
                }
            };
            self.arena.with(|it| it.strike(self.door.entrant.number, strikes));
            sleep_until(began + ARENA_RESTART_GAP).await;
        }
        Runs { has_printed_much: self.log.is_full(), ..runs }
    }

    fn bot(&self) -> Bot {
        self.arena.with(|it| it.bot(self.door.entrant.number).clone())
    }

    /// Gives the strikes that this start has earned, besides those of its matches.
    async fn run_once(&self, runs: &mut Runs, before: &Bot) -> Result<u32, String> {
        let words = self.command.as_ref()?;
        let (mut command, port) = (Command::new(&words[0]), self.door.port.to_string());
        for name in setting_variables() {
            command.env_remove(name);
        }
        command.args(&words[1..]).args([HOST, &port]);
        command.env("DICEHALL_HOST", HOST).env("DICEHALL_PORT", &port);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (mut child, id) = self.processes.start(&mut command).map_err(|error| {
            let program = plain(&words[0].to_string_lossy());
            match error.kind() {
                ErrorKind::NotFound => format!("It needs {program}, which was not found."),
                _ => format!(
                    "It cannot be run: {error}. Give a .py, .js, .java or .sh file, or a compiled program."
                ),
            }
        })?;
        let pipes = (
            self.log.follow(child.stdout.take(), false),
            self.log.follow(child.stderr.take(), true),
        );
        let mut output = pin!(maybe_done(join(pipes.0, pipes.1)));
        let ending = tokio::select! {
            biased;
            () = self.stop.cancelled() => Ending::Stop,
            status = child.wait() => Ending::Exit(status.ok()),
            () = self.hang(before) => Ending::Hang,
            ending = output.as_mut().then(|()| pending()) => ending,
        };
        runs.has_left_processes |= self.processes.end(child, id).await;
        let _ = timeout(LAST_CHANCE, &mut output).await;
        let (cause, after) = (self.log.take_cause(), self.bot());
        let (has_asked, has_begun) = (after.requests > before.requests, after.begun > before.begun);
        match ending {
            Ending::Exit(Some(status)) if !status.success() => {
                runs.crashes += 1;
                runs.cause = cause.or_else(|| Some(format!("It ended with {status}.")));
            }
            Ending::Hang if after.timed_out_at.is_none() => runs.hangs += 1,
            _ if !has_begun && runs.crashes == 0 => runs.cause = cause,
            _ => {}
        }
        Ok(match ending {
            Ending::Stop => 0,
            _ if has_begun => 0,
            Ending::Hang if !after.has_played => ARENA_STRIKES,
            _ if has_asked => 1,
            _ => COSTLY_FAILURE,
        })
    }

    /// Completes when the process has gone too long without asking for a match.
    async fn hang(&self, before: &Bot) {
        let (mut seen_at, mut requests) = (Instant::now(), before.requests);
        loop {
            sleep(LOOK_GAP).await;
            let bot = self.bot();
            if bot.requests > requests
                || self.arena.with(|it| it.is_present(self.door.entrant.number))
            {
                (seen_at, requests) = (Instant::now(), bot.requests);
            }
            let patience = match bot.timed_out_at {
                _ if requests == before.requests => self.start_patience,
                Some(_) => LAST_CHANCE,
                None => ARENA_PATIENCE,
            };
            if seen_at.elapsed() > patience {
                return;
            }
        }
    }
}
