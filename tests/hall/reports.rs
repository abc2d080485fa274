//! Versions and their reports. The statistics and the advice are tested beside their code.

use std::collections::BTreeMap;

use crate::support::*;
use crate::tables::{host, seated};

fn all<'a>(lines: &'a [String], keyword: &str) -> Vec<Vec<&'a str>> {
    let words = lines.iter().map(|line| line.split(' ').collect::<Vec<_>>());
    words.filter(|it| it[0] == keyword).map(|it| it[1..].to_vec()).collect()
}

/// The label, matches and wins of each version, newest first.
async fn versions(bot: &mut Client, game: &str) -> Vec<(String, i64, i64)> {
    let lines = bot.ask(&format!("report {game}")).await;
    let read = |it: Vec<&str>| (it[0].into(), it[2].parse().unwrap(), it[3].parse().unwrap());
    all(&lines, "VERSION").into_iter().map(read).collect()
}

/// The matches and wins of a record's versions together.
pub async fn totals(server: &Process, name: &str, game: &str) -> (i64, i64) {
    let versions = versions(&mut server.bot(name).await, game).await;
    versions.iter().fold((0, 0), |sum, it| (sum.0 + it.1, sum.1 + it.2))
}

/// Returns the wins.
async fn play(bot: &mut Client, label: &str, request: &str, matches: usize) -> i64 {
    assert_eq!(bot.ask(&format!("version {label}")).await, [format!("OK version {label}")]);
    let mut wins = 0;
    for _ in 0..matches {
        wins += i64::from(fields(&bot.duel(request).await, "RESULT").unwrap()[1] == "win");
    }
    wins
}

/// Plays a match of `liar` that has every cause in it now and then, and counts those from its lines.
async fn count_causes(bot: &mut Client, causes: &mut BTreeMap<&str, [u64; 2]>) {
    let (mut request, mut bids, mut dice) = ("play liar @rookie".to_owned(), vec![], String::new());
    loop {
        for line in bot.ask(&request).await {
            match line.split(' ').collect::<Vec<_>>()[..] {
                ["HAND", own, _] => (bids, dice) = (vec![], own.into()),
                ["BID", _, count, face] => bids.push((count.parse().unwrap(), face.to_owned())),
                ["SHOWN", theirs, _] => dice += theirs,
                ["LOST", who, _] => {
                    let holds = |(count, face): &(usize, String)| {
                        dice.chars().filter(|die| *die == '6' || face.contains(*die)).count()
                            >= *count
                    };
                    let cause = match bids.iter().rev().map(holds).collect::<Vec<_>>()[..] {
                        [true, ..] => "wrong-call",
                        [false] => "bad-opening",
                        [false, false, ..] => "missed-call",
                        _ => "overbid",
                    };
                    causes.entry(cause).or_default()[usize::from(who == "them")] += 1;
                }
                ["ASK", _, count, _, theirs, own] => {
                    let (count, most) = (
                        count.parse::<usize>().unwrap(),
                        own.len() + theirs.parse::<usize>().unwrap(),
                    );
                    request = match count {
                        0 => format!("{} 3", rand::random_range(1..=most)),
                        _ if count == most || rand::random() => "liar".into(),
                        _ => format!("{} 3", count + 1),
                    };
                }
                ["RESULT", ..] => return,
                _ => {}
            }
        }
    }
}

#[tokio::test]
async fn each_lost_die_is_counted_under_the_cause_that_its_lines_show() {
    let hall = Hall::start().await;
    let (mut bot, mut causes) = (hall.bot("r2").await, BTreeMap::new());
    for _ in 0..60 {
        count_causes(&mut bot, &mut causes).await;
    }
    let lines = bot.ask("report liar").await;
    let told =
        all(&lines, "LOSS").into_iter().map(|it| (it[0], [1, 2].map(|at| it[at].parse().unwrap())));
    assert_eq!(told.collect::<BTreeMap<_, _>>(), causes);
}

#[tokio::test]
async fn a_report_compares_the_last_two_versions_against_each_house_bot() {
    let hall = Hall::start().await;
    let mut bot = hall.bot("r2").await;
    bot.ask("version old").await;
    let mut forfeits = 0;
    for name in ["@rookie", "@regular", "@shark"].repeat(30) {
        let lines = bot.ask("play pig @all").await;
        assert_eq!(fields(&lines, "MATCH").unwrap()[2], name);
        // Once in a long while, a match is lost before its first question.
        forfeits += all(&lines, "ASK").len();
        bot.ask("leave").await;
    }
    let wins = play(&mut bot, "New-1.0_b", "play pig @rookie", 90).await;
    let lines = bot.ask("report pig New-1.0_b old").await;
    assert_eq!(
        versions(&mut bot, "pig").await,
        [("New-1.0_b".into(), 90, wins), ("old".into(), 90, 0)]
    );
    assert_eq!(all(&lines, "AGAINST").concat()[..3], ["@rookie", "90", &wins.to_string()]);
    let [change] = &all(&lines, "CHANGE")[..] else { panic!("{lines:?}") };
    assert_eq!(
        [change[0], change[1], change[2], change[5]],
        ["old", "@rookie", &format!("{:.4}", wins as f64 / 90.0), "better"]
    );
    assert_mentions(&lines, "TEXT Against @rookie, version New-1.0_b is better than version old.");
    assert_mentions(&lines, "TEXT You hold too soon when they have 70 or more");
    assert_silent_on(&lines, "LOSS");
    assert_eq!(lines.last().unwrap(), "OK report pig New-1.0_b");

    let lines = bot.ask("report pig old New-1.0_b").await;
    assert_eq!(all(&lines, "CHANGE")[0][5], "worse");
    assert_eq!(all(&lines, "AGAINST")[2], ["@shark", "30", "0", "0.0000", "0.1135"]);
    assert_mentions(&lines, &format!("TEXT You forfeited {forfeits} of 90"));
    assert_silent_on(&lines, "skill");
}

#[tokio::test]
async fn pig_is_judged_by_its_mistakes_which_takes_few_matches() {
    let hall = Hall::start().await;
    let mut bot = hall.bot("r2").await;
    for (label, most) in [("a", 13), ("b", 21)] {
        bot.ask(&format!("version {label}")).await;
        let rolls = |ask: &str| ask.rsplit(' ').next().unwrap().parse::<u8>().unwrap() < most;
        let answer = |ask: &str| if rolls(ask) { "y" } else { "n" }.into();
        bot.waves_by(answer, "play pig @shark", 100, 400, |_| ()).await;
    }
    let lines = bot.ask("report pig").await;
    assert_eq!(all(&lines, "CHANGE")[0][5..], ["better", "skill"]);
}

#[tokio::test]
async fn advice_and_tables_are_about_the_opponent_that_was_just_played() {
    let hall = Hall::start().await;
    let mut bot = hall.bot("r2").await;
    let mut told_after = async |opponent: &str, matches| {
        bot.waves(&format!("play liar {opponent}"), 100, matches).await;
        let lines = bot.ask("report liar").await;
        lines.into_iter().filter(|it| it.starts_with("TEXT")).collect::<Vec<_>>()
    };
    assert_mentions(&told_after("@all", 300).await, "How @shark plays");
    let of_sleuth = told_after("@sleuth", 300).await;
    assert!(
        of_sleuth[0].contains("of 300 against @sleuth") && of_sleuth[1].contains("has noticed")
    );
    let of_shark = told_after("@shark", 1).await;
    assert_silent_on(&of_shark, "@sleuth");
    // Each match has at most five calls that lose, and four that win.
    let calls = of_shark[1].split(" such calls").next().unwrap().rsplit(' ').next().unwrap();
    assert!(calls.parse::<u32>().unwrap() <= 9 * 101, "{of_shark:?}");
}

#[tokio::test]
async fn what_cannot_be_reported_or_labelled_is_refused_with_its_mend() {
    let hall = Hall::start().await;
    let mut bot = hall.bot("").await;
    bot.duel("play liar").await;
    bot.refused("report liar", "not-found").await;
    bot.ask("name r2").await;
    bot.refused("report liar", "not-found").await;
    play(&mut bot, &"a".repeat(24), "play liar", 20).await;
    for request in [
        "version",
        "version a/b",
        &format!("version {}", "a".repeat(25)),
        "version a b",
        "report guess",
        "report liar a b c",
    ] {
        bot.refused(request, "bad-argument").await;
    }
    for request in ["report pig", "report liar b", &format!("report liar {} b", "a".repeat(24))] {
        bot.refused(request, "not-found").await;
    }
    bot.ask("play liar").await;
    bot.refused("version b", "busy").await;
    assert_mentions(&bot.ask("report").await, "TEXT In 20 matches on the ladder");
}

#[tokio::test]
async fn opponents_are_ones_own_versions_or_players_and_tables_count() {
    let hall = Hall::start().await;
    let (mut old, mut new) = (hall.bot("r2 hunter2").await, hall.bot("r2 hunter2").await);
    let (wins, _) = tokio::join!(
        play(&mut new, "new", "play liar r2", 3),
        play(&mut old, "old", "play liar r2", 3)
    );
    let (mut host, code) = host(&hall, "liar 2").await;
    let (mut new, mut other) =
        (seated(new, &code).await, seated(hall.bot("c3").await, &code).await);
    host.ask("start").await;
    tokio::join!(play(&mut new, "cup", "again", 2), play(&mut other, "-", "again", 2));
    let against = |lines: Vec<String>| all(&lines, "AGAINST").concat()[..3].join(" ");
    assert_eq!(against(old.ask("report liar new").await), format!("version:old 3 {wins}"));
    assert_eq!(against(old.ask("report liar old").await), format!("version:new 3 {}", 3 - wins));
    assert!(against(old.ask("report liar cup").await).starts_with("players 2 "));
    assert_eq!(other.last("report liar").await, "OK report liar -");
}

#[tokio::test]
async fn a_person_gets_their_own_play_judged_and_not_their_bots() {
    let hall = Hall::start().await;
    play(&mut hall.bot("Ada").await, "bots", "play liar", 1).await;
    let lines = hall.typed("Ada;play liar @rookie;10 6;leave;report").await;
    assert_mentions(&lines, "You have won 0 of 1 against @rookie");
    assert_mentions(&lines, "No habit stands out");
}

pub async fn the_last_50_labels_are_kept_through_seasons_and_backups_until_a_removal(db: &Db) {
    let mut server = db.serve().await;
    let mut bot = server.bot("r2").await;
    // More than are kept as replays.
    let wins = play(&mut bot, "first", "play liar @rookie", 110).await;
    for number in 0..120 {
        play(&mut bot, &format!("v{number}"), "play liar @rookie", 1).await;
        if number % 40 == 0 {
            bot.ask("version first").await;
            bot.ask("play liar @rookie").await;
            bot.ask("leave").await;
            db.run(&format!("admin season s{number}")).await;
        }
    }
    let before = versions(&mut bot, "liar").await;
    assert_eq!(
        (before.len(), &before[0].0, &before[39]),
        (50, &"v119".into(), &("first".into(), 113, wins))
    );
    server.kill().await;
    db.run("backup copy.db").await;
    let copy = Process::serve(db.folder.path().join("copy.db")).await;
    let server = db.serve().await;
    for server in [&copy, &server] {
        assert_eq!(versions(&mut server.bot("r2").await, "liar").await, before);
    }
    let rows = async || sql::number(db, "SELECT count(*) FROM versions").await;
    assert_eq!(rows().await, 50);
    db.run("admin rename r2 r3").await;
    assert_eq!(versions(&mut server.bot("r3").await, "liar").await, before);
    db.run("admin remove r3").await;
    assert_eq!(rows().await, 0);
}

pub async fn a_damaged_tally_is_lost_and_nothing_else(db: &Db) {
    let mut server = db.serve().await;
    let mut bot = server.bot("r2").await;
    for label in ["a", "b"] {
        play(&mut bot, label, "play liar", 2).await;
    }
    server.kill().await;
    let mut server = db.serve().await;
    sql::execute(db, "UPDATE versions SET tally = 'x' WHERE label = 'a'").await;
    let mut bot = server.bot("r2").await;
    assert_eq!(versions(&mut bot, "liar").await.len(), 1);
    play(&mut bot, "a", "play liar", 1).await;
    server.kill().await;
    assert_eq!(totals(&db.serve().await, "r2", "liar").await.0, 3);
}

#[tokio::test]
#[cfg(unix)]
#[ignore = "needs PostgreSQL: see tests/cluster.sh"]
async fn copies_of_one_version_add_up_over_two_servers() {
    let db = crate::postgres::database().await;
    let (a, b) = tokio::join!(db.serve(), db.serve());
    let mut copies = Vec::new();
    for server in [&a, &b, &a, &b] {
        copies.push(server.bot("r2 hunter2").await);
    }
    let wins = futures::future::join_all(
        copies.iter_mut().map(|bot| play(bot, "v", "play liar @all", 30)),
    )
    .await;
    for bot in &mut copies {
        assert_eq!(versions(bot, "liar").await, [("v".into(), 120, wins.iter().sum())]);
    }
}
