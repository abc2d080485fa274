//! `dicehall export`.

use std::io::{self, BufWriter, Seek, Write};

use clap::{Args, ValueEnum};
use serde::Serializer;
use serde_json::value::{RawValue, to_raw_value};

use super::common::{Failure, byte_order_mark, open_readable};
use crate::code::TableCode;
use crate::house::HouseBot;
use crate::leaderboard::{Career, Conduct, Kind, Order, Record, Score};
use crate::limits::EXPORT_MEMORY_BYTES;
use crate::name::Name;
use crate::room::{MatchTally, Standings};
use crate::store::{Location, Store};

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
    /// With --table, of a tournament: each seat's time per move, forfeits and wins over each other
    #[arg(long, env = "DICEHALL_CROSSTABLE", requires = "table")]
    crosstable: bool,
    #[arg(long, env = "DICEHALL_FORMAT", default_value = "csv")]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Csv,
    Json,
}

/// The rows are gathered before any is printed. A slow reader would otherwise hold the database's
/// snapshot, and with it all that a server writes meanwhile.
pub fn run(flags: &Flags, location: &Location) -> Result<(), Failure> {
    let mut rows = tempfile::spooled_tempfile(EXPORT_MEMORY_BYTES);
    gather(flags, &mut open_readable(location)?, &mut rows).map_err(|failure| {
        match failure.downcast::<io::Error>() {
            Ok(error) => format!("cannot gather the export: {error}; make room in TMPDIR").into(),
            Err(failure) => failure,
        }
    })?;
    rows.rewind()?;
    let mut out = io::stdout().lock();
    io::copy(&mut rows, &mut out)?;
    Ok(out.flush()?)
}

fn gather(flags: &Flags, store: &mut Store, out: &mut dyn Write) -> Result<(), Failure> {
    let Some(code) = &flags.table else { return records(flags, store, out) };
    let standings =
        TableCode::parse(code).map(|code| store.standings_of_any_game(code)).transpose()?;
    let (game, standings) = standings.flatten().ok_or(format!(
        "no table {code} has played and ended; check the code, or use: dicehall admin stop {code}"
    ))?;
    let has_wide_names = standings.seats().iter().any(|seat| !seat.name.as_str().is_ascii());
    if flags.crosstable {
        return crosstable(&standings, game.word(), flags.format, has_wide_names, out);
    }
    let mut writer = RowWriter::begin(out, flags.format, &COLUMNS, has_wide_names)?;
    for (rank, seat) in standings.ranked(Order::Wins) {
        let record = cells(&seat.name, seat.kind, game.word(), &seat.record(), seat.skill());
        writer.row(&[&record[..], &[rank.to_string(), seat.missed.to_string()]].concat())?;
    }
    Ok(writer.end()?)
}

/// A heading starts with `vs`, so that none is a formula or the name of another column.
fn crosstable(
    standings: &Standings,
    game: &str,
    format: Format,
    has_wide_names: bool,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let tallies: Option<Vec<_>> = standings.seats().iter().map(|it| it.matches.as_ref()).collect();
    let tallies =
        tallies.ok_or("only a table of pig or liar has a cross-table; leave out --crosstable")?;
    let opponents =
        standings.seats().iter().map(|it| format!("vs {} ({})", it.name, it.kind.word()));
    let columns =
        ["name", "kind", "game", "rank", "wins", "ms_per_move", "forfeits"].map(String::from);
    let columns: Vec<_> = columns
        .into_iter()
        .chain(opponents)
        .chain([format!("vs {}", HouseBot::Regular.name())])
        .collect();
    let mut writer = RowWriter::begin(out, format, &columns, has_wide_names)?;
    for ((rank, seat), own) in standings.ranked(Order::Wins).into_iter().zip(&tallies) {
        let Conduct { ms_per_move, forfeits } = own.conduct();
        let cells: [&dyn ToString; 7] =
            [&seat.name, &seat.kind.word(), &game, &rank, &seat.wins, &ms_per_move, &forfeits];
        let numbers = tallies.iter().map(|other| other.number).chain([MatchTally::HOUSE]);
        let wins = numbers.map(|number| {
            if number == own.number { String::new() } else { own.wins_over(number).to_string() }
        });
        writer.row(&cells.map(ToString::to_string).into_iter().chain(wins).collect::<Vec<_>>())?;
    }
    Ok(writer.end()?)
}

fn records(flags: &Flags, store: &mut Store, out: &mut dyn Write) -> Result<(), Failure> {
    let season = store.season(flags.season.as_deref())?;
    let mut writer =
        RowWriter::begin(out, flags.format, &COLUMNS[..RECORD_COLUMNS], store.has_wide_names()?)?;
    let mut written = Ok(());
    store.export(season, |name, it| {
        let skill = it.game.known().and_then(|game| {
            let mut career = Career::default();
            *career.record_mut(game) = it.record;
            Order::Skill.score(&career, None).ok()
        });
        written = writer.row(&cells(name, it.kind, it.game.word(), &it.record, skill));
        written.is_ok()
    })?;
    Ok(written.and_then(|()| writer.end())?)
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

/// Writes rows as they come. No name can be a formula: see [`Name`].
enum RowWriter<'a> {
    Csv(Box<csv::Writer<&'a mut dyn Write>>),
    Json { out: BufWriter<&'a mut dyn Write>, keys: Vec<String>, is_empty: bool },
}

impl<'a> RowWriter<'a> {
    fn begin(
        out: &'a mut dyn Write,
        format: Format,
        columns: &[impl AsRef<str>],
        has_wide_names: bool,
    ) -> io::Result<Self> {
        if let Format::Json = format {
            let keys = columns.iter().map(|it| it.as_ref().to_owned()).collect();
            return write!(out, "[").map(|()| Self::Json {
                out: BufWriter::new(out),
                keys,
                is_empty: true,
            });
        }
        write!(out, "{}", byte_order_mark(has_wide_names))?;
        let mut writer = Self::Csv(Box::new(csv::Writer::from_writer(out)));
        writer.row(columns).map(|()| writer)
    }

    fn row(&mut self, cells: &[impl AsRef<str>]) -> io::Result<()> {
        let cells = cells.iter().map(AsRef::as_ref);
        match self {
            Self::Csv(out) => Ok(out.write_record(cells)?),
            Self::Json { out, keys, is_empty } => {
                // A number goes in as it is written, so that 100.00 keeps its decimals.
                let values = cells.enumerate().map(|(at, cell)| match cell {
                    "" => to_raw_value(&()),
                    _ if at < WORDS => to_raw_value(cell),
                    _ => RawValue::from_string(cell.to_owned()),
                });
                let values = values.collect::<Result<Vec<_>, _>>()?;
                writeln!(out, "{}", if std::mem::take(is_empty) { "" } else { "," })?;
                Ok(serde_json::Serializer::new(out).collect_map(keys.iter().zip(values))?)
            }
        }
    }

    fn end(self) -> io::Result<()> {
        match self {
            Self::Csv(mut out) => out.flush(),
            Self::Json { mut out, .. } => writeln!(out, "\n]").and_then(|()| out.flush()),
        }
    }
}
