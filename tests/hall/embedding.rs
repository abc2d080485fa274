//! The server as a library.

use dicehall::{Config, RunError, Server};
use tokio::task::JoinHandle;

use crate::support::*;

async fn after_one_round() -> (Db, Config, JoinHandle<Result<(), RunError>>, Client) {
    let (db, mut config) = (Db::file(), Config::default());
    config.listen.set_port(0);
    config.db = db.name.clone();
    let server = Server::bind(config.clone()).await.unwrap();
    let address = server.address();
    let running = tokio::spawn(server.run(std::future::pending()));
    let mut bot = Client::bot(address, "r2").await;
    bot.play("21").await;
    (db, config, running, bot)
}

#[tokio::test]
async fn dropping_run_says_goodbye_and_frees_the_database() {
    let (db, config, running, mut bot) = after_one_round().await;
    running.abort();
    assert_mentions(&bot.rest().await, "BYE shutdown");
    eventually(async || Server::bind(config.clone()).await.is_ok()).await;
    assert_eq!(db.serve().await.bot("").await.record("r2", "bot").await.rounds, 1);
}

#[tokio::test]
async fn run_says_why_it_stopped_when_the_database_is_set_back_and_writes_nothing_more() {
    let (db, config, running, mut bot) = after_one_round().await;
    let restore = "BEGIN IMMEDIATE; DELETE FROM journal; DELETE FROM records; DELETE FROM players;
                   UPDATE hall SET version = 0; COMMIT";
    sql::execute(&db, restore).await;
    bot.send("play guess 1 1").await;
    let lines = bot.rest().await;
    assert!(lines.len() == 1 && lines[0].starts_with("BYE "), "{lines:?}");
    let error = running.await.unwrap().unwrap_err();
    assert!(error.to_string().contains("gone back to an earlier state"), "{error}");
    let rounds = "SELECT (SELECT count(*) FROM journal) + (SELECT count(*) FROM records)";
    assert_eq!(sql::number(&db, rounds).await, 0);
    Server::bind(config).await.unwrap();
}
