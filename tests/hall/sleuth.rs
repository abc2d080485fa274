//! `@sleuth` over sockets. How well it learns is tested beside its code.

use crate::support::*;

const FIND: &str = "@sleuth has noticed that you";

/// The client calls every bid, which is a habit that a few matches give away.
async fn play_matches(client: &mut Client) -> Vec<String> {
    let mut lines = Vec::new();
    for _ in 0..20 {
        lines.extend(client.duel("play liar @sleuth").await);
    }
    lines
}

async fn find(bot: &mut Client) -> Option<String> {
    bot.ask("report liar").await.into_iter().find(|line| line.contains(FIND))
}

#[tokio::test]
async fn it_plays_only_liar_for_practice_and_has_no_rating() {
    let hall = Hall::start().await;
    let mut bot = hall.bot("r2").await;
    let lines = bot.duel("play liar @SLEUTH").await;
    assert_eq!(fields(&lines, "MATCH").unwrap()[2..5], ["@sleuth", "house", "-"]);
    assert!(lines.last().unwrap().ends_with(" practice"));
    assert_eq!(bot.ask("replay").await[0], lines[0]);
    assert_eq!(
        bot.last("play pig @sleuth").await,
        "ERR bad-argument @sleuth does not play pig. Name a player, or @rookie, @regular or @shark. \
         Or type: play liar @sleuth"
    );
    assert_mentions(&bot.ask("play liar @whale").await, "@shark or @sleuth.");
    let guests = play_matches(&mut hall.bot("").await).await;
    assert_eq!(guests.iter().filter(|line| line.starts_with("RESULT")).count(), 20);
}

#[tokio::test]
async fn a_bot_reads_the_find_in_its_report_and_each_connection_has_its_own() {
    let hall = Hall::start().await;
    let (mut bot, mut other) = (hall.bot("r2").await, hall.bot("c3").await);
    assert_silent_on(&play_matches(&mut bot).await, "noticed");
    let found = find(&mut bot).await;
    assert!(found.is_some());

    // Neither loaded dice nor a hand that is never shown changes what it has learnt.
    bot.ask("load 1 1 1 1 1").await;
    bot.duel("play liar @sleuth").await;
    for (client, expected) in [(&mut bot, found), (&mut other, None)] {
        for request in [&format!("version {}", expected.is_some()), "play liar @sleuth", "leave"] {
            client.ask(request).await;
        }
        assert_eq!(find(client).await, expected);
    }
}

#[tokio::test]
async fn a_person_is_told_the_find_after_a_match() {
    let hall = Hall::start().await;
    let matches = format!("play liar @sleuth;{}leave;", "liar;1 2;".repeat(5)).repeat(20);
    let lines = hall.typed(&format!("Ada;{matches}")).await;
    assert_mentions(&lines, "Practice against @sleuth (the house).");
    assert_mentions(&lines, FIND);
}
