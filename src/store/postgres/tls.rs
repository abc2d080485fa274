//! TLS to PostgreSQL: what a URL asks for, and the files that it names.

use std::sync::Arc;

use tokio_postgres::config::SslMode;
use tokio_postgres_rustls::MakeRustlsConnect;
use tokio_rustls::rustls::ClientConfig;
use tokio_rustls::rustls::pki_types::pem::{self, PemObject};
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::sign::{CertifiedKey, SingleCertAndKey};

use super::verifier::{Trust, Verifier};
use crate::store::error::{Result, StoreError};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Mode {
    Disable,
    #[default]
    Prefer,
    Require,
    VerifyCa,
    VerifyFull,
}

/// `sslmode`, and the files of `sslrootcert`, `sslcert` and `sslkey`.
#[derive(Default)]
pub struct Tls {
    pub mode: Mode,
    pub roots: Option<String>,
    pub certificate: Option<String>,
    pub key: Option<String>,
}

impl Tls {
    pub fn ssl_mode(&self) -> SslMode {
        match self.mode {
            Mode::Disable => SslMode::Disable,
            Mode::Prefer if self.roots.is_none() => SslMode::Prefer,
            _ => SslMode::Require,
        }
    }

    pub fn connector(self) -> Result<MakeRustlsConnect> {
        let tls = if self.mode == Mode::Disable { Self::default() } else { self };
        let provider = crate::crypto::provider();
        let algorithms = provider.signature_verification_algorithms;
        let verifier = Verifier { trust: tls.trust()?, algorithms };
        let keys = provider.key_provider;
        let builder = ClientConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .map_err(|error| StoreError::new(format!("cannot set up TLS: {error}")))?
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(verifier));
        let Some(file) = &tls.certificate else {
            return Ok(MakeRustlsConnect::new(builder.with_no_client_auth()));
        };
        let chain = certificates("sslcert", file)?;
        let key = PrivateKeyDer::from_pem_file(tls.key.as_ref().unwrap_or(file))
            .map_err(|error| unusable("sslkey", error))?;
        let key = keys.load_private_key(key).map_err(|error| unusable("sslkey", error))?;
        // `with_client_auth_cert` would parse the certificate, and so refuse one of version 1.
        let identity = SingleCertAndKey::from(CertifiedKey::new(chain, key));
        Ok(MakeRustlsConnect::new(builder.with_client_cert_resolver(Arc::new(identity))))
    }

    fn trust(&self) -> Result<Option<Trust>> {
        Ok(match (self.roots.as_deref(), self.mode) {
            // Anybody can get a certificate from the system's roots, so its name must be checked.
            (Some("system"), _) | (None, Mode::VerifyCa | Mode::VerifyFull) => Some(Trust {
                roots: rustls_native_certs::load_native_certs().certs,
                checks_name: true,
            }),
            (Some(file), mode) => Some(Trust {
                roots: certificates("sslrootcert", file)?,
                checks_name: mode != Mode::VerifyCa,
            }),
            (None, _) => None,
        })
    }
}

fn certificates(parameter: &str, file: &str) -> Result<Vec<CertificateDer<'static>>> {
    CertificateDer::pem_file_iter(file)
        .and_then(Iterator::collect::<std::result::Result<Vec<_>, _>>)
        .and_then(|all| if all.is_empty() { Err(pem::Error::NoItemsFound) } else { Ok(all) })
        .map_err(|error| unusable(parameter, error))
}

fn unusable(parameter: &str, cause: impl std::fmt::Display) -> StoreError {
    StoreError::new(format!(
        "cannot use {parameter}: {cause}; give it a readable PEM file with no passphrase"
    ))
}
