//! Servers and clients for tests.

mod client;
mod duels;
mod grinder;
mod process;
pub mod sql;
mod teacher;
mod waves;

use std::net::SocketAddr;
use std::time::Duration;

pub use client::{Client, Tally, session};
use dicehall::{Config, RunError, Server};
pub use duels::{answer, fields};
pub use grinder::Grinder;
pub use process::{Db, Process, dicehall, printed};
pub use teacher::Teacher;
use tokio::sync::oneshot;
use tokio::task::JoinHandle;
pub use waves::Told;

/// A server inside the test, so that it shares the test's clock.
pub struct Hall {
    pub address: SocketAddr,
    pub web: Option<SocketAddr>,
    stop: oneshot::Sender<()>,
    task: JoinHandle<Result<(), RunError>>,
}

impl Hall {
    pub async fn start() -> Self {
        Self::with(|_| ()).await
    }

    pub async fn with(change: impl FnOnce(&mut Config)) -> Self {
        let mut config = Config::default();
        config.listen.set_port(0);
        config.db = ":memory:".into();
        change(&mut config);
        let server = Server::bind(config).await.unwrap();
        let (address, (stop, stopped)) = (server.address(), oneshot::channel());
        let web = server.web_address();
        let task = tokio::spawn(server.run(async { drop(stopped.await) }));
        Self { address, web, stop, task }
    }

    pub async fn stop(self) {
        self.stop.send(()).unwrap();
        self.task.await.unwrap().unwrap();
    }

    pub async fn person(&self) -> Client {
        Client::person(self.address).await
    }

    /// A person who has given their name, and is in the lobby.
    pub async fn named(&self, name: &str) -> Client {
        let mut person = self.person().await;
        person.send(name).await;
        person.until("Type a game's number").await;
        person
    }

    pub async fn bot(&self, login: &str) -> Client {
        Client::bot(self.address, login).await
    }

    /// What a person sees after the greeting, having typed these `;`-separated lines.
    pub async fn typed(&self, script: &str) -> Vec<String> {
        let mut client = self.person().await;
        client.send(&script.replace(';', "\n")).await;
        client.finish().await
    }
}

/// Moves the clock on. It runs otherwise, since a paused clock would jump while a socket is read.
pub async fn skip(seconds: u64) {
    tokio::time::pause();
    tokio::time::advance(Duration::from_secs(seconds)).await;
    tokio::time::resume();
}

/// Waits for something that another process will do.
pub async fn eventually(mut holds: impl AsyncFnMut() -> bool) {
    for _ in 0..3000 {
        if holds().await {
            return;
        }
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    panic!("it never happened");
}

#[track_caller]
pub fn assert_in_order(lines: &[String], expected: &[&str]) {
    let mut rest = lines.iter();
    for line in expected {
        assert!(
            rest.any(|it| it == line),
            "{line:?} is not in its place in:\n{}",
            lines.join("\n")
        );
    }
}

#[track_caller]
pub fn assert_mentions(lines: &[String], words: &str) {
    assert!(
        lines.iter().any(|it| it.contains(words)),
        "{words:?} is not in:\n{}",
        lines.join("\n")
    );
}

#[track_caller]
pub fn assert_silent_on(lines: &[String], words: &str) {
    assert!(!lines.iter().any(|it| it.contains(words)), "{words:?} is in:\n{}", lines.join("\n"));
}
