//! A Dicehall bot. Edit `decide`, run it, and read the report:
//!
//! `rustc -O bot.rs && ./bot HOST PORT NAME 4000 --game liar --house shark`

#![allow(dead_code, unused_variables)] // `decide` is given more than it uses yet

use std::collections::hash_map::DefaultHasher;
use std::error::Error;
use std::hash::Hasher;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

#[derive(Clone, Copy, Debug)]
struct Bid {
    is_yours: bool,
    count: usize,
    face: usize,
}

#[derive(Clone, Debug, Default)]
struct Hand {
    opponent: String,
    dice: Vec<usize>,  // yours, lowest first
    theirs: usize,     // how many dice they have
    bids: Vec<Bid>,    // oldest first
    shown: Vec<usize>, // their dice, after the call
    you_lost: bool,    // after the call
}

// Many matches are open at once, so calls of `decide` alternate between them.

/// Liar's dice: "COUNT FACE" bids, and "liar" calls. `last` is the last showdown, or empty.
fn decide(hand: &Hand, last: &Hand) -> String {
    let Some(bid) = hand.bids.last() else { return format!("1 {}", hand.dice[0]) };
    let fitting = hand.dice.iter().filter(|&&die| die == bid.face || die == 6); // sixes are wild
    if bid.count as f64 >= fitting.count() as f64 + hand.theirs as f64 / 3.0 {
        return "liar".to_string();
    }
    format!("{} {}", bid.count + 1, bid.face)
}

fn other_games(question: &str, numbers: &[usize]) -> &'static str {
    match question {
        "pig" if numbers[2] < 15 => "y", // your score, theirs, this turn's total
        "roll" if numbers[0] < 19 => "y", // twentyone: your total
        "between" if numbers[1] - numbers[0] > 4 => "y", // the low die, the high die
        "bet" | "face" => "1",
        _ => "n",
    }
}

// The rest talks to the server, and needs no change.

const USAGE: &str = "Usage: ./bot [HOST [PORT [NAME [ROUNDS]]]] [--game GAME] [--join CODE]
With --game pig or liar: --against NAME, or --house rookie|regular|shark|sleuth|all
With --game pig or liar: --exam sits the exam, after any practice with --house
With --house or --exam: --lanes 1-1000, for the matches that are open at once";

type Outcome<T> = Result<T, Box<dyn Error>>;

/// Plays one match after another. Its requests start with its prefix, such as "7: ".
#[derive(Default)]
struct Lane {
    prefix: String,
    hand: Hand,
    last: Hand,
    is_in_play: bool,
    question: Option<String>, // the ASK line
}

impl Lane {
    fn remember(&mut self, words: &[&str]) -> Outcome<()> {
        let faces = |digits: &str| digits.bytes().map(|digit| usize::from(digit - b'0')).collect();
        let hand = &mut self.hand;
        match *words {
            ["MATCH", _, _, opponent, ..] => hand.opponent = opponent.to_string(),
            ["HAND", dice, theirs, ..] => {
                let (opponent, theirs) = (hand.opponent.clone(), theirs.parse()?);
                *hand = Hand { opponent, dice: faces(dice), theirs, ..Hand::default() };
            }
            ["BID", who, count, face, ..] => {
                let (count, face) = (count.parse()?, face.parse()?);
                hand.bids.push(Bid { is_yours: who == "you", count, face });
            }
            ["SHOWN", dice, ..] => hand.shown = faces(dice),
            ["LOST", who, ..] => self.last = Hand { you_lost: who == "you", ..hand.clone() },
            _ => {}
        }
        Ok(())
    }

    fn answer(&self, line: &str) -> String {
        let words: Vec<&str> = line.split(' ').collect();
        let numbers: Vec<usize> = words.iter().filter_map(|word| word.parse().ok()).collect();
        match words[1] {
            "bid" => decide(&self.hand, &self.last),
            question => other_games(question, &numbers).to_string(),
        }
    }
}

struct Server {
    stream: BufReader<TcpStream>,
    played: u64,
    wins: u64,
    unkept: u64,
}

impl Server {
    /// Sends one request in one write, and returns the words of its final line.
    fn ask(&mut self, request: &str) -> Outcome<Vec<String>> {
        self.stream.get_mut().write_all(format!("{request}\n").as_bytes())?;
        Ok(self.read_reply(&mut Lane::default())?.split(' ').map(String::from).collect())
    }

    /// Returns the reply's final line.
    fn read_reply(&mut self, lane: &mut Lane) -> Outcome<String> {
        while let Some(Ok(line)) = (&mut self.stream).lines().next() {
            let words: Vec<&str> = line.split(' ').collect();
            match words[0] {
                "OK" | "ASK" | "RESULT" => return Ok(line),
                "ERR" if words[1] == "limit" && !lane.prefix.is_empty() => return Ok(line),
                "ERR" | "BYE" => return Err(line.into()),
                "STAT" | "ROW" | "TEXT" => println!("{}", line.trim_start_matches("TEXT ")),
                "UNKEPT" => self.unkept += 1,
                _ => lane.remember(&words)?,
            }
        }
        Err("The server hung up.".into())
    }

    /// Plays in waves: one write has a request for each lane, and the replies come in order.
    fn play(&mut self, play: &str, mut rounds: u64, lanes: &mut [Lane]) -> Outcome<()> {
        let mut may_begin = lanes.len();
        loop {
            let mut wave = String::new();
            for lane in lanes.iter_mut() {
                if !lane.is_in_play && rounds > 0 && may_begin > 0 {
                    lane.is_in_play = true;
                    rounds -= 1;
                    may_begin -= 1;
                }
                if lane.is_in_play {
                    let answer = lane.question.take().map(|line| lane.answer(&line));
                    wave.extend([&lane.prefix, answer.as_deref().unwrap_or(play), "\n"]);
                }
            }
            if wave.is_empty() {
                return Ok(());
            }
            self.stream.get_mut().write_all(wave.as_bytes())?;
            may_begin = 0;
            for lane in lanes.iter_mut().filter(|lane| lane.is_in_play) {
                let line = self.read_reply(lane)?;
                lane.is_in_play = line.starts_with("ASK");
                match line.split(' ').collect::<Vec<_>>()[..] {
                    ["ASK", ..] => lane.question = Some(line),
                    ["RESULT", _, verdict, ..] => {
                        self.played += 1;
                        self.wins += u64::from(verdict == "win");
                        may_begin += 2; // this lane, and one that was refused before
                    }
                    ["ERR", ..] => rounds += 1, // the lane may have room later
                    _ => rounds = 0,            // the table or the exam has no more
                }
            }
        }
    }
}

/// The four words with their defaults, and the values of the five flags, which may be empty.
fn read_arguments() -> Option<([String; 4], [String; 5])> {
    const FLAGS: [&str; 5] = ["--game", "--against", "--house", "--join", "--lanes"];
    let mut words = ["127.0.0.1", "2121", "rustbot", "100"].map(String::from);
    let mut flags = ["", "", "", "", "1000"].map(String::from);
    let mut args = std::env::args().skip(1).filter(|arg| arg != "--exam");
    let mut places = words.iter_mut();
    while let Some(arg) = args.next() {
        match FLAGS.iter().position(|&flag| flag == arg) {
            Some(flag) => flags[flag] = args.next()?,
            None if arg.starts_with('-') => return None,
            None => *places.next()? = arg,
        }
    }
    Some((words, flags))
}

/// A hash of this program, and not of bot.rs, which may have changed since it was built.
fn own_version() -> Outcome<String> {
    let mut hash = DefaultHasher::new();
    hash.write(&std::fs::read(std::env::current_exe()?)?);
    Ok(format!("{:06x}", hash.finish() >> 40))
}

fn run() -> Outcome<()> {
    let ([host, port, name, rounds], [chosen, against, house, table, most]) =
        read_arguments().ok_or(USAGE)?;
    let (port, rounds): (u16, u64) = (port.parse().or(Err(USAGE))?, rounds.parse().or(Err(USAGE))?);
    let exam = std::env::args().any(|arg| arg == "--exam");
    if exam && !(matches!(&*chosen, "pig" | "liar") && against.is_empty() && table.is_empty()) {
        return Err(USAGE.into());
    }
    let opponent = match (against.as_str(), house.as_str()) {
        ("", "") => String::new(),
        (_, "") if !chosen.is_empty() => against,
        ("", _) if !chosen.is_empty() => format!("@{house}"),
        _ => return Err(USAGE.into()),
    };
    let most: u16 = most.parse().ok().filter(|most| (1..=1000).contains(most)).ok_or(USAGE)?;
    let numbered = |number| Lane { prefix: format!("{number}: "), ..Lane::default() };
    let is_house = opponent.starts_with('@');
    let mut lanes =
        if is_house || exam { (1..=most).map(numbered).collect() } else { vec![Lane::default()] };

    let version = own_version()?;
    let stream = TcpStream::connect((host.as_str(), port))
        .map_err(|error| format!("No server at {host} {port}: {error}"))?;
    let mut server = Server { stream: BufReader::new(stream), played: 0, wins: 0, unkept: 0 };
    let has_name = server.ask(&format!("bot {name}"))?[3] != "-";
    server.ask(&format!("version {version}"))?;
    let mut game = if chosen.is_empty() { "between".to_string() } else { chosen.clone() };
    if !table.is_empty() {
        game = server.ask(&format!("join {table}"))?.remove(3);
    }
    if !opponent.is_empty() && !is_house {
        let hint = "For a house bot, use --house shark.";
        eprintln!("Waiting for the player {opponent} to name you. {hint}");
    }
    let rounds = if table.is_empty() { rounds } else { u64::MAX };
    if is_house || !exam {
        server.play(&format!("play {game} {opponent}"), rounds, &mut lanes)?;
    }
    if exam {
        (server.played, server.wins) = (0, 0);
        server.play(&format!("play {game} @exam"), u64::MAX, &mut lanes)?;
    }
    if has_name && table.is_empty() {
        server.ask("stats")?;
    }
    if !chosen.is_empty() && table.is_empty() {
        println!("Won {} of {}.", server.wins, server.played);
    }
    if server.unkept > 0 {
        println!("The server could not store {} of them, so no report has those.", server.unkept);
    }
    if has_name && server.played > 0 && (game == "pig" || game == "liar") {
        server.ask(&format!("report {game} {version}"))?;
    }
    Ok(())
}

fn main() {
    if let Err(error) = run() {
        eprintln!("{error}");
        std::process::exit(1);
    }
}
