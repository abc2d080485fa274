//! `dicehall admin roster`, and how the other commands read a class list.

use std::path::{Path, PathBuf};

use clap::Args;
use encoding_rs::Encoding;

use super::common::{Failure, await_servers, open, open_readable, progress, read_file};
use super::output::{Destination, Output};
use super::rows::{Cell, Format, RowWriter, headings, text};
use crate::limits::{ROSTER_BYTES, ROSTER_FAULTS};
use crate::player::roster::{self, Choices, ClassList, DetailKind, Enrolled, Options, folded};
use crate::player::{Hasher, Name, Secret, hashes_at_once};
use crate::store::{Access, Location, Store};
use crate::text::counted;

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

/// How a school's file is read.
#[derive(Args)]
pub struct Reading {
    /// The heading or number of the names' column; give it twice for first and last names
    #[arg(long, value_name = "HEADING")]
    column: Vec<String>,
    /// The file's encoding, such as windows-1250, if it is not UTF-8
    #[arg(long, value_name = "LABEL", value_parser = |label: &str| {
        Encoding::for_label_no_replacement(label.as_bytes()).ok_or("give one such as windows-1250")
    })]
    encoding: Option<&'static Encoding>,
    /// Take each of these lines for that player
    #[arg(long, value_name = "LINE=NAME", value_delimiter = ',', value_parser = |text: &str| {
        let parts = text.split_once('=').and_then(|(line, name)| Some((line.parse::<usize>().ok()?, Name::sought(name))));
        parts.ok_or("give one such as 2=Ada_Lovelace")
    })]
    same: Vec<(usize, Name)>,
}

impl Reading {
    pub fn parse(&self, file: &Path, needs_no_names: bool) -> Result<ClassList, Failure> {
        let options =
            Options { columns: self.column.clone(), encoding: self.encoding, needs_no_names };
        let list = roster::parse(&read_file(file, ROSTER_BYTES)?, &options);
        Ok(list.map_err(|fault| format!("cannot read {}: {fault}", file.display()))?)
    }

    pub fn choices(&self) -> Choices {
        self.same.iter().map(|(line, name)| (*line, Some(name.clone()))).collect()
    }
}

/// Takes out any passwords that release 2 stored, and says so.
pub fn hide_passwords(enrolled: &mut [Enrolled]) {
    for heading in roster::hide_passwords(enrolled) {
        eprintln!(
            "The database holds a class list's column {heading:?}, which looks like passwords and is not shown. \
             Have those changed, and drop it here and from each backup: dicehall admin drop-column {heading:?}"
        );
    }
}

pub fn run(flags: &Flags, location: &Location) -> Result<(), Failure> {
    let refusal = |faults: Vec<String>| {
        format!(
            "nothing was imported from {}:\n  {}",
            flags.file.display(),
            abridged(faults).join("\n  ")
        )
    };
    let list = flags.reading.parse(&flags.file, false)?;
    if !list.faults.is_empty() {
        return Err(refusal(list.faults).into());
    }
    let new_file = match location {
        Location::File(path) if !path.exists() => Some(std::path::absolute(path)?),
        _ => None,
    };
    let mut store = match (&new_file, flags.dry_run) {
        (Some(_), true) => None,
        (None, true) => Some(open_readable(location)?),
        (_, false) => Some(open(location, Access::Create)?),
    };
    let (mut players, mut enrolled) = match &mut store {
        Some(store) => (store.names()?, store.enrolled()?),
        None => Default::default(),
    };
    let mut choices = flags.reading.choices();
    choices.extend(flags.new.iter().map(|line| (*line, None)));
    let import = roster::plan(&list.students, &enrolled, &mut players, &choices);
    hide_passwords(&mut enrolled);
    let import = import.map_err(refusal)?;
    let (mut new, all) = (import.new.len(), list.students.len());
    let Some(store) = store.as_mut().filter(|_| !flags.dry_run) else {
        report([list.notes, import.notes].concat());
        Output { output: None }.open()?.fill(&sheet(import.new.iter().map(|it| (it, "")))?[..])?;
        eprintln!("Nothing was changed. Would be new: {new}. There already: {}.", all - new);
        return Ok(());
    };
    let mut destination = flags.output.open_for_secrets()?;
    report([list.notes, import.notes].concat());
    if let Some(path) = new_file {
        eprintln!("Creating {}. If your server uses another, give that with --db.", path.display());
    }
    let secrets: Vec<Secret> = import.new.iter().map(|_| Secret::easy()).collect();
    let made = import.new.into_iter().zip(hash_all(&secrets).into_iter().map(Some));
    let changes: Vec<_> = made.chain(import.updated.into_iter().map(|it| (it, None))).collect();
    let write = |to: &mut Destination, places: &[usize]| {
        to.fill(&sheet(places.iter().map(|at| (&changes[*at].0, secrets[*at].expose())))?[..])
    };
    let is_for_a_file = flags.output.output.is_some();
    let written =
        if is_for_a_file { write(&mut destination, &Vec::from_iter(0..new)) } else { Ok(()) };
    let enrol = |()| Ok(if changes.is_empty() { Vec::new() } else { store.enrol(&changes)? });
    let added = match written.and_then(enrol) {
        Ok(added) => added,
        Err(error) => {
            destination.discard();
            return Err(format!("nothing was imported: {error}").into());
        }
    };
    // A player may have taken one of the names meanwhile.
    if !is_for_a_file || added.len() < new {
        new = added.len();
        write(&mut destination, &added).map_err(|error| {
            format!("the names are added, but their secrets could not be written ({error}); use admin reset")
        })?;
    }
    if !changes.is_empty() {
        await_servers(store);
    }
    eprintln!("New in {location}: {new}. There already: {}.", all - new);
    Ok(())
}

/// Gives what to tell the admin.
pub fn drop_column(store: &mut Store, heading: &str) -> Result<String, Failure> {
    let without = |mut it: Enrolled| {
        let dropped = it.entry.details.extract_if(.., |it| folded(&it.heading) == folded(heading));
        (dropped.count() > 0).then_some((it, None))
    };
    let changes: Vec<_> = store.enrolled()?.into_iter().filter_map(without).collect();
    if changes.is_empty() {
        return Err(
            format!("no column {heading:?} is stored; see: dicehall export --gradebook").into()
        );
    }
    store.enrol(&changes)?;
    Ok(format!("Dropped {heading:?} for {}.", counted(changes.len(), "student")))
}

/// For a mail merge.
fn sheet<'a>(
    new: impl Iterator<Item = (&'a Enrolled, &'a str)> + Clone,
) -> Result<Vec<u8>, Failure> {
    let details = new.clone().flat_map(|(student, ..)| &student.entry.details);
    let own = headings(details.filter(|it| it.kind != DetailKind::Name));
    let row = |(student, secret): (&Enrolled, &str)| -> Vec<Cell> {
        let details = own.iter().map(|heading| student.entry.text_under(heading));
        [student.name.as_str(), secret].into_iter().chain(details).map(text).collect()
    };
    let (columns, mut bytes) = ([&["name", "secret"], &own[..]].concat(), Vec::new());
    RowWriter::all(&mut bytes, Format::Csv, &columns, &new.map(row).collect::<Vec<_>>())?;
    Ok(bytes)
}

pub fn report(notes: Vec<String>) {
    for note in abridged(notes) {
        eprintln!("{note}");
    }
}

fn abridged(mut lines: Vec<String>) -> Vec<String> {
    let more = lines.split_off(lines.len().min(ROSTER_FAULTS)).len();
    lines.extend((more > 0).then(|| format!("and {more} more")));
    lines
}

fn hash_all(secrets: &[Secret]) -> Vec<Box<str>> {
    let bar = progress("Locking names", secrets.len() as u64);
    let hash_share = |share: &[Secret]| {
        let mut hasher = Hasher::default();
        share.iter().map(|secret| hasher.hash(secret)).inspect(|_| bar.inc(1)).collect::<Vec<_>>()
    };
    std::thread::scope(|scope| {
        let shares = secrets.chunks(secrets.len().div_ceil(hashes_at_once()).max(1));
        let threads: Vec<_> = shares.map(|share| scope.spawn(|| hash_share(share))).collect();
        threads.into_iter().flat_map(|it| it.join().expect("hashing does not panic")).collect()
    })
}
