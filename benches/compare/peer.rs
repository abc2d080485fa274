//! A whole stored round against one `ZINCRBY` in Valkey or Redis, with one client for both.

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::process::{Command, Stdio};
use std::time::Duration;

use dicehall::internals::load::{Child, Client, Load, Measured};
use tempfile::TempDir;

use crate::rig::{self, Hall, RUN, RUNS, median};

/// A shared machine's speed changes from one second to the next, so the sides alternate faster.
const SLICES: u32 = 10;

pub struct Peer {
    pub server: Child,
    program: &'static str,
    _folder: TempDir,
}

impl Peer {
    pub async fn start() -> io::Result<Self> {
        let (folder, address) = (rig::folder()?, TcpListener::bind("127.0.0.1:0")?.local_addr()?);
        let spawn = |program| {
            let mut command = Command::new(program);
            command.args([
                "--bind",
                "127.0.0.1",
                "--port",
                &address.port().to_string(),
                "--save",
                "",
            ]);
            command.args([
                "--appendonly",
                "yes",
                "--appendfsync",
                "everysec",
                "--maxclients",
                "11000",
            ]);
            Some((program, command.current_dir(&folder).stdout(Stdio::null()).spawn().ok()?))
        };
        let (program, process) = ["valkey-server", "redis-server"]
            .into_iter()
            .find_map(spawn)
            .ok_or_else(|| io::Error::other("put valkey-server or redis-server on the PATH"))?;
        let peer =
            Self { server: Child { process, address, web: address }, program, _folder: folder };
        for _ in 0..100 {
            tokio::time::sleep(Duration::from_millis(50)).await;
            if Client::connect(address).await.is_ok() {
                return Ok(peer);
            }
        }
        Err(io::Error::other(format!("{program} did not start")))
    }
}

async fn scorers(address: SocketAddr, count: usize) -> io::Result<Vec<(Client, String)>> {
    let mut clients = Vec::new();
    for number in 0..count {
        let member = format!("p{number}");
        let words =
            ["ZINCRBY", "board", "1", &member].map(|word| format!("${}\r\n{word}\r\n", word.len()));
        clients.push((Client::connect(address).await?, format!("*4\r\n{}", words.concat())));
    }
    Ok(clients)
}

/// One run of each side, a slice at a time.
async fn take_turns(sides: &mut [(Load, Vec<(Client, String)>)]) -> io::Result<Vec<Measured>> {
    let mut sums: Vec<Measured> = Vec::new();
    for _ in 0..SLICES {
        for (side, (load, clients)) in sides.iter_mut().enumerate() {
            let slice = load.run(clients).await?;
            match sums.get_mut(side) {
                Some(sum) => {
                    sum.replies += slice.replies;
                    sum.elapsed += slice.elapsed;
                    sum.waits += slice.waits;
                }
                None => sums.push(slice),
            }
        }
    }
    Ok(sums)
}

pub async fn compare() -> io::Result<()> {
    for (connections, pipeline) in [(50, 1), (1000, 1), (50, 32), (1, 1)] {
        let (hall, peer) = (Hall::start()?, Peer::start().await?);
        let ours = rig::rounds(pipeline, RUN / SLICES);
        // The reply is a length, then the new score.
        let theirs =
            Load { ends_reply: |line| line.first().is_some_and(u8::is_ascii_digit), ..ours };
        let pings = Load { ends_reply: |_| true, ..ours };
        let mut pingers = Vec::new();
        for _ in 0..connections {
            pingers.push((Client::bot(hall.server.address, "").await?, "ping\n".into()));
        }
        let mut sides = [
            (pings, pingers),
            (ours, rig::bots(hall.server.address, 0..connections).await?),
            (theirs, scorers(peer.server.address, connections).await?),
        ];
        let mut runs = Vec::new();
        for _ in 0..RUNS {
            runs.push(take_turns(&mut sides).await?);
        }
        let [(ceiling, _), (rate, wait), (peer_rate, peer_wait)] = [0, 1, 2].map(|side| {
            let rates = runs.iter().map(|run| run[side].per_second()).collect();
            (
                median(rates),
                median(runs.iter().map(|run| 1e3 * run[side].milliseconds(0.5)).collect()),
            )
        });
        println!(
            "{connections} connections, {pipeline} ahead: {rate:.0}/s against {} {peer_rate:.0}/s, {:.2}x; \
             median {wait:.0} us against {peer_wait:.0} us, {:.2}x; ping alone {ceiling:.0}/s",
            peer.program,
            rate / peer_rate,
            wait / peer_wait
        );
    }
    Ok(())
}
