//! The routes of the pages and their files.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use fast_qr::convert::svg::SvgBuilder;
use fast_qr::{ECL, QRBuilder};

use super::assets::{Assets, FOR_GOOD};
use super::request::{Parameters, bad};
use super::{HttpError, Site};
use crate::limits::QR_BYTES;

const PAGES: [&str; 12] = [
    "/",
    "/admin",
    "/play",
    "/code",
    "/bots",
    "/guide",
    "/guide/{page}",
    "/odds",
    "/tables",
    "/table/{code}",
    "/player/{name}",
    "/match/{id}",
];

pub fn routes() -> Router<Arc<Site>> {
    let pages =
        PAGES.into_iter().fold(Router::new(), |router, path| router.route(path, get(shell)));
    pages
        .route("/assets/qr.svg", get(qr_code))
        .route("/assets/{version}/{*name}", get(asset))
        .route("/code/sandbox", get(sandbox))
        .route("/pyodide/{version}/{name}", get(pyodide))
        .route("/bot.py", get(include_str!("../../../examples/bot.py")))
        .route("/bot.js", get(include_str!("../../../examples/bot.js")))
        .route("/Bot.java", get(include_str!("../../../examples/Bot.java")))
        .route("/bot.c", get(include_str!("../../../examples/bot.c")))
        .route("/bot.rs", get(include_str!("../../../examples/bot.rs")))
        .route("/bot.sh", get(include_str!("../../../examples/bot.sh")))
        .route("/bots.md", get(include_str!("../../../docs/bots.md")))
}

async fn shell() -> Html<&'static str> {
    Html(&Assets::get().await.shell)
}

async fn asset(Path((version, name)): Path<(String, String)>, headers: HeaderMap) -> Response {
    match Assets::get().await.file(&version, &name).await {
        Some(file) => file.reply_to(&headers),
        None => not_found(headers).await,
    }
}

/// The frame in which a student's code runs. It has no origin, and its policy allows no address at all.
async fn sandbox() -> impl IntoResponse {
    let policy = "sandbox allow-scripts; default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' \
                  data:; worker-src data:; frame-ancestors 'self'";
    (
        [(header::CONTENT_SECURITY_POLICY, policy)],
        Html(include_str!("../../pages/code/sandbox.html")),
    )
}

async fn pyodide(State(site): State<Arc<Site>>, uri: Uri, headers: HeaderMap) -> Response {
    match async { site.pyodide.as_ref()?.file(uri.path()).await }.await {
        Some(file) => file.reply_to(&headers),
        None => not_found(headers).await,
    }
}

/// A browser gets the shell, which makes the best of a path such as `/odds/`.
pub async fn not_found(headers: HeaderMap) -> Response {
    let accepted = headers.get(header::ACCEPT).and_then(|it| it.to_str().ok());
    if accepted.is_some_and(|it| it.contains("text/html")) {
        return (StatusCode::NOT_FOUND, shell().await).into_response();
    }
    HttpError(StatusCode::NOT_FOUND, "There is no such page. Try /".into()).into_response()
}

/// The page gives the link, since only it knows by which address the server was reached.
async fn qr_code(parameters: Parameters) -> Result<impl IntoResponse, HttpError> {
    let link = parameters.text("link").filter(|link| link.len() <= QR_BYTES);
    let code = link.and_then(|link| QRBuilder::new(link).ecl(ECL::M).build().ok());
    let code = code.ok_or_else(|| bad(format!("link must have 1 to {QR_BYTES} bytes.")))?;
    let headers = [(header::CONTENT_TYPE, "image/svg+xml"), (header::CACHE_CONTROL, FOR_GOOD)];
    Ok((headers, SvgBuilder::default().to_str(&code)))
}
