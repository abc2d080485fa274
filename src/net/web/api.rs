//! The routes that give data.

use std::cmp::Reverse;
use std::sync::Arc;

use axum::extract::State;
use axum::http::{Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use serde_json::{Value, json};
use tokio::sync::{Mutex, OnceCell};
use tokio::time::Instant;

use super::error::not_found;
use super::json::JsonText;
use super::request::{Parameters, Word};
use super::topic::Topic;
use super::{HttpError, Site, feed, json, matches};
use crate::engine::{GameId, Side};
use crate::hall::{Freshness, Hall, Purpose, activity, off_thread};
use crate::limits::{PAST_TABLES, TABLE_SEATS};
use crate::play::replay::MatchId;
use crate::play::versions::{self, Asked, Label};
use crate::player::Kind;
use crate::protocol::command::duel_choices;
use crate::protocol::odds::Report;
use crate::protocol::page::story;
use crate::store::Store;

type AtSite = State<Arc<Site>>;
type Reply<T = Json<Value>> = Result<T, HttpError>;

pub fn routes() -> Router<Arc<Site>> {
    Router::new()
        .route("/api/board", get(topic))
        .route("/api/board/events", get(events))
        .route("/api/hall/events", get(events))
        .route(
            "/api/season",
            get(async |State(site): AtSite| Json(json!({ "name": *site.hall.boards.season() }))),
        )
        .route("/api/players/{name}", get(topic))
        .route("/api/players/{name}/events", get(events))
        .route("/api/players/{name}/error", get(bots_error))
        .route("/api/players/{name}/matches", get(player_matches))
        .route("/api/players/{name}/reports", get(reports))
        .route("/api/matches/{id}", get(kept_match))
        .route("/api/tv", get(tv))
        .route("/api/tables", get(tables))
        .route("/api/past-tables", get(past_tables))
        .route("/api/tables/{code}", get(topic))
        .route("/api/tables/{code}/events", get(events))
        .route("/api/tables/{code}/summary", get(topic))
        .route("/api/tables/{code}/summary/events", get(events))
        .route("/api/tables/{code}/crosstable", get(crosstable))
        .route("/api/tables/{code}/match", get(leaders_match))
        .route("/api/odds/{game}", get(odds))
        .route("/healthz", get(health))
        .route("/metrics", get(metrics))
}

pub(super) async fn address(State(site): AtSite) -> Json<Value> {
    let (url, pyodide) = (&site.hall.settings.web_url, site.pyodide.as_ref().map(|it| &it.address));
    Json(json!({ "url": url, "game_port": site.game_port, "pyodide": pyodide }))
}

async fn topic(State(site): AtSite, uri: Uri, parameters: Parameters) -> Reply<JsonText> {
    Topic::parse(uri.path(), &parameters)?.read(&site, Freshness::AsOf(Instant::now())).await
}

async fn events(State(site): AtSite, uri: Uri) -> Reply<Response> {
    Ok(feed::as_events(site.unsent.clone(), feed::open(site, &uri).await?))
}

async fn bots_error(State(site): AtSite, name: Word) -> Reply {
    let bot = activity::of(&site.hall, name.player(&site.hall)?.0, Kind::Bot).await;
    let is_mended = bot.open_trouble().is_none();
    // Anybody can fail to log in under a name, so that says nothing of its bot.
    let error = bot.trouble.filter(|it| !it.is_at_login()).map(|it| json!({ "code": it.code, "words": it.explain(), "unix_time": it.unix_time, "is_mended": is_mended }));
    Ok(Json(json!({ "last_error": error })))
}

async fn player_matches(
    State(site): AtSite,
    name: Word,
    parameters: Parameters,
) -> Reply<JsonText> {
    let (_, name) = name.player(&site.hall)?;
    let is_whole =
        parameters.read("whole", "true or false", |it| it.parse().ok())?.unwrap_or(false);
    if is_whole {
        return site.long_lists.of(name, &site).await;
    }
    let owner = name.clone();
    let list = move |all: Vec<_>| JsonText::new(matches::list(&owner, &all, false));
    Ok(site.hall.reader.matches_of(Purpose::MatchList, name, list).await?)
}

/// One for each of the player's records that fits the parameters, the one that played last first.
async fn reports(State(site): AtSite, name: Word, parameters: Parameters) -> Reply<JsonText> {
    let (_, name) = name.player(&site.hall)?;
    let game = parameters
        .read("game", &duel_choices(), |it| GameId::parse(it).filter(|it| it.is_duel()))?;
    let kind = parameters.kind()?;
    let [label, earlier] =
        ["label", "earlier"].map(|it| parameters.read(it, "a label", Label::parse));
    let asked = Asked { label: label?, earlier: earlier? };
    let reports =
        site.hall.reader.histories_of(Purpose::PublicReport, name.clone(), move |mut records| {
            records.retain(|it| {
                kind.is_none_or(|kind| kind == it.kind) && game.is_none_or(|game| game == it.game)
            });
            records.sort_by_key(|it| Reverse(it.tallies.first().map(|(_, newest)| newest.ended)));
            let reports = records.iter().filter_map(|history| {
                let mut report = json!(versions::Report::of(history, &asked).ok()?);
                report["kind"] = json!(history.kind.word());
                Some(report)
            });
            JsonText::new(
                json!({ "name": name, "reports": reports.collect::<Value>() }).to_string(),
            )
        });
    Ok(reports.await?)
}

async fn kept_match(State(site): AtSite, Word(id): Word, parameters: Parameters) -> Reply {
    let side = parameters.number("side", 0..=1)?.map(|it| Side::BOTH[it]);
    let unknown = || not_found("No kept match has that id.");
    let found = site.hall.reader.kept_match(MatchId::parse(&id).ok_or_else(unknown)?).await;
    let found = found?.ok_or_else(unknown)?;
    let mut json = matches::whole(&found);
    if let Some(side) = side {
        json["story"] = json!(story::as_played(&found, side));
    }
    Ok(Json(json))
}

/// The whole match comes at once, since a fast bot soon pushes it out of the store.
async fn tv(State(site): AtSite, parameters: Parameters) -> Reply {
    let (skip, recent) = (parameters.skip()?, site.hall.recent_matches().await.matches);
    Ok(Json(json!({ "match": recent.get(skip % recent.len().max(1)).map(matches::whole) })))
}

/// A live table keeps this match in memory, since fast bots push it out of the store within a second.
async fn leaders_match(State(site): AtSite, code: Word) -> Reply {
    let Hall { tables, accounts, reader, .. } = &*site.hall;
    let table = tables.find(code.table_code()?).await?;
    let found =
        match (table.read(|it| it.leaders_match().cloned()), table.standings().leaders_match) {
            (Some(kept), _) => Some(kept.with_players(|player| accounts.name_of(*player))),
            (None, Some(id)) => reader.kept_match(id).await?,
            (None, None) => None,
        };
    Ok(Json(matches::whole(&found.ok_or_else(|| not_found("That table has no match to show."))?)))
}

/// A full table's cross-table has a million cells, so one is written at a time, on another thread.
async fn crosstable(State(site): AtSite, code: Word, parameters: Parameters) -> Reply<JsonText> {
    static TURN: Mutex<()> = Mutex::const_new(());
    let rows = parameters.number("rows", 1..=TABLE_SEATS)?.unwrap_or(TABLE_SEATS);
    let (code, turn) = (code.table_code()?, TURN.lock().await);
    let standings = site.hall.tables.find(code).await?.standings();
    let text = off_thread(move || {
        let _turn = turn;
        matches::crosstable(&standings, rows)
    })
    .await;
    text.map(JsonText::new)
        .ok_or_else(|| not_found(format!("Only a table of {} has a cross-table.", duel_choices())))
}

async fn tables(State(site): AtSite) -> Json<Value> {
    let tables: Value = site.hall.tables.listings().iter().map(json::listing).collect();
    Json(json!({ "tables": tables }))
}

async fn past_tables(State(site): AtSite, parameters: Parameters) -> Reply {
    let skip = parameters.skip()? as u64;
    let page = move |store: &mut Store| store.past_tables(skip, PAST_TABLES as u64 + 1);
    let tables = site.hall.reader.read(Purpose::Table, (), page).await?;
    let shown: Value = tables.iter().take(PAST_TABLES).map(json::past_table).collect();
    Ok(Json(json!({ "tables": shown, "has_more": tables.len() > PAST_TABLES })))
}

/// Each report is written once, and on another thread, since some are long.
async fn odds(Word(game): Word) -> Reply<JsonText> {
    static REPORTS: [OnceCell<JsonText>; GameId::ALL.len()] = [const { OnceCell::const_new() }; _];
    let unknown = || not_found(format!("The games are {}.", GameId::choices()));
    let game = GameId::parse(&game).ok_or_else(unknown)?;
    let write = move || Ok(JsonText::new(json!(Report::of(game)?).to_string()));
    let report = REPORTS[game as usize].get_or_try_init(|| off_thread(write)).await;
    report.cloned().map_err(|why: String| not_found(why))
}

async fn health(State(site): AtSite) -> Reply<&'static str> {
    site.hall.store.require_up()?;
    Ok("ok\n")
}

async fn metrics(State(site): AtSite) -> impl IntoResponse {
    let kind = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    (
        [(header::CONTENT_TYPE, kind)],
        site.hall.metrics.text(site.hall.connections.playing(), site.hall.store.is_up()),
    )
}
