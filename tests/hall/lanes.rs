//! Lanes over sockets. That they play as lone matches do is tested beside the conversation.

use crate::support::*;

async fn counted(bot: &mut Client, game: &str, label: &str) -> Told {
    let report = bot.ask(&format!("report {game} {label}")).await;
    let version = fields(&report, &format!("VERSION {label} {game}"));
    let number = |at: usize| version.as_ref().map_or(0, |it| it[at].parse().unwrap());
    Told { matches: number(0), wins: number(1) }
}

#[tokio::test]
async fn a_thousand_lanes_are_all_counted_and_the_newest_matches_are_kept() {
    let hall = Hall::start().await;
    let mut bot = hall.bot("r2").await;
    let told = bot.waves("play liar @all", 1000, 1500).await;
    assert_eq!((told.matches, counted(&mut bot, "liar", "-").await), (1500, told));
    assert_mentions(&bot.ask("report").await, "AGAINST @shark 500 ");

    let begun = bot.ask("9: play liar @shark").await;
    let ended = bot.ask("9: leave").await;
    assert_eq!(ended.last().unwrap(), "RESULT liar lose 0 practice");
    assert_eq!(bot.ask("matches").await.len(), 101);
    assert_eq!(bot.ask("replay").await[..2], begun[..2]);
}

#[tokio::test]
async fn a_lane_refuses_all_but_practice_against_the_house() {
    let hall = Hall::start().await;
    let mut bot = hall.bot("r2").await;
    bot.ask("1: play pig @rookie").await;
    for (request, code) in [
        ("0: play liar @shark", "bad-argument"),
        ("1001: play liar @shark", "bad-argument"),
        ("99999999999999999999: y", "bad-argument"),
        ("2: play pig @sleuth", "bad-argument"),
        ("2: play liar", "not-allowed"),
        ("2: play liar c3", "not-allowed"),
        ("2: play 21", "not-allowed"),
        ("2: practice liar @shark", "not-allowed"),
        ("2: quit", "not-allowed"),
        ("2: top of the world", "not-allowed"),
        ("2: again", "not-found"),
        ("2: y", "no-question"),
        ("2: hint", "no-question"),
        ("y", "no-question"),
        ("1:", "bad-answer"),
        ("1: 2: y", "bad-answer"),
        ("1: play pig @rookie", "busy"),
        ("1: again", "busy"),
        ("name c3", "busy"),
        ("bot c3", "busy"),
    ] {
        bot.refused(request, code).await;
    }
    assert_eq!(bot.last("2: leave").await, "OK leave");
    assert!(bot.play("21").await.ends_with(" ranked"));
    assert_eq!(bot.last("1: leave").await, "RESULT pig lose 0 practice");
    assert_eq!(bot.last("bot c3").await, "OK bot 1 c3");

    bot.refused("bot 9lives", "bad-name").await;
    for request in ["1: again", "play liar @shark"] {
        bot.refused(request, "not-allowed").await;
    }
    assert_silent_on(&hall.typed("Ada;1: play liar @shark").await, "@shark (the house)");
}

#[tokio::test]
async fn a_match_counts_for_the_version_that_began_it_and_an_open_lane_for_nothing() {
    let hall = Hall::start().await;
    let mut bot = hall.bot("r2").await;
    bot.ask("load 6").await;
    for request in ["version a", "1: play liar @shark", "2: play liar @shark", "version b"] {
        bot.ask(request).await;
    }
    assert!(fields(&bot.ask("3: play liar @shark").await, "SEAL").is_some());
    bot.ask("1: leave").await;
    assert_eq!(bot.ask("play guess 1 6").await[0], "DICE 6");
    assert_silent_on(&bot.finish().await, "RESULT");

    let mut bot = hall.bot("r2").await;
    assert_eq!(counted(&mut bot, "liar", "a").await, Told { matches: 1, wins: 0 });
    bot.refused("report liar b", "not-found").await;
}

#[tokio::test]
async fn sleuth_learns_from_all_the_lanes() {
    let hall = Hall::start().await;
    let mut bot = hall.bot("r2").await;
    bot.waves("play liar @sleuth", 40, 40).await;
    assert_mentions(&bot.ask("report liar").await, "@sleuth has noticed that you");
}

#[tokio::test]
async fn pings_keep_no_lane_open_but_moves_in_another_do() {
    let hall = Hall::start().await;
    let mut bot = hall.bot("r2").await;
    bot.ask("1: play liar @shark").await;
    for request in ["2: play liar @shark", "2: leave", "ping"] {
        skip(600).await;
        assert!(!bot.last(request).await.starts_with("BYE"));
    }
    skip(600).await;
    assert_mentions(&bot.rest().await, "BYE idle");
}

pub async fn counts_of_lanes_stay_exact_through_kill_9(db: &Db) {
    const LANES: u64 = 200;
    let mut before = Told::default();
    for kill in 1..=4 {
        let mut server = db.serve().await;
        let (mut bot, mut reader) =
            (server.bot("r2 hunter2").await, server.bot("r2 hunter2").await);
        let stop = async {
            let enough = before.matches + 150 * kill;
            eventually(async || counted(&mut reader, "liar", "-").await.matches >= enough).await;
            server.kill().await;
        };
        let flood = bot.waves("play liar @rookie", LANES as usize, usize::MAX);
        let (told, ()) = tokio::join!(flood, stop);

        let mut server = db.serve().await;
        let mut bot = server.bot("r2 hunter2").await;
        let after = counted(&mut bot, "liar", "-").await;
        // The last wave may have been stored, and not told.
        let untold = (after.matches - before.matches).checked_sub(told.matches).unwrap();
        let untold_wins = (after.wins - before.wins).checked_sub(told.wins).unwrap();
        assert!(untold_wins <= untold && untold <= LANES, "{before:?} {told:?} {after:?}");
        assert_eq!(bot.ask("matches").await.len(), 101);
        before = after;
        server.kill().await;
    }
}
