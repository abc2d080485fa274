//! The examples in the docs, run against a server.

use std::path::{Path, PathBuf};

use tokio::process::Command;

use crate::starters::wins;
use crate::support::*;
use crate::web::{get, request};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn pages() -> Vec<PathBuf> {
    let docs = root().join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages =
        docs.chain(["README.md", "CHANGELOG.md", "protocol.md"].map(|name| root().join(name)));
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

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut links = 0;
    for page in pages() {
        for rest in std::fs::read_to_string(&page).unwrap().split("](").skip(1) {
            let link = rest.split(')').next().unwrap();
            if link.starts_with("https:") {
                continue;
            }
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let text = std::fs::read(target).unwrap_or_else(|_| panic!("{page:?}: {link}"));
            let is_named = |line: &str| {
                let heading = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
                line.starts_with('#') && heading.replace(['.', '\'', '`'], "") == anchor
            };
            let has_heading = String::from_utf8_lossy(&text).lines().any(is_named);
            assert!(anchor.is_empty() || has_heading, "{page:?}: {link}");
            links += 1;
        }
    }
    assert!(links > 50);
}

/// Also, a route has `/events` just if it is starred, and its reply has the fields that its row names.
#[tokio::test]
async fn every_route_in_web_md_is_served_as_written() {
    let hall = Hall::with(|config| config.web = Some(([127, 0, 0, 1], 0).into())).await;
    let (web, mut bot) = (hall.web.unwrap(), hall.bot("r2").await);
    bot.duel("play liar").await;
    bot.ask("load 9").await;
    bot.ask("play guess 1 1").await;
    let mut rival = hall.bot("c3").await;
    bot.ask("host liar 1").await;
    bot.ask("join 7TR").await;
    rival.ask("join 7TR").await;
    bot.ask("start").await;
    let (lines, _) = tokio::join!(bot.duel("play liar"), rival.duel("play liar"));
    let id = fields(&lines, "MATCH").unwrap()[0].to_owned();
    let page = std::fs::read_to_string(root().join("docs/web.md")).unwrap();
    let rows: Vec<_> = page.lines().filter(|line| line.starts_with("| `/")).collect();
    assert!(rows.len() > 20);
    for row in rows {
        let (routes, gives) = row[2..].split_once(" | ").unwrap();
        for route in routes.split('`').skip(1).step_by(2) {
            let path =
                route.split('?').next().unwrap().replace("NAME", "r2").replace("CODE", "7TR");
            let path = path.replace("GAME", "pig").replace("ID", &id);
            assert_eq!(request(web, &path, "").await.0, 200, "{path}");
            if !path.starts_with("/api/") || path.ends_with("/events") {
                continue;
            }
            let has_events = request(web, &format!("{path}/events"), "").await.0 == 200;
            assert_eq!(has_events, routes.ends_with('*'), "{path}");
            let reply = get(web, &path, "").await.1;
            let words = gives.split('`').skip(1).step_by(2);
            for field in words.filter(|it| !it.contains([' ', '=']) && *it != "human") {
                let is_of_the_request = route.contains(&format!("{field}="));
                assert!(
                    is_of_the_request || reply.contains(&format!("\"{field}\":")),
                    "{path}: {field}"
                );
            }
        }
    }
}

#[tokio::test]
async fn each_command_has_a_man_page_with_its_flags() {
    let db = Db::file();
    db.run("man pages").await;
    for (page, flag) in [("dicehall", "DICEHALL_PUBLIC"), ("dicehall-admin-roster", "dry\\-run")] {
        let text = std::fs::read_to_string(db.folder.path().join(format!("pages/{page}.1")));
        assert!(text.unwrap().contains(flag), "{page}");
    }
}

#[tokio::test]
#[ignore = "needs python3"]
async fn the_guides_bot_plays_in_lanes() {
    let hall = Hall::start().await;
    let port = hall.address.port().to_string();
    let source = blocks("docs/bots.md", "python")[0].replace("2121", &port);
    let said = printed(Command::new("python3").arg("-c").arg(source)).await;
    let report = hall.bot("mybot").await.ask("report liar").await;
    assert_mentions(&report, &format!("AGAINST @shark 4000 {} ", wins(&said, 4000)[0]));
}

#[tokio::test]
#[ignore = "needs python3"]
async fn the_readme_bot_plays() {
    let hall = Hall::start().await;
    let source = blocks("README.md", "python")[0].replace("2121", &hall.address.port().to_string());
    let said = printed(Command::new("python3").arg("-c").arg(source)).await;
    assert!(said.lines().all(|it| it.starts_with("RESULT liar ")), "{said}");
    assert_eq!(hall.bot("").await.rating("mybot", "liar").await.0, 200);
}

/// Each run is a twentieth as long as written.
#[tokio::test]
#[ignore = "needs python3 and bash"]
async fn the_guides_commands_meet_the_house_and_each_other() {
    let hall = Hall::start().await;
    let run = async |script: &str| {
        let script = script.replace("2121", &hall.address.port().to_string());
        let script = script.replace(" 400 ", " 20 ").replace(" 4000 ", " 200 ");
        // Unbuffered, Python writes a line's end apart, and the copies' lines could mix.
        printed(Command::new("bash").arg("-ec").arg(script).env_remove("PYTHONUNBUFFERED")).await
    };
    let in_examples = async |script| run(&format!("cd examples\n{script}")).await;
    let [first, exam, each_other] = &blocks("docs/bots.md", "sh")[..] else {
        panic!("a command is not tested")
    };
    assert_eq!(wins(&in_examples(first).await, 200).len(), 1);
    let report = hall.bot("ada opensesame").await.ask("report liar").await;
    assert_mentions(&report, "AGAINST @shark 200 ");

    assert_eq!(wins(&in_examples(exam).await, 6000).len(), 1);

    let both = wins(&in_examples(each_other).await, 20);
    assert_eq!((both.len(), both.iter().sum()), (2, 20));

    assert_eq!(wins(&run(&blocks("README.md", "sh")[1]).await, 200).len(), 1);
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
