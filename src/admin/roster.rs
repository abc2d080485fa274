//! Importing a class list, and how any school's file is read.

use clap::Args;
use encoding_rs::Encoding;

use super::rows::{Cell, Format, RowWriter, headings, text};
use super::{Failure, Notes, SchoolFile, abridged};
use crate::player::roster::{self, Choices, ClassList, DetailKind, Enrolled, Options, folded};
use crate::player::{Hasher, Name, Secret, hashes_at_once};
use crate::store::Store;
use crate::text::counted;

/// How a school's file is read.
#[derive(Args)]
pub struct Reading {
    /// The heading or number of the names' column; give it twice for first and last names
    #[arg(long, value_name = "HEADING")]
    pub column: Vec<String>,
    /// The file's encoding, such as windows-1250, if it is not UTF-8
    #[arg(long, value_name = "LABEL", value_parser = encoding)]
    pub encoding: Option<&'static Encoding>,
    /// Take each of these lines for that player
    #[arg(long, value_name = "LINE=NAME", value_delimiter = ',', value_parser = line_and_name)]
    pub same: Vec<(usize, Name)>,
}

pub fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or("give one such as windows-1250")
}

pub fn line_and_name(text: &str) -> Result<(usize, Name), &'static str> {
    let parts = text.split_once('=');
    let parts = parts.and_then(|(line, name)| Some((line.parse().ok()?, Name::sought(name))));
    parts.ok_or("give one such as 2=Ada_Lovelace")
}

impl Reading {
    pub fn parse(&self, file: &SchoolFile, needs_no_names: bool) -> Result<ClassList, Failure> {
        let options =
            Options { columns: self.column.clone(), encoding: self.encoding, needs_no_names };
        let list = roster::parse(&file.bytes, &options);
        Ok(list.map_err(|fault| format!("cannot read {}: {fault}", file.name))?)
    }

    pub fn choices(&self) -> Choices {
        self.same.iter().map(|(line, name)| (*line, Some(name.clone()))).collect()
    }
}

/// Takes out any passwords that release 2 stored, and says so.
pub fn hide_passwords(enrolled: &mut [Enrolled], notes: &mut Notes) {
    notes.extend(roster::hide_passwords(enrolled).into_iter().map(|heading| {
        format!(
            "The database holds a class list's column {heading:?}, which looks like passwords and is not shown. \
             Have those changed, and drop it here and from each backup: dicehall admin drop-column {heading:?}"
        )
    }));
}

/// A list in which every line could be read.
pub struct SoundList {
    file_name: String,
    pub list: ClassList,
    pub choices: Choices,
}

impl SoundList {
    /// The lines in `new` are new students, whoever they are like.
    pub fn read(file: &SchoolFile, reading: &Reading, new: &[usize]) -> Result<Self, Failure> {
        let (list, mut choices) = (reading.parse(file, false)?, reading.choices());
        if !list.faults.is_empty() {
            return Err(refusal(&file.name, list.faults));
        }
        choices.extend(new.iter().map(|line| (*line, None)));
        Ok(Self { file_name: file.name.clone(), list, choices })
    }

    /// Without a store, it plans for an empty hall.
    pub fn plan(self, store: Option<&mut Store>, notes: &mut Notes) -> Result<Plan, Failure> {
        let (mut players, mut enrolled) = match store {
            Some(store) => (store.names()?, store.enrolled()?),
            None => Default::default(),
        };
        let import = roster::plan(&self.list.students, &enrolled, &mut players, &self.choices);
        hide_passwords(&mut enrolled, notes);
        let import = import.map_err(|faults| refusal(&self.file_name, faults))?;
        notes.extend(abridged([self.list.notes, import.notes].concat()));
        let known = self.list.students.len() - import.new.len();
        Ok(Plan { new: import.new, updated: import.updated, known })
    }
}

fn refusal(file_name: &str, faults: Vec<String>) -> Failure {
    format!("nothing was imported from {file_name}:\n  {}", abridged(faults).join("\n  ")).into()
}

/// What an import would do.
pub struct Plan {
    pub new: Vec<Enrolled>,
    updated: Vec<Enrolled>,
    /// So many of the list's students have a name already.
    pub known: usize,
}

impl Plan {
    pub fn sheet(&self) -> Result<Vec<u8>, Failure> {
        sheet(self.new.iter().map(|student| (student, "")))
    }

    /// Makes the secrets. Each takes a moment, after which `progress` is called.
    pub fn lock(self, progress: impl Fn() + Sync) -> Import {
        let secrets: Vec<_> = self.new.iter().map(|_| Secret::easy()).collect();
        let made = self.new.into_iter().zip(hash_all(&secrets, progress).into_iter().map(Some));
        let changes = made.chain(self.updated.into_iter().map(|it| (it, None))).collect();
        Import { changes, added: (0..secrets.len()).collect(), secrets, known: self.known }
    }
}

pub struct Import {
    /// The new students come first, in the order of their secrets.
    changes: Vec<(Enrolled, Option<Box<str>>)>,
    secrets: Vec<Secret>,
    /// These are the places of those who get a name.
    added: Vec<usize>,
    pub known: usize,
}

impl Import {
    pub fn logins(&self) -> impl ExactSizeIterator<Item = (&Enrolled, &str)> + Clone {
        self.added.iter().map(|at| (&self.changes[*at].0, self.secrets[*at].expose()))
    }

    pub fn sheet(&self) -> Result<Vec<u8>, Failure> {
        sheet(self.logins())
    }

    /// A player may have taken one of the names meanwhile, which is then no longer among the logins.
    pub fn store(&mut self, store: &mut Store) -> Result<(), Failure> {
        if !self.changes.is_empty() {
            self.added = store.enrol(&self.changes)?;
            self.known += self.secrets.len() - self.added.len();
        }
        Ok(())
    }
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

fn hash_all(secrets: &[Secret], progress: impl Fn() + Sync) -> Vec<Box<str>> {
    let hash_share = |share: &[Secret]| {
        let mut hasher = Hasher::default();
        share.iter().map(|secret| hasher.hash(secret)).inspect(|_| progress()).collect::<Vec<_>>()
    };
    std::thread::scope(|scope| {
        let shares = secrets.chunks(secrets.len().div_ceil(hashes_at_once()).max(1));
        let threads: Vec<_> = shares.map(|share| scope.spawn(|| hash_share(share))).collect();
        threads.into_iter().flat_map(|it| it.join().expect("hashing does not panic")).collect()
    })
}
