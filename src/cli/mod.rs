//! The command line: flags, and the wiring behind each command.

mod bench;
mod odds;
mod serve;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use indicatif::{ProgressBar, ProgressStyle};

/// An error that is shown to the user as one line.
type Failure = Box<dyn std::error::Error + Send + Sync>;

/// A multiplayer dice server for people and bots, with a live leaderboard.
#[derive(Parser)]
#[command(name = "dicehall", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Flags,
}

#[derive(Subcommand)]
enum Command {
    /// Run the server (the default)
    Serve(serve::Flags),
    /// Print the best way to play a game
    Odds(odds::Flags),
    /// Measure how many rounds a second a server plays and stores
    Bench(bench::Flags),
}

/// Runs the `dicehall` command with this process's arguments.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let done = match cli.command.unwrap_or(Command::Serve(cli.serve)) {
        Command::Serve(flags) => serve::run(flags),
        Command::Odds(flags) => odds::run(flags),
        Command::Bench(flags) => bench::run(flags),
    };
    match done {
        Ok(()) => ExitCode::SUCCESS,
        // As with `| head`: the reader has all that it wants.
        Err(failure) if is_closed_pipe(&failure) => ExitCode::SUCCESS,
        Err(failure) => {
            eprintln!("dicehall: {failure}");
            ExitCode::FAILURE
        }
    }
}

fn is_closed_pipe(failure: &Failure) -> bool {
    failure
        .downcast_ref::<std::io::Error>()
        .is_some_and(|it| it.kind() == std::io::ErrorKind::BrokenPipe)
}

/// A bar on standard error, if that is a terminal. It clears itself when it is dropped.
fn progress(label: &'static str, steps: u64) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{msg} [{bar:40}] {percent}%").expect("a valid template");
    ProgressBar::new(steps).with_style(style.progress_chars("=> ")).with_message(label)
}

/// Runs `work` on this thread. Blocking work that is still stuck at its end is abandoned.
fn block_on<T>(work: impl Future<Output = Result<T, Failure>>) -> Result<T, Failure> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let result = runtime.block_on(work);
    runtime.shutdown_background();
    result
}
