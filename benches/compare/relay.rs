//! Stands between a starter and the server, to put them far apart or to add TLS.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use dicehall::internals::crypto;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, split};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc;
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::pki_types::CertificateDer;
use tokio_rustls::rustls::{ClientConfig, RootCertStore};

/// The pieces that are on their way in one direction. No wave has this many.
const PIECES_IN_FLIGHT: usize = 1024;

/// Serves on a thread of its own until the process ends. With a certificate, it speaks TLS to the server.
pub fn start(
    server: SocketAddr,
    round_trip: Duration,
    certificate: Option<CertificateDer<'static>>,
) -> io::Result<SocketAddr> {
    let listener = std::net::TcpListener::bind("127.0.0.1:0")?;
    listener.set_nonblocking(true)?;
    let (address, tls) = (listener.local_addr()?, certificate.map(connector).transpose()?);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    std::thread::spawn(move || {
        runtime.block_on(accept(listener, server, round_trip / 2, tls)).expect("the relay works")
    });
    Ok(address)
}

fn connector(certificate: CertificateDer<'static>) -> io::Result<TlsConnector> {
    let mut roots = RootCertStore::empty();
    roots.add(certificate).map_err(io::Error::other)?;
    let builder = ClientConfig::builder_with_provider(crypto::provider());
    let builder = builder.with_safe_default_protocol_versions().map_err(io::Error::other)?;
    Ok(Arc::new(builder.with_root_certificates(roots).with_no_client_auth()).into())
}

async fn accept(
    listener: std::net::TcpListener,
    server: SocketAddr,
    delay: Duration,
    tls: Option<TlsConnector>,
) -> io::Result<()> {
    let listener = TcpListener::from_std(listener)?;
    loop {
        let (near, far) = (listener.accept().await?.0, TcpStream::connect(server).await?);
        near.set_nodelay(true)?;
        far.set_nodelay(true)?;
        let name = "localhost".try_into().map_err(io::Error::other)?;
        match &tls {
            Some(tls) => join(near, tls.connect(name, far).await?, delay),
            None => join(near, far, delay),
        }
    }
}

fn join(near: TcpStream, far: impl AsyncRead + AsyncWrite + Send + 'static, delay: Duration) {
    let ((from_near, to_near), (from_far, to_far)) = (split(near), split(far));
    tokio::spawn(pass_on(from_near, to_far, delay));
    tokio::spawn(pass_on(from_far, to_near, delay));
}

async fn pass_on(
    mut from: impl AsyncRead + Unpin,
    mut to: impl AsyncWrite + Unpin,
    delay: Duration,
) -> io::Result<()> {
    let (sender, mut pieces) = mpsc::channel(PIECES_IN_FLIGHT);
    let read = async move {
        let mut buffer = vec![0; 1 << 16];
        while let Ok(count @ 1..) = from.read(&mut buffer).await {
            let _ = sender.send((Instant::now() + delay, buffer[..count].to_vec())).await;
        }
    };
    let write = async move {
        while let Some((due, piece)) = pieces.recv().await {
            // The runtime's own timer would add up to a millisecond.
            if due > Instant::now() {
                let wait =
                    move || std::thread::sleep(due.saturating_duration_since(Instant::now()));
                tokio::task::spawn_blocking(wait).await?;
            }
            to.write_all(&piece).await?;
            to.flush().await?;
        }
        to.shutdown().await
    };
    tokio::join!(read, write).1
}
