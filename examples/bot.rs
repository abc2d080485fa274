//! A Dicehall bot with the standard library alone. It plays `between`, a duel, or a table's game.
//!
//! `cargo run --example bot -- [HOST [PORT [NAME [ROUNDS]]]] [FLAGS]`
//!
//! The flags are `--game pig|liar`, with or without `--against NAME`, and `--join CODE`.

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

/// Calls a bid of as many as it expects or more, and otherwise adds one to the count.
fn bid(count: usize, face: char, theirs: usize, dice: &str) -> String {
    if count == 0 {
        return format!("1 {}", &dice[..1]);
    }
    let fitting = dice.matches([face, '6']).count();
    if 3 * count >= 3 * fitting + theirs { "liar".into() } else { format!("{} {face}", count + 1) }
}

/// Takes a flag and its value out of the arguments.
fn take_flag(args: &mut Vec<String>, flag: &str) -> Result<Option<String>, String> {
    let Some(at) = args.iter().position(|word| word == flag) else { return Ok(None) };
    let value = args.drain(at..args.len().min(at + 2)).nth(1);
    value.map(Some).ok_or(format!("{flag} needs a value"))
}

fn play() -> Result<(), Box<dyn Error>> {
    let mut args: Vec<String> = std::env::args().skip(1).collect();
    let table = take_flag(&mut args, "--join")?;
    let chosen = take_flag(&mut args, "--game")?;
    let mut game = match (&chosen, take_flag(&mut args, "--against")?) {
        (Some(game), Some(opponent)) => format!("{game} {opponent}"),
        (None, Some(_)) => return Err("--against needs --game pig or --game liar".into()),
        (game, None) => game.clone().unwrap_or("between".into()),
    };
    let mut args = args.into_iter();
    let [host, port, name, rounds] = ["127.0.0.1", "2121", "rustbot", "100"]
        .map(|default| args.next().unwrap_or(default.into()));
    let rounds: u64 = if table.is_some() { u64::MAX } else { rounds.parse()? };
    let (mut played, mut wins) = (0, 0);

    let server = TcpStream::connect((host, port.parse()?))?;
    // One write for a line: `writeln!` makes several, and each would wait for the last.
    let send = |request: &str| (&server).write_all(format!("{request}\n").as_bytes());
    send(&format!("bot {name}"))?;
    for line in BufReader::new(&server).lines() {
        let line = line?;
        let words: Vec<_> = line.split(' ').collect();
        if let ["RESULT", _, verdict, ..] = words[..] {
            played += 1;
            wins += u64::from(verdict == "win");
        }
        match words[..] {
            ["ASK", "between", low, high, ..] => {
                send(if high.parse::<u8>()? - low.parse::<u8>()? > 7 { "y" } else { "n" })?;
            }
            ["ASK", "roll", total, ..] => send(if total.parse::<u8>()? < 16 { "y" } else { "n" })?,
            ["ASK", "pig", _, _, total, ..] => {
                send(if total.parse::<u8>()? < 15 { "y" } else { "n" })?;
            }
            ["ASK", "bid", count, face, theirs, dice, ..] => {
                send(&bid(count.parse()?, face.parse()?, theirs.parse()?, dice))?;
            }
            ["OK", "stats", ..] if chosen.is_some() => {
                println!("Won {wins} of {played}.");
                return Ok(());
            }
            ["OK", "stats" | "over", ..] => return Ok(()),
            ["OK", "bot", ..] if let Some(code) = &table => send(&format!("join {code}"))?,
            ["OK", "join", _, tables_game, ..] => {
                game = tables_game.to_owned();
                send(&format!("play {game}"))?;
            }
            ["OK" | "RESULT", ..] if played == rounds => send("stats")?,
            ["OK" | "RESULT", ..] => send(&format!("play {game}"))?,
            ["STAT" | "ROW", ..] => println!("{line}"),
            ["ERR" | "BYE", ..] => return Err(line.into()),
            _ => {}
        }
    }
    Err("The server hung up.".into())
}
