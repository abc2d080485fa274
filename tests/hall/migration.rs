//! Older formats, newer formats and unknown games, on both databases.
//!
//! Release 1 wrote every `format-1` fixture, and none is ever to be made again. `format-1.sql` is a
//! `pg_dump` of the hall in `format-1.db`. `format-1-killed.db` and its log were left by a server
//! that was killed with four rounds in its journal.

use std::any::Any;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Stdio;

use crate::admin::{assert_is_format_1_whole, format_1};
use crate::support::sql::{connect, execute, is_postgres, number};
use crate::support::*;

const KILLED_EXPORT: &str = include_str!("../fixtures/format-1-killed.csv");
const JSON_EXPORT: &str = include_str!("../fixtures/format-1.json");

macro_rules! on_both {
    ($($test:ident),*) => {$(
        mod $test {
            #[tokio::test]
            async fn sqlite() {
                super::$test(&super::format_1()).await;
            }

            #[tokio::test]
            #[ignore = "needs PostgreSQL: see tests/cluster.sh"]
            async fn postgres() {
                super::$test(&super::postgres_format_1().await).await;
            }
        }
    )*};
}
on_both!(
    an_admins_change_migrates_it_whole,
    readers_leave_a_read_only_hall_at_format_1,
    nothing_migrates_under_a_running_server,
    a_migration_that_fails_at_its_end_changes_nothing,
    a_server_stops_storing_when_the_format_changes,
    an_unknown_game_is_kept
);

async fn postgres_format_1() -> Db {
    let db = crate::postgres::database().await;
    execute(&db, include_str!("../fixtures/format-1.sql")).await;
    db
}

#[tokio::test]
#[ignore = "needs PostgreSQL: see tests/cluster.sh"]
async fn format_2_opens_whole_from_postgres() {
    let db = crate::postgres::database().await;
    execute(&db, include_str!("../fixtures/format-2.sql")).await;
    crate::format_2::assert_is_whole(&db).await;
}

fn killed_format_1() -> Db {
    let db = Db::file();
    db.write("hall.db", include_bytes!("../fixtures/format-1-killed.db"));
    db.write("hall.db-wal", include_bytes!("../fixtures/format-1-killed.wal"));
    db
}

/// Another database in the same folder, moved to one of its own.
fn take(db: &Db, file: &str) -> Db {
    let taken = Db::file();
    fs::rename(db.folder.path().join(file), &taken.name).unwrap();
    taken
}

fn files(db: &Db) -> Vec<PathBuf> {
    let mut files: Vec<_> =
        db.folder.path().read_dir().unwrap().map(|it| it.unwrap().path()).collect();
    files.sort();
    files
}

fn copies(db: &Db) -> usize {
    let is_copy = |name: &str| name.contains(".format-") || name.contains(".partial-copy");
    files(db).iter().filter(|file| is_copy(file.to_str().unwrap())).count()
}

async fn format(db: &Db) -> i64 {
    number(db, "SELECT format FROM hall").await
}

async fn assert_is_unmigrated(db: &Db) {
    assert_eq!(format(db).await, 1);
    assert!(number(db, "SELECT count(deed) FROM chores").await > 0);
}

async fn an_admins_change_migrates_it_whole(db: &Db) {
    let actions = number(db, "SELECT count(*) FROM chores").await;
    let output = dicehall().args(["--db", &db.name, "admin", "kick", "r2"]).output().await.unwrap();
    assert!(String::from_utf8(output.stderr).unwrap().contains("from format 1 to format 4"));
    assert_eq!(format(db).await, 4);
    assert_eq!(number(db, "SELECT count(kind) FROM admin_actions").await, actions + 1);
    assert_is_format_1_whole(db).await;
}

async fn readers_leave_a_read_only_hall_at_format_1(db: &Db) {
    let unused = Db::file();
    unused.serve().await.kill().await;
    let mut reader = Db { name: db.name.clone(), ..Db::file() };
    if is_postgres(db) {
        reader.name += "?options=-cdefault_transaction_read_only%3Don";
    } else {
        fs::set_permissions(&db.name, fs::Permissions::from_mode(0o400)).unwrap();
    }
    let before = files(db);
    assert_eq!(reader.run("export --format json").await, JSON_EXPORT);
    assert_eq!(reader.run("admin bans").await, "192.0.2.0/24\nrude\n");
    reader.run("backup copy.db").await;
    reader.run(&format!("copy --from {} --to {}", reader.name, unused.name)).await;
    assert_eq!(files(db), before);
    let backup = take(&reader, "copy.db");
    assert_is_unmigrated(db).await;
    assert_is_unmigrated(&backup).await;
    assert_eq!(format(&unused).await, 4);
    assert_is_format_1_whole(&backup).await;
    assert_is_format_1_whole(&unused).await;
}

/// The lock that a release-1 server holds while it runs.
async fn release_1_lock(db: &Db) -> Box<dyn Any> {
    if is_postgres(db) {
        let client = connect(db).await;
        let lock = "SELECT pg_advisory_lock_shared(to_regclass('hall')::oid::bigint)";
        client.batch_execute(lock).await.unwrap();
        return Box::new(client);
    }
    let lock = fs::File::create(format!("{}.lock", db.name)).unwrap();
    lock.lock().unwrap();
    Box::new(lock)
}

async fn nothing_migrates_under_a_running_server(db: &Db) {
    let lock = release_1_lock(db).await;
    db.refuses("serve", "server is using it").await;
    db.refuses("admin ban r2", "use the dicehall that they run").await;
    assert_eq!(db.run("export --format json").await, JSON_EXPORT);
    assert!(db.run("admin seasons").await.contains("spring (157 rounds, in play)"));
    db.run("backup copy.db").await;
    assert_is_unmigrated(db).await;
    assert_eq!(copies(db), 0);
    drop(lock);
    assert_is_format_1_whole(db).await;
}

async fn a_migration_that_fails_at_its_end_changes_nothing(db: &Db) {
    let torn_batch = if is_postgres(db) { r"'\xff'" } else { "x'ff'" };
    execute(db, &format!("INSERT INTO journal (id, batch) VALUES (1000, {torn_batch})")).await;
    db.refuses("serve", "was not migrated").await;
    assert_is_unmigrated(db).await;
    assert_eq!(copies(db), 0);
    execute(db, "DELETE FROM journal WHERE id = 1000").await;
    assert_is_format_1_whole(db).await;
}

async fn a_server_stops_storing_when_the_format_changes(db: &Db) {
    let server = db.serve().await;
    let (mut bot, mut newcomer) = (server.bot("ada2").await, server.bot("").await);
    assert!(bot.play("21").await.ends_with(" ranked"));
    execute(db, "UPDATE hall SET format = 5").await;
    let written = "SELECT version + syncs + last_table + (SELECT count(*) FROM journal) FROM hall";
    let before = number(db, written).await;
    let (round, login) =
        tokio::join!(bot.last("play guess 1 1"), newcomer.last("name eve hunter2"));
    assert!(round.starts_with("BYE storage") && login.contains(" storage "), "{round} {login}");
    server.logged("changed from format 4 to format 5").await;
    assert_eq!(number(db, written).await, before);
}

async fn an_unknown_game_is_kept(db: &Db) {
    // Empties the journal, which the next statement cannot reach.
    db.serve().await.kill().await;
    execute(
        db,
        "UPDATE records SET game = 'poker' WHERE game = 'double'; UPDATE tables SET game = 'poker'",
    )
    .await;
    let server = db.serve().await;
    let mut bot = server.bot("José hunter2").await;
    assert_eq!(bot.record("", "bot").await.rounds, 31);
    bot.refused("top 7TR", "not-found").await;
    assert!(bot.play("21").await.ends_with(" ranked") && !server.log().contains("ERROR"));
    db.run("backup copy.db").await;
    for db in [db, &take(db, "copy.db")] {
        assert!(db.run("export").await.contains("\nJosé,bot,poker,30,6,24,-84,\n"));
        assert!(
            db.run("export --table 7TR").await.ends_with("\nJosé,bot,poker,3,1,2,0,100.00,1,0\n")
        );
    }
}

#[tokio::test]
async fn a_killed_servers_journal_is_folded_and_the_old_file_is_kept() {
    let db = killed_format_1();
    db.write("hall.format-1.db", "an earlier copy");
    let server = db.serve().await;
    server.logged("hall.format-1.2.db").await;
    assert_eq!(db.run("export").await, KILLED_EXPORT);
    assert_eq!(fs::read(db.folder.path().join("hall.format-1.db")).unwrap(), b"an earlier copy");
    let kept = take(&db, "hall.format-1.2.db");
    assert_eq!(fs::metadata(&kept.name).unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(kept.run("export").await, KILLED_EXPORT);
    assert_is_unmigrated(&kept).await;
}

#[tokio::test]
async fn a_killed_servers_journal_is_read_from_a_read_only_file() {
    let db = killed_format_1();
    fs::set_permissions(&db.name, fs::Permissions::from_mode(0o400)).unwrap();
    let contents =
        || files(&db).into_iter().map(|file| fs::read(file).unwrap()).collect::<Vec<_>>();
    let before = contents();
    assert_eq!(db.run("export").await, KILLED_EXPORT);
    db.run("backup copy.db").await;
    assert_eq!(take(&db, "copy.db").run("export").await, KILLED_EXPORT);
    assert!(contents() == before);
}

#[tokio::test]
#[ignore = "needs PostgreSQL: see tests/cluster.sh"]
async fn a_killed_servers_journal_is_copied_to_postgres() {
    let (from, to) = (killed_format_1(), crate::postgres::database().await);
    from.run(&format!("copy --from {} --to {}", from.name, to.name)).await;
    assert_eq!(number(&to, "SELECT count(*) FROM journal").await, 0);
    assert_eq!(to.run("export").await, KILLED_EXPORT);
    assert_is_unmigrated(&from).await;
}

#[tokio::test]
async fn an_unknown_game_in_the_journal_is_folded() {
    let db = killed_format_1();
    let file = rusqlite::Connection::open(&db.name).unwrap();
    // The two words in hexadecimal: "guess" becomes "poker".
    let rename =
        "UPDATE journal SET batch = unhex(replace(hex(batch), '6775657373', '706F6B6572'))";
    file.execute_batch(rename).unwrap();
    db.serve().await.kill().await;
    assert_eq!(db.run("export").await, KILLED_EXPORT.replace("José,bot,guess", "José,bot,poker"));
}

#[tokio::test]
async fn a_journal_of_a_later_encoding_is_refused_and_kept() {
    let db = format_1();
    db.serve().await.kill().await;
    execute(&db, "INSERT INTO journal (encoding, batch) VALUES (9, x'ff')").await;
    db.refuses("serve", "encoding 9; upgrade dicehall").await;
    assert_eq!(number(&db, "SELECT count(*) FROM journal").await, 1);
}

/// Large enough for a migration to be caught at its work.
async fn crowded_format_1() -> Db {
    let db = killed_format_1();
    let crowd = "WITH RECURSIVE n(id) AS (SELECT 100 UNION ALL SELECT id + 1 FROM n WHERE id < 50000)
                 INSERT INTO players (id, key, name, creator, version) SELECT id, 'p' || id, 'p' || id, 0, 0 FROM n";
    execute(&db, crowd).await;
    db
}

#[tokio::test]
async fn kill_9_in_a_sqlite_migration_loses_nothing() {
    let db = crowded_format_1().await;
    for stage in ["hall.db.partial-copy", "hall.format-1.db"] {
        let mut admin = dicehall();
        admin.args(["--db", &db.name, "admin", "kick", "r2"]);
        let mut admin = admin.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        while !db.folder.path().join(stage).exists() && admin.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        let _ = admin.kill().await;
        let old_tables =
            number(&db, "SELECT count(*) FROM sqlite_schema WHERE name = 'chores'").await;
        let journal = number(&db, "SELECT count(*) FROM journal").await;
        assert!([(1, 1, 4), (4, 0, 0)].contains(&(format(&db).await, old_tables, journal)));
    }
    db.serve().await.kill().await;
    assert_eq!(db.run("export").await, KILLED_EXPORT);
    assert_eq!(take(&db, "hall.format-1.db").run("export").await, KILLED_EXPORT);
    assert!(!db.folder.path().join("hall.db.partial-copy").exists());
}

#[tokio::test]
async fn a_full_disk_leaves_format_1_and_no_copy() {
    let db = crowded_format_1().await;
    // Room for the log and its index, and not for a copy.
    let script = r#"trap '' XFSZ; ulimit -f 200; exec "$0" --db "$1" admin kick r2"#;
    let mut shell = tokio::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_dicehall"), &db.name]);
    let error = String::from_utf8(shell.output().await.unwrap().stderr).unwrap();
    assert!(error.contains("was not migrated") && error.contains("make room"), "{error}");
    assert_is_unmigrated(&db).await;
    assert_eq!(copies(&db), 0);
    db.serve().await.kill().await;
    assert_eq!(db.run("export").await, KILLED_EXPORT);
}

#[tokio::test]
#[ignore = "needs PostgreSQL: see tests/cluster.sh"]
async fn kill_9_in_a_postgres_migration_loses_nothing() {
    let db = postgres_format_1().await;
    // The migration stops here, with its first statements done.
    let blocker = connect(&db).await;
    blocker.batch_execute("BEGIN; LOCK journal").await.unwrap();
    let mut server = dicehall().args(["--db", &db.name]).spawn().unwrap();
    let waiting = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'relation'";
    eventually(async || number(&db, waiting).await == 1).await;
    server.kill().await.unwrap();
    blocker.batch_execute("ROLLBACK").await.unwrap();
    assert_is_unmigrated(&db).await;
    let (first, second) = tokio::join!(db.serve(), db.serve());
    eventually(async || (first.log() + &second.log()).contains("from format 1")).await;
    assert_eq!((first.log() + &second.log()).matches("from format 1 to format 4").count(), 1);
    assert_is_format_1_whole(&db).await;
}
