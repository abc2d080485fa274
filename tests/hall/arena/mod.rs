//! `dicehall arena`, with real programs as a class would hand them in.

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod confinement;
mod folders;

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Stdio;

use serde_json::Value;
use tokio::process::Command;

use crate::manual::blocks;
use crate::support::*;

const STARTER: &str = include_str!("../../../examples/bot.py");

/// The starter, with this as the first line of `decide`.
fn deciding(line: &str) -> String {
    let imports = "import os, time\nimport argparse";
    let first = format!("    {line}\n    if not hand.bids:");
    STARTER.replace("import argparse", imports).replace("    if not hand.bids:", &first)
}

fn arena(db: &Db, arguments: &[&str]) -> Command {
    let mut command = dicehall();
    command.current_dir(&db.folder).arg("arena").args(arguments);
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

async fn said(command: &mut Command) -> String {
    let output = command.output().await.unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

async fn rows(db: &Db, arguments: &[&str]) -> Vec<Value> {
    serde_json::from_str(&said(arena(db, arguments).args(["--format", "json"])).await).unwrap()
}

fn row<'a>(rows: &'a [Value], bot: &str) -> &'a Value {
    rows.iter().find(|it| it["bot"] == bot).unwrap()
}

fn trouble<'a>(rows: &'a [Value], bot: &str) -> &'a str {
    row(rows, bot)["trouble"].as_str().unwrap_or_default()
}

fn write_program(db: &Db, file: &str, source: &str) {
    db.write(file, source);
    let mode = std::fs::Permissions::from_mode(0o755);
    std::fs::set_permissions(db.folder.path().join(file), mode).unwrap();
}

#[tokio::test]
async fn the_house_is_ranked_in_every_duel_and_two_bots_end_on_a_sentence() {
    let db = Db::file();
    for game in ["pig", "liar"] {
        let rows = rows(&db, &[game, "@rookie", "@shark", "--matches", "500"]).await;
        let places: Vec<_> = rows
            .iter()
            .map(|it| format!("{} {} {}", it["bot"], it["band"], it["matches"]))
            .collect();
        assert_eq!(places, [r#""@shark" 1 500"#, r#""@rookie" 2 500"#]);
    }
    let last_line = async |words| db.run(words).await.lines().last().unwrap().to_owned();
    let clear = last_line("arena liar @rookie @sleuth --matches 200").await;
    assert!(clear.starts_with("@sleuth is better than @rookie: it won "), "{clear}");
    let close = last_line("arena pig @regular @shark --matches 4").await;
    assert!(close.starts_with("It cannot tell yet") && close.ends_with("--matches 40."), "{close}");
    assert!(!Path::new(&db.name).exists(), "DICEHALL_DB is not the arena's");

    db.refuses("arena guess a b", "choose pig or liar").await;
    db.refuses("arena pig @shark", "takes 2 to").await;
    db.refuses("arena pig @shark @sleuth", "@sleuth cannot enter").await;
    db.refuses("arena pig @shark @SHARK", "once").await;
}

#[tokio::test]
#[ignore = "needs python3, node, a JDK, cc, rustc, bash and Linux 6.7"]
async fn every_starter_and_a_bot_of_release_2_enter_unchanged() {
    let db = Db::file();
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples");
    for (compiler, source, program) in [("cc", "bot.c", "c"), ("rustc", "bot.rs", "rust")] {
        said(
            Command::new(compiler)
                .arg(examples.join(source))
                .args(["-o", program])
                .current_dir(&db.folder),
        )
        .await;
    }
    let files = ["bot.py", "bot.js", "Bot.java", "bot.sh", "../tests/fixtures/release-2-bot.py"];
    let files = files.map(|it| examples.join(it).display().to_string());
    for game in ["liar", "pig"] {
        let own = [game, "c", "rust", "@shark", "--matches", "16", "--db", &db.name];
        let rows = rows(&db, &[&own[..], &files.each_ref().map(String::as_str)].concat()).await;
        for row in rows {
            let figures = ["matches", "crashes", "forfeits"].map(|it| row[it].as_u64().unwrap());
            assert_eq!((figures, &row["trouble"]), ([112, 0, 0], &Value::Null), "{row}");
        }
    }
    let server = db.serve().await;
    let mut reader = server.bot("").await;
    assert_eq!(reader.ask("matches rust").await.len(), 201);
}

#[tokio::test]
#[ignore = "needs python3 and Linux 6.7"]
async fn each_broken_bot_gets_its_cause_and_costs_the_others_nothing() {
    let db = Db::file();
    // A port that is this test's own, and that nothing listens on.
    let closed = tokio::net::TcpSocket::new_v4().unwrap();
    closed.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let own_address = format!("127.0.0.1\", {}", closed.local_addr().unwrap().port());
    let broken = [
        ("syntax.py", "def decide(:".to_owned(), "It never connected. SyntaxError"),
        (
            "address.py",
            STARTER.replace("args.host, args.port", &format!("\"{own_address}")),
            "its last two arguments",
        ),
        ("input.py", "input('Port? ')".to_owned(), "It reads the keyboard"),
        (
            "pig.py",
            STARTER.replace("choices=SOLO", "default='pig', choices=SOLO"),
            "It asked for pig",
        ),
        ("illegal.py", deciding("return '99 9'"), "ERR bad-answer"),
        (
            "stubborn.py",
            deciding("return 'no'").replace("server.heed(line)", "send('no\\n')"),
            "It was told",
        ),
        ("=1+\x1b[2J.py", "raise SystemExit('=cmd \\x1b[2J')".to_owned(), "=cmd  [2J"),
        ("notes.txt", String::new(), "It is no program"),
    ];
    db.write("a b/bot.py", STARTER);
    db.write("bot.py", deciding("print('\\x1b[2J' * 9999)"));
    db.write(
        "rare.py",
        deciding("decide.left = getattr(decide, 'left', 100) - 1; 1 / decide.left"),
    );
    let mut arguments = vec!["liar", "a b/bot.py", "python3 bot.py", "rare.py"];
    for (file, source, _) in &broken {
        db.write(file, source);
        arguments.push(file);
    }
    arguments.extend(["--matches", "20", "--logs", "logs"]);
    let rows = rows(&db, &arguments).await;
    for (bot, cause) in broken.iter().map(|it| (it.0, it.2)) {
        let row = row(&rows, &bot.replace('\x1b', " "));
        assert!(
            row["trouble"].as_str().unwrap().contains(cause) && row["score"].is_null(),
            "{row}"
        );
    }
    for (bot, name) in [("a b/bot.py", "bot"), ("python3 bot.py", "bot_2")] {
        let row = row(&rows, bot);
        assert!(row["name"] == name && row["matches"] == 40 && row["trouble"].is_null(), "{row}");
    }
    let rare = row(&rows, "rare.py");
    assert!(rare["trouble"].as_str().unwrap().contains("ZeroDivisionError"), "{rare}");
    assert!(rare["matches"] == 40 && rare["forfeits"].as_u64() > Some(0), "{rare}");
    let log = std::fs::read_to_string(db.folder.path().join("logs/bot_2.log")).unwrap();
    assert!(log.len() < 1_050_000 && log.ends_with("left out.]\n") && !log.contains('\x1b'));

    let csv = said(&mut arena(&db, &["pig", broken[6].0, "@shark", "--format", "csv"])).await;
    assert!(csv.contains("\n'=1+ [2J.py,0,0,,,,,,3,0,\"It never connected. =cmd  [2J."), "{csv}");
}

#[tokio::test]
#[cfg(target_os = "linux")]
#[ignore = "needs python3"]
async fn ctrl_c_gives_the_results_and_leaves_no_process_of_a_trusted_bot() {
    use rustix::process::{Pid, Signal, kill_process};
    let db = Db::file();
    let forks = "import os, time\nfor own_group in (0, 1):\n  if not os.fork():\n    own_group and os.setsid()\n    print(os.getpid(), file=open('ids', 'a'), flush=True)\n    time.sleep(300)\ntime.sleep(300)";
    db.write("forks.py", forks);
    db.write("bot.py", deciding("if last.dice and last.opponent and hand.theirs == len(hand.dice) == 5: open('played', 'w')"));
    let child =
        arena(&db, &["liar", "forks.py", "bot.py", "@shark", "--trust", "--format", "json"])
            .spawn()
            .unwrap();
    let ids = || std::fs::read_to_string(db.folder.path().join("ids")).unwrap_or_default();
    eventually(async || ids().lines().count() == 2 && db.folder.path().join("played").exists())
        .await;
    kill_process(Pid::from_raw(child.id().unwrap() as i32).unwrap(), Signal::INT).unwrap();
    let rows: Vec<Value> =
        serde_json::from_slice(&child.wait_with_output().await.unwrap().stdout).unwrap();
    let own = row(&rows, "bot.py");
    assert!(
        own["matches"].as_u64() > Some(0) && own["forfeits"] == 0 && own["crashes"] == 0,
        "{own}"
    );
    assert!(ids().lines().all(|id| !Path::new("/proc").join(id).exists()));
}

#[tokio::test]
#[ignore = "needs python3 and Linux 6.7"]
async fn a_bot_that_asks_for_lanes_plays_in_the_first() {
    let db = Db::file();
    db.write(
        "lanes.py",
        STARTER
            .replace("\"--house\", ", "\"--house\", default='shark', ")
            .replace("choices=SOLO", "default='liar', choices=SOLO"),
    );
    let rows = rows(&db, &["liar", "@rookie", "lanes.py", "--matches", "60"]).await;
    let own = row(&rows, "lanes.py");
    assert_eq!(["matches", "crashes", "forfeits"].map(|it| own[it].as_u64().unwrap()), [60, 0, 0]);
    assert_eq!(own["trouble"], Value::Null);
}

#[tokio::test]
#[ignore = "needs python3 and Linux 6.7"]
async fn a_bot_that_crashes_after_its_first_match_counts_for_no_other() {
    let db = Db::file();
    db.write("once.py", STARTER.replace("self.played += 1", "1 / 0"));
    let rows = rows(&db, &["liar", "@rookie", "@shark", "once.py", "--matches", "10"]).await;
    let scores = ["@rookie", "@shark"].map(|bot| row(&rows, bot)["score"].as_f64().unwrap());
    assert!((scores[0] + scores[1] - 1.0).abs() < 0.001, "{rows:?}");
    assert!(trouble(&rows, "once.py").contains("ZeroDivisionError"), "{rows:?}");
}

#[tokio::test]
#[ignore = "needs python3 and Linux 6.7"]
async fn the_guides_commands_run() {
    let db = Db::file();
    for file in ["handed-in/ada.py", "handed-in/ben/bot.py", "old.py", "new.py"] {
        db.write(file, STARTER);
    }
    let [script] = &blocks("docs/arena.md", "sh")[..] else { panic!("a command is not tested") };
    let mut shell = Command::new("bash");
    shell.arg("-ec").arg(script.replace("dicehall", env!("CARGO_BIN_EXE_dicehall")));
    let said = said(shell.current_dir(&db.folder).env("DICEHALL_MATCHES", "10")).await;
    assert!(said.matches("Who beat whom").count() == 2 && !said.contains("It "), "{said}");
}
