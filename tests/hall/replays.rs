//! Kept matches. `admin.rs` lists those that run on both databases.

use std::collections::HashSet;

use tokio::process::Command;

use crate::duels::match_of_pig;
use crate::support::*;
use crate::web::{json, start};

fn id_of(lines: &[String]) -> String {
    fields(lines, "MATCH").unwrap()[0].to_owned()
}

/// What `replay` should give for a match that was told in these lines.
fn replay_of(lines: &[String]) -> Vec<String> {
    let is_data =
        |line: &&String| !["ASK", "RATING", "RESULT"].iter().any(|it| line.starts_with(it));
    let end = format!("OK replay {} {}", id_of(lines), fields(lines, "RESULT").unwrap()[1]);
    lines.iter().filter(is_data).cloned().chain([end]).collect()
}

#[tokio::test]
async fn a_replay_gives_the_lines_as_each_side_got_them() {
    let hall = Hall::start().await;
    let (mut a, mut b, mut guest) = (hall.bot("a").await, hall.bot("b").await, hall.bot("").await);
    a.refused("replay", "not-found").await;
    for game in ["pig", "liar"] {
        let requests = ["b", "a"].map(|name| format!("play {game} {name}"));
        let (of_a, of_b) = tokio::join!(a.duel(&requests[0]), b.duel(&requests[1]));
        let request = format!("replay {}", id_of(&of_a).to_uppercase());
        assert_eq!(a.ask("replay").await, replay_of(&of_a));
        assert_eq!(b.ask(&request).await, replay_of(&of_b));
        let first = if of_a[0].ends_with("first") { &of_a } else { &of_b };
        assert_eq!(guest.ask(&request).await, replay_of(first));
        let (listed, result) = (guest.ask("matches A").await, fields(&of_a, "RESULT").unwrap()[1]);
        assert!(
            listed[0]
                .starts_with(&format!("PLAYED {} {game} b bot {result} practice 1", id_of(&of_a)))
        );
        assert_eq!(listed.last().unwrap(), "OK matches a");
    }
    assert_eq!(id_of(&guest.duel("play pig").await), "-");
    for request in ["matches", "matches nobody", "replay", "replay -", "replay 123"] {
        guest.refused(request, "not-found").await;
    }
}

#[tokio::test]
async fn a_match_in_play_has_no_replay_and_a_forfeit_has_one() {
    let hall = Hall::start().await;
    let mut bot = hall.bot("r2").await;
    let mut lines = bot.ask("play liar").await;
    bot.refused(&format!("replay {}", id_of(&lines)), "not-found").await;
    assert_eq!(bot.ask("matches").await, ["OK matches r2"]);
    lines.extend(bot.ask("leave").await);
    assert_eq!(bot.ask("replay").await, replay_of(&lines));
    let own = [hall.bot("twin s3cret-word").await, hall.bot("twin s3cret-word").await];
    let [mut twin, _other] = match_of_pig(own, ["play pig twin"; 2]).await;
    twin.ask("leave").await;
    assert_eq!(twin.ask("matches").await.len(), 2);
}

#[tokio::test]
async fn a_person_and_the_web_can_follow_a_match() {
    let (hall, web) = start(|_| ()).await;
    let lines = hall.bot("r2").await.duel("play liar").await;
    let (id, count) =
        (id_of(&lines), |start| lines.iter().filter(|it| it.starts_with(start)).count());
    let typed = hall.typed(&format!("matches r2\nreplay {id}\n")).await;
    assert_in_order(&typed, &["The matches of r2, newest first"]);
    assert_eq!(typed.iter().filter(|it| it.starts_with("A new hand.")).count(), count("HAND"));
    assert_eq!(
        typed.iter().filter(|it| it.ends_with("% likely by their own dice.")).count(),
        count("BID") + count("CALLED")
    );

    let whole = json(web, &format!("/api/matches/{id}"), 200).await;
    let own = usize::from(lines[0].ends_with("second"));
    assert_eq!(whole["players"][own]["name"], "r2");
    assert_eq!(whole["seed"], fields(&lines, "SEED").unwrap()[0]);
    let choices = whole["events"].as_array().unwrap().iter().filter(|it| it["player"] == own);
    let questions = choices.filter_map(|it| it.get("asked")).map(|it| {
        let dice: String = it["dice"].as_array().unwrap().iter().map(ToString::to_string).collect();
        format!("ASK bid {} {} {} {dice}", it["count"], it["face"], it["theirs"])
    });
    assert!(questions.eq(lines.iter().filter(|it| it.starts_with("ASK")).cloned()));
    let played = json(web, &format!("/api/matches/{id}?side={own}"), 200).await;
    let asked = played["story"].as_array().unwrap().iter().filter(|it| it["is_asked"] == true);
    assert_eq!(asked.count(), count("ASK"));
    json(web, &format!("/api/matches/{id}?side=2"), 400).await;
    let listed = json(web, "/api/players/R2/matches?whole=true", 200).await;
    assert_eq!(listed["matches"][0]["events"], whole["events"]);
    assert_eq!(listed["matches"][0]["result"], fields(&lines, "RESULT").unwrap()[1]);
    json(web, "/api/players/r2/matches?whole=2", 400).await;
    json(web, "/api/matches/%3Cb%3E", 404).await;
}

/// The support's bot opens with one two and calls every bid, so it soon calls one that it holds itself.
#[tokio::test]
async fn a_replay_of_liar_has_chances_causes_and_each_players_mistakes() {
    let (hall, web) = start(|_| ()).await;
    let (mut a, mut b) = (hall.bot("a").await, hall.bot("b").await);
    let mut costs_seen = 0;
    while costs_seen < 5 {
        let (lines, _) = tokio::join!(a.duel("play liar b"), b.duel("play liar a"));
        let id = id_of(&lines);
        let whole = json(web, &format!("/api/matches/{id}"), 200).await;
        let events = whole["events"].as_array().unwrap();
        let calls = events.windows(2).filter(|pair| pair[0]["type"] == "call");
        let (mut wrong_calls, mut costs) = (0, [Vec::new(), Vec::new()]);
        for (call, lost) in calls.map(|pair| (&pair[0], &pair[1])) {
            let is_wrong = call["player"] == lost["player"];
            assert_eq!(lost["cause"], if is_wrong { "wrong-call" } else { "bad-opening" });
            wrong_calls += usize::from(is_wrong);
            let asked = &call["asked"];
            let holds = asked["dice"].as_array().unwrap().iter().any(|it| it == 2 || it == 6);
            let none_fits = (2.0_f64 / 3.0).powf(asked["theirs"].as_f64().unwrap());
            let chance = if holds { 1.0 } else { 1.0 - none_fits };
            assert!((call["bid_chance"].as_f64().unwrap() - chance).abs() < 1e-6, "{call}");
            let cost = call["cost"].as_f64().unwrap();
            assert!(cost > 0.0 || !holds, "{call}");
            costs[usize::from(call["player"] == 1)].extend((cost > 0.0).then_some(cost));
        }
        assert!(events.iter().all(|it| it.get("chance").is_none()));

        let typed = hall.typed(&format!("replay {id}\n")).await;
        let text = typed.iter().map(|it| it.trim()).collect::<Vec<_>>().join(" ");
        assert_eq!(text.matches("called a bid that held, and lost ").count(), wrong_calls);
        let lists: Vec<_> = text.split(" made ").skip(1).collect();
        assert_eq!(lists.len(), costs.iter().filter(|costs| !costs.is_empty()).count());
        for (costs, list) in costs.iter_mut().filter(|costs| !costs.is_empty()).zip(lists) {
            costs.sort_by(|a, b| b.total_cmp(a));
            let told = list.split("It cost ").skip(1).map(|it| it.split('%').next().unwrap());
            let worst = costs.iter().take(5).map(|it| format!("{:.1}", 100.0 * it));
            assert_eq!(told.collect::<Vec<_>>(), worst.collect::<Vec<_>>(), "{text}");
        }
        costs_seen += costs.concat().len();
    }
}

pub async fn each_record_keeps_its_newest_matches_through_a_kill(db: &Db) {
    let mut server = db.serve().await;
    let (mut bot, mut played) = (server.bot("r2").await, Vec::new());
    let practice = bot.duel("practice liar").await;
    for _ in 0..150 {
        played.push(bot.duel("play liar").await);
    }
    assert_eq!(played.iter().map(|it| id_of(it)).collect::<HashSet<_>>().len(), 150);
    for _ in 0..2 {
        let listed = bot.ask("matches").await;
        let listed = listed.iter().filter_map(|it| it.strip_prefix("PLAYED ")?.split(' ').next());
        let kept = played[50..].iter().rev().chain([&practice]);
        assert!(listed.eq(kept.map(|it| id_of(it))));
        assert_eq!(bot.ask("replay").await, replay_of(&played[149]));
        bot.refused(&format!("replay {}", id_of(&played[49])), "not-found").await;
        server.kill().await;
        server = db.serve().await;
        bot = server.bot("r2").await;
    }
}

pub async fn the_admin_and_a_backup_reach_kept_matches(db: &Db) {
    let server = db.serve().await;
    let (mut a, mut b) = (server.bot("alpha").await, server.bot("beta").await);
    let (lines, _) = tokio::join!(a.duel("play pig beta"), b.duel("play pig alpha"));
    let alone = id_of(&b.duel("play pig").await);
    db.run("backup copy.db").await;
    let copy = Process::serve(db.folder.path().join("copy.db")).await;
    assert_eq!(copy.bot("alpha").await.ask("replay").await, replay_of(&lines));
    db.run("admin rename beta gamma").await;
    assert_eq!(fields(&a.ask("replay").await, "MATCH").unwrap()[2], "gamma");
    db.run("admin remove gamma").await;
    assert_eq!(fields(&a.ask("matches").await, "PLAYED").unwrap()[2], "-");
    a.refused(&format!("replay {alone}"), "not-found").await;
    assert_eq!(server.bot("gamma").await.ask("matches").await, ["OK matches gamma"]);
}

/// Each line of the fixture that starts with `match` holds the bytes of one, and its replay follows.
#[tokio::test]
async fn matches_in_the_first_encoding_still_replay() {
    let db = Db::file();
    let server = db.serve().await;
    let mut bot = server.bot("r2 s3cret-word").await;
    let file = rusqlite::Connection::open(&db.name).unwrap();
    for kept in include_str!("../fixtures/matches-1.txt").split("match ").skip(1) {
        let (bytes, lines) = kept.split_once('\n').unwrap();
        let id = lines.split(' ').nth(1).unwrap();
        let add = "INSERT INTO matches VALUES (1, 'bot', 'any', 'any', 0, ?1, unhex(?2))";
        file.execute(add, (i64::from_str_radix(id, 36).unwrap(), bytes)).unwrap();
        assert_eq!(bot.ask(&format!("replay {id}")).await, lines.lines().collect::<Vec<_>>());
    }
    assert_eq!(bot.ask("matches").await.len(), 4);
}

#[tokio::test]
#[ignore = "needs Python"]
async fn the_verifier_catches_any_one_changed_die() {
    let hall = Hall::start().await;
    let (mut bot, db) = (hall.bot("r2").await, Db::file());
    let verify = async |lines: &[String]| {
        db.write("lines.txt", lines.join("\r\n"));
        let mut command = Command::new("python3");
        command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/verify.py"));
        let output = command.arg(db.folder.path().join("lines.txt")).output().await.unwrap();
        (output.status.success(), String::from_utf8(output.stdout).unwrap().contains("WRONG"))
    };
    let lines = [bot.duel("play liar").await, bot.duel("play pig").await].concat();
    assert_eq!(verify(&lines).await, (true, false));
    assert_eq!(verify(&lines[..3]).await, (false, false));
    let mut sealed_late = lines.clone();
    sealed_late.swap(1, 2);
    assert_eq!(verify(&sealed_late).await, (false, true));
    let (mut nested, other) = (lines.clone(), bot.ask("replay").await);
    nested[2] = "HAND 1 5".into();
    nested.splice(3..3, other);
    assert_eq!(verify(&nested).await, (false, true));
    for start in ["HAND ", "SHOWN ", "ROLLED them ", "SEAL ", "SEED "] {
        let mut changed = lines.clone();
        let line = changed.iter_mut().rfind(|it| it.starts_with(start)).unwrap();
        let other = if line[start.len()..].starts_with('2') { "3" } else { "2" };
        line.replace_range(start.len()..=start.len(), other);
        assert_eq!(verify(&changed).await, (false, true), "{start}");
    }
}
