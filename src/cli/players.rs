//! `dicehall admin players`.

use std::io::Write;

use super::common::{Failure, noting};
use crate::admin::overview::{self, Nameless, Player, wait_in_words, wait_words};
use crate::admin::rows::{Cell, Format, RowWriter, any_number, date, number, text};
use crate::engine::GameId;
use crate::player::Kind;
use crate::player::activity::{ConnectionReport, Trouble, unix_time};
use crate::store::Store;
use crate::text::{Column, Page, Style, counted};

const COLUMNS: [&str; 13] = [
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
    "code_error",
];

pub fn run(
    store: &mut Store,
    game: Option<GameId>,
    format: Option<Format>,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let reports = noting(|notes| overview::ask_servers(store, notes))?;
    store.flush()?;
    let (players, nameless) = overview::gather(store, game, reports)?;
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
    let fault = player.attendance.code_fault.as_ref();
    row.extend([Cell::Empty, fault.map_or(Cell::Empty, |it| text(&it.words))]);
    row
}

fn nameless_row(Nameless { example: it, count }: &Nameless) -> Vec<Cell> {
    let (state, seen) = it.awaiting.map_or(("closed", it.seconds), |_| ("no-name", 0));
    let seen = text(date(unix_time() - seen));
    let mut row = vec![Cell::Empty, text(state), number(count), seen, Cell::Empty, Cell::Empty];
    row.extend(waiting_cells(Some(it)));
    row.extend(trouble_cells(it.trouble.as_ref().map(|trouble| (it.kind, trouble))));
    row.extend([text(it.address), Cell::Empty]);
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

fn player_line(player: &Player) -> (Style, Vec<String>) {
    let last_seen = player.last_seen().map_or("-".into(), overview::since);
    let seen = if player.connections.is_empty() { last_seen } else { "online".into() };
    let (name, state) = (player.attendance.name.to_string(), player.state.word().into());
    let [hand, bot] = player.attendance.rounds.map(|it| it.to_string());
    (Style::Plain, vec![name, state, seen, hand, bot, player.problems().join("; ")])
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
