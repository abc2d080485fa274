//! The parameters of a URL, from libpq's words into those that tokio-postgres takes.

use percent_encoding::percent_decode_str;
use tokio_postgres::Config;

use super::tls::{Mode, Tls};
use crate::store::error::{Result, StoreError};

/// `places` and `options` are `NAME=VALUE`, still escaped.
#[derive(Default)]
pub struct Parameters<'a> {
    /// Those that say where to connect.
    pub places: Vec<&'a str>,
    pub options: Vec<&'a str>,
    pub tls: Tls,
}

impl<'a> Parameters<'a> {
    pub fn parse(query: &'a str) -> Result<Self> {
        let (mut parameters, mut is_after_password) = (Self::default(), false);
        for parameter in query.split('&').filter(|parameter| !parameter.is_empty()) {
            let (name, value) = parameter.split_once('=').unwrap_or((parameter, ""));
            parameters.take(parameter, name, value).map_err(|mend| {
                // It may be the rest of a password that has an & in it.
                StoreError::new(if is_after_password {
                    format!("cannot use a parameter after password; write & as %26, or {mend}")
                } else {
                    format!("cannot use the parameter {}; {mend}", name.escape_debug())
                })
            })?;
            is_after_password |= name == "password";
        }
        Ok(parameters)
    }

    /// The error tells the admin what to write instead.
    fn take(
        &mut self,
        whole: &'a str,
        name: &str,
        value: &str,
    ) -> std::result::Result<(), &'static str> {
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
                self.options.push("target_session_attrs=read-write");
            }
            ("target_session_attrs", "standby" | "prefer-standby") => {
                return Err("give it primary, read-write, read-only or any");
            }
            _ if format!("postgres://?{whole}").parse::<Config>().is_err() => {
                return Err("check its name and its value, or leave it out");
            }
            ("host" | "hostaddr" | "port", _) => self.places.push(whole),
            _ => self.options.push(whole),
        }
        Ok(())
    }
}
