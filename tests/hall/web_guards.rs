//! What keeps one web client from harming the others.

use std::net::SocketAddr;

use futures::{SinkExt, StreamExt};
use serde_json::Value;
use tokio::io::AsyncReadExt;
use tokio_tungstenite::tungstenite::Message;

use crate::support::*;
use crate::web::{event, json, request, socket, start};

async fn status_as(web: SocketAddr, host: &str) -> u16 {
    let mut client = Client::connect(web).await;
    client.send(&format!("GET /api/board HTTP/1.1\r\nHost: {host}\r\n\r")).await;
    client.line().await[9..12].parse().unwrap()
}

#[tokio::test]
async fn a_server_on_loopback_answers_only_to_its_own_names() {
    let (_hall, web) = start(|_| ()).await;
    for own in ["localhost:2122", "LOCALHOST", "dice.localhost", "127.0.0.1:2122", "[::1]:2122"] {
        assert_eq!(status_as(web, own).await, 200, "{own}");
    }
    for foreign in ["evil.test", "localhost.evil.test:2122", "127.0.0.1.evil.test", "a b"] {
        assert_eq!(status_as(web, foreign).await, 403, "{foreign}");
    }
}

#[tokio::test]
async fn a_proxy_and_a_network_keep_their_names() {
    for (flags, statuses) in [
        ("--trusted-proxy=127.0.0.1 --web-url=https://dice.test", [200, 403]),
        ("--web-url=http://Dice.test:8080", [200, 403]),
        ("--trusted-proxy=127.0.0.1", [200, 200]),
        ("--public", [200, 200]),
    ] {
        let server = Process::spawn(dicehall().arg("--db=:memory:").args(flags.split(' '))).await;
        let web = SocketAddr::from(([127, 0, 0, 1], server.web.unwrap().port()));
        let found = [status_as(web, "dice.test").await, status_as(web, "other.test").await];
        assert_eq!(found, statuses, "{flags}");
    }
}

#[tokio::test]
async fn a_feed_answers_a_ping_and_goes_on() {
    let (hall, web) = start(|_| ()).await;
    let mut feed = socket(web, "/ws?follow=/api/board/events").await;
    feed.send(Message::Ping("here?".into())).await.unwrap();
    while !feed.next().await.unwrap().unwrap().is_pong() {}
    hall.bot("r2").await.play("21").await;
    while !feed.next().await.unwrap().unwrap().to_text().unwrap().contains("r2") {}
}

#[tokio::test]
async fn a_large_reply_arrives_whole_by_each_way() {
    let (hall, web) = start(|_| ()).await;
    let ((_host, code), mut seats) = (crate::tables::host(&hall, "liar 1").await, Vec::new());
    for number in 0..120 {
        seats.push(crate::tables::seat(&hall, &format!("Søren{number}"), &code).await);
    }
    let path = format!("/api/tables/{code}");
    let table = json(web, &path, 200).await;
    assert!(table.to_string().len() > 16 << 10);
    let mut feed = socket(web, &format!("/ws?follow={path}/events")).await;
    let text = feed.next().await.unwrap().unwrap().into_text().unwrap();
    assert_eq!(serde_json::from_str::<Value>(&text).unwrap(), table);
    // HTTP/1.0 has no chunks, which would otherwise stand between the pieces.
    let mut stream = Client::connect(web).await;
    stream.send(&format!("GET {path}/events HTTP/1.0\r\n\r")).await;
    assert_eq!(event(&mut stream).await, table);
}

#[tokio::test]
async fn lists_that_nobody_reads_give_way_to_one_that_is_read() {
    let (hall, web) = start(|_| ()).await;
    let mut bot = hall.bot("r2").await;
    for _ in 0..100 {
        bot.duel("play pig @rookie").await;
    }
    let (path, mut stalled) = ("/api/players/r2/matches?whole=true", Vec::new());
    let mut held = 0;
    // Such lists may take half of the room for unsent replies before the next has to wait.
    while held <= 32 << 20 {
        let (_, mut client) = request(web, path, "Connection: close\r\n").await;
        let length = client.until("content-length: ").await.pop().unwrap();
        held += length[16..].parse::<usize>().unwrap();
        stalled.push(client);
    }
    skip(3).await;
    assert_eq!(json(web, path, 200).await["matches"].as_array().unwrap().len(), 100);
    let mut rest = Vec::new();
    stalled[0].0.read_to_end(&mut rest).await.unwrap();
    assert!(rest.len() < held / stalled.len(), "the first list was kept");
}
