//! The matches that release 2 kept replay line for line. These fixtures are never to be made again.
//!
//! Release 2's own binary (commit 18c5591) wrote `release-2.db`, and was stopped with SIGTERM. The
//! bots Ada, Søren and r2 played each duel against the house and each other, ranked and for practice,
//! and forfeited by leaving and on time. Pat, a person, left a match. Then came a tournament of each
//! duel, 7TR and 3MJ.
//!
//! `release-2.txt` is what the same binary answered on a copy of that file, to one connection in the
//! bot voice. Each request follows `> `, and one that starts with `GET` went to the web port.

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

#[tokio::test]
async fn its_matches_and_tournaments_are_answered_as_it_answered_them() {
    let db = Db::file();
    db.write("hall.db", include_bytes!("../fixtures/release-2.db"));
    let server = db.serve().await;
    let mut bot = server.bot("").await;
    let lines: Vec<_> = include_str!("../fixtures/release-2.txt").lines().collect();
    let exchanges: Vec<_> = lines.chunk_by(|_, next| !next.starts_with("> ")).collect();
    assert_eq!(exchanges.len(), 71);
    for exchange in exchanges {
        let (request, answer) = (&exchange[0][2..], &exchange[1..]);
        if let Some(path) = request.strip_prefix("GET ") {
            let found = crate::web::json(server.web.unwrap(), path, 200).await;
            assert_has_all_of(&found, &serde_json::from_str(answer[0]).unwrap(), path);
        } else {
            assert_eq!(bot.ask(request).await, answer, "{request}");
        }
    }
}
