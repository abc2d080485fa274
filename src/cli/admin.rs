//! `dicehall admin`. It works only through the database, so access to that is the only permission.

use std::io::{self, Write};

use clap::{Args, Subcommand};

use super::common::{Failure, NO_SERVER, await_servers, open, open_readable};
use super::output::Output;
use super::rows::{Format, date};
use crate::engine::GameId;
use crate::limits::{NOTICE_CHARS, SEASON_CHARS};
use crate::play::TableCode;
use crate::player::{BadName, Ban, Hasher, Name, Secret, spelling};
use crate::store::{Access, Acknowledged, Location, Store};
use crate::text::counted;

#[derive(Subcommand)]
pub enum Action {
    /// Close a name's connections, and keep it from the tables at which it has sat
    Kick(Player),
    /// Keep a name, an address or a range of addresses out
    Ban {
        #[arg(value_name = "NAME|ADDRESS|CIDR")]
        ban: Ban,
    },
    /// Lift a ban
    Unban {
        #[arg(value_name = "NAME|ADDRESS|CIDR")]
        ban: Ban,
    },
    /// List the bans
    Bans,
    /// Give a player another name, with the same records and secret
    Rename {
        #[arg(value_parser = spaced_name)]
        old: Name,
        #[arg(value_parser = spaced_name)]
        new: Name,
    },
    /// Delete a player, their code and their records, in every season
    Remove(Player),
    /// Lock a name with a new secret, and print that
    Reset(Player),
    /// Create locked names from a class list, and print their secrets as CSV
    Roster(super::roster::Flags),
    /// Delete a column of the class lists, such as one of passwords
    DropColumn { heading: String },
    /// Show who is stuck, absent or online
    Players {
        /// Count the rounds of this game alone
        #[arg(long, value_parser = super::odds::game)]
        game: Option<GameId>,
        /// For a program or a spreadsheet
        #[arg(long)]
        format: Option<Format>,
        #[command(flatten)]
        output: Output,
    },
    /// Write each student's handed-in code to a folder, for the arena or for reading
    Code(super::handed_in::Flags),
    /// List the tables that have played, newest first
    Tables,
    /// Start a season with empty boards; names and old seasons are kept
    Season {
        #[arg(value_parser = |text: &str| one_line(text, SEASON_CHARS))]
        name: String,
    },
    /// List the seasons
    Seasons,
    /// End a table after its round in play, as its host could
    Stop {
        #[arg(value_parser = |word: &str| TableCode::parse(word).ok_or("give a code such as 7TR"))]
        code: TableCode,
    },
    /// Send a notice to the people who are connected
    Say {
        #[arg(required = true)]
        text: Vec<String>,
    },
}

#[derive(Args)]
pub struct Player {
    /// A space will do for a _
    #[arg(required = true)]
    name: Vec<String>,
}

impl Player {
    fn typed(&self) -> Result<Name, BadName> {
        spaced_name(&self.name.join(" "))
    }
}

fn spaced_name(typed: &str) -> Result<Name, BadName> {
    Name::parse(Name::sought(typed).as_str())
}

/// The one name on a class list that `typed` is another spelling of, or else `typed` itself.
fn meant_by(store: &mut Store, typed: Name) -> Result<Name, Failure> {
    match &store.names_meant_by(&typed)?[..] {
        [] => Ok(typed),
        [only] => Ok(only.clone()),
        several => {
            Err(format!("{typed} may be {}; give one of those", spelling::choices(several)).into())
        }
    }
}

fn one_line(text: &str, most: usize) -> Result<String, String> {
    let line = crate::text::plain(text).trim().to_owned();
    let fits = (1..=most).contains(&line.chars().count());
    fits.then_some(line).ok_or(format!("give 1 to {most} characters of text"))
}

pub fn run(action: Action, location: &Location) -> Result<(), Failure> {
    if let Action::Roster(flags) = action {
        return super::roster::run(&flags, location);
    }
    let is_query =
        matches!(action, Action::Bans | Action::Seasons | Action::Tables | Action::Code(_));
    let mut store = if is_query { open_readable(location) } else { open(location, Access::Admin) }?;
    let (store, out) = (&mut store, &mut io::stdout());
    let is_for_the_connected =
        matches!(action, Action::Kick(_) | Action::Say { .. } | Action::Stop { .. });
    let report = match action {
        Action::Kick(player) => {
            let name = meant_by(store, player.typed()?)?;
            store.kick(&name).map(|()| format!("Any connections of {name} are closed."))?
        }
        Action::Say { text } => {
            store.say(&one_line(&text.join(" "), NOTICE_CHARS)?).map(|()| "Said.".into())?
        }
        Action::Stop { code } => {
            store.stop_table(code)?;
            format!("If table {code} is on, it deals no more rounds.")
        }
        Action::Ban { ban } => {
            store.ban(&ban)?;
            if let Ban::Name(name) = &ban
                && !store.names_meant_by(name)?.contains(name)
            {
                eprintln!("dicehall: no stored player is called {name}; check the spelling");
            }
            format!("Banned {ban}.")
        }
        Action::Unban { ban } => store.unban(&ban).map(|()| format!("Lifted the ban on {ban}."))?,
        Action::Remove(player) => {
            // This cannot be undone, so it goes by no guess.
            let name = player.typed()?;
            let meant = meant_by(store, name.clone())?;
            if meant != name {
                return Err(format!("no player is called {name}; did you mean {meant}?").into());
            }
            store.remove(&name).map(|()| format!("Removed {name}."))?
        }
        Action::DropColumn { heading } => super::roster::drop_column(store, &heading)?,
        Action::Season { name } => {
            store.start_season(&name).map(|()| format!("The season {name} has begun."))?
        }
        Action::Rename { old, new } => {
            let old = meant_by(store, old)?;
            refuse_look_alike(store, &old, &new)?;
            store.rename(&old, &new).map(|()| format!("Renamed {old} to {new}."))?
        }
        Action::Reset(player) => {
            let name = meant_by(store, player.typed()?)?;
            let secret = Secret::easy();
            store.reset(&name, &Hasher::default().hash(&secret))?;
            // Scripts read the secret, which is alone on standard output.
            eprintln!("dicehall: {name} is locked with this new secret:");
            secret.expose().to_owned()
        }
        Action::Bans => {
            for ban in store.bans()? {
                writeln!(out, "{ban}")?;
            }
            return Ok(());
        }
        Action::Seasons => {
            for season in store.seasons()? {
                let mark = if season.is_present { ", in play" } else { "" };
                writeln!(out, "{} ({}{mark})", season.name, counted(season.rounds, "round"))?;
            }
            return Ok(());
        }
        Action::Players { game, format, output } => {
            return output.print(|out| super::players::run(store, game, format, out));
        }
        Action::Code(flags) => return super::handed_in::run(&flags, store),
        Action::Tables => {
            for table in store.past_tables(0, i64::MAX as u64)? {
                let (when, game) = (table.unix_time.map_or("-".into(), date), table.game.word());
                let (rounds, seats) =
                    (counted(table.played, "round"), counted(table.seats, "seat"));
                writeln!(out, "{:<5} {when:<20}  {game}, {rounds}, {seats}", table.code)?;
            }
            return Ok(());
        }
        Action::Roster(_) => unreachable!("handled above"),
    };
    let is_moot = await_servers(store) == Acknowledged::NoServer && is_for_the_connected;
    let report = if is_moot { NO_SERVER } else { &report };
    Ok(writeln!(out, "{report}")?)
}

fn refuse_look_alike(store: &mut Store, old: &Name, new: &Name) -> Result<(), Failure> {
    let mut names = store.names()?;
    if let Some(player) = names.find(old) {
        names.remove(player);
    }
    if names.find(new).is_none() && names.has_look_alike(new) {
        return Err(format!("{new} looks like another player's name; choose another").into());
    }
    Ok(())
}
