//! The play page's sessions, from the socket up. `tests/browser/` has the page itself.

use std::collections::VecDeque;
use std::net::SocketAddr;

use futures::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::CloseFrame;
use tokio_tungstenite::{WebSocketStream, client_async};

use crate::support::*;
use crate::web::{get, socket, start};

pub struct Page {
    socket: WebSocketStream<TcpStream>,
    /// The server's first message.
    welcome: Value,
    unread: VecDeque<Value>,
}

impl Page {
    async fn open(web: SocketAddr, token: &Value) -> Self {
        let stream = TcpStream::connect(web).await.unwrap();
        let socket = client_async(format!("ws://{web}/ws?kind=page"), stream).await.unwrap().0;
        let mut page = Self { socket, welcome: Value::Null, unread: VecDeque::new() };
        page.send(token.as_str().unwrap_or_default()).await;
        page.welcome = page.read().await;
        page
    }

    pub async fn of(web: SocketAddr, login: &str) -> Self {
        let mut page = Self::open(web, &Value::Null).await;
        assert_eq!(page.refusal(&format!("name {login}")).await, "");
        page
    }

    pub async fn send(&mut self, text: &str) {
        self.socket.send(Message::text(text)).await.unwrap();
    }

    async fn read(&mut self) -> Value {
        let text = self.socket.next().await.unwrap().unwrap().into_text().unwrap();
        let message: Value = serde_json::from_str(&text).unwrap();
        for batch in message["batches"].as_array().into_iter().flatten() {
            let lines = batch["lines"].as_str().unwrap().lines();
            self.unread.extend(lines.map(|line| serde_json::from_str::<Value>(line).unwrap()));
        }
        message
    }

    /// The lines up to and with the first that is wanted.
    async fn until(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Vec<Value> {
        let mut lines = Vec::new();
        while !lines.last().is_some_and(&is_wanted) {
            match self.unread.pop_front() {
                Some(line) => lines.push(line),
                None => drop(self.read().await),
            }
        }
        lines
    }

    pub async fn next(&mut self, kind: &str) -> Value {
        self.until(|line| line["type"] == kind).await.pop().unwrap()
    }

    async fn ask(&mut self, request: &str) -> Vec<Value> {
        self.send(request).await;
        self.until(|line| line["type"] == "done").await
    }

    /// Its code, or nothing.
    async fn refusal(&mut self, request: &str) -> String {
        self.ask(request).await.iter().filter_map(|line| line["code"].as_str()).collect()
    }

    async fn state(&mut self) -> Value {
        self.ask("ping").await.into_iter().rfind(|line| line["type"] == "state").unwrap()
    }

    pub async fn new_pass(&mut self) -> String {
        self.ask("pass").await.iter().find_map(|it| it["word"].as_str()).unwrap().to_owned()
    }

    /// As a browser does when the tab is closed. Returns the token.
    async fn close(mut self) -> Value {
        let frame = CloseFrame { code: 1001.into(), reason: "".into() };
        self.socket.close(Some(frame)).await.unwrap();
        while let Some(Ok(_)) = self.socket.next().await {}
        self.welcome["token"].take()
    }
}

#[tokio::test]
async fn a_session_waits_three_minutes_for_a_lost_page_and_then_tells_it_what_was_settled() {
    let (hall, web) = start(|_| ()).await;
    let mut page = Page::of(web, "Eve").await;
    page.ask("play between").await;
    let token = page.welcome["token"].clone();
    skip(170).await;
    let mut page = Page::open(web, &token).await;
    assert_eq!(page.welcome["token"], token);
    assert_eq!(page.until(|it| it["doing"] == "solo").await.pop().unwrap()["name"], "Eve");
    assert_eq!(Page::open(web, &json!("1")).await.refusal("name Eve").await, "name-in-use");
    skip(185).await;
    let mut reader = hall.bot("").await;
    eventually(async || reader.record("Eve", "human").await.rounds == 1).await;
    let mut page = Page::open(web, &token).await;
    assert_eq!(page.welcome["hasEnded"], true);
    assert_eq!(page.next("result").await["mode"], "ranked");
    Page::of(web, "Eve").await;
}

#[tokio::test]
async fn a_closed_page_has_time_for_a_reload_and_more_only_if_its_owner_chose_to_stay() {
    let (hall, web) = start(|_| ()).await;
    let (leaves, mut stays) = (Page::of(web, "Ada hunter2").await, Page::of(web, "Bo").await);
    stays.socket.send(Message::binary(vec![1])).await.unwrap();
    let (left, stayed) = (leaves.close().await, stays.close().await);
    skip(10).await;
    assert_eq!(Page::open(web, &left).await.close().await, left);
    skip(20).await;
    let mut reader = hall.bot("").await;
    eventually(async || reader.ask("who").await.len() == 2).await;
    assert_eq!(Page::open(web, &left).await.welcome["hasEnded"], true);
    assert_eq!(Page::open(web, &stayed).await.welcome["token"], stayed);
}

#[tokio::test]
async fn a_page_must_give_the_present_secret_to_change_it() {
    let (hall, web) = start(|_| ()).await;
    let mut page = Page::of(web, "Ada").await;
    assert_eq!(page.state().await["can_lock"], true);
    assert_eq!(page.refusal("secret hunter2").await, "");
    assert_eq!(page.refusal("secret stolen").await, "not-allowed");
    assert_eq!(page.refusal("secret stolen guessed").await, "wrong-secret");
    assert_eq!(page.refusal("secret hunter3 hunter2").await, "");
    let mut bot = hall.bot("Ada hunter3").await;
    bot.refused("secret hunter4 hunter3", "bad-argument").await;
    assert_eq!(bot.last("secret hunter4").await, "OK secret");
}

#[tokio::test]
async fn a_page_that_is_closed_or_silent_is_not_paired_and_none_logs_out_of_a_match() {
    let (hall, web) = start(|_| ()).await;
    let (mut closed, mut silent) = (Page::of(web, "Ada").await, Page::of(web, "Bo").await);
    closed.ask("play pig").await;
    let token = closed.close().await;
    silent.ask("play liar").await;
    skip(11).await;
    for page in [&mut Page::open(web, &token).await, &mut silent] {
        let lines = page.until(|it| it["type"] == "ending" || it["type"] == "match").await;
        assert_eq!(lines.last().unwrap()["type"], "ending");
    }
    silent.ask("play liar").await;
    silent.ask("again").await;
    assert_eq!(silent.refusal("quit").await, "busy");
    assert_eq!(hall.bot("").await.record("Bo", "human").await.rounds, 0);
}

#[tokio::test]
async fn both_sides_see_a_challenge_for_just_as_long_as_it_stands() {
    let (hall, web) = start(|_| ()).await;
    let (mut ada, mut bo) = (Page::of(web, "Ada").await, Page::of(web, "Bo").await);
    let count =
        |count| move |it: &Value| it["challenges"].as_array().is_some_and(|it| it.len() == count);
    for ending in ["leave", "decline", "leave"] {
        ada.ask("play pig Bo").await;
        let state = bo.until(count(1)).await.pop().unwrap();
        if ending == "leave" {
            ada.ask("leave").await;
        } else {
            bo.send(&format!("decline {}", state["challenges"][0]["id"])).await;
            assert_eq!(ada.next("ending").await["words"], "Bo has declined your challenge.");
            ada.until(|it| it["doing"] == "lobby").await;
        }
        bo.until(count(0)).await;
    }
    let mut bot = hall.bot("r2").await;
    bot.send("play liar Bo").await;
    bo.until(count(1)).await;
    for _ in 0..3 {
        skip(21).await;
        ada.send("").await;
        bo.send("").await;
        hall.bot("").await;
    }
    bo.until(count(0)).await;

    let mut refusals = Vec::new();
    for _ in 0..6 {
        refusals.push(bo.refusal("play pig Ada").await);
        bo.ask("leave").await;
    }
    assert_eq!(refusals, ["", "", "", "", "", "limit"]);
    assert_eq!(bo.refusal("play pig Nobody").await, "not-found");
    bo.ask("play pig r2").await;
    bot.finish().await;
    assert_eq!(bo.next("ending").await["words"], "r2 is not here, so your challenge has ended.");
}

#[tokio::test]
async fn a_locked_host_who_logs_in_again_is_told_of_their_table() {
    let (_hall, web) = start(|_| ()).await;
    let mut first = Page::of(web, "Ada hunter2").await;
    first.ask("host between 3").await;
    let mut second = Page::of(web, "Ada hunter2").await;
    assert_eq!(second.state().await["hosted"], "7TR");
    for request in ["join 7TR", "start", "stop"] {
        assert_eq!(second.refusal(request).await, "");
    }
    assert_eq!(second.state().await["is_stopping"], true);
}

#[tokio::test]
async fn a_pass_lets_bots_in_under_the_pages_name_while_it_stands_and_changes_no_secret() {
    let (hall, web) = start(|_| ()).await;
    assert_eq!(Page::open(web, &Value::Null).await.refusal("pass").await, "not-allowed");
    for (name, secret) in [("Ada", "hunter2"), ("Bo", "")] {
        let mut page = Page::of(web, &format!("{name} {secret}")).await;
        let (old, pass) = (page.new_pass().await, page.new_pass().await);
        let login = format!("{name} pass {pass}");
        let (mut bot, _second) = (hall.bot(&login).await, hall.bot(&login).await);
        bot.refused("secret stolen", "not-allowed").await;
        assert!(bot.play("21").await.ends_with("ranked"));

        let mut other = hall.bot("r2").await;
        other.refused(&format!("name {name} pass {old}"), "wrong-secret").await;
        other.refused(&format!("name r2 pass {pass}"), "wrong-secret").await;
        other.refused("pass", "unknown-command").await;
        let mut guest = Page::of(web, &login).await;
        assert_eq!(guest.refusal("pass").await, "not-allowed");
        assert_eq!(guest.refusal(&format!("name {login}")).await, "");
        assert_eq!(guest.refusal("pass").await, "not-allowed");

        page.send("quit").await;
        page.next("bye").await;
        other.refused(&format!("name {login}"), "wrong-secret").await;
        assert_mentions(&bot.rest().await, "BYE kicked");
        assert_eq!(guest.next("bye").await["reason"], "kicked");
    }
}

#[tokio::test]
async fn a_pass_and_those_it_let_in_end_with_a_new_secret_or_another_name() {
    let (hall, web) = start(|_| ()).await;
    for (login, ending) in
        [("Ada hunter2", "secret hunter3 hunter2"), ("Bo", "secret hunter2"), ("Cy", "name Di")]
    {
        let mut page = Page::of(web, login).await;
        let name = login.split(' ').next().unwrap();
        let login = format!("{name} pass {}", page.new_pass().await);
        let mut bot = hall.bot(&login).await;
        assert_eq!(page.refusal(ending).await, "");
        assert_mentions(&bot.rest().await, "BYE kicked");
        hall.bot("").await.refused(&format!("name {login}"), "wrong-secret").await;
    }
}

#[tokio::test]
async fn a_table_follows_a_host_who_logs_in_or_locks_after_opening_it() {
    let (_hall, web) = start(|_| ()).await;
    for (name, requests) in [
        ("Ada", ["host between 3", "name Ada hunter2", "ping"]),
        ("Bo", ["name Bo", "host between 3", "secret hunter2"]),
    ] {
        let mut first = Page::open(web, &Value::Null).await;
        for request in requests {
            assert_eq!(first.refusal(request).await, "");
        }
        let hosted = first.state().await["hosted"].take();
        let mut second = Page::of(web, &format!("{name} hunter2")).await;
        assert!(hosted.is_string() && second.state().await["hosted"] == hosted);
    }
}

#[tokio::test]
async fn a_page_is_reloaded_on_a_full_server_that_lets_nobody_else_in() {
    let full: [fn(&mut dicehall::Limits); 2] =
        [|it| it.max_connections = 1, |it| it.max_per_address = 1];
    for limit in full {
        let (_hall, web) = start(|config| limit(&mut config.limits)).await;
        let mut page = Page::of(web, "Ada").await;
        page.ask("host between 3").await;
        page.ask("play pig").await;
        // Idle sockets take all the room that there is for pages, and then the reserve.
        let mut _idlers = Vec::new();
        for _ in 0..150 {
            _idlers.push(Client::connect(web).await);
        }
        for path in ["/play", "/code", "/api/address", "/bot.js"] {
            assert_eq!(get(web, path, "").await.0, 200, "{path}");
        }
        assert_eq!(get(web, "/healthz", "").await.0, 503);
        socket(web, "/ws?follow=/api/tables/7TR/events").await;
        let token = page.close().await;
        let mut page = Page::open(web, &token).await;
        page.unread.clear();
        assert_eq!(page.state().await["doing"], "match");
        assert!(Page::open(web, &Value::Null).await.welcome["refusal"].is_string());
    }
}
