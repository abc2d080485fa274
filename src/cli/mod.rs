//! The command line: flags, and the wiring behind each command.

mod admin;
mod arena;
mod bench;
mod class_code;
mod common;
mod copy;
mod export;
#[cfg(feature = "internals")]
pub mod load;
#[cfg(not(feature = "internals"))]
mod load;
mod log;
mod odds;
mod output;
mod players;
mod roster;
mod serve;

use std::io;
use std::process::ExitCode;

use clap::parser::ValueSource;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::net::server::Config;
use crate::store::Location;
use common::{Failure, block_on, progress, read_file};

const EXAMPLES: &str = "\
Examples:
  dicehall                               serve this machine
  dicehall --public                      let the whole network join
  dicehall admin link                    get into the teacher's page
  dicehall admin roster class.csv        give a class its names and secrets
  dicehall admin players                 see who is stuck
  dicehall admin rename rudeword Sam     works while the server runs
  dicehall export --gradebook            a row for each student
  dicehall arena liar handed-in          rank a folder of bots
  dicehall odds twentyone                the best way to play";

/// A multiplayer dice server for people and bots, with a live leaderboard.
#[derive(Parser)]
#[command(name = "dicehall", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// A SQLite file, a postgres:// URL, or :memory: to keep nothing
    #[arg(long, global = true, env = "DICEHALL_DB", hide_env_values = true)]
    #[arg(default_value_t = Config::default().db)]
    db: String,
    #[command(flatten)]
    serve: serve::Flags,
}

#[derive(Subcommand)]
enum Command {
    /// Run the server (the default)
    Serve(Box<serve::Flags>),
    /// Manage names, bans and seasons, with the server running or stopped
    #[command(subcommand)]
    Admin(admin::Action),
    /// Print every record, for a spreadsheet
    Export(Box<export::Flags>),
    /// Write a consistent copy of the database to a new file
    Backup {
        /// Where to write it; --db FILE serves it
        file: std::path::PathBuf,
    },
    /// Copy a whole hall into an empty database, as from SQLite to PostgreSQL
    Copy {
        /// A SQLite file or a postgres:// URL
        #[arg(long, env = "DICEHALL_FROM", hide_env_values = true, value_name = "DB")]
        from: String,
        /// The same, and new or empty
        #[arg(long, env = "DICEHALL_TO", hide_env_values = true, value_name = "DB")]
        to: String,
    },
    /// Run some bots, have each play every other, and rank them
    Arena(arena::Flags),
    /// Confine this process and become a bot, as the arena asks
    #[command(hide = true)]
    Confine(arena::confine::Flags),
    /// Print the best way to play a game
    Odds(odds::Flags),
    /// Measure how many rounds a second a server plays and stores
    Bench(bench::Flags),
    /// Print a script that completes commands in a shell
    Completions {
        shell: clap_complete::Shell,
        #[command(flatten)]
        output: output::Output,
    },
    /// Write a man page for each command into a folder
    Man { folder: std::path::PathBuf },
}

/// Runs the `dicehall` command with this process's arguments.
pub fn main() -> ExitCode {
    match run(parse()) {
        Ok(()) => ExitCode::SUCCESS,
        // As with `| head`: the reader has all that it wants.
        Err(failure) if is_closed_pipe(&failure) => ExitCode::SUCCESS,
        Err(failure) => {
            eprintln!("dicehall: {failure}");
            keep_window_open();
            ExitCode::FAILURE
        }
    }
}

/// Windows closes the console of a program that was double-clicked as soon as it ends.
fn keep_window_open() {
    if cfg!(windows) && common::may_be_double_clicked() {
        eprintln!("Press Enter to close.");
        let _ = io::stdin().read_line(&mut String::new());
    }
}

/// Parses the arguments, and refuses a flag of `serve` before a command, where it would be ignored.
fn parse() -> Cli {
    let mut command = Cli::command();
    let matches = command.get_matches_mut();
    let is_typed =
        |id: &str| id != "db" && matches.value_source(id) == Some(ValueSource::CommandLine);
    let typed = command
        .get_arguments()
        .filter(|flag| flag.get_env().is_some())
        .find(|flag| is_typed(flag.get_id().as_str()));
    if let Some(flag) =
        typed.and_then(clap::Arg::get_long).filter(|_| matches.subcommand().is_some())
    {
        let words = format!("--{flag} belongs after 'serve'");
        command.error(clap::error::ErrorKind::ArgumentConflict, words).exit();
    }
    let mut cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    // The usual database is a class's or a server's, and an arena must not land in it unasked.
    if matches!(cli.command, Some(Command::Arena(_)))
        && matches.value_source("db") != Some(ValueSource::CommandLine)
    {
        cli.db = ":memory:".to_owned();
    }
    cli
}

fn run(Cli { command, db, serve }: Cli) -> Result<(), Failure> {
    let location = Location::from(db.as_str());
    match command.unwrap_or(Command::Serve(Box::new(serve))) {
        Command::Serve(flags) => serve::run(&flags, db),
        Command::Admin(action) => admin::run(action, &location),
        Command::Export(flags) => export::run(&flags, &location),
        Command::Backup { file } => copy::backup(&location, &file),
        Command::Copy { from, to } => copy::run(&from.as_str().into(), &to.as_str().into()),
        Command::Arena(flags) => arena::run(&flags, &db),
        Command::Confine(flags) => arena::confine::become_bot(&flags),
        Command::Odds(flags) => odds::run(flags),
        Command::Bench(flags) => bench::run(flags),
        Command::Completions { shell, output } => output.print(|out| {
            clap_complete::generate(shell, &mut Cli::command(), "dicehall", out);
            Ok(())
        }),
        Command::Man { folder } => {
            let command = Cli::command().disable_help_subcommand(true);
            std::fs::create_dir_all(&folder)
                .and_then(|()| clap_mangen::generate_to(command, &folder))
                .map_err(|error| format!("cannot write to {}: {error}", folder.display()).into())
        }
    }
}

fn is_closed_pipe(failure: &Failure) -> bool {
    failure
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
