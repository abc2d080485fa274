//! How long a tournament takes, and what the ladder does to a person's wait and to the database.

use std::io;
use std::time::{Duration, Instant};

use dicehall::internals::cli::load::{Client, Duelist};
use dicehall::internals::engine::GameId;
use tokio::task::JoinSet;

use crate::rig::{Hall, RUN, RUNS, median};
use crate::targets;

/// Returns the matches that it has played by the end of the table, or by `until`.
async fn play(bot: Client, request: &str, until: Option<Instant>) -> io::Result<u64> {
    let mut bot = Duelist::new(bot, GameId::Liar, request);
    while until.is_none_or(|end| Instant::now() < end) && bot.play_match(drop).await? {}
    Ok(bot.matches)
}

/// The person plays the house, so that only the server's time is in a move.
pub async fn person_beside_the_ladder() -> io::Result<()> {
    let (hall, mut bots) = (Hall::start()?, JoinSet::new());
    let address = hall.server.address;
    let mut person = Client::connect(address).await?;
    person.ask("Ada\n", "Type a game").await?;
    // On a thread of its own, or it would wait for this process's other clients.
    let crowd = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let until = Instant::now() + RUN * (RUNS as u32 + 2);
    let crowd = std::thread::spawn(move || {
        crowd.block_on(async {
            for number in 0..1000 {
                bots.spawn(play(
                    Client::bot(address, &format!("p{number}")).await?,
                    "play liar",
                    Some(until),
                ));
            }
            bots.join_all().await.into_iter().sum::<io::Result<u64>>()
        })
    });
    tokio::time::sleep(RUN).await;
    let mut runs = Vec::new();
    for _ in 0..RUNS {
        let (began, mut waits, mut request) = (Instant::now(), Vec::new(), "play pig @regular\n");
        while began.elapsed() < RUN || request == "h\n" {
            let sent = Instant::now();
            person.send(request).await?;
            request = loop {
                match person.line().await? {
                    line if line.ends_with(b"(r/h)") => break "h\n",
                    line if line.starts_with(b"Type again") => break "play pig @regular\n",
                    _ => {}
                }
            };
            waits.push(sent.elapsed().as_secs_f64() * 1e3);
            tokio::time::sleep(Duration::from_millis(2)).await;
        }
        waits.sort_by(f64::total_cmp);
        runs.push(waits[waits.len() * 99 / 100]);
    }
    let results = crowd.join().expect("the bots do not panic")?;
    println!(
        "a person's move beside 1000 bots on the ladder ({results} results): p99 in ms {}",
        targets::PERSONS_WAIT_MS.judge(median(runs))
    );
    Ok(())
}

async fn seconds_a_round(seats: usize, rounds: u32) -> io::Result<f64> {
    let hall = Hall::start()?;
    let mut host = Client::bot(hall.server.address, "").await?;
    let code = host.ask(&format!("host liar {rounds}\n"), "OK").await?[0].replace("OK host ", "");
    let mut bots = JoinSet::new();
    for number in 0..seats {
        let mut bot = Client::bot(hall.server.address, &format!("p{number}")).await?;
        bot.ask(&format!("join {code}\n"), "OK").await?;
        bots.spawn(play(bot, "play liar", None));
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
        let all =
            if seats == 30 { targets::TOURNAMENT_SECONDS.judge(all) } else { format!("{all:.2}") };
        println!(
            "{seats} bots play {rounds} rounds of liar at {each:.0} µs a seat and round: seconds {all}"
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
        let request = if number == 30 { "practice liar" } else { "play liar" };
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
