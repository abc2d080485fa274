//! The routes of the teacher's page, which are a second face on [`crate::admin`].
//!
//! Each is a POST from this server's own page, in a place that the [`AdminDoor`] allows, with the token of a
//! login in a header. No cookie is used, so a browser adds nothing by itself to what another site sends.

mod class;
mod door;
mod files;
mod lesson;
mod logins;
mod marks;

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::IntoResponse;
use axum::routing::post;
use axum::{Extension, Json, Router};
use serde_json::{Value, json};

use super::request::{Parameters, bad, body_up_to};
use super::{HttpClient, HttpError, Site};
use crate::admin::roster::{self, Reading};
use crate::admin::{Failure, Notes, SchoolFile, too_large};
use crate::hall::{Purpose, Worker};
use crate::limits::{REQUEST_BYTES, ROSTER_BYTES};
use crate::player::Secret;
use crate::store::{Access, Location, Store};
use crate::text::plain;
pub use door::AdminDoor;
use logins::Logins;

const TOKEN_HEADER: &str = "dicehall-admin";
/// The page asks for this by itself, so that is no sign of anybody's presence.
const LESSON: &str = "/api/admin/lesson";

type AtSite = State<Arc<Site>>;
type Reply<T = Json<Value>> = Result<T, HttpError>;

/// Where the page's requests are let in and carried out.
pub struct Office {
    door: AdminDoor,
    logins: Logins,
    database: Worker<Location>,
}

impl Office {
    pub fn new(door: AdminDoor, database: Location) -> Self {
        Self { door, logins: Logins::default(), database: Worker::new(database) }
    }

    /// Opens the database as a command would, for one request at a time and on another thread.
    async fn work<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Store, &mut Notes) -> Result<T, Failure> + Send + 'static,
    ) -> Reply<T> {
        let done = self.database.book().await.work(|location| {
            let mut store = Store::open(location, Access::Admin).map_err(|why| {
                HttpError(StatusCode::SERVICE_UNAVAILABLE, location.unusable(&why))
            })?;
            work(&mut store, &mut Notes::new()).map_err(|why| bad(why.to_string()))
        });
        done.await
    }
}

pub fn routes(site: &Arc<Site>) -> Router<Arc<Site>> {
    Router::new()
        .route(LESSON, post(lesson::view))
        .route("/api/admin/shelf", post(lesson::shelf))
        .route("/api/admin/text", post(lesson::text))
        .route("/api/admin/change/{deed}", post(class::change))
        .route("/api/admin/roster", post(class::roster))
        .route("/api/admin/sources", post(marks::sources))
        .route("/api/admin/marks", post(marks::preview))
        .route("/api/admin/marks-file", post(marks::file))
        .route("/api/admin/table", post(files::table))
        .route("/api/admin/code", post(files::code))
        .route("/api/admin/backup", post(files::backup))
        .route("/api/admin/stay", post(async || Json(json!({}))))
        .route("/api/admin/logout", post(log_out))
        .route_layer(middleware::from_fn_with_state(site.clone(), require_login))
        .route("/api/admin/login", post(log_in))
        .route_layer(middleware::from_fn_with_state(site.clone(), require_door))
}

async fn require_door(
    State(site): AtSite,
    Extension(http): Extension<HttpClient>,
    request: Request,
    next: Next,
) -> Reply<impl IntoResponse> {
    site.office.door.check(&http, &request)?;
    Ok(([(header::CACHE_CONTROL, "no-store")], next.run(request).await))
}

async fn require_login(
    State(site): AtSite,
    request: Request,
    next: Next,
) -> Reply<impl IntoResponse> {
    let is_activity = request.uri().path() != LESSON;
    if !token_in(request.headers()).is_some_and(|it| site.office.logins.admits(&it, is_activity)) {
        return Err(HttpError(StatusCode::UNAUTHORIZED, "You are not logged in.".into()));
    }
    Ok(next.run(request).await)
}

fn token_in(headers: &HeaderMap) -> Option<Secret> {
    Secret::parse(headers.get(TOKEN_HEADER)?.to_str().ok()?)
}

/// Trades a link's key, which is the body, for a token.
async fn log_in(State(site): AtSite, body: Body) -> Reply {
    let spent = || HttpError(StatusCode::UNAUTHORIZED, "That link is used up or too old.".into());
    let bytes = body_up_to(body, REQUEST_BYTES).await?.ok_or_else(spent)?;
    let key = str::from_utf8(&bytes).ok().and_then(Secret::parse).ok_or_else(spent)?;
    // A guess costs only a read, so that nobody without a link can hold up the admin's work.
    let guess = key.clone();
    let is_known =
        site.hall.reader.read(Purpose::AdminLink, (), move |it| it.has_admin_link(&guess));
    if !is_known.await?
        || !site.office.work(move |store, _| Ok(store.use_admin_link(&key)?)).await?
    {
        return Err(spent());
    }
    tracing::info!("a browser has logged in to the teacher's page");
    Ok(Json(json!({ "token": site.office.logins.add().expose() })))
}

async fn log_out(State(site): AtSite, headers: HeaderMap) -> Json<Value> {
    if let Some(token) = token_in(&headers) {
        site.office.logins.remove(&token);
    }
    Json(json!({}))
}

/// The body is the file, and the parameters say what it is called and how it is read.
async fn upload(parameters: &Parameters, body: Body) -> Reply<(SchoolFile, Reading)> {
    let name = plain(parameters.text("file").unwrap_or("the file"));
    let large = || HttpError(StatusCode::PAYLOAD_TOO_LARGE, too_large(&name, ROSTER_BYTES));
    let bytes = body_up_to(body, ROSTER_BYTES as usize).await?.ok_or_else(large)?.into();
    let reading = Reading {
        column: parameters.all("column").map(str::to_owned).collect(),
        encoding: parameters.parsed("encoding", roster::encoding)?.pop(),
        same: parameters.parsed("same", roster::line_and_name)?,
    };
    Ok((SchoolFile { name, bytes }, reading))
}
