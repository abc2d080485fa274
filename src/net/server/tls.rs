//! The game over TLS.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::pki_types::pem::{self, PemObject};
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::{self, ServerConfig};

use super::StartError;
use crate::hall::{ConnectionKind, Hall};
use crate::limits::TLS_HANDSHAKE;
use crate::net::connection;
use crate::protocol::ByeReason;
use crate::protocol::conversation::Conversation;

#[derive(Clone)]
pub struct TlsConfig {
    pub listen: SocketAddr,
    pub cert: PathBuf,
    pub key: PathBuf,
}

pub struct Tls(TlsAcceptor);

impl Tls {
    pub fn load(TlsConfig { cert, key, .. }: &TlsConfig) -> Result<Self, StartError> {
        let chain =
            CertificateDer::pem_file_iter(cert).and_then(Iterator::collect::<Result<Vec<_>, _>>);
        let chain = chain.and_then(|chain| {
            if chain.is_empty() { Err(pem::Error::NoItemsFound) } else { Ok(chain) }
        });
        let chain = chain.map_err(|error| unreadable("certificate", "--tls-cert", cert, error))?;
        let secret = PrivateKeyDer::from_pem_file(key)
            .map_err(|error| unreadable("key", "--tls-key", key, error))?;
        let config = ServerConfig::builder_with_provider(crate::crypto::provider())
            .with_safe_default_protocol_versions()
            .and_then(|config| config.with_no_client_auth().with_single_cert(chain, secret));
        config.map(|config| Self(Arc::new(config).into())).map_err(|error| {
            let cause = match error {
                rustls::Error::InconsistentKeys(_) => "they do not match".to_owned(),
                error => error.to_string(),
            };
            let (key, cert) = (key.display(), cert.display());
            StartError(format!("cannot use the key {key} with the certificate {cert}: {cause}; give a pair that belongs together"))
        })
    }

    /// A client that is refused is just closed: a goodbye would cost a whole handshake.
    pub fn open(&self, hall: &Arc<Hall>, stream: TcpStream, peer: Result<SocketAddr, ByeReason>) {
        let Ok(peer) = peer else { return };
        let Ok(slot) = hall.connections.admit(peer.ip(), ConnectionKind::Game) else { return };
        let (handshake, shared) = (timeout(TLS_HANDSHAKE, self.0.accept(stream)), hall.clone());
        hall.tasks.spawn(hall.closing.clone().run_until_cancelled_owned(async move {
            match handshake.await {
                Ok(Ok(stream)) => {
                    connection::spawn(stream, &shared, slot, peer.ip(), Conversation::default());
                }
                Ok(Err(error)) => tracing::debug!(%peer, ?error, "the TLS handshake failed"),
                Err(_) => tracing::debug!(%peer, "the TLS handshake timed out"),
            }
        }));
    }
}

/// Leaves out what the parser says about the content, which could quote a key.
fn unreadable(what: &str, flag: &str, path: &Path, error: pem::Error) -> StartError {
    let cause = match error {
        pem::Error::Io(error) => error.to_string(),
        _ => format!("it holds no usable {what}"),
    };
    StartError(format!(
        "cannot read {}: {cause}; give {flag} an unencrypted PEM file",
        path.display()
    ))
}
