//! `dicehall export`.

use std::io::{self, BufWriter, Write};

use clap::{Args, ValueEnum};

use super::Failure;
use crate::code::TableCode;
use crate::leaderboard::{Career, Kind, Order, Record, Score};
use crate::name::Name;
use crate::store::Store;

const COLUMNS: [&str; 10] =
    ["name", "kind", "game", "rounds", "wins", "losses", "chips", "skill", "rank", "missed"];
/// The first columns are words, and the rest are numbers.
const WORDS: usize = 3;
/// Those after these are a table's alone.
const RECORD_COLUMNS: usize = 8;

#[derive(Args)]
pub struct Flags {
    /// An earlier season, instead of the present one
    #[arg(long, env = "DICEHALL_SEASON", value_name = "NAME")]
    season: Option<String>,
    /// The standings of a table that has ended
    #[arg(long, env = "DICEHALL_TABLE", value_name = "CODE", conflicts_with = "season")]
    table: Option<String>,
    #[arg(long, env = "DICEHALL_FORMAT", default_value = "csv")]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Csv,
    Json,
}

/// Excel reads CSV as UTF-8 only after this mark. It trips some programs, so ASCII goes without.
pub fn byte_order_mark(has_wide_names: bool) -> &'static str {
    if has_wide_names { "\u{feff}" } else { "" }
}

pub fn run(flags: &Flags, store: &mut Store) -> Result<(), Failure> {
    let Some(code) = &flags.table else { return records(flags, store) };
    let standings = TableCode::parse(code).map(|code| store.standings(code)).transpose()?.flatten();
    let standings = standings.ok_or(format!(
        "no table {code} has played and ended; check the code, or use: dicehall admin stop {code}"
    ))?;
    let has_wide_names = standings.seats().iter().any(|seat| !seat.name.as_str().is_ascii());
    let mut sheet = Sheet::begin(flags.format, &COLUMNS, has_wide_names)?;
    for (rank, seat) in standings.ranked(Order::Wins) {
        let record = cells(
            &seat.name,
            seat.kind,
            standings.terms.game.word(),
            &seat.record(),
            Some(seat.score(Order::Skill)),
        );
        sheet.row(&[&record[..], &[rank.to_string(), seat.missed.to_string()]].concat())?;
    }
    Ok(sheet.end()?)
}

fn records(flags: &Flags, store: &mut Store) -> Result<(), Failure> {
    let season = store.season(flags.season.as_deref())?;
    let mut sheet =
        Sheet::begin(flags.format, &COLUMNS[..RECORD_COLUMNS], store.has_wide_names()?)?;
    let mut written = Ok(());
    store.export(season, |name, it| {
        let mut career = Career::default();
        *career.record_mut(it.game) = it.record;
        let skill = Order::Skill.score(&career, None).ok();
        written = sheet.row(&cells(name, it.kind, it.game.word(), &it.record, skill));
        written.is_ok()
    })?;
    Ok(written.and_then(|()| sheet.end())?)
}

fn cells(
    name: &Name,
    kind: Kind,
    game: &str,
    it: &Record,
    skill: Option<Score>,
) -> [String; RECORD_COLUMNS] {
    let skill = skill.map(|skill| skill.to_string()).unwrap_or_default();
    let cells: [&dyn ToString; RECORD_COLUMNS] =
        [name, &kind.word(), &game, &it.rounds, &it.wins, &it.losses, &it.chips, &skill];
    cells.map(ToString::to_string)
}

/// Writes rows as they come. No cell needs quoting or can be a formula: see [`Name`].
struct Sheet {
    out: BufWriter<io::StdoutLock<'static>>,
    format: Format,
    is_empty: bool,
}

impl Sheet {
    fn begin(format: Format, columns: &[&str], has_wide_names: bool) -> io::Result<Self> {
        let mut out = BufWriter::new(io::stdout().lock());
        match format {
            Format::Csv => {
                writeln!(out, "{}{}", byte_order_mark(has_wide_names), columns.join(","))?
            }
            Format::Json => write!(out, "[")?,
        }
        Ok(Self { out, format, is_empty: true })
    }

    fn row(&mut self, cells: &[String]) -> io::Result<()> {
        let field = |(at, cell): (usize, &String)| match cell.as_str() {
            "" => format!("\"{}\":null", COLUMNS[at]),
            _ if at < WORDS => format!("\"{}\":\"{cell}\"", COLUMNS[at]),
            _ => format!("\"{}\":{cell}", COLUMNS[at]),
        };
        let comma = if std::mem::take(&mut self.is_empty) { "" } else { "," };
        match self.format {
            Format::Csv => writeln!(self.out, "{}", cells.join(",")),
            Format::Json => write!(
                self.out,
                "{comma}\n{{{}}}",
                cells.iter().enumerate().map(field).collect::<Vec<_>>().join(",")
            ),
        }
    }

    fn end(mut self) -> io::Result<()> {
        if let Format::Json = self.format {
            writeln!(self.out, "\n]")?;
        }
        self.out.flush()
    }
}
