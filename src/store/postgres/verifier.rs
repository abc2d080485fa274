//! Checking PostgreSQL's certificate.
//!
//! rustls alone refuses two kinds that `openssl` makes by default and libpq takes: one of X.509
//! version 1, and a self-signed one that calls itself an authority.

use tokio_rustls::rustls::client::danger::{
    HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier,
};
use tokio_rustls::rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use tokio_rustls::rustls::crypto::{
    WebPkiSupportedAlgorithms, verify_tls13_signature_with_raw_key,
};
use tokio_rustls::rustls::pki_types::{
    CertificateDer, ServerName, SubjectPublicKeyInfoDer, UnixTime,
};
use tokio_rustls::rustls::server::ParsedCertificate;
use tokio_rustls::rustls::{
    self, CertificateError, DigitallySignedStruct, RootCertStore, SignatureScheme,
};
use x509_cert::der::{Decode, Encode};
use x509_cert::{Certificate, TbsCertificate};

type Checked<T> = Result<T, rustls::Error>;

#[derive(Debug)]
pub struct Trust {
    pub roots: Vec<CertificateDer<'static>>,
    pub checks_name: bool,
}

#[derive(Debug)]
pub struct Verifier {
    /// `None` accepts any certificate, which is what `prefer` and `require` mean.
    pub trust: Option<Trust>,
    pub algorithms: WebPkiSupportedAlgorithms,
}

impl Verifier {
    fn check_chain(
        &self,
        trust: &Trust,
        (cert, chain): (&CertificateDer<'_>, &[CertificateDer<'_>]),
        name: &ServerName<'_>,
        now: UnixTime,
    ) -> Checked<()> {
        let (cert, mut roots) = (ParsedCertificate::try_from(cert)?, RootCertStore::empty());
        roots.add_parsable_certificates(trust.roots.iter().cloned());
        verify_server_cert_signed_by_trust_anchor(&cert, &roots, chain, now, self.algorithms.all)?;
        if trust.checks_name { verify_server_name(&cert, name) } else { Ok(()) }
    }
}

fn contents(cert: &CertificateDer<'_>) -> Checked<TbsCertificate> {
    Ok(Certificate::from_der(cert).map_err(|_| CertificateError::BadEncoding)?.tbs_certificate)
}

fn public_key(cert: &CertificateDer<'_>) -> Checked<SubjectPublicKeyInfoDer<'static>> {
    let key = contents(cert)?.subject_public_key_info.to_der();
    Ok(key.map_err(|_| CertificateError::BadEncoding)?.into())
}

fn check_dates(cert: &CertificateDer<'_>, now: UnixTime) -> Checked<()> {
    let dates = contents(cert)?.validity;
    let [from, until] = [dates.not_before, dates.not_after].map(|it| it.to_unix_duration());
    match now.as_secs() {
        now if now < from.as_secs() => Err(CertificateError::NotValidYet.into()),
        now if now > until.as_secs() => Err(CertificateError::Expired.into()),
        _ => Ok(()),
    }
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        cert: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _: &[u8],
        now: UnixTime,
    ) -> Checked<ServerCertVerified> {
        match &self.trust {
            None => {}
            // The admin has named this very certificate, so it needs neither an issuer nor a name.
            Some(trust) if trust.roots.contains(cert) => check_dates(cert, now)?,
            Some(trust) => self.check_chain(trust, (cert, chain), name, now).map_err(|error| {
                rustls::Error::General(format!(
                    "{error}; set sslrootcert to PostgreSQL's own certificate, or to the issuer \
                     of one of X.509 version 3 that has the host in its subjectAltName"
                ))
            })?,
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        cert: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Checked<HandshakeSignatureValid> {
        let key = public_key(cert)?;
        let key = webpki::RawPublicKeyEntity::try_from(&key)
            .map_err(|_| CertificateError::BadEncoding)?;
        let of_scheme =
            self.algorithms.mapping.iter().filter(|(scheme, _)| *scheme == signed.scheme);
        of_scheme
            .flat_map(|(_, algorithms)| *algorithms)
            .any(|algorithm| key.verify_signature(*algorithm, message, signed.signature()).is_ok())
            .then(HandshakeSignatureValid::assertion)
            .ok_or(CertificateError::BadSignature.into())
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        cert: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Checked<HandshakeSignatureValid> {
        verify_tls13_signature_with_raw_key(message, &public_key(cert)?, signed, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
