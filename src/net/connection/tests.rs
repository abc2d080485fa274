//! What a socket cannot make happen.

use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt, ReadBuf};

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

impl<R: AsyncRead + Unpin + Send + 'static> Stream for tokio::io::Join<R, tokio::io::DuplexStream> {}

fn hall_for_one() -> Arc<Hall> {
    let limits = Limits { max_connections: 1, ..Limits::default() };
    let settings = Settings { limits, ..Settings::default() };
    Hall::new(Default::default(), settings)
}

#[tokio::test]
async fn a_panic_ends_one_connection_and_frees_its_name_and_slot() {
    let hall = hall_for_one();
    for _ in 0..2 {
        let peer = IpAddr::from([127, 0, 0, 1]);
        let slot = hall.connections.admit(peer, ConnectionKind::Game).unwrap();
        let (near, mut far) = tokio::io::duplex(4096);
        spawn(
            tokio::io::join(b"bot r2\n".chain(Bug), near),
            &hall,
            slot,
            peer,
            Conversation::default(),
        );
        let mut said = String::new();
        far.read_to_string(&mut said).await.unwrap();
        assert!(said.ends_with("OK bot 1 r2\n"), "{said}");
    }
}

/// How often a client is told of its pieces, if it sends `login` and then `pieces` ten times over.
/// The pieces are parted by `|`, and come `gap_ms` apart.
async fn hints(login: &str, pieces: &str, gap_ms: u64) -> usize {
    let (hall, peer) = (hall_for_one(), IpAddr::from([127, 0, 0, 1]));
    let slot = hall.connections.admit(peer, ConnectionKind::Game).unwrap();
    let ((input, mut keys), (output, mut screen)) =
        (tokio::io::duplex(4096), tokio::io::duplex(65536));
    spawn(tokio::io::join(input, output), &hall, slot, peer, Conversation::default());
    for piece in [login].into_iter().chain([pieces; 10].iter().flat_map(|it| it.split('|'))) {
        keys.write_all(piece.as_bytes()).await.unwrap();
        // The clock is paused, and jumps once the connection has dealt with the piece.
        tokio::time::sleep(Duration::from_millis(gap_ms)).await;
    }
    drop(keys);
    let mut said = String::new();
    screen.read_to_string(&mut said).await.unwrap();
    said.lines().filter(|it| it.starts_with("TEXT ") && it.contains("one write")).count()
}

#[tokio::test(start_paused = true)]
async fn a_bot_whose_line_ends_are_held_back_is_told_once() {
    for (pieces, gap_ms) in
        [("ping|\n", 40), ("ping|\r\n", 200), ("p|ing\n", 40), ("ping|\n|y|\n|n|\n", 40)]
    {
        assert_eq!(hints("bot\n", pieces, gap_ms).await, 1, "{pieces:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn nobody_else_is_told_of_pieces() {
    for (who, login, pieces, gap_ms) in [
        ("a distant bot", "bot\n", "ping\n", 40),
        ("a slow bot", "bot\n", "ping\n", 2000),
        ("a bot with TCP_NODELAY", "bot\n", "ping|\n", 1),
        ("a bot that loses a packet", "bot\n", "ping|\n|ping\n", 40),
        ("a bot that sends ahead", "bot\npi", "ng\nping\npi", 40),
        ("a typist", "bot\n", "p|i|n|g|\r\n", 40),
        ("a typist of answers", "bot\n", "y|\r\n", 40),
        ("one who pastes", "bot\n", "ping|\r\n", 800),
        ("a person", "guest\n", "ping|\n", 40),
    ] {
        assert_eq!(hints(login, pieces, gap_ms).await, 0, "{who}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_client_that_takes_no_reply_is_reported_until_it_does() {
    let (hall, peer) = (hall_for_one(), IpAddr::from([127, 0, 0, 1]));
    let slot = hall.connections.admit(peer, ConnectionKind::Game).unwrap();
    let mailbox = slot.mailbox.clone();
    let ((input, mut keys), (output, mut screen)) = (tokio::io::duplex(4096), tokio::io::duplex(8));
    spawn(tokio::io::join(input, output), &hall, slot, peer, Conversation::default());
    keys.write_all(b"bot\n").await.unwrap();
    for awaited in [Awaiting::Reader, Awaiting::Request] {
        tokio::time::sleep(Duration::from_millis(100)).await;
        assert_eq!(mailbox.card.status.lock().as_ref().unwrap().awaiting, awaited);
        let _ = timeout(Duration::from_millis(100), screen.read_to_end(&mut Vec::new())).await;
    }
}
