//! What a release stored is answered as that release answered it. These fixtures are never to be
//! made again.
//!
//! Release 2's own binary (commit 18c5591) wrote `release-2.db`, and was stopped with SIGTERM. The
//! bots Ada, Søren and r2 played each duel against the house and each other, ranked and for practice,
//! and forfeited by leaving and on time. Pat, a person, left a match. Then came a tournament of each
//! duel, 7TR and 3MJ.
//!
//! Release 3's (commit fb4f8d0) wrote `release-3.db`, and was killed with rounds and a version in its
//! journal. It has a class list, a ban, two seasons, three versions of Ada's bot in each duel, and the
//! tournament 7TR. `release-3.sql` is a `pg_dump` of that binary's `copy` of it.
//!
//! Each `.txt` is what the same binary answered on a copy of its file, to one connection in the bot
//! voice, without the `TEXT` lines. Each request follows `> `, and one that starts with `GET` went to
//! the web port.

use serde_json::Value;

use crate::support::*;

/// Later releases may add fields to an object, and change nothing else.
fn assert_has_all_of(found: &Value, old: &Value, path: &str) {
    match (found, old) {
        (Value::Object(found), Value::Object(old)) => {
            for (key, old) in old {
                let found = found.get(key).unwrap_or_else(|| panic!("{path} lacks {key}"));
                assert_has_all_of(found, old, &format!("{path}.{key}"));
            }
        }
        (Value::Array(found), Value::Array(old)) if found.len() == old.len() => {
            for (at, (found, old)) in found.iter().zip(old).enumerate() {
                assert_has_all_of(found, old, &format!("{path}[{at}]"));
            }
        }
        _ => assert_eq!(found, old, "{path}"),
    }
}

async fn assert_answers(db: &Db, transcript: &str, requests: usize) {
    let server = db.serve().await;
    let mut bot = server.bot("").await;
    let lines: Vec<_> = transcript.lines().collect();
    let exchanges: Vec<_> = lines.chunk_by(|_, next| !next.starts_with("> ")).collect();
    assert_eq!(exchanges.len(), requests);
    for exchange in exchanges {
        let (request, answer) = (&exchange[0][2..], &exchange[1..]);
        if let Some(path) = request.strip_prefix("GET ") {
            let found = crate::web::json(server.web.unwrap(), path, 200).await;
            assert_has_all_of(&found, &serde_json::from_str(answer[0]).unwrap(), path);
        } else {
            let mut found = bot.ask(request).await;
            found.retain(|line| !line.starts_with("TEXT "));
            // A program skips the fields after those that it knows.
            for (found, old) in found.iter_mut().zip(answer) {
                *found =
                    found.split(' ').take(old.split(' ').count()).collect::<Vec<_>>().join(" ");
            }
            assert_eq!(found, answer, "{request}");
        }
    }
}

#[tokio::test]
async fn release_2_keeps_its_matches_and_tournaments() {
    let db = Db::file();
    db.write("hall.db", include_bytes!("../fixtures/release-2.db"));
    assert_answers(&db, include_str!("../fixtures/release-2.txt"), 71).await;
}

async fn assert_release_3_is_whole(db: &Db) {
    assert_answers(db, include_str!("../fixtures/release-3.txt"), 19).await;
    assert_eq!(db.run("admin bans").await, "192.0.2.0/24\n");
    assert!(db.run("admin seasons").await.starts_with("first (1 round)\nspring ("));
    assert!(db.run("export --gradebook").await.contains("00417"));
}

#[tokio::test]
async fn release_3_keeps_its_versions_and_tournament_in_sqlite() {
    let db = Db::file();
    db.write("hall.db", include_bytes!("../fixtures/release-3.db"));
    assert_release_3_is_whole(&db).await;
}

#[cfg(unix)]
#[tokio::test]
#[ignore = "needs PostgreSQL: see tests/cluster.sh"]
async fn release_3_keeps_its_versions_and_tournament_in_postgres() {
    let db = crate::postgres::database().await;
    sql::execute(&db, include_str!("../fixtures/release-3.sql")).await;
    assert_release_3_is_whole(&db).await;
}
