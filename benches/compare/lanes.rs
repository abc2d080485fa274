//! Practice in lanes, by the starters as an author runs them: from the start of the process to its report.

use std::io;
use std::net::SocketAddr;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use crate::rig::{self, Hall, RUNS, median};
use crate::{crowd, relay, shared, targets};

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples");
const PEER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/compare/openspiel_match.py");
const PYTHON: &str = "python3 $EXAMPLES/bot.py";
const C: &str = "./c";
const EXAM: &str = "6000 --game liar --exam";
const USUAL: &str = "4000 --game liar --house shark";
/// A round on PostgreSQL takes several milliseconds, so a quicker person would queue behind themselves.
const PERSONS_PACE: Duration = Duration::from_millis(20);

/// Runs a line of the shell in this folder.
fn shell(folder: &Path, line: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("exec {line}")]).current_dir(folder).env("EXAMPLES", EXAMPLES);
    shell.env("PYTHONDONTWRITEBYTECODE", "1").stdout(Stdio::piped()).stderr(Stdio::inherit());
    shell
}

fn printed(child: std::process::Child) -> io::Result<String> {
    let output = child.wait_with_output()?;
    assert!(output.status.success(), "{output:?}");
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// The starters that need it are built here.
struct Starters(tempfile::TempDir);

impl Starters {
    fn build() -> io::Result<Self> {
        let folder = rig::folder()?;
        for line in [
            "cc -O2 $EXAMPLES/bot.c -o c",
            "rustc -O $EXAMPLES/bot.rs -o rust",
            "javac -d . $EXAMPLES/Bot.java",
        ] {
            printed(shell(folder.path(), line).spawn()?)?;
        }
        Ok(Self(folder))
    }

    /// Starts so many at once under new names, and gives the seconds until each has its report.
    /// The `words` start with the number of matches, all of which the report must count.
    fn time(
        &self,
        count: usize,
        program: &str,
        server: SocketAddr,
        words: &str,
    ) -> io::Result<Vec<f64>> {
        let (began, is_exam) = (Instant::now(), words.contains("--exam"));
        let secret = if is_exam { " hunter2" } else { "" };
        let run = || {
            let (port, name) = (server.port(), rand::random::<u64>());
            let line = format!("{program} 127.0.0.1 {port} 'p{name:x}{secret}' {words}");
            let said = printed(shell(self.0.path(), &line).spawn()?)?.replace(',', "");
            let matches = words.split(' ').next().unwrap_or_default();
            let counted =
                format!(" of {matches} {}", if is_exam { "matches" } else { "against @" });
            assert!(said.contains(&counted), "{said}");
            Ok(began.elapsed().as_secs_f64())
        };
        std::thread::scope(|scope| {
            let threads: Vec<_> = (0..count).map(|_| scope.spawn(run)).collect();
            threads.into_iter().map(|it| it.join().expect("every match is counted")).collect()
        })
    }

    fn median(&self, program: &str, server: SocketAddr, words: &str) -> io::Result<f64> {
        let runs = (0..RUNS).map(|_| Ok(self.time(1, program, server, words)?[0]));
        runs.collect::<io::Result<_>>().map(median)
    }
}

pub fn author() -> io::Result<()> {
    let (hall, starters) = (Hall::start()?, Starters::build()?);
    let server = hall.server.address;
    for (distance, target) in targets::AUTHORS_RUN_SECONDS {
        let round_trip = Duration::from_millis(distance);
        let way = if distance > 0 { relay::start(server, round_trip, None)? } else { server };
        let seconds = target.judge(starters.median(PYTHON, way, USUAL)?);
        println!("the Python starter, {distance} ms away, {USUAL}: seconds {seconds}");
    }
    against_openspiel(&starters, server)?;
    for words in ["4000 --game pig --house shark", "4000 --game liar --house sleuth", EXAM] {
        println!("Python, {words}: seconds {:.2}", starters.median(PYTHON, server, words)?);
    }
    for program in ["node $EXAMPLES/bot.js", "java Bot", C, "./rust", "bash $EXAMPLES/bot.sh"] {
        println!("{program}, {USUAL}: seconds {:.2}", starters.median(program, server, USUAL)?);
    }
    over_tls(&starters)?;
    at_ten_times_the_matches(&starters)
}

fn against_openspiel(starters: &Starters, server: SocketAddr) -> io::Result<()> {
    let (mut own, mut peers) = (Vec::new(), Vec::new());
    for _ in 0..RUNS {
        own.extend(starters.time(1, PYTHON, server, "20000 --game liar --house shark")?);
        let peer = shell(starters.0.path(), &format!("python3 '{PEER}' 20000")).spawn()?;
        peers.push(printed(peer)?.trim().parse().map_err(io::Error::other)?);
    }
    let (own, peer) = (median(own), median(peers));
    let ratio = targets::PRACTICE.judge(peer / own);
    println!("20000 matches take Python {own:.2} s, and OpenSpiel {peer:.2} s: ratio {ratio}");
    Ok(())
}

fn over_tls(starters: &Starters) -> io::Result<()> {
    let folder = rig::folder()?;
    let pair =
        rcgen::generate_simple_self_signed(["localhost".into()]).map_err(io::Error::other)?;
    let tls = std::net::TcpListener::bind("127.0.0.1:0")?.local_addr()?;
    let mut flags = vec![format!("--tls-listen={tls}")];
    for (part, text) in [("cert", pair.cert.pem()), ("key", pair.signing_key.serialize_pem())] {
        std::fs::write(folder.path().join(part), text)?;
        flags.push(format!("--tls-{part}={}", folder.path().join(part).display()));
    }
    let _server = rig::serve_with(folder.path().join("hall.db"), &flags)?;
    let way = relay::start(tls, Duration::ZERO, Some(pair.cert.into()))?;
    println!("Python over TLS, {USUAL}: seconds {:.2}", starters.median(PYTHON, way, USUAL)?);
    Ok(())
}

fn on_postgres(starters: &Starters) -> io::Result<()> {
    let folder = tempfile::tempdir()?;
    let url = shared::cluster("start", folder.path())? + "/postgres";
    let measured = rig::serve(url).and_then(|server| {
        let seconds = starters.median(PYTHON, server.address, USUAL)?;
        println!("Python on PostgreSQL, {USUAL}: seconds {seconds:.2}");
        for words in [USUAL, EXAM] {
            let figures =
                pupils(starters, server.address, 60, words, targets::WAIT_ON_POSTGRES_MS)?;
            println!("60 pupils on PostgreSQL, {words}: {figures}");
        }
        Ok(())
    });
    shared::cluster("stop", folder.path()).and(measured)
}

fn at_ten_times_the_matches(starters: &Starters) -> io::Result<()> {
    for matches in [40_000, 400_000] {
        let (hall, words) = (Hall::start()?, format!("{matches} --game liar --house shark"));
        let seconds = starters.time(1, PYTHON, hall.server.address, &words)?[0];
        let peak = rig::memory(&hall.server.process, "VmHWM")? / 1024.0;
        println!("Python, {words}: seconds {seconds:.2}, and the server's peak {peak:.1} MiB");
    }
    Ok(())
}

/// Pupils would have machines of their own, so these run the C starter at a low priority.
fn pupils(
    starters: &Starters,
    server: SocketAddr,
    count: usize,
    words: &str,
    wait: targets::Target,
) -> io::Result<String> {
    let is_over = AtomicBool::new(false);
    let (seconds, waits) = std::thread::scope(|scope| {
        let person =
            scope.spawn(|| crowd::person(server, PERSONS_PACE, wait, |_| !is_over.load(Relaxed)));
        let seconds = starters.time(count, &format!("nice -n 19 {C}"), server, words);
        is_over.store(true, Relaxed);
        (seconds, person.join().expect("the person does not panic"))
    });
    let seconds = seconds?;
    let first = seconds.iter().copied().fold(f64::MAX, f64::min);
    let last = seconds.into_iter().fold(0.0, f64::max);
    let aim =
        if words.contains("--exam") { targets::EXAMS_SECONDS } else { targets::CLASS_SECONDS };
    let last = if count == 60 { aim.judge(last) } else { format!("{last:.2}") };
    Ok(format!("reports after seconds {first:.2} to {last}; {}", waits?))
}

pub fn class() -> io::Result<()> {
    let starters = Starters::build()?;
    on_postgres(&starters)?;
    for (count, words) in [
        (60, USUAL),
        (60, EXAM),
        (60, "6000 --game pig --exam"),
        (60, "1000 --game liar --house sleuth"),
        (300, USUAL),
    ] {
        let hall = Hall::start()?;
        let figures =
            pupils(&starters, hall.server.address, count, words, targets::PERSONS_WAIT_MS)?;
        let peak = rig::memory(&hall.server.process, "VmHWM")? / 1024.0;
        println!("{count} pupils, {words}: {figures}; the server's peak {peak:.0} MiB");
    }
    Ok(())
}
