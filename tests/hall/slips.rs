//! A beginner's slips are named. `net/connection/tests.rs` has the requests that come in pieces.

use tokio::io::AsyncWriteExt;

use crate::support::*;
use crate::web;

#[tokio::test]
async fn a_bad_answer_is_shown_at_every_kind_of_question() {
    let hall = Hall::start().await;
    let shows = async |bot: &mut Client, answer: &str, shown: &str| {
        let reply = bot.last(answer).await;
        assert!(reply.starts_with(&format!("ERR bad-answer You sent \"{shown}\". ")), "{reply}");
    };
    for requests in [
        &["play twentyone"][..],
        &["play guess"],
        &["play guess", "10"],
        &["play double 10 2"],
        &["play between"],
        &["play pig"],
        &["play liar"],
    ] {
        let mut bot = hall.bot("").await;
        bot.ask("load 2 5").await;
        for request in requests {
            assert!(bot.last(request).await.starts_with("ASK "), "{requests:?}");
        }
        shows(&mut bot, "31 4", "31 4").await;
        shows(&mut bot, "b'y'\t\"\u{202e}", r#"b'y'\t\"\u{202e}"#).await;
        shows(&mut bot, &"é".repeat(500), &format!("{}...", "é".repeat(24))).await;
    }

    let (mut host, code) = crate::tables::host(&hall, "twentyone 1").await;
    let mut seated = hall.bot("r2").await;
    seated.ask(&format!("join {code}")).await;
    host.ask("start").await;
    seated.ask("play twentyone").await;
    shows(&mut seated, "True", "True").await;
}

fn directions(hall: &Hall) -> String {
    let port = hall.address.port();
    format!("BYE protocol This port is for browsers. Bots and telnet go to port {port}.")
}

#[tokio::test]
async fn a_bot_on_the_web_port_is_told_the_games_port() {
    let (hall, web) = web::start(|_| ()).await;
    for opening in ["bot ada\nplay liar\n", "bot ada", "BOT ada\n", "HELP\n", "\r\n", "李明\n"] {
        let mut bot = Client::connect(web).await;
        bot.0.write_all(opening.as_bytes()).await.unwrap();
        assert_eq!(bot.rest().await, [directions(&hall)], "{opening:?}");
    }
}

#[tokio::test]
async fn one_that_waits_to_read_is_told_in_a_way_that_a_browser_ignores() {
    let (hall, web) = web::start(|_| ()).await;
    let mut bot = Client::connect(web).await;
    // Connections are accepted in order, so the bot's has been once this is answered.
    web::get(web, "/healthz", "").await;
    skip(10).await;
    let said = bot.rest().await;
    assert!(said[0].starts_with("HTTP/1.1 408 "), "{said:?}");
    assert_eq!(said.last(), Some(&directions(&hall)));
}
