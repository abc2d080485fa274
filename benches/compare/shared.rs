//! Two servers on one PostgreSQL, with the client and the database on the same machine.

use std::io;
use std::process::Command;
use std::time::Instant;

use dicehall::internals::cli::load::Client;

use crate::rig::{self, RUN, RUNS, median};
use crate::targets;

pub fn cluster(action: &str, folder: &std::path::Path) -> io::Result<String> {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cluster.sh");
    let output = Command::new(script).arg(action).arg(folder).output()?;
    let printed = String::from_utf8_lossy(if output.status.success() {
        &output.stdout
    } else {
        &output.stderr
    });
    let printed = printed.trim().to_owned();
    if output.status.success() { Ok(printed) } else { Err(io::Error::other(printed)) }
}

pub async fn compare() -> io::Result<()> {
    let folder = tempfile::tempdir()?;
    let url = cluster("start", folder.path())? + "/postgres";
    let measured = measure(&url).await;
    cluster("stop", folder.path())?;
    measured.map_err(io::Error::other)
}

async fn measure(url: &str) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
    let (a, b) = (rig::serve(url)?, rig::serve(url)?);
    let (database, connection) = tokio_postgres::connect(url, tokio_postgres::NoTls).await?;
    tokio::spawn(connection);
    // Every commit of rounds raises the version by one.
    let commits = async || {
        database.query_one("SELECT version FROM hall", &[]).await.map(|it| it.get::<_, i64>(0))
    };
    for connections in [1000, 2] {
        let (mut rates, mut commit_rates, mut received) = (Vec::new(), Vec::new(), 0);
        database.batch_execute("TRUNCATE records").await?;
        for _ in 0..RUNS {
            let mut bots = rig::bots(a.address, 0..connections / 2).await?;
            bots.extend(rig::bots(b.address, connections / 2..connections).await?);
            let before = commits().await?;
            let measured = rig::rounds(1, RUN * 2).run(&mut bots).await?;
            commit_rates.push((commits().await? - before) as f64 / measured.elapsed.as_secs_f64());
            rates.push(measured.per_second());
            received += measured.replies;
        }
        let stored: i64 =
            database.query_one("SELECT sum(rounds)::bigint FROM records", &[]).await?.get(0);
        let (rate, commits) = (median(rates), median(commit_rates));
        let rate = if connections == 2 {
            format!("{rate:.0}")
        } else {
            targets::SHARED_ROUNDS.judge(rate)
        };
        println!(
            "two servers, {connections} connections: rounds/s {rate} in {commits:.0} commits/s; {stored} of {received} stored"
        );
    }
    let (mut player, mut reader) =
        (Client::bot(a.address, "far").await?, Client::bot(b.address, "far").await?);
    let mut slowest = std::time::Duration::ZERO;
    for rounds in 1..=20 {
        player.ask("play guess 10 3\n", "RESULT").await?;
        let told = Instant::now();
        while reader.rounds_of("far").await? < rounds && told.elapsed() < RUN {}
        slowest = slowest.max(told.elapsed());
    }
    println!("a result shows on the other server within {slowest:.0?}");
    Ok(())
}
