//! Boards and records as aligned tables.

use crate::engine::{GameId, HouseBot};
use crate::limits::{BOARD_ROWS, QUALIFYING_MATCHES, QUALIFYING_ROUNDS};
use crate::play::TableCode;
use crate::play::leaderboard::{
    Board, Career, Conduct, Lead, League, Order, Place, Query, Record, Row, game_word,
};
use crate::player::activity::Activity;
use crate::player::{Kind, Name};
use crate::protocol::help;
use crate::text::{Column, Page, Style, ago, counted};

/// A board, with the asker's own row marked, and added if it is not among the rows.
pub fn with_place(board: &Board, place: &Place, page: &mut Page<'_>) {
    if let Place::Ranked(own) = place {
        let below = (!board.rows.contains(own)).then_some(own);
        draw(board, below, Some(&own.name), page);
    } else {
        draw(board, None, None, page);
        if board.table.is_none() {
            absence(board.query, place, page);
        }
    }
}

pub fn absence(query: Query, place: &Place, page: &mut Page<'_>) {
    page.say(match (place, query.order, query.game) {
        (Place::Needs(matches), Order::Rating, Some(game)) => {
            format!("{} Type: play {game}", help::until_rated(*matches))
        }
        _ => help::absence(query, place),
    });
}

pub fn draw(board: &Board, below: Option<&Row>, own: Option<&Name>, page: &mut Page<'_>) {
    let (query, order) = (board.query, board.query.order);
    let game = match (board.table, query.game) {
        (Some(code), game) => format!("Table {code} ({})", game_word(game)),
        (None, Some(game)) => format!("The game of {game}"),
        (None, None) => "All games".to_owned(),
    };
    let league = match query.league {
        _ if board.table.is_some() => "",
        League::Everyone => "",
        league => &format!(", {} only", league.word()),
    };
    let players = counted(board.players, "player");
    page.styled(Style::Strong, format!("{game}, by {}{league}: {players}", order.word()));
    if board.rows.is_empty() {
        let [people, bots] = QUALIFYING_MATCHES;
        let entry = match order {
            _ if board.table.is_some() => return page.say("Nobody has taken a seat yet."),
            Order::Wins => "One ranked round takes first place.",
            Order::Rating => &format!("It takes {people} matches, or {bots} for a bot."),
            Order::Chips => "It takes one ranked bet.",
            Order::Rate | Order::Skill => &format!("It takes {QUALIFYING_ROUNDS} ranked rounds."),
        };
        page.say(format!("Nobody is on this board yet. {entry}"));
        if order != Order::Rating {
            return leading_bots(board, page);
        }
    }
    let mut columns = vec![
        Column::words(""),
        Column::number("Rank"),
        Column::words("Name"),
        Column::words("Kind").spare_if(true),
        Column::number("Rounds").spare_if(true),
        Column::number("Wins").spare_if(order != Order::Wins),
        Column::number("Win %"),
    ];
    let is_tournament = board.rows.first().is_some_and(|it| it.conduct.is_some());
    if is_tournament {
        columns.extend(conduct_columns());
    } else {
        columns.push(Column::number("Chips").spare_if(order != Order::Chips));
    }
    let score_heading = match order {
        Order::Wins | Order::Chips => None,
        Order::Rate => Some("Rate"),
        Order::Skill => Some("Skill"),
        Order::Rating => Some("Rating"),
    };
    columns.extend(score_heading.map(Column::number));
    let line = |row: &Row| {
        let (style, mark) = highlight(is_own(&row.name, row.kind, own));
        let mut cells = vec![
            mark.to_owned(),
            row.rank.to_string(),
            row.name.to_string(),
            row.kind.word().to_owned(),
            row.record.rounds.to_string(),
            row.record.wins.to_string(),
            percentage(&row.record),
        ];
        match row.conduct {
            Some(conduct) => cells.extend(conduct_cells(conduct)),
            None => cells.push(row.record.chips.to_string()),
        }
        cells.push(row.score.to_string());
        (style, cells)
    };
    let mut rows: Vec<_> = board.rows.iter().chain(below).map(line).collect();
    let rated = query.game.filter(|_| order == Order::Rating);
    // The weakest goes in first, so that the places of the others stay true.
    for (bot, rating) in HouseBot::ALL.into_iter().filter_map(|it| Some((it, it.rating(rated?)?))) {
        let above =
            board.rows.iter().chain(below).filter(|it| it.score.units > rating.into()).count();
        let cells = ["", "", bot.name(), "house", "", "", "", "", &rating.to_string()];
        rows.insert(above, (Style::Faint, cells.map(String::from).into()));
    }
    page.table(&columns, &rows);
    if let Some(code) = board.table {
        more_seats(code, board.players, rows.len(), page);
    }
    lead(board.lead, page);
    if order == Order::Rate {
        let note = "Rate is the share of wins that a player very likely reaches (95%).";
        page.styled(Style::Faint, note);
    }
    leading_bots(board, page);
}

fn leading_bots(Board { query, leading_bots, .. }: &Board, page: &mut Page<'_>) {
    if leading_bots.is_empty() {
        return;
    }
    let names: Vec<_> = leading_bots.iter().map(Name::as_str).collect();
    let is_usual = query.named(query.game, None).is_ok_and(|usual| usual.order == query.order);
    let words = [
        Some("top"),
        query.game.map(GameId::word),
        (!is_usual).then(|| query.order.word()),
        Some("bots"),
    ];
    let request: Vec<_> = words.into_iter().flatten().collect();
    page.styled(
        Style::Faint,
        format!("Leading bots: {}. To see them, type: {}", names.join(", "), request.join(" ")),
    );
}

/// Says how many of a table's seats are not among those shown, and how to see more of them.
pub fn more_seats(code: TableCode, seats: usize, shown: usize, page: &mut Page<'_>) {
    let (more, most) = (seats.saturating_sub(shown), seats.min(BOARD_ROWS));
    if shown < most {
        page.say(format!("And {more} more. For {most} rows, type: top {code} {most}"));
    } else if more > 0 {
        page.say(format!("And {more} more."));
    }
}

/// Whether a row is the reader's. Only people read this voice, so their bot's row is not.
pub fn is_own(name: &Name, kind: Kind, own: Option<&Name>) -> bool {
    kind == Kind::Human && own == Some(name)
}

/// A row's style, and the mark in its first column.
pub fn highlight(is_own: bool) -> (Style, &'static str) {
    if is_own { (Style::Good, ">") } else { (Style::Plain, " ") }
}

pub fn conduct_columns() -> [Column; 2] {
    ["ms/move", "Forfeits"].map(Column::number)
}

pub fn conduct_cells(it: Conduct) -> [String; 2] {
    [format!("{:.1}", it.ms_per_move), it.forfeits.to_string()]
}

pub fn lead(lead: Option<Lead>, page: &mut Page<'_>) {
    let Some(lead) = lead else { return };
    let (wins, needed) = (counted(lead.wins, "win"), lead.needed);
    let verdict = if lead.wins == 0 {
        "The leaders are level.".to_owned()
    } else if lead.is_too_close() {
        format!("Too close to call: the lead is {wins}, and one under {needed} may be luck.")
    } else {
        format!("The lead of {wins} is more than luck is likely to give.")
    };
    page.styled(Style::Notice, verdict);
}

pub fn stats(name: &Name, careers: &[Career], page: &mut Page<'_>) {
    let mut rows = Vec::new();
    for (kind, career) in Kind::ALL.into_iter().zip(careers) {
        for game in career.scopes() {
            let (record, luck, none) = (career.record(game), career.luck(game), || "-".to_owned());
            let cells = vec![
                game_word(game).to_owned(),
                kind.word().to_owned(),
                record.rounds.to_string(),
                record.wins.to_string(),
                record.chips.to_string(),
                Order::Skill.score(career, game).map_or(none(), |skill| skill.to_string()),
                career.rating(game).map_or(none(), |points| {
                    format!("{points}{}", if record.rating.needs(kind) > 0 { "?" } else { "" })
                }),
                luck.and_then(|luck| luck.expected_wins)
                    .map_or(none(), |wins| format!("{wins:.1}")),
                luck.map_or(none(), |luck| format!("{:+.1}", luck.extra_wins)),
                percentage(&record),
                record.losses.to_string(),
            ];
            rows.push((if game.is_none() { Style::Strong } else { Style::Plain }, cells));
        }
    }
    if rows.is_empty() {
        return page
            .say(format!("There is no ranked round for {name} yet. To start, type: play 21"));
    }
    page.styled(Style::Strong, format!("The record of {name}"));
    let columns = [
        Column::words("Game"),
        Column::words("Kind"),
        Column::number("Rounds"),
        Column::number("Wins"),
        Column::number("Chips"),
        Column::number("Skill"),
        Column::number("Rating"),
        Column::number("Expected").spare_if(true),
        Column::number("Luck"),
        Column::number("Win %").spare_if(true),
        Column::number("Losses").spare_if(true),
    ];
    page.table(&columns, &rows);
    if rows.iter().flat_map(|(_, cells)| cells).any(|it| it.ends_with('?')) {
        page.styled(Style::Faint, "A rating with a ? is provisional, and not on the board yet.");
    }
    if careers.iter().any(|career| career.luck(None).is_some()) {
        let skill = format!(
            "Skill is 100 for best play, and shows after {QUALIFYING_ROUNDS} rounds of a game."
        );
        let luck = "Expected is the wins that these decisions bring on average; luck is the rest.";
        page.styled(Style::Faint, skill);
        page.styled(Style::Faint, luck);
    }
}

pub fn last_error((bot, now): &(Activity, u64), page: &mut Page<'_>) {
    let Some(trouble) = &bot.trouble else { return };
    let (code, when) = (&trouble.code, ago(now.saturating_sub(trouble.unix_time)));
    let since = if bot.open_trouble().is_none() { " It has finished a round since." } else { "" };
    let words = format!("Your bot's last error, {when}: {code} ({}).{since}", trouble.explain());
    page.styled(Style::Notice, words);
}

fn percentage(record: &Record) -> String {
    format!("{:.1}", 100.0 * record.wins as f64 / record.rounds.max(1) as f64)
}
