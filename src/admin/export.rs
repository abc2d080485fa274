//! The records of a season, and the standings of a table, as rows.

use std::io::Write;

use super::Failure;
use super::gradebook;
use super::rows::{Cell, Format, RowWriter, any_number, number, text};
use crate::engine::HouseBot;
use crate::play::TableCode;
use crate::play::leaderboard::{Career, Conduct, Order, Record, Score};
use crate::play::room::{MatchTally, Standings};
use crate::player::{Kind, Name};
use crate::protocol::command::duel_choices;
use crate::store::{Seasons, Store, StoredGame, Whose};

const COLUMNS: [&str; 8] = ["name", "kind", "game", "rounds", "wins", "losses", "chips", "skill"];

pub fn table_called(code: &str, store: &mut Store) -> Result<(StoredGame, Standings), Failure> {
    let found = TableCode::parse(code).map(|code| store.standings_of_any_game(code));
    let unknown = format!("no table {code} has played and ended; see: dicehall admin tables");
    Ok(found.transpose()?.flatten().ok_or(unknown)?)
}

pub fn standings(
    standings: &Standings,
    game: &str,
    format: Format,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let more = gradebook::tournament_columns(standings);
    let rows = standings.ranked(Order::Wins).into_iter().zip(standings.bands()).map(
        |((rank, seat), band)| {
            let mut row = cells(&seat.name, seat.kind, game, &seat.record(), seat.skill());
            row.extend([number(rank), number(seat.missed)]);
            row.extend(gradebook::tournament_cells(Some(seat), band).into_iter().take(more.len()));
            row
        },
    );
    let columns = [&COLUMNS[..], &["rank", "missed"], more].concat();
    Ok(RowWriter::all(out, format, &columns, &rows.collect::<Vec<_>>())?)
}

/// An opponent's heading starts with `vs`, so that a player's name cannot clash with a column's.
pub fn crosstable(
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

pub fn records(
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
        store.export(*id, Whose::Everybody, |name, it| {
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
