//! A Dicehall bot with the standard library alone. It plays `between`, or a table's game.
//!
//! `cargo run --example bot -- [HOST [PORT [NAME [ROUNDS]]]] [--join CODE]`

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
    let mut args: Vec<String> = std::env::args().skip(1).collect();
    let flag = args.iter().position(|word| word == "--join");
    let table = flag.map(|at| args.drain(at..).nth(1).ok_or("--join needs a code")).transpose()?;
    let mut args = args.into_iter();
    let [host, port, name, rounds] = ["127.0.0.1", "2121", "rustbot", "100"]
        .map(|default| args.next().unwrap_or(default.into()));
    let mut rounds: u64 = if table.is_some() { u64::MAX } else { rounds.parse()? };
    let mut game = "between".to_owned();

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
            ["ASK", "roll", total, ..] => send(if total.parse::<u8>()? < 16 { "y" } else { "n" })?,
            ["OK", "stats" | "over", ..] => return Ok(()),
            ["OK", "bot", ..] if let Some(code) = &table => send(&format!("join {code}"))?,
            ["OK", "join", _, played, ..] => {
                game = played.to_owned();
                send(&format!("play {game}"))?;
            }
            ["OK" | "RESULT", ..] if rounds == 0 => send("stats")?,
            ["OK" | "RESULT", ..] => {
                rounds -= 1;
                send(&format!("play {game}"))?;
            }
            ["STAT" | "ROW", ..] => println!("{line}"),
            ["ERR" | "BYE", ..] => return Err(line.into()),
            _ => {}
        }
    }
    Err("The server hung up.".into())
}
