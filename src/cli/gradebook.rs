//! `dicehall export --gradebook`: one row for each student.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, Write};
use std::path::Path;

use super::common::Failure;
use super::roster::{Reading, hide_passwords, report};
use super::rows::{Cell, Format, RowWriter, any_number, headings, number, text};
use crate::engine::GameId;
use crate::play::leaderboard::{Career, Order, Record};
use crate::play::room::{Standing, Standings};
use crate::player::roster::{self, Comparison, Enrolled, Entry, Found, Student};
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
    let seat = seat.filter(|it| it.has_matches());
    let pace = seat.and_then(|it| Some(it.matches.as_ref()?.conduct().ms_per_move));
    [any_number(band), any_number(seat.map(Standing::margin)), any_number(pace)]
}

#[derive(Clone, Copy)]
pub enum Marks<'a> {
    Seasons(&'a Seasons),
    /// With the game's word.
    Table(&'a str, &'a Standings),
}

/// Takes a student's place in the class, and their figures.
type Emit<'a> = &'a mut dyn FnMut(usize, Vec<Cell>) -> io::Result<()>;

pub struct Class {
    students: Vec<Enrolled>,
}

impl Class {
    /// The students on the class list, or every player if there is no list.
    pub fn read(store: &mut Store) -> Result<Self, Failure> {
        let mut students = store.enrolled()?;
        hide_passwords(&mut students);
        if students.is_empty() {
            let unlisted = |name: Name| Enrolled {
                entry: Entry { key: name.key().into(), ..Entry::default() },
                name,
            };
            students.extend(store.all_names()?.into_iter().map(unlisted));
        }
        Ok(Self { students })
    }

    pub fn write(
        &self,
        store: &mut Store,
        marks: Marks<'_>,
        format: Format,
        out: &mut dyn Write,
    ) -> Result<(), Failure> {
        let own = headings(self.students.iter().flat_map(|it| &it.entry.details));
        let columns: Vec<_> =
            ["name"].iter().chain(&own).map(|it| it.to_string()).chain(marks.columns()).collect();
        let has_wide_text = |it: &Enrolled| {
            !it.name.as_str().is_ascii() || it.entry.details.iter().any(|it| !it.text.is_ascii())
        };
        let is_wide = matches!(marks, Marks::Seasons(it) if it.has_wide_names())
            || self.students.iter().any(has_wide_text);
        let mut writer = RowWriter::begin(out, format, &columns, is_wide)?;
        self.figures(store, marks, &mut |at, figures| {
            let Enrolled { name, entry } = &self.students[at];
            let details = own.iter().map(|heading| entry.text_under(heading));
            writer.row(
                &[name.as_str()]
                    .into_iter()
                    .chain(details)
                    .map(text)
                    .chain(figures)
                    .collect::<Vec<_>>(),
            )
        })?;
        Ok(writer.end()?)
    }

    /// A row that is not surely one student's gets no marks, and is reported.
    pub fn write_into(
        &self,
        store: &mut Store,
        marks: Marks<'_>,
        file: &Path,
        reading: &Reading,
        out: &mut dyn Write,
    ) -> Result<(), Failure> {
        if matches!(marks, Marks::Seasons(it) if it.are_all) {
            return Err("--into has room for one season; name it with --season".into());
        }
        let list = reading.parse(file, true)?;
        let settled = roster::settled(&list.students, &self.students, &reading.choices())?;
        let found = Comparison::new(&list.students, &self.students).recognise(settled);
        let (mut lines, mut cells, mut unmatched) = (HashMap::new(), HashMap::new(), list.faults);
        for (Student { line, entry, .. }, found) in list.students.iter().zip(found) {
            let why = match found {
                Found::Known(at) => {
                    lines.insert(at, *line);
                    continue;
                }
                Found::Nobody => {
                    format!("is on no class list. If that is wrong, add: --same {line}=NAME")
                }
                Found::Perhaps(at) => {
                    let Enrolled { name, entry } = &self.students[at];
                    format!(
                        "may or may not be {name} ({}). If so, add: --same {line}={name}",
                        entry.in_words()
                    )
                }
            };
            unmatched.push(format!("line {line}: no marks, as {:?} {why}", entry.in_words()));
        }
        self.figures(store, marks, &mut |at, figures| {
            let written =
                |cell| if let Cell::Number(number) = cell { number } else { String::new() };
            cells.extend(
                lines.get(&at).map(|line| (*line, figures.into_iter().map(written).collect())),
            );
            Ok(())
        })?;
        let filled = list.sheet.with_columns(&marks.columns(), &cells);
        out.write_all(
            &filled.map_err(|fault| format!("cannot fill in {}: {fault}", file.display()))?,
        )?;
        let summary =
            format!("Rows with marks: {}. Not matched: {}.", cells.len(), unmatched.len());
        report([unmatched, list.notes].concat());
        eprintln!("{summary}");
        Ok(())
    }

    fn figures(&self, store: &mut Store, marks: Marks<'_>, emit: Emit<'_>) -> Result<(), Failure> {
        let others = match marks {
            Marks::Seasons(seasons) => self.of_seasons(store, seasons, emit)?,
            Marks::Table(_, standings) => self.of_table(standings, emit)?,
        };
        // A student who plays under a name that is not listed would otherwise lose the marks unnoticed.
        if let Some(first) = others.first() {
            let players = counted(others.len(), "player");
            eprintln!(
                "Left out: {players} on no class list, such as {first}. See: dicehall export"
            );
        }
        Ok(())
    }

    /// Gives the players who are not in the class.
    fn of_seasons(
        &self,
        store: &mut Store,
        seasons: &Seasons,
        emit: Emit<'_>,
    ) -> Result<BTreeSet<Name>, Failure> {
        let mut others = BTreeSet::new();
        for (id, season) in &seasons.list {
            let mut records = HashMap::<String, Vec<(GameId, Kind, Record)>>::new();
            store.export(*id, |name, it| {
                let record = it.game.known().map(|game| (game, it.kind, it.record));
                records.entry(name.to_string()).or_default().extend(record);
                true
            })?;
            for (at, Enrolled { name, .. }) in self.students.iter().enumerate() {
                let (mut careers, mut row) = (Kind::ALL.map(Career::new), Vec::new());
                for (game, kind, record) in records.remove(name.as_str()).unwrap_or_default() {
                    *careers[kind as usize].record_mut(game) = record;
                }
                for (game, kind) in games_and_kinds() {
                    let career = &careers[kind as usize];
                    let Record { rounds, wins, .. } = career.record(Some(game));
                    row.extend([rounds, wins].map(number));
                    let score = |order: Order| any_number(order.score(career, Some(game)).ok());
                    row.extend(orders(game).map(score));
                }
                row.extend(seasons.are_all.then(|| text(season)));
                emit(at, row)?;
            }
            others.extend(records.keys().map(|name| Name::stored(name)));
        }
        Ok(others)
    }

    /// Gives the players who are not in the class.
    fn of_table(&self, standings: &Standings, emit: Emit<'_>) -> io::Result<BTreeSet<Name>> {
        let seats = standings.ranked(Order::Wins).into_iter().zip(standings.bands());
        let mut seats: HashMap<_, _> =
            seats.map(|((rank, it), band)| ((it.name.key(), it.kind), (rank, it, band))).collect();
        let more = Kind::ALL.len() * tournament_columns(standings).len();
        for (at, Enrolled { name, .. }) in self.students.iter().enumerate() {
            let own = Kind::ALL.map(|kind| seats.remove(&(name.key(), kind)));
            let usual = own.into_iter().flat_map(|seat| match seat {
                Some((rank, it, _)) => [
                    number(it.rounds),
                    number(it.wins),
                    any_number(it.skill()),
                    number(rank),
                    number(it.missed),
                    any_number(it.matches.as_ref().map(|it| it.forfeits)),
                ],
                None => [number(0), number(0), Cell::Empty, Cell::Empty, Cell::Empty, Cell::Empty],
            });
            let banded = own.into_iter().flat_map(|it| {
                tournament_cells(it.map(|(_, seat, _)| seat), it.and_then(|(_, _, place)| place))
            });
            emit(at, usual.chain(banded.take(more)).collect())?;
        }
        Ok(seats.into_values().map(|(_, seat, ..)| seat.name.clone()).collect())
    }
}

impl Marks<'_> {
    fn columns(self) -> Vec<String> {
        match self {
            Self::Seasons(seasons) => {
                let figures = games_and_kinds().flat_map(|(game, kind)| {
                    let words = ["rounds", "wins"].into_iter().chain(orders(game).map(Order::word));
                    words.map(move |word| format!("{game}_{}_{word}", KIND_WORDS[kind as usize]))
                });
                figures.chain(seasons.are_all.then(|| "season".to_owned())).collect()
            }
            Self::Table(game, standings) => {
                let usual = &["rounds", "wins", "skill", "rank", "missed", "forfeits"];
                let parts = [usual, tournament_columns(standings)]
                    .into_iter()
                    .flat_map(|words| KIND_WORDS.map(|kind| (kind, words)));
                parts
                    .flat_map(|(kind, words)| {
                        words.iter().map(move |word| format!("{game}_{kind}_{word}"))
                    })
                    .collect()
            }
        }
    }
}

fn games_and_kinds() -> impl Iterator<Item = (GameId, Kind)> {
    GameId::ALL.into_iter().flat_map(|game| Kind::ALL.map(|kind| (game, kind)))
}

fn orders(game: GameId) -> impl Iterator<Item = Order> {
    [game.info().has_skill.then_some(Order::Skill), game.is_duel().then_some(Order::Rating)]
        .into_iter()
        .flatten()
}
