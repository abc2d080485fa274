//! From where the teacher's page may be used: the server's own machine, or HTTPS through a trusted proxy.
//!
//! Anywhere else its token, and the secrets that it shows, could be read on the way.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use axum::extract::Request;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode, Version, header};

use crate::net::web::{HttpClient, HttpError};

/// A request with any of these has passed a proxy.
const PROXY_HEADERS: [&str; 6] =
    ["forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip"];

pub struct AdminDoor {
    /// The web port has this address on its own machine, unless a proxy there may bring anybody to it.
    local: Option<SocketAddr>,
    /// This is the `--web-url`, if that is HTTPS and a proxy is trusted.
    proxied: Option<String>,
}

impl AdminDoor {
    pub fn new(listens_on: SocketAddr, web_url: Option<&str>, trusted_proxies: &[IpAddr]) -> Self {
        let ip = match listens_on.ip() {
            ip if !ip.is_unspecified() => ip.to_canonical(),
            IpAddr::V4(_) => Ipv4Addr::LOCALHOST.into(),
            IpAddr::V6(_) => Ipv6Addr::LOCALHOST.into(),
        };
        // Only a proxy can give a port on loopback another address.
        let has_proxy = listens_on.ip().is_loopback() && web_url.is_some()
            || trusted_proxies.iter().any(|it| it.to_canonical() == ip);
        let proxied =
            web_url.filter(|url| url.starts_with("https://") && !trusted_proxies.is_empty());
        Self {
            local: (!has_proxy).then_some((ip, listens_on.port()).into()),
            proxied: proxied.map(str::to_owned),
        }
    }

    /// This is where a link leads, if the page can be used at all.
    pub fn origin(&self) -> Option<String> {
        self.proxied.clone().or(self.local.map(|address| format!("http://{address}")))
    }

    pub(super) fn check(&self, http: &HttpClient, request: &Request) -> Result<(), HttpError> {
        let headers = request.headers();
        // A browser names the page that sends a POST, and calls the sandbox of `/code` "null".
        let origin =
            headers.get(header::ORIGIN).and_then(|it| it.to_str().ok()).unwrap_or_default();
        let is_allowed = if http.is_proxy {
            self.proxied.as_ref().is_some_and(|own| is_same_origin(own, origin))
                && is_https(headers)
        } else {
            // Unless it is told otherwise, nginx adds no header, but it speaks HTTP/1.0.
            let is_direct = request.version() == Version::HTTP_11
                && !PROXY_HEADERS.iter().any(|name| headers.contains_key(*name));
            let host =
                headers.get(header::HOST).and_then(|it| it.to_str().ok()).unwrap_or_default();
            http.is_on_this_machine
                && is_direct
                && self.is_local_host(host)
                && origin.strip_prefix("http://") == Some(host)
        };
        let words = match self.origin() {
            _ if is_allowed => return Ok(()),
            Some(own) if self.proxied.is_some() => format!("This page works only at {own}/admin."),
            Some(own) => {
                format!("This page works only on the server's own computer, at {own}/admin.")
            }
            None => "Behind a proxy, this page needs HTTPS.".to_owned(),
        };
        Err(HttpError(StatusCode::FORBIDDEN, words))
    }

    /// Any other name or port is that of a proxy, or of a site that has pointed its name here.
    fn is_local_host(&self, host: &str) -> bool {
        let (Some(local), Ok(host)) = (self.local, host.parse::<Authority>()) else { return false };
        let ip = host.host().trim_matches(['[', ']']).parse::<IpAddr>();
        host.port_u16().unwrap_or(80) == local.port()
            && (host.host() == "localhost"
                || ip.is_ok_and(|ip| ip == local.ip() || ip.is_loopback()))
    }
}

/// A browser leaves out the usual port.
fn is_same_origin(own: &str, origin: &str) -> bool {
    own.strip_suffix(":443").unwrap_or(own).eq_ignore_ascii_case(origin)
}

/// Only the last value is the proxy's own word.
fn is_https(headers: &HeaderMap) -> bool {
    let last = headers.get_all("x-forwarded-proto").iter().next_back();
    last.and_then(|it| it.to_str().ok()?.rsplit(',').next()).is_some_and(|it| it.trim() == "https")
}
