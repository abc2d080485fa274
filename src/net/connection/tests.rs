//! What a socket cannot make happen.

use std::pin::Pin;
use std::task::{Context, Poll};

use tokio::io::{AsyncReadExt, ReadBuf};

use super::*;
use crate::hall::{ConnectionKind, Settings};
use crate::limits::Limits;

struct Bug;

impl AsyncRead for Bug {
    fn poll_read(
        self: Pin<&mut Self>,
        _: &mut Context<'_>,
        _: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        panic!("a bug")
    }
}

impl<R: AsyncRead + Unpin + Send> Stream for tokio::io::Join<R, tokio::io::DuplexStream> {}

#[tokio::test]
async fn a_panic_ends_one_connection_and_frees_its_name_and_slot() {
    let limits = Limits { max_connections: 1, ..Limits::default() };
    let settings =
        Settings { limits, web_url: None, motd: None, roster_only: false, is_shared: false };
    let hall = Hall::new(Default::default(), settings);
    for _ in 0..2 {
        let peer = IpAddr::from([127, 0, 0, 1]);
        let slot = hall.connections.admit(peer, ConnectionKind::Game).unwrap();
        let (near, mut far) = tokio::io::duplex(4096);
        spawn(tokio::io::join(b"bot r2\n".chain(Bug), near), &hall, slot, peer, Profile::default());
        let mut said = String::new();
        far.read_to_string(&mut said).await.unwrap();
        assert!(said.ends_with("OK bot 1 r2\n"), "{said}");
    }
}
