//! Keeps other sites' pages from a server that only this machine can reach.
//!
//! A site can have its own name point to 127.0.0.1, and a browser then lets its page use this server
//! as if it were that site. Only the `Host` of the requests gives that away.

use std::net::IpAddr;

use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode, Uri, header};

use super::{HttpClient, HttpError};

pub enum OwnHosts {
    /// Other machines connect, by names that the server cannot know.
    Any,
    /// Those of this machine, and that of `--web-url` if it was given.
    Local(Option<String>),
}

impl OwnHosts {
    pub fn new(listens_on: IpAddr, web_url: Option<&str>) -> Self {
        if !listens_on.to_canonical().is_loopback() {
            return Self::Any;
        }
        Self::Local(web_url.and_then(|url| Some(url.parse::<Uri>().ok()?.host()?.to_owned())))
    }

    pub fn check(&self, http: &HttpClient, headers: &HeaderMap) -> Result<(), HttpError> {
        let (Self::Local(public), Some(asked)) = (self, headers.get(header::HOST)) else {
            return Ok(());
        };
        // A balancer brings clients from elsewhere, and so does a proxy whose name was not given.
        if !http.peer.ip().to_canonical().is_loopback() || http.is_proxy && public.is_none() {
            return Ok(());
        }
        let is_own = |asked: Authority| {
            is_local(asked.host())
                || public.as_ref().is_some_and(|it| it.eq_ignore_ascii_case(asked.host()))
        };
        if Authority::try_from(asked.as_bytes()).is_ok_and(is_own) {
            return Ok(());
        }
        let words = "This server is not known by that name. Open it as localhost, or start it with \
                     --web-url and the address that you used.";
        Err(HttpError(StatusCode::FORBIDDEN, words.into()))
    }
}

/// No other site can own `localhost` or a name under it, and an address cannot be pointed elsewhere.
fn is_local(host: &str) -> bool {
    host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
        || host.rsplit('.').next().is_some_and(|last| last.eq_ignore_ascii_case("localhost"))
}
