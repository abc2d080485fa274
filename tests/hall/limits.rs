//! Each limit, and its refusal.

use std::time::Duration;

use tokio::io::AsyncWriteExt;

use crate::support::*;
use crate::web;

#[tokio::test]
async fn connections_are_capped_in_all_and_by_address() {
    for (hall, words) in [
        (Hall::with(|config| config.limits.max_connections = 2).await, "no room"),
        (Hall::with(|config| config.limits.max_per_address = 2).await, "your address"),
    ] {
        let (first, _second) = (hall.bot("").await, hall.bot("").await);
        let refused = Client::connect(hall.address).await.last("bot").await;
        assert!(refused.starts_with("BYE full ") && refused.contains(words), "{refused}");
        first.finish().await;
        hall.bot("").await;
    }
}

#[tokio::test]
async fn web_connections_have_their_own_room_and_a_proxys_idle_ones_take_none() {
    for is_proxied in [false, true] {
        let (hall, port) = web::start(|config| {
            config.limits.max_per_address = 1;
            config.trusted_proxies.extend(is_proxied.then_some(config.listen.ip()));
        })
        .await;
        let (mut held, mut statuses) = (Vec::new(), Vec::new());
        for path in [["/healthz"; 4].as_slice(), &["/api/board/events"; 9]].concat() {
            let (status, client) = web::request(port, path, "").await;
            held.push(client);
            statuses.push(status);
        }
        let served = statuses.iter().take_while(|it| **it == 200).count();
        assert_eq!((served, statuses[served]), (if is_proxied { 12 } else { 8 }, 503));
        hall.bot("").await;
    }
}

#[tokio::test]
async fn new_names_are_capped_by_the_hour() {
    let hall = Hall::with(|config| {
        config.limits.max_new_names = 2;
        config.limits.idle_timeout = Duration::MAX;
    })
    .await;
    let mut bot = hall.bot("a").await;
    bot.play("21").await;
    assert_eq!(bot.last("name b").await, "OK name b");
    bot.refused("name c", "limit").await;
    assert_eq!(bot.last("name a").await, "OK name a");
    skip(3600).await;
    assert_eq!(bot.last("name c").await, "OK name c");
}

#[tokio::test]
async fn wrong_secrets_lock_out_one_name_for_a_minute_and_not_the_class() {
    let hall = Hall::start().await;
    let mut bot = hall.bot("bo hunter2").await;
    hall.bot("ada hunter2").await;
    for guess in 0..10 {
        bot.refused(&format!("name ada guess{guess}"), "wrong-secret").await;
    }
    bot.refused("name ada hunter2", "limit").await;
    for _ in 0..15 {
        assert_eq!(bot.last("name bo hunter2").await, "OK name bo");
    }
    skip(60).await;
    assert_eq!(bot.last("name ada hunter2").await, "OK name ada");
}

#[tokio::test]
async fn only_whole_requests_keep_a_connection_alive() {
    let hall = Hall::start().await;
    let (mut active, mut trickler) = (hall.bot("").await, hall.bot("").await);
    skip(600).await;
    active.ask("ping").await;
    trickler.0.write_all(b"pi").await.unwrap();
    active.ask("ping").await;
    skip(600).await;
    assert!(trickler.rest().await.last().unwrap().starts_with("BYE idle "));
    assert_eq!(active.last("ping").await, "OK ping");
}

#[tokio::test]
async fn pings_do_not_keep_a_question_open() {
    let hall = Hall::start().await;
    let mut bot = hall.bot("r2").await;
    bot.ask("play between").await;
    skip(600).await;
    bot.ask("ping").await;
    skip(301).await;
    let lines = bot.rest().await;
    assert!(
        lines[1].starts_with("RESULT between ") && lines[2].starts_with("BYE idle "),
        "{lines:?}"
    );
    assert_eq!(hall.bot("r2").await.record("", "bot").await.rounds, 1);
}

#[tokio::test]
async fn a_client_that_never_reads_delays_nobody_and_is_closed() {
    let hall = Hall::start().await;
    let (mut deaf, mut other) = (hall.bot("deaf").await, hall.bot("r2").await);
    deaf.ask("play between").await;
    deaf.send(&"help\n".repeat(13_000)).await;
    for _ in 0..50 {
        other.play("21").await;
    }
    assert_eq!(other.last("who").await, "OK who 2");
    for _ in 0..20 {
        skip(31).await;
        other.play("21").await;
    }
    assert_eq!(other.last("who").await, "OK who 1");
    assert_eq!(other.record("deaf", "bot").await.rounds, 1);
}

#[tokio::test]
async fn sixty_four_kib_of_requests_may_be_sent_before_reading() {
    let hall = Hall::start().await;
    let mut bot = hall.bot("").await;
    bot.send(&"games\n".repeat(65_536 / 6)).await;
    assert_eq!(bot.finish().await.iter().filter(|it| *it == "OK games").count(), 65_536 / 6);
}

#[tokio::test]
async fn one_name_counts_once_and_a_limit_that_bites_is_logged_once() {
    let server =
        Process::spawn(dicehall().args(["--db", ":memory:", "--max-new-names", "2"])).await;
    for _ in 0..10 {
        server.bot("r2").await.finish().await;
    }
    let mut bot = server.bot("classmate").await;
    assert!(!server.log().contains("WARN"));
    for name in ["c", "d", "c"] {
        bot.refused(&format!("name {name}"), "limit").await;
    }
    assert_eq!(bot.last("name R2").await, "OK name R2");
    assert_eq!(server.logged("--max-new-names").await.matches("--max-new-names").count(), 1);
}

#[tokio::test]
async fn a_missing_line_end_is_pointed_out_once_but_not_to_a_typist() {
    let hall = Hall::start().await;
    let (mut stuck, mut bot, mut typist) =
        (hall.person().await, hall.bot("").await, hall.person().await);
    let mut bystander = hall.bot("").await;
    for (client, bytes) in [(&mut stuck, "bot r2"), (&mut bot, "y"), (&mut typist, "p")] {
        client.0.write_all(bytes.as_bytes()).await.unwrap();
    }
    for _ in 0..3 {
        bystander.ask("ping").await;
        bystander.ask("ping").await;
        skip(4).await;
    }
    assert!(stuck.line().await.starts_with("Your request has no line end"));
    assert_eq!(stuck.ask("").await, ["OK bot 1 r2"]);
    assert!(bot.line().await.starts_with("TEXT Your request has no line end"));
    typist.send("ing").await;
    assert_eq!(typist.line().await, "Pong.");
}
