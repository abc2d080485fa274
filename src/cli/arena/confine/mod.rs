//! Keeps a bot from the host's files and from its rivals.
//!
//! The arena starts each bot through the hidden command `dicehall confine`, which gives up its own
//! rights and then becomes the bot. So nothing has to run between a fork and an exec.

#[cfg_attr(
    not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))),
    path = "elsewhere.rs"
)]
mod linux;
mod reach;

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use clap::Args;
use tempfile::TempDir;
use tokio::process::Command;

use super::language::Installation;
use super::program::{Program, Shape};
use crate::cli::common::Failure;
use crate::limits::ARENA_MEMORY_BYTES;
pub use linux::{become_bot, shortfall};

/// What the arena tells the launcher.
#[derive(Args)]
pub struct Flags {
    #[arg(long)]
    port: u16,
    #[arg(long)]
    scratch: PathBuf,
    #[arg(long)]
    read: Vec<PathBuf>,
    #[arg(last = true, required = true)]
    words: Vec<OsString>,
}

/// What this machine cannot keep a bot from.
pub struct Shortfall {
    pub words: &'static str,
    /// It can keep a bot from nothing at all.
    pub is_total: bool,
}

/// What all the confined bots of an arena share.
pub struct Prison {
    launcher: PathBuf,
    /// The folder in which the arena runs may hold the class's secrets, so no bot may read it.
    present_folder: PathBuf,
    /// Each bot's own file or folder. No bot may read a folder around one.
    bots: Vec<PathBuf>,
}

/// One bot's part of the prison. Its scratch folder is deleted with it.
pub struct Cell {
    launcher: PathBuf,
    readable: Vec<PathBuf>,
    scratch: TempDir,
    starts_in_scratch: bool,
    search_path: OsString,
}

impl Prison {
    pub fn new(programs: &[&Program]) -> Result<Self, Failure> {
        let own = programs.iter().filter(|it| !matches!(it.shape, Shape::Command(_)));
        let bots = real_paths(own.flat_map(|program| program.paths()));
        Ok(Self {
            launcher: std::env::current_exe()?,
            present_folder: std::env::current_dir()?,
            bots,
        })
    }

    /// An error is the bot's trouble.
    pub fn cell(&self, program: &Program, installation: &Installation) -> Result<Cell, String> {
        let mut readable = real_paths(program.paths());
        if readable.iter().any(|own| self.would_expose(own)) {
            let why = "Its folder holds another bot, or is where you run the arena";
            return Err(format!("{why}. Give it a folder of its own, or give --trust."));
        }
        let needed = real_paths(&reach::needed_by(installation));
        readable.extend(needed.into_iter().filter(|path| !self.would_expose(path)));
        readable.sort();
        readable.dedup();
        let scratch = tempfile::Builder::new().prefix("dicehall-bot-").tempdir();
        Ok(Cell {
            launcher: self.launcher.clone(),
            readable,
            scratch: scratch.map_err(|error| format!("It got no scratch folder: {error}."))?,
            starts_in_scratch: matches!(program.shape, Shape::File(_)),
            search_path: reach::search_path(installation),
        })
    }

    fn would_expose(&self, folder: &Path) -> bool {
        self.present_folder.starts_with(folder)
            || self.bots.iter().any(|path| path != folder && path.starts_with(folder))
    }
}

impl Cell {
    /// The bot's arguments are still to be added.
    pub fn command(&self, port: u16, program: &OsStr) -> Command {
        let (mut command, scratch) = (Command::new(&self.launcher), self.scratch.path());
        command.args(["confine", "--port", &port.to_string(), "--scratch"]).arg(scratch);
        for path in &self.readable {
            command.arg("--read").arg(path);
        }
        command.arg("--").arg(program).env_clear();
        command.env("PATH", &self.search_path).env("LANG", "C.UTF-8");
        command.env("HOME", scratch).env("TMPDIR", scratch);
        command.envs(reach::python_user_base().map(|base| ("PYTHONUSERBASE", base)));
        // Java sizes its heap by the whole machine, and would outgrow the bound on garbage alone.
        let (heap, scratch_name) = (ARENA_MEMORY_BYTES / 2, scratch.display());
        command.env("JAVA_TOOL_OPTIONS", format!("-Xmx{heap} -Djava.io.tmpdir='{scratch_name}'"));
        if self.starts_in_scratch {
            command.current_dir(scratch);
        }
        command
    }
}

/// The paths that exist, with their links followed.
fn real_paths<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Vec<PathBuf> {
    paths.into_iter().filter_map(|path| path.canonicalize().ok()).collect()
}
