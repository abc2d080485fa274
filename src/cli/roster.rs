//! `dicehall admin roster`.

use std::io;
use std::path::PathBuf;

use clap::Args;
use encoding_rs::Encoding;

use super::common::{Failure, await_servers, open, open_readable, progress, read_file};
use super::rows::{Cell, Format, RowWriter, headings, text};
use crate::limits::{ROSTER_BYTES, ROSTER_FAULTS};
use crate::player::roster::{self, DetailKind, Enrolled, Options, Outcome, Student};
use crate::player::{Hasher, Name, Players, Secret, hashes_at_once};
use crate::store::{Access, Location};
use crate::text::quoted;

#[derive(Args)]
pub struct Flags {
    /// The school's CSV file, or one name a line
    file: PathBuf,
    /// The heading or number of the names' column; give it twice for first and last names
    #[arg(long, value_name = "HEADING")]
    column: Vec<String>,
    /// The file's encoding, such as windows-1250, if it is not UTF-8
    #[arg(long, value_name = "LABEL", value_parser = |label: &str| {
        Encoding::for_label_no_replacement(label.as_bytes()).ok_or("give one such as windows-1250")
    })]
    encoding: Option<&'static Encoding>,
    /// Show what would happen, and change nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(flags: Flags, location: &Location) -> Result<(), Failure> {
    let Flags { file, column, encoding, dry_run } = flags;
    let options = Options { columns: column, encoding };
    let list = roster::parse(&read_file(&file, ROSTER_BYTES)?, &options).map_err(|faults| {
        let faults = abridged(faults).join("\n  ");
        format!("nothing was imported from {}:\n  {faults}", file.display())
    })?;
    let new_file = match location {
        Location::File(path) if !path.exists() => Some(std::path::absolute(path)?),
        _ => None,
    };
    let mut store = match (&new_file, dry_run) {
        (Some(_), true) => None,
        (None, true) => Some(open_readable(location)?),
        (_, false) => Some(open(location, Access::Create)?),
    };
    let (mut players, enrolled) = match &mut store {
        Some(store) => (store.names()?, store.enrolled()?),
        None => Default::default(),
    };
    let outcomes = roster::assign_names(&list.students, &enrolled, &mut players);
    let students: Vec<_> = list.students.iter().zip(outcomes).collect();
    let notes = students.iter().filter_map(|(student, outcome)| note(student, outcome, &players));
    for note in abridged(list.notes.iter().cloned().chain(notes).collect()) {
        eprintln!("{note}");
    }

    let new: Vec<_> = students
        .iter()
        .filter_map(|(student, outcome)| match outcome {
            Outcome::New(name) => Some((*student, name)),
            Outcome::Known(..) => None,
        })
        .collect();
    let Some(store) = store.as_mut().filter(|_| !dry_run) else {
        print(&list.students, new.iter().map(|(student, name)| (*student, *name, "")))?;
        let (new, known) = (new.len(), students.len() - new.len());
        eprintln!("Nothing was changed. Would be new: {new}. There already: {known}.");
        return Ok(());
    };
    if let Some(path) = new_file {
        eprintln!("Creating {}. If your server uses another, give that with --db.", path.display());
    }
    let secrets: Vec<Secret> = new.iter().map(|_| Secret::easy()).collect();
    let made = new.iter().zip(hash_all(&secrets)).map(|((student, name), hash)| {
        (Enrolled { name: (*name).clone(), entry: student.entry.clone() }, Some(hash))
    });
    let updated = students.iter().filter_map(|(student, outcome)| {
        let Outcome::Known(name, earlier) = outcome else { return None };
        let entry = student.entry.updating(&earlier.clone().unwrap_or_default());
        (earlier.as_ref() != Some(&entry)).then(|| (Enrolled { name: name.clone(), entry }, None))
    });
    let changes: Vec<_> = made.chain(updated).collect();
    let added = if changes.is_empty() { Vec::new() } else { store.enrol(&changes)? };
    let rows = added.iter().map(|at| (new[*at].0, new[*at].1, secrets[*at].expose()));
    print(&list.students, rows).map_err(|error| {
        format!(
            "the names are added, but their secrets could not be written ({error}); use admin reset"
        )
    })?;
    if !changes.is_empty() {
        await_servers(store);
    }
    let (new, known) = (added.len(), students.len() - added.len());
    eprintln!("New in {location}: {new}. There already: {known}.");
    Ok(())
}

/// A note for the admin, if a student's name or account is not what the list suggests.
fn note(student: &Student, outcome: &Outcome, players: &Players) -> Option<String> {
    let (written, plain) = (quoted(&student.written), Name::sought(&student.written));
    let is_open = |name| {
        players.find(name).and_then(|it| players.get(it)).is_some_and(|it| it.secret.is_none())
    };
    let words = match outcome {
        Outcome::New(name) if *name != student.name => {
            format!("{written} becomes {name}, as another has that name")
        }
        Outcome::New(name) if *name != plain => format!("{written} becomes {name}"),
        Outcome::Known(name, _) if is_open(name) => {
            format!("{name} exists, with no secret. To lock it: dicehall admin reset {name}")
        }
        Outcome::Known(name, Some(earlier))
            if earlier.key != student.entry.key
                || earlier.groups().zip(student.entry.groups()).any(|(old, new)| old != new) =>
        {
            format!(
                "{written} is taken to be {name}, who had another name or group. If that is somebody else, add a column of e-mail addresses"
            )
        }
        _ => return None,
    };
    Some(format!("line {}: {words}", student.line))
}

fn print<'a>(
    all: &[Student],
    new: impl Iterator<Item = (&'a Student, &'a Name, &'a str)>,
) -> io::Result<()> {
    let details = all.iter().flat_map(|it| &it.entry.details);
    let own = headings(details.filter(|it| it.kind != DetailKind::Name));
    let row = |(student, name, secret): (&Student, &Name, &str)| -> Vec<Cell> {
        let details = own.iter().map(|heading| student.entry.text_under(heading));
        [name.as_str(), secret].into_iter().chain(details).map(text).collect()
    };
    let columns = [&["name", "secret"], &own[..]].concat();
    RowWriter::all(&mut io::stdout(), Format::Csv, &columns, &new.map(row).collect::<Vec<_>>())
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
