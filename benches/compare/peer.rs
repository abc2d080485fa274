//! A whole stored round against one `ZINCRBY` in Valkey or Redis, with one client for both.

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::process::{Command, Stdio};
use std::time::Duration;

use dicehall::internals::load::{Child, Client, Load};
use tempfile::TempDir;

use crate::rig::{self, Hall, RUN, RUNS, median};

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

pub async fn compare() -> io::Result<()> {
    for (connections, pipeline) in [(50, 1), (1000, 1), (50, 32), (1, 1)] {
        let (hall, peer) = (Hall::start()?, Peer::start().await?);
        let ours = rig::rounds(pipeline, RUN);
        // The reply is a length, then the new score.
        let theirs =
            Load { ends_reply: |line| line.first().is_some_and(u8::is_ascii_digit), ..ours };
        let pings = Load { ends_reply: |_| true, ..ours };
        let mut runs = Vec::new();
        for _ in 0..RUNS {
            let mut pingers = rig::bots(hall.server.address, 0..connections).await?;
            pingers.iter_mut().for_each(|(_, request)| *request = "ping\n".into());
            runs.push([
                pings.run(pingers).await?,
                ours.run(rig::bots(hall.server.address, 0..connections).await?).await?,
                theirs.run(scorers(peer.server.address, connections).await?).await?,
            ]);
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
