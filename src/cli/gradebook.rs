//! `dicehall export --gradebook`: one row for each student.

use std::collections::{BTreeSet, HashMap};
use std::io::Write;

use super::common::Failure;
use super::rows::{Cell, Format, RowWriter, any_number, headings, number, text};
use crate::engine::GameId;
use crate::play::leaderboard::{Career, Order, Record};
use crate::play::room::{Standing, Standings};
use crate::player::roster::{Enrolled, Entry};
use crate::player::{Kind, Name};
use crate::store::{Seasons, Store};
use crate::text::counted;

const KIND_WORDS: [&str; 2] = ["hand", "bot"];

/// None for a table of a solo game.
pub fn tournament_columns(standings: &Standings) -> &'static [&'static str] {
    let is_tournament = standings.seats().iter().any(|it| it.matches.is_some());
    if is_tournament { &["band", "margin", "ms_per_move"] } else { &[] }
}

pub fn tournament_cells(seat: Option<&Standing>, band: Option<usize>) -> [Cell; 3] {
    let seat = seat.filter(|_| band.is_some());
    let pace = seat.and_then(|it| Some(it.matches.as_ref()?.conduct().ms_per_move));
    [any_number(band), any_number(seat.map(Standing::margin)), any_number(pace)]
}

struct Class {
    students: Vec<Enrolled>,
}

impl Class {
    /// The students on the class list, or every player if there is no list.
    fn read(store: &mut Store) -> Result<Self, Failure> {
        let mut students = store.enrolled()?;
        if students.is_empty() {
            let unlisted = |name| Enrolled { name, entry: Entry::default() };
            students.extend(store.all_names()?.into_iter().map(unlisted));
        }
        Ok(Self { students })
    }

    fn headings(&self) -> Vec<&str> {
        headings(self.students.iter().flat_map(|it| &it.entry.details))
    }

    fn begin<'a>(
        &self,
        out: &'a mut dyn Write,
        format: Format,
        figures: Vec<String>,
        is_wide: bool,
    ) -> std::io::Result<RowWriter<'a>> {
        let own = std::iter::once("name").chain(self.headings()).map(String::from);
        let columns: Vec<_> = own.chain(figures).collect();
        let has_wide_text = |it: &Enrolled| {
            !it.name.as_str().is_ascii() || it.entry.details.iter().any(|it| !it.text.is_ascii())
        };
        RowWriter::begin(out, format, &columns, is_wide || self.students.iter().any(has_wide_text))
    }

    /// Each student, with the cells that start their row.
    fn rows(&self) -> impl Iterator<Item = (&Name, Vec<Cell>)> {
        let headings = self.headings();
        self.students.iter().map(move |Enrolled { name, entry }| {
            let details = headings.iter().map(|heading| entry.text_under(heading));
            (name, std::iter::once(name.as_str()).chain(details).map(text).collect())
        })
    }
}

/// A student who plays under a name that is not listed would otherwise lose the marks unnoticed.
fn warn_of(others: BTreeSet<Name>) {
    if let Some(first) = others.first() {
        let players = counted(others.len(), "player");
        eprintln!("Left out: {players} on no class list, such as {first}. See: dicehall export");
    }
}

pub fn of_seasons(
    store: &mut Store,
    seasons: &Seasons,
    format: Format,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let parts: Vec<_> =
        GameId::ALL.into_iter().flat_map(|game| Kind::ALL.map(|kind| (game, kind))).collect();
    let orders = |game: GameId| {
        [game.info().has_skill.then_some(Order::Skill), game.is_duel().then_some(Order::Rating)]
            .into_iter()
            .flatten()
    };
    let figures = parts.iter().flat_map(|(game, kind)| {
        let words = ["rounds", "wins"].into_iter().chain(orders(*game).map(Order::word));
        words.map(move |word| format!("{game}_{}_{word}", KIND_WORDS[*kind as usize]))
    });
    let figures = figures.chain(seasons.are_all.then(|| "season".to_owned())).collect();
    let (class, mut others) = (Class::read(store)?, BTreeSet::new());
    let mut writer = class.begin(out, format, figures, seasons.has_wide_names())?;
    for (id, season) in &seasons.list {
        let mut records = HashMap::<String, Vec<(GameId, Kind, Record)>>::new();
        store.export(*id, |name, it| {
            let record = it.game.known().map(|game| (game, it.kind, it.record));
            records.entry(name.to_string()).or_default().extend(record);
            true
        })?;
        for (name, mut row) in class.rows() {
            let mut careers = Kind::ALL.map(Career::new);
            for (game, kind, record) in records.remove(name.as_str()).unwrap_or_default() {
                *careers[kind as usize].record_mut(game) = record;
            }
            for &(game, kind) in &parts {
                let career = &careers[kind as usize];
                let Record { rounds, wins, .. } = career.record(Some(game));
                row.extend([rounds, wins].map(number));
                let score = |order: Order| any_number(order.score(career, Some(game)).ok());
                row.extend(orders(game).map(score));
            }
            row.extend(seasons.are_all.then(|| text(season)));
            writer.row(&row)?;
        }
        others.extend(records.keys().map(|name| Name::stored(name)));
    }
    warn_of(others);
    Ok(writer.end()?)
}

pub fn of_table(
    store: &mut Store,
    game: &str,
    standings: &Standings,
    format: Format,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let words = ["rounds", "wins", "skill", "rank", "missed", "forfeits"];
    let headings = |words: &[&str]| -> Vec<_> {
        let of_kind = |kind| words.iter().map(move |word| format!("{game}_{kind}_{word}"));
        KIND_WORDS.into_iter().flat_map(of_kind).collect()
    };
    let class = Class::read(store)?;
    let more = headings(tournament_columns(standings));
    let figures = [headings(&words), more.clone()].concat();
    let mut writer = class.begin(out, format, figures, false)?;
    let seats = standings.ranked(Order::Wins).into_iter().zip(standings.bands());
    let mut seats: HashMap<_, _> =
        seats.map(|((rank, it), band)| ((it.name.key(), it.kind), (rank, it, band))).collect();
    for (name, mut row) in class.rows() {
        let own = Kind::ALL.map(|kind| seats.remove(&(name.key(), kind)));
        row.extend(own.into_iter().flat_map(|seat| match seat {
            Some((rank, it, _)) => [
                number(it.rounds),
                number(it.wins),
                any_number(it.skill()),
                number(rank),
                number(it.missed),
                any_number(it.matches.as_ref().map(|it| it.forfeits)),
            ],
            None => [number(0), number(0), Cell::Empty, Cell::Empty, Cell::Empty, Cell::Empty],
        }));
        row.extend(
            own.into_iter()
                .flat_map(|it| tournament_cells(it.map(|it| it.1), it.and_then(|it| it.2)))
                .take(more.len()),
        );
        writer.row(&row)?;
    }
    warn_of(seats.into_values().map(|it| it.1.name.clone()).collect());
    Ok(writer.end()?)
}
