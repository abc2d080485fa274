//! Duels under crashes, the admin's commands and a failing store. `admin.rs` lists those that run
//! on both databases.

use std::collections::HashMap;

use crate::duels::match_of_pig;
use crate::reports::totals;
use crate::support::*;

/// Plays until the server is gone. Returns each result that it was told: the seal, whether it won,
/// and the change in its rating.
async fn grind(mut bot: Client, game: &str, most: usize) -> Vec<(String, bool, i64)> {
    let mut told = Vec::new();
    while told.len() < most {
        let lines = bot.duel(&format!("play {game}")).await;
        let Some(result) = fields(&lines, "RESULT") else { break };
        let change = fields(&lines, "RATING").unwrap()[1].parse().unwrap();
        told.push((fields(&lines, "SEAL").unwrap()[0].to_owned(), result[1] == "win", change));
    }
    told
}

/// The seats of a tournament that has started, and its code.
async fn tournament(server: &Process, names: [&str; 4]) -> (Vec<Client>, String) {
    let (mut host, mut seats) = (server.bot("").await, Vec::new());
    let code = host.last("host pig 10000").await.replace("OK host ", "");
    for name in names {
        seats.push(server.bot(name).await);
        seats.last_mut().unwrap().ask(&format!("join {code}")).await;
    }
    host.ask("start").await;
    (seats, code)
}

/// Plays at a table until the server is gone. Returns the id of each match whose result it was told.
async fn sit(mut bot: Client) -> Vec<String> {
    let mut told = Vec::new();
    loop {
        let lines = bot.duel("again").await;
        if fields(&lines, "RESULT").is_none() {
            return told;
        }
        told.push(fields(&lines, "MATCH").unwrap()[0].to_owned());
    }
}

/// `KILLS=1000 cargo test --test hall sqlite::kill_9_in_a_busy` runs it at length.
pub async fn kill_9_in_a_busy_ladder_keeps_both_results_and_ratings(db: &Db) {
    let kills = std::env::var("KILLS").map_or(3, |kills| kills.parse().unwrap());
    let names = ["a", "b", "c", "d", "e"];
    let (mut server, mut before) = (db.serve().await, [(0, 0, 1500); 5]);
    let (seated, mut seats_before) = (["s", "t", "u", "v"], [0; 4]);
    for kill in 0..kills {
        let mut bots = Vec::new();
        let began = std::time::Instant::now();
        let (seats, code) = tournament(&server, seated).await;
        let seats = futures::future::join_all(seats.into_iter().map(sit));
        for name in names {
            bots.push(grind(server.bot(name).await, "liar", usize::MAX));
        }
        let (told, told_seats, ()) = tokio::join!(futures::future::join_all(bots), seats, async {
            let mut reader = server.bot("").await;
            eventually(async || reader.rating("e", "liar").await.0 >= before[4].0 + 2 + kill % 4)
                .await;
            // Some runs last long enough to be killed in a sync.
            eventually(async || {
                kill % 4 < 3 || began.elapsed().as_millis() > 740 + kill as u128 % 60
            })
            .await;
            server.kill().await;
        });
        server = db.serve().await;
        let (mut reader, mut winners) = (server.bot("").await, HashMap::new());
        for ((name, told), before) in names.into_iter().zip(told).zip(&mut before) {
            let (stored, count) = (reader.rating(name, "liar").await, told.len() as i64);
            let (wins, change) =
                told.iter().fold((0, 0), |sum, it| (sum.0 + i64::from(it.1), sum.1 + it.2));
            // One more may have been stored, and not told.
            if stored.0 != before.0 + count + 1 {
                assert_eq!(
                    stored,
                    (before.0 + count, before.1 + wins, before.2 + change),
                    "{name}"
                );
            }
            assert_eq!(totals(&server, name, "liar").await, (stored.0, stored.1), "{name}");
            for (seal, won, _) in told {
                assert_ne!(winners.insert(seal, won), Some(won));
            }
            *before = stored;
        }
        let (mut rounds, mut wins, top) = (0, 0, reader.ask(&format!("top {code}")).await);
        for ((name, told), before) in seated.into_iter().zip(told_seats).zip(&mut seats_before) {
            let stored = reader.rating(name, "pig").await;
            let new = stored.0 - std::mem::replace(before, stored.0);
            assert!((0..=1).contains(&(new - told.len() as i64)), "{name}");
            assert_eq!(totals(&server, name, "pig").await, (stored.0, stored.1), "{name}");
            (rounds, wins) = (rounds + stored.0, wins + stored.1);
            let row = top
                .iter()
                .map(|it| it.split(' ').collect::<Vec<_>>())
                .find(|it| it[0] == "ROW" && it[2] == name);
            assert!(row.is_none_or(|row| row[4].parse::<i64>().unwrap() <= new), "{top:?}");
            if let Some(id) = told.last() {
                assert!(reader.last(&format!("replay {id}")).await.starts_with("OK replay"));
            }
        }
        assert_eq!(rounds, 2 * wins, "a match has one result stored, and not the other");
    }
}

/// Two bots in a ranked match, of which the first has a question open. Returns their names too.
async fn on_the_ladder(server: &Process, names: [&str; 2]) -> ([Client; 2], [String; 2]) {
    let mut bots = [server.bot(names[0]).await, server.bot(names[1]).await];
    loop {
        // The first to come is alone, and gets the house.
        for bot in &mut bots {
            bot.ask("play pig").await;
            bot.ask("leave").await;
        }
        bots = match_of_pig(bots, ["play pig"; 2]).await;
        let name = bots[0].last("stats").await.replace("OK stats ", "");
        let other = names.into_iter().find(|it| *it != name).unwrap().to_owned();
        let is_waiting =
            tokio::time::timeout(std::time::Duration::from_millis(300), bots[1].reply())
                .await
                .is_err();
        if is_waiting {
            return (bots, [name, other]);
        }
        for bot in &mut bots {
            bot.ask("leave").await;
        }
    }
}

pub async fn the_admin_in_mid_match_leaves_both_sides_told(db: &Db) {
    let server = db.serve().await;
    for (number, action) in
        ["kick", "ban", "remove", "reset", "rename", "season"].into_iter().enumerate()
    {
        let ([mut asked, mut other], [name, others_name]) =
            on_the_ladder(&server, [&format!("a{number}"), &format!("b{number}")]).await;
        let mut wins = asked.rating(&others_name, "pig").await.1;
        db.run(&format!("admin {action} {name}{}", if action == "rename" { " Sam" } else { "" }))
            .await;
        if matches!(action, "rename" | "season") {
            asked.send("quit").await;
            wins *= i64::from(action == "rename");
        }
        assert_in_order(&asked.rest().await, &["FORFEIT you left", "RESULT pig lose 0 ranked"]);
        let lines = other.reply().await;
        assert_in_order(&lines, &["FORFEIT them left", "RESULT pig win 0 ranked"]);
        let (_, stored_wins, rating) = other.rating("", "pig").await;
        assert_eq!(
            (stored_wins, rating.to_string().as_str()),
            (wins + 1, fields(&lines, "RATING").unwrap()[0]),
            "{action}"
        );
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_shutdown_drops_a_match_and_a_failed_store_tells_both_sides() {
    let db = Db::file();
    let mut server = db.serve().await;
    let ([mut asked, mut other], [name, _]) = on_the_ladder(&server, ["a", "b"]).await;
    let before = asked.rating("", "pig").await;
    let pid = rustix::process::Pid::from_raw(server.child.id().unwrap().cast_signed()).unwrap();
    rustix::process::kill_process(pid, rustix::process::Signal::TERM).unwrap();
    for bot in [&mut asked, &mut other] {
        let lines = bot.rest().await;
        assert!(
            fields(&lines, "RESULT").is_none() && lines.last().unwrap().starts_with("BYE shutdown")
        );
    }
    server.child.wait().await.unwrap();

    let server = db.serve().await;
    assert_eq!(server.bot("").await.rating(&name, "pig").await, before);
    let ([mut asked, mut other], _) = on_the_ladder(&server, ["a", "b"]).await;
    let intruder = rusqlite::Connection::open(&db.name).unwrap();
    intruder.execute_batch("BEGIN IMMEDIATE").unwrap();
    asked.send("leave").await;
    for bot in [&mut asked, &mut other] {
        let lines = bot.rest().await;
        assert!(
            fields(&lines, "RESULT").is_none() && lines.last().unwrap().starts_with("BYE storage")
        );
    }
}

#[cfg(unix)]
#[tokio::test]
#[ignore = "needs PostgreSQL: see tests/cluster.sh"]
async fn two_servers_lose_no_update_to_one_rating() {
    let db = crate::postgres::database().await;
    let (a, b) = tokio::join!(db.serve(), db.serve());
    let (here, there) = (a.bot("r2 hunter2").await, b.bot("r2 hunter2").await);
    let (first, second) = tokio::join!(grind(here, "pig", 40), grind(there, "pig", 40));
    let told = [first, second].concat();
    let (rounds, wins, rating) = db.serve().await.bot("").await.rating("r2", "pig").await;
    assert_eq!((rounds, wins), (80, told.iter().filter(|it| it.1).count() as i64));
    // Each change is told in whole points, so their sum is off by the rounding.
    assert!((rating - 1500 - told.iter().map(|it| it.2).sum::<i64>()).abs() <= 15);
}
