//! The web routes. The pages themselves are driven by `tests/browser`.

use std::net::SocketAddr;

use futures::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::{WebSocketStream, client_async};

use crate::support::*;

const UPGRADE: &str = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n\
                       Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n";

pub async fn start(change: impl FnOnce(&mut dicehall::Config)) -> (Hall, SocketAddr) {
    let hall = Hall::with(|config| {
        config.web = Some(config.listen);
        change(config);
    })
    .await;
    let web = hall.web.unwrap();
    (hall, web)
}

/// The status, and the connection at the rest of the head.
pub async fn request(web: SocketAddr, path: &str, headers: &str) -> (u16, Client) {
    let mut client = Client::connect(web).await;
    client.send(&format!("GET {path} HTTP/1.1\r\nHost: localhost\r\n{headers}\r")).await;
    (client.line().await[9..12].parse().unwrap(), client)
}

/// The status, and the rest of the head with the body.
pub async fn get(web: SocketAddr, path: &str, headers: &str) -> (u16, String) {
    send(web, "GET", path, headers, b"").await
}

/// The same for any method, with a body.
pub async fn send(
    web: SocketAddr,
    method: &str,
    path: &str,
    headers: &str,
    body: &[u8],
) -> (u16, String) {
    let (mut client, length) = (Client::connect(web).await, body.len());
    let head = format!(
        "{method} {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n\
         Connection: close\r\n{headers}\r\n"
    );
    client.0.write_all(&[head.as_bytes(), body].concat()).await.unwrap();
    let status = client.line().await[9..12].parse().unwrap();
    let mut rest = String::new();
    tokio::io::AsyncReadExt::read_to_string(&mut client.0, &mut rest).await.unwrap();
    (status, rest)
}

pub async fn json(web: SocketAddr, path: &str, expected_status: u16) -> Value {
    let (status, rest) = get(web, path, "").await;
    assert_eq!(status, expected_status, "{path}: {rest}");
    serde_json::from_str(rest.split_once("\r\n\r\n").unwrap().1).unwrap()
}

pub async fn event(stream: &mut Client) -> Value {
    serde_json::from_str(&stream.until("data: ").await.pop().unwrap()[6..]).unwrap()
}

pub async fn socket(web: SocketAddr, path: &str) -> WebSocketStream<TcpStream> {
    client_async(format!("ws://{web}{path}"), TcpStream::connect(web).await.unwrap())
        .await
        .unwrap()
        .0
}

#[tokio::test]
async fn boards_players_and_metrics_agree_with_what_a_bot_was_told() {
    let (hall, web) = start(|_| ()).await;
    let (_, mut stream) =
        request(web, "/api/board/events?game=guess&order=chips&league=bots&rows=", "").await;
    assert_eq!(event(&mut stream).await["rows"], json!([]));
    let (mut bot, mut told) = (hall.bot("José").await, Tally::default());
    told.hear(&bot.play("guess 10 3").await);
    let Tally { wins, losses, chips, .. } = told;
    let board = json!({
        "game": "guess", "order": "chips", "league": "bots", "players": 1,
        "has_more": false, "more_tied": 0, "qualifying": [],
        "rows": [{"rank": 1, "name": "José", "kind": "bot", "rounds": 1, "wins": wins, "losses": losses, "chips": chips, "score": chips}],
    });
    assert_eq!(json(web, "/api/board?game=guess&order=chips&league=bots", 200).await, board);
    assert_eq!(event(&mut stream).await, board);
    assert_eq!(json(web, "/api/players/JOS%C3%89", 200).await["records"][0]["chips"], chips);
    let metrics = get(web, "/metrics", "").await.1;
    for line in [
        &format!("dicehall_rounds_total{{game=\"guess\",outcome=\"lose\"}} {losses}"),
        &format!("dicehall_rounds_total{{game=\"guess\",outcome=\"win\"}} {wins}"),
        "dicehall_connections 1",
        "dicehall_commit_batch_size_count 1",
    ] {
        assert!(metrics.lines().any(|it| it == line), "{line} is not in {metrics}");
    }
}

#[tokio::test]
async fn errors_are_json_that_names_the_cause() {
    let (_hall, web) = start(|_| ()).await;
    for (path, status, words) in [
        ("/api/board?game=chess", 400, "game"),
        ("/api/board?order=luck", 400, "order"),
        ("/api/board/events?league=x", 400, "league"),
        ("/api/board?rows=101", 400, "rows"),
        ("/api/board?game=guess&order=skill", 400, "betting"),
        ("/api/players/%FF", 400, "UTF-8"),
        ("/api/players/%3Cb%3E", 404, "Nobody"),
        ("/api/tables/2XX", 404, "table"),
        ("/api/tables/2XX/summary/events", 404, "table"),
        ("/api/tables/2XX/summary?kind=cat", 400, "kind"),
        ("/api/tables/2XX/summary?name=9", 400, "name"),
        ("/api/odds/chess", 404, "between"),
        ("/assets/../Cargo.toml", 404, "page"),
    ] {
        assert!(json(web, path, status).await["error"].as_str().unwrap().contains(words), "{path}");
    }
}

#[tokio::test]
async fn files_are_kept_under_their_version_and_compressed_for_those_who_ask() {
    let (_hall, web) = start(|_| ()).await;
    let shell = get(web, "/", "").await.1;
    let policy = "policy: default-src 'self'; connect-src 'self' ws://localhost wss://localhost;";
    assert!(shell.contains(policy) && shell.contains("cache-control: no-cache"), "{shell}");
    let script = shell.split('"').find(|it| it.ends_with(".js")).unwrap();
    for (accepted, is_packed) in [("br, gzip;q=0.5", true), ("gzip;q=0", false), ("br", false)] {
        let (_, mut reply) =
            request(web, script, &format!("Accept-Encoding: {accepted}\r\n")).await;
        let head = reply.until("content-length").await.join("\n");
        assert!(head.contains("immutable") && head.contains("vary: accept-encoding"), "{head}");
        assert_eq!(head.contains("content-encoding: gzip"), is_packed, "{accepted}");
    }
    assert_eq!(get(web, "/assets/000000000000/main.js", "").await.0, 404);
}

#[tokio::test]
async fn a_table_shows_who_has_decided_but_not_how() {
    let (hall, web) = start(|_| ()).await;
    assert_mentions(
        &hall.typed("host 21 1").await,
        &format!("For the projector: http://{web}/table/"),
    );
    let (_host, code, [mut a, mut b]) = crate::tables::duel(&hall, 2).await;
    a.send("y").await;
    let path = format!("/api/tables/{code}");
    eventually(async || json(web, &path, 200).await["seats"][0]["status"] == "decided").await;
    let table = json(web, &path, 200).await;
    assert_eq!(
        (&table["seats"][1]["status"], table["draws"].as_array().unwrap().len()),
        (&json!("deciding"), 1)
    );
    let third = b.ask("n").await.remove(0);
    assert_eq!(format!("DICE {}", json(web, &path, 200).await["last_draws"][1]["dice"][0]), third);
    assert_eq!(json(web, "/api/tables", 200).await["tables"][0]["state"], "playing");
}

#[tokio::test]
async fn the_websocket_speaks_the_line_protocol() {
    let (hall, web) = start(|_| ()).await;
    for (path, kind) in [("/ws", "bot"), ("/ws?kind=human", "human")] {
        let mut socket = socket(web, path).await;
        for message in [
            "bot ada\nplay guess\n",
            "10",
            "3",
            "practice pig",
            "leave",
            "play liar",
            "leave",
            &"x".repeat(2000),
            "quit",
        ] {
            socket.send(Message::text(message)).await.unwrap();
        }
        let said: String =
            socket.map(|message| message.unwrap().into_text().unwrap().to_string()).collect().await;
        assert!(
            said.contains(" ranked\nERR bad-line ") && said.ends_with("for playing.\n"),
            "{said}"
        );
        assert_eq!(hall.bot("").await.record("ada", kind).await.rounds, 2);
    }
}

#[tokio::test]
async fn a_summary_has_one_seat_and_does_not_grow_with_the_table() {
    let (hall, web) = start(|_| ()).await;
    let (mut host, code) = crate::tables::host(&hall, "between 2").await;
    let mut bots = Vec::new();
    for number in 10..50 {
        bots.push(hall.bot(&format!("é{number}")).await);
        bots.last_mut().unwrap().ask(&format!("join {code}")).await;
    }
    let path = format!("/api/tables/{code}");
    let (_, mut stream) =
        request(web, &format!("{path}/summary/events?name=%C3%8949&kind=bot"), "").await;
    assert_eq!(event(&mut stream).await["seat"]["status"], "waiting");
    host.ask("start").await;
    futures::future::join_all(bots.iter_mut().map(|bot| bot.ask("play between"))).await;
    bots[39].send("y").await;
    eventually(async || event(&mut stream).await["seat"]["status"] == "decided").await;

    let seats = json(web, &path, 200).await["seats"].as_array().unwrap().clone();
    let summary = json(web, &format!("{path}/summary?name=%C3%A949&kind=bot"), 200).await;
    let table = &summary["table"];
    assert_eq!(summary["seat"], seats[39]);
    assert_eq!([&table["leaders"], &table["deciding"]], [&json!(seats[..3]); 2]);
    assert_eq!([&table["seat_count"], &table["more_tied"], &table["deciding_count"]], [40, 37, 39]);
    assert!(summary.to_string().len() < 2000);
    let both = json(web, &format!("{path}?summary=true"), 200).await;
    assert_eq!([&both["leaders"], &both["seats"]], [&table["leaders"], &json!(seats)]);
    assert_eq!(json(web, &format!("{path}/summary?name=%C3%A949"), 200).await["seat"], Value::Null);
}

#[tokio::test]
async fn the_clock_of_an_unchanged_table_runs_on() {
    let (hall, web) = start(|_| ()).await;
    let (_host, code, _bots) = crate::tables::duel(&hall, 2).await;
    let path = format!("/api/tables/{code}");
    let left = async || json(web, &path, 200).await["seconds_left"].as_u64().unwrap();
    let before = left().await;
    skip(2).await;
    assert!(left().await <= before - 2);
}

#[tokio::test]
async fn requests_sent_ahead_give_way_to_play() {
    let (hall, web) = start(|_| ()).await;
    let (mut bot, mut greedy) = (hall.bot("").await, Client::connect(web).await);
    let requests = "GET /metrics HTTP/1.1\r\nHost: localhost\r\n\r\n".repeat(300);
    greedy.0.write_all(requests.as_bytes()).await.unwrap();
    greedy.line().await;
    bot.send("quit").await;
    let before = greedy.until("dicehall_connections 0").await;
    let replies = before.iter().filter(|line| *line == "dicehall_connections 1").count();
    assert!(replies < 10, "{replies} replies came before the bot's turn");
}

#[tokio::test]
async fn a_ban_ends_open_pages_and_streams() {
    for (flags, banned) in [(&[][..], "127.0.0.1"), (&["--trusted-proxy=127.0.0.1"], "192.0.2.7")] {
        let db = Db::file();
        let server = Process::spawn(dicehall().args(["--db", &db.name]).args(flags)).await;
        let (web, from) = (server.web.unwrap(), "X-Forwarded-For: 192.0.2.7\r\n");
        let (_, mut stream) = request(web, "/api/board/events", from).await;
        let (_, mut page) = request(web, "/healthz", from).await;
        page.until("ok").await;
        db.run(&format!("admin ban {banned}")).await;
        let again = format!("GET /healthz HTTP/1.1\r\nHost: localhost\r\n{from}\r\n");
        let _ = page.0.write_all(again.as_bytes()).await;
        assert_silent_on(&page.rest().await, "200 OK");
        stream.rest().await;
    }
}

#[tokio::test]
async fn a_websocket_that_answers_no_ping_loses_its_name() {
    let (hall, web) = start(|_| ()).await;
    let [mut alive, mut vanished] = [socket(web, "/ws").await, socket(web, "/ws").await];
    let hear = async |socket: &mut WebSocketStream<_>, request: &str, reply| {
        socket.send(Message::text(request)).await.unwrap();
        while !socket.next().await.unwrap().unwrap().to_string().contains(reply) {}
    };
    hear(&mut alive, "bot alive", "OK bot").await;
    hear(&mut vanished, "bot vanished", "OK bot").await;
    skip(31).await;
    assert!(alive.next().await.unwrap().unwrap().is_ping());
    hear(&mut alive, "ping", "OK ping").await;
    skip(71).await;
    hall.bot("vanished").await;
    hall.bot("").await.refused("name alive", "name-in-use").await;
}

#[tokio::test]
async fn a_message_that_breaks_the_rules_gets_its_close_code() {
    let (_hall, web) = start(|_| ()).await;
    let too_long =
        [b"\x81\xff\0\0\0\0\0\x01\x86\xa0\0\0\0\0".as_slice(), &[b'x'; 100_000]].concat();
    let (not_utf8, not_masked) = (b"\x81\x81\0\0\0\0\xe9", b"\x81\x01x");
    for (frame, code) in [(&too_long[..], 1009), (not_utf8, 1007), (not_masked, 1002)] {
        let mut socket = socket(web, "/ws").await;
        socket.get_mut().write_all(frame).await.unwrap();
        let close = loop {
            if let Message::Close(close) = socket.next().await.unwrap().unwrap() {
                break close.unwrap();
            }
        };
        assert_eq!(u16::from(close.code), code);
    }
}

#[tokio::test]
async fn the_websocket_refuses_a_foreign_origin() {
    let (_hall, web) = start(|_| ()).await;
    for (headers, status) in [
        ("", 101),
        ("Origin: https://localhost\r\n", 101),
        ("Origin: http://localhost:81\r\n", 403),
        ("Origin: null\r\n", 403),
        ("Origin: http://other.test\r\nX-Forwarded-Host: other.test\r\n", 403),
    ] {
        assert_eq!(
            request(web, "/ws", &format!("{UPGRADE}{headers}")).await.0,
            status,
            "{headers}"
        );
    }
}

#[tokio::test]
async fn only_a_trusted_proxy_speaks_for_other_addresses() {
    for (proxy, another_client) in [("127.0.0.1", 101), ("127.0.0.9", 503)] {
        let (_hall, web) = start(|config| {
            config.limits.max_per_address = 1;
            config.trusted_proxies = vec![proxy.parse().unwrap()];
        })
        .await;
        let from = |chain: &str| format!("{UPGRADE}X-Forwarded-For: {chain}\r\n");
        let (status, _held) = request(web, "/ws", &from("192.0.2.1")).await;
        assert_eq!(status, 101);
        assert_eq!(request(web, "/ws", &from("192.0.2.7, 192.0.2.1")).await.0, 503);
        assert_eq!(request(web, "/ws", &from("192.0.2.2")).await.0, another_client);
    }
}

#[tokio::test]
async fn web_connections_share_the_cap_and_time_out() {
    let (hall, web) = start(|config| config.limits.max_connections = 1).await;
    let (_, mut idler) = request(web, "/healthz", "").await;
    idler.until("ok").await;
    assert!(Client::connect(hall.address).await.line().await.starts_with("BYE full"));
    assert_eq!(get(web, "/healthz", "").await.0, 503);
    skip(11).await;
    idler.rest().await;
    assert!(
        get(web, "/metrics", "").await.1.contains("dicehall_refusals_total{reason=\"full\"} 2")
    );
}

#[tokio::test]
async fn a_browser_on_the_game_port_is_pointed_to_the_page() {
    let (hall, web) = start(|_| ()).await;
    let reply = session(hall.address, [b"GET / HTTP/1.1\r\n\r\n".as_slice()]).await;
    assert!(
        String::from_utf8(reply)
            .unwrap()
            .contains(&format!("BYE protocol Browsers go to http://{web}/"))
    );
}

#[tokio::test]
async fn a_web_port_that_was_asked_for_must_be_free() {
    let server = Process::serve(":memory:").await;
    let refused = dicehall()
        .args(["--db", ":memory:", "--web", &server.address.to_string()])
        .output()
        .await
        .unwrap();
    assert!(!refused.status.success());
    assert!(Process::spawn(dicehall().args(["--db", ":memory:", "--no-web"])).await.web.is_none());
}

#[tokio::test]
#[ignore = "needs nginx"]
async fn the_documented_proxy_carries_pages_events_and_sockets() {
    let (_hall, web) = start(|config| config.trusted_proxies = vec![[127, 0, 0, 1].into()]).await;
    let (db, proxy) =
        (Db::file(), std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap());
    let locations = crate::manual::blocks("docs/hosting.md", "nginx")[0]
        .replace("127.0.0.1:2122", &web.to_string());
    let alone = "daemon off; master_process off; pid nginx.pid; events {}";
    db.write(
        "nginx.conf",
        format!("{alone} http {{ access_log off; server {{ listen {proxy}; {locations} }} }}"),
    );
    let mut nginx = tokio::process::Command::new("nginx");
    nginx.args(["-e", "stderr", "-c", "nginx.conf", "-p"]).arg(db.folder.path()).kill_on_drop(true);
    let _nginx = nginx.spawn().unwrap();
    eventually(async || TcpStream::connect(proxy).await.is_ok()).await;
    assert_eq!([get(proxy, "/", "").await.0, get(proxy, "/metrics", "").await.0], [200, 403]);
    assert_eq!(event(&mut request(proxy, "/api/board/events", "").await.1).await["players"], 0);
    assert_eq!(
        request(proxy, "/ws", &format!("{UPGRADE}Origin: https://localhost\r\n")).await.0,
        101
    );
}

#[tokio::test]
async fn a_socket_follows_only_streams_of_events_and_counts_as_a_connection() {
    let (_hall, web) = start(|config| config.limits.max_connections = 2).await;
    for path in ["/api/board", "/ws", "/api/players/events", "%20", "/api/tables/9ZZ/events"] {
        let (status, _) = get(web, &format!("/ws?follow={path}"), UPGRADE).await;
        assert_eq!(status, 400, "{path}");
    }
    let (status, words) = get(web, "/ws", "").await;
    assert!(status == 400 && words.contains("takes only a WebSocket"), "{words}");
    let mut followers = Vec::new();
    for _ in 0..2 {
        let mut follower = socket(web, "/ws?follow=/api/board/events").await;
        let first = follower.next().await.unwrap().unwrap().into_data();
        assert_eq!(serde_json::from_slice::<Value>(&first).unwrap()["players"], 0);
        followers.push(follower);
    }
    assert_eq!(get(web, "/healthz", "").await.0, 503);
    drop(followers);
    eventually(async || get(web, "/healthz", "").await.0 == 200).await;
}
