//! The cryptography behind TLS.

use std::sync::Arc;

use tokio_rustls::rustls::crypto::{CryptoProvider, ring};

#[allow(
    deprecated,
    reason = "ring has no post-quantum key exchange, but builds in seconds anywhere"
)]
pub fn provider() -> Arc<CryptoProvider> {
    Arc::new(ring::default_provider())
}
