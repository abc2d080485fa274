//! Several real servers on one PostgreSQL.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

use crate::support::*;

async fn new_database(cluster: &str) -> Db {
    let (client, connection) =
        tokio_postgres::connect(&format!("{cluster}/postgres"), tokio_postgres::NoTls)
            .await
            .unwrap();
    tokio::spawn(connection);
    let name = format!("test{}", rand::random::<u64>());
    client.batch_execute(&format!("CREATE DATABASE {name}")).await.unwrap();
    Db { name: format!("{cluster}/{name}"), ..Db::file() }
}

pub async fn database() -> Db {
    new_database(&std::env::var("TEST_POSTGRES").expect("TEST_POSTGRES")).await
}

/// A cluster of one test's own, which it may kill.
struct Cluster(tempfile::TempDir);

impl Cluster {
    fn command(&self, action: &str) -> tokio::process::Command {
        let mut script =
            tokio::process::Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cluster.sh"));
        script.arg(action).arg(self.0.path());
        script
    }

    async fn run(&self, action: &str) -> String {
        printed(&mut self.command(action)).await.trim().to_owned()
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        let _ = self.command("stop").as_std_mut().output();
    }
}

macro_rules! on_postgres {
    ($($test:ident),*) => {$(
        #[tokio::test]
        #[ignore = "needs PostgreSQL: see tests/cluster.sh"]
        async fn $test() {
            crate::admin::$test(&database().await).await;
        }
    )*};
}
crate::admin::suite!(on_postgres);

#[tokio::test]
#[ignore = "needs PostgreSQL: see tests/cluster.sh"]
async fn the_admin_sees_the_connections_of_every_server() {
    let db = database().await;
    let (a, mut b) = tokio::join!(db.serve(), db.serve());
    let _bots = (a.bot("here").await, b.bot("there").await);
    assert!(db.run("admin players").await.starts_with("2 players, 2 online"));
    b.kill().await;
    assert!(db.run("admin players").await.starts_with("1 player, 1 online"));
}

#[tokio::test]
#[ignore = "needs PostgreSQL: see tests/cluster.sh"]
async fn two_servers_start_together_and_share_one_hall() {
    let db = database().await;
    let (a, b) = tokio::join!(db.serve(), db.serve());
    let (mut here, mut there) = (a.bot("").await, b.bot("").await);
    let replies =
        <[_; 2]>::from(tokio::join!(here.last("name ada secret1"), there.last("name ada secret2")));
    assert_eq!(replies.iter().filter(|it| *it == "OK name ada").count(), 1, "{replies:?}");
    assert_eq!(replies.iter().filter(|it| it.starts_with("ERR wrong-secret")).count(), 1);

    let play = async |bot: &mut Client| {
        let mut told = Tally::default();
        bot.ask("name both").await;
        for rounds in 1..=100 {
            told.hear(&bot.play("between").await);
            assert!(bot.record("", "bot").await.rounds >= rounds);
        }
        told
    };
    let (first, second) = tokio::join!(play(&mut here), play(&mut there));
    eventually(async || here.ask("stats").await == there.ask("stats").await).await;
    let shared = here.record("", "bot").await;
    assert_eq!((shared.rounds, shared.wins), (200, first.wins + second.wins));
    assert_ne!(here.last("host 21 1").await, there.last("host 21 1").await);
    db.run("admin kick both").await;
    for bot in [&mut here, &mut there] {
        assert!(bot.last("ping").await.starts_with("BYE kicked"));
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL: see tests/cluster.sh"]
async fn a_name_locked_on_one_server_is_lost_to_its_unproven_holder_on_another() {
    let db = database().await;
    let (a, b) = tokio::join!(db.serve(), db.serve());
    let mut squatter = a.bot("ada").await;
    b.bot("ada hunter2").await;
    a.bot("").await.refused("name ada", "name-locked").await;
    assert!(squatter.line().await.starts_with("BYE kicked"));
}

#[tokio::test]
#[ignore = "needs PostgreSQL: see tests/cluster.sh"]
async fn a_server_and_then_the_database_are_killed_under_load() {
    let cluster = Cluster(tempfile::tempdir().unwrap());
    let db = new_database(&cluster.run("start").await).await;
    let (mut doomed, mut survivor) = tokio::join!(db.serve(), db.serve());
    let mut players: Vec<Grinder> = (0..8).map(Grinder::new).collect();
    let mut bots = Vec::new();
    for (number, player) in players.iter_mut().enumerate() {
        bots.push(player.audit(if number < 4 { doomed.address } else { survivor.address }).await);
    }
    let load = players.iter_mut().zip(bots).map(|(player, bot)| player.grind(bot, usize::MAX));
    let faults = async {
        let mut reader = survivor.bot("").await;
        let play_goes_on = async |reader: &mut Client, name| {
            let before = reader.record(name, "bot").await.rounds;
            eventually(async || reader.record(name, "bot").await.rounds > before + 20).await;
        };
        play_goes_on(&mut reader, "p0").await;
        doomed.kill().await;
        play_goes_on(&mut reader, "p4").await;
        cluster.run("crash").await;
        cluster.run("start").await;
        play_goes_on(&mut reader, "p4").await;
        assert_eq!(reader.last("who").await, "OK who 5", "a restart only delays");

        let mut late = survivor.bot("late").await;
        cluster.run("crash").await;
        assert!(late.last("play guess 1 1").await.starts_with("BYE storage"));
        reader.refused("name newcomer", "storage").await;
        cluster.run("start").await;
        eventually(async || reader.last("name newcomer").await == "OK name newcomer").await;
        assert!(reader.play("21").await.ends_with(" ranked"));
        assert!(!survivor.log().contains("hunter2"));
        survivor.kill().await;
    };
    tokio::join!(futures::future::join_all(load), faults);
    let server = db.serve().await;
    for player in &mut players {
        player.audit(server.address).await;
    }
}

/// Relays both ways. Once `armed`, it hangs up in place of passing on the answer to a commit.
async fn pass_on(
    mut near: TcpStream,
    mut far: TcpStream,
    armed: Arc<AtomicBool>,
) -> std::io::Result<()> {
    let (mut up, mut down) = ([0; 8192], [0; 8192]);
    loop {
        tokio::select! {
            count = near.read(&mut up) => match count? {
                0 => return Ok(()),
                count => far.write_all(&up[..count]).await?,
            },
            count = far.read(&mut down) => {
                let answer = &down[..count?];
                let is_commit = answer.windows(6).any(|word| word == b"COMMIT");
                if answer.is_empty() || is_commit && armed.swap(false, SeqCst) {
                    return Ok(());
                }
                near.write_all(answer).await?;
            }
        }
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL: see tests/cluster.sh"]
async fn a_commit_whose_answer_is_lost_counts_once() {
    let db = database().await;
    let place = db.name.split(['@', '/']).nth(3).unwrap().to_owned();
    let relay = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!(
        "{}?sslmode=disable",
        db.name.replace(&place, &relay.local_addr().unwrap().to_string())
    );
    let armed = Arc::new(AtomicBool::new(false));
    let trigger = armed.clone();
    tokio::spawn(async move {
        loop {
            let (near, far) =
                (relay.accept().await.unwrap().0, TcpStream::connect(&place).await.unwrap());
            tokio::spawn(pass_on(near, far, trigger.clone()));
        }
    });
    let server = Process::serve(url).await;
    let (mut bot, mut told) = (server.bot("r2").await, Tally::default());
    for lose_the_answer in [false, true, false, true, true] {
        armed.store(lose_the_answer, SeqCst);
        told.hear(&bot.play("guess 10 3").await);
        assert!(!armed.load(SeqCst));
        assert_eq!(bot.record("", "bot").await, told);
    }
    assert_eq!((told.rounds, db.serve().await.bot("").await.record("r2", "bot").await), (5, told));
}

#[tokio::test]
#[ignore = "needs PostgreSQL: see tests/cluster.sh"]
async fn a_hall_is_copied_there_and_back_whole() {
    let (first, shared, last) = (crate::admin::format_1(), database().await, Db::file());
    let copy = |from: &Db, to: &Db| format!("copy --from {} --to {}", from.name, to.name);
    first.run(&copy(&first, &shared)).await;
    first.refuses(&copy(&first, &shared), "not empty").await;
    first.run(&copy(&shared, &last)).await;
    for db in [shared, last] {
        crate::admin::assert_is_format_1_whole(&db).await;
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL: see tests/cluster.sh"]
async fn certificates_are_checked_on_request_and_the_password_is_never_shown() {
    let cluster = Cluster(tempfile::tempdir().unwrap());
    let db = new_database(&cluster.run("start").await).await;
    let url = &db.name;
    for options in
        ["sslmode=require".into(), format!("sslrootcert={}/server.crt", cluster.0.path().display())]
    {
        assert!(
            Process::serve(format!("{url}?{options}"))
                .await
                .bot("r2")
                .await
                .play("21")
                .await
                .ends_with("ranked")
        );
    }
    for (url, cause) in [
        (format!("{url}?sslmode=verify-full"), "certificate"),
        (format!("{url}?colour=red"), "parameter colour"),
        (format!("{url}?gssencmode=require"), "parameter gssencmode"),
        (format!("{url}?connect_timeout=soon"), "parameter connect_timeout"),
        (format!("{url}?password=x&hunter2"), "%26"),
        (format!("{url}?sslcert=/missing"), "cannot use sslcert"),
        (format!("{url}?sslmode=require&sslnegotiation=direct"), "parameter sslnegotiation"),
        (url.replace("hunter2", "hunter2?x"), "%3F for a ?"),
        ("postgresql:///hall".into(), "names no host"),
        ("postgresql://:1/hall".into(), "names no host"),
        (format!("{url}x"), "does not exist"),
        (url.replace("hunter2", "hunter22"), "password authentication failed"),
    ] {
        let error = db.try_run(&format!("--db {url}")).await.unwrap_err();
        assert!(
            error.contains(cause) && !error.contains("hunter2") && error.lines().count() == 1,
            "{error}"
        );
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL: see tests/cluster.sh"]
async fn libpqs_parameters_work_and_a_silent_host_is_passed_over() {
    let db = database().await;
    let silent = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = &db.name;
    for url in [
        format!("{url}?sslmode=allow&gssencmode=disable&target_session_attrs=primary"),
        format!("{url}?sslmode=disable&sslrootcert=/missing"),
        url.replace('@', &format!("@{},", silent.local_addr().unwrap())),
    ] {
        assert!(Process::serve(url).await.bot("r2").await.play("21").await.ends_with(" ranked"));
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL: see tests/cluster.sh"]
async fn the_certificates_that_openssl_makes_by_default_work() {
    let cluster = Cluster(tempfile::tempdir().unwrap());
    let db = new_database(&cluster.run("start").await).await;
    db.serve().await;
    let folder = cluster.0.path().display();
    // Writing into the cluster's own files keeps their owner.
    let restart_after = async |script: &str| {
        cluster.run("stop").await;
        let script = format!("set -e; cd {folder}; {script}");
        printed(tokio::process::Command::new("sh").args(["-c", &script])).await;
        cluster.run("start").await;
    };
    let export = async |options: &str| {
        db.try_run(&format!(
            "export --db {}?{}",
            db.name,
            options.replace('~', &folder.to_string())
        ))
        .await
    };

    restart_after(
        "openssl req -x509 -key server.key -subj /CN=db -out server.crt
         openssl req -x509 -newkey rsa -nodes -subj /CN=db -keyout ca.key -out ca.crt",
    )
    .await;
    export("sslmode=verify-full&sslrootcert=~/server.crt").await.unwrap();
    assert!(export("sslrootcert=~/ca.crt").await.unwrap_err().contains("set sslrootcert"));

    let issue = "openssl req -new -key server.key -subj /CN=dicehall |
                 openssl x509 -req -CA ca.crt -CAkey ca.key -out server.crt";
    restart_after(&format!("echo subjectAltName=DNS:elsewhere >names; {issue} -extfile names"))
        .await;
    export("sslmode=verify-ca&sslrootcert=~/ca.crt").await.unwrap();
    let misnamed = export("sslmode=verify-full&sslrootcert=~/ca.crt").await.unwrap_err();
    assert!(misnamed.contains("not valid for name"), "{misnamed}");

    // With no extensions, OpenSSL 3.0 issues version 1.
    for protocol in ["TLSv1.2", "TLSv1.3"] {
        restart_after(&format!(
            "{issue}
             echo \"ssl_max_protocol_version = '{protocol}'\" >>data/postgresql.conf
             echo \"ssl_ca_file = '../ca.crt'\" >>data/postgresql.conf
             echo 'hostssl all all 127.0.0.1/32 cert' >data/pg_hba.conf"
        ))
        .await;
        let identity = "sslcert=~/server.crt&sslkey=~/server.key";
        export(identity).await.unwrap();
        export(&format!("{identity}&sslrootcert=~/server.crt")).await.unwrap();
        assert!(export("").await.unwrap_err().contains("client certificate"));
        let plain = export("sslmode=disable&sslrootcert=~/server.crt").await.unwrap_err();
        assert!(plain.contains("no encryption"), "{plain}");
    }

    restart_after("echo 'hostnossl all all 127.0.0.1/32 trust' >data/pg_hba.conf").await;
    assert!(export("sslmode=prefer").await.unwrap_err().contains("no second try without TLS"));
    export("sslmode=disable").await.unwrap();
}

#[tokio::test]
#[ignore = "needs PostgreSQL: see tests/cluster.sh"]
async fn the_environment_supplies_what_the_url_leaves_out() {
    let cluster = Cluster(tempfile::tempdir().unwrap());
    let db = new_database(&cluster.run("start").await).await;
    db.serve().await;
    let (url, folder) = (&db.name, cluster.0.path().display());
    let (port, name) = url.rsplit_once(':').unwrap().1.split_once('/').unwrap();
    let login = format!("PGUSER=dicehall PGPASSWORD=hunter2 PGPORT={port} PGDATABASE={name}");
    for (url, variables, cause) in [
        (&**url, "PGSSLMODE=verify-full", "certificate"),
        (url, &format!("PGSSLMODE=verify-full PGSSLROOTCERT={folder}/server.crt"), ""),
        (&format!("{url}?sslmode=require"), "PGSSLMODE=verify-full", ""),
        (url, "PGSSLROOTCERT=/missing", "cannot use sslrootcert"),
        (url, "PGSSLMODE=strict", "variable PGSSLMODE"),
        (url, "PGSSLCRL=revoked.pem", "variable PGSSLCRL"),
        (url, "PGHOST=/missing PGPORT=1 PGUSER=x PGPASSWORD=x PGDATABASE=x PGSSLMODE=", ""),
        ("postgresql://127.0.0.1", &login, ""),
        ("postgresql:///", &format!("{login} PGHOST=/missing,127.0.0.1"), ""),
        ("postgresql://127.0.0.1", &format!("{login} PGPASSWORD=hunter2&@%"), "password auth"),
    ] {
        let mut command = dicehall();
        command.envs(variables.split(' ').filter_map(|it| it.split_once('=')));
        let output = command.args(["export", "--db", url]).output().await.unwrap();
        let error = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.success(), cause.is_empty(), "{variables}: {error}");
        assert!(error.contains(cause) && !error.contains("hunter2"), "{variables}: {error}");
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL and PgBouncer: see tests/cluster.sh"]
async fn a_pooler_works_in_session_mode_and_is_refused_in_the_others() {
    let cluster = Cluster(tempfile::tempdir().unwrap());
    let db = new_database(&cluster.run("start").await).await;
    let place = db.name.split(['@', '/']).nth(3).unwrap();
    for mode in ["transaction", "statement", "session"] {
        let free = TcpListener::bind("127.0.0.1:0").await.unwrap().local_addr().unwrap();
        let mut pool = cluster.command("pool");
        let _pool = pool.args([&free.port().to_string(), mode]).kill_on_drop(true).spawn().unwrap();
        eventually(async || TcpStream::connect(free).await.is_ok()).await;
        let url = db.name.replace(place, &free.to_string());
        if mode == "session" {
            let server = Process::serve(url).await;
            assert!(server.bot("r2").await.play("21").await.ends_with(" ranked"));
        } else {
            db.refuses(&format!("--db {url}"), "pool_mode = session").await;
        }
    }
}
