//! The gradebook, which has one row for each student.

use std::collections::{BTreeSet, HashMap};
use std::io::Write;

use super::deadline::{Deadline, exams_by};
use super::mark::Mark;
use super::roster::hide_passwords;
use super::rows::{Cell, Format, RowWriter, any_number, date, headings, number, text};
use super::{Failure, Notes};
use crate::engine::GameId;
use crate::play::exam::KeptExam;
use crate::play::leaderboard::{Career, Order, Record};
use crate::play::room::{Standing, Standings};
use crate::player::roster::{Enrolled, Entry};
use crate::player::{Kind, Name};
use crate::store::{HandedIn, Seasons, Store, StoredGame, Whose};
use crate::text::{counted, keyword_enum};

const KIND_WORDS: [&str; 2] = ["hand", "bot"];
/// A public hall may have very many players outside the class, so they are counted only this far.
const OTHERS_COUNTED: usize = 1000;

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

/// What an export is about.
pub enum Figures {
    Seasons(Seasons, Option<Deadline>),
    Table(StoredGame, Standings),
}

/// Takes a student's place in the class, and some cells of their row.
type Emit<'a> = &'a mut dyn FnMut(usize, Vec<Cell>) -> Result<(), Failure>;

/// Gives the students on the class list, or every player if there is no list.
pub fn students(store: &mut Store) -> Result<Vec<Enrolled>, Failure> {
    let mut students = store.enrolled()?;
    if students.is_empty() {
        let unlisted = |name: Name| Enrolled {
            entry: Entry { key: name.key().into(), ..Entry::default() },
            name,
        };
        students.extend(store.all_names()?.into_iter().map(unlisted));
    }
    Ok(students)
}

pub struct Gradebook {
    pub students: Vec<Enrolled>,
    pub figures: Figures,
    /// The class list's own columns have these headings.
    details: Vec<String>,
}

impl Gradebook {
    pub fn read(store: &mut Store, figures: Figures, notes: &mut Notes) -> Result<Self, Failure> {
        let mut students = students(store)?;
        hide_passwords(&mut students, notes);
        let details = headings(students.iter().flat_map(|it| &it.entry.details));
        let details = details.into_iter().map(str::to_owned).collect();
        Ok(Self { students, figures, details })
    }

    pub fn columns(&self) -> Vec<String> {
        [vec!["name".to_owned()], self.details.clone(), self.figures.columns()].concat()
    }

    /// The columns before this one say who the student is.
    pub fn first_figure(&self) -> usize {
        1 + self.details.len()
    }

    /// A mark takes the place of all the figures.
    pub fn write(
        &self,
        store: &mut Store,
        mark: Option<Mark<'_>>,
        format: Format,
        out: &mut dyn Write,
        notes: &mut Notes,
    ) -> Result<(), Failure> {
        let mut columns = self.columns();
        if let Some(mark) = &mark {
            self.require_one_season("--mark")?;
            columns.splice(self.first_figure().., [mark.heading.clone()]);
        }
        let has_wide_text = |it: &Enrolled| {
            !it.name.as_str().is_ascii() || it.entry.details.iter().any(|it| !it.text.is_ascii())
        };
        let is_wide = matches!(&self.figures, Figures::Seasons(it, _) if it.has_wide_names())
            || self.students.iter().any(has_wide_text);
        let mut writer = RowWriter::begin(out, format, &columns, is_wide)?;
        self.rows(store, notes, &mut |_, mut row| {
            if let Some(mark) = &mark {
                let own = mark.of(&row)?;
                row.splice(self.first_figure().., [own]);
            }
            Ok(writer.row(&row)?)
        })?;
        Ok(writer.end()?)
    }

    pub fn require_one_season(&self, flag: &str) -> Result<(), String> {
        match self.figures {
            Figures::Seasons(Seasons { are_all: true, .. }, _) => {
                Err(format!("{flag} has room for one season; name it with --season"))
            }
            _ => Ok(()),
        }
    }

    /// Passes on each student's whole row.
    pub fn rows(
        &self,
        store: &mut Store,
        notes: &mut Notes,
        emit: Emit<'_>,
    ) -> Result<(), Failure> {
        let emit = &mut |at: usize, figures: Vec<Cell>| {
            let Enrolled { name, entry } = &self.students[at];
            let details = self.details.iter().map(|heading| entry.text_under(heading));
            emit(at, [name.as_str()].into_iter().chain(details).map(text).chain(figures).collect())
        };
        let others = match &self.figures {
            Figures::Seasons(seasons, deadline) => {
                self.of_seasons(store, seasons, deadline.as_ref(), notes, emit)?
            }
            Figures::Table(_, standings) => self.of_table(standings, emit)?,
        };
        // A student who plays under a name that is not listed would otherwise lose the marks unnoticed.
        if let Some(first) = others.first() {
            let players = match others.len() {
                OTHERS_COUNTED.. => "very many players".into(),
                count => counted(count, "player"),
            };
            notes.push(format!("Left out: {players} on no class list, such as {first}."));
        }
        Ok(())
    }

    /// Gives the players who are not in the class.
    fn of_seasons(
        &self,
        store: &mut Store,
        seasons: &Seasons,
        deadline: Option<&Deadline>,
        notes: &mut Notes,
        emit: Emit<'_>,
    ) -> Result<BTreeSet<Name>, Failure> {
        let mut others = BTreeSet::new();
        for (id, season) in &seasons.list {
            let mut records = HashMap::<String, Vec<(GameId, Kind, Record)>>::new();
            store.export(*id, Whose::Class, |name, it| {
                let record = it.game.known().map(|game| (game, it.kind, it.record));
                records.entry(name.to_string()).or_default().extend(record);
                true
            })?;
            let mut exams = HashMap::<String, Vec<KeptExam>>::new();
            for HandedIn { name, kept, .. } in exams_by(deadline, *id, store, notes)? {
                exams.entry(name.to_string()).or_default().push(kept);
            }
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
                let own = exams.remove(name.as_str()).unwrap_or_default();
                row.extend(exam_columns().map(|(game, part)| {
                    let kept = own.iter().find(|it| it.exam.game == game);
                    kept.map_or(Cell::Empty, |kept| part.cell(kept))
                }));
                emit(at, row)?;
            }
            others.extend(store.outside_the_class(*id, OTHERS_COUNTED)?);
            others.extend(exams.keys().map(|name| Name::stored(name)));
        }
        Ok(others)
    }

    /// Gives the players who are not in the class.
    fn of_table(&self, standings: &Standings, emit: Emit<'_>) -> Result<BTreeSet<Name>, Failure> {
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

impl Figures {
    /// Finds a table that has ended, or else a season, which by default is the present one.
    pub fn find(
        store: &mut Store,
        table: Option<&str>,
        season: Option<&str>,
        deadline: Option<Deadline>,
    ) -> Result<Self, Failure> {
        let Some(code) = table else {
            return Ok(Self::Seasons(store.seasons_called(season)?, deadline));
        };
        let (game, standings) = super::export::table_called(code, store)?;
        Ok(Self::Table(game, standings))
    }

    fn columns(&self) -> Vec<String> {
        match self {
            Self::Seasons(seasons, _) => {
                let figures = games_and_kinds().flat_map(|(game, kind)| {
                    let words = ["rounds", "wins"].into_iter().chain(orders(game).map(Order::word));
                    words.map(move |word| format!("{game}_{}_{word}", KIND_WORDS[kind as usize]))
                });
                let exams =
                    exam_columns().map(|(game, part)| format!("{game}_bot_{}", part.word()));
                figures.chain(seasons.are_all.then(|| "season".to_owned())).chain(exams).collect()
            }
            Self::Table(game, standings) => {
                let game = game.word();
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

keyword_enum! {
    pub enum ExamPart {
        Score => "exam",
        Skill => "exam_skill",
        Time => "exam_time",
        Version => "exam_version",
    }
}

impl ExamPart {
    fn cell(self, KeptExam { exam, unix_time }: &KeptExam) -> Cell {
        match self {
            Self::Score => number(format!("{:.1}", 100.0 * exam.score.share())),
            Self::Skill => any_number(exam.skill.map(|it| format!("{it:.2}"))),
            Self::Time => text(date(*unix_time)),
            Self::Version => text(&exam.label),
        }
    }
}

/// The figures to mark by come first, and then when and with what each exam was sat.
fn exam_columns() -> impl Iterator<Item = (GameId, ExamPart)> {
    let mut duels: Vec<_> = GameId::ALL.into_iter().filter(|game| game.is_duel()).collect();
    duels.sort_by_key(|game| game.word());
    let groups = [[ExamPart::Score, ExamPart::Skill], [ExamPart::Time, ExamPart::Version]];
    let all = groups.into_iter().flat_map(move |parts| {
        duels.clone().into_iter().flat_map(move |game| parts.map(|part| (game, part)))
    });
    all.filter(|(game, part)| *part != ExamPart::Skill || game.info().has_skill)
}

fn games_and_kinds() -> impl Iterator<Item = (GameId, Kind)> {
    GameId::ALL.into_iter().flat_map(|game| Kind::ALL.map(|kind| (game, kind)))
}

fn orders(game: GameId) -> impl Iterator<Item = Order> {
    [game.info().has_skill.then_some(Order::Skill), game.is_duel().then_some(Order::Rating)]
        .into_iter()
        .flatten()
}
