//! `dicehall admin players`.

use std::io::{self, Write};

use super::common::Failure;
use super::rows::{Cell, Format, RowWriter, any_number, date, number, text};
use crate::cli::overview::{self, Nameless, Player};
use crate::engine::GameId;
use crate::player::Kind;
use crate::player::activity::{Awaiting, ConnectionReport, Trouble, unix_time};
use crate::store::{Acknowledged, Store};
use crate::text::{Column, Page, Style, ago, counted, duration};

const COLUMNS: [&str; 12] = [
    "name",
    "state",
    "connections",
    "last_seen",
    "hand_rounds",
    "bot_rounds",
    "waiting_for",
    "waiting_seconds",
    "last_error",
    "error_kind",
    "error_time",
    "address",
];

pub fn run(store: &mut Store, game: Option<GameId>, format: Option<Format>) -> Result<(), Failure> {
    let (reports, answered) = store.gather_reports()?;
    match answered {
        Acknowledged::NoServer => eprintln!("No server is running, so nobody is connected."),
        Acknowledged::NotYet => {
            eprintln!("A server has not answered, so its connections are missing.")
        }
        Acknowledged::ByAll => {}
    }
    let (players, nameless) = overview::gather(store.attendance(game)?, reports);
    let out = &mut io::stdout();
    let Some(format) = format else {
        return Ok(out.write_all(in_words(&players, &nameless).as_bytes())?);
    };
    let rows = players.iter().map(player_row).chain(nameless.iter().map(nameless_row));
    Ok(RowWriter::all(out, format, &COLUMNS, &rows.collect::<Vec<_>>())?)
}

fn player_row(player: &Player) -> Vec<Cell> {
    let seen = if player.connections.is_empty() { player.last_seen() } else { Some(unix_time()) };
    let mut row = vec![
        text(&player.attendance.name),
        text(player.state.word()),
        number(player.connections.len()),
        text(seen.map(date).unwrap_or_default()),
    ];
    row.extend(player.attendance.rounds.map(number));
    row.extend(waiting_cells(player.held_up()));
    row.extend(trouble_cells(player.last_trouble()));
    row.push(Cell::Empty);
    row
}

fn nameless_row(Nameless { example: it, count }: &Nameless) -> Vec<Cell> {
    let (state, seen) = it.awaiting.map_or(("closed", it.seconds), |_| ("no-name", 0));
    let mut row = vec![
        Cell::Empty,
        text(state),
        number(count),
        text(date(unix_time() - seen)),
        Cell::Empty,
        Cell::Empty,
    ];
    row.extend(waiting_cells(Some(it)));
    row.extend(trouble_cells(it.trouble.as_ref().map(|trouble| (it.kind, trouble))));
    row.push(text(it.address));
    row
}

fn waiting_cells(connection: Option<&ConnectionReport>) -> [Cell; 2] {
    let (awaiting, seconds) =
        connection.and_then(|it| Some((wait_words(it.awaiting?).0, it.seconds))).unzip();
    [text(awaiting.unwrap_or_default()), any_number(seconds)]
}

fn trouble_cells(trouble: Option<(Kind, &Trouble)>) -> [Cell; 3] {
    let words =
        trouble.map(|(kind, it)| [it.code.to_string(), kind.word().into(), date(it.unix_time)]);
    words.unwrap_or_default().map(text)
}

/// For programs, and for people.
fn wait_words(awaiting: Awaiting) -> (&'static str, &'static str) {
    match awaiting {
        Awaiting::FirstRequest => ("first-request", "has sent nothing"),
        Awaiting::Request => ("request", "has asked for nothing"),
        Awaiting::LineEnd => ("line-end", "bytes with no line end"),
        Awaiting::Answer => ("answer", "a question open"),
        Awaiting::Server => ("server", "waits or watches"),
        Awaiting::Reader => ("reader", "reads no replies"),
    }
}

fn wait_in_words(it: &ConnectionReport) -> String {
    match it.awaiting {
        Some(awaiting) => format!("{} for {}", wait_words(awaiting).1, duration(it.seconds)),
        None => format!("closed {}", ago(it.seconds)),
    }
}

fn in_words(players: &[Player], nameless: &[Nameless]) -> String {
    let since = |time: u64| ago(unix_time().saturating_sub(time));
    let line = |it: &Player| {
        let seen = if it.connections.is_empty() {
            it.last_seen().map_or("-".into(), since)
        } else {
            "online".into()
        };
        let trouble =
            it.last_trouble().map(|(kind, trouble)| match it.is_stopped_by_trouble(kind) {
                true => {
                    format!("{}: {}, {}", trouble.code, trouble.explain(), since(trouble.unix_time))
                }
                false => format!("earlier: {}", trouble.code),
            });
        let [hand, bot] = it.attendance.rounds.map(|it| it.to_string());
        let problem: Vec<_> = it.held_up().map(wait_in_words).into_iter().chain(trouble).collect();
        (
            Style::Plain,
            vec![
                it.attendance.name.to_string(),
                it.state.word().into(),
                seen,
                hand,
                bot,
                problem.join("; "),
            ],
        )
    };
    let nameless_line = |Nameless { example, count }: &Nameless| {
        let error = example.trouble.as_ref().map(|it| format!("{}: {}", it.code, it.explain()));
        (
            Style::Plain,
            vec![
                example.address.to_string(),
                count.to_string(),
                wait_in_words(example),
                error.unwrap_or_default(),
            ],
        )
    };
    let mut bytes = Vec::new();
    let page = &mut Page::unwrapped(&mut bytes);
    let states = players
        .chunk_by(|a, b| a.state == b.state)
        .map(|alike| format!("{} {}", alike.len(), alike[0].state.word()));
    page.say(
        [counted(players.len(), "player")].into_iter().chain(states).collect::<Vec<_>>().join(", "),
    );
    if !players.is_empty() {
        let [name, state, seen, problem] = ["Name", "State", "Seen", "Problem"].map(Column::words);
        page.table(
            &[name, state, seen, Column::number("By hand"), Column::number("By bot"), problem],
            &players.iter().map(line).collect::<Vec<_>>(),
        );
    }
    if !nameless.is_empty() {
        let [address, doing, error] =
            ["With no name, from", "Doing", "Last error"].map(Column::words);
        page.say("");
        page.table(
            &[address, Column::number("Count"), doing, error],
            &nameless.iter().map(nameless_line).collect::<Vec<_>>(),
        );
    }
    String::from_utf8_lossy(&bytes).replace('\r', "")
}
