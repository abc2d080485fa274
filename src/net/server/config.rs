//! What a server is told at its start.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use super::{StartError, TlsConfig};
use crate::limits::Limits;

/// What a [`Server`](crate::Server) listens on and stores in. Start from the default and change
/// what you need. Port 0 picks a free one.
#[derive(Clone)]
#[non_exhaustive]
pub struct Config {
    /// The game port.
    pub listen: SocketAddr,
    /// A SQLite file, a `postgres://` URL, or `:memory:` to keep nothing.
    pub db: String,
    /// Bounds on what clients may use.
    pub limits: Limits,
    /// The web port. By default there is none.
    pub web: Option<SocketAddr>,
    /// Where people find the pages, if that is not the web port itself. It may have no path.
    pub web_url: Option<String>,
    /// Reverse proxies whose `X-Forwarded-For` is believed.
    pub trusted_proxies: Vec<IpAddr>,
    /// The ports on which those proxies send a PROXY header.
    pub(crate) proxy_protocol: Vec<Port>,
    /// Whether a taken web port is only a warning.
    pub(crate) web_is_optional: bool,
    pub(crate) tls: Option<TlsConfig>,
    pub(crate) motd: Option<String>,
    pub(crate) roster_only: bool,
    /// A folder or a URL.
    pub(crate) pyodide: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Port {
    Game,
    Tls,
    Web,
}

/// The scheme and the host of a [`Config::web_url`]. The pages link to each other from the root, so
/// they do not work under a path.
pub fn web_origin(url: &str) -> Result<String, StartError> {
    let origin = url.trim_end_matches('/');
    let host = origin.strip_prefix("https://").or(origin.strip_prefix("http://"));
    let fault = match host.filter(|it| it.bytes().all(|byte| byte.is_ascii_graphic())) {
        Some(host) if !host.contains(['/', '?', '#']) => return Ok(origin.to_owned()),
        Some(_) => "has a path, and the pages work only at the root; give them a host of their own",
        None => "is not a web address; give it",
    };
    Err(StartError(format!("--web-url {url:?} {fault}, as in https://dice.example.org")))
}

impl Default for Config {
    fn default() -> Self {
        Self {
            listen: (Ipv4Addr::LOCALHOST, 2121).into(),
            db: "dicehall.db".to_owned(),
            limits: Limits::default(),
            web: None,
            web_url: None,
            trusted_proxies: Vec::new(),
            proxy_protocol: Vec::new(),
            web_is_optional: false,
            tls: None,
            motd: None,
            roster_only: false,
            pyodide: None,
        }
    }
}
