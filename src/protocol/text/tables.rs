//! What people see of a table. No line grows with the number of seats.

use super::boards::{conduct_cells, conduct_columns, highlight, is_own, lead, more_seats};
use super::label;
use crate::engine::YesNo;
use crate::limits::NAMES_IN_A_LINE;
use crate::play::leaderboard::Order;
use crate::play::room::{Listing, NameList, News, Phase, Standings, Terms};
use crate::player::Name;
use crate::text::{Column, Page, Style, counted};

const PODIUM_ROWS: usize = 10;
const LISTED_TABLES: usize = 20;

fn terms(Terms { game, rounds, .. }: Terms) -> String {
    format!("{} of {game}", counted(rounds, "round"))
}

pub fn hosted(table: &Listing, url: Option<&str>, page: &mut Page<'_>) {
    let (code, clock) = (table.code, counted(table.terms.clock.as_secs(), "second"));
    let terms = terms(table.terms);
    page.styled(Style::Strong, format!("Table {code} is open: {terms}, {clock} to answer."));
    page.say(format!("Players type: join {code}"));
    if let Some(url) = url {
        page.say(format!("For the projector: {url}/table/{code}"));
    }
    page.say("Type start when they are here, or stop to end it.");
}

pub fn joined(table: &Listing, page: &mut Page<'_>) {
    let (code, terms) = (table.code, terms(table.terms));
    let how = if table.terms.game.is_duel() { "one match in each" } else { "same dice for all" };
    page.styled(Style::Strong, format!("You have a seat at table {code}: {terms}, {how}."));
    page.say(match table.phase {
        Phase::Waiting => "The host will start it. Meanwhile you can type rules, or leave.",
        _ => "It has started, and you are dealt in at the next round.",
    });
}

pub fn mention(table: &Listing, page: &mut Page<'_>) {
    let (code, terms) = (table.code, terms(table.terms));
    let words = format!("Table {code} waits for players: {terms}. Type: join {code}");
    page.styled(Style::Notice, words);
}

pub fn list(tables: &[Listing], page: &mut Page<'_>) {
    if tables.is_empty() {
        return page.say("There are no tables. To open one, type: host 21 10");
    }
    let mut tables: Vec<&Listing> = tables.iter().rev().collect();
    tables.sort_by_key(|table| (table.phase == Phase::Over, table.phase != Phase::Waiting));
    let row = |Listing { code, terms, seats, phase, .. }: &&Listing| {
        let cells: [&dyn ToString; 5] = [code, &terms.game, &terms.rounds, seats, &phase.word()];
        (Style::Plain, cells.map(ToString::to_string).into())
    };
    let [code, game, state] = ["Code", "Game", "State"].map(Column::words);
    let columns = [code, game, Column::number("Rounds"), Column::number("Seats"), state];
    page.table(&columns, &tables.iter().take(LISTED_TABLES).map(row).collect::<Vec<_>>());
    if tables.len() > LISTED_TABLES {
        page.say(format!("And {} more.", tables.len() - LISTED_TABLES));
    }
    page.say("Type join and a code for a seat, or top and a code for the standings.");
}

pub fn tell(news: &News, own: Option<&Name>, page: &mut Page<'_>) {
    match news {
        News::Joined { who, seats } => {
            page.say(format!("Joined: {}. That makes {}.", names(who), counted(*seats, "seat")));
        }
        News::Round { number, of, players, seconds } => {
            let (players, clock) = (counted(*players, "player"), counted(*seconds, "second"));
            page.say("");
            let heading = format!("Round {number} of {of}: {players}, {clock} to answer.");
            page.styled(Style::Strong, heading);
        }
        News::Drew(event) => match event.kind.report {
            Some(report) => page.say(report(*event)),
            None => (event.kind.tell)(*event, page),
        },
        News::Waiting { on, seconds } => {
            let clock = counted(*seconds, "second");
            page.styled(Style::Faint, format!("Waiting for {}: {clock} left.", names(on)));
        }
        News::Chose { question, yes, no, missed } => {
            let words = question.kind.yes_no().unwrap_or(&YesNo::PLAIN).chosen;
            for (words, who) in [(words[0], yes), (words[1], no), ("Out of time", missed)] {
                if who.count > 0 {
                    page.say(format!("  {words}: {}", names(who)));
                }
            }
        }
        News::MatchesLeft(1) => {
            page.styled(Style::Faint, "One more match of this round is in play.")
        }
        News::MatchesLeft(count) => {
            page.styled(Style::Faint, format!("{count} more matches of this round are in play."))
        }
        News::Stalled => page.say("Nobody is ready, so the table waits."),
        News::WaitsForPeople => page
            .say("Every person is away, so the table waits. Its host can send it on with: start"),
        News::SitsOut { until } => page.say(format!(
            "The table has waited for you in vain more than once, so you sit out until round {until}."
        )),
        News::Removed(code) => {
            page.styled(Style::Strong, format!("The host has removed you from table {code}."))
        }
        News::Standings(standings) => leaders(standings, own, page),
        News::Over(standings) => podium(standings, own, page),
    }
}

fn names(NameList { names, count }: &NameList) -> String {
    let list = names.iter().map(|(name, kind)| label(name, *kind)).collect::<Vec<_>>().join(", ");
    if *count > names.len() { format!("{list} and {} more", count - names.len()) } else { list }
}

fn leaders(standings: &Standings, own: Option<&Name>, page: &mut Page<'_>) {
    let seats = standings.seats();
    let leaders: Vec<_> = seats
        .iter()
        .take(NAMES_IN_A_LINE)
        .map(|it| format!("{} {}", label(&it.name, it.kind), it.wins))
        .collect();
    let place = seats.iter().find(|seat| is_own(&seat.name, seat.kind, own)).map(|own| {
        let rank = 1 + seats.partition_point(|seat| seat.wins > own.wins);
        format!(" You have {}: number {rank} of {}.", own.wins, seats.len())
    });
    let place = place.unwrap_or_default();
    let when = if standings.terms.is_long() {
        format!(", after round {}", standings.played)
    } else {
        String::new()
    };
    page.styled(Style::Notice, format!("Wins so far{when}: {}.{place}", leaders.join(", ")));
}

fn podium(standings: &Standings, own: Option<&Name>, page: &mut Page<'_>) {
    let code = standings.code;
    if standings.played == 0 {
        let words = format!("Table {code} was closed before any round was played.");
        return page.styled(Style::Strong, words);
    }
    let rounds = counted(standings.played, "round");
    page.say("");
    page.styled(Style::Strong, format!("Table {code} is over after {rounds}."));
    let mut rows = Vec::new();
    for (at, (rank, seat)) in standings.ranked(Order::Wins).into_iter().enumerate() {
        let is_own = is_own(&seat.name, seat.kind, own);
        if at < PODIUM_ROWS || is_own {
            let (style, mark) = highlight(is_own);
            let cells: [&dyn ToString; 5] =
                [&mark, &rank, &seat.name, &seat.kind.word(), &seat.wins];
            let mut cells = Vec::from(cells.map(ToString::to_string));
            cells.extend(seat.skill().map(|skill| skill.to_string()));
            cells.extend(seat.matches.iter().flat_map(|it| conduct_cells(it.conduct())));
            cells.push(seat.missed.to_string());
            rows.push((style, cells));
        }
    }
    let [mark, name, kind] = ["", "Name", "Kind"].map(Column::words);
    let (game, [rank, wins, skill, missed]) =
        (standings.terms.game, ["Rank", "Wins", "Skill", "Missed"].map(Column::number));
    let mut columns = vec![mark, rank, name, kind, wins];
    columns.extend(game.info().has_skill.then_some(skill));
    columns.extend(game.is_duel().then(conduct_columns).into_iter().flatten());
    columns.push(missed.spare_if(true));
    page.table(&columns, &rows);
    more_seats(code, standings.seats().len(), rows.len(), page);
    lead(standings.lead(), page);
    if game.info().has_skill {
        page.say(format!("For the order of skill, type: top {code} skill"));
    }
}
