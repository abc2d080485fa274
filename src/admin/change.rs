//! Changes to names, bans, seasons and tables.

use super::{Failure, NO_SERVER, Notes, await_servers, roster};
use crate::limits::{NOTICE_CHARS, SEASON_CHARS};
use crate::play::TableCode;
use crate::player::{BadName, Ban, Hasher, Name, Secret, spelling};
use crate::store::{Acknowledged, Store};

/// Its names and texts are as they were typed.
pub enum Change {
    Kick(String),
    Ban(Ban),
    Unban(Ban),
    Rename { old: String, new: String },
    Remove(String),
    Reset(String),
    DropColumn(String),
    Season(String),
    Stop(TableCode),
    Say(String),
}

pub struct Done {
    pub words: String,
    /// A reset gives this, which can never be shown again.
    pub login: Option<(Name, Secret)>,
}

impl Change {
    pub fn apply(self, store: &mut Store, notes: &mut Notes) -> Result<Done, Failure> {
        let is_for_the_connected = matches!(self, Self::Kick(_) | Self::Say(_) | Self::Stop(_));
        let mut login = None;
        let words = match self {
            Self::Kick(typed) => {
                let name = meant_by(store, &typed)?;
                store.kick(&name).map(|()| format!("Any connections of {name} are closed."))?
            }
            Self::Say(text) => {
                store.say(&one_line(&text, NOTICE_CHARS)?).map(|()| "Said.".into())?
            }
            Self::Stop(code) => {
                store.stop_table(code)?;
                format!("If table {code} is on, it deals no more rounds.")
            }
            Self::Ban(ban) => {
                store.ban(&ban)?;
                if let Ban::Name(name) = &ban
                    && !store.names_meant_by(name)?.contains(name)
                {
                    notes.push(format!("No stored player is called {name}. Check the spelling."));
                }
                format!("Banned {ban}.")
            }
            Self::Unban(ban) => store.unban(&ban).map(|()| format!("Lifted the ban on {ban}."))?,
            Self::Remove(typed) => {
                // This cannot be undone, so it goes by no guess.
                let (name, meant) = (spaced_name(&typed)?, meant_by(store, &typed)?);
                if meant != name {
                    return Err(format!("no player is called {name}; did you mean {meant}?").into());
                }
                store.remove(&name).map(|()| format!("Removed {name}."))?
            }
            Self::DropColumn(heading) => roster::drop_column(store, &heading)?,
            Self::Season(typed) => {
                let name = one_line(&typed, SEASON_CHARS)?;
                store.start_season(&name).map(|()| format!("The season {name} has begun."))?
            }
            Self::Rename { old, new } => {
                let (old, new) = (meant_by(store, &old)?, spaced_name(&new)?);
                refuse_look_alike(store, &old, &new)?;
                store.rename(&old, &new).map(|()| format!("Renamed {old} to {new}."))?
            }
            Self::Reset(typed) => {
                let (name, secret) = login.insert((meant_by(store, &typed)?, Secret::easy()));
                store.reset(name, &Hasher::default().hash(secret))?;
                format!("{name} is locked with this new secret:")
            }
        };
        let is_moot = await_servers(store, notes) == Acknowledged::NoServer && is_for_the_connected;
        Ok(Done { words: if is_moot { NO_SERVER.into() } else { words }, login })
    }
}

fn spaced_name(typed: &str) -> Result<Name, BadName> {
    Name::parse(Name::sought(typed).as_str())
}

/// The one name on a class list that `typed` is another spelling of, or else `typed` itself.
fn meant_by(store: &mut Store, typed: &str) -> Result<Name, Failure> {
    let typed = spaced_name(typed)?;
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
