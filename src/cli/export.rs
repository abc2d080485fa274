//! `dicehall export`.

use std::io::{self, Seek, Write};
use std::path::PathBuf;

use clap::Args;

use super::common::{Failure, noting, open_readable, read_school_file};
use super::output::Output;
use crate::admin::deadline::Deadline;
use crate::admin::gradebook::{Figures, Gradebook};
use crate::admin::mark::Marking;
use crate::admin::roster::Reading;
use crate::admin::rows::Format;
use crate::admin::school_file::{self, Unmatched};
use crate::admin::{Notes, abridged, export};
use crate::limits::EXPORT_MEMORY_BYTES;
use crate::store::{Location, Store};

#[derive(Args)]
pub struct Flags {
    /// An earlier season instead of the present one, or all
    #[arg(long, env = "DICEHALL_SEASON", value_name = "NAME")]
    season: Option<String>,
    /// The standings of a table
    #[arg(long, env = "DICEHALL_TABLE", value_name = "CODE", conflicts_with = "season")]
    table: Option<String>,
    /// One row for each student, with the class list's own columns
    #[arg(long, env = "DICEHALL_GRADEBOOK", conflicts_with = "crosstable")]
    gradebook: bool,
    /// With --table, of a tournament: each seat's time per move, forfeits and wins over each other
    #[arg(long, env = "DICEHALL_CROSSTABLE", requires = "table")]
    crosstable: bool,
    #[arg(long, env = "DICEHALL_FORMAT", default_value = "csv")]
    format: Format,
    /// With --gradebook: give the school's own CSV file back, with the marks as more columns
    #[arg(long, value_name = "FILE", requires = "gradebook")]
    into: Option<PathBuf>,
    /// With --gradebook: count only exams that were finished by then, such as "2027-03-05 17:00"
    #[arg(long, value_name = "TIME", requires = "gradebook", conflicts_with = "table")]
    before: Option<Deadline>,
    #[command(flatten)]
    output: Output,
    #[command(flatten, next_help_heading = "With --gradebook")]
    mark: Marking,
    #[command(flatten, next_help_heading = "With --into")]
    reading: Reading,
}

/// The rows are gathered before any is printed. A slow reader would otherwise hold the database's
/// snapshot, and with it all that a server writes meanwhile.
pub fn run(flags: &Flags, location: &Location) -> Result<(), Failure> {
    let mut rows = tempfile::spooled_tempfile(EXPORT_MEMORY_BYTES);
    let store = &mut open_readable(location)?;
    noting(|notes| gather(flags, store, &mut rows, notes)).map_err(|failure| {
        match failure.downcast::<io::Error>() {
            Ok(error) => format!("cannot gather the export: {error}; make room in TMPDIR").into(),
            Err(failure) => failure,
        }
    })?;
    rows.rewind()?;
    flags.output.open()?.fill(rows)
}

fn gather(
    flags: &Flags,
    store: &mut Store,
    out: &mut dyn Write,
    notes: &mut Notes,
) -> Result<(), Failure> {
    let Flags { table, season, before, format, .. } = flags;
    let figures = Figures::find(store, table.as_deref(), season.as_deref(), before.clone())?;
    if !flags.gradebook {
        return match figures {
            Figures::Seasons(seasons, _) => export::records(store, &seasons, *format, out),
            Figures::Table(game, standings) if flags.crosstable => {
                export::crosstable(&standings, game.word(), *format, out)
            }
            Figures::Table(game, standings) => {
                export::standings(&standings, game.word(), *format, out)
            }
        };
    }
    let book = Gradebook::read(store, figures, notes)?;
    let mark = flags.mark.among(&book.columns())?;
    match (&flags.into, format) {
        (None, _) => book.write(store, mark, *format, out, notes),
        (Some(path), Format::Csv) => {
            let file = read_school_file(path)?;
            let filled = school_file::fill(&file, &flags.reading, &book, mark, store, notes)?;
            notes.extend(abridged(filled.unmatched.into_iter().map(with_its_flag).collect()));
            notes.push(filled.summary);
            Ok(out.write_all(&filled.bytes)?)
        }
        (Some(_), Format::Json) => Err("--into gives CSV; leave out --format".into()),
    }
}

fn with_its_flag(Unmatched { line, words, perhaps }: Unmatched) -> String {
    match perhaps {
        Some(name) => format!("{words} If so, add: --same {line}={name}"),
        None => format!("{words} If that is wrong, add: --same {line}=NAME"),
    }
}
