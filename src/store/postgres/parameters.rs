//! The settings of a URL and of the environment, from libpq's words into those that tokio-postgres takes.

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, percent_encode};
use tokio_postgres::Config;

use super::tls::{Mode, Tls};
use crate::store::error::{Result, StoreError};

/// libpq's variables for where to connect and how safely, with the parameter that each stands for.
/// Some are here only to be refused, since ignoring them would trust more than the admin meant to.
const VARIABLES: [(&str, &str); 28] = [
    ("PGHOST", "host"),
    ("PGHOSTADDR", "hostaddr"),
    ("PGPORT", "port"),
    ("PGDATABASE", "dbname"),
    ("PGUSER", "user"),
    ("PGPASSWORD", "password"),
    ("PGOPTIONS", "options"),
    ("PGAPPNAME", "application_name"),
    ("PGCONNECT_TIMEOUT", "connect_timeout"),
    ("PGTARGETSESSIONATTRS", "target_session_attrs"),
    ("PGLOADBALANCEHOSTS", "load_balance_hosts"),
    ("PGCHANNELBINDING", "channel_binding"),
    ("PGGSSENCMODE", "gssencmode"),
    ("PGSSLMODE", "sslmode"),
    ("PGSSLROOTCERT", "sslrootcert"),
    ("PGSSLCERT", "sslcert"),
    ("PGSSLKEY", "sslkey"),
    ("PGSSLNEGOTIATION", "sslnegotiation"),
    ("PGSSLSNI", "sslsni"),
    ("PGSSLCERTMODE", "sslcertmode"),
    ("PGSSLCRL", "sslcrl"),
    ("PGSSLCRLDIR", "sslcrldir"),
    ("PGSSLMINPROTOCOLVERSION", "ssl_min_protocol_version"),
    ("PGREQUIRESSL", "requiressl"),
    ("PGREQUIREAUTH", "require_auth"),
    ("PGREQUIREPEER", "requirepeer"),
    ("PGPASSFILE", "passfile"),
    ("PGSERVICE", "service"),
];

/// What would not stand for itself in a parameter's value.
const RESERVED: &AsciiSet = &CONTROLS.add(b'%').add(b'&').add(b'@');

/// `places` and `options` are `NAME=VALUE`, still escaped.
#[derive(Default)]
pub struct Parameters {
    /// These parameters say where to connect.
    pub places: Vec<String>,
    pub options: Vec<String>,
    pub tls: Tls,
}

impl Parameters {
    /// The environment supplies what is neither in the query nor `given` earlier in the URL.
    pub fn parse<'a>(query: &'a str, mut given: Vec<&'a str>) -> Result<Self> {
        let (mut parameters, mut is_after_password) = (Self::default(), false);
        for parameter in query.split('&').filter(|parameter| !parameter.is_empty()) {
            let (name, value) = parameter.split_once('=').unwrap_or((parameter, ""));
            parameters.take(name, value).map_err(|mend| {
                // It may be the rest of a password that has an & in it.
                StoreError::new(if is_after_password {
                    format!("cannot use a parameter after password; write & as %26, or {mend}")
                } else {
                    format!("cannot use the parameter {}; {mend}", name.escape_debug())
                })
            })?;
            is_after_password |= name == "password";
            given.push(name);
        }
        for (variable, name) in VARIABLES.into_iter().filter(|(_, name)| !given.contains(name)) {
            if let Some(value) = std::env::var_os(variable).filter(|it| !it.is_empty()) {
                let value = percent_encode(value.as_encoded_bytes(), RESERVED).to_string();
                parameters.take(name, &value).map_err(|mend| {
                    StoreError::new(format!("cannot use the variable {variable}; {mend}"))
                })?;
            }
        }
        Ok(parameters)
    }

    pub fn add_hosts(&mut self, list: &str) {
        let hosts = list.split(',').map(|host| host.trim_matches(['[', ']']));
        self.places.extend(hosts.filter(|it| !it.is_empty()).map(|host| format!("host={host}")));
    }

    /// The error tells the admin what to write instead.
    fn take(&mut self, name: &str, value: &str) -> std::result::Result<(), &'static str> {
        let whole = format!("{name}={value}");
        let file = || Some(percent_decode_str(value).decode_utf8_lossy().into_owned());
        match (name, value) {
            ("sslmode", "disable") => self.tls.mode = Mode::Disable,
            ("sslmode", "allow" | "prefer") => self.tls.mode = Mode::Prefer,
            ("sslmode", "require") => self.tls.mode = Mode::Require,
            ("sslmode", "verify-ca") => self.tls.mode = Mode::VerifyCa,
            ("sslmode", "verify-full") => self.tls.mode = Mode::VerifyFull,
            ("sslmode", _) => {
                return Err("give it disable, allow, prefer, require, verify-ca or verify-full");
            }
            ("sslrootcert", _) => self.tls.roots = file(),
            ("sslcert", _) => self.tls.certificate = file(),
            ("sslkey", _) => self.tls.key = file(),
            ("sslpassword", _) => return Err("give sslkey a file with no passphrase instead"),
            ("sslnegotiation", "direct") => {
                return Err("leave it out, since every PostgreSQL takes the usual negotiation");
            }
            // These ask for what is done anyway.
            ("gssencmode", "disable" | "prefer")
            | ("sslcompression", "0")
            | ("sslsni", "1")
            | ("client_encoding", "UTF8" | "utf8" | "UTF-8" | "utf-8" | "auto")
            | ("fallback_application_name", _) => {}
            ("gssencmode", _) => return Err("encrypt with sslmode=require instead of GSSAPI"),
            ("passfile" | "service", _) => {
                return Err("put the settings in the URL, and the password there or in PGPASSWORD");
            }
            ("target_session_attrs", "primary") => {
                self.options.push("target_session_attrs=read-write".into());
            }
            ("target_session_attrs", "standby" | "prefer-standby") => {
                return Err("give it primary, read-write, read-only or any");
            }
            _ if format!("postgres://?{whole}").parse::<Config>().is_err() => {
                return Err("check its name and its value, or leave it out");
            }
            ("host", _) => self.add_hosts(value),
            ("hostaddr" | "port", _) => self.places.push(whole),
            _ => self.options.push(whole),
        }
        Ok(())
    }
}
