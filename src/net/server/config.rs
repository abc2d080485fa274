//! What a server is told at its start.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use super::TlsConfig;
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
    /// Where people find the pages, if that is not the web port itself.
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
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Port {
    Game,
    Tls,
    Web,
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
        }
    }
}
