//! Duels over sockets. Clocks, secrecy and the ladder's shares are tested beside their code.

use sha2::{Digest, Sha256};

use crate::support::*;

/// Two bots in a match of `pig`. The first has a question open, and the second awaits its reply.
pub async fn match_of_pig(mut bots: [Client; 2], requests: [&str; 2]) -> [Client; 2] {
    for (bot, request) in bots.iter_mut().zip(requests) {
        bot.send(request).await;
    }
    let [a, b] = &mut bots;
    let first_asked = tokio::select! { _ = a.until("ASK") => 0, _ = b.until("ASK") => 1 };
    bots.rotate_left(first_asked);
    bots
}

async fn challenge(hall: &Hall) -> [Client; 2] {
    match_of_pig([hall.bot("a").await, hall.bot("b").await], ["play pig b", "play pig a"]).await
}

#[tokio::test]
async fn a_lone_bot_gets_the_house_sealed_dice_and_a_rating() {
    let hall = Hall::start().await;
    let (mut bot, mut rating) = (hall.bot("r2").await, 1500);
    for number in 1..=200 {
        let lines = bot.duel(if number == 1 { "play liar" } else { "again" }).await;
        assert_eq!(fields(&lines, "MATCH").unwrap()[3], "house");
        let [seal, seed] = ["SEAL", "SEED"].map(|it| fields(&lines, it).unwrap()[0]);
        assert_eq!(
            seal,
            Sha256::digest(seed).iter().map(|byte| format!("{byte:02x}")).collect::<String>()
        );
        let told = fields(&lines, "RATING").unwrap();
        rating += told[1].parse::<i64>().unwrap();
        assert_eq!(told[0], rating.to_string());
        assert!(lines.last().unwrap().ends_with(" 0 ranked"));
        if number == 199 {
            assert_mentions(&bot.ask("rank liar").await, "1 more round");
        }
    }
    assert_eq!(bot.rating("", "liar").await.2, rating);
    for words in ["liar", "rating"] {
        let board = bot.ask(&format!("top {words}")).await;
        assert!(
            board[0] == "BOARD liar rating everyone 1 1"
                && board[1].ends_with(&format!(" {rating}"))
        );
    }
    for words in ["21 rating", "liar skill"] {
        bot.refused(&format!("top {words}"), "bad-argument").await;
    }
}

#[tokio::test]
async fn bots_on_the_ladder_meet_each_other_and_the_house() {
    let hall = Hall::start().await;
    let play = async |name| {
        let (mut bot, mut kinds) = (hall.bot(name).await, Vec::new());
        while !(kinds.contains(&"bot".to_owned()) && kinds.last().unwrap() == "house") {
            kinds.push(fields(&bot.duel("play pig").await, "MATCH").unwrap()[3].to_owned());
            assert!(kinds.len() < 50);
        }
    };
    tokio::join!(play("a"), play("b"));
}

#[tokio::test]
async fn only_the_ladder_counts() {
    let hall = Hall::start().await;
    let (mut bot, mut guest) = (hall.bot("r2").await, hall.bot("").await);
    for (request, opponent) in [
        ("play pig @ROOKIE", "@rookie"),
        ("practice liar", "@regular"),
        ("play liar @shark", "@shark"),
    ] {
        let lines = bot.duel(request).await;
        assert_eq!(fields(&lines, "MATCH").unwrap()[2], opponent);
        assert!(lines.last().unwrap().ends_with(" practice") && fields(&lines, "RATING").is_none());
    }
    assert!(guest.duel("play pig").await.pop().unwrap().ends_with(" practice"));
    guest.refused("play pig r2", "not-allowed").await;
    bot.refused("play pig @whale", "bad-argument").await;
    assert_eq!(bot.record("", "bot").await.rounds, 0);
    assert_mentions(&bot.ask("games").await, "DUEL liar ");
}

#[tokio::test]
async fn a_match_takes_loaded_dice_and_gives_back_the_rest() {
    let hall = Hall::start().await;
    let mut bot = hall.bot("r2").await;
    bot.ask("load 4 3").await;
    let lines = [bot.ask("play pig").await, bot.ask("leave").await].concat();
    assert!(
        lines[0].ends_with(" first")
            && fields(&lines, "SEAL").is_none()
            && fields(&lines, "SEED").is_none()
    );

    assert_eq!(bot.ask("play guess 1 3").await, ["DICE 3", "RESULT guess win 2 practice"]);
    bot.ask("load 4 9 2").await;
    bot.ask("play pig").await;
    bot.refused("y", "bad-dice").await;
    assert!(bot.play("21").await.ends_with(" ranked"));
}

#[tokio::test]
async fn hints_are_for_practice_against_the_house_and_the_coach_for_any_match() {
    let hall = Hall::start().await;
    let mut bot = hall.bot("r2").await;
    bot.ask("load 5 5 5 5 2").await;
    bot.ask("coach on").await;
    for request in ["play pig", "y", "y", "y"] {
        bot.ask(request).await;
    }
    assert_eq!(bot.ask("hint").await, ["ODDS y 0.6199", "ODDS n 0.6193", "OK hint y"]);
    assert_eq!(bot.ask("n").await[..2], ["COACH y 0.0006", "HELD you 20"]);
    bot.ask("leave").await;
    bot.ask("practice liar").await;
    assert_eq!(bot.ask("hint").await[1], "OK hint -");
    for answer in ["11 1", "0 1", "1 7", "y", "three fours"] {
        bot.refused(answer, "bad-answer").await;
    }
    for request in ["play liar", "again", "load 1", "join 7TR"] {
        bot.refused(request, "busy").await;
    }
    bot.ask("leave").await;
    bot.ask("play liar").await;
    bot.refused("hint", "not-allowed").await;
    challenge(&hall).await[0].refused("hint", "not-allowed").await;
}

#[tokio::test]
async fn a_challenge_may_name_ones_own_name() {
    let hall = Hall::start().await;
    let (mut old, mut new) = (hall.bot("r2 hunter2").await, hall.bot("r2 hunter2").await);
    let (first, second) = tokio::join!(old.duel("play liar R2"), new.duel("play liar r2"));
    assert_eq!(fields(&first, "SEED"), fields(&second, "SEED"));
    let mut results = [first, second].map(|mut lines| lines.pop().unwrap());
    results.sort();
    assert_eq!(results, ["RESULT liar lose 0 practice", "RESULT liar win 0 practice"]);
}

#[tokio::test]
async fn a_wait_ends_with_leave_quit_the_end_of_input_or_a_minute() {
    let hall = Hall::start().await;
    for (next, last) in [
        ("\nleave", Some("OK leave")),
        ("\n\nQUIT", Some("BYE quit Thanks for playing.")),
        ("", None),
    ] {
        let mut bot = hall.bot("r2").await;
        bot.send(&format!("play pig nobody{next}")).await;
        if last.is_some() {
            assert!(bot.line().await.starts_with("ERR not-found "));
            assert_eq!(bot.try_line().await.as_deref(), last);
        } else {
            assert!(bot.finish().await[0].starts_with("ERR not-found "));
        }
    }
    let (mut bot, mut other) = (hall.bot("r2").await, hall.bot("").await);
    bot.send("play pig nobody\nping").await;
    other.ask("ping").await;
    skip(61).await;
    assert!(bot.line().await.starts_with("ERR not-found "));
    assert_eq!(bot.line().await, "OK ping");
    assert_eq!(other.record("r2", "bot").await.rounds, 0);
}

#[tokio::test]
async fn a_forfeit_is_the_reply_to_the_next_request() {
    for next in ["y", "play liar", "again", "leave"] {
        let hall = Hall::start().await;
        let [mut asked, other] = challenge(&hall).await;
        assert_mentions(&other.finish().await, "FORFEIT you left");
        assert_eq!(asked.ask("ping").await, ["OK ping"]);
        let lines = asked.ask(next).await;
        assert!(
            lines[0] == "FORFEIT them left" && lines[1].starts_with("SEED "),
            "{next}: {lines:?}"
        );
        assert_eq!(lines[2], "RESULT pig win 0 practice");
        asked.refused("y", "no-question").await;
    }
}

#[tokio::test]
async fn a_clock_runs_only_where_somebody_waits_but_going_idle_loses() {
    let hall = Hall::start().await;
    let mut alone = hall.bot("r2").await;
    alone.ask("play liar").await;
    let [mut slow, mut other] = challenge(&hall).await;
    skip(11).await;
    assert_mentions(&other.reply().await, "FORFEIT them time");
    assert_eq!(slow.ask("n").await[0], "FORFEIT you time");
    skip(600).await;
    assert_eq!(alone.ask("ping").await, ["OK ping"]);
    skip(300).await;
    assert_in_order(&alone.rest().await, &["FORFEIT you left", "RESULT liar lose 0 ranked"]);
}

#[tokio::test]
async fn a_person_with_others_about_waits_ten_seconds_or_until_enter() {
    let hall = Hall::start().await;
    let [mut ada, mut bo] = [hall.person().await, hall.person().await];
    bo.send("Bo").await;
    bo.until("Welcome").await;
    ada.send("Ada\n6\nleave").await;
    assert_mentions(&ada.until("No opponent came").await, "Looking for an opponent");
    ada.send("again\n").await;
    ada.until("A ranked match against @").await;
    ada.send("leave\n5").await;
    ada.until("Looking for").await;
    skip(10).await;
    ada.until("A ranked match against @").await;
    ada.send("leave\n6").await;
    bo.send("6").await;
    ada.until("A ranked match against Bo (a person)").await;
    assert_mentions(
        &bo.until("A new hand").await,
        "You have 30 seconds for each answer, and 2 minutes in",
    );
    skip(151).await;
    assert_mentions(&ada.until("Your provisional rating").await, "ran out of time");
}

#[tokio::test]
async fn a_terminal_is_told_when_a_challenge_begins_and_ends_but_not_of_a_flood() {
    const TOLD: &str = "r2 challenges you to Pig. Type yes or no.";
    let hall = Hall::start().await;
    let (mut ada, mut bot) = (hall.person().await, hall.bot("r2").await);
    bot.send("play pig Ada").await;
    // A round trip, so that the challenge comes first in whatever order the system reports sockets.
    hall.bot("").await;
    ada.send("Ada").await;
    for _ in 0..5 {
        ada.until(TOLD).await;
        bot.send("leave").await;
        bot.until("OK leave").await;
        ada.until("r2 has withdrawn the challenge.").await;
        bot.send("again").await;
    }
    // The first was made before Ada came, and so did not count.
    ada.until(TOLD).await;
    bot.send("leave\nagain").await;
    bot.until("OK leave").await;
    ada.send("play pig r2").await;
    assert_silent_on(&ada.until("Practice against r2 (a bot)").await, TOLD);
    ada.send("leave").await;
    while !bot.reply().await.last().unwrap().starts_with("RESULT") {
        bot.send("n").await;
    }
    bot.send("again").await;
    ada.until(TOLD).await;
}

#[tokio::test]
async fn a_refused_play_is_not_what_again_repeats() {
    let hall = Hall::start().await;
    let mut guest = hall.bot("").await;
    guest.play("between").await;
    guest.refused("play pig Ada", "not-allowed").await;
    guest.ask("load 9").await;
    guest.refused("play guess 1 1", "bad-dice").await;
    assert!(guest.last("again").await.starts_with("ASK between "));
}

#[tokio::test]
async fn odds_covers_both_duels() {
    let odds = async |words: &str| printed(dicehall().arg("odds").args(words.split(' '))).await;
    assert!(odds("pig").await.contains("53.0593%"));
    assert!(odds("pig --format csv").await.contains("\n41,49,27,0.655"));
    assert!(odds("liar --format csv").await.contains("\n2,1,0.555556,0.305556\n"));
}
