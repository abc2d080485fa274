//! The six starter bots, each put through the same jobs as a student would run it.

#[cfg(unix)]
mod long_work;

use std::process::Stdio;

use tempfile::TempDir;
use tokio::io::BufReader;
use tokio::net::TcpListener;
use tokio::process::Command;

use crate::support::*;
use crate::web;

/// How a starter is built and run, and how to edit it.
struct Language {
    file: &'static str,
    build: &'static str,
    /// `~` is the folder of the file.
    run: &'static str,
    /// The opening bid in `decide`, and code in its place that answers with all that it is given.
    probe: [&'static str; 2],
}

const LANGUAGES: [Language; 6] = [
    Language {
        file: "bot.py",
        build: "",
        run: "python3 ~/bot.py",
        probe: [
            r#"f"1 {hand.dice[0]}""#,
            r#"f"{last.opponent} {last.dice[1]} {last.bids[0].who} {last.bids[1].who} {last.bids[1].count} {last.shown[4]} {last.loser}""#,
        ],
    },
    Language {
        file: "bot.js",
        build: "",
        run: "node ~/bot.js",
        probe: [
            "`1 ${hand.dice[0]}`",
            r#"[last.opponent, last.dice[1], last.bids[0].who, last.bids[1].who, last.bids[1].count, last.shown[4], last.loser].join(" ")"#,
        ],
    },
    Language {
        file: "Bot.java",
        // `java Bot.java` would compile it for every job, so only the last job does that.
        build: "javac Bot.java",
        run: "java -cp ~ Bot",
        probe: [
            r#""1 " + hand.dice[0]"#,
            r#""%s %d %s %s %d %d %s".formatted(last.opponent, last.dice[1], last.bids.get(0).who(), last.bids.get(1).who(), last.bids.get(1).count(), last.shown[4], last.loser)"#,
        ],
    },
    Language {
        file: "bot.c",
        build: "cc bot.c -o bot",
        run: "~/bot",
        probe: [
            "(Bid){.count = 1, .face = hand->dice[0]}",
            r#"(Bid){.count = !strcmp(last->opponent, "r2") && last->dice[1] == 3 && !last->bids[0].is_yours && last->bids[1].is_yours && last->bids[1].count == 5 && last->shown[4] == 4 && last->you_lost, .face = 1}"#,
        ],
    },
    Language {
        file: "bot.rs",
        build: "rustc -D warnings bot.rs",
        run: "~/bot",
        probe: [
            r#"format!("1 {}", hand.dice[0])"#,
            r#"{ let who = |is_you| if is_you { "you" } else { "them" }; format!("{} {} {} {} {} {} {}", last.opponent, last.dice[1], who(last.bids[0].is_yours), who(last.bids[1].is_yours), last.bids[1].count, last.shown[4], who(last.you_lost)) }"#,
        ],
    },
    Language {
        file: "bot.sh",
        build: "",
        run: "bash ~/bot.sh",
        probe: [
            r#""1 ${dice:0:1}""#,
            r#""$last_opponent ${last_dice:1:1} ${last_bids[0]%% *} ${last_bids[1]% *} ${last_shown:4} $last_loser""#,
        ],
    },
];

/// A starter in a folder of its own. It is run from another.
struct Starter {
    folder: TempDir,
    run: &'static str,
}

impl Starter {
    async fn new(Language { file, build, run, .. }: &Language, source: &str) -> Self {
        let folder = TempDir::new().unwrap();
        std::fs::write(folder.path().join(file), source).unwrap();
        let built = Command::new("sh").args(["-c", build]).current_dir(&folder).output().await;
        assert!(built.as_ref().unwrap().status.success(), "{built:?}");
        Self { folder, run }
    }

    fn command(&self, port: u16, name: &str, rest: &str) -> Command {
        let folder = self.folder.path().to_str().unwrap();
        let mut words = self.run.split(' ').map(|it| it.replace('~', folder));
        let mut command = Command::new(words.next().unwrap());
        command.args(words).args(["127.0.0.1", &port.to_string(), name]);
        command.args(rest.split_whitespace()).kill_on_drop(true);
        command
    }

    async fn play(&self, hall: &Hall, name: &str, rest: &str) -> String {
        printed(&mut self.command(hall.address.port(), name, rest)).await
    }

    async fn complaint(&self, port: u16, name: &str, rest: &str) -> String {
        let output = self.command(port, name, rest).output().await.unwrap();
        assert!(!output.status.success(), "{} {rest}: {output:?}", self.run);
        String::from_utf8(output.stderr).unwrap()
    }
}

/// The wins in each `Won W of N.` line that has so many matches.
pub fn wins(said: &str, matches: u32) -> Vec<i64> {
    let end = format!(" of {matches}.");
    said.lines()
        .filter_map(|it| it.strip_prefix("Won ")?.strip_suffix(&end)?.parse().ok())
        .collect()
}

#[tokio::test]
#[ignore = "needs python3, node, a JDK, cc, rustc and bash"]
async fn every_starter_does_the_same_jobs() {
    for language in &LANGUAGES {
        println!("{}", language.file);
        let (hall, web) = web::start(|_| ()).await;
        let (_, reply) = web::get(web, &format!("/{}", language.file), "").await;
        let source = reply.split_once("\r\n\r\n").unwrap().1;
        // With these edits, any mistake in a solo game would be one of reading its question.
        let perfect = source.replace("< 19", "< 16").replacen("> 4", "> 7", 1);
        let starter = Starter::new(language, &perfect).await;

        plays_alone_without_a_mistake(&starter, &hall, language.file).await;
        plays_duels_and_prints_its_report(&starter, &hall).await;
        sits_at_tables(&starter, &hall).await;
        sits_the_exam(&starter, &hall).await;
        names_what_is_wrong(&starter, &hall).await;
        goes_on_with_the_lanes_that_it_has(&starter).await;
        // Rust's standard library cannot catch a signal.
        #[cfg(unix)]
        if language.file != "bot.rs" {
            long_work::finishes_at_ctrl_c_and_leaves_at_a_second(&starter, &hall).await;
        }

        let [opening, probe] = language.probe;
        assert!(source.contains(opening));
        let mut edited = Starter::new(language, &source.replace(opening, probe)).await;
        if language.file == "Bot.java" {
            edited.run = "java ~/Bot.java";
        }
        // C's `decide` can only bid, so its probe does the comparing.
        let seen = if language.file == "bot.c" { "1 1" } else { "r2 3 them you 5 4 you" };
        let before = follows_a_script(&starter, "1 2").await;
        assert_ne!(follows_a_script(&edited, seen).await, before, "an edit is a new version");
    }
}

#[tokio::test]
#[ignore = "needs node"]
async fn the_javascript_starter_runs_in_a_package_of_modules() {
    let (hall, source) = (Hall::start().await, include_str!("../../../examples/bot.js"));
    let mut starter = Starter::new(&LANGUAGES[1], source).await;
    std::fs::write(starter.folder.path().join("package.json"), r#"{"type": "module"}"#).unwrap();
    for run in ["node ~/bot.js", "node ~/bot"] {
        starter.run = run;
        assert_eq!(wins(&starter.play(&hall, "ada", "3 --game liar").await, 3).len(), 1);
    }
}

#[tokio::test]
#[ignore = "needs python3"]
async fn the_python_starter_blames_nobody_for_an_output_that_is_closed() {
    let (hall, source) = (Hall::start().await, include_str!("../../../examples/bot.py"));
    let starter = Starter::new(&LANGUAGES[0], source).await;
    for unbuffered in ["", "1"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = starter.command(hall.address.port(), "ada", "3");
        command.env("PYTHONUNBUFFERED", unbuffered).stdout(writer).stderr(Stdio::piped());
        let output = command.spawn().unwrap().wait_with_output().await.unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(141), Vec::new()));
    }
}

async fn plays_alone_without_a_mistake(starter: &Starter, hall: &Hall, file: &str) {
    let said = starter.play(hall, "solo", "80").await;
    assert!(said.contains("STAT all 80 ") && said.ends_with(" bot 100.00 -\n"), "{said}");
    let usual = match file {
        "bot.py" => "guess 20",
        "bot.rs" => "between 80",
        _ => "twentyone 80",
    };
    assert!(said.contains(&format!("STAT {usual} ")), "{said}");
    assert_eq!(wins(&starter.play(hall, "solo", "9 --game double").await, 9).len(), 1);
}

async fn sits_the_exam(starter: &Starter, hall: &Hall) {
    let said = starter.play(hall, "examined hunter2", "5 --game liar --house rookie --exam").await;
    let report = hall.bot("examined hunter2").await.ask("report liar").await;
    let (exam, version) = (fields(&report, "EXAM").unwrap(), fields(&report, "VERSION").unwrap());
    let score = format!("{:.4}", wins(&said, 6000)[0] as f64 / 6000.0);
    assert_eq!([exam[0], exam[2], version[2]], [version[0], &score, "6005"], "{said}");
    assert!(said.contains("The exam that counts"), "{said}");
    let complaint = starter.complaint(hall.address.port(), "open", "--game pig --exam").await;
    assert!(complaint.contains("needs a name with a secret"), "{complaint}");
}

async fn plays_duels_and_prints_its_report(starter: &Starter, hall: &Hall) {
    let said = starter.play(hall, "ada", "--game pig 5").await;
    let (ranked, won, _) = hall.bot("").await.rating("ada", "pig").await;
    assert_eq!((ranked, wins(&said, 5)), (5, vec![won]), "{said}");

    starter.play(hall, "ada", "2 --game liar --against @rookie").await;
    let said = starter.play(hall, "ada", "9 --house all --game liar").await;
    let report = hall.bot("ada").await.ask("report liar").await;
    // The two runs are one version.
    assert_mentions(&report, "AGAINST @rookie 5 ");
    assert_mentions(&report, "AGAINST @shark 3 ");
    let sentences: Vec<_> = report.iter().filter_map(|it| it.strip_prefix("TEXT ")).collect();
    assert!(said.ends_with(&format!(" of 9.\n{}\n", sentences.join("\n"))), "{said}");

    let as_guest = starter.play(hall, "", "3 --game liar").await;
    assert_eq!((wins(&as_guest, 3).len(), as_guest.lines().count()), (1, 1), "{as_guest}");
}

async fn sits_at_tables(starter: &Starter, hall: &Hall) {
    for game in ["between", "liar"] {
        let (mut host, code) = crate::tables::host(hall, &format!("{game} 3")).await;
        let start = async {
            let is_seated = |it: &String| it.ends_with(" 1 waiting");
            eventually(async || host.ask("tables").await.iter().any(is_seated)).await;
            host.ask("start").await;
        };
        let flags = format!("--join {code}");
        let said = tokio::join!(starter.play(hall, "sitter", &flags), start).0;
        assert!(said.starts_with("ROW 1 sitter bot 3 "), "{said}");
        assert_eq!(said.lines().count() > 1, game == "liar", "only a duel has a report: {said}");
    }
}

async fn names_what_is_wrong(starter: &Starter, hall: &Hall) {
    let port = hall.address.port();
    // A socket that does not listen keeps its port from any other test.
    let closed = tokio::net::TcpSocket::new_v4().unwrap();
    closed.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    for (port, name, rest, words) in [
        (port, "9lives", "", "ERR bad-name"),
        (port, "ada", "--gmae liar", "--game"),
        (port, "ada", "--game liar --against", "--house"),
        (port, "ada", "--house shark", "--game pig"),
        (port, "ada", "--game liar --house shark --lanes 1001", "1000"),
        (port, "ada", "many", "sage: "),
        (hall.web.unwrap().port(), "ada", "", &format!("port {port}")),
        (closed.local_addr().unwrap().port(), "ada", "", "No server at 127.0.0.1"),
    ] {
        let said = starter.complaint(port, name, rest).await;
        assert!(said.contains(words), "{name} {rest}: {said}");
    }

    let mut waiting = starter.command(port, "ada", "--game liar --against shark");
    let mut waiting = waiting.stderr(Stdio::piped()).spawn().unwrap();
    let (mut errors, mut hint) = (BufReader::new(waiting.stderr.take().unwrap()), String::new());
    tokio::io::AsyncBufReadExt::read_line(&mut errors, &mut hint).await.unwrap();
    assert!(hint.contains("player shark") && hint.contains("--house shark"), "{hint}");
}

/// Plays the server's part. Lane 2 is refused at first, and each lane has dice of its own.
async fn goes_on_with_the_lanes_that_it_has(starter: &Starter) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let port = listener.local_addr().unwrap().port();
    let server = async {
        let mut bot = Client(BufReader::new(listener.accept().await.unwrap().0));
        for reply in ["OK bot 1 -", "OK version"] {
            bot.line().await;
            bot.send(reply).await;
        }
        let mut expect = async |requests: &[&str], replies: &str| {
            for request in requests {
                assert_eq!(bot.line().await, *request);
            }
            bot.send(replies).await;
        };
        let both = ["1: play liar @shark", "2: play liar @shark"];
        expect(&both, "ASK pig 0 0 20\nERR limit Not now.").await;
        // Asking for lane 2 before a match has ended would only add to the server's load.
        expect(&["1: n"], "RESULT pig win 0 practice").await;
        let first = "HAND 33456 5\nBID them 1 3\nASK bid 1 3 5 33456";
        expect(&both, &format!("{first}\nHAND 24455 5\nASK bid 0 0 5 24455")).await;
        let raises = "BID you 2 3\nBID them 3 3\nASK bid 3 3 5 33456\n\
                      BID you 1 2\nBID them 3 2\nASK bid 3 2 5 24455";
        expect(&["1: 2 3", "2: 1 2"], raises).await;
        let results = "RESULT liar win 0 practice\nRESULT liar lose 0 practice";
        expect(&["1: 4 3", "2: liar"], results).await;
        bot
    };
    let mut command = starter.command(port, "", "3 --game liar --house shark --lanes 2");
    assert_eq!(tokio::join!(printed(&mut command), server).0, "Won 2 of 3.\n");
}

/// Plays the server's part, with lines and fields that are unknown. Returns the starter's version.
async fn follows_a_script(starter: &Starter, opening: &str) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let port = listener.local_addr().unwrap().port();
    let server = async {
        let mut bot = Client(BufReader::new(listener.accept().await.unwrap().0));
        assert_eq!(bot.line().await, "bot ada");
        bot.send("OK bot 1 ada").await;
        let label = bot.line().await.strip_prefix("version ").unwrap().to_owned();
        for (lines, answer) in [
            ("OK version", "join 7TR"),
            ("OK join 7TR liar 1", "play liar"),
            ("TEXT A hint.\nASK pig 20 30 14", "y"),
            ("ASK pig 0 0 15 later", "n"),
            (
                "MATCH - liar r2 bot - second\nHAND 23346 5\nBID them 4 3\nASK bid 4 3 5 23346",
                "5 3",
            ),
            (
                "BID you 5 3\nCALLED them\nSHOWN 11224 3 later\nLOST you 4\nNEW line\n\
                 HAND 2335 5 later\nASK bid 0 0 5 2335",
                opening,
            ),
            ("BID you 1 2\nBID them 3 3 later\nASK bid 3 3 5 2335", "4 3"),
            ("BID you 4 3\nBID them 4 5\nASK bid 4 5 5 2335", "liar"),
            ("HAND 26 3\nBID them 2 6\nASK bid 2 6 3 26", "liar"),
            ("UNKEPT Not now.\nRESULT liar win 0 practice", "play liar"),
            ("OK over 7TR", &format!("report liar {label}")),
        ] {
            bot.send(lines).await;
            assert_eq!(bot.line().await.trim_end(), answer, "{lines}");
        }
        bot.send("LOSS overbid 1 2\nTEXT Bid less.\nOK report").await;
        label
    };
    let mut command = starter.command(port, "ada", "--join 7TR");
    let (said, label) = tokio::join!(printed(&mut command), server);
    let unkept = "The server could not store 1 of them, so no report has those.";
    assert_eq!(said, format!("A hint.\n{unkept}\nBid less.\n"));
    label
}

/// The guide gives these figures, and its key is meant to stop short of `@shark`.
#[tokio::test]
#[ignore = "needs python3 and node"]
async fn the_guides_learner_gains_as_much_as_it_says() {
    let hall = Hall::start().await;
    for (language, fence, old) in
        [(&LANGUAGES[0], "python", "def decide("), (&LANGUAGES[1], "js", "function decide(")]
    {
        let chapter = crate::manual::blocks("docs/learning.md", fence).remove(0);
        let source = std::fs::read_to_string(format!("examples/{}", language.file)).unwrap();
        let source =
            source.replacen(old, &format!("{chapter}\n{}", old.replace("decide", "unused")), 1);
        let starter = Starter::new(language, &source).await;
        for (matches, least, most) in [(1000, 0.2, 0.43), (20_000, 0.39, 0.48)] {
            let said =
                starter.play(&hall, "", &format!("{matches} --game liar --house shark")).await;
            let share = wins(&said, matches)[0] as f64 / f64::from(matches);
            assert!((least..most).contains(&share), "{fence}: {share} of {matches}");
        }
    }
}

#[test]
#[ignore = "needs node"]
fn the_guides_chance_is_the_binomial_one() {
    let code = crate::manual::blocks("docs/bots.md", "js").remove(0) + "chance(2, 3, 0.25)";
    let said = std::process::Command::new("node").args(["--print", &code]).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&said.stdout).trim(), "0.15625");
}
