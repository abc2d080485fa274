//! Reading a request's path and parameters. An empty parameter is its default, and an unknown one is
//! ignored.

use std::fmt::Display;
use std::ops::RangeInclusive;

use axum::body::{Body, Bytes, to_bytes};
use axum::extract::{FromRequestParts, Path, Query as QueryString};
use axum::http::request::Parts;
use axum::http::{StatusCode, Uri};
use tokio::time::timeout;

use super::error::{HttpError, not_found};
use super::tables::SeatKey;
use crate::engine::GameId;
use crate::hall::Hall;
use crate::limits::{BOARD_ROWS, NAME_CHARS, UPLOAD_TIMEOUT};
use crate::play::TableCode;
use crate::play::leaderboard::{League, Order, Query, Selection};
use crate::play::room::RoomError;
use crate::player::{Kind, Name, PlayerRef};
use crate::text::quoted;

/// The one variable part of the path.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Word(pub String);

impl<S: Send + Sync> FromRequestParts<S> for Word {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, HttpError> {
        let path = Path::from_request_parts(parts, state).await;
        path.map(|path| Self(path.0)).map_err(|fault| bad(fault.body_text()))
    }
}

impl Word {
    pub fn table_code(&self) -> Result<TableCode, HttpError> {
        Ok(TableCode::parse(&self.0).ok_or(RoomError::NoSuchTable)?)
    }

    pub fn player(&self, hall: &Hall) -> Result<(PlayerRef, Name), HttpError> {
        let found = hall.accounts.find(&Name::sought(&self.0));
        found.ok_or_else(|| not_found(format!("Nobody is called {}.", quoted(&self.0))))
    }
}

pub struct Parameters(Vec<(String, String)>);

impl<S: Send + Sync> FromRequestParts<S> for Parameters {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, HttpError> {
        Self::of(&parts.uri)
    }
}

impl Parameters {
    pub fn of(uri: &Uri) -> Result<Self, HttpError> {
        let query = QueryString::try_from_uri(uri);
        query.map(|query| Self(query.0)).map_err(|fault| bad(fault.body_text()))
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.0
            .iter()
            .rfind(|(key, value)| key == name && !value.is_empty())
            .map(|(_, value)| value.as_str())
    }

    /// For the rare parameter that means something even when it is empty.
    pub fn given(&self, name: &str) -> Option<&str> {
        self.0.iter().rfind(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn all(&self, name: &str) -> impl Iterator<Item = &str> {
        let own = self.0.iter().filter(move |(key, value)| key == name && !value.is_empty());
        own.map(|(_, value)| value.as_str())
    }

    /// Reads each of its values as the flag of that name is read, with the same words for a fault.
    pub fn parsed<T, Fault: Display>(
        &self,
        name: &str,
        parse: impl Fn(&str) -> Result<T, Fault>,
    ) -> Result<Vec<T>, HttpError> {
        let fault = |value, why| bad(format!("{name} is {}; {why}", quoted(value)));
        self.all(name).map(|value| parse(value).map_err(|why| fault(value, why))).collect()
    }

    pub fn needed<T>(&self, name: &str, parse: impl Fn(&str) -> Option<T>) -> Result<T, HttpError> {
        self.text(name).and_then(parse).ok_or_else(|| bad(format!("{name} is missing or unknown.")))
    }

    pub fn read<T>(
        &self,
        name: &str,
        choices: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>, HttpError> {
        let fault = |value| bad(format!("{name} is {}, and must be {choices}.", quoted(value)));
        self.text(name).map(|value| parse(value).ok_or_else(|| fault(value))).transpose()
    }

    pub fn number(
        &self,
        name: &str,
        range: RangeInclusive<usize>,
    ) -> Result<Option<usize>, HttpError> {
        let choices = format!("{} to {}", range.start(), range.end());
        self.read(name, &choices, |value| value.parse().ok().filter(|it| range.contains(it)))
    }

    pub fn skip(&self) -> Result<usize, HttpError> {
        Ok(self.number("skip", 0..=i32::MAX as usize)?.unwrap_or(0))
    }

    pub fn kind(&self) -> Result<Option<Kind>, HttpError> {
        self.read("kind", "human or bot", |it| Kind::parse(&it.to_lowercase()))
    }

    /// Whose seat is asked for, if anybody's.
    pub fn seated(&self) -> Result<Option<SeatKey>, HttpError> {
        let name = self.read("name", "a player's name", |it| Name::parse(it).ok())?;
        let kind = self.kind()?;
        Ok(name.map(|name| (name.key(), kind.unwrap_or_default())))
    }

    pub fn selection(&self) -> Result<Selection, HttpError> {
        let game = self.read("game", &format!("all, {}", GameId::choices()), |it| {
            if it.eq_ignore_ascii_case("all") { Some(None) } else { GameId::parse(it).map(Some) }
        })?;
        let order = self.read("order", "wins, rate, chips, skill or rating", Order::parse)?;
        let league = self.read("league", "everyone, humans or bots", League::parse)?;
        let rows = self.number("rows", 1..=BOARD_ROWS)?.unwrap_or(Query::default().rows);
        let query = Query { league: league.unwrap_or_default(), rows, ..Query::default() };
        let find: String =
            self.text("find").unwrap_or_default().chars().take(2 * NAME_CHARS).collect();
        Ok(Selection {
            query: query.named(game.flatten(), order).map_err(bad)?,
            skip: self.skip()?,
            find: Name::sought(&find).key(),
        })
    }
}

/// Gives `None` if the body is longer than `most`.
pub async fn body_up_to(body: Body, most: usize) -> Result<Option<Bytes>, HttpError> {
    let slow = |_| HttpError(StatusCode::SERVICE_UNAVAILABLE, "It came too slowly.".into());
    Ok(timeout(UPLOAD_TIMEOUT, to_bytes(body, most)).await.map_err(slow)?.ok())
}

pub fn bad(words: String) -> HttpError {
    HttpError(StatusCode::BAD_REQUEST, words)
}
