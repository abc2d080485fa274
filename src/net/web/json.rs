//! The shapes of the JSON. docs/web.md describes them, and they are promised.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Arc, OnceLock};

use axum::body::Bytes;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::Utf8Bytes;

use crate::engine::{GameId, QuestionKind};
use crate::play::leaderboard::Score;
use crate::play::room::Listing;
use crate::play::saved_code::Language;
use crate::play::starter::Starter;
use crate::store::PastTable;

/// One line of JSON, written once for all of its readers. Clones share the bytes.
#[derive(Clone)]
pub struct JsonText {
    pub text: Utf8Bytes,
    event: Arc<OnceLock<Bytes>>,
    fingerprint: Arc<OnceLock<u64>>,
}

impl JsonText {
    pub fn new(text: String) -> Self {
        Self { text: text.into(), event: Arc::default(), fingerprint: Arc::default() }
    }

    /// Framed as a server-sent event.
    pub fn as_event(&self) -> Bytes {
        self.event.get_or_init(|| format!("data: {}\n\n", self.text).into()).clone()
    }

    /// Tells it from another text, so that a feed need not keep the last one that it sent.
    pub fn fingerprint(&self) -> u64 {
        let hasher = BuildHasherDefault::<DefaultHasher>::default();
        *self.fingerprint.get_or_init(|| hasher.hash_one(self.text.as_str()))
    }
}

impl IntoResponse for JsonText {
    fn into_response(self) -> Response {
        ([(header::CONTENT_TYPE, "application/json")], Bytes::from(self.text)).into_response()
    }
}

/// The number that the line protocol prints.
pub fn score(score: Score) -> Value {
    score.to_string().parse().unwrap_or(Value::Null)
}

pub fn listing(Listing { code, terms, seats, phase, .. }: &Listing) -> Value {
    json!({
        "code": code.as_str(), "game": terms.game.word(), "rounds": terms.rounds,
        "seats": seats, "state": phase.word(),
    })
}

pub fn past_table(PastTable { code, game, played, seats, unix_time }: &PastTable) -> Value {
    json!({ "code": code, "game": game.word(), "played": played, "seats": seats, "unix_time": unix_time })
}

/// What the pages know of the games. It is theirs alone, and not promised.
pub fn games() -> Value {
    let question = |it: &&QuestionKind| {
        let numbers = it.numbers().map(|numbers| [*numbers.start(), *numbers.end()]);
        let buttons = it.yes_no().map(|words| words.buttons);
        json!({ "key": it.key, "prompt": it.page_prompt, "numbers": numbers, "buttons": buttons })
    };
    let game = |game: GameId| {
        let it = game.info();
        let house =
            game.house_bots().map(|bot| json!({ "name": bot.name(), "rating": bot.rating(game) }));
        json!({
            "word": it.word, "title": it.title,
            "alias": it.alias,
            "has_bets": it.has_bets,
            "house": house.collect::<Value>(), "sides": it.sides, "has_skill": it.has_skill,
            "is_duel": game.is_duel(), "has_tables": it.has_tables || game.is_duel(),
            "description": it.description, "rules": it.rules,
            "questions": it.questions.iter().map(question).collect::<Value>(),
        })
    };
    GameId::ALL.into_iter().map(game).collect()
}

/// The starter of each game that has one, by language.
pub fn starters() -> Value {
    let of_language = |language: Language| {
        let starter = |game: GameId| Some((game.word(), json!(Starter::of(game, language)?)));
        (language.word(), GameId::ALL.into_iter().filter_map(starter).collect::<Value>())
    };
    Language::ALL.into_iter().map(of_language).collect()
}
