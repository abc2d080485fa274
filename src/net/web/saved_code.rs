//! The routes by which `/code` keeps an author's code with their name.
//!
//! Each needs the pass of a login to that name, in a header that no other site's page can send.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{FromRequestParts, Path, State};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, put};
use axum::{Json, Router, middleware};
use serde::Deserialize;

use super::error::not_found;
use super::request::{Parameters, bad, body_up_to};
use super::{HttpError, Site};
use crate::engine::GameId;
use crate::hall::Purpose;
use crate::limits::{CODE_BYTES, CODE_FAULT_CHARS, CODE_RESULT_CHARS, REPLACED_TEXTS};
use crate::play::saved_code::{CodeKey, CodeRefusal, Language, Save};
use crate::play::versions::Label;
use crate::player::{Name, PlayerId, Secret};
use crate::store::{Shelf, Store};
use crate::text::plain;

const PASS_HEADER: &str = "dicehall-pass";

type AtSite = State<Arc<Site>>;
type Reply<T = Json<Shelf>> = Result<T, HttpError>;

pub fn routes() -> Router<Arc<Site>> {
    let never_stored = async |reply: Response| ([(header::CACHE_CONTROL, "no-store")], reply);
    Router::new()
        .route("/api/code/{name}", get(shelf))
        .route("/api/code/{name}/fault", put(note_fault))
        .route("/api/code/{name}/{game}/{language}/{label}", get(text).put(save).delete(delete))
        .layer(middleware::map_response(never_stored))
}

/// The player whose name is in the path, once the request has shown that it is theirs.
struct Owner(PlayerId);

impl FromRequestParts<Arc<Site>> for Owner {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, site: &Arc<Site>) -> Reply<Self> {
        #[derive(Deserialize)]
        struct Named {
            name: String,
        }
        let path = Path::<Named>::from_request_parts(parts, site).await;
        let name = Name::sought(&path.map_err(|fault| bad(fault.body_text()))?.name);
        let pass = parts.headers.get(PASS_HEADER).and_then(|it| Secret::parse(it.to_str().ok()?));
        let owner = pass.and_then(|pass| site.hall.accounts.locked_owner(&name, &pass));
        let words = "Only the owner of a locked name may reach its code. Log in again.";
        owner.map(Self).ok_or_else(|| HttpError(StatusCode::FORBIDDEN, words.into()))
    }
}

impl FromRequestParts<Arc<Site>> for CodeKey {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, site: &Arc<Site>) -> Reply<Self> {
        let path = Path::<[String; 4]>::from_request_parts(parts, site).await;
        let Path([_, game, language, label]) = path.map_err(|fault| bad(fault.body_text()))?;
        match (GameId::parse(&game), Language::parse(&language), Label::parse(&label)) {
            (Some(game), Some(language), Some(label)) => Ok(Self { game, language, label }),
            _ => Err(bad("After the name come a game, js or py, and a label.".into())),
        }
    }
}

impl From<CodeRefusal> for HttpError {
    fn from(refusal: CodeRefusal) -> Self {
        let status = match refusal {
            CodeRefusal::HandedIn => StatusCode::CONFLICT,
            _ => StatusCode::PAYLOAD_TOO_LARGE,
        };
        Self(status, refusal.to_string())
    }
}

async fn shelf(State(site): AtSite, Owner(player): Owner) -> Reply {
    let read = move |store: &mut Store| store.shelf(player);
    Ok(Json(site.hall.reader.read(Purpose::Code, player, read).await?))
}

async fn text(State(site): AtSite, Owner(player): Owner, key: CodeKey) -> Reply<impl IntoResponse> {
    let read = move |store: &mut Store| store.code(player, &key);
    let code = site.hall.reader.read(Purpose::Code, player, read).await?;
    code.ok_or_else(|| not_found("That version is no longer kept."))
}

async fn save(
    State(site): AtSite,
    Owner(player): Owner,
    key: CodeKey,
    parameters: Parameters,
    body: Body,
) -> Reply {
    let replaces = parameters.read("replaces", "a few labels", |list| {
        let labels: Vec<_> = list.split(',').map(Label::parse).collect::<Option<_>>()?;
        (labels.len() <= REPLACED_TEXTS).then_some(labels)
    })?;
    let written_at = parameters.read("written_at", "a Unix time", |it| it.parse().ok())?;
    // An empty result is a version that has not been run.
    let result =
        parameters.given("result").map(|it| plain(it).chars().take(CODE_RESULT_CHARS).collect());
    let code =
        String::from_utf8(body_up_to(body, CODE_BYTES).await?.ok_or(CodeRefusal::TooLong)?.into());
    let save = Save {
        key,
        code: code.map_err(|_| bad("Code must be UTF-8.".into()))?,
        result,
        replaces: replaces.unwrap_or_default(),
        written_at,
    };
    site.hall.store.run_in_turn(player, move |store| store.save_code(player, &save)).await??;
    shelf(State(site), Owner(player)).await
}

async fn delete(State(site): AtSite, Owner(player): Owner, key: CodeKey) -> Reply {
    site.hall.store.run_in_turn(player, move |store| store.delete_code(player, &key)).await??;
    shelf(State(site), Owner(player)).await
}

/// The body says how the last run failed, for the admin to see. It is empty if that went well.
async fn note_fault(State(site): AtSite, Owner(player): Owner, body: Body) -> Reply<()> {
    let bytes = body_up_to(body, CODE_BYTES).await?.ok_or(CodeRefusal::TooLong)?;
    let words: String =
        plain(&String::from_utf8_lossy(&bytes)).chars().take(CODE_FAULT_CHARS).collect();
    Ok(site
        .hall
        .store
        .run_in_turn(player, move |store| store.set_code_fault(player, &words))
        .await?)
}
