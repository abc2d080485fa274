//! `dicehall export`.

use std::io::{self, Seek, Write};
use std::path::PathBuf;

use clap::Args;

use super::common::{Failure, open_readable};
use super::deadline::Deadline;
use super::gradebook::{self, Figures, Gradebook};
use super::output::Output;
use super::roster::Reading;
use super::rows::{Cell, Format, RowWriter, any_number, number, text};
use super::{mark, school_file};
use crate::engine::HouseBot;
use crate::limits::EXPORT_MEMORY_BYTES;
use crate::play::TableCode;
use crate::play::leaderboard::{Career, Conduct, Order, Record, Score};
use crate::play::room::{MatchTally, Standings};
use crate::player::{Kind, Name};
use crate::protocol::command::duel_choices;
use crate::store::{Location, Seasons, Store};

const COLUMNS: [&str; 8] = ["name", "kind", "game", "rounds", "wins", "losses", "chips", "skill"];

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
    mark: mark::Flags,
    #[command(flatten, next_help_heading = "With --into")]
    reading: Reading,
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
    flags.output.open()?.fill(rows)
}

fn gather(flags: &Flags, store: &mut Store, out: &mut dyn Write) -> Result<(), Failure> {
    let mut write_gradebook = |store: &mut Store, figures: Figures<'_>| {
        let book = Gradebook::read(store, figures)?;
        let mark = flags.mark.among(&book.columns())?;
        match (&flags.into, flags.format) {
            (None, format) => book.write(store, mark, format, out),
            (Some(file), Format::Csv) => {
                Ok(out.write_all(&school_file::fill(file, &flags.reading, &book, mark, store)?)?)
            }
            (Some(_), Format::Json) => Err("--into gives CSV; leave out --format".into()),
        }
    };
    let Some(code) = &flags.table else {
        let seasons = store.seasons_called(flags.season.as_deref())?;
        if flags.gradebook {
            return write_gradebook(store, Figures::Seasons(&seasons, flags.before.as_ref()));
        }
        return records(store, &seasons, flags.format, out);
    };
    let standings =
        TableCode::parse(code).map(|code| store.standings_of_any_game(code)).transpose()?;
    let (game, standings) = standings
        .flatten()
        .ok_or(format!("no table {code} has played and ended; see: dicehall admin tables"))?;
    if flags.gradebook {
        return write_gradebook(store, Figures::Table(game.word(), &standings));
    }
    if flags.crosstable {
        return crosstable(&standings, game.word(), flags.format, out);
    }
    let more = gradebook::tournament_columns(&standings);
    let rows = standings.ranked(Order::Wins).into_iter().zip(standings.bands()).map(
        |((rank, seat), band)| {
            let mut row = cells(&seat.name, seat.kind, game.word(), &seat.record(), seat.skill());
            row.extend([number(rank), number(seat.missed)]);
            row.extend(gradebook::tournament_cells(Some(seat), band).into_iter().take(more.len()));
            row
        },
    );
    let columns = [&COLUMNS[..], &["rank", "missed"], more].concat();
    Ok(RowWriter::all(out, flags.format, &columns, &rows.collect::<Vec<_>>())?)
}

/// An opponent's heading starts with `vs`, so that a player's name cannot clash with a column's.
fn crosstable(
    standings: &Standings,
    game: &str,
    format: Format,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let tallies: Option<Vec<_>> = standings.seats().iter().map(|it| it.matches.as_ref()).collect();
    let tallies = tallies.ok_or_else(|| {
        format!("only a table of {} has a cross-table; leave out --crosstable", duel_choices())
    })?;
    let opponents =
        standings.seats().iter().map(|it| format!("vs {} ({})", it.name, it.kind.word()));
    let own = ["name", "kind", "game", "rank", "wins", "ms_per_move", "forfeits"].map(String::from);
    let house = format!("vs {}", HouseBot::Regular.name());
    let columns: Vec<_> = own.into_iter().chain(opponents).chain([house]).collect();
    let mut writer = RowWriter::begin(out, format, &columns, false)?;
    for ((rank, seat), own) in standings.ranked(Order::Wins).into_iter().zip(&tallies) {
        let Conduct { ms_per_move, forfeits } = own.conduct();
        let mut row = Vec::from([seat.name.as_str(), seat.kind.word(), game].map(text));
        row.extend([number(rank), number(seat.wins), number(ms_per_move), number(forfeits)]);
        let others = tallies.iter().map(|other| other.number).chain([MatchTally::HOUSE]);
        row.extend(others.map(|it| any_number((it != own.number).then(|| own.wins_over(it)))));
        writer.row(&row)?;
    }
    Ok(writer.end()?)
}

fn records(
    store: &mut Store,
    seasons: &Seasons,
    format: Format,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let columns: Vec<_> = COLUMNS.into_iter().chain(seasons.are_all.then_some("season")).collect();
    let is_wide = store.has_wide_names()? || seasons.has_wide_names();
    let mut writer = RowWriter::begin(out, format, &columns, is_wide)?;
    for (id, season) in &seasons.list {
        let mut written = Ok(());
        store.export(*id, |name, it| {
            let skill = it.game.known().and_then(|game| {
                let mut career = Career::default();
                *career.record_mut(game) = it.record;
                Order::Skill.score(&career, None).ok()
            });
            let mut row = cells(name, it.kind, it.game.word(), &it.record, skill);
            row.extend(seasons.are_all.then(|| text(season)));
            written = writer.row(&row);
            written.is_ok()
        })?;
        written?;
    }
    Ok(writer.end()?)
}

fn cells(name: &Name, kind: Kind, game: &str, it: &Record, skill: Option<Score>) -> Vec<Cell> {
    let words = [name.as_str(), kind.word(), game].map(text).into_iter();
    let counts = [it.rounds, it.wins, it.losses].map(number);
    words.chain(counts).chain([number(it.chips), any_number(skill)]).collect()
}
