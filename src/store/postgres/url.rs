//! A PostgreSQL URL: what it asks for, and how much of it may be shown.

use std::fmt;

use tokio_postgres::Config;

use super::hosts::Hosts;
use super::parameters::Parameters;
use crate::store::error::{Result, StoreError};

/// One of these is in any string of libpq's keywords that says where to connect.
const KEYWORDS: [&str; 6] = ["host", "hostaddr", "port", "dbname", "user", "service"];
/// Any parameter overrides these. TCP asks after a silent peer sooner than its usual two hours.
const DEFAULTS: &str = "application_name=dicehall&keepalives_idle=30";

/// It may hold a password, so it has no `Debug`, and its `Display` leaves that out.
#[derive(Clone)]
pub struct Url(pub String);

impl Url {
    /// Wider than the valid URLs, so that a mistyped one, or libpq's `host=… dbname=…`, is neither
    /// made into a file nor shown, password and all, as a path.
    pub fn is_meant_by(text: &str) -> bool {
        let has_keyword =
            |word: &str| word.split_once('=').is_some_and(|(key, _)| KEYWORDS.contains(&key));
        ["://", "password="].iter().any(|sign| text.contains(sign))
            || ["postgres:", "postgresql:"].iter().any(|scheme| text.starts_with(scheme))
            || text.replace(" =", "=").to_lowercase().split([' ', ';']).any(has_keyword)
    }

    pub(super) fn parse(&self) -> Result<Hosts> {
        // The parser's own error is left out, since it may quote a piece of the password.
        let malformed = || {
            StoreError::new(
                "that is no PostgreSQL URL; write postgres://USER:PASSWORD@HOST:PORT/DATABASE, \
                 with %40 for an @ and %3F for a ? in the password",
            )
        };
        let (base, query) = self.0.split_once('?').unwrap_or((&self.0, ""));
        if !base.starts_with("postgres") || self.0.matches('@').count() > 1 || query.contains('@') {
            return Err(malformed());
        }
        let (scheme, rest) = base.split_once("://").ok_or_else(malformed)?;
        let (login, rest) = rest.split_at(rest.find('@').map_or(0, |at| at + 1));
        let (mut hosts, database) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        let has_port = hosts.split(',').any(|host| host.contains(':') && !host.ends_with(']'));
        let parts = [
            ("user", !login.is_empty() && !login.starts_with([':', '@'])),
            ("password", login.contains(':')),
            ("host", !hosts.is_empty()),
            ("port", has_port),
            ("dbname", database.len() > 1),
        ];
        let given = parts.into_iter().filter_map(|(name, is_given)| is_given.then_some(name));
        let mut parameters = Parameters::parse(query, given.collect())?;
        if !has_port {
            // tokio-postgres would give each of them port 5432, whatever else names a port.
            parameters.add_hosts(std::mem::take(&mut hosts));
        }
        let Parameters { places, options, tls } = parameters;
        let parse = |url: String| url.parse::<Config>().map_err(|_| malformed());
        let places = parse(format!("{scheme}://{hosts}?{}", places.join("&")))?;
        let mut config =
            parse(format!("{scheme}://{login}{database}?{DEFAULTS}&{}", options.join("&")))?;
        config.ssl_mode(tls.ssl_mode());
        Hosts::new(&places, config, tls.connector()?)
    }
}

/// The host and the database, and only where it is certain which part those are.
impl fmt::Display for Url {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let base = self.0.split('?').next().unwrap_or_default();
        let place = base.split_once("://").and_then(|(_, rest)| rest.split_once('@'));
        match place.filter(|_| self.0.matches('@').count() == 1) {
            Some((_, place)) => write!(f, "postgres://{}", place.escape_debug()),
            None => f.write_str("postgres://..."),
        }
    }
}
