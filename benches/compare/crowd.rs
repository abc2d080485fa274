//! What a table of a thousand, or a flood of matches, costs a person who plays elsewhere.

use std::io::{self, BufRead, BufReader, Write};
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use dicehall::internals::cli::load::Client;
use futures::{SinkExt, StreamExt};
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::task::JoinSet;
use tokio::time::sleep;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;

use crate::rig::{Hall, RUN};
use crate::targets::{self, Target};

const SEATS: usize = 1000;
const MEASURED: Duration = RUN.saturating_mul(4);
const SENT_AHEAD: usize = 300;
/// The time between two rounds of the person.
const PACE: Duration = Duration::from_millis(5);

/// Rounds are due at a fixed pace and timed from then, so that a stall counts for its whole length.
pub fn person(
    address: SocketAddr,
    pace: Duration,
    target: Target,
    goes_on: impl Fn(Duration) -> bool,
) -> io::Result<String> {
    let mut stream = BufReader::new(std::net::TcpStream::connect(address)?);
    let mut ask = |request: &str, last: &str| {
        stream.get_mut().write_all(request.as_bytes())?;
        let mut lines = (&mut stream).lines();
        let found = lines.find(|line| line.as_ref().map_or(true, |it| it.starts_with(last)));
        found.unwrap_or_else(|| Err(io::Error::other("the server hung up")))
    };
    ask("Ada\n", "Type a game")?;
    let (began, mut waits) = (Instant::now(), Vec::new());
    for due in (0..).map(|round| began + pace * round).take_while(|_| goes_on(began.elapsed())) {
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
        ask("play guess 10 3\n", "Type again")?;
        waits.push(due.elapsed());
    }
    waits.sort();
    let (p99, longest) = (waits[waits.len() * 99 / 100], waits[waits.len() - 1]);
    let p99 = target.judge(p99.as_secs_f64() * 1e3);
    Ok(format!("a person's round: p99 in ms {p99}, longest {longest:.1?}"))
}

/// The person has a thread, so that the load's own work is not counted as the server's.
async fn person_beside(
    hall: &Hall,
    load: impl Future<Output = io::Result<()>>,
) -> io::Result<String> {
    let address = hall.server.address;
    tokio::select! {
        waits = tokio::task::spawn_blocking(move || person(address, PACE, targets::PERSONS_WAIT_MS, |time| time < MEASURED)) => waits?,
        ended = load => Err(ended.err().unwrap_or_else(|| io::Error::other("the load ended early"))),
    }
}

async fn first_to_end(tasks: &mut JoinSet<io::Result<()>>) -> io::Result<()> {
    tasks.join_next().await.unwrap_or(Ok(Ok(())))?
}

async fn host(hall: &Hall) -> io::Result<(Client, String)> {
    let mut host = Client::bot(hall.server.address, "").await?;
    let code = host.ask("host between 10000 30\n", "OK").await?[0].replace("OK host ", "");
    Ok((host, code))
}

fn get(path: &str) -> String {
    format!("GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n")
}

/// Sends `request` ahead without end, and reads all that comes.
async fn flood(address: SocketAddr, first: &str, request: &str) -> io::Result<()> {
    let (mut replies, mut requests) = TcpStream::connect(address).await?.into_split();
    let send = async {
        requests.write_all(first.as_bytes()).await?;
        let batch = request.repeat(SENT_AHEAD);
        loop {
            requests.write_all(batch.as_bytes()).await?;
        }
    };
    let mut sink = tokio::io::sink();
    tokio::select! {
        sent = send => sent,
        read = tokio::io::copy(&mut replies, &mut sink) => read.map(drop),
    }
}

/// A play page's socket.
struct Page(WebSocketStream<TcpStream>);

impl Page {
    async fn join(hall: &Hall, code: &str, number: usize) -> io::Result<Self> {
        let (web, stream) = (hall.server.web, TcpStream::connect(hall.server.web).await?);
        let socket = tokio_tungstenite::client_async(format!("ws://{web}/ws?kind=page"), stream);
        let mut page = Self(socket.await.map_err(io::Error::other)?.0);
        page.send("-").await?;
        page.send(&format!("name p{number}\njoin {code}")).await?;
        page.until("joined").await?;
        Ok(page)
    }

    async fn send(&mut self, request: &str) -> io::Result<()> {
        self.0.send(Message::text(request)).await.map_err(io::Error::other)
    }

    /// Waits for a message with these words in it, and answers beats meanwhile.
    async fn until(&mut self, words: &str) -> io::Result<()> {
        while let Some(message) = self.0.next().await {
            let text = message.and_then(Message::into_text).map_err(io::Error::other)?;
            match text.as_str() {
                "{}" => self.send("").await?,
                _ if text.contains("refused") => return Err(io::Error::other(text.to_string())),
                _ if text.contains(words) => return Ok(()),
                _ => {}
            }
        }
        Err(io::Error::other("the server hung up"))
    }

    /// Each seat answers at a pace of its own, so that the table keeps changing.
    async fn play(mut self, number: usize) -> io::Result<()> {
        let thought = Duration::from_millis(500 + number as u64 * 7 % 1500);
        self.until("prompt").await?;
        loop {
            sleep(thought).await;
            self.send("n").await?;
            self.until("verdict").await?;
            self.send("rank").await?;
        }
    }
}

/// A table in play, for as long as the tasks live.
async fn seated_pages(hall: &Hall, seats: usize) -> io::Result<(String, JoinSet<io::Result<()>>)> {
    let ((mut host, code), mut pages) = (host(hall).await?, JoinSet::new());
    for number in 0..seats {
        pages.spawn(Page::join(hall, &code, number).await?.play(number));
    }
    host.ask("start\n", "OK").await?;
    Ok((code, pages))
}

/// Reads a stream of events, and counts its bytes.
async fn follow(web: SocketAddr, path: String, bytes: Arc<AtomicUsize>) -> io::Result<()> {
    let mut events = Client::connect(web).await?;
    events.ask(&get(&path), "HTTP/1.1 200").await?;
    loop {
        bytes.fetch_add(events.line().await?.len(), Relaxed);
    }
}

/// One client that sends its requests ahead.
pub async fn greedy() -> io::Result<()> {
    let hall = Hall::start()?;
    let (code, mut pages) = seated_pages(&hall, SEATS).await?;
    let (game, web) = (hall.server.address, hall.server.web);
    let waits = person_beside(&hall, first_to_end(&mut pages)).await?;
    println!("{SEATS} seats, and nothing sent ahead; {waits}");
    for (address, first, request) in [
        (web, "", get(&format!("/api/tables/{code}"))),
        (web, "", get("/api/board?rows=100")),
        (web, "", get("/api/odds/twentyone")),
        (game, "bot\n", format!("top {code} skill\n")),
    ] {
        let load = async {
            tokio::select! {
                ended = flood(address, first, &request) => ended,
                ended = first_to_end(&mut pages) => ended,
            }
        };
        let (waits, request) = (person_beside(&hall, load).await?, request.lines().next());
        println!("{SEATS} seats, and {} sent ahead; {waits}", request.unwrap_or_default());
    }
    Ok(())
}

/// Named bots that leave each practice match at once, which keeps as many matches as can be.
pub async fn matches() -> io::Result<()> {
    for count in [50, 200] {
        let (hall, mut bots) = (Hall::start()?, JoinSet::new());
        let address = hall.server.address;
        for login in (0..count).map(|number| format!("bot p{number}\n")) {
            bots.spawn(async move { flood(address, &login, "practice liar\nleave\n").await });
        }
        let waits = person_beside(&hall, first_to_end(&mut bots)).await?;
        println!("{count} named bots that send practice matches ahead; {waits}");
    }
    Ok(())
}

/// Seated browsers, which all open their streams as the measuring starts.
pub async fn browsers() -> io::Result<()> {
    for seats in [SEATS / 10, SEATS] {
        let (hall, bytes) = (Hall::start()?, Arc::new(AtomicUsize::new(0)));
        let (code, mut pages) = seated_pages(&hall, seats).await?;
        for number in 0..seats {
            let path = format!("/api/tables/{code}/summary/events?name=p{number}");
            pages.spawn(follow(hall.server.web, path, bytes.clone()));
        }
        let waits = person_beside(&hall, first_to_end(&mut pages)).await?;
        let each = bytes.load(Relaxed) as f64 / seats as f64 / MEASURED.as_secs_f64();
        println!("{seats} seated browsers, at {each:.0} bytes a second each; {waits}");
    }
    Ok(())
}
