//! Boards and players as JSON. docs/web.md describes the shapes, and they are promised.

use serde_json::{Value, json};

use super::json::{self, score};
use super::request::Word;
use super::{HttpError, Site};
use crate::engine::GameId;
use crate::hall::Hall;
use crate::limits::FRONT_PAGE_TABLES;
use crate::play::leaderboard::{
    BoardPage, Career, League, Order, Place, Qualifier, Query, Record, Row, Selection, game_word,
};
use crate::player::{Kind, Name, PlayerRef};

pub fn board(hall: &Hall, selection: &Selection) -> Value {
    let named = hall.accounts.find(&Name::sought(&selection.find)).map(|(player, _)| player);
    let BoardPage { board, has_more, more_tied, qualifying, .. } =
        hall.boards.page(selection, named);
    let row = |it: &Row| {
        let mut row = counts(it.kind, &it.record);
        (row["rank"], row["name"], row["score"]) =
            (json!(it.rank), json!(it.name.as_str()), score(it.score));
        row
    };
    let qualifier = |it: &Qualifier| {
        let mut row = counts(it.kind, &it.record);
        (row["name"], row["needs"]) = (json!(it.name.as_str()), json!(it.needs));
        row["rating"] = json!(board.query.game.and(it.record.rating.shown()));
        row
    };
    json!({
        "game": game_word(board.query.game),
        "order": board.query.order.word(),
        "league": board.query.league.word(),
        "players": board.players,
        "rows": board.rows.iter().map(row).collect::<Value>(),
        "has_more": has_more,
        "more_tied": more_tied,
        "qualifying": qualifying.iter().map(qualifier).collect::<Value>(),
    })
}

pub fn front_page(Site { hall, game_port, .. }: &Site, selection: &Selection) -> Value {
    let [humans, bots] = [League::Humans, League::Bots].map(|league| {
        let query = Query { league, ..selection.query };
        board(hall, &Selection { query, ..selection.clone() })
    });
    let player =
        |(name, kind): &(Name, Kind)| json!({ "name": name.as_str(), "kind": kind.word() });
    let players: Value = hall.accounts.present().iter().map(player).collect();
    json!({
        "humans": humans,
        "bots": bots,
        "season": *hall.boards.season(),
        "renamings": hall.renamings(),
        "online": { "connections": hall.connections.playing(), "players": players },
        "tables": hall.tables.busiest(FRONT_PAGE_TABLES).iter().map(json::listing).collect::<Value>(),
        "url": hall.settings.web_url.as_deref(),
        "game_port": game_port,
    })
}

pub fn player(hall: &Hall, name: &Word) -> Result<Value, HttpError> {
    let (player, name) = name.player(hall)?;
    let entry = |career: &Career, kind, game| {
        let (mut entry, luck) = (counts(kind, &career.record(game)), career.luck(game));
        entry["game"] = json!(game_word(game));
        entry["skill"] = json!(Order::Skill.score(career, game).ok().map(score));
        entry["rating"] = json!(career.rating(game));
        entry["expected_wins"] = json!(luck.and_then(|luck| luck.expected_wins));
        entry["luck"] = json!(luck.map(|luck| luck.extra_wins));
        entry["places"] = places(hall, player, kind, game);
        entry
    };
    let (careers, mut records) = (hall.boards.careers(player), Vec::new());
    for (kind, career) in Kind::ALL.into_iter().zip(&*careers) {
        records.extend(career.scopes().map(|game| entry(career, kind, game)));
    }
    Ok(json!({ "name": name.as_str(), "season": *hall.boards.season(), "records": records }))
}

/// The player's rank in each order, among the records of the same kind.
fn places(hall: &Hall, player: PlayerRef, kind: Kind, game: Option<GameId>) -> Value {
    let league = if kind == Kind::Human { League::Humans } else { League::Bots };
    let place = |order: Order| {
        let query = Query { game, order, league, rows: 0, is_plain: false };
        let (Place::Ranked(row), of) = hall.boards.place(query, Some((player, kind))) else {
            return None;
        };
        let page = hall.boards.page(&Selection { query, ..Selection::default() }, Some(player));
        Some((order.word(), json!({ "rank": row.rank, "of": of, "rows_before": page.rows_before })))
    };
    Order::ALL.into_iter().filter_map(place).collect()
}

fn counts(kind: Kind, Record { rounds, wins, losses, chips, .. }: &Record) -> Value {
    json!({ "kind": kind.word(), "rounds": rounds, "wins": wins, "losses": losses, "chips": chips })
}
