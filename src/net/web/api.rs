//! The routes that give data.

use std::sync::Arc;

use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use serde_json::{Value, json};
use tokio::sync::{Mutex, OnceCell};

use super::feed::{self, Event, Freshness, Topic};
use super::request::{Parameters, Word};
use super::{HttpError, Site, boards, json, matches};
use crate::engine::GameId;
use crate::hall::{FoundTable, Hall, activity, off_thread};
use crate::limits::{PAST_TABLES, TABLE_SEATS};
use crate::play::leaderboard::{League, Query, Selection};
use crate::play::replay::MatchId;
use crate::play::room::RoomError;
use crate::player::{Name, PlayerRef};
use crate::protocol::odds::Report;
use crate::text::quoted;

/// Tables that the front page names.
const FRONT_PAGE_TABLES: usize = 4;

type AtSite = State<Arc<Site>>;
type Reply<T = Response> = Result<T, HttpError>;

pub fn routes() -> Router<Arc<Site>> {
    Router::new()
        .route("/api/board", get(board))
        .route("/api/board/events", get(board_events))
        .route("/api/hall/events", get(hall_events))
        .route(
            "/api/season",
            get(async |State(site): AtSite| Json(json!({ "name": *site.hall.boards.season() }))),
        )
        .route("/api/players/{name}", get(player))
        .route("/api/players/{name}/events", get(player_events))
        .route("/api/players/{name}/error", get(bots_error))
        .route("/api/players/{name}/matches", get(player_matches))
        .route("/api/matches/{id}", get(kept_match))
        .route("/api/tables", get(tables))
        .route("/api/past-tables", get(past_tables))
        .route("/api/tables/{code}", get(table))
        .route("/api/tables/{code}/events", get(table_events))
        .route("/api/tables/{code}/summary", get(summary))
        .route("/api/tables/{code}/summary/events", get(summary_events))
        .route("/api/tables/{code}/crosstable", get(crosstable))
        .route("/api/tables/{code}/match", get(leaders_match))
        .route("/api/odds/{game}", get(odds))
        .route("/healthz", get(health))
        .route("/metrics", get(metrics))
}

async fn board(State(site): AtSite, parameters: Parameters) -> Reply<Json<Value>> {
    Ok(Json(boards::board(&site.hall, &parameters.selection()?)))
}

async fn board_events(State(site): AtSite, parameters: Parameters) -> Reply {
    let selection = parameters.selection()?;
    feed::of_topic(site, Topic::Board(selection.clone()), move |site| {
        Ok(boards::board(&site.hall, &selection))
    })
    .await
}

async fn hall_events(State(site): AtSite, parameters: Parameters) -> Reply {
    let selection = parameters.selection()?;
    feed::of_topic(site, Topic::Hall(selection.clone()), move |site| {
        Ok(front_page(site, &selection))
    })
    .await
}

fn front_page(Site { hall, game_port, .. }: &Site, selection: &Selection) -> Value {
    let [humans, bots] = [League::Humans, League::Bots].map(|league| {
        let query = Query { league, ..selection.query };
        boards::board(hall, &Selection { query, ..selection.clone() })
    });
    json!({
        "humans": humans,
        "bots": bots,
        "season": *hall.boards.season(),
        "online": json::online(hall),
        "tables": hall.tables.busiest(FRONT_PAGE_TABLES).iter().map(json::listing).collect::<Value>(),
        "url": hall.settings.web_url.as_deref(),
        "game_port": game_port,
    })
}

async fn player(State(site): AtSite, name: Word) -> Reply<Json<Value>> {
    let (player, name) = known_player(&site.hall, &name)?;
    Ok(Json(boards::player(&site.hall, player, &name)))
}

async fn player_events(State(site): AtSite, name: Word) -> Reply {
    let topic = Topic::Player(known_player(&site.hall, &name)?.0);
    feed::of_topic(site, topic, move |Site { hall, .. }| {
        known_player(hall, &name).map(|(player, name)| boards::player(hall, player, &name))
    })
    .await
}

async fn bots_error(State(site): AtSite, name: Word) -> Reply<Json<Value>> {
    let bot = activity::of_bot(&site.hall, known_player(&site.hall, &name)?.0).await;
    let is_mended = bot.open_trouble().is_none();
    let error = bot.trouble.map(|it| json!({ "code": it.code, "words": it.explain(), "unix_time": it.unix_time, "is_mended": is_mended }));
    Ok(Json(json!({ "last_error": error })))
}

async fn player_matches(State(site): AtSite, name: Word, parameters: Parameters) -> Reply {
    let (_, name) = known_player(&site.hall, &name)?;
    let is_whole =
        parameters.read("whole", "true or false", |it| it.parse().ok())?.unwrap_or(false);
    let list =
        site.hall.reader.matches_of(name.clone(), move |all| matches::list(&name, &all, is_whole));
    Ok(json_text(list.await.map_err(RoomError::from)?))
}

async fn kept_match(State(site): AtSite, Word(id): Word) -> Reply<Json<Value>> {
    let unknown = || not_found("No kept match has that id.");
    let found = site.hall.reader.kept_match(MatchId::parse(&id).ok_or_else(unknown)?).await;
    Ok(Json(matches::whole(&found.map_err(RoomError::from)?.ok_or_else(unknown)?)))
}

/// A live table has it in memory, since fast bots push it out of their records within a second.
async fn leaders_match(State(site): AtSite, code: Word) -> Reply<Json<Value>> {
    let Hall { tables, accounts, reader, .. } = &*site.hall;
    let found = match tables.find(code.table_code()?).await? {
        FoundTable::Live(_, table) => table.read(|it| it.leaders_match().cloned()).map(|kept| {
            accounts.read(|all| kept.with_players(|it| Some(all.get(*it)?.name.clone())))
        }),
        FoundTable::Stored(standings) => match standings.leaders_match {
            Some(id) => reader.kept_match(id).await.map_err(RoomError::from)?,
            None => None,
        },
    };
    Ok(Json(matches::whole(&found.ok_or_else(|| not_found("That table has no match to show."))?)))
}

/// It has a million cells at a full table, so one is written at a time, on another thread.
async fn crosstable(State(site): AtSite, code: Word, parameters: Parameters) -> Reply {
    static TURN: Mutex<()> = Mutex::const_new(());
    let rows = parameters.number("rows", 1..=TABLE_SEATS)?.unwrap_or(TABLE_SEATS);
    let (code, turn) = (code.table_code()?, TURN.lock().await);
    let standings = site.hall.tables.find(code).await?.standings();
    let text = off_thread(move || {
        let _turn = turn;
        matches::crosstable(&standings, rows)
    })
    .await;
    text.map(json_text).ok_or_else(|| not_found("Only a table of pig or liar has a cross-table."))
}

async fn tables(State(site): AtSite) -> Json<Value> {
    let tables: Value = site.hall.tables.listings().iter().map(json::listing).collect();
    Json(json!({ "tables": tables }))
}

async fn past_tables(State(site): AtSite, parameters: Parameters) -> Reply<Json<Value>> {
    let skip = parameters.skip()? as u64;
    let tables =
        site.hall.reader.read(move |store| store.past_tables(skip, PAST_TABLES as u64 + 1));
    let tables = tables.await.map_err(RoomError::from)?;
    let shown: Value = tables.iter().take(PAST_TABLES).map(json::past_table).collect();
    Ok(Json(json!({ "tables": shown, "has_more": tables.len() > PAST_TABLES })))
}

async fn table(State(site): AtSite, code: Word) -> Reply<Event> {
    Ok(site.drawings.get(&site.hall, code.table_code()?, Freshness::Exact).await?.whole())
}

async fn table_events(State(site): AtSite, code: Word) -> Reply {
    let code = code.table_code()?;
    feed::stream(site, move |site, freshness| async move {
        Ok(site.drawings.get(&site.hall, code, freshness).await?.whole())
    })
    .await
}

async fn summary(State(site): AtSite, code: Word, parameters: Parameters) -> Reply<Event> {
    let (code, occupant) = (code.table_code()?, parameters.occupant()?);
    Ok(site.drawings.get(&site.hall, code, Freshness::Exact).await?.summary(occupant.as_ref()))
}

async fn summary_events(State(site): AtSite, code: Word, parameters: Parameters) -> Reply {
    let (code, occupant) = (code.table_code()?, parameters.occupant()?);
    feed::stream(site, move |site, freshness| {
        let occupant = occupant.clone();
        async move {
            Ok(site.drawings.get(&site.hall, code, freshness).await?.summary(occupant.as_ref()))
        }
    })
    .await
}

/// Each report is written once, and on another thread: the one for `pig` is long.
async fn odds(Word(game): Word) -> Reply<Event> {
    static REPORTS: [OnceCell<Event>; GameId::ALL.len()] = [const { OnceCell::const_new() }; _];
    let unknown = || not_found(format!("The games are {}.", GameId::choices()));
    let game = GameId::parse(&game).ok_or_else(unknown)?;
    let write = move || Event::new(serde_json::to_string(&Report::of(game)).unwrap_or_default());
    Ok(REPORTS[game as usize].get_or_init(|| off_thread(write)).await.clone())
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

fn known_player(hall: &Hall, Word(word): &Word) -> Reply<(PlayerRef, Name)> {
    let found = hall.accounts.find(&Name::sought(word));
    found.ok_or_else(|| not_found(format!("Nobody is called {}.", quoted(word))))
}

fn json_text(text: String) -> Response {
    ([(header::CONTENT_TYPE, "application/json")], text).into_response()
}

fn not_found(words: impl Into<String>) -> HttpError {
    HttpError(StatusCode::NOT_FOUND, words.into())
}
