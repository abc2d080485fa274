//! The game over TLS.

use std::process::Stdio;
use std::sync::Arc;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::pki_types::CertificateDer;
use tokio_rustls::rustls::{ClientConfig, RootCertStore};

use crate::support::*;

const SESSION: &[u8] = b"bot r2\nplay guess 1 1\nplay liar\nquit\n";

/// Writes `NAME.crt` and `NAME.key` beside the database.
pub fn write_pair(db: &Db, name: &str) -> CertificateDer<'static> {
    let pair = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
    db.write(&format!("{name}.crt"), pair.cert.pem());
    db.write(&format!("{name}.key"), pair.signing_key.serialize_pem());
    pair.cert.into()
}

async fn serve(db: &Db) -> Process {
    let flags = ["--tls-listen=127.0.0.1:0", "--tls-cert=a.crt", "--tls-key=a.key"];
    Process::spawn(dicehall().current_dir(&db.folder).args(flags)).await
}

#[tokio::test]
async fn a_round_is_played_while_a_silent_handshake_times_out() {
    let (db, mut roots) = (Db::file(), RootCertStore::empty());
    roots.add(write_pair(&db, "a")).unwrap();
    let server = serve(&db).await;
    let mut silent = Client::connect(server.tls.unwrap()).await;
    #[allow(deprecated, reason = "it uses ring, as the server does")]
    let config = ClientConfig::builder().with_root_certificates(roots).with_no_client_auth();
    let socket = TcpStream::connect(server.tls.unwrap()).await.unwrap();
    let mut stream = TlsConnector::from(Arc::new(config))
        .connect("localhost".try_into().unwrap(), socket)
        .await
        .unwrap();
    let mut said = String::new();
    stream.write_all(SESSION).await.unwrap();
    stream.read_to_string(&mut said).await.unwrap();
    assert!(said.contains(" ranked\nBYE quit"), "{said}");
    assert_eq!(silent.rest().await, [""; 0]);
}

#[tokio::test]
async fn a_bad_pair_is_named() {
    let db = Db::file();
    write_pair(&db, "a");
    write_pair(&db, "b");
    for (cert, key, cause) in [
        ("a.crt", "b.key", "do not match"),
        ("a.key", "a.key", "no usable certificate"),
        ("a.crt", "a.crt", "no usable key"),
        ("none.crt", "a.key", "cannot read none.crt"),
    ] {
        db.refuses(&format!("--tls-listen 127.0.0.1:0 --tls-cert {cert} --tls-key {key}"), cause)
            .await;
    }
}

#[tokio::test]
#[ignore = "needs openssl and ncat"]
async fn the_documented_clients_play_and_check_the_certificate() {
    let db = Db::file();
    write_pair(&db, "a");
    write_pair(&db, "b");
    let server = serve(&db).await;
    let port = server.tls.unwrap().port().to_string();
    let blocks = crate::manual::blocks("docs/hosting.md", "sh");
    for command in blocks.iter().find(|it| it.contains("s_client")).unwrap().lines() {
        for (host, trusted, plays) in [
            ("localhost", "a.crt", true),
            ("localhost", "b.crt", false),
            ("127.0.0.1", "a.crt", false),
        ] {
            let command = command.replace("HOST", host).replace("2123", &port);
            let command = command.replace("ncat", "ncat --no-shutdown");
            let words: Vec<_> = command.split(' ').collect();
            let mut client = tokio::process::Command::new(words[0]);
            client.args(&words[1..]).env("SSL_CERT_FILE", db.folder.path().join(trusted));
            client.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
            let mut client = client.spawn().unwrap();
            let _ = client.stdin.take().unwrap().write_all(SESSION).await;
            let said = String::from_utf8(client.wait_with_output().await.unwrap().stdout).unwrap();
            assert_eq!(said.contains(" ranked\nBYE quit"), plays, "{command}, {trusted}: {said}");
        }
    }
}
