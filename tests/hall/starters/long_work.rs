//! Stopping a starter, and what the Python and JavaScript ones add for long work.

use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, BufReader, Lines};
use tokio::process::{Child, ChildStderr};

use super::{LANGUAGES, Starter};
use crate::support::*;

const SOURCES: [&str; 2] =
    [include_str!("../../../examples/bot.py"), include_str!("../../../examples/bot.js")];

struct Running {
    child: Child,
    errors: Lines<BufReader<ChildStderr>>,
}

impl Running {
    fn start(starter: &Starter, port: u16, name: &str, rest: &str) -> Self {
        let mut command = starter.command(port, name, rest);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        Self { errors: BufReader::new(child.stderr.take().unwrap()).lines(), child }
    }

    fn press_ctrl_c(&self) {
        let pid = Pid::from_raw(self.child.id().unwrap().cast_signed()).unwrap();
        kill_process(pid, Signal::INT).unwrap();
    }

    async fn says(&mut self, words: &str) {
        while !self.errors.next_line().await.unwrap().expect(words).contains(words) {}
    }

    /// Gives the number of matches that it says it has played.
    async fn stop(self) -> u32 {
        self.press_ctrl_c();
        let output = self.child.wait_with_output().await.unwrap();
        let said = String::from_utf8(output.stdout).unwrap();
        assert!(output.status.success() && said.contains("Version "), "{said}");
        let won = said.lines().find(|line| line.starts_with("Won ")).unwrap();
        won.trim_end_matches('.').rsplit(' ').next().unwrap().parse().unwrap()
    }
}

async fn has_played(reader: &mut Client, name: &str) -> bool {
    reader.ask(&format!("matches {name}")).await.len() > 1
}

pub async fn finishes_at_ctrl_c_and_leaves_at_a_second(starter: &Starter, hall: &Hall) {
    let (port, mut reader) = (hall.address.port(), hall.bot("").await);
    let flags = "9999999 --game liar --house shark --lanes 20";
    let running = Running::start(starter, port, "stopped", flags);
    eventually(async || has_played(&mut reader, "stopped").await).await;
    let played = running.stop().await;
    let report = hall.bot("stopped").await.ask("report liar").await;
    assert!(played >= 20);
    assert_mentions(&report, &format!("AGAINST @shark {played} "));

    // The rival never answers, so this match cannot be finished.
    let mut running = Running::start(starter, port, "held", "--game liar --against rival");
    let mut rival = hall.bot("rival").await;
    rival.ask("play liar held").await;
    running.press_ctrl_c();
    running.says("Press Ctrl-C again").await;
    running.press_ctrl_c();
    assert!(!running.child.wait().await.unwrap().success());
}

#[tokio::test]
#[ignore = "needs python3 and node"]
async fn a_starter_stays_on_the_ladder_through_a_restart() {
    for (language, source) in LANGUAGES.iter().zip(SOURCES) {
        let (starter, db) = (Starter::new(language, source).await, Db::file());
        let mut server = db.serve().await;
        let mut running =
            Running::start(&starter, server.address.port(), "r2", "--game pig --forever");
        let mut reader = server.bot("").await;
        eventually(async || reader.rating("r2", "pig").await.0 > 1).await;
        server.kill().await;
        // This keeps the port from any other test, and refuses connections.
        let holder = tokio::net::TcpSocket::new_v4().unwrap();
        holder.set_reuseaddr(true).unwrap();
        holder.bind(server.address).unwrap();
        running.says("Trying again in 1 s.").await;
        running.says("Trying again in 2 s.").await;

        let listen = format!("--listen={}", server.address);
        let server = Process::spawn(dicehall().args(["--db", &db.name, &listen])).await;
        let mut reader = server.bot("").await;
        let before = reader.rating("r2", "pig").await.0;
        eventually(async || reader.rating("r2", "pig").await.0 > before).await;
        assert!(running.stop().await > 1);
    }
}

#[tokio::test]
#[ignore = "needs python3 and node"]
async fn a_log_has_every_hand_and_turn_of_every_run() {
    let (hall, db) = (Hall::start().await, Db::file());
    for (language, source) in LANGUAGES.iter().zip(SOURCES) {
        let starter = Starter::new(language, source).await;
        for game in ["liar", "pig"] {
            let log = db.folder.path().join(format!("{game}-{}", language.file));
            let flags = format!("15 --game {game} --house shark --log {}", log.display());
            let said =
                starter.play(&hall, "r2", &flags).await + &starter.play(&hall, "r2", &flags).await;
            let text = std::fs::read_to_string(log).unwrap();
            let entries = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
            let winners: Vec<_> = entries.filter_map(|entry| winner(&entry)).collect();
            let wins = winners.iter().filter(|is_you| **is_you).count() as i64;
            assert_eq!((winners.len(), wins), (30, super::wins(&said, 15).iter().sum()));
        }
    }
}

/// Whether the bot won, if this hand or turn ended its match.
fn winner(entry: &Value) -> Option<bool> {
    assert!(entry["opponent"] == "@shark" && entry["match"].is_string(), "{entry}");
    if let Some(points) = entry["points"].as_u64() {
        let is_you = entry["who"] == "you";
        let score = entry[if is_you { "mine" } else { "theirs" }].as_u64().unwrap();
        return (score + points >= 100).then_some(is_you);
    }
    assert!(entry["bids"][0]["count"].is_u64(), "{entry}");
    let is_you = entry["loser"] == "them";
    (entry[if is_you { "shown" } else { "dice" }].as_array().unwrap().len() == 1).then_some(is_you)
}

#[tokio::test]
#[ignore = "needs python3 and node"]
async fn notes_belong_to_one_hand_and_learn_follows_each_showdown() {
    let edits = [
        (
            "    if not hand.bids:",
            "    hand.notes['calls'] = hand.notes.get('calls', 0) + 1\n",
            "def decide_pig",
            "def learn(hand):\n    print('learnt', hand.notes['calls'] - (len(hand.bids) + 1 + (hand.bids[0].who == 'you')) // 2)\n",
        ),
        (
            "  const bid = hand.bids[",
            "  hand.notes.calls = (hand.notes.calls ?? 0) + 1;\n",
            "function decidePig",
            "function learn(hand) { console.log('learnt', hand.notes.calls - ((hand.bids.length + (hand.bids[0].who === 'you') + 1) >> 1)); }\n",
        ),
    ];
    let hall = Hall::start().await;
    for ((language, source), (decide, count, next, learn)) in
        LANGUAGES.iter().zip(SOURCES).zip(edits)
    {
        let source = source.replace(decide, &format!("{count}{decide}"));
        let starter =
            Starter::new(language, &source.replace(next, &format!("{learn}{next}"))).await;
        let said = starter.play(&hall, "", "30 --game liar --house shark").await;
        let learnt: Vec<_> = said.lines().filter(|line| line.starts_with("learnt")).collect();
        assert!(learnt.len() >= 150 && learnt.iter().all(|line| *line == "learnt 0"), "{said}");
    }
}

#[tokio::test]
#[ignore = "needs python3 and bash"]
async fn an_authors_usual_names_do_not_upset_a_starter() {
    let hall = Hall::start().await;
    let python = SOURCES[0]
        .replace("def decide_pig", "cache = chain = time = {}\nlearn = 0.1\ndef decide_pig");
    let bash = include_str!("../../../examples/bot.sh")
        .replace("decide() {", "decide() {\nlane=1 lanes=1 rounds=9 wave=1 request=1");
    for (language, source) in [(&LANGUAGES[0], python), (&LANGUAGES[5], bash)] {
        let starter = Starter::new(language, &source).await;
        let said = starter.play(&hall, "", "5 --game liar --house shark --lanes 2").await;
        assert_eq!(super::wins(&said, 5).len(), 1, "{said}");
    }
}
