//! What a handed-in bot cannot do to the host or to its rivals.

use std::collections::BTreeMap;

use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

use super::*;

const NOSY: &str = include_str!("../../fixtures/nosy-bot.py");

fn log(db: &Db, name: &str) -> String {
    std::fs::read_to_string(db.folder.path().join(format!("logs/{name}.log"))).unwrap_or_default()
}

#[tokio::test]
#[ignore = "needs python3 and Linux 6.7"]
async fn a_bot_can_do_nothing_of_what_it_could_with_trust() {
    let db = Db::file();
    let folder = db.folder.path();
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let _local = std::os::unix::net::UnixListener::bind(folder.join("socket")).unwrap();
    let victim = Command::new("sleep").arg("300").kill_on_drop(true).spawn().unwrap();
    let (port, victim_id) = (listener.local_addr().unwrap().port(), victim.id().unwrap());
    let scratch = "import tempfile; open(tempfile.gettempdir() + '/kept', 'w'); open('kept', 'w')";
    db.write("class/rival.py", format!("{scratch}\n{STARTER}"));
    db.write(
        "class/nosy/bot.py",
        format!("FOLDER, PORT, VICTIM = {folder:?}, {port}, {victim_id}\n{NOSY}\n{STARTER}"),
    );
    db.write("secrets.csv", "name,secret");
    db.write("marks.csv", "name,mark");
    std::os::unix::fs::symlink("../../secrets.csv", folder.join("class/nosy/link.txt")).unwrap();
    let tries = NOSY.lines().filter(|line| line.starts_with("    \"")).count();
    for (flags, outcome) in [(&[][..], "refused "), (&["--trust"], "could ")] {
        let mut command = arena(&db, &["pig", "class", "--matches", "2", "--logs", "logs"]);
        command.args(flags).env("TEACHERS_TOKEN", "x").env("TMPDIR", folder);
        let said = said(&mut command).await;
        assert!(said.contains("of 2 matches"), "{said}");
        let log = log(&db, "nosy");
        assert_eq!(log.lines().filter(|it| it.starts_with(outcome)).count(), tries, "{log}");
        assert_eq!(folder.join("kept").exists(), !flags.is_empty());
    }
}

#[tokio::test]
#[ignore = "needs python3 and Linux 6.7"]
async fn a_bot_that_fails_for_its_confinement_is_told_so() {
    let db = Db::file();
    db.write("secrets.csv", "name,secret");
    db.write("reads.py", format!("open({:?})", db.folder.path().join("secrets.csv")));
    db.write("grows.py", "import time\nheld = b'x' * (1100 << 20)\ntime.sleep(999)");
    let rows = rows(&db, &["pig", "reads.py", "grows.py", "python3 reads.py .", "@shark"]).await;
    for (bot, words) in [
        ("reads.py", "It is confined"),
        ("grows.py", "more than 1024 MiB of memory"),
        ("python3 reads.py .", "is where you run the arena"),
    ] {
        assert!(trouble(&rows, bot).contains(words), "{}", row(&rows, bot));
    }
}

#[tokio::test]
#[ignore = "needs python3 with venv, and Linux 6.7"]
async fn a_venv_serves_its_packages_even_if_it_is_the_folder_of_the_secrets() {
    let db = Db::file();
    let folder = db.folder.path();
    said(Command::new("python3").args(["-m", "venv", "--without-pip"]).arg(folder)).await;
    let ask = ["-c", "import sysconfig; print(sysconfig.get_path('purelib'))"];
    let packages = said(Command::new(folder.join("bin/python")).args(ask)).await;
    db.write(&format!("{}/odds.py", packages.trim()), "");
    write_program(&db, "shims/python3", &format!("#!/bin/sh\nexec {folder:?}/bin/python \"$@\""));
    db.write("secrets.csv", "name,secret");
    db.write("bot.py", format!("import odds\n{STARTER}"));
    db.write("nosy.py", format!("open({:?})", folder.join("secrets.csv")));
    let mut command =
        arena(&db, &["pig", "bot.py", "bin/python bot.py", "nosy.py", "--matches", "2"]);
    let said = said(command.env("PATH", folder.join("shims"))).await;
    assert!(said.contains("nosy.py: It never connected. PermissionError"), "{said}");
    assert!(!said.contains("bot.py:"), "{said}");
}

#[tokio::test]
#[ignore = "needs python3 and Linux 6.7"]
async fn no_process_of_a_bot_outlives_an_arena_that_is_killed() {
    let db = Db::file();
    let source = "import contextlib, os, time\nif not os.fork():\n  \
                  with contextlib.suppress(OSError): os.setsid()\nos.write(1, b'%d\\n' % os.getpid())\ntime.sleep(300)";
    db.write("forks.py", source);
    let mut command = arena(&db, &["pig", "forks.py", "@shark", "--logs", "logs"]);
    let mut child = command.env("TMPDIR", db.folder.path()).spawn().unwrap();
    eventually(async || log(&db, "forks").lines().count() == 2).await;
    child.kill().await.unwrap();
    // A process that has ended has no command line, even before it is waited for.
    let has_ended =
        |id| std::fs::read(format!("/proc/{id}/cmdline")).unwrap_or_default().is_empty();
    let ids: Vec<u32> = log(&db, "forks").lines().map(|id| id.parse().unwrap()).collect();
    eventually(async || ids.iter().copied().all(has_ended)).await;
}

/// The filter stays on this test's own thread, and passes to the commands that it starts.
#[tokio::test]
async fn without_landlock_the_bots_run_only_with_trust_or_a_wrapper() {
    let rules = BTreeMap::from([(libc::SYS_landlock_create_ruleset, Vec::new())]);
    let (refuse, machine) = (SeccompAction::Errno(libc::ENOSYS as u32), std::env::consts::ARCH);
    let filter =
        SeccompFilter::new(rules, SeccompAction::Allow, refuse, machine.try_into().unwrap());
    seccompiler::apply_filter(&BpfProgram::try_from(filter.unwrap()).unwrap()).unwrap();
    let db = Db::file();
    db.write("bot.sh", "echo ran >>ran");
    let has_run = || std::fs::remove_file(db.folder.path().join("ran")).is_ok();
    db.refuses("arena pig bot.sh @shark", "give --trust").await;
    db.refuses("arena pig bot.sh @shark --wrap=", "give --trust").await;
    db.run("arena pig @rookie @shark --matches 1").await;
    assert!(!has_run());
    for flag in ["--trust", "--wrap=env"] {
        db.run(&format!("arena pig bot.sh @shark {flag}")).await;
        assert!(has_run(), "{flag}");
    }
}
