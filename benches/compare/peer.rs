//! A whole stored round against one `ZINCRBY` in Valkey or Redis, with one client for both.

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::process::{Command, Stdio};
use std::time::Duration;

use dicehall::internals::cli::load::{Child, Client, Duels, Load, Measured};
use dicehall::internals::engine::GameId;
use tempfile::TempDir;

use crate::rig::{self, Hall, RUN, RUNS, median};
use crate::targets;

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

async fn scorers(address: SocketAddr, count: usize, pipeline: usize) -> io::Result<Side> {
    let mut clients = Vec::new();
    for number in 0..count {
        let member = format!("p{number}");
        let words =
            ["ZINCRBY", "board", "1", &member].map(|word| format!("${}\r\n{word}\r\n", word.len()));
        clients.push((Client::connect(address).await?, format!("*4\r\n{}", words.concat())));
    }
    // The reply is a length, then the new score.
    let ends_reply = |line: &[u8]| line.first().is_some_and(u8::is_ascii_digit);
    Ok(Side::Requests(Load { pipeline, duration: RUN / SLICES, ends_reply }, clients))
}

enum Side {
    Requests(Load, Vec<(Client, String)>),
    Moves(Duels),
}

/// Each side's replies a second and its median wait in microseconds. They take turns, a slice at a time.
async fn take_turns<const N: usize>(mut sides: [Side; N]) -> io::Result<[(f64, f64); N]> {
    let mut runs = [(); N].map(|()| Vec::<Measured>::new());
    for slice in 0..RUNS as u32 * SLICES {
        for (side, runs) in sides.iter_mut().zip(&mut runs) {
            let measured = match side {
                Side::Requests(load, clients) => load.run(clients).await?,
                Side::Moves(duels) => duels.run(RUN / SLICES).await?,
            };
            match runs.last_mut().filter(|_| slice % SLICES > 0) {
                Some(sum) => {
                    sum.replies += measured.replies;
                    sum.elapsed += measured.elapsed;
                    sum.waits += measured.waits;
                }
                None => runs.push(measured),
            }
        }
    }
    Ok(runs.map(|runs| {
        (
            median(runs.iter().map(Measured::per_second).collect()),
            median(runs.iter().map(|it| 1e3 * it.milliseconds(0.5)).collect()),
        )
    }))
}

pub async fn duels() -> io::Result<()> {
    let names: Vec<_> = (0..100).map(|number| format!("p{number}")).collect();
    for (game, in_pairs) in
        [false, true].into_iter().flat_map(|it| [(GameId::Pig, it), (GameId::Liar, it)])
    {
        let (hall, peer) = (Hall::start()?, Peer::start().await?);
        let ours = Side::Moves(Duels::connect(hall.server.address, game, &names, in_pairs).await?);
        let [(rate, _), (peer_rate, _)] =
            take_turns([ours, scorers(peer.server.address, names.len(), 1).await?]).await?;
        let (whom, target) = match in_pairs {
            true => ("in 50 pairs", targets::MOVES_IN_PAIRS),
            false => ("against the house", targets::MOVES_AGAINST_THE_HOUSE),
        };
        println!(
            "{game}, 100 connections {whom}: {rate:.0} moves/s against {} {peer_rate:.0}/s, ratio {}",
            peer.program,
            target.judge(rate / peer_rate)
        );
    }
    Ok(())
}

pub async fn compare() -> io::Result<()> {
    for (connections, pipeline, target) in
        targets::ROUNDS.into_iter().chain([(1, 1, targets::ROUND_TRIP)])
    {
        let (hall, peer) = (Hall::start()?, Peer::start().await?);
        let ours = rig::rounds(pipeline, RUN / SLICES);
        let pings = Load { ends_reply: |_| true, ..ours };
        let mut pingers = Vec::new();
        for _ in 0..connections {
            pingers.push((Client::bot(hall.server.address, "").await?, "ping\n".into()));
        }
        let [(ceiling, _), (rate, wait), (peer_rate, peer_wait)] = take_turns([
            Side::Requests(pings, pingers),
            Side::Requests(ours, rig::bots(hall.server.address, 0..connections).await?),
            scorers(peer.server.address, connections, pipeline).await?,
        ])
        .await?;
        let (measure, ratio) = if connections == 1 {
            ("times", wait / peer_wait)
        } else {
            ("rates", rate / peer_rate)
        };
        println!(
            "{connections} connections, {pipeline} ahead: {rate:.0}/s against {} {peer_rate:.0}/s, \
             median {wait:.0} us against {peer_wait:.0} us, ping alone {ceiling:.0}/s; ratio of {measure} {}",
            peer.program,
            target.judge(ratio)
        );
    }
    Ok(())
}
