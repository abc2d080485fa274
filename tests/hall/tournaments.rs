//! Tables of duels. The schedule is tested beside its code.

use futures::future::join_all;
use serde_json::json;

use crate::support::*;
use crate::tables::{host, open, seat, seated};
use crate::web::{json, start};

/// The lines of each match, and last the standings.
async fn play_out(bot: &mut Client) -> Vec<Vec<String>> {
    let mut replies = vec![bot.duel("again").await];
    while fields(replies.last().unwrap(), "RESULT").is_some() {
        replies.push(bot.duel("again").await);
    }
    replies
}

fn row<'a>(standings: &'a [String], name: &str) -> Vec<&'a str> {
    standings
        .iter()
        .map(|it| it.split(' ').collect::<Vec<_>>())
        .find(|it| it[0] == "ROW" && it[2] == name)
        .unwrap()
}

#[tokio::test]
async fn three_bots_meet_each_other_and_the_house_in_turn() {
    let (hall, web) = start(|_| ()).await;
    let mut host = hall.bot("").await;
    let (code, mut bots) = (open(&mut host, "liar 12").await, Vec::new());
    for name in ["a", "b", "c"] {
        bots.push(seat(&hall, name, &code).await);
    }
    host.ask("start").await;
    let played = join_all(bots.iter_mut().map(play_out)).await;
    let crosstable = json(web, &format!("/api/tables/{code}/crosstable"), 200).await;
    let seats = crosstable["seats"].as_array().unwrap();
    for (name, replies) in ["a", "b", "c"].into_iter().zip(&played) {
        let (standings, matches) = replies.split_last().unwrap();
        let against = |other: &str, keyword, at: usize, word| {
            let theirs = matches.iter().filter(|it| fields(it, "MATCH").unwrap()[2] == other);
            theirs.filter(|it| fields(it, keyword).unwrap()[at] == word).count()
        };
        let own = seats.iter().find(|it| it["name"] == name).unwrap();
        for (at, other) in seats.iter().map(|it| it["name"].as_str().unwrap()).enumerate() {
            let starts = ["first", "second"].map(|side| against(other, "MATCH", 5, side));
            assert_eq!(starts, if other == name { [0, 0] } else { [2, 2] });
            assert_eq!(own["beat"][at], against(other, "RESULT", 1, "win"));
        }
        assert_eq!(own["beat_house"], against("@regular", "RESULT", 1, "win"));
        assert!(
            matches
                .iter()
                .all(|it| fields(it, "RATING").is_none() && it.last().unwrap().ends_with("ranked"))
        );
        let wins = row(standings, name)[5].parse().unwrap();
        assert_eq!(
            host.ask(&format!("stats {name}")).await[0],
            format!("STAT liar 12 {wins} {} 0 bot - -", 12_i64.saturating_sub(wins))
        );
    }
    let table = json(web, &format!("/api/tables/{code}"), 200).await;
    assert_eq!(
        [&table["seats"][0]["skill"], &table["seats"][0]["forfeits"]],
        [&json!(null), &json!(0)]
    );
    // Of 12 matches each, 4 were with each other: 1.96 * sqrt(32 / 4) is 5.5.
    assert_eq!(table["lead"]["needed"], 6);
    assert_eq!(fields(played[0].last().unwrap(), "LEAD").unwrap()[1], "6");
}

#[tokio::test]
async fn a_bot_that_hangs_costs_one_clock_and_may_come_back() {
    let hall = Hall::start().await;
    let (mut host, code) = host(&hall, "liar 30 1").await;
    let (mut good, mut hung) = (seat(&hall, "good", &code).await, seat(&hall, "hung", &code).await);
    hung.send("again").await;
    host.ask("start").await;
    let played = play_out(&mut good).await;
    assert_mentions(&played[0], "FORFEIT them time");
    assert!(played[1..30].iter().all(|it| fields(it, "MATCH").unwrap()[2] == "@regular"));
    let own = row(&played[30], "hung");
    assert!(own[4..6] == ["1", "0"] && own[9].parse::<f64>().unwrap() >= 1250.0 && own[10] == "1");
    hung.reply().await;
    assert_mentions(&hung.ask("99 9").await, "FORFEIT you time");
    assert_eq!(hung.last("again").await, format!("OK over {code}"));
}

#[tokio::test]
async fn the_wait_for_a_bots_play_counts_as_its_time() {
    let hall = Hall::start().await;
    let (mut host, code) = host(&hall, "liar 1").await;
    let mut slow = seat(&hall, "slow", &code).await;
    host.ask("start").await;
    skip(15).await;
    let played = play_out(&mut slow).await;
    let moves = played[0].iter().filter(|it| it.starts_with("ASK")).count() as f64;
    assert!(row(&played[1], "slow")[9].parse::<f64>().unwrap() * moves > 14_990.0);
}

#[tokio::test]
async fn a_seat_that_never_plays_is_not_waited_for_when_it_comes_back() {
    let hall = Hall::start().await;
    let (mut host, code) = host(&hall, "liar 5").await;
    let (mut good, idle) = (seat(&hall, "good", &code).await, seat(&hall, "idle", &code).await);
    host.ask("start").await;
    skip(3).await;
    idle.finish().await;
    let _back = seat(&hall, "idle", &code).await;
    let played = play_out(&mut good).await;
    let own = row(&played[5], "idle");
    assert!(own[4] == "0" && own[9].parse::<f64>().unwrap() >= 3000.0 && own[10] == "1");
}

#[tokio::test]
async fn leaving_loses_the_match_and_the_seat_can_be_taken_back() {
    let hall = Hall::start().await;
    let (mut host, code) = host(&hall, "liar 100").await;
    let (mut a, mut b) = (seat(&hall, "a", &code).await, seat(&hall, "b", &code).await);
    host.ask("start").await;
    let (lines, ()) = tokio::join!(a.duel("play liar"), async {
        b.ask("play liar").await;
        b.refused("play liar", "busy").await;
        assert_mentions(&b.ask("leave").await, "FORFEIT you left");
    });
    assert_eq!(lines.last().unwrap(), "RESULT liar win 0 ranked");
    let (mut b, mut late) = (seated(b, &code).await, seat(&hall, "late", &code).await);
    // The table no longer waits for `b`, so that asks first.
    let [_, a_played, _] = <[_; 3]>::try_from(
        join_all([&mut b, &mut a, &mut late].map(|bot| bot.duel("again"))).await,
    )
    .unwrap();
    assert!(fields(&a_played, "RESULT").is_some());
    host.ask("stop").await;
    let standings = a.ask("again").await;
    assert_eq!(
        [row(&standings, "b")[4], row(&standings, "b")[10], row(&standings, "late")[4]],
        ["2", "1", "1"]
    );
}

#[tokio::test]
async fn a_person_who_runs_out_of_time_sits_out_until_they_press_enter() {
    let hall = Hall::start().await;
    let mut ada = hall.person().await;
    ada.send("name Ada\nhost liar 2 1\njoin 7TR\nstart").await;
    ada.until("The table plays on without you").await;
    ada.send("").await;
    ada.until("Your turn").await;
    ada.send("play liar").await;
    assert_mentions(&ada.until("Table 7TR is over after 2 rounds.").await, "leave");
}

#[tokio::test]
async fn a_locked_host_can_come_back_to_start_and_stop() {
    let hall = Hall::start().await;
    let mut first = hall.bot("teacher s3cret-word").await;
    let code = open(&mut first, "pig 5").await;
    let mut bot = seat(&hall, "a", &code).await;
    first.finish().await;
    hall.bot("stranger s3cret-word").await.refused("start", "not-allowed").await;
    // This one stays connected, as it would seem to after its network was lost.
    let mut second = hall.bot("teacher s3cret-word").await;
    assert_eq!(second.last("start").await, "OK start");
    assert!(fields(&bot.duel("again").await, "RESULT").is_some());
    assert_eq!(hall.bot("teacher s3cret-word").await.last("stop").await, "OK stop");
    assert_eq!(bot.last("again").await, format!("OK over {code}"));

    let code = open(&mut second, "21 5").await;
    second.finish().await;
    assert_mentions(
        &hall.bot("").await.ask("tables").await,
        &format!("{code} twentyone 5 0 waiting"),
    );
    skip(601).await;
    assert_mentions(&hall.bot("").await.ask("tables").await, &format!("{code} twentyone 5 0 over"));
}

pub async fn a_tournament_and_its_crosstable_survive_a_kill(db: &Db) {
    let mut server = db.serve().await;
    let mut host = server.bot("").await;
    let code = open(&mut host, "pig 100").await;
    let (mut a, mut b) =
        (seated(server.bot("a").await, &code).await, seated(server.bot("b").await, &code).await);
    host.ask("start").await;
    for _ in 0..3 {
        tokio::join!(a.duel("again"), b.duel("again"));
    }
    let (top, export) = (host.ask(&format!("top {code}")).await, format!("export --table {code}"));
    eventually(async || {
        db.try_run(&export).await.is_ok_and(|it| it.matches(",pig,3,").count() == 2)
    })
    .await;
    server.kill().await;
    assert_eq!(db.serve().await.bot("").await.ask(&format!("top {code}")).await, top);
    let rows = db.run(&export).await;
    assert!(rows.starts_with(
        "name,kind,game,rounds,wins,losses,chips,skill,rank,missed,band,margin,ms_per_move\n"
    ));
    assert_eq!(rows.matches(",0,,2,").count(), 2, "three rounds give no band: {rows}");
    let first: Vec<_> = top[1].split(' ').collect();
    let (name, wins, other) = (first[2], first[5], if first[2] == "a" { "b" } else { "a" });
    let rows = db.run(&format!("{export} --crosstable")).await;
    let rows: Vec<_> = rows.lines().collect();
    assert!(rows[0].ends_with(&format!("forfeits,vs {name} (bot),vs {other} (bot),vs @regular")));
    assert!(
        rows[1].starts_with(&format!("{name},bot,pig,1,{wins},"))
            && rows[1].ends_with(&format!(",0,,{wins},0"))
    );
}

#[tokio::test]
async fn the_rows_of_an_exported_crosstable_add_up_with_the_house() {
    let db = Db::file();
    let (hall, _) = start(|config| config.db = db.name.clone()).await;
    let (mut host, code) = host(&hall, "pig 30").await;
    let mut bot = seat(&hall, "a", &code).await;
    host.ask("start").await;
    let played = play_out(&mut bot).await;
    let wins = row(&played[30], "a")[5];
    let rows = db.run(&format!("export --table {code} --crosstable")).await;
    assert!(
        rows.contains(&format!("a,bot,pig,1,{wins},")) && rows.ends_with(&format!(",,{wins}\n"))
    );
}

#[tokio::test]
async fn a_stall_is_laid_at_the_seat_whose_move_it_is() {
    let (hall, web) = start(|_| ()).await;
    let (mut host, code) = host(&hall, "liar 5 600").await;
    let mut bots = [seat(&hall, "a", &code).await, seat(&hall, "b", &code).await];
    host.ask("start").await;
    for bot in &mut bots {
        bot.send("again").await;
    }
    let [a, b] = &mut bots;
    let (staller, innocent) = tokio::select! {
        _ = a.reply() => ("a", "b"),
        _ = b.reply() => ("b", "a"),
    };
    let seat_of = async |name: &str| {
        json(web, &format!("/api/tables/{code}/summary?name={name}&kind=bot"), 200).await["seat"]
            .take()
    };
    for seconds in [7, 14] {
        skip(7).await;
        let (staller, innocent) = (seat_of(staller).await, seat_of(innocent).await);
        assert_eq!([&staller["status"], &innocent["status"]], ["deciding", "waiting"]);
        let waiting = staller["waiting_ms"].as_u64().unwrap();
        assert!(waiting >= 1000 * seconds && staller["waited_ms"].as_u64().unwrap() >= waiting);
        assert!(innocent["waiting_ms"].is_null());
    }
    host.ask(&format!("remove {staller}")).await;
    assert_eq!(seat_of(staller).await["is_removed"], true);
    assert_eq!(seat_of(innocent).await["is_removed"], false);
}
