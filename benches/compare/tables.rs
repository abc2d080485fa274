//! What a round at a table costs as the table grows.

use std::io;
use std::time::Instant;

use dicehall::internals::cli::load::Client;
use tokio::task::JoinSet;

use crate::rig::{Hall, PAIRS_OF_RUNS, median};
use crate::targets;

/// Waits for each question before it answers, as a real bot must.
async fn play(mut bot: Client) -> io::Result<()> {
    bot.send("play twentyone\n").await?;
    loop {
        let reply = match bot.line().await? {
            [b'A', b'S', b'K', .., b'1', b'6'..=b'9'] | b"ASK roll 20" => "n\n",
            [b'A', b'S', b'K', ..] => "y\n",
            line if line.starts_with(b"RESULT") => "play twentyone\n",
            line if line.starts_with(b"OK over") => return Ok(()),
            _ => continue,
        };
        bot.send(reply).await?;
    }
}

async fn seconds_a_round(seats: usize, rounds: u32) -> io::Result<f64> {
    let hall = Hall::start()?;
    let mut host = Client::bot(hall.server.address, "").await?;
    let code =
        host.ask(&format!("host twentyone {rounds}\n"), "OK").await?[0].replace("OK host ", "");
    let mut bots = JoinSet::new();
    for number in 0..seats {
        let mut bot = Client::bot(hall.server.address, &format!("p{number}")).await?;
        bot.ask(&format!("join {code}\n"), "OK").await?;
        bots.spawn(play(bot));
    }
    let began = Instant::now();
    host.ask("start\n", "OK").await?;
    bots.join_all().await.into_iter().collect::<io::Result<()>>()?;
    Ok(began.elapsed().as_secs_f64() / f64::from(rounds))
}

pub async fn compare() -> io::Result<()> {
    let (mut small_rounds, mut slowdowns) = (Vec::new(), Vec::new());
    for _ in 0..PAIRS_OF_RUNS {
        let small = seconds_a_round(100, 1000).await?;
        small_rounds.push(small);
        slowdowns.push(seconds_a_round(1000, 100).await? / small);
    }
    println!(
        "100 seats play 1000 rounds: seconds {}; a round of 1000 seats against one of those {}",
        targets::TABLE_SECONDS.judge(median(small_rounds) * 1e3),
        targets::LARGE_TABLE_SLOWDOWN.judge(median(slowdowns))
    );
    Ok(())
}
