//! How long a tournament takes, and what the ladder does to the size of the database.

use std::io;
use std::time::{Duration, Instant};

use dicehall::internals::load::Client;
use tokio::task::JoinSet;

use crate::rig::{Hall, median};

/// Adds one to the count until it passes half of the dice, which makes about 30 moves a match.
/// Returns the matches that it has played by the end of the table, or by `until`.
async fn play(mut bot: Client, request: &str, until: Option<Instant>) -> io::Result<u64> {
    let mut matches = 0;
    bot.send(request).await?;
    while until.is_none_or(|end| Instant::now() < end) {
        let line = String::from_utf8_lossy(bot.line().await?);
        let reply = match line.split(' ').collect::<Vec<_>>()[..] {
            ["ASK", _, count, face, theirs, dice] => {
                let [count, face, theirs] = [count, face, theirs].map(|it| it.parse().unwrap_or(0));
                let is_high = (count + 1) * 2 > theirs + dice.len();
                if is_high { "liar\n".into() } else { format!("{} {}\n", count + 1, face.max(2)) }
            }
            ["RESULT", ..] => {
                matches += 1;
                request.into()
            }
            ["OK", "over", ..] => break,
            ["ERR", ..] => return Err(io::Error::other(line.into_owned())),
            _ => continue,
        };
        bot.send(&reply).await?;
    }
    Ok(matches)
}

async fn seconds_a_round(seats: usize, rounds: u32) -> io::Result<f64> {
    let hall = Hall::start()?;
    let mut host = Client::bot(hall.server.address, "").await?;
    let code = host.ask(&format!("host liar {rounds}\n"), "OK").await?[0].replace("OK host ", "");
    let mut bots = JoinSet::new();
    for number in 0..seats {
        let mut bot = Client::bot(hall.server.address, &format!("p{number}")).await?;
        bot.ask(&format!("join {code}\n"), "OK").await?;
        bots.spawn(play(bot, "play liar\n", None));
    }
    let began = Instant::now();
    host.ask("start\n", "OK").await?;
    for matches in bots.join_all().await {
        assert_eq!(matches?, u64::from(rounds));
    }
    Ok(began.elapsed().as_secs_f64() / f64::from(rounds))
}

pub async fn tournaments() -> io::Result<()> {
    for (seats, rounds) in [(30, 1000), (100, 100), (1000, 10)] {
        let mut runs = Vec::new();
        for _ in 0..3 {
            runs.push(seconds_a_round(seats, rounds).await?);
        }
        let round = median(runs);
        let (all, each) = (round * f64::from(rounds), round * 1e6 / seats as f64);
        println!(
            "{seats} bots play {rounds} rounds of liar in {all:.1} s: {each:.0} µs a seat and round"
        );
    }
    Ok(())
}

/// Thirty bots on the ladder, one that practises flat out, and one that reads replays flat out.
pub async fn ladder_soak() -> io::Result<()> {
    const MINUTES: u64 = 10;
    let (hall, mut bots) = (Hall::start()?, JoinSet::new());
    let until = Instant::now() + Duration::from_secs(MINUTES * 60);
    for number in 0..=30 {
        let request = if number == 30 { "practice liar\n" } else { "play liar\n" };
        let bot = Client::bot(hall.server.address, &format!("p{number}")).await?;
        bots.spawn(play(bot, request, Some(until)));
    }
    let (mut reader, began, mut reads) =
        (Client::bot(hall.server.address, "").await?, Instant::now(), 0);
    for minute in 1..=MINUTES {
        while began.elapsed().as_secs() < minute * 60 {
            reader.ask("matches p0\n", "OK").await?;
            reads += 1;
        }
        let size = |ending| hall.db.with_extension(ending).metadata().map(|it| it.len() / 1024);
        println!("minute {minute}: database {} KiB, log {} KiB", size("db")?, size("db-wal")?);
    }
    let results = bots.join_all().await.into_iter().sum::<io::Result<u64>>()?;
    println!("{results} results, and {reads} lists of matches read");
    Ok(())
}
