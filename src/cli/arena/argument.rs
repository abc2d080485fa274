//! What each argument of the arena stands for.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use crate::cli::common::Failure;
use crate::engine::{GameId, HouseBot};
use crate::limits::ARENA_BOTS;
use crate::net::server::Entry;
use crate::player::{Name, spelling};
use crate::text::plain;

/// By a file's ending.
const INTERPRETERS: [(&str, &str); 4] = [
    ("py", if cfg!(windows) { "python" } else { "python3" }),
    ("js", "node"),
    ("java", "java"),
    ("sh", "bash"),
];

pub struct Argument {
    /// Safe to print.
    pub typed: String,
    pub player: Player,
}

pub enum Player {
    House(HouseBot),
    /// The words of its command, or why it has none. That is its own trouble, and stops no other.
    Program(Result<Vec<OsString>, String>),
}

impl Argument {
    pub fn all(typed: &[OsString], game: GameId, wrap: Option<&str>) -> Result<Vec<Self>, Failure> {
        let wrap = words_of(wrap.unwrap_or_default()).ok_or("a quote in --wrap is not closed")?;
        // Among other programs, a folder is one student's mistake and not the whole class.
        let is_house = |it: &&OsString| it.as_encoded_bytes().starts_with(b"@");
        let typed = match typed.iter().partition::<Vec<_>, _>(is_house) {
            (house, others)
                if let [folder] = others[..]
                    && Path::new(folder).is_dir() =>
            {
                files_in(folder.as_ref())?.into_iter().chain(house.into_iter().cloned()).collect()
            }
            _ => typed.to_vec(),
        };
        if !(2..=ARENA_BOTS).contains(&typed.len()) {
            let count = typed.len();
            return Err(format!(
                "an arena takes 2 to {ARENA_BOTS} bots, not {count}; @shark can be one"
            )
            .into());
        }
        let mut all: Vec<Self> = Vec::new();
        for argument in &typed {
            let typed = plain(&argument.to_string_lossy());
            let player = if typed.starts_with('@') && !Path::new(argument).exists() {
                let is_new = all.iter().all(|it| !it.typed.eq_ignore_ascii_case(&typed));
                let bot = HouseBot::parse(&typed)
                    .filter(|it| is_new && game.house_bots().any(|own| own == *it));
                let names = game.house_bots().map(HouseBot::name).collect::<Vec<_>>().join(", ");
                Player::House(
                    bot.ok_or(format!("{typed} cannot enter; each of these can once: {names}"))?,
                )
            } else {
                Player::Program(command_of(argument).map(|own| [wrap.clone(), own].concat()))
            };
            all.push(Self { typed, player });
        }
        Ok(all)
    }

    /// A program is named after its file.
    pub fn entry(&self) -> Entry {
        if let Player::House(bot) = self.player {
            return Entry::House(bot);
        }
        let is_file = |it: &OsString| Path::new(it).is_file();
        let file = words_of(&self.typed).and_then(|words| words.into_iter().rfind(is_file));
        let file = file.unwrap_or_else(|| self.typed.clone().into());
        let stem = Path::new(&file).file_stem().unwrap_or_default().to_string_lossy();
        Entry::Program(spelling::mend(&stem, "").unwrap_or_else(|| Name::stored("entrant")))
    }
}

/// The shells of Windows do not expand a `*`, so a folder has to do.
fn files_in(folder: &Path) -> Result<Vec<OsString>, Failure> {
    let entries =
        folder.read_dir().map_err(|it| format!("cannot read {}: {it}", folder.display()))?;
    let shown = entries.flatten().filter(|it| !it.file_name().as_encoded_bytes().starts_with(b"."));
    let mut files: Vec<_> =
        shown.map(|it| it.path()).filter(|it| it.is_file()).map(Into::into).collect();
    files.sort();
    Ok(files)
}

fn command_of(argument: &OsStr) -> Result<Vec<OsString>, String> {
    let path = Path::new(argument);
    let ending = path.extension().unwrap_or_default();
    let interpreter = INTERPRETERS.iter().find(|it| ending.eq_ignore_ascii_case(it.0));
    if path.is_dir() {
        return Err("It is a folder. Give the file in it, or a command in quotes.".to_owned());
    }
    if path.is_file() {
        // In full, so that it is not sought on the PATH, nor read as a flag.
        let path = std::path::absolute(path).map_err(|it| it.to_string())?;
        return Ok(interpreter.map(|it| it.1.into()).into_iter().chain([path.into()]).collect());
    }
    let words = argument
        .to_str()
        .and_then(words_of)
        .filter(|it| it.len() > usize::from(interpreter.is_some()));
    words.ok_or_else(|| "There is no such file.".to_owned())
}

fn words_of(command: &str) -> Option<Vec<OsString>> {
    // On Windows a backslash is part of a path.
    let command = if cfg!(windows) { &command.replace('\\', "\\\\") } else { command };
    Some(shlex::split(command)?.into_iter().map(Into::into).collect())
}
