//! Which bots the arena's arguments stand for.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::program::{Program, as_meant, entries_of, is_archive, is_litter, programs_among};
use crate::cli::common::Failure;
use crate::engine::{GameId, HouseBot};
use crate::limits::ARENA_BOTS;
use crate::net::server::Entry;
use crate::player::{Name, spelling};
use crate::text::plain;

pub struct Argument {
    /// This is safe to print.
    pub typed: String,
    pub player: Player,
}

pub enum Player {
    House(HouseBot),
    /// A bot that cannot be run has the reason here. That is its own trouble, and stops no other.
    Program(Result<Program, String>),
}

impl Argument {
    /// With `is_wrapped`, a command's program may exist only inside the wrapper.
    pub fn all(typed: &[OsString], game: GameId, is_wrapped: bool) -> Result<Vec<Self>, Failure> {
        let mut typed: Vec<_> = typed.iter().flat_map(|argument| expanded(argument)).collect();
        typed.retain(|argument| !(argument.exists() && is_litter(argument)));
        let (house, others): (Vec<_>, Vec<_>) = typed.iter().cloned().partition(|it| is_house(it));
        match &others[..] {
            [alone] if is_archive(alone) => {
                return Err(format!(
                    "{} is an archive; unpack it first, and give its folder",
                    shown(alone)
                )
                .into());
            }
            [alone] if alone.is_dir() => typed = [class_in(alone)?, house].concat(),
            _ => {}
        }
        let mut all: Vec<Self> = Vec::new();
        for argument in &typed {
            let player = if argument.symlink_metadata().is_ok() {
                Player::Program(Program::at(argument))
            } else if is_house(argument) {
                Player::House(house_bot(argument, game, &all)?)
            } else {
                Player::Program(Ok(command(argument, is_wrapped)?))
            };
            all.push(Self { typed: shown(argument), player });
        }
        if !(2..=ARENA_BOTS).contains(&all.len()) {
            let count = all.len();
            return Err(format!(
                "an arena takes 2 to {ARENA_BOTS} bots, not {count}; @shark can be one"
            )
            .into());
        }
        Ok(all)
    }

    pub fn program(&self) -> Option<&Program> {
        match &self.player {
            Player::Program(program) => program.as_ref().ok(),
            Player::House(_) => None,
        }
    }

    /// A program is named after its file or its folder.
    pub fn entry(&self) -> Entry {
        if let Player::House(bot) = self.player {
            return Entry::House(bot);
        }
        let own = self.program().and_then(|program| program.paths().last());
        let path = own.map_or(Path::new(&self.typed), PathBuf::as_path);
        let name = if path.is_dir() { path.file_name() } else { as_meant(path).file_stem() };
        let name = spelling::mend(&name.unwrap_or_default().to_string_lossy(), "");
        Entry::Program(name.unwrap_or_else(|| Name::stored("entrant")))
    }
}

/// The shells of Windows pass a `*` on as it is.
fn expanded(argument: &OsStr) -> Vec<PathBuf> {
    let pattern = argument.to_str().filter(|it| it.contains('*') && !Path::new(it).exists());
    let matches = pattern.and_then(|pattern| glob::glob(pattern).ok());
    let paths: Vec<_> = matches.into_iter().flatten().flatten().collect();
    if paths.is_empty() { vec![argument.into()] } else { paths }
}

/// The bots of a folder that is given alone.
fn class_in(folder: &Path) -> Result<Vec<PathBuf>, Failure> {
    let entries = entries_of(folder).map_err(|why| format!("{}: {why}", shown(folder)))?;
    if entries.is_empty() {
        return Err(
            format!("{} is empty; give the folder that holds the bots", shown(folder)).into()
        );
    }
    if let [inner] = &entries[..]
        && let Ok(students) = entries_of(inner)
        && students.len() > 1
        && students.iter().all(|student| student.is_dir())
    {
        return Ok(students);
    }
    Ok(if is_one_bot(&entries) { vec![folder.to_owned()] } else { entries })
}

/// Whether some files are one program with its own helpers and data, and so no class.
fn is_one_bot(entries: &[PathBuf]) -> bool {
    let programs = programs_among(entries);
    let uses_the_rest =
        |main: &Program| entries.iter().all(|entry| *entry == main.paths()[0] || main.uses(entry));
    entries.len() > 1
        && entries.iter().all(|entry| entry.is_file())
        && programs.iter().filter(|program| !program.lacks_a_client()).count() == 1
        && programs.iter().any(uses_the_rest)
}

fn is_house(argument: &Path) -> bool {
    argument.as_os_str().as_encoded_bytes().starts_with(b"@") && !argument.exists()
}

fn house_bot(argument: &Path, game: GameId, earlier: &[Argument]) -> Result<HouseBot, String> {
    let typed = shown(argument);
    let is_new = earlier.iter().all(|other| !other.typed.eq_ignore_ascii_case(&typed));
    let names = game.house_bots().map(HouseBot::name).collect::<Vec<_>>().join(", ");
    HouseBot::parse(&typed)
        .filter(|bot| is_new && game.house_bots().any(|own| own == *bot))
        .ok_or(format!("{typed} cannot enter; each of these can once: {names}"))
}

fn command(argument: &Path, is_wrapped: bool) -> Result<Program, String> {
    let can_run = |words: &Vec<OsString>| match &words[..] {
        [] => false,
        [program, arguments @ ..] => {
            which::which(program).is_ok() || (is_wrapped && !arguments.is_empty())
        }
    };
    let words = argument.to_str().and_then(words_of).filter(can_run);
    words.map(Program::of_command).ok_or_else(|| {
        format!(
            "there is no file, folder or installed command {}; check its spelling",
            shown(argument)
        )
    })
}

pub fn words_of(command: &str) -> Option<Vec<OsString>> {
    // On Windows a backslash is part of a path.
    let command = if cfg!(windows) { &command.replace('\\', "\\\\") } else { command };
    Some(shlex::split(command)?.into_iter().map(Into::into).collect())
}

fn shown(argument: &Path) -> String {
    plain(&argument.to_string_lossy())
}
