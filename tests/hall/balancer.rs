//! The PROXY protocol. The addresses in headers are only text, and nothing connects to them.

use std::net::SocketAddr;

use proxy_header::{ProxiedAddress, ProxyHeader};
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpSocket, TcpStream};

use crate::support::*;

async fn serve(db: &Db, flags: &str) -> Process {
    Process::spawn(
        dicehall().current_dir(&db.folder).args(["--db", &db.name]).args(flags.split(' ')),
    )
    .await
}

/// Versions 1 and 2.
fn headers(client: &str) -> [Vec<u8>; 2] {
    let client = SocketAddr::new(client.parse().unwrap(), 5000);
    let header = ProxyHeader::with_address(ProxiedAddress::stream(client, client));
    let (mut first, mut second) = (Vec::new(), Vec::new());
    header.encode_v1(&mut first).unwrap();
    header.encode_v2(&mut second).unwrap();
    [first, second]
}

async fn said(address: SocketAddr, header: &[u8], request: &str, write: usize) -> String {
    let bytes = [header, request.as_bytes()].concat();
    String::from_utf8(session(address, bytes.chunks(write)).await).unwrap()
}

#[tokio::test]
async fn bans_follow_the_address_in_a_header() {
    let db = Db::file();
    let server = serve(&db, "--trusted-proxy 127.0.0.1 --proxy-protocol game,web").await;
    db.run("admin ban 192.0.2.7").await;
    db.run("admin ban 2001:db8::7").await;
    for (client, game, status) in [
        ("192.0.2.8", "OK bot", "200"),
        ("192.0.2.7", "BYE kicked", "503"),
        ("2001:db8::7", "BYE kicked", "503"),
    ] {
        for header in headers(client) {
            for write in [1, usize::MAX] {
                assert!(said(server.address, &header, "bot\n", write).await.contains(game));
            }
            let mut page = Client::connect(server.web.unwrap()).await;
            page.0.write_all(&header).await.unwrap();
            page.send("GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r").await;
            assert_eq!(&page.line().await[9..12], status);
        }
    }
    for check in [b"PROXY UNKNOWN\r\n".as_slice(), b"\r\n\r\n\0\r\nQUIT\n\x20\0\0\0"] {
        assert!(said(server.address, check, "bot\n", usize::MAX).await.contains("OK bot"));
    }
}

#[tokio::test]
async fn a_missing_or_broken_header_is_told_and_logged_once() {
    let db = Db::file();
    let server = serve(&db, "--trusted-proxy 127.0.0.1 --proxy-protocol game").await;
    let endless = [b"\r\n\r\n\0\r\nQUIT\n\x21\x11\xff\xff".as_slice(), &[0; 5000]].concat();
    for header in [b"bot somebody-or-other\n".as_slice(), b"PROXY TCP4 a b 1 2\r\n", &endless] {
        let reply = said(server.address, header, "", usize::MAX).await;
        assert!(reply.starts_with("BYE protocol This port expects a PROXY header"), "{reply}");
    }
    assert_eq!(server.logged("PROXY").await.matches("no valid PROXY header").count(), 1);
    assert_eq!(crate::web::get(server.web.unwrap(), "/healthz", "").await.0, 200);
}

#[tokio::test]
async fn nobody_else_may_send_a_header() {
    for flags in ["--trusted-proxy 127.0.0.1", "--trusted-proxy 127.0.0.9 --proxy-protocol game"] {
        let db = Db::file();
        let server = serve(&db, flags).await;
        server.bot("direct").await;
        for header in headers("192.0.2.7") {
            let reply = said(server.address, &header, "bot\n", usize::MAX).await;
            assert!(reply.ends_with("needs --proxy-protocol and --trusted-proxy.\r\n"), "{reply}");
        }
    }
    Db::file().refuses("--proxy-protocol game", "--trusted-proxy").await;
}

#[tokio::test]
#[ignore = "needs haproxy"]
async fn the_documented_balancer_passes_on_its_clients_addresses() {
    for version in ["send-proxy-v2", "send-proxy"] {
        let db = Db::file();
        let server = serve(&db, "--trusted-proxy 127.0.0.1 --proxy-protocol game").await;
        db.run("admin ban 127.0.0.7").await;
        let front = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let settings = crate::manual::blocks("docs/hosting.md", "haproxy")[0]
            .replace("bind :2121", &format!("bind {front}"))
            .replace("10.0.0.2:2121", &server.address.to_string())
            .replace("send-proxy-v2", version);
        db.write("haproxy.cfg", settings);
        let mut haproxy = tokio::process::Command::new("haproxy");
        haproxy.args(["-n", "100", "-f", "haproxy.cfg"]).current_dir(&db.folder).kill_on_drop(true);
        let _haproxy = haproxy.spawn().unwrap();
        eventually(async || TcpStream::connect(front).await.is_ok()).await;
        for (from, reply) in [([127, 0, 0, 8], "OK bot"), ([127, 0, 0, 7], "BYE kicked")] {
            let socket = TcpSocket::new_v4().unwrap();
            socket.bind((from, 0).into()).unwrap();
            let mut client =
                Client(tokio::io::BufReader::new(socket.connect(front).await.unwrap()));
            assert!(client.last("bot").await.starts_with(reply));
        }
    }
}
