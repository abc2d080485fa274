//! A PostgreSQL URL: what it asks for, and how much of it may be shown.

use std::fmt;

use percent_encoding::percent_decode_str;
use tokio_postgres::Config;
use tokio_postgres_rustls::MakeRustlsConnect;

use super::tls::connector;
use crate::store::error::{Result, StoreError};

/// It may hold a password, so it has no `Debug`, and its `Display` leaves that out.
#[derive(Clone)]
pub struct Url(pub String);

impl Url {
    pub(super) fn parse(&self) -> Result<(Config, MakeRustlsConnect)> {
        // The parser's own error is left out, since it may quote a piece of the password.
        let malformed = || {
            StoreError::new(
                "that is no PostgreSQL URL; write postgres://USER:PASSWORD@HOST:PORT/DATABASE, \
                 with %40 for an @ in the password",
            )
        };
        let (base, query) = self.0.split_once('?').unwrap_or((&self.0, ""));
        if !base.starts_with("postgres") || self.0.matches('@').count() > 1 || query.contains('@') {
            return Err(malformed());
        }
        // tokio-postgres leaves the checking of certificates, and its two options, to its user.
        let (mut verify, mut roots, mut options) = (false, None, Vec::new());
        for option in query.split('&').filter(|option| !option.is_empty()) {
            match option.split_once('=') {
                Some(("sslrootcert", file)) => {
                    roots = Some(percent_decode_str(file).decode_utf8_lossy())
                }
                Some(("sslmode", "verify-ca" | "verify-full")) => verify = true,
                _ => options.push(option),
            }
        }
        verify |= roots.is_some();
        options.extend(verify.then_some("sslmode=require"));
        let mut config: Config =
            format!("{base}?{}", options.join("&")).parse().map_err(|_| malformed())?;
        if let (None, Ok(password)) = (config.get_password(), std::env::var("PGPASSWORD")) {
            config.password(password);
        }
        let tls = connector(verify, roots.as_deref().filter(|file| *file != "system"));
        Ok((
            config,
            tls.map_err(|error| {
                StoreError::new(format!("cannot set up TLS: {error}; check sslrootcert"))
            })?,
        ))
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
