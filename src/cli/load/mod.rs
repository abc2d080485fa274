//! A client that puts a server under load, for `dicehall bench` and the benchmarks.

mod child;
mod duels;

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use hdrhistogram::Histogram;
use parking_lot::Mutex;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::task::JoinSet;
use tokio::time::timeout;

pub use child::Child;
#[cfg(feature = "internals")]
pub use duels::Duelist;
pub use duels::Duels;

/// Longer than the server holds a result.
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Client {
    stream: BufReader<TcpStream>,
    line: Vec<u8>,
}

impl Client {
    pub async fn connect(address: SocketAddr) -> io::Result<Self> {
        let stream = TcpStream::connect(address).await?;
        stream.set_nodelay(true)?;
        Ok(Self { stream: BufReader::new(stream), line: Vec::new() })
    }

    /// Connects in the bot voice. An empty name is a guest.
    pub async fn bot(address: SocketAddr, name: &str) -> io::Result<Self> {
        let mut client = Self::connect(address).await?;
        client.ask(&format!("bot {name}\n"), "OK bot").await?;
        Ok(client)
    }

    pub async fn send(&mut self, requests: impl AsRef<[u8]>) -> io::Result<()> {
        self.stream.write_all(requests.as_ref()).await
    }

    /// The next line. A refusal or a goodbye is an error.
    pub async fn line(&mut self) -> io::Result<&[u8]> {
        self.line.clear();
        if self.stream.read_until(b'\n', &mut self.line).await? == 0 {
            return Err(io::Error::other("the server hung up"));
        }
        if self.line.starts_with(b"ERR ") || self.line.starts_with(b"BYE ") {
            let words = String::from_utf8_lossy(self.line.trim_ascii_end());
            return Err(io::Error::other(format!("the server said: {}", words.escape_debug())));
        }
        Ok(self.line.trim_ascii_end())
    }

    /// Sends `request`, and returns the lines up to the first that starts with `last`.
    pub async fn ask(&mut self, request: &str, last: &str) -> io::Result<Vec<String>> {
        self.send(request).await?;
        let mut lines: Vec<String> = Vec::new();
        while !lines.last().is_some_and(|line| line.starts_with(last)) {
            lines
                .push(String::from_utf8_lossy(timeout(PATIENCE, self.line()).await??).into_owned());
        }
        Ok(lines)
    }

    /// How many of a name's matches the server keeps.
    pub async fn matches_of(&mut self, name: &str) -> io::Result<u64> {
        Ok(self.ask(&format!("matches {name}\n"), "OK matches").await?.len() as u64 - 1)
    }

    /// The rounds that the server has on record for a bot.
    pub async fn rounds_of(&mut self, name: &str) -> io::Result<u64> {
        let lines = self.ask(&format!("stats {name}\n"), "OK stats").await?;
        let all = lines.iter().find(|line| line.starts_with("STAT all ") && line.contains(" bot "));
        Ok(all.and_then(|line| line.split(' ').nth(2)?.parse().ok()).unwrap_or(0))
    }
}

pub fn is_ranked_result(line: &[u8]) -> bool {
    line.starts_with(b"RESULT ") && line.ends_with(b" ranked")
}

/// Each client sends its request `pipeline` times, reads that many replies, and goes again.
#[derive(Clone, Copy)]
pub struct Load {
    pub pipeline: usize,
    pub duration: Duration,
    /// Picks out the last line of a reply.
    pub ends_reply: fn(&[u8]) -> bool,
}

pub struct Measured {
    pub replies: u64,
    pub elapsed: Duration,
    /// Nanoseconds from sending a batch to its last reply.
    pub waits: Histogram<u64>,
}

impl Measured {
    pub fn per_second(&self) -> f64 {
        self.replies as f64 / self.elapsed.as_secs_f64()
    }

    pub fn milliseconds(&self, quantile: f64) -> f64 {
        self.waits.value_at_quantile(quantile) as f64 / 1e6
    }
}

impl Load {
    /// The clients can be used again, unless it fails.
    pub async fn run(self, clients: &mut Vec<(Client, String)>) -> io::Result<Measured> {
        let measured = side_by_side(
            clients,
            self.duration,
            |(mut client, request), waits, until| async move {
                let (batch, mut sent) = (request.repeat(self.pipeline), Instant::now());
                loop {
                    client.send(&batch).await?;
                    for _ in 0..self.pipeline {
                        while !(self.ends_reply)(client.line().await?) {}
                    }
                    let now = Instant::now();
                    waits.record(now - std::mem::replace(&mut sent, now));
                    if now >= until {
                        return Ok((client, request));
                    }
                }
            },
        )
        .await?;
        Ok(Measured { replies: measured.replies * self.pipeline as u64, ..measured })
    }
}

#[derive(Clone)]
struct Waits(Arc<Mutex<Histogram<u64>>>);

impl Waits {
    fn record(&self, wait: Duration) {
        self.0.lock().saturating_record(wait.as_nanos() as u64);
    }
}

/// Gives each of `all` to a task, with the time at which to hand it back.
async fn side_by_side<T: Send + 'static, F>(
    all: &mut Vec<T>,
    duration: Duration,
    work: impl Fn(T, Waits, Instant) -> F,
) -> io::Result<Measured>
where
    F: Future<Output = io::Result<T>> + Send + 'static,
{
    let waits = Histogram::new_with_max(PATIENCE.as_nanos() as u64, 3).map_err(io::Error::other)?;
    let (waits, began) = (Waits(Arc::new(Mutex::new(waits))), Instant::now());
    let tasks: JoinSet<_> =
        all.drain(..).map(|it| work(it, waits.clone(), began + duration)).collect();
    *all = timeout(duration + PATIENCE, tasks.join_all())
        .await?
        .into_iter()
        .collect::<io::Result<_>>()?;
    let waits = waits.0.lock().clone();
    Ok(Measured { replies: waits.len(), elapsed: began.elapsed(), waits })
}
