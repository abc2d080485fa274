//! A store in trouble never looks well, and the admin's commands leave it no worse.

use std::fs;
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Resource, Signal, kill_process};
use tokio::io::AsyncReadExt;

use crate::support::sql::execute;
use crate::support::*;

async fn health(server: &Process) -> u16 {
    crate::web::get(server.web.unwrap(), "/healthz", "").await.0
}

async fn rounds_in(file: impl AsRef<Path>) -> i64 {
    Process::serve(file.as_ref()).await.bot("").await.record("r2", "bot").await.rounds
}

/// Plays one round, backs up, plays on through `harm`, and returns the rounds called ranked.
async fn play_through(db: &Db, harm: impl FnOnce(&Path), cause: &str) -> i64 {
    let mut server = db.serve().await;
    let (mut bot, mut ranked) = (server.bot("r2").await, 2);
    bot.play("21").await;
    db.run("backup backup.db").await;
    bot.play("21").await;
    harm(db.folder.path());
    let began = Instant::now();
    while bot.play("guess 1 1").await.ends_with(" ranked") {
        ranked += 1;
        assert!(began.elapsed() < Duration::from_secs(30), "it is not noticed");
    }
    assert_eq!(health(&server).await, 503);
    let log = server.logged(cause).await;
    assert!(log.matches("ERROR").count() == 1, "{log}");
    server.kill().await;
    ranked
}

#[tokio::test]
async fn a_deleted_log_stops_ranking_and_loses_nothing() {
    for file in ["hall.db-wal", "hall.db-shm"] {
        let db = Db::file();
        let delete = |folder: &Path| fs::remove_file(folder.join(file)).unwrap();
        let ranked = play_through(&db, delete, &format!("{file} was deleted")).await;
        assert_eq!(rounds_in(&db.name).await, ranked);
    }
}

#[tokio::test]
async fn a_deleted_database_is_rescued() {
    let db = Db::file();
    let delete = |folder: &Path| fs::remove_file(folder.join("hall.db")).unwrap();
    let ranked = play_through(&db, delete, "hall.rescued.db").await;
    assert_eq!(rounds_in(db.folder.path().join("hall.rescued.db")).await, ranked);
    db.refuses("serve", "the file is missing").await;
}

#[tokio::test]
async fn a_backup_moved_over_the_database_stays_whole_and_the_rest_is_rescued() {
    let db = Db::file();
    let replace = |at: &Path| fs::rename(at.join("backup.db"), at.join("hall.db")).unwrap();
    let ranked = play_through(&db, replace, "hall.db was deleted, moved or replaced").await;
    assert_eq!(rounds_in(db.folder.path().join("hall.rescued.db")).await, ranked);
    assert_eq!(rounds_in(&db.name).await, 1);
}

#[tokio::test]
async fn a_backup_copied_over_the_database_is_noticed() {
    let db = Db::file();
    let overwrite = |at: &Path| {
        fs::copy(at.join("backup.db"), at.join("hall.db")).unwrap();
    };
    play_through(&db, overwrite, "was overwritten").await;
    assert_eq!(rounds_in(&db.name).await, 1);
}

#[tokio::test]
async fn a_deleted_lock_is_taken_again_and_a_foreign_checkpoint_is_no_harm() {
    let db = Db::file();
    let (server, lock) = (db.serve().await, format!("{}.lock", db.name));
    let mut bot = server.bot("r2").await;
    fs::remove_file(&lock).unwrap();
    for _ in 0..10 {
        assert!(bot.play("21").await.ends_with(" ranked"));
        execute(&db, "PRAGMA wal_checkpoint(TRUNCATE)").await;
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    assert!(fs::File::open(lock).unwrap().try_lock().is_err());
    assert!(!server.log().contains("until a restart"), "{}", server.log());
}

/// Keeps a bot playing until the store is down, and checks that it stays so until it is mended.
async fn stays_down_until_mended(db: &Db, harm: &str, cause: &str, mend: &str) {
    let server = db.serve().await;
    let mut bot = server.bot("r2").await;
    bot.play("21").await;
    execute(db, harm).await;
    eventually(async || !bot.play("guess 1 1").await.ends_with(" ranked")).await;
    for _ in 0..30 {
        assert_eq!(health(&server).await, 503);
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    let log = server.logged(cause).await;
    assert!(!log.contains("takes writes again"), "{log}");
    let mut reader = server.bot("").await;
    let rounds = reader.record("r2", "bot").await.rounds;
    execute(db, mend).await;
    eventually(async || health(&server).await == 200).await;
    assert!(server.bot("c3").await.play("21").await.ends_with(" ranked"));
    drop(server);
    let server = db.serve().await;
    assert_eq!(server.bot("").await.record("r2", "bot").await.rounds, rounds);
}

#[tokio::test]
async fn a_journal_that_cannot_be_folded_takes_the_store_down() {
    let mend = "DELETE FROM journal WHERE id = 900";
    let harm = "INSERT INTO journal (id, batch) VALUES (900, x'ff')";
    stays_down_until_mended(&Db::file(), harm, mend, mend).await;
}

#[tokio::test]
async fn a_damaged_table_or_match_is_refused_to_its_reader_and_the_store_stays_up() {
    let db = Db::file();
    let mut server = db.serve().await;
    let lines = server.bot("r2").await.duel("practice liar").await;
    let id = fields(&lines, "MATCH").unwrap()[0];
    // A restart files the match.
    server.kill().await;
    let server = db.serve().await;
    let mut bot = server.bot("r2").await;
    let table = "DELETE FROM tables; DELETE FROM standings;
        INSERT INTO tables VALUES ('9Z', 'pig', 1, 9, 1, 1, NULL);
        INSERT INTO standings VALUES ('9Z', 'r2', 'bot', 'r2', 1, 1, 0, 50, 1, 1, 1, 0, x'00');";
    execute(&db, table).await;
    assert_mentions(&bot.ask("top 9Z").await, "r2");
    let standings = ["top 9Z", "/api/tables/9Z", "/api/tables/9Z/crosstable"].map(String::from);
    let replays = [format!("replay {id}"), format!("/api/matches/{id}")];
    for (harm, requests) in [
        ("standings SET beaten = x'ff'", &standings[..]),
        ("standings SET wins = 9223372036854775807", &standings),
        ("standings SET rounds = -1", &standings),
        ("standings SET skill = 9e999", &standings),
        ("standings SET kind = 'cat'", &standings),
        ("tables SET seconds = 'long'", &standings),
        ("matches SET data = x'01ff'", &replays),
        ("matches SET data = 'text'", &replays),
    ] {
        execute(&db, &format!("{table} UPDATE {harm}")).await;
        for request in requests {
            if request.starts_with('/') {
                let (status, _) = crate::web::get(server.web.unwrap(), request, "").await;
                assert_eq!(status, 410, "{harm}");
            } else {
                let reply = bot.last(request).await;
                assert!(reply.starts_with("ERR storage The stored copy"), "{harm}: {reply}");
            }
        }
        assert_eq!(health(&server).await, 200);
        assert!(bot.play("21").await.ends_with(" ranked"));
    }
    assert_eq!(bot.ask("matches").await, ["OK matches r2"]);
    let played = bot.duel("practice liar").await;
    assert_eq!(fields(&bot.ask("replay").await, "SEED"), fields(&played, "SEED"));
}

#[tokio::test]
async fn a_sync_does_not_hide_failing_commits() {
    let harm = "CREATE TRIGGER no BEFORE INSERT ON journal BEGIN SELECT raise(ABORT, 'nope'); END";
    stays_down_until_mended(&Db::file(), harm, "nope", "DROP TRIGGER no").await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL: see tests/cluster.sh"]
async fn the_idle_write_does_not_hide_failing_commits_on_postgres() {
    let harm = "ALTER TABLE records ADD CONSTRAINT nope CHECK (rounds < 0) NOT VALID";
    let mend = "ALTER TABLE records DROP CONSTRAINT nope";
    stays_down_until_mended(&crate::postgres::database().await, harm, "nope", mend).await;
}

#[tokio::test]
async fn a_log_that_reaches_a_file_limit_is_used_again() {
    const LIMIT: u64 = 256 << 10;
    let db = Db::file();
    let server = db.serve().await;
    crate::faults::limit(&server, Resource::Fsize, Some(LIMIT));
    let mut bot = server.bot("r2").await;
    for _ in 0..1000 {
        assert!(bot.play("guess 1 1").await.ends_with(" ranked"));
    }
    assert_eq!(fs::metadata(format!("{}-wal", db.name)).unwrap().len(), LIMIT);
}

/// A hall whose export overfills a pipe, and whose backup takes a while.
async fn crowded() -> Db {
    let db = Db::file();
    db.serve().await.kill().await;
    let fill = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 50000)
                INSERT INTO players SELECT i, 'p' || i, 'p' || i, NULL, 0, 0 FROM n;
                INSERT INTO records (season, player, kind, game, rounds, wins, losses, chips, judged, recent_cost, total_cost, version)
                SELECT 1, id, 'bot', 'guess', 1, 1, 0, 0, 0, 0, 0, 0 FROM players";
    execute(&db, fill).await;
    db
}

#[tokio::test]
async fn an_unread_export_does_not_hold_the_log() {
    let db = crowded().await;
    let other = rusqlite::Connection::open(&db.name).unwrap();
    let mut command = dicehall();
    let mut export =
        command.args(["export", "--db", &db.name]).stdout(Stdio::piped()).spawn().unwrap();
    export.stdout.as_mut().unwrap().read_u8().await.unwrap();
    other.execute_batch("UPDATE hall SET syncs = syncs + 1").unwrap();
    let is_held = other.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0));
    assert_eq!(is_held, Ok(false));
    assert!(export.try_wait().unwrap().is_none());
}

#[tokio::test]
async fn a_stopped_backup_or_copy_leaves_nothing() {
    let db = crowded().await;
    let folder = tempfile::tempdir().unwrap();
    let is_empty = || folder.path().read_dir().unwrap().next().is_none();
    for (words, signal) in [
        (&["backup", "new.db", "--db"][..], Signal::INT),
        (&["backup", "new.db", "--db"], Signal::TERM),
        (&["copy", "--to", "new.db", "--from"], Signal::INT),
    ] {
        let mut command = dicehall();
        command.current_dir(&folder).args(words).arg(&db.name).stderr(Stdio::piped());
        let child = command.spawn().unwrap();
        eventually(async || !is_empty()).await;
        kill_process(Pid::from_raw(child.id().unwrap().cast_signed()).unwrap(), signal).unwrap();
        let output = child.wait_with_output().await.unwrap();
        assert!(output.status.code() == Some(1) && is_empty(), "{output:?}");
    }
}
