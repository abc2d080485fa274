//! What many connections, many players and much time cost.

use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use dicehall::internals::cli::load::Client;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::peer::Peer;
use crate::rig::{self, Hall, RUNS, median, memory};

pub async fn idle() -> io::Result<()> {
    const CONNECTIONS: usize = 10_000;
    let (hall, peer) = (Hall::start()?, Peer::start().await?);
    for (server, is_ours) in [(&hall.server, true), (&peer.server, false)] {
        let (before, mut clients) = (memory(&server.process, "VmRSS")?, Vec::new());
        for number in 0..CONNECTIONS {
            let mut client = Client::connect(server.address).await?;
            match is_ours {
                true => client.ask(&format!("bot p{number}\nplay guess 10 3\n"), "RESULT").await?,
                false => client.ask(&format!("CLIENT SETNAME p{number}\r\n"), "+OK").await?,
            };
            clients.push(client);
        }
        // The peer trims the buffers of idle clients after a few seconds.
        tokio::time::sleep(Duration::from_secs(if is_ours { 0 } else { 8 })).await;
        let each = (memory(&server.process, "VmRSS")? - before) / CONNECTIONS as f64;
        println!(
            "an idle connection, {}: {each:.2} KiB",
            if is_ours { "ours" } else { "the peer's" }
        );
    }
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
            "{players} players: starts in {:.2} s, holds {now:.0} MiB (peak {peak:.0})",
            median(starts)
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
            "{players} players: a random one's round and rank take {time:.0} us, {:.2}x",
            time / first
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
