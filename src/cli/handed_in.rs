//! `dicehall admin code`: the code that each student has handed in, as files that the arena can run.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;

use super::common::Failure;
use super::deadline::{Deadline, exams_by};
use super::gradebook::students;
use crate::engine::GameId;
use crate::play::exam::Exam;
use crate::play::starter::Starter;
use crate::protocol::command::duel_choices;
use crate::store::{HandedIn, Store};
use crate::text::counted;

#[derive(Args)]
pub struct Flags {
    /// The duel
    #[arg(value_parser = |word: &str| {
        GameId::parse(word).filter(|it| it.is_duel()).ok_or(format!("give {}", duel_choices()))
    })]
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
}

pub fn run(flags: &Flags, store: &mut Store) -> Result<(), Failure> {
    let Flags { game, output, before, season } = flags;
    let seasons = store.seasons_called(season.as_deref())?;
    let (&[(season, _)], false) = (&seasons.list[..], seasons.are_all) else {
        return Err("a folder has room for one season; name it with --season".into());
    };
    let mut exams = exams_by(before.as_ref(), season, store)?;
    exams.retain(|it| it.kept.exam.game == *game);
    let class: Vec<_> = students(store)?.into_iter().map(|it| it.name).collect();
    let listed: BTreeSet<_> = class.iter().collect();
    let others: Vec<_> =
        exams.extract_if(.., |it| !listed.contains(&it.name)).map(|it| it.name).collect();
    make_empty_folder(output)?;
    let (out, mut elsewhere, mut files) = (&mut io::stdout(), Vec::new(), 0_usize);
    for handed_in in &exams {
        let Exam { label, score, .. } = &handed_in.kept.exam;
        let Some((file, program)) = program_of(handed_in, store)? else {
            elsewhere.push(format!("{} (version {label})", handed_in.name));
            continue;
        };
        let path = output.join(&file);
        fs::write(&path, program)
            .map_err(|why| format!("cannot write {}: {why}", path.display()))?;
        writeln!(out, "{file}: version {label}, which won {:.1}%", 100.0 * score.share())?;
        files += 1;
    }
    let has_sat: BTreeSet<_> = exams.iter().map(|it| &it.name).collect();
    let absent = class.iter().filter(|name| !has_sat.contains(name));
    for (words, names) in [
        ("Sat the exam with a file of their own, so ask them for it", elsewhere),
        ("Handed in nothing", absent.map(ToString::to_string).collect()),
        ("Left out, as on no class list", others.iter().map(ToString::to_string).collect()),
    ] {
        if !names.is_empty() {
            writeln!(out, "{words}: {}.", names.join(", "))?;
        }
    }
    Ok(writeln!(out, "Wrote {} to {}.", counted(files, "file"), output.display())?)
}

/// Gives a file's name and its contents, if the server has the code that sat the exam.
fn program_of(exam: &HandedIn, store: &mut Store) -> Result<Option<(String, String)>, Failure> {
    let Some(key) = &exam.code else { return Ok(None) };
    let file = format!("{}.{}", exam.name, key.language.word());
    let parts = Starter::of(key.game, key.language).zip(store.code(exam.player, key)?);
    Ok(parts.map(|(starter, code)| (file.clone(), starter.whole(&file, &key.label, &code))))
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
