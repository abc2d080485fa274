//! `dicehall arena`: runs some bots, and has each play every other.

mod argument;
pub mod confine;
mod language;
mod launch;
mod output;
mod processes;
mod program;
mod standings;
mod supervisor;
mod trouble;

use std::collections::HashMap;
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
use crate::net::server::{ArenaServer, Door};
use crate::protocol::command::duel_choices;
use crate::text::{counted, grouped};
use argument::{Argument, Player, words_of};
use launch::{Launch, Launcher, Rights};
use output::Log;
use processes::Processes;
use standings::{Conduct, Standings};
use supervisor::Supervisor;
use trouble::Evidence;

const LOOK_GAP: Duration = Duration::from_millis(50);

#[derive(Args)]
pub struct Flags {
    #[arg(value_parser = duel, help = duel_choices())]
    game: Position,
    /// Files, folders, commands in quotes and house bots such as @shark, or one folder of bots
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
    /// Let a bot take this long from its start to its first request for a match
    #[arg(long, env = "DICEHALL_START_SECONDS", default_value_t = 60, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    start_seconds: u32,
    /// Keep each bot's output in this folder
    #[arg(long, env = "DICEHALL_LOGS", value_name = "DIR")]
    logs: Option<PathBuf>,
    /// Do not confine the bots: they get all your rights, so use it only for your own files
    #[arg(long)]
    trust: bool,
    /// Put this before each bot's command, as a sandbox in place of the arena's own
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
    let wrap = flags.wrap.as_deref().unwrap_or_default();
    let wrap = words_of(wrap).ok_or("a quote in --wrap is not closed")?;
    let arguments = Argument::all(&flags.bots, flags.game.game(), !wrap.is_empty())?;
    let mut launcher = Launcher::new(match (wrap.is_empty(), flags.trust) {
        (false, _) => Rights::Wrapped(wrap),
        (true, true) => Rights::Trusted,
        (true, false) => Rights::by_default(&arguments)?,
    });
    let prepare = |argument: &Argument| match &argument.player {
        Player::House(_) => None,
        Player::Program(Err(why)) => Some(Err(why.clone())),
        Player::Program(Ok(program)) => Some(launcher.prepare(program)),
    };
    let launches: Vec<_> = arguments.iter().map(prepare).collect();
    // Each bot takes a port, a connection, three pipes and a log.
    let _ = rlimit::increase_nofile_limit(u64::MAX);
    let (mut destination, mut bytes) = (flags.output.open()?, Vec::new());
    let standings = block_on(play(flags, db, &arguments, &launches))?;
    standings.write(flags.format, flags.matches, &mut bytes)?;
    destination.fill(&bytes[..])
}

/// `launches` has an entry for each argument that is not the house's.
async fn play(
    flags: &Flags,
    db: &str,
    arguments: &[Argument],
    launches: &[Option<Result<Launch, String>>],
) -> Result<Standings, Failure> {
    let (interrupt, hang_up) = (stop_signal()?, processes::hang_up()?);
    let entries: Vec<_> = arguments.iter().map(Argument::entry).collect();
    let server = ArenaServer::open(db, flags.game, &entries, flags.matches.into()).await?;
    let (processes, stop) = (Processes::new(), CancellationToken::new());
    let mut supervisors = Vec::new();
    for (launch, door) in launches.iter().zip(&server.doors) {
        let (Some(launch), Some(door)) = (launch, door) else { continue };
        supervisors.push(Supervisor {
            launch,
            door,
            arena: &server.arena,
            processes: &processes,
            stop: &stop,
            start_patience: Duration::from_secs(flags.start_seconds.into()),
            log: Log::open(flags.logs.as_deref(), &door.entrant.name)?,
        });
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
    let runs: HashMap<_, _> =
        server.doors.iter().flatten().map(|door| door.entrant.number).zip(runs).collect();
    let standings = Standings::new(arena, |placing, bot| {
        let (argument, door) = (&arguments[placing.number], &server.doors[placing.number]);
        let typed = argument.typed.clone();
        let Some(Door { entrant, .. }) = door else {
            return Conduct { name: typed.to_lowercase(), argument: typed, trouble: String::new() };
        };
        let (runs, visits) = (&runs[&placing.number], &entrant.visits.lock());
        let (game, program) = (flags.game.game(), argument.program());
        let trouble = Evidence { game, program, bot, placing, runs, visits }.trouble();
        Conduct { argument: typed, name: entrant.name.to_string(), trouble }
    });
    server.close().await?;
    let (matches, seconds) =
        (grouped(standings.matches()), began.elapsed().as_secs_f64().ceil() as u64);
    let mut summary = format!("{ending}: {matches} matches in {}.", counted(seconds, "second"));
    if let unscored @ 1.. = standings.unscored() {
        summary +=
            &format!(" No score for {unscored} of {} bots; see their trouble.", arguments.len());
    }
    let _ = writeln!(io::stderr(), "{summary}");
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
        processes.take_census();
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
