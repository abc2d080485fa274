//! The examples in the docs, run against a server.

use std::path::{Path, PathBuf};

use tokio::process::Command;

use crate::support::*;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn pages() -> Vec<PathBuf> {
    let docs = root().join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.chain(["README.md", "protocol.md"].map(|name| root().join(name)));
    pages.filter(|path| path.extension().is_some_and(|it| it == "md")).collect()
}

/// The fenced blocks of one language in a page.
pub fn blocks(page: impl AsRef<Path>, language: &str) -> Vec<String> {
    let text = std::fs::read_to_string(root().join(page)).unwrap().replace("\r\n", "\n");
    let starts =
        text.split(&format!("```{language}\n")).skip(1).map(str::to_owned).collect::<Vec<_>>();
    starts.iter().map(|rest| rest.split("```").next().unwrap().to_owned()).collect()
}

/// Whether a fresh server says just what the transcript does. `» ` marks what the client sends,
/// and a transcript that starts with it leaves out the greeting.
async fn replay(transcript: &str) -> Result<(), String> {
    let hall = Hall::start().await;
    let requests: Vec<&str> =
        transcript.lines().filter_map(|line| line.strip_prefix("» ")).collect();
    let mut client = Client::connect(hall.address).await;
    client.send(&requests.join("\n")).await;
    if transcript.starts_with("» ") {
        client.until("What is your name?").await;
    }
    let said = client.finish().await;
    let written: Vec<&str> = transcript.lines().filter(|line| !line.starts_with("» ")).collect();
    if said == written { Ok(()) } else { Err(said.join("\n")) }
}

#[tokio::test]
async fn every_transcript_is_what_the_server_says() {
    let transcripts: Vec<_> = pages().iter().flat_map(|page| blocks(page, "transcript")).collect();
    assert!(transcripts.len() >= 5);
    for transcript in transcripts {
        replay(&transcript)
            .await
            .unwrap_or_else(|said| panic!("written:\n{transcript}\nsaid:\n{said}"));
    }
}

#[tokio::test]
async fn protocol_md_covers_every_command() {
    let page = std::fs::read_to_string(root().join("protocol.md")).unwrap();
    let help = Hall::start().await.bot("").await.ask("help").await;
    for line in &help[..help.len() - 1] {
        let command = line.split([' ', ':']).nth(1).unwrap();
        assert!(page.contains(&format!("| `{command}")), "{command} is not in a table");
    }
}

#[tokio::test]
#[ignore = "needs python3"]
async fn the_readme_bot_plays() {
    let hall = Hall::start().await;
    let source = blocks("README.md", "python")[0].replace("2121", &hall.address.port().to_string());
    let said = printed(Command::new("python3").arg("-c").arg(source)).await;
    assert!(said.lines().all(|it| it.starts_with("RESULT liar ")), "{said}");
    assert_eq!(hall.bot("").await.rating("mybot", "liar").await.0, 100);
}

#[tokio::test]
#[ignore = "needs python3"]
async fn the_python_example_plays_all_four_games_and_prints_errors() {
    let hall = Hall::start().await;
    let port = hall.address.port().to_string();
    let bot = |name| {
        let mut command = Command::new("python3");
        command.arg(root().join("examples/bot.py")).args(["127.0.0.1", &port, name, "40"]);
        command
    };
    printed(&mut bot("py")).await;
    let stats = hall.bot("").await.ask("stats py").await;
    for game in ["twentyone", "guess", "double", "between"] {
        assert_mentions(&stats, &format!("STAT {game} 10 "));
    }
    let refused = bot("9lives").output().await.unwrap();
    assert!(!refused.status.success() && refused.stderr.starts_with(b"ERR bad-name"));
}

#[tokio::test]
#[ignore = "needs python3"]
async fn the_tutorial_bot_reaches_a_skill_of_100() {
    let hall = Hall::start().await;
    let source =
        blocks("docs/bots.md", "python")[0].replace("2121", &hall.address.port().to_string());
    let first = printed(Command::new("python3").arg("-c").arg(&source)).await;
    assert!(first.contains("COACH n 0.2778") && !first.ends_with(" 100.00 -\n"));
    let mended =
        printed(Command::new("python3").arg("-c").arg(source.replace("total < 18", "total < 16")))
            .await;
    assert!(!mended.contains("COACH") && mended.ends_with(" 100.00 -\n"), "{mended}");
}

#[tokio::test]
#[ignore = "needs python3"]
async fn the_tutorial_bot_loses_no_reply_when_it_sends_ahead() {
    let hall = Hall::start().await;
    let source =
        blocks("docs/bots.md", "python")[0].replace("2121", &hall.address.port().to_string());
    let functions = source.split_once("\nask(").unwrap().0;
    let ahead = r#"ask("bot\nping"); print(ask("games"))"#;
    let said =
        printed(Command::new("python3").arg("-c").arg(format!("{functions}\n{ahead}"))).await;
    assert_eq!(said.trim(), "['OK', 'ping']");
}

#[tokio::test]
#[ignore = "needs python3"]
async fn the_tutorial_bot_goes_on_to_pig_and_reaches_the_board() {
    let hall = Hall::start().await;
    let steps = blocks("docs/bots.md", "python");
    let functions = steps[0].split_once("def decide").unwrap().0;
    let source = functions.replace("2121", &hall.address.port().to_string()) + &steps[1];
    assert!(printed(Command::new("python3").arg("-c").arg(source)).await.contains("STAT pig 200 "));
    assert_mentions(&hall.bot("").await.ask("top pig").await, "ROW 1 ada bot 200 ");
}

/// The wins in each `Won W of N.` line that has so many matches.
fn wins(said: &str, matches: u32) -> Vec<i64> {
    let end = format!(" of {matches}.");
    said.lines()
        .filter_map(|it| it.strip_prefix("Won ")?.strip_suffix(&end)?.parse().ok())
        .collect()
}

#[tokio::test]
#[ignore = "needs python3 and bash"]
async fn the_tutorials_commands_meet_the_house_their_author_each_other_and_a_table() {
    let hall = Hall::start().await;
    let run = async |script: &str| {
        let script = script.replace("2121", &hall.address.port().to_string());
        printed(Command::new("bash").arg("-ec").arg(script + "wait")).await
    };
    let [house, author, versions, table] = &blocks("docs/bots.md", "sh")[..] else {
        panic!("a command is not tested")
    };
    assert_eq!(wins(&run(house).await, 100).len(), 1);

    let mut ada = hall.person().await;
    ada.send("name ada opensesame\nplay liar ada").await;
    let leave = async {
        while !ada.line().await.starts_with("A new hand.") {}
        ada.send("leave").await;
    };
    assert_eq!(wins(&tokio::join!(run(author), leave).0, 1), [1]);

    let both = wins(&run(versions).await, 400);
    assert_eq!((both.len(), both.iter().sum()), (2, 400));

    let (mut host, code) = crate::tables::host(&hall, "twentyone 3").await;
    let start = async {
        eventually(async || host.ask("tables").await[0].ends_with(" 1 waiting")).await;
        host.ask("start").await;
    };
    let table = table.replace("7TR", &code);
    assert!(tokio::join!(run(&table), start).0.contains("ROW 1 ada bot 3 "));
}

/// Each example bot, ready for its arguments.
pub fn example_bots() -> [Command; 3] {
    let mut bots = ["python3", "bash", env!("CARGO")].map(Command::new);
    bots[0].arg("examples/bot.py");
    bots[1].arg("examples/bot.sh");
    bots[2].args(["run", "--quiet", "--example", "bot", "--"]);
    bots
}

#[tokio::test]
#[ignore = "needs python3 and bash, and runs cargo"]
async fn every_example_bot_plays_its_rounds_perfectly() {
    let hall = Hall::start().await;
    let port = hall.address.port().to_string();
    for (name, mut bot) in ["py", "sh", "rs"].into_iter().zip(example_bots()) {
        let stats = printed(bot.args(["127.0.0.1", &port, name, "80"])).await;
        assert!(stats.contains("STAT all 80 ") && stats.ends_with(" bot 100.00 -\n"), "{stats}");
    }
}

#[tokio::test]
#[ignore = "needs python3 and bash, and runs cargo"]
async fn every_example_bot_sits_at_a_table_until_it_is_over() {
    let hall = Hall::start().await;
    let port = hall.address.port().to_string();
    for game in ["twentyone", "between"] {
        let (mut host, code) = crate::tables::host(&hall, &format!("{game} 30")).await;
        let bots =
            ["py", "sh", "rs"].into_iter().zip(example_bots()).map(async |(name, mut bot)| {
                printed(bot.args(["127.0.0.1", &port, name, "--join", &code])).await
            });
        let start = async {
            eventually(async || host.ask("tables").await[0].ends_with(" 3 waiting")).await;
            host.ask("start").await;
        };
        for standings in tokio::join!(futures::future::join_all(bots), start).0 {
            // The same dice and the same play, so a tie.
            assert_eq!(
                standings
                    .lines()
                    .filter(|it| it.starts_with("ROW 1 ") && it.contains(" bot 30 "))
                    .count(),
                3
            );
        }
    }
}

#[tokio::test]
#[ignore = "needs python3 and bash, and runs cargo"]
async fn every_example_bot_plays_both_duels_and_says_how_it_did() {
    let hall = Hall::start().await;
    let port = hall.address.port().to_string();
    for game in ["pig", "liar"] {
        for against in [&[][..], &["--against", "@rookie"]] {
            for (name, mut bot) in ["py", "sh", "rs"].into_iter().zip(example_bots()) {
                bot.args(["--game", game, "127.0.0.1", &port, name, "10"]).args(against);
                let said = printed(&mut bot).await;
                let (ranked, won, _) = hall.bot("").await.rating(name, game).await;
                assert_eq!((ranked, wins(&said, 10).len()), (10, 1), "{said}");
                assert!(!against.is_empty() || wins(&said, 10) == [won], "{said}");
            }
        }
    }
}

/// No table of a duel is needed: the lines of one are played to the bot, with some that are unknown.
#[tokio::test]
#[ignore = "needs python3 and bash, and runs cargo"]
async fn every_example_bot_plays_a_duel_in_a_seat_by_the_same_rules() {
    use tokio::io::BufReader;
    let pig = [("ASK pig 20 30 14", "y"), ("ASK pig 0 0 15 later", "n")];
    let liar = [
        ("ASK bid 0 0 5 23346", "1 2"),
        ("ASK bid 4 3 5 23346", "5 3"),
        ("ASK bid 5 3 5 23346", "liar"),
        ("ASK bid 2 6 3 26", "liar"),
    ];
    for (game, questions) in [("pig", &pig[..]), ("liar", &liar)] {
        for mut bot in example_bots() {
            let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
            let port = listener.local_addr().unwrap().port().to_string();
            let table = async {
                let mut seat = Client(BufReader::new(listener.accept().await.unwrap().0));
                assert_eq!(seat.line().await, "bot ada");
                let (joined, play) = (format!("OK join 7TR {game} 1"), format!("play {game}"));
                let result = format!("NEW line\nRESULT {game} win 0 ranked");
                let opening = [("OK bot 1 ada", "join 7TR"), (&joined, &play)];
                for (line, answer) in [&opening, questions, &[(&result, &play)]].concat() {
                    seat.send(line).await;
                    assert_eq!(seat.line().await, answer, "{line}");
                }
                seat.send("OK over 7TR").await;
            };
            tokio::join!(printed(bot.args(["127.0.0.1", &port, "ada", "--join", "7TR"])), table);
        }
    }
}

#[tokio::test]
#[ignore = "needs systemd-analyze"]
async fn the_systemd_unit_passes_verify() {
    let db = Db::file();
    let unit = blocks("docs/hosting.md", "ini").concat();
    db.write(
        "dicehall.service",
        unit.replace("/usr/local/bin/dicehall", env!("CARGO_BIN_EXE_dicehall")),
    );
    let mut verify = Command::new("systemd-analyze");
    let output =
        verify.arg("verify").arg(db.folder.path().join("dicehall.service")).output().await.unwrap();
    assert!(
        output.status.success() && !String::from_utf8_lossy(&output.stderr).contains("dicehall"),
        "{output:?}"
    );
}
