//! Keeps one program running: starts it again when it quits, and ends it when it hangs.

use std::io::ErrorKind;
use std::pin::pin;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use futures::FutureExt;
use futures::future::{join, maybe_done, pending};
use tokio::time::{Instant, sleep, sleep_until, timeout};
use tokio_util::sync::CancellationToken;

use super::launch::{Launch, missing};
use super::output::Log;
use super::processes::Processes;
use crate::hall::LiveArena;
use crate::limits::{ARENA_MEMORY_BYTES, ARENA_PATIENCE, ARENA_RESTART_GAP, ARENA_STRIKES};
use crate::net::server::Door;
use crate::play::arena::{Bot, COSTLY_FAILURE};

const LOOK_GAP: Duration = Duration::from_millis(100);
/// For a process's last output, and for one that lost on time to show that it was only slow.
const LAST_CHANCE: Duration = Duration::from_secs(1);

pub struct Supervisor<'a> {
    pub launch: &'a Result<Launch, String>,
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
    pub is_confined: bool,
    pub starts: u64,
    /// Of the last crash, or else of the last process that ended with no match.
    pub cause: Option<String>,
    /// Times that it was ended for asking for no match.
    pub hangs: u64,
    /// The limit on its start, if it was ended for passing that.
    pub late_start: Option<Duration>,
    /// The arena ended before its last process had asked for a match.
    pub was_still_starting: bool,
    pub has_left_processes: bool,
    pub has_printed_much: bool,
}

enum Ending {
    Exit(Option<ExitStatus>),
    Hang,
    LateStart,
    TooLarge,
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
        let launch = self.launch.as_ref()?;
        (runs.is_confined, runs.starts) = (launch.is_confined(), runs.starts + 1);
        let mut command = launch.command(self.door.port);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let started = self.processes.start(&mut command, launch.is_confined());
        let mut group = started.map_err(|error| match error.kind() {
            ErrorKind::NotFound => missing(command.as_std().get_program()),
            _ => format!("It cannot be run: {error}."),
        })?;
        let pipes = (
            self.log.follow(group.bot.stdout.take(), false),
            self.log.follow(group.bot.stderr.take(), true),
        );
        let mut output = pin!(maybe_done(join(pipes.0, pipes.1)));
        let ending = tokio::select! {
            biased;
            () = self.stop.cancelled() => Ending::Stop,
            status = group.bot.wait() => Ending::Exit(status.ok()),
            ending = self.hang(before) => ending,
            () = self.outgrow(group.id), if launch.is_confined() => Ending::TooLarge,
            ending = output.as_mut().then(|()| pending()) => ending,
        };
        runs.has_left_processes |= self.processes.end(group).await;
        let _ = timeout(LAST_CHANCE, &mut output).await;
        let (cause, after) = (self.log.take_cause(), self.bot());
        let (has_asked, has_begun) = (after.requests > before.requests, after.begun > before.begun);
        let mut crash = |cause| {
            self.arena.with(|it| it.count_crash(self.door.entrant.number));
            runs.cause = Some(cause);
        };
        match ending {
            Ending::Exit(Some(status)) if !status.success() => {
                crash(cause.unwrap_or_else(|| format!("It ended with {status}.")));
            }
            Ending::TooLarge => {
                let most = ARENA_MEMORY_BYTES >> 20;
                crash(format!("It held more than {most} MiB of memory, and was ended."));
            }
            Ending::Hang if after.timed_out_at.is_none() => runs.hangs += 1,
            Ending::LateStart => runs.late_start = Some(self.start_patience),
            Ending::Stop if after.requests == 0 && after.crashes == 0 => {
                runs.was_still_starting = true
            }
            _ if !has_begun && after.crashes == 0 => runs.cause = cause,
            _ => {}
        }
        Ok(match ending {
            Ending::Stop => 0,
            Ending::TooLarge => COSTLY_FAILURE,
            _ if has_begun => 0,
            Ending::Hang | Ending::LateStart if !after.has_played => ARENA_STRIKES,
            _ if has_asked => 1,
            _ => COSTLY_FAILURE,
        })
    }

    /// Completes when the group holds more memory than a confined bot may.
    async fn outgrow(&self, group: u32) {
        while self.processes.memory_of(group) <= ARENA_MEMORY_BYTES {
            sleep(LOOK_GAP).await;
        }
    }

    /// Completes when the process has gone too long without asking for a match.
    async fn hang(&self, before: &Bot) -> Ending {
        let (mut seen_at, mut requests) = (Instant::now(), before.requests);
        loop {
            sleep(LOOK_GAP).await;
            let bot = self.bot();
            if bot.requests > requests
                || self.arena.with(|it| it.is_present(self.door.entrant.number))
            {
                (seen_at, requests) = (Instant::now(), bot.requests);
            }
            let (patience, ending) = match bot.timed_out_at {
                _ if requests == before.requests => (self.start_patience, Ending::LateStart),
                Some(_) => (LAST_CHANCE, Ending::Hang),
                None => (ARENA_PATIENCE, Ending::Hang),
            };
            if seen_at.elapsed() > patience {
                return ending;
            }
        }
    }
}
