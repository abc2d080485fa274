//! The server as a library.

use dicehall::{Config, Server};

use crate::support::*;

#[tokio::test]
async fn dropping_run_says_goodbye_and_frees_the_database() {
    let (db, mut config) = (Db::file(), Config::default());
    config.listen.set_port(0);
    config.db = db.name.clone();
    let server = Server::bind(config.clone()).await.unwrap();
    let address = server.address();
    let running = tokio::spawn(server.run(std::future::pending()));
    let mut bot = Client::bot(address, "r2").await;
    bot.play("21").await;
    running.abort();
    assert_mentions(&bot.rest().await, "BYE shutdown");
    eventually(async || Server::bind(config.clone()).await.is_ok()).await;
    assert_eq!(db.serve().await.bot("").await.record("r2", "bot").await.rounds, 1);
}
