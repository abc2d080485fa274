//! A duel as a person at a terminal meets it: the first match, friends, and something to watch.

use crate::support::*;
use crate::web::{json, start};

#[tokio::test]
async fn a_showdown_is_drawn_and_stays_until_the_player_goes_on() {
    let hall = Hall::start().await;
    let mut ada = hall.named("Ada").await;
    ada.send("load 6 2 2 4 1 3 3 5 5 1\nplay liar @regular\ncall\nten twos").await;
    let lines = ada.until("Press Enter to go on.").await;
    assert_in_order(
        &lines,
        &[
            "A new hand. @regular has five dice, and you have:",
            "There is no bid to call yet. Open the bidding. For two ones, type: 2 1",
            "You bid ten twos.",
            "@regular called liar!",
            "|   o   | |   o   | |   o   | |   o   | |   o   |  @regular",
            "+-------+ ######### ######### +-------+ #########",
            "There were three twos, counting sixes, so the bid was false.",
            "You lost a die, leaving four.",
        ],
    );
    ada.send("").await;
    assert_mentions(&ada.until("Your turn.").await, "A new hand.");
    ada.send("leave").await;
    assert_in_order(
        &ada.finish().await,
        &[
            "You left the match.",
            "You lost to @regular.",
            "Type again for a rematch, replay to go over it, report, or top liar.",
        ],
    );
}

#[tokio::test]
async fn a_turn_of_pig_is_a_line_and_the_match_ends_on_its_score() {
    let hall = Hall::start().await;
    let script = format!("load 4 5 3 1{};5;roll;h{}", " 6".repeat(16), ";r".repeat(15));
    assert_in_order(
        &hall.typed(&script).await,
        &[
            "You rolled [5], for 9 this turn. It stands 0 to 0. Roll or hold? (r/h)",
            "You held, for a score of 9.",
            "  @rookie rolled [3] [1] and lost the turn.",
            "You rolled [6] and reached 105.",
            "You beat @rookie, 105 to 0!",
            "Type again for another match, replay to go over it, report, or top pig.",
        ],
    );
}

/// Holds at 20, and gives every line of the match.
async fn play_pig(person: &mut Client) -> Vec<String> {
    let mut lines = Vec::new();
    while !lines.last().is_some_and(|it: &String| it.starts_with("Type again")) {
        let line = person.line().await;
        if let Some((before, _)) = line.split_once(" this turn. It stands") {
            let total: u8 = before.rsplit(' ').next().unwrap().parse().unwrap();
            person.send(if total < 20 { "r" } else { "h" }).await;
        }
        lines.push(line);
    }
    lines
}

#[tokio::test]
async fn a_newcomer_starts_against_the_rookie_and_moves_up_as_they_win() {
    let hall = Hall::start().await;
    let (mut ada, mut wins) = (hall.named("Ada").await, 0);
    for played in 1.. {
        ada.send("5").await;
        let lines = play_pig(&mut ada).await;
        assert_silent_on(&lines, "Dice se");
        assert_mentions(
            &lines,
            if played < 10 { "Your provisional rating" } else { "Your rating is now" },
        );
        if played == 1 {
            ada.send("top pig\nseal").await;
            let board = ada.until("Dice seed: ").await;
            assert_mentions(&board, "@rookie   house");
            assert_mentions(&board, "9 more matches put you on the board.");
        }
        if !lines.iter().any(|it| it.starts_with("A ranked match against @rookie")) {
            return assert!(wins >= 2);
        }
        wins += lines.iter().filter(|it| it.starts_with("You beat")).count();
        assert!(played < 200);
    }
}

#[tokio::test]
async fn friends_challenge_answer_and_see_their_running_score() {
    let hall = Hall::start().await;
    let (mut ada, mut ben) = (hall.named("Ada").await, hall.named("Ben").await);
    ada.send("challenge ben").await;
    ben.until("Ada challenges you to Liar's dice. Type yes or no.").await;
    ben.send("no").await;
    ben.until("You have declined.").await;
    ada.until("Ben has declined your challenge. To ask once more, type: again").await;
    for (name, words) in [("Bem", "a name that nobody here has"), ("Ada", "your own name")] {
        ada.send(&format!("challenge {name}")).await;
        assert_mentions(&ada.until("To stop waiting").await, words);
        ada.send("leave\nping").await;
        assert_silent_on(&ada.until("Pong").await, "challenges you");
    }
    for (request, score) in [("challenge pig Ben", "1 to 0"), ("again", "2 to 0")] {
        ada.send(request).await;
        ben.until("Ada challenges you to Pig.").await;
        ben.send("yes\nseal\nleave").await;
        assert_mentions(
            &ben.until(&format!("In Pig, Ada leads you by {score}.")).await,
            "Dice seal: ",
        );
        ada.until(&format!("In Pig, you lead Ben by {score}.")).await;
        ada.until("Type again to offer a rematch").await;
    }
    let mut bot = hall.bot("r2").await;
    for request in ["challenge Ada", "tv", "seal"] {
        bot.refused(request, "unknown-command").await;
    }
}

#[tokio::test]
async fn colour_is_offered_once_and_remembered_through_a_restart() {
    let db = Db::file();
    for (script, is_offered, has_color) in
        [("", true, false), ("", false, false), ("color on\n", false, true), ("", false, true)]
    {
        let hall = Hall::with(|config| config.db = db.name.clone()).await;
        let mut ada = hall.person().await;
        ada.send(&format!("name Ada opensesame\n{script}games")).await;
        let said = ada.finish().await.concat();
        assert_eq!(
            (said.contains("color on"), said.contains('\x1b')),
            (is_offered, has_color),
            "{said}"
        );
        hall.stop().await;
    }
}

#[tokio::test]
async fn tv_plays_finished_matches_back_until_enter() {
    let (hall, web) = start(|_| ()).await;
    let (mut ada, mut bot) = (hall.named("Ada").await, hall.bot("r2").await);
    bot.ask("play liar @rookie").await;
    ada.send("tv Nobody\ntv r2").await;
    ada.until("Waiting for a match to end.").await;
    bot.ask("leave").await;
    let played = bot.duel("play liar @rookie").await;
    skip(4).await;
    ada.until("Liar's dice: ").await;
    skip(2).await;
    ada.until("A new hand.").await;
    let hands = [ada.line().await, ada.line().await].map(|it| it.replace(['[', ']', ' '], ""));
    for (keyword, name) in [("HAND", "r2"), ("SHOWN", "@rookie")] {
        let dice = played.iter().find_map(|it| it.strip_prefix(keyword)).unwrap();
        assert!(hands.iter().any(|it| *it == format!("{}{name}", &dice[1..6])), "{hands:?}");
    }
    ada.send("").await;
    ada.until("Type a game's number").await;
    eventually(async || {
        json(web, "/api/tv", 200).await["match"]["id"] == fields(&played, "MATCH").unwrap()[0]
    })
    .await;
    ada.send("tv").await;
    ada.until("Liar's dice: ").await;
}

#[tokio::test]
async fn the_host_of_a_long_table_is_told_the_standings_ten_times() {
    let hall = Hall::start().await;
    let (mut host, mut bot) = (hall.named("Ada").await, hall.bot("r2").await);
    host.send("host between 60").await;
    host.until("Type start").await;
    bot.ask("join 7TR").await;
    host.send("start").await;
    while bot.last("again").await.starts_with("ASK") {
        bot.ask("n").await;
    }
    let lines = host.until("Table 7TR is over").await;
    assert_mentions(&lines, "Wins so far, after round 30: r2");
    assert!(lines.len() < 20, "{lines:#?}");
}
