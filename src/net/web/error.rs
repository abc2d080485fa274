//! Errors in HTTP.

use axum::Json;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};

use crate::hall::StoreDown;
use crate::play::room::RoomError;
use crate::protocol::{ByeReason, Refusal};

/// An error, as JSON that names the cause.
pub struct HttpError(pub StatusCode, pub String);

impl IntoResponse for HttpError {
    fn into_response(self) -> Response {
        let mut response = (self.0, Json(serde_json::json!({ "error": self.1 }))).into_response();
        if self.0 == StatusCode::SERVICE_UNAVAILABLE {
            // A refused connection has no place in the hall, so it may not linger.
            response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
        }
        response
    }
}

impl From<ByeReason> for HttpError {
    fn from(reason: ByeReason) -> Self {
        Self(StatusCode::SERVICE_UNAVAILABLE, reason.words().into())
    }
}

impl From<RoomError> for HttpError {
    fn from(error: RoomError) -> Self {
        match error {
            RoomError::NoSuchTable => not_found("There is no table with that code."),
            RoomError::Damaged => Self(StatusCode::GONE, Refusal::from(error).words.into()),
            _ => StoreDown.into(),
        }
    }
}

impl From<StoreDown> for HttpError {
    fn from(_: StoreDown) -> Self {
        Self(StatusCode::SERVICE_UNAVAILABLE, "The store is down. Try again soon.".into())
    }
}

pub fn not_found(words: impl Into<String>) -> HttpError {
    HttpError(StatusCode::NOT_FOUND, words.into())
}

pub fn refusal_in_http(reason: ByeReason) -> Vec<u8> {
    let body = serde_json::json!({ "error": reason.words() }).to_string();
    let head =
        "HTTP/1.1 503 Service Unavailable\r\nContent-Type: application/json\r\nConnection: close";
    format!("{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).into_bytes()
}
