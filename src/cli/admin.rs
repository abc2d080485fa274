//! `dicehall admin`. It works only through the database, so access to that is the only permission.

use std::io::{self, Write};

use clap::{Args, Subcommand};

use super::common::{Failure, noting, open, open_readable};
use super::output::Output;
use crate::admin::change::{Change, Done};
use crate::admin::link;
use crate::admin::rows::{Format, date};
use crate::engine::GameId;
use crate::play::TableCode;
use crate::player::Ban;
use crate::store::{Access, Location};
use crate::text::counted;

#[derive(Subcommand)]
pub enum Action {
    /// Print an address of the teacher's page, which works once, within ten minutes
    Link,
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
    Rename { old: String, new: String },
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
    Code(super::class_code::Flags),
    /// List the tables that have played, newest first
    Tables,
    /// Start a season with empty boards; names and old seasons are kept
    Season { name: String },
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

pub fn run(action: Action, location: &Location) -> Result<(), Failure> {
    if let Action::Roster(flags) = action {
        return super::roster::run(&flags, location);
    }
    let is_query =
        matches!(action, Action::Bans | Action::Seasons | Action::Tables | Action::Code(_));
    let mut store = if is_query { open_readable(location) } else { open(location, Access::Admin) }?;
    let (store, out) = (&mut store, &mut io::stdout());
    let change = match action {
        Action::Kick(player) => Change::Kick(player.name.join(" ")),
        Action::Say { text } => Change::Say(text.join(" ")),
        Action::Stop { code } => Change::Stop(code),
        Action::Ban { ban } => Change::Ban(ban),
        Action::Unban { ban } => Change::Unban(ban),
        Action::Remove(player) => Change::Remove(player.name.join(" ")),
        Action::DropColumn { heading } => Change::DropColumn(heading),
        Action::Season { name } => Change::Season(name),
        Action::Rename { old, new } => Change::Rename { old, new },
        Action::Reset(player) => Change::Reset(player.name.join(" ")),
        Action::Link => return Ok(writeln!(out, "{}", link::to_a_running_server(store)?)?),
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
        Action::Code(flags) => return super::class_code::run(&flags, store),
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
    let Done { words, login } = noting(|notes| change.apply(store, notes))?;
    let Some((_, secret)) = login else { return Ok(writeln!(out, "{words}")?) };
    // Scripts read the secret, which is alone on standard output.
    eprintln!("dicehall: {words}");
    Ok(writeln!(out, "{}", secret.expose())?)
}
