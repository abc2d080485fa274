//! What can be read once or followed as a feed, and the path that names it.

use std::time::Duration;

use percent_encoding::percent_decode_str;
use serde_json::Value;
use tokio::time::Instant;

use super::error::{HttpError, not_found};
use super::json::JsonText;
use super::request::{Parameters, Word, bad};
use super::tables::{self, TablePart};
use super::{Site, boards};
use crate::hall::{Freshness, Snapshot};
use crate::play::TableCode;
use crate::play::leaderboard::Selection;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Topic {
    Board(Selection),
    FrontPage(Selection),
    Player(Word),
    Table(TableCode, TablePart),
}

impl Topic {
    pub fn parse(path: &str, parameters: &Parameters) -> Result<Self, HttpError> {
        let word = |part| match percent_decode_str(part).decode_utf8() {
            Ok(word) => Ok(Word(word.into())),
            Err(_) => Err(bad("The path is not UTF-8.".into())),
        };
        Ok(match path.split('/').collect::<Vec<_>>()[..] {
            ["", "api", "board"] => Self::Board(parameters.selection()?),
            ["", "api", "hall"] => Self::FrontPage(parameters.selection()?),
            ["", "api", "players", name] => Self::Player(word(name)?),
            ["", "api", "tables", code] => {
                let with_summary = parameters.text("summary") == Some("true");
                Self::Table(word(code)?.table_code()?, TablePart::Whole { with_summary })
            }
            ["", "api", "tables", code, "summary"] => {
                Self::Table(word(code)?.table_code()?, TablePart::Summary(parameters.seated()?))
            }
            _ => return Err(not_found("There is no such feed.")),
        })
    }

    pub async fn read(&self, site: &Site, freshness: Freshness) -> Result<JsonText, HttpError> {
        // Only a table counts its changes, so the others' snapshots serve for just a moment.
        let shared = |write: &dyn Fn() -> Result<Value, HttpError>| {
            if let Some(snapshot) = site.topics.get(self, None, freshness) {
                return Ok(snapshot.value);
            }
            let (taken, value) = (Instant::now(), JsonText::new(write()?.to_string()));
            let snapshot = Snapshot { value, taken, revision: None, life: Duration::ZERO };
            Ok(site.topics.insert(self.clone(), snapshot).value)
        };
        match self {
            Self::Board(selection) => shared(&|| Ok(boards::board(&site.hall, selection))),
            Self::FrontPage(selection) => shared(&|| Ok(boards::front_page(site, selection))),
            Self::Player(name) => shared(&|| boards::player(&site.hall, name)),
            Self::Table(code, part) => {
                let Site { tables, hall, game_port, .. } = site;
                Ok(tables::snapshot(tables, hall, *game_port, *code, freshness).await?.part(part))
            }
        }
    }
}
