//! The files of the pages, built into the binary.

use std::sync::Arc;

use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use fast_qr::convert::svg::SvgBuilder;
use fast_qr::{ECL, QRBuilder};

use super::request::{Parameters, bad};
use super::{HttpError, Site, json};
use crate::limits::QR_BYTES;

/// Every page is this shell, and `main.js` fills it by the path.
const SHELL: &str = include_str!("assets/index.html");
const PAGES: [&str; 7] =
    ["/", "/play", "/odds", "/tables", "/table/{code}", "/player/{name}", "/match/{id}"];

macro_rules! assets {
    ($($kind:literal: $($file:literal),+;)+) => {
        [$($((concat!("/assets/", $file), $kind, include_str!(concat!("assets/", $file)))),+),+]
    };
}

pub fn routes() -> Router<Arc<Site>> {
    let assets = assets! {
        "image/svg+xml": "icon.svg";
        "text/css; charset=utf-8": "base.css", "board.css", "table.css", "pages.css", "play.css";
        "text/javascript; charset=utf-8": "main.js", "dom.js", "api.js", "board.js", "table.js",
            "player.js", "odds.js", "play.js", "round.js", "games.js", "session.js",
            "model.js", "pace.js", "controls.js", "refusals.js", "client.js", "account.js",
            "lobby.js", "hosting.js", "duel.js", "replay.js", "stage.js", "notices.js", "names.js", "league.js",
            "tournament.js", "tables.js", "podium.js", "match.js", "playback.js", "sharing.js";
    };
    let pages =
        PAGES.into_iter().fold(Router::new(), |router, path| router.route(path, get(Html(SHELL))));
    let pages = pages
        .route("/assets/games.json", get(Json(json::games())))
        .route("/assets/qr.svg", get(qr_code))
        .route("/bot.py", get(include_str!("../../../examples/bot.py")));
    assets.into_iter().fold(pages, |router, (path, kind, text)| {
        router.route(path, get(([(header::CONTENT_TYPE, kind)], text)))
    })
}

/// A browser gets the shell, which makes the best of a path such as `/odds/`.
pub async fn not_found(headers: HeaderMap) -> Response {
    let accepted = headers.get(header::ACCEPT).and_then(|it| it.to_str().ok());
    if accepted.is_some_and(|it| it.contains("text/html")) {
        return (StatusCode::NOT_FOUND, Html(SHELL)).into_response();
    }
    HttpError(StatusCode::NOT_FOUND, "There is no such page. Try /".into()).into_response()
}

/// The page gives the link, since only it knows by which address the server was reached.
async fn qr_code(parameters: Parameters) -> Result<impl IntoResponse, HttpError> {
    let link = parameters.text("link").filter(|link| link.len() <= QR_BYTES);
    let code = link.and_then(|link| QRBuilder::new(link).ecl(ECL::M).build().ok());
    let code = code.ok_or_else(|| bad(format!("link must have 1 to {QR_BYTES} bytes.")))?;
    Ok(([(header::CONTENT_TYPE, "image/svg+xml")], SvgBuilder::default().to_str(&code)))
}
