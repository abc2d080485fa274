//! The files of the pages, built into the binary.

use std::sync::Arc;

use axum::http::header;
use axum::response::Html;
use axum::routing::get;
use axum::{Json, Router};

use super::{Site, json};

/// Every page is this shell, and `main.js` fills it by the path.
const SHELL: &str = include_str!("assets/index.html");
const PAGES: [&str; 5] = ["/", "/play", "/odds", "/table/{code}", "/player/{name}"];

macro_rules! assets {
    ($($kind:literal: $($file:literal),+;)+) => {
        [$($((concat!("/assets/", $file), $kind, include_str!(concat!("assets/", $file)))),+),+]
    };
}

pub fn routes() -> Router<Arc<Site>> {
    let assets = assets! {
        "image/svg+xml": "icon.svg";
        "text/css; charset=utf-8": "base.css", "pages.css", "play.css";
        "text/javascript; charset=utf-8": "main.js", "dom.js", "api.js", "board.js", "table.js",
            "player.js", "odds.js", "play.js", "round.js", "games.js", "session.js",
            "model.js", "pace.js", "controls.js", "refusals.js", "client.js", "account.js",
            "lobby.js", "hosting.js", "duel.js", "replay.js", "stage.js", "notices.js";
    };
    let pages =
        PAGES.into_iter().fold(Router::new(), |router, path| router.route(path, get(Html(SHELL))));
    let pages = pages.route("/assets/games.json", get(Json(json::games())));
    assets.into_iter().fold(pages, |router, (path, kind, text)| {
        router.route(path, get(([(header::CONTENT_TYPE, kind)], text)))
    })
}
