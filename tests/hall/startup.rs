//! Starting the real binary, and the reasons not to.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::time::timeout;

use crate::support::*;

/// Only so that a server that starts fails the test instead of holding it up.
const HUNG: Duration = Duration::from_secs(30);

/// Starts a server that must refuse in one line with these words, and leave the file alone.
async fn refused(db: &Path, flags: &[&str], words: &str) {
    let before = std::fs::read(db).ok();
    let output = dicehall().arg("--db").arg(db).args(flags).output();
    let output = timeout(HUNG, output).await.expect("it started").unwrap();
    let error = String::from_utf8(output.stderr).unwrap();
    assert!(!output.status.success() && output.stdout.is_empty());
    assert!(error.lines().count() == 1 && error.contains(words), "{error}");
    assert!(std::fs::read(db).ok() == before, "the file was changed");
}

#[tokio::test]
async fn results_and_secrets_survive_kill_9() {
    let folder = tempfile::tempdir().unwrap();
    let db = folder.path().join("hall.db");
    let mut server = Process::serve(&db).await;
    let (mut bot, mut told) = (server.bot("r2 hunter2").await, Tally::default());
    for game in ["21", "guess 7 1", "double 9 2", "between"] {
        told.hear(&bot.play(game).await);
    }
    server.kill().await;
    assert!(!server.log().contains("ERROR"));
    let server = Process::serve(&db).await;
    server.bot("").await.refused("name r2", "name-locked").await;
    assert_eq!(server.bot("r2 hunter2").await.record("", "bot").await, told);
}

#[tokio::test]
async fn with_no_arguments_it_says_what_to_open_and_where_results_are() {
    let folder = tempfile::tempdir().unwrap();
    let mut server = dicehall().current_dir(&folder).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(server.stdout.take().unwrap()).lines();
    let mut after = async |start: &str| loop {
        if let Some(rest) = lines.next_line().await.unwrap().unwrap().strip_prefix(start) {
            break rest.trim().to_owned();
        }
    };
    assert_eq!(after("web on").await, after("Open in a browser:").await);
    let kept = PathBuf::from(after("Results are kept in:").await);
    assert!(kept.is_absolute() && kept.exists());
}

#[tokio::test]
async fn a_busy_port_and_a_second_server_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let db = folder.path().join("hall.db");
    let server = Process::serve(&db).await;
    refused(&folder.path().join("new.db"), &["--listen", &server.address.to_string()], "in use")
        .await;
    refused(&db, &[], "another server").await;
    assert!(server.bot("r2").await.play("21").await.ends_with("ranked"));
}

#[tokio::test]
async fn a_web_url_is_a_scheme_and_a_host() {
    let db = Db::file();
    for (url, words) in [
        ("https://example.org/dice", "has a path"),
        ("https://example.org?dice", "has a path"),
        ("example.org", "not a web address"),
        ("https://", "not a web address"),
    ] {
        refused(Path::new(&db.name), &["--web-url", url], words).await;
    }
    Hall::with(|config| config.web_url = Some("https://example.org:8443/".into())).await;
}

#[tokio::test]
async fn a_pyodide_that_cannot_be_served_stops_the_start() {
    let db = Db::file();
    db.write("pyodide.mjs", "");
    for (place, words) in [
        (db.folder.path().to_str().unwrap(), "has no pyodide.asm.mjs"),
        ("https://example.org/?full", "not the address of a folder"),
    ] {
        refused(Path::new(&db.name), &["--pyodide", place], words).await;
    }
}

#[tokio::test]
async fn the_remains_of_a_database_do_not_start_as_an_empty_hall() {
    let db = Db::file();
    let mut server = db.serve().await;
    server.bot("r2").await.play("21").await;
    server.kill().await;
    let (file, log) = (Path::new(&db.name), format!("{}-wal", db.name));
    let logged = std::fs::read(&log).unwrap();

    db.write("hall.db", "");
    refused(file, &[], "has been emptied").await;
    db.refuses("export", "has been emptied").await;
    std::fs::remove_file(file).unwrap();
    refused(file, &[], "its log is there").await;
    db.refuses("backup hall.db", "its log is there").await;
    assert!(std::fs::read(&log).unwrap() == logged);

    std::fs::remove_file(&log).unwrap();
    db.write("hall.db", "");
    refused(file, &[], "has been emptied").await;
    db.write("new.db", "");
    Process::serve(db.folder.path().join("new.db")).await;
}

#[tokio::test]
async fn other_ways_to_name_a_database_make_no_stray_file() {
    let db = Db::file();
    let _server = db.serve().await;
    let count = || db.folder.path().read_dir().unwrap().count();
    let before = count();
    for (name, words) in [
        ("file:hall.db", "another server"),
        ("file:hall%2Edb", "another server"),
        ("file:hall.db?nolock=1", "plain path"),
        ("host=x dbname=y", "postgres://USER"),
        ("dbname = y", "postgres://USER"),
        ("Host=x;Database=y", "postgres://USER"),
        ("postgresql:hall", "postgres://USER"),
    ] {
        let output = dicehall().current_dir(&db.folder).args(["--db", name]).output();
        let output = timeout(HUNG, output).await;
        let error = String::from_utf8(output.expect(name).unwrap().stderr).unwrap();
        assert!(error.contains(words) && count() == before, "{name}: {error}");
    }
}

#[tokio::test]
async fn a_database_that_cannot_be_used_is_left_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let sound = async |name| {
        Hall::with(|config| config.db = path(name).display().to_string()).await.stop().await;
        path(name)
    };
    let change =
        |db: &Path, sql| rusqlite::Connection::open(db).unwrap().execute_batch(sql).unwrap();

    refused(&path("missing/hall.db"), &[], "folder that you can write to").await;

    std::fs::write(path("text.db"), "not a database\n".repeat(100)).unwrap();
    refused(&path("text.db"), &[], "damaged").await;

    change(&path("other.db"), "CREATE TABLE recipes (name)");
    refused(&path("other.db"), &[], "another program").await;

    change(&sound("newer.db").await, "UPDATE hall SET format = format + 1");
    refused(&path("newer.db"), &[], "upgrade dicehall").await;

    let mut bytes = std::fs::read(sound("torn.db").await).unwrap();
    let half = bytes.len() / 2;
    bytes[half..].fill(0xa5);
    std::fs::write(path("torn.db"), bytes).unwrap();
    refused(&path("torn.db"), &[], "damaged").await;

    let mut permissions = sound("frozen.db").await.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(path("frozen.db"), permissions).unwrap();
    refused(&path("frozen.db"), &[], "read-only").await;
}
