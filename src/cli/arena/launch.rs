//! Decides which rights the bots get, and makes each one's command.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use tokio::process::Command;

use super::argument::Argument;
use super::confine::{Cell, Prison, shortfall};
use super::language::{Installation, PYTHON_SETTINGS};
use super::program::{Program, Shape};
use crate::cli::common::{Failure, setting_variables};
use crate::text::plain;

const HOST: &str = "127.0.0.1";

pub enum Rights {
    Confined(Prison),
    /// The words go before each command, and confine it as the host sees fit.
    Wrapped(Vec<OsString>),
    Trusted,
}

impl Rights {
    /// Confines the bots as far as this machine can, and asks first if that is not far enough.
    pub fn by_default(arguments: &[Argument]) -> Result<Self, Failure> {
        let programs: Vec<_> = arguments.iter().filter_map(Argument::program).collect();
        if let Some(shortfall) = shortfall().filter(|_| !programs.is_empty()) {
            ask_to_go_on(shortfall.words)?;
            if shortfall.is_total {
                return Ok(Self::Trusted);
            }
        }
        Ok(Self::Confined(Prison::new(&programs)?))
    }
}

fn ask_to_go_on(danger: &str) -> Result<(), Failure> {
    if io::stdin().is_terminal() && io::stderr().is_terminal() {
        eprint!("The bots cannot be confined: {danger}.\nRun them anyway? (y/N) ");
        let mut answer = String::new();
        io::stdin().read_line(&mut answer)?;
        if ["y", "yes"].contains(&answer.trim().to_lowercase().as_str()) {
            return Ok(());
        }
    }
    let mend = "give --trust if you trust them, or a sandbox of your own with --wrap";
    Err(format!("the bots were not run, since {danger}; {mend}").into())
}

pub struct Launcher {
    rights: Rights,
    /// Each interpreter is asked only once where it is.
    installations: HashMap<OsString, Option<Installation>>,
}

/// All that it takes to start one bot, as often as it quits.
pub struct Launch {
    words: Vec<OsString>,
    folder: Option<PathBuf>,
    cell: Option<Cell>,
}

impl Launcher {
    pub fn new(rights: Rights) -> Self {
        Self { rights, installations: HashMap::new() }
    }

    /// An error is the bot's trouble.
    pub fn prepare(&mut self, program: &Program) -> Result<Launch, String> {
        let folder = match &program.shape {
            Shape::Folder { start, .. } => Some(start.clone()),
            Shape::File(_) | Shape::Command(_) => None,
        };
        let usual_name = &program.starters[0];
        if let Rights::Wrapped(wrap) = &self.rights {
            let words = [&wrap[..], &program.starters[..1], &program.arguments].concat();
            return Ok(Launch { words, folder, cell: None });
        }
        let installation = program.starters.iter().find_map(|name| {
            let known = self.installations.entry(name.clone());
            known.or_insert_with(|| Installation::find(name)).clone()
        });
        let installation = installation.ok_or_else(|| missing(usual_name))?;
        let cell = match &self.rights {
            Rights::Confined(prison) => Some(prison.cell(program, &installation)?),
            Rights::Wrapped(_) | Rights::Trusted => None,
        };
        let words = [&[installation.program.into()], &program.arguments[..]].concat();
        Ok(Launch { words, folder, cell })
    }
}

pub fn missing(program: &std::ffi::OsStr) -> String {
    format!("It needs {}, which was not found.", plain(&program.to_string_lossy()))
}

impl Launch {
    pub fn is_confined(&self) -> bool {
        self.cell.is_some()
    }

    pub fn command(&self, port: u16) -> Command {
        let mut command = match &self.cell {
            Some(cell) => cell.command(port, &self.words[0]),
            None => {
                let mut command = Command::new(&self.words[0]);
                setting_variables().for_each(|name| _ = command.env_remove(name));
                command
            }
        };
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        let port = port.to_string();
        command.args(&self.words[1..]).args([HOST, &port]).envs(PYTHON_SETTINGS);
        command.env("DICEHALL_HOST", HOST).env("DICEHALL_PORT", &port);
        command
    }
}
