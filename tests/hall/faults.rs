//! Crashes, broken stores and signals, against the real binary.

use std::process::Stdio;
use std::time::Duration;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use rustix::process::{Pid, Resource, Rlimit, Signal, getrlimit, kill_process, prlimit};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};

use crate::support::*;

fn pid(server: &Process) -> Pid {
    Pid::from_raw(server.child.id().unwrap().cast_signed()).unwrap()
}

/// Sets a soft limit of a running server, or with `None` lifts it.
pub fn limit(server: &Process, resource: Resource, soft: Option<u64>) {
    let maximum = getrlimit(resource).maximum;
    prlimit(Some(pid(server)), resource, Rlimit { current: soft.or(maximum), maximum }).unwrap();
}

/// `KILLS=1000 cargo test --release --test hall kill_9_under_load` runs it at length.
#[tokio::test]
async fn kill_9_under_load_loses_no_result_and_repeats_none() {
    let kills = std::env::var("KILLS").map_or(5, |kills| kills.parse().unwrap());
    let folder = tempfile::tempdir().unwrap();
    let (db, mut rng) = (folder.path().join("hall.db"), StdRng::seed_from_u64(9));
    let mut players: Vec<Grinder> = (0..8).map(Grinder::new).collect();
    for _ in 0..kills {
        let mut server = Process::serve(&db).await;
        let mut bots = Vec::new();
        for player in &mut players {
            bots.push(player.audit(server.address).await);
        }
        // Some runs last long enough to be killed in a sync.
        let longest = if rng.random_ratio(1, 10) { 900 } else { 60 };
        let moment = tokio::time::sleep(Duration::from_millis(rng.random_range(1..longest)));
        let load = players.iter_mut().zip(bots).map(|(player, bot)| player.grind(bot, usize::MAX));
        tokio::join!(futures::future::join_all(load), async {
            moment.await;
            server.kill().await;
        });
    }
    let server = Process::serve(&db).await;
    for player in &mut players {
        player.audit(server.address).await;
        assert!(player.told.rounds > 0);
    }
    println!("{} rounds", players.iter().map(|it| it.told.rounds).sum::<i64>());
}

/// The contract while the store refuses writes, and after it is mended.
async fn outage(server: &Process, begin: impl FnOnce(), mend: impl FnOnce()) {
    let (mut victim, mut other) = (server.bot("victim").await, server.bot("other").await);
    victim.play("21").await;
    other.play("21").await;
    let (mut host, mut person) = (server.bot("").await, Client::person(server.address).await);
    let code = host.last("host between 1").await.replace("OK host ", "");
    person.send("other").await;
    person.until("Welcome").await;
    let mut bots = [server.bot("early").await, server.bot("late").await];
    for bot in &mut bots {
        bot.play("21").await;
    }
    let [mut early, mut late] = bots;
    assert_ne!(fields(&early.ask("practice liar").await, "MATCH").unwrap()[0], "-");
    let mut examined = server.bot("examined hunter2").await;
    let mut too_late = server.bot("examined hunter2").await;
    examined.forfeit_exam(5999).await;
    examined.ask("play liar @exam").await;
    begin();
    examined.send("leave").await;
    victim.send("ping\nplay guess 1 1").await;
    let lines = victim.rest().await;
    assert!(
        lines.len() == 2 && lines[0] == "OK ping" && lines[1].starts_with("BYE storage "),
        "{lines:?}"
    );
    let lines = examined.rest().await;
    assert_silent_on(&lines, "RESULT");
    assert_mentions(&lines, "BYE storage ");
    too_late.refused("play liar @exam", "storage").await;
    other.refused("play 21", "storage").await;
    other.refused("name newcomer", "storage").await;
    host.refused("start", "storage").await;
    person.send(&format!("join {code}")).await;
    person.until("The server cannot store anything").await;
    assert_eq!(other.last("name other").await, "OK name other");
    assert!(other.last("practice guess 1 1").await.ends_with(" practice"));
    assert_mentions(&early.ask("leave").await, "UNKEPT ");
    let lines = early.duel("practice liar").await;
    assert!(lines[0].starts_with("MATCH - ") && lines[lines.len() - 2].starts_with("UNKEPT "));
    assert_silent_on(&host.duel("practice liar").await, "UNKEPT");
    late.ask("practice liar").await;
    assert_eq!(crate::web::get(server.web.unwrap(), "/healthz", "").await.0, 503);
    server.logged("ERROR").await;
    mend();
    eventually(async || other.play("21").await.ends_with(" ranked")).await;
    assert_eq!(other.record("", "bot").await.rounds, 2);
    assert_mentions(&late.ask("leave").await, "UNKEPT ");
    assert_silent_on(&late.duel("practice liar").await, "UNKEPT");
    assert_eq!(fields(&late.ask("report liar").await, "VERSION").unwrap()[2], "1");
    assert_eq!(crate::web::get(server.web.unwrap(), "/healthz", "").await.0, 200);
}

#[tokio::test]
async fn a_full_disk_is_survived() {
    let folder = tempfile::tempdir().unwrap();
    let server = Process::serve(folder.path().join("hall.db")).await;
    // Room for the log, and for no page of the database.
    let room = |bytes| limit(&server, Resource::Fsize, bytes);
    outage(&server, || room(Some(4000)), || room(None)).await;
}

#[tokio::test]
async fn a_locked_file_is_survived_and_a_short_lock_only_delays() {
    let folder = tempfile::tempdir().unwrap();
    let db = folder.path().join("hall.db");
    let server = Process::serve(&db).await;
    let intruder = rusqlite::Connection::open(&db).unwrap();
    let run = |sql| intruder.execute_batch(sql).unwrap();

    let mut patient = server.bot("patient").await;
    run("BEGIN IMMEDIATE");
    patient.send("play guess 1 1").await;
    server.logged("ERROR").await;
    run("ROLLBACK");
    assert!(patient.reply().await[1].ends_with(" ranked"));
    assert_eq!(patient.record("", "bot").await.rounds, 1);

    outage(&server, || run("BEGIN IMMEDIATE"), || run("ROLLBACK")).await;
}

#[tokio::test]
async fn signals_stop_the_server_cleanly_despite_a_stuck_client() {
    for signal in [Signal::TERM, Signal::INT] {
        let folder = tempfile::tempdir().unwrap();
        let db = folder.path().join("hall.db");
        let mut server = Process::serve(&db).await;
        let (mut stuck, mut bot) = (server.bot("").await, server.bot("r2").await);
        let mut person = Client::person(server.address).await;
        stuck.send(&"help\n".repeat(13_000)).await;
        for _ in 0..50 {
            bot.play("21").await;
        }
        bot.ask("play between").await;
        kill_process(pid(&server), signal).unwrap();
        for client in [&mut bot, &mut person] {
            let lines = client.rest().await;
            assert!(lines.len() == 1 && lines[0].starts_with("BYE shutdown "), "{lines:?}");
        }
        assert!(tokio::net::TcpStream::connect(server.address).await.is_err());
        let exit = tokio::time::timeout(Duration::from_secs(5), server.child.wait()).await;
        assert!(exit.unwrap().unwrap().success());
        assert_eq!(Process::serve(&db).await.bot("r2").await.record("", "bot").await.rounds, 50);
    }
}

#[tokio::test]
async fn a_disconnect_in_any_state_settles_exactly_once() {
    let server = Process::serve(":memory:").await;
    let mut reader = server.bot("").await;
    let states = [
        ("bot", "play 21", 1),
        ("bot", "play between", 1),
        ("bot", "play guess", 0),
        ("bot", "play guess;5", 0),
        ("bot", "play guess;5;1", 1),
        ("bot", "play double", 0),
        ("bot", "play double;5", 0),
        ("bot", "play double;5;1", 1),
        ("bot", "play double;5;1;y", 1),
        ("bot", "play double;5;1;y;1", 1),
        ("human", "1", 1),
        ("human", "2", 0),
        ("human", "2;y", 0),
        ("human", "2;y;5", 0),
        ("human", "3", 0),
        ("human", "3;y;5", 0),
        ("human", "3;y;5;1", 1),
        ("human", "3;y;5;1;y", 1),
        ("human", "4", 1),
        ("human", "4;n", 1),
        ("human", "4;n;y", 2),
    ];
    for (number, (kind, script, rounds)) in states.into_iter().enumerate() {
        for way in ["close", "reset", "quit"] {
            let (name, mut client) =
                (format!("{way}{number}"), Client::connect(server.address).await);
            let (login, pong) = if kind == "bot" { ("bot", "OK ping") } else { ("name", "Pong.") };
            client.send(&format!("{login} {name};{script};ping").replace(';', "\n")).await;
            client.until(pong).await;
            match way {
                "reset" => client.0.get_ref().set_zero_linger().unwrap(),
                "quit" => client.send("quit").await,
                _ => client.0.shutdown().await.unwrap(),
            }
            drop(client);
            eventually(async || reader.last("who").await == "OK who 1").await;
            assert_eq!(reader.record(&name, kind).await.rounds, rounds, "{script} then {way}");
        }
    }
}

#[tokio::test]
async fn the_accept_loop_outlives_a_lack_of_descriptors() {
    let server = Process::serve(":memory:").await;
    let mut early = server.bot("early").await;
    limit(&server, Resource::Nofile, Some(3));
    let mut late = Client::connect(server.address).await;
    server.logged("cannot accept").await;
    assert!(early.play("21").await.ends_with(" ranked"));
    limit(&server, Resource::Nofile, None);
    assert_eq!(late.last("bot late").await, "OK bot 1 late");
}

#[tokio::test]
async fn the_connection_cap_is_fitted_to_the_raised_descriptor_limit() {
    let mut shell = tokio::process::Command::new("sh");
    let script = "ulimit -Sn 30; ulimit -Hn 300; exec \"$0\" --db :memory:";
    shell.args(["-c", script, env!("CARGO_BIN_EXE_dicehall")]).kill_on_drop(true);
    let server = Process::spawn(
        shell.envs(dicehall().as_std().get_envs().filter_map(|(k, v)| Some((k, v?)))),
    )
    .await;
    let mut admitted = Vec::new();
    for _ in 0..108 {
        admitted.push(server.bot("").await);
    }
    assert!(Client::connect(server.address).await.line().await.starts_with("BYE full "));
}

#[tokio::test]
async fn the_log_has_no_rounds_secrets_or_control_characters() {
    for (level, format) in [("info", "text"), ("trace", "text"), ("trace", "json")] {
        let mut command = dicehall();
        command.args(["--db", ":memory:", "--log-format", format]).env("RUST_LOG", level);
        let mut server = Process::spawn(&mut command).await;
        let mut bot = server.bot("r2 hunter2").await;
        bot.play("21").await;
        bot.send("secret hunter3\nname r2 hunter4\nhunter5\nname \u{9b}2J\x07").await;
        bot.finish().await;
        // The whole log is written by the time that the server has stopped.
        kill_process(pid(&server), Signal::TERM).unwrap();
        server.child.wait().await.unwrap();
        let log = server.logged("shutting down").await;
        assert!(!log.contains("hunter") && !log.contains(|c: char| c.is_control() && c != '\n'));
        assert_eq!(log.lines().count() == 1, level == "info", "{log}");
        if format == "json" {
            let entries =
                log.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
            assert!(entries.filter(|entry| entry["span"]["name"] == "connection").count() > 1);
        }
    }
}

#[tokio::test]
async fn a_server_stops_when_its_database_is_set_back() {
    let db = Db::file();
    let mut server = db.serve().await;
    server.bot("r2").await.play("21").await;
    let restorer = rusqlite::Connection::open(db.folder.path().join("hall.db")).unwrap();
    restorer.execute_batch("DELETE FROM players; UPDATE hall SET version = 0").unwrap();
    let exit = tokio::time::timeout(Duration::from_secs(30), server.child.wait()).await;
    assert_eq!(exit.unwrap().unwrap().code(), Some(1));
    assert!(!server.logged("start the server again").await.contains("panic"));
}

#[tokio::test]
async fn a_log_that_nobody_reads_holds_up_no_player_and_owns_up_to_what_it_dropped() {
    let mut command = dicehall();
    command.args(["--db", ":memory:"]).env("RUST_LOG", "debug");
    let mut server = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let banner = BufReader::new(server.stdout.take().unwrap()).lines().next_line().await.unwrap();
    let address = banner.unwrap().strip_prefix("listening on ").unwrap().parse().unwrap();
    let mut bot = Client::bot(address, "r2").await;
    // Each login is a line of the log, and these fill both the pipe and the queue.
    for _ in 0..150 {
        bot.send(&["name r2"; 100].join("\n")).await;
        for _ in 0..100 {
            assert_eq!(bot.line().await, "OK name r2");
        }
    }
    assert!(bot.play("21").await.ends_with(" ranked"));
    let mut log = BufReader::new(server.stderr.take().unwrap()).lines();
    let owns_up =
        async { while !log.next_line().await.unwrap().unwrap().contains("lines were dropped") {} };
    tokio::time::timeout(Duration::from_secs(30), owns_up).await.unwrap();
}
