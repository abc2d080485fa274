//! `dicehall bench`: how many rounds a second a server plays and stores.

use std::io::{self, Write};
use std::net::{SocketAddr, ToSocketAddrs};
use std::time::Duration;

use clap::Args;

use super::Failure;
use crate::game::GameId;
use crate::load::{self, Child, Client, Load, Measured};

#[derive(Args)]
pub struct Flags {
    /// Bots that play at once
    #[arg(long, env = "DICEHALL_CONNECTIONS", value_name = "N", default_value_t = 50)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    connections: u16,
    /// Rounds that each sends ahead
    #[arg(long, env = "DICEHALL_PIPELINE", value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=2048))]
    pipeline: u16,
    /// The game that they play
    #[arg(long, env = "DICEHALL_GAME", default_value = "guess", value_parser = scripted_game)]
    game: GameId,
    /// How long they play
    #[arg(long, env = "DICEHALL_SECONDS", default_value = "5", value_parser = seconds)]
    seconds: Duration,
    /// Load this server instead of a temporary one; the bots will show on its boards
    #[arg(long, env = "DICEHALL_ADDR", value_name = "HOST:PORT", value_parser = address)]
    addr: Option<SocketAddr>,
    /// Print the figures as JSON
    #[arg(long, env = "DICEHALL_JSON", value_parser = clap::builder::BoolishValueParser::new())]
    json: bool,
}

fn scripted_game(word: &str) -> Result<GameId, String> {
    let game = super::odds::game(word)?;
    let refusal = format!("a round of {game} cannot be sent ahead; choose another, such as guess");
    game.info().script.map(|_| game).ok_or(refusal)
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.01..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("give a number from 0.01 to 86400")
}

fn address(text: &str) -> io::Result<SocketAddr> {
    // `localhost` is often IPv6 first, and a server listens on IPv4 by default.
    let address = text.to_socket_addrs()?.min_by_key(SocketAddr::is_ipv6);
    address.ok_or_else(|| io::Error::other("it has no address"))
}

pub fn run(flags: Flags) -> Result<(), Failure> {
    let _ = rlimit::increase_nofile_limit(u64::MAX);
    let (measured, stored) = super::block_on(async {
        tokio::select! {
            biased;
            _ = tokio::signal::ctrl_c() => Err("interrupted".into()),
            figures = measure(&flags) => Ok(figures.map_err(|error| format!("the benchmark failed: {error}"))?),
        }
    })?;
    report(&flags, &measured, stored)?;
    if stored != measured.replies {
        return Err(format!(
            "{} results were received, but {stored} rounds are stored",
            measured.replies
        )
        .into());
    }
    Ok(())
}

/// The figures, and how many rounds the server then has on record.
async fn measure(flags: &Flags) -> io::Result<(Measured, u64)> {
    let run: u32 = rand::random();
    let names: Vec<_> = (0..flags.connections).map(|bot| format!("bench-{run:x}-{bot}")).collect();
    if let Some(address) = flags.addr {
        return Ok((play(flags, address, &names).await?, stored(address, &names).await?));
    }
    let folder = tempfile::tempdir()?;
    let serve = || Child::serve(&std::env::current_exe()?, folder.path().join("bench.db"));
    let server = serve()?;
    let measured = play(flags, server.address, &names).await?;
    // After a kill, whatever a new server finds was truly stored.
    drop(server);
    Ok((measured, stored(serve()?.address, &names).await?))
}

async fn play(flags: &Flags, address: SocketAddr, names: &[String]) -> io::Result<Measured> {
    let (mut clients, script) = (Vec::new(), flags.game.info().script.unwrap_or_default());
    for name in names {
        clients.push((Client::bot(address, name).await?, script.to_owned()));
    }
    let (pipeline, duration) = (flags.pipeline.into(), flags.seconds);
    let bar = super::progress("Playing", duration.as_millis() as u64);
    let show_progress = async {
        loop {
            tokio::time::sleep(Duration::from_millis(100)).await;
            bar.set_position(bar.elapsed().as_millis() as u64);
        }
    };
    tokio::select! {
        measured = Load { pipeline, duration, ends_reply: load::is_ranked_result }.run(&mut clients) => measured,
        never = show_progress => never,
    }
}

async fn stored(address: SocketAddr, names: &[String]) -> io::Result<u64> {
    let (mut reader, mut rounds) = (Client::bot(address, "").await?, 0);
    for name in names {
        rounds += reader.rounds_of(name).await?;
    }
    Ok(rounds)
}

fn report(flags: &Flags, measured: &Measured, stored: u64) -> io::Result<()> {
    let Flags { connections, pipeline, game, .. } = flags;
    let (rate, rounds) = (measured.per_second().round(), measured.replies);
    let [p50, p99, p999] = [0.5, 0.99, 0.999].map(|quantile| measured.milliseconds(quantile));
    let out = &mut io::stdout();
    if flags.json {
        let figures = serde_json::json!({
            "game": game.word(), "connections": connections, "pipeline": pipeline,
            "seconds": measured.elapsed.as_secs_f64(), "rounds": rounds, "stored": stored,
            "rounds_per_second": rate, "p50_ms": p50, "p99_ms": p99, "p999_ms": p999,
        });
        return writeln!(out, "{figures}");
    }
    writeln!(
        out,
        "{rate} rounds a second ({game}, {connections} connections, pipeline {pipeline})"
    )?;
    writeln!(out, "p50 {p50:.3} ms, p99 {p99:.3} ms, p99.9 {p999:.3} ms")?;
    writeln!(out, "{rounds} results received, {stored} rounds stored")
}
