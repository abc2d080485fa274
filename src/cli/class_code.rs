//! `dicehall admin code`.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;

use super::common::{Failure, noting};
use crate::admin::class_code::{self, Collection, Program};
use crate::admin::deadline::Deadline;
use crate::engine::GameId;
use crate::store::Store;
use crate::text::counted;

#[derive(Args)]
pub struct Flags {
    /// The game
    #[arg(value_parser = super::odds::game)]
    game: GameId,
    /// A new folder for the files
    #[arg(long, value_name = "DIR")]
    output: PathBuf,
    /// Count only exams that were finished by then, such as "2027-03-05 17:00"
    #[arg(long, value_name = "TIME")]
    before: Option<Deadline>,
    /// An earlier season instead of the present one
    #[arg(long, value_name = "NAME")]
    season: Option<String>,
    /// What is in each student's editor, instead of what they have handed in
    #[arg(long, conflicts_with_all = ["before", "season"])]
    drafts: bool,
}

pub fn run(flags: &Flags, store: &mut Store) -> Result<(), Failure> {
    let Flags { game, output, before, season, drafts } = flags;
    let Collection { programs, report } = if *drafts {
        class_code::drafts(*game, store)
    } else {
        noting(|notes| {
            class_code::handed_in(*game, season.as_deref(), before.as_ref(), store, notes)
        })
    }?;
    make_empty_folder(output)?;
    for Program { file_name, text } in &programs {
        let path = output.join(file_name);
        fs::write(&path, text).map_err(|why| format!("cannot write {}: {why}", path.display()))?;
    }
    let wrote = format!("Wrote {} to {}.", counted(programs.len(), "file"), output.display());
    Ok(writeln!(io::stdout(), "{}", [report, vec![wrote]].concat().join("\n"))?)
}

/// A file that was left from an earlier run would enter the arena as a student.
fn make_empty_folder(path: &Path) -> Result<(), String> {
    let shown = path.display();
    let first = fs::create_dir_all(path).and_then(|()| Ok(path.read_dir()?.next()));
    match first.map_err(|why| format!("cannot make the folder {shown}: {why}"))? {
        Some(_) => Err(format!("{shown} holds files already; give --output a new folder")),
        None => Ok(()),
    }
}
