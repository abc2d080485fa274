//! `dicehall admin players`.

use std::io::Write;

use super::common::{Failure, NO_SERVER};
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

pub fn run(
    store: &mut Store,
    game: Option<GameId>,
    format: Option<Format>,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let (reports, answered) = store.gather_reports()?;
    match answered {
        Acknowledged::NoServer => eprintln!("{NO_SERVER}"),
        Acknowledged::NotYet => {
            eprintln!("A server has not answered, so its connections are missing.")
        }
        Acknowledged::ByAll => {}
    }
    let (players, nameless) = overview::gather(store.attendance(game)?, reports);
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
    let seen = text(date(unix_time() - seen));
    let mut row = vec![Cell::Empty, text(state), number(count), seen, Cell::Empty, Cell::Empty];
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

/// What a connection waits for: a keyword for programs, and a phrase for people.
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

fn player_line(player: &Player) -> (Style, Vec<String>) {
    let since = |time: u64| ago(unix_time().saturating_sub(time));
    let last_seen = player.last_seen().map_or("-".into(), since);
    let seen = if player.connections.is_empty() { last_seen } else { "online".into() };
    let trouble = player.last_trouble().map(|(kind, it)| {
        if player.is_stopped_by_trouble(kind) {
            format!("{}: {}, {}", it.code, it.explain(), since(it.unix_time))
        } else {
            format!("earlier: {}", it.code)
        }
    });
    let problems: Vec<_> = player.held_up().map(wait_in_words).into_iter().chain(trouble).collect();
    let (name, state) = (player.attendance.name.to_string(), player.state.word().into());
    let [hand, bot] = player.attendance.rounds.map(|it| it.to_string());
    (Style::Plain, vec![name, state, seen, hand, bot, problems.join("; ")])
}

fn nameless_line(Nameless { example, count }: &Nameless) -> (Style, Vec<String>) {
    let error = example.trouble.as_ref().map(|it| format!("{}: {}", it.code, it.explain()));
    let (address, doing) = (example.address.to_string(), wait_in_words(example));
    (Style::Plain, vec![address, count.to_string(), doing, error.unwrap_or_default()])
}

fn in_words(players: &[Player], nameless: &[Nameless]) -> String {
    let mut bytes = Vec::new();
    let page = &mut Page::unwrapped(&mut bytes);
    let mut counts = vec![counted(players.len(), "player")];
    for alike in players.chunk_by(|a, b| a.state == b.state) {
        counts.push(format!("{} {}", alike.len(), alike[0].state.word()));
    }
    page.say(counts.join(", "));
    if !players.is_empty() {
        let [name, state, seen, problem] = ["Name", "State", "Seen", "Problem"].map(Column::words);
        let [hand, bot] = ["By hand", "By bot"].map(Column::number);
        let lines: Vec<_> = players.iter().map(player_line).collect();
        page.table(&[name, state, seen, hand, bot, problem], &lines);
    }
    if !nameless.is_empty() {
        let [address, doing, error] =
            ["With no name, from", "Doing", "Last error"].map(Column::words);
        let lines: Vec<_> = nameless.iter().map(nameless_line).collect();
        page.say("");
        page.table(&[address, Column::number("Count"), doing, error], &lines);
    }
    String::from_utf8_lossy(&bytes).replace('\r', "")
}
