//! What play costs those beside it, and what they cost play.

use std::io::{self, BufRead, BufReader, Write};
use std::net::TcpStream;
use std::sync::Arc;
use std::time::{Duration, Instant};

use dicehall::internals::cli::load::{Client, Load};
use parking_lot::Mutex;
use tokio::task::JoinSet;

use crate::rig::{self, Hall, PAIRS_OF_RUNS, RUN, RUNS, median};
use crate::targets;

pub async fn watchers() -> io::Result<()> {
    const WATCHERS: usize = 5000;
    let hall = Hall::start()?;
    let (address, run) = (hall.server.address, RUN * 2);
    let (mut shares, mut longest) = (Vec::new(), Duration::ZERO);
    for _ in 0..RUNS {
        let alone = rig::fifty_bots(address, 1, run).await?.per_second();
        let (arrivals, mut watchers) =
            (Arc::new(Mutex::new(vec![Vec::new(); WATCHERS])), JoinSet::new());
        for number in 0..WATCHERS {
            let (mut watcher, arrivals) = (Client::bot(address, "").await?, arrivals.clone());
            watcher.ask("watch\n", "BOARD").await?;
            watchers.spawn(async move {
                while let Ok(line) = watcher.line().await {
                    if line.starts_with(b"BOARD") {
                        arrivals.lock()[number].push(Instant::now());
                    }
                }
            });
        }
        let watched = rig::fifty_bots(address, 1, run).await?;
        let ended = Instant::now();
        shares.push(100.0 * watched.per_second() / alone);
        // The board changes all the time, so a watcher is as stale as the gap since its last one.
        for times in arrivals.lock().iter() {
            let times = [&[ended - watched.elapsed], &times[..], &[ended]].concat();
            longest = times.windows(2).map(|pair| pair[1] - pair[0]).fold(longest, Duration::max);
        }
        watchers.shutdown().await;
        // A closed watcher looks half-closed, until the server has written to it twice.
        rig::fifty_bots(address, 1, RUN).await?;
    }
    println!(
        "{WATCHERS} watchers: percent of play kept {}; the longest gap between boards in ms {}",
        targets::BESIDE_WATCHERS_PERCENT.judge(median(shares)),
        targets::WATCHERS_GAP_MS.judge(longest.as_secs_f64() * 1e3)
    );
    Ok(())
}

pub async fn person() -> io::Result<()> {
    let hall = Hall::start()?;
    let (address, mut waits) = (hall.server.address, Vec::new());
    for _ in 0..RUNS {
        let mut person = Client::connect(address).await?;
        person.ask("Ada\n", "Type a game").await?;
        let rounds =
            Load { pipeline: 1, duration: RUN, ends_reply: |line| line.starts_with(b"Type again") };
        let mut person = vec![(person, "play guess 10 3\n".into())];
        let rounds = rounds.run(&mut person);
        waits.push(
            tokio::try_join!(rounds, rig::fifty_bots(address, 32, RUN))?.0.milliseconds(0.99),
        );
    }
    println!(
        "a person's round beside 50 bots, 32 ahead: p99 in ms {}",
        targets::PERSONS_WAIT_MS.judge(median(waits))
    );
    Ok(())
}

/// Measures what a class's bots cost the server. Each has a thread, and thinks before every round.
pub fn thinkers() -> io::Result<()> {
    const THOUGHT: Duration = Duration::from_millis(1);
    let (hall, began) = (Hall::start()?, Instant::now());
    let play = |number| {
        let mut stream = BufReader::new(TcpStream::connect(hall.server.address)?);
        let (mut request, mut reply, mut rounds) = (format!("bot p{number}\n"), String::new(), 0);
        while began.elapsed() < RUN * 4 {
            stream.get_mut().write_all(request.as_bytes())?;
            reply.clear();
            while !reply.contains("OK bot")
                && !reply.contains("RESULT")
                && stream.read_line(&mut reply)? > 0
            {}
            (request, rounds) = ("play guess 10 3\n".into(), rounds + 1);
            std::thread::sleep(THOUGHT);
        }
        Ok(rounds)
    };
    let rounds = std::thread::scope(|threads| {
        let bots: Vec<_> = (0..30).map(|number| threads.spawn(move || play(number))).collect();
        bots.into_iter()
            .map(|bot| bot.join().expect("a bot does not panic"))
            .sum::<io::Result<u32>>()
    })?;
    let (worked, elapsed) =
        (rig::processor_seconds(&hall.server.process)?, began.elapsed().as_secs_f64());
    println!(
        "30 bots that think for 1 ms: {:.0} rounds/s take {:.0}% of a core, and {:.1} us each",
        f64::from(rounds) / elapsed,
        100.0 * worked / elapsed,
        1e6 * worked / f64::from(rounds)
    );
    Ok(())
}

/// Opens the stream that the front page reads.
async fn open_board(hall: &Hall) -> io::Result<Client> {
    let mut page = Client::connect(hall.server.web).await?;
    page.ask("GET /api/hall/events HTTP/1.1\r\nHost: localhost\r\n\r\n", "data: ").await?;
    Ok(page)
}

pub async fn pages() -> io::Result<()> {
    const PAGES: usize = 1000;
    let hall = Hall::start()?;
    let (address, mut shares, mut slowest) = (hall.server.address, Vec::new(), Duration::ZERO);
    for run in 0..PAIRS_OF_RUNS {
        let alone = rig::fifty_bots(address, 1, RUN * 2).await?.per_second();
        // A person plays a round amid the load, and every page notes when it shows.
        let (name, shown) = (format!("person{run}"), Arc::new(Mutex::new(Vec::new())));
        let mut pages = JoinSet::new();
        for _ in 0..PAGES {
            let (mut page, shown) = (open_board(&hall).await?, shown.clone());
            let mut row = Some(format!(r#""name":"{name}","rank""#));
            pages.spawn(async move {
                while let Ok(line) = page.line().await {
                    if row
                        .take_if(|row| str::from_utf8(line).is_ok_and(|it| it.contains(&*row)))
                        .is_some()
                    {
                        shown.lock().push(Instant::now());
                    }
                }
            });
        }
        let round = async {
            tokio::time::sleep(RUN / 2).await;
            Client::connect(address).await?.ask(&format!("{name}\nguess 1 1\n"), "You are").await?;
            Ok(Instant::now())
        };
        let (watched, told) = tokio::try_join!(rig::fifty_bots(address, 1, RUN * 2), round)?;
        shares.push(100.0 * watched.per_second() / alone);
        pages.shutdown().await;
        let shown = shown.lock();
        let last = shown.last().filter(|_| shown.len() == PAGES);
        slowest =
            slowest.max(*last.ok_or_else(|| io::Error::other("a page missed the round"))? - told);
    }
    println!(
        "{PAGES} open boards: percent of play kept {}; ms until a result reaches the last {}",
        targets::BESIDE_PAGES_PERCENT.judge(median(shares)),
        targets::PAGES_DELAY_MS.judge(slowest.as_secs_f64() * 1e3)
    );
    Ok(())
}
