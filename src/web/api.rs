//! The routes that give data.

use std::sync::Arc;

use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{self, Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use serde_json::{Value, json};
use tokio::sync::{Mutex, OnceCell};

use super::feed::{self, Event, Freshness, Topic};
use super::{HttpError, Site, json, matches};
use crate::account::PlayerRef;
use crate::code::TableCode;
use crate::game::GameId;
use crate::leaderboard::{Kind, League, Order, Query};
use crate::limits::BOARD_ROWS;
use crate::name::Name;
use crate::protocol::odds::Report;
use crate::protocol::quoted;
use crate::replay::MatchId;
use crate::room::RoomError;

/// Tables that the front page names.
const FRONT_PAGE_TABLES: usize = 4;

type AtSite = State<Arc<Site>>;
type Parameters = Result<extract::Query<Vec<(String, String)>>, QueryRejection>;
type Word = Result<Path<String>, PathRejection>;

pub fn routes() -> Router<Arc<Site>> {
    Router::new()
        .route("/api/board", get(board))
        .route("/api/board/events", get(board_events))
        .route("/api/hall/events", get(hall_events))
        .route("/api/players/{name}", get(player))
        .route("/api/players/{name}/matches", get(player_matches))
        .route("/api/matches/{id}", get(kept_match))
        .route("/api/tables/{code}/crosstable", get(crosstable))
        .route("/api/tables", get(tables))
        .route("/api/tables/{code}", get(table))
        .route("/api/tables/{code}/events", get(table_events))
        .route("/api/tables/{code}/summary", get(summary))
        .route("/api/tables/{code}/summary/events", get(summary_events))
        .route("/api/odds/{game}", get(odds))
        .route("/healthz", get(health))
        .route("/metrics", get(metrics))
}

async fn board(State(site): AtSite, parameters: Parameters) -> Result<Json<Value>, HttpError> {
    Ok(Json(json::board(&site.hall.boards.top(query(parameters)?))))
}

async fn board_events(State(site): AtSite, parameters: Parameters) -> Result<Response, HttpError> {
    let query = query(parameters)?;
    feed::stream(site, move |site, freshness| async move {
        let draw = || json::board(&site.hall.boards.top(query));
        Ok(site.feeds.event(Topic::Board(query), freshness, draw))
    })
    .await
}

/// All that the front page shows, in one stream: a browser opens only six to a host.
async fn hall_events(State(site): AtSite, parameters: Parameters) -> Result<Response, HttpError> {
    let query = query(parameters)?;
    feed::stream(site, move |site, freshness| async move {
        Ok(site.feeds.event(Topic::Hall(query), freshness, || front_page(&site, query)))
    })
    .await
}

fn front_page(Site { hall, game_port, .. }: &Site, query: Query) -> Value {
    let [humans, bots] =
        [League::Humans, League::Bots].map(|league| hall.boards.top(Query { league, ..query }));
    let tables = hall.tables.busiest(FRONT_PAGE_TABLES);
    json!({
        "humans": json::board(&humans), "bots": json::board(&bots), "online": json::online(hall),
        "tables": tables.iter().map(json::listing).collect::<Value>(),
        "url": hall.settings.web_url.as_deref(), "game_port": game_port,
    })
}

async fn player(State(site): AtSite, name: Word) -> Result<Json<Value>, HttpError> {
    let (player, name) = known_player(&site, name)?;
    Ok(Json(json::player(&name, &*site.hall.boards.careers(player))))
}

async fn player_matches(
    State(site): AtSite,
    name: Word,
    parameters: Parameters,
) -> Result<Response, HttpError> {
    let ((_, name), mut is_whole) = (known_player(&site, name)?, false);
    for (name, value) in parameters.map_err(|fault| bad(fault.body_text()))?.0 {
        if name == "whole" && !value.is_empty() {
            is_whole = value.parse().map_err(|_| bad_choice(&name, &value, "true or false"))?;
        }
    }
    let list = site.hall.replays.of(name.clone(), move |all| matches::list(&name, &all, is_whole));
    Ok(json_text(list.await.map_err(RoomError::from)?))
}

async fn kept_match(State(site): AtSite, id: Word) -> Result<Json<Value>, HttpError> {
    let unknown = || HttpError(StatusCode::NOT_FOUND, "No kept match has that id.".into());
    let found = site.hall.replays.find(MatchId::parse(&word(id)?).ok_or_else(unknown)?).await;
    Ok(Json(matches::whole(&found.map_err(RoomError::from)?.ok_or_else(unknown)?)))
}

/// It has a million cells at a full table, so one is written at a time, on another thread.
async fn crosstable(State(site): AtSite, code: Word) -> Result<Response, HttpError> {
    static TURN: Mutex<()> = Mutex::const_new(());
    let (code, turn) = (table_code(code)?, TURN.lock().await);
    let standings = site.hall.tables.find(code).await?.standings();
    let text = crate::hall::off_thread(move || {
        let _turn = turn;
        matches::crosstable(&standings)
    })
    .await;
    let words = "Only a table of pig or liar has a cross-table.";
    text.map(json_text).ok_or_else(|| HttpError(StatusCode::NOT_FOUND, words.into()))
}

fn json_text(text: String) -> Response {
    ([(header::CONTENT_TYPE, "application/json")], text).into_response()
}

fn known_player(site: &Site, name: Word) -> Result<(PlayerRef, Name), HttpError> {
    let word = word(name)?;
    let found = Name::parse(&word).ok().and_then(|name| site.hall.accounts.find(&name));
    found.ok_or_else(|| {
        HttpError(StatusCode::NOT_FOUND, format!("Nobody is called {}.", quoted(&word)))
    })
}

async fn tables(State(site): AtSite) -> Json<Value> {
    Json(
        json!({ "tables": site.hall.tables.listings().iter().map(json::listing).collect::<Value>() }),
    )
}

async fn table(State(site): AtSite, code: Word) -> Result<Event, HttpError> {
    Ok(site.drawings.get(&site.hall, table_code(code)?, Freshness::Exact).await?.whole())
}

async fn table_events(State(site): AtSite, code: Word) -> Result<Response, HttpError> {
    let code = table_code(code)?;
    feed::stream(site, move |site, freshness| async move {
        Ok(site.drawings.get(&site.hall, code, freshness).await?.whole())
    })
    .await
}

async fn summary(
    State(site): AtSite,
    code: Word,
    parameters: Parameters,
) -> Result<Event, HttpError> {
    let (code, occupant) = (table_code(code)?, occupant(parameters)?);
    Ok(site.drawings.get(&site.hall, code, Freshness::Exact).await?.summary(occupant.as_ref()))
}

async fn summary_events(
    State(site): AtSite,
    code: Word,
    parameters: Parameters,
) -> Result<Response, HttpError> {
    let (code, occupant) = (table_code(code)?, occupant(parameters)?);
    feed::stream(site, move |site, freshness| {
        let occupant = occupant.clone();
        async move {
            Ok(site.drawings.get(&site.hall, code, freshness).await?.summary(occupant.as_ref()))
        }
    })
    .await
}

/// Each report is written once, and on another thread: the one for `pig` is long.
async fn odds(game: Word) -> Result<Event, HttpError> {
    static REPORTS: [OnceCell<Event>; GameId::ALL.len()] = [const { OnceCell::const_new() }; _];
    let unknown =
        || HttpError(StatusCode::NOT_FOUND, format!("The games are {}.", GameId::choices()));
    let game = GameId::parse(&word(game)?).ok_or_else(unknown)?;
    let write = move || Event::new(serde_json::to_string(&Report::of(game)).unwrap_or_default());
    Ok(REPORTS[game as usize].get_or_init(|| crate::hall::off_thread(write)).await.clone())
}

async fn health(State(site): AtSite) -> Result<&'static str, HttpError> {
    site.hall.store.require_up().map_err(RoomError::from)?;
    Ok("ok\n")
}

async fn metrics(State(site): AtSite) -> impl IntoResponse {
    let kind = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    (
        [(header::CONTENT_TYPE, kind)],
        site.hall.metrics.text(site.hall.connections.playing(), site.hall.store.is_up()),
    )
}

fn table_code(code: Word) -> Result<TableCode, HttpError> {
    Ok(TableCode::parse(&word(code)?).ok_or(RoomError::NoSuchTable)?)
}

fn word(word: Word) -> Result<String, HttpError> {
    word.map(|path| path.0).map_err(|fault| bad(fault.body_text()))
}

fn bad(words: String) -> HttpError {
    HttpError(StatusCode::BAD_REQUEST, words)
}

fn bad_choice(name: &str, value: &str, choices: &str) -> HttpError {
    bad(format!("{name} is {}, and must be {choices}.", quoted(value)))
}

/// Whose seat is asked for, if anybody's.
fn occupant(parameters: Parameters) -> Result<Option<(Name, Kind)>, HttpError> {
    let (mut player, mut kind) = (None, Kind::Human);
    for (name, value) in parameters.map_err(|fault| bad(fault.body_text()))?.0 {
        let not = |choices: &str| bad_choice(&name, &value, choices);
        match name.as_str() {
            _ if value.is_empty() => {}
            "name" => player = Some(Name::parse(&value).map_err(|_| not("a player's name"))?),
            "kind" => {
                let found = Kind::ALL.into_iter().find(|it| value.eq_ignore_ascii_case(it.word()));
                kind = found.ok_or_else(|| not("human or bot"))?;
            }
            _ => {}
        }
    }
    Ok(player.map(|name| (name, kind)))
}

/// An empty parameter is its default, and an unknown one is ignored.
fn query(parameters: Parameters) -> Result<Query, HttpError> {
    let (mut query, mut order) = (Query::default(), None);
    for (name, value) in parameters.map_err(|fault| bad(fault.body_text()))?.0 {
        let not = |choices: &str| bad_choice(&name, &value, choices);
        match name.as_str() {
            _ if value.is_empty() => {}
            "game" if value.eq_ignore_ascii_case("all") => query.game = None,
            "game" => {
                let choices = format!("all, {}", GameId::choices());
                query.game = Some(GameId::parse(&value).ok_or_else(|| not(&choices))?);
            }
            "order" => {
                order = Some(
                    Order::parse(&value)
                        .ok_or_else(|| not("wins, rate, chips, skill or rating"))?,
                )
            }
            "league" => {
                query.league =
                    League::parse(&value).ok_or_else(|| not("everyone, humans or bots"))?
            }
            "rows" => {
                let rows = value.parse().ok().filter(|rows| (1..=BOARD_ROWS).contains(rows));
                query.rows = rows.ok_or_else(|| not(&format!("1 to {BOARD_ROWS}")))?;
            }
            _ => {}
        }
    }
    query.named(query.game, order).map_err(bad)
}
