//! The files of the pages, built into the binary.

use std::sync::Arc;

use axum::extract::Path;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use fast_qr::convert::svg::SvgBuilder;
use fast_qr::{ECL, QRBuilder};
use include_dir::{Dir, File, include_dir};

use super::request::{Parameters, bad};
use super::{HttpError, Site, json};
use crate::engine::GameId;
use crate::limits::QR_BYTES;

/// Every page is this shell, and `main.js` fills it by the path.
const SHELL: &str = include_str!("assets/index.html");
const PAGES: [&str; 7] =
    ["/", "/play", "/odds", "/tables", "/table/{code}", "/player/{name}", "/match/{id}"];

static ASSETS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/net/web/assets");

pub fn routes() -> Router<Arc<Site>> {
    let pages =
        PAGES.into_iter().fold(Router::new(), |router, path| router.route(path, get(Html(SHELL))));
    pages
        .route("/assets/games.json", get(Json(json::games())))
        .route("/assets/qr.svg", get(qr_code))
        .route("/assets/{*path}", get(asset))
        .route("/bot.py", get(include_str!("../../../examples/bot.py")))
}

async fn asset(Path(path): Path<String>, headers: HeaderMap) -> Response {
    let kind = match path.rsplit('.').next() {
        Some("js") => Some("text/javascript; charset=utf-8"),
        Some("css") => Some("text/css; charset=utf-8"),
        Some("svg") => Some("image/svg+xml"),
        _ => None,
    };
    let file = ASSETS.get_file(&path).map(File::contents).or_else(|| duel_drawing(&path));
    match kind.zip(file) {
        Some((kind, file)) => ([(header::CONTENT_TYPE, kind)], file).into_response(),
        None => not_found(headers).await,
    }
}

/// A duel without a drawing gets an empty script, so that the pages can import one for each.
fn duel_drawing(path: &str) -> Option<&'static [u8]> {
    let game = GameId::parse(path.strip_prefix("duels/")?.strip_suffix(".js")?)?;
    Some(game.duel()?.drawing.unwrap_or_default().as_bytes())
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
