use std::net::SocketAddr;
use std::time::Duration;

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;

/// Only so that a hang fails instead of lasting for ever.
const HUNG: Duration = Duration::from_secs(30);

pub struct Client(pub BufReader<TcpStream>);

impl Client {
    pub async fn connect(address: SocketAddr) -> Self {
        let stream = TcpStream::connect(address).await.unwrap();
        stream.set_nodelay(true).unwrap();
        Self(BufReader::new(stream))
    }

    pub async fn person(address: SocketAddr) -> Self {
        let mut client = Self::connect(address).await;
        client.until("What is your name?").await;
        client
    }

    pub async fn bot(address: SocketAddr, login: &str) -> Self {
        let mut client = Self::connect(address).await;
        let reply = client.last(&format!("bot {login}")).await;
        assert!(reply.starts_with("OK bot 1 "), "{reply}");
        client
    }

    pub async fn send(&mut self, request: &str) {
        self.0.write_all(format!("{request}\n").as_bytes()).await.unwrap();
    }

    /// The next whole line, or `None` once the connection is gone.
    pub async fn try_line(&mut self) -> Option<String> {
        let mut line = String::new();
        tokio::time::timeout(HUNG, self.0.read_line(&mut line)).await.expect("hung").ok()?;
        let line = line.strip_suffix('\n')?;
        Some(line.strip_suffix('\r').unwrap_or(line).to_owned())
    }

    pub async fn line(&mut self) -> String {
        self.try_line().await.expect("closed")
    }

    /// The lines up to and with the first that starts so.
    pub async fn until(&mut self, start: &str) -> Vec<String> {
        self.read_until(|line| line.starts_with(start)).await
    }

    /// The lines up to and with the next final line.
    pub async fn reply(&mut self) -> Vec<String> {
        let finals = ["OK ", "ASK ", "RESULT ", "ERR ", "BYE "];
        self.read_until(|line| finals.iter().any(|it| line.starts_with(it))).await
    }

    pub async fn ask(&mut self, request: &str) -> Vec<String> {
        self.send(request).await;
        self.reply().await
    }

    pub async fn last(&mut self, request: &str) -> String {
        self.ask(request).await.pop().unwrap()
    }

    pub async fn refused(&mut self, request: &str, code: &str) {
        let reply = self.last(request).await;
        assert!(reply.starts_with(&format!("ERR {code} ")), "{request}: {reply}");
    }

    /// Plays one round to its `RESULT`, answering no.
    pub async fn play(&mut self, game: &str) -> String {
        let mut line = self.last(&format!("play {game}")).await;
        while line.starts_with("ASK ") {
            line = self.last("n").await;
        }
        line
    }

    /// A name's rounds of one kind, in all games.
    pub async fn record(&mut self, name: &str, kind: &str) -> Tally {
        let lines = self.ask(&format!("stats {name}")).await;
        let line = lines.iter().find(|it| it.starts_with("STAT all ") && it.contains(kind));
        let Some(line) = line else { return Tally::default() };
        let field = |at| line.split(' ').nth(at).unwrap().parse().unwrap();
        Tally { rounds: field(2), wins: field(3), losses: field(4), chips: field(5) }
    }

    /// All that comes until the server closes.
    pub async fn rest(&mut self) -> Vec<String> {
        let mut lines = Vec::new();
        while let Some(line) = self.try_line().await {
            lines.push(line);
        }
        lines
    }

    /// Ends the input, and reads the rest.
    pub async fn finish(mut self) -> Vec<String> {
        self.0.shutdown().await.unwrap();
        self.rest().await
    }

    async fn read_until(&mut self, is_last: impl Fn(&str) -> bool) -> Vec<String> {
        let mut lines = Vec::new();
        while !lines.last().is_some_and(|line: &String| is_last(line)) {
            let line = self.try_line().await;
            lines.push(line.unwrap_or_else(|| panic!("closed after:\n{}", lines.join("\n"))));
        }
        lines
    }
}

/// Sends these writes, ends the input, and returns every byte that comes back.
pub async fn session(address: SocketAddr, writes: impl IntoIterator<Item = &[u8]>) -> Vec<u8> {
    let mut client = Client::connect(address).await;
    for write in writes {
        // A server that has said goodbye waits only briefly for a slow writer.
        if client.0.write_all(write).await.is_err() {
            break;
        }
        tokio::task::yield_now().await;
    }
    let _ = client.0.shutdown().await;
    let mut bytes = Vec::new();
    tokio::time::timeout(HUNG, client.0.read_to_end(&mut bytes)).await.expect("hung").unwrap();
    bytes
}

/// What a client was told, or what the server has on record.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub rounds: i64,
    pub wins: i64,
    pub losses: i64,
    pub chips: i64,
}

impl Tally {
    /// Counts the line if it is a ranked result.
    pub fn hear(&mut self, line: &str) {
        if let ["RESULT", _, verdict, chips, "ranked"] = line.split(' ').collect::<Vec<_>>()[..] {
            self.rounds += 1;
            self.wins += i64::from(verdict == "win");
            self.losses += i64::from(verdict == "lose");
            self.chips += chips.parse::<i64>().unwrap();
        }
    }
}
