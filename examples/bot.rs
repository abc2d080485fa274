//! A Dicehall bot with the standard library alone. It plays `between`.
//!
//! `cargo run --example bot -- [HOST [PORT [NAME [ROUNDS]]]]`

use std::error::Error;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::ExitCode;

fn main() -> ExitCode {
    play().map_or_else(
        |error| {
            eprintln!("{error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn play() -> Result<(), Box<dyn Error>> {
    let mut args = std::env::args().skip(1);
    let [host, port, name, rounds] = ["127.0.0.1", "2121", "rustbot", "100"]
        .map(|default| args.next().unwrap_or(default.into()));
    let mut rounds: u64 = rounds.parse()?;

    let server = TcpStream::connect((host, port.parse()?))?;
    // One write for a line: `writeln!` makes several, and each would wait for the last.
    let send = |request: &str| (&server).write_all(format!("{request}\n").as_bytes());
    send(&format!("bot {name}"))?;
    for line in BufReader::new(&server).lines() {
        let line = line?;
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["ASK", "between", low, high, ..] => {
                send(if high.parse::<u8>()? - low.parse::<u8>()? > 7 { "y" } else { "n" })?;
            }
            ["OK", "stats", ..] => return Ok(()),
            ["OK" | "RESULT", ..] if rounds == 0 => send("stats")?,
            ["OK" | "RESULT", ..] => {
                rounds -= 1;
                send("play between")?;
            }
            ["STAT", ..] => println!("{line}"),
            ["ERR" | "BYE", ..] => return Err(line.into()),
            _ => {}
        }
    }
    Err("The server hung up.".into())
}
