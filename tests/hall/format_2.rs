//! What version 1.1 wrote opens whole. None of these fixtures is ever to be made again.
//!
//! `format-2.db` was left by a server that was killed with rounds and matches in its journal.
//! `format-2.sql` is a `pg_dump` of the same hall.

use crate::support::*;

pub async fn assert_is_whole(db: &Db) {
    let server = db.serve().await;
    let (mut bot, mut found) = (server.bot("r2 hunter2").await, Vec::new());
    for request in ["stats", "top pig", "top 7TR", "matches Søren_Jensen", "replay"] {
        found.extend(bot.ask(request).await);
    }
    let path = "/api/tables/7TR/crosstable";
    found.push(crate::web::json(server.web.unwrap(), path, 200).await.to_string());
    // A refused login is not public, so the stored error is looked for where the admin sees it.
    assert!(db.run("admin players").await.contains("gave the wrong secret"));
    for words in [
        "admin seasons",
        "admin bans",
        "admin tables",
        "export --season all",
        "export --gradebook --table 7TR",
    ] {
        found.extend(db.run(words).await.replace('\u{feff}', "").lines().map(String::from));
    }
    // The gradebook has gained six columns at its end.
    for line in found.iter_mut().rev().take(3) {
        *line = line.rsplitn(7, ',').last().unwrap().to_owned();
    }
    let expected = include_str!("../fixtures/format-2.txt").lines();
    assert_eq!(found, expected.filter(|it| !it.contains("last_error")).collect::<Vec<_>>());
    crate::web::json(server.web.unwrap(), "/api/tables/7TR/match", 200).await;
    bot.refused("name Soren_Jensen", "name-locked").await;
    assert_ne!(bot.last("host 21 1").await, "OK host 7TR");
}

#[tokio::test]
async fn it_opens_whole_from_sqlite() {
    let db = Db::file();
    db.write("hall.db", include_bytes!("../fixtures/format-2.db"));
    assert_is_whole(&db).await;
}
