//! What many connections, many players and much time cost.

use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use dicehall::internals::cli::load::{Child, Client};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::peer::Peer;
use crate::rig::{self, Hall, RUNS, median, memory};
use crate::targets;

/// The KiB that each of 10,000 connections adds, which sends one request and then waits.
async fn idle_kib(
    server: &Child,
    request: fn(usize) -> String,
    reply: &str,
    rest: Duration,
) -> io::Result<f64> {
    const CONNECTIONS: usize = 10_000;
    let (before, mut clients) = (memory(&server.process, "VmRSS")?, Vec::new());
    for number in 0..CONNECTIONS {
        let mut client = Client::connect(server.address).await?;
        client.ask(&request(number), reply).await?;
        clients.push(client);
    }
    tokio::time::sleep(rest).await;
    Ok((memory(&server.process, "VmRSS")? - before) / CONNECTIONS as f64)
}

pub async fn idle() -> io::Result<()> {
    let named = |number| format!("bot p{number}\n");
    let each = idle_kib(&Hall::start()?.server, named, "OK", Duration::ZERO).await?;
    println!("an idle named connection: KiB {}", targets::IDLE_KIB.judge(each));
    let played = |number| format!("bot p{number}\nplay guess 10 3\n");
    let each = idle_kib(&Hall::start()?.server, played, "RESULT", Duration::ZERO).await?;
    println!("the same, with a record: KiB {}", targets::IDLE_KIB.judge(each));
    // The peer trims the buffers of idle clients after a few seconds.
    let (named, rest) = (|number| format!("CLIENT SETNAME p{number}\r\n"), Duration::from_secs(8));
    println!(
        "the peer's: KiB {:.2}",
        idle_kib(&Peer::start().await?.server, named, "+OK", rest).await?
    );
    Ok(())
}

/// Gives each of `players` bots a record in `guess`, which puts it on six boards.
fn fill(db: &Path, players: usize) -> rusqlite::Result<()> {
    rusqlite::Connection::open(db)?.execute_batch(&format!(
        "BEGIN;
         WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < {players})
         INSERT INTO players (id, key, name, secret, creator, version) SELECT id, 'p' || id, 'p' || id, NULL, 0, 0 FROM n;
         INSERT INTO records (season, player, kind, game, rounds, wins, losses, chips, judged, recent_cost, total_cost, version)
         SELECT 1, id, 'bot', 'guess', rounds, wins, rounds - wins, 30 * wins - 10 * rounds, 0, 0, 0, 0
         FROM (SELECT id, 20 + id * 7919 % 997 AS rounds, (20 + id * 7919 % 997) / 6 + id % 13 AS wins FROM players);
         UPDATE hall SET last_player = {players};
         COMMIT"
    ))
}

pub async fn players() -> io::Result<()> {
    let mut halls = Vec::new();
    for players in [10_000, 100_000, 1_000_000] {
        let Hall { mut server, db, folder } = Hall::start()?;
        let mut starts = Vec::new();
        for run in 0..RUNS {
            drop(server);
            if run == 0 {
                fill(&db, players).map_err(io::Error::other)?;
            }
            let began = Instant::now();
            server = rig::serve(&db)?;
            starts.push(began.elapsed().as_secs_f64());
        }
        let [now, peak] = [memory(&server.process, "VmRSS")?, memory(&server.process, "VmHWM")?]
            .map(|kib| kib / 1024.0);
        println!(
            "{players} players: seconds to start {}; MiB {now:.0}, at the peak {peak:.0}",
            targets::START_SECONDS.judge(median(starts))
        );
        halls.push((players, Client::bot(server.address, "").await?, Vec::new(), (server, folder)));
    }
    let mut rng = StdRng::seed_from_u64(1);
    for _ in 0..RUNS * 4 {
        for (players, bot, times, _) in &mut halls {
            for _ in 0..500 {
                bot.ask(&format!("name p{}\n", rng.random_range(1..=*players)), "OK").await?;
                let began = Instant::now();
                bot.ask("play guess 10 3\n", "RESULT").await?;
                bot.ask("rank\n", "OK").await?;
                times.push(began.elapsed().as_secs_f64() * 1e6);
            }
        }
    }
    let first = median(halls[0].2.clone());
    for (players, _, times, _) in halls {
        let time = median(times);
        println!(
            "{players} players: a random one's round and rank take {time:.0} us, ratio {}",
            targets::MANY_PLAYERS_SLOWDOWN.judge(time / first)
        );
    }
    Ok(())
}

pub async fn soak() -> io::Result<()> {
    let hall = Hall::start()?;
    for minute in 1..=10 {
        let pipeline = if minute % 2 == 0 { 32 } else { 1 };
        let rate = rig::fifty_bots(hall.server.address, pipeline, Duration::from_secs(60))
            .await?
            .per_second();
        let files = hall.folder.path().read_dir()?.map(|file| Ok(file?.metadata()?.len()));
        let (files, held) =
            (files.sum::<io::Result<u64>>()? / 1024, memory(&hall.server.process, "VmRSS")?);
        println!(
            "minute {minute}, {pipeline} ahead: {rate:.0}/s, memory {held} KiB, files {files} KiB"
        );
    }
    Ok(())
}
