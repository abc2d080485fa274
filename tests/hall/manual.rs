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
        // A ranked round cannot be loaded, so a transcript may leave one die to chance.
        let mut result = replay(&transcript).await;
        for _ in 0..150 {
            if result.is_err() {
                result = replay(&transcript).await;
            }
        }
        result.unwrap_or_else(|said| panic!("written:\n{transcript}\nsaid:\n{said}"));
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
    printed(Command::new("python3").arg("-c").arg(source)).await;
    assert_eq!(hall.bot("").await.record("mybot", "bot").await.rounds, 100);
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
