//! `dicehall admin roster`.

use std::path::PathBuf;

use clap::Args;

use super::common::{Failure, noting, open, open_readable, progress, read_school_file};
use super::output::Output;
use crate::admin::await_servers;
use crate::admin::roster::{Reading, SoundList};
use crate::store::{Access, Location};

#[derive(Args)]
pub struct Flags {
    /// The school's CSV file, or one name a line
    file: PathBuf,
    #[command(flatten)]
    reading: Reading,
    /// Take these lines for new students, whoever they are like
    #[arg(long, value_name = "LINE", value_delimiter = ',')]
    new: Vec<usize>,
    /// Show what would happen, and change nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    output: Output,
}

pub fn run(flags: &Flags, location: &Location) -> Result<(), Failure> {
    let list = SoundList::read(&read_school_file(&flags.file)?, &flags.reading, &flags.new)?;
    let new_file = match location {
        Location::File(path) if !path.exists() => Some(std::path::absolute(path)?),
        _ => None,
    };
    if flags.dry_run {
        let mut store = new_file.is_none().then(|| open_readable(location)).transpose()?;
        let plan = noting(|notes| list.plan(store.as_mut(), notes))?;
        Output { output: None }.open()?.fill(&plan.sheet()?[..])?;
        let (new, known) = (plan.new.len(), plan.known);
        eprintln!("Nothing was changed. Would be new: {new}. There already: {known}.");
        return Ok(());
    }
    let store = &mut open(location, Access::Create)?;
    let plan = noting(|notes| list.plan(Some(store), notes))?;
    let mut destination = flags.output.open_for_secrets()?;
    if let Some(path) = new_file {
        eprintln!("Creating {}. If your server uses another, give that with --db.", path.display());
    }
    let planned = plan.new.len();
    let bar = progress("Locking names", planned as u64);
    let mut import = plan.lock(move || bar.inc(1));
    let is_for_a_file = flags.output.output.is_some();
    let written = if is_for_a_file { destination.fill(&import.sheet()?[..]) } else { Ok(()) };
    if let Err(error) = written.and_then(|()| import.store(store)) {
        destination.discard();
        return Err(format!("nothing was imported: {error}").into());
    }
    let new = import.logins().len();
    if !is_for_a_file || new < planned {
        destination.fill(&import.sheet()?[..]).map_err(|error| {
            format!("the names are added, but their secrets could not be written ({error}); use admin reset")
        })?;
    }
    noting(|notes| await_servers(store, notes));
    eprintln!("New in {location}: {new}. There already: {}.", import.known);
    Ok(())
}
