//! What the parts share: a fresh server, bots, and medians.

use std::io;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use dicehall::internals::cli::load::{self, Child, Client, Load, Measured};
use tempfile::TempDir;

pub const RUNS: usize = 5;
/// For a ratio of runs that take seconds each, over which a shared machine's speed changes.
pub const PAIRS_OF_RUNS: usize = 15;
pub const RUN: Duration = Duration::from_secs(2);

/// On the disk that holds the build, where `/tmp` might be memory.
pub fn folder() -> io::Result<TempDir> {
    tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))
}

/// Starts this build's server, or else the program that the variable `BINARY` names.
pub fn serve(db: impl AsRef<std::ffi::OsStr>) -> io::Result<Child> {
    serve_with(db, &[])
}

pub fn serve_with(db: impl AsRef<std::ffi::OsStr>, flags: &[String]) -> io::Result<Child> {
    let program = std::env::var_os("BINARY").unwrap_or(env!("CARGO_BIN_EXE_dicehall").into());
    Child::serve(Path::new(&program), db, flags)
}

/// A server on a new SQLite file.
pub struct Hall {
    pub server: Child,
    pub db: PathBuf,
    pub folder: TempDir,
}

impl Hall {
    pub fn start() -> io::Result<Self> {
        let folder = folder()?;
        let db = folder.path().join("hall.db");
        Ok(Self { server: serve(&db)?, db, folder })
    }
}

/// Bots that each send one ranked `play guess 10 3`.
pub async fn bots(
    address: SocketAddr,
    numbers: std::ops::Range<usize>,
) -> io::Result<Vec<(Client, String)>> {
    let mut bots = Vec::new();
    for number in numbers {
        bots.push((Client::bot(address, &format!("p{number}")).await?, "play guess 10 3\n".into()));
    }
    Ok(bots)
}

pub fn rounds(pipeline: usize, duration: Duration) -> Load {
    Load { pipeline, duration, ends_reply: load::is_ranked_result }
}

pub async fn fifty_bots(
    address: SocketAddr,
    pipeline: usize,
    duration: Duration,
) -> io::Result<Measured> {
    rounds(pipeline, duration).run(&mut bots(address, 0..50).await?).await
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// A line of `/proc/PID/status`, such as `VmRSS`, in KiB.
pub fn memory(process: &std::process::Child, line: &str) -> io::Result<f64> {
    let status = std::fs::read_to_string(format!("/proc/{}/status", process.id()))?;
    let kib =
        status.lines().find(|it| it.starts_with(line)).and_then(|it| it.split_whitespace().nth(1));
    kib.and_then(|kib| kib.parse().ok()).ok_or_else(|| io::Error::other(format!("no {line}")))
}

/// The time that all of a process's threads have had on a processor, the kernel's share included.
pub fn processor_seconds(process: &std::process::Child) -> io::Result<f64> {
    const TICKS_A_SECOND: f64 = 100.0;
    let stat = std::fs::read_to_string(format!("/proc/{}/stat", process.id()))?;
    let user_and_system = stat.split(' ').skip(13).take(2).flat_map(str::parse::<f64>);
    Ok(user_and_system.sum::<f64>() / TICKS_A_SECOND)
}
