//! `dicehall bench`: how many rounds a second a server plays and stores.

use std::io::{self, Write};
use std::net::{SocketAddr, ToSocketAddrs};
use std::time::Duration;

use clap::Args;

use super::Failure;
use crate::cli::load::{self, Child, Client, Duels, Load, Measured};
use crate::engine::GameId;
use crate::limits::KEPT_MATCHES;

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
    /// In a duel, they play each other and not the house
    #[arg(long, env = "DICEHALL_PAIRS")]
    pairs: bool,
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
    (game.is_duel() || game.info().script.is_some()).then_some(game).ok_or(refusal)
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

struct Figures {
    /// Of rounds, or in a duel of moves.
    measured: Measured,
    /// In a duel, each name's apart, since a name keeps only its newest.
    results: Vec<u64>,
    stored: u64,
}

pub fn run(flags: Flags) -> Result<(), Failure> {
    match (flags.game.is_duel(), flags.pairs) {
        (true, _) if flags.pipeline > 1 => {
            return Err("a duel cannot be sent ahead; leave out --pipeline".into());
        }
        (true, true) if flags.connections % 2 == 1 => {
            return Err("--pairs needs an even number of --connections".into());
        }
        (false, true) => {
            let duels = GameId::ALL.into_iter().filter(|game| game.is_duel());
            let flags: Vec<_> = duels.map(|game| format!("--game {game}")).collect();
            return Err(format!("--pairs needs {}", flags.join(" or ")).into());
        }
        _ => {}
    }
    let _ = rlimit::increase_nofile_limit(u64::MAX);
    let figures = super::block_on(async {
        tokio::select! {
            biased;
            _ = tokio::signal::ctrl_c() => Err("interrupted".into()),
            figures = measure(&flags) => Ok(figures.map_err(|error| format!("the benchmark failed: {error}"))?),
        }
    })?;
    report(&flags, &figures)?;
    let most = if flags.game.is_duel() { KEPT_MATCHES as u64 } else { u64::MAX };
    let (due, stored) =
        (figures.results.iter().map(|it| most.min(*it)).sum::<u64>(), figures.stored);
    if stored != due {
        return Err(format!("{due} results should be stored, but {stored} are").into());
    }
    Ok(())
}

async fn measure(flags: &Flags) -> io::Result<Figures> {
    let run: u32 = rand::random();
    let names: Vec<_> = (0..flags.connections).map(|bot| format!("bench-{run:x}-{bot}")).collect();
    if let Some(address) = flags.addr {
        let (measured, results) = play(flags, address, &names).await?;
        return Ok(Figures { measured, results, stored: stored(flags, address, &names).await? });
    }
    let folder = tempfile::tempdir()?;
    let serve = || Child::serve(&std::env::current_exe()?, folder.path().join("bench.db"), &[]);
    let server = serve()?;
    let (measured, results) = play(flags, server.address, &names).await?;
    // After a kill, whatever a new server finds was truly stored.
    drop(server);
    Ok(Figures { measured, results, stored: stored(flags, serve()?.address, &names).await? })
}

async fn play(
    flags: &Flags,
    address: SocketAddr,
    names: &[String],
) -> io::Result<(Measured, Vec<u64>)> {
    let (pipeline, duration) = (flags.pipeline.into(), flags.seconds);
    let Some(script) = flags.game.info().script else {
        let mut duels = Duels::connect(address, flags.game, names, flags.pairs).await?;
        let measured = with_progress(duration, duels.run(duration)).await?;
        return Ok((measured, duels.0.iter().flatten().map(|it| it.matches).collect()));
    };
    let mut clients = Vec::new();
    for name in names {
        clients.push((Client::bot(address, name).await?, script.to_owned()));
    }
    let load = Load { pipeline, duration, ends_reply: load::is_ranked_result };
    let measured = with_progress(duration, load.run(&mut clients)).await?;
    let results = vec![measured.replies];
    Ok((measured, results))
}

async fn with_progress<T>(duration: Duration, work: impl Future<Output = T>) -> T {
    let bar = super::progress("Playing", duration.as_millis() as u64);
    let show_progress = async {
        loop {
            tokio::time::sleep(Duration::from_millis(100)).await;
            bar.set_position(bar.elapsed().as_millis() as u64);
        }
    };
    tokio::select! { value = work => value, never = show_progress => never }
}

async fn stored(flags: &Flags, address: SocketAddr, names: &[String]) -> io::Result<u64> {
    let (mut reader, mut rounds) = (Client::bot(address, "").await?, 0);
    for name in names {
        rounds += if flags.game.is_duel() {
            reader.matches_of(name).await?
        } else {
            reader.rounds_of(name).await?
        };
    }
    Ok(rounds)
}

fn report(flags: &Flags, Figures { measured, results, stored }: &Figures) -> io::Result<()> {
    let Flags { connections, pipeline, game, .. } = flags;
    let (rate, rounds, seconds) = (
        measured.per_second().round(),
        results.iter().sum::<u64>(),
        measured.elapsed.as_secs_f64(),
    );
    let [p50, p99, p999] = [0.5, 0.99, 0.999].map(|quantile| measured.milliseconds(quantile));
    let out = &mut io::stdout();
    if flags.json {
        let figures = serde_json::json!({
            "game": game.word(), "connections": connections, "pipeline": pipeline,
            "seconds": seconds, "rounds": rounds, "stored": stored,
            "rounds_per_second": (rounds as f64 / seconds).round(),
            "moves_per_second": game.is_duel().then_some(rate),
            "p50_ms": p50, "p99_ms": p99, "p999_ms": p999,
        });
        return writeln!(out, "{figures}");
    }
    let (unit, how, kept) = match game.is_duel() {
        true => (
            "moves",
            if flags.pairs { "in pairs" } else { "against the house" }.to_owned(),
            "matches kept",
        ),
        false => ("rounds", format!("pipeline {pipeline}"), "rounds stored"),
    };
    writeln!(out, "{rate} {unit} a second ({game}, {connections} connections, {how})")?;
    writeln!(out, "p50 {p50:.3} ms, p99 {p99:.3} ms, p99.9 {p999:.3} ms")?;
    writeln!(out, "{rounds} results received, {stored} {kept}")
}
