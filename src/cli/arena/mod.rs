//! `dicehall arena`: runs some bots, and has each play every other.

mod argument;
mod output;
mod processes;
mod standings;
mod supervisor;
mod trouble;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use futures::future::join_all;
use tokio::task::{JoinHandle, spawn_blocking};
use tokio::time::{Instant, interval};
use tokio_util::sync::CancellationToken;

use super::common::{Failure, block_on, progress, stop_signal};
use super::odds::Format;
use super::output::Output;
use crate::engine::{GameId, Position};
use crate::hall::LiveArena;
use crate::limits::ARENA_PATIENCE;
use crate::net::server::ArenaServer;
use crate::protocol::command::duel_choices;
use crate::text::{counted, grouped};
use argument::{Argument, Player};
use output::Log;
use processes::Processes;
use standings::Standings;
use supervisor::{Runs, Supervisor};

const LOOK_GAP: Duration = Duration::from_millis(50);

#[derive(Args)]
pub struct Flags {
    #[arg(value_parser = duel, help = duel_choices())]
    game: Position,
    /// Files, commands in quotes and house bots such as @shark, or one folder of files
    #[arg(required = true, value_name = "BOT")]
    bots: Vec<OsString>,
    /// End when every pair has played this many matches
    #[arg(long, env = "DICEHALL_MATCHES", default_value_t = 1000, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    matches: u32,
    /// End after this long in any case
    #[arg(long, env = "DICEHALL_SECONDS", default_value_t = 120, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    seconds: u32,
    /// Keep each bot's output in this folder
    #[arg(long, env = "DICEHALL_LOGS", value_name = "DIR")]
    logs: Option<PathBuf>,
    /// Put this before each bot's command, for a sandbox. Without one, bots have your own rights
    #[arg(long, env = "DICEHALL_WRAP", value_name = "COMMAND")]
    wrap: Option<String>,
    #[arg(long, env = "DICEHALL_FORMAT", default_value = "table")]
    format: Format,
    #[command(flatten)]
    output: Output,
}

fn duel(word: &str) -> Result<Position, String> {
    let start = GameId::parse(word).and_then(GameId::first_position);
    start.ok_or_else(|| format!("choose {}", duel_choices()))
}

pub fn run(flags: &Flags, db: &str) -> Result<(), Failure> {
    let arguments = Argument::all(&flags.bots, flags.game.game(), flags.wrap.as_deref())?;
    // Each bot takes a port, a connection, two pipes and a log.
    let _ = rlimit::increase_nofile_limit(u64::MAX);
    let (mut destination, mut bytes) = (flags.output.open()?, Vec::new());
    block_on(play(flags, db, &arguments))?.write(flags.format, flags.matches, &mut bytes)?;
    destination.fill(&bytes[..])
}

async fn play(flags: &Flags, db: &str, arguments: &[Argument]) -> Result<Standings, Failure> {
    let (interrupt, hang_up) = (stop_signal()?, processes::hang_up()?);
    let entries: Vec<_> = arguments.iter().map(Argument::entry).collect();
    let server = ArenaServer::open(db, flags.game, &entries, flags.matches.into()).await?;
    let (processes, stop) = (Processes::new(), CancellationToken::new());
    let mut supervisors = Vec::new();
    for (argument, door) in arguments.iter().zip(&server.doors) {
        let (Player::Program(command), Some(door)) = (&argument.player, door) else { continue };
        supervisors.push(Supervisor {
            command,
            door,
            arena: &server.arena,
            processes: &processes,
            stop: &stop,
            // The programs all start at once.
            start_patience: ARENA_PATIENCE + Duration::from_secs(arguments.len() as u64),
            log: Log::open(flags.logs.as_deref(), &door.entrant.name)?,
        });
    }
    if flags.wrap.is_none() && !supervisors.is_empty() {
        eprintln!("The bots run with your own rights. To keep them from your files, see --wrap.");
    }
    let began = Instant::now();
    let referee = async {
        let ending = tokio::select! {
            ending = watch(&server.arena, &processes, flags.seconds) => ending,
            () = interrupt => "Stopped",
            () = hang_up => "Stopped",
        };
        // The results are taken first, since ending a program would forfeit its match.
        let arena = server.arena.with(|it| it.clone());
        server.end_matches();
        stop.cancel();
        (ending, arena)
    };
    let ((ending, arena), runs) =
        tokio::join!(referee, join_all(supervisors.into_iter().map(Supervisor::run)));
    processes.end_all_strays();
    let mut runs = runs.into_iter();
    let mut conduct = Vec::new();
    for (number, door) in server.doors.iter().enumerate() {
        let runs = door.as_ref().and_then(|_| runs.next()).unwrap_or_else(Runs::default);
        let visits = door.as_ref().map(|it| it.entrant.visits.lock().clone()).unwrap_or_default();
        let name = door.as_ref().map(|it| it.entrant.name.to_string());
        conduct.push(standings::Conduct {
            argument: arguments[number].typed.clone(),
            name: name.unwrap_or_else(|| arguments[number].typed.to_lowercase()),
            crashes: runs.crashes,
            trouble: trouble::words(arena.bot(number), &runs, &visits, flags.game.game()),
        });
    }
    server.close().await?;
    let standings = Standings::new(arena, conduct);
    let (matches, seconds) =
        (grouped(standings.matches()), began.elapsed().as_secs_f64().ceil() as u64);
    let _ =
        writeln!(io::stderr(), "{ending}: {matches} matches in {}.", counted(seconds, "second"));
    Ok(standings)
}

/// Shows the progress until the end, and says what that was.
async fn watch(arena: &LiveArena, processes: &Processes, seconds: u32) -> &'static str {
    const STEPS: f64 = 1000.0;
    let (bar, began, mut looks) =
        (progress("Playing", STEPS as u64), Instant::now(), interval(LOOK_GAP));
    let mut drawing = None;
    loop {
        looks.tick().await;
        processes.end_strays();
        let [played, all] = arena.with(|it| it.progress());
        let time_used = began.elapsed().as_secs_f64() / f64::from(seconds);
        if played == all {
            return "Finished";
        } else if time_used >= 1.0 {
            return "Time is up";
        }
        // A terminal that is paused must not stop this thread, on which the bots' clocks run.
        if drawing.as_ref().is_none_or(JoinHandle::is_finished) {
            let bar = bar.clone();
            drawing = Some(spawn_blocking(move || {
                bar.set_message(format!("{} of {} matches", grouped(played), grouped(all)));
                bar.set_position((STEPS * time_used.max(played as f64 / all as f64)) as u64);
            }));
        }
    }
}
