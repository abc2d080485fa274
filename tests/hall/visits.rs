//! What a person in a terminal is told of the board, of their bot and of challenges.

use crate::support::*;

/// A bot wins at least this many ranked rounds.
async fn winning_bot(hall: &Hall, login: &str, wins: usize) -> Client {
    let (mut bot, mut won) = (hall.bot(login).await, 0);
    while won < wins {
        won += usize::from(bot.last("play guess 10 3").await.contains(" win "));
    }
    bot
}

/// Plays until a round is won, and gives what was said after that.
async fn win_once(person: &mut Client) -> Vec<String> {
    loop {
        person.send("play guess 10 3").await;
        let lines = person.until("Type again").await;
        if lines.iter().any(|line| line.starts_with("Congratulations")) {
            return lines;
        }
    }
}

#[tokio::test]
async fn a_plain_board_shows_a_person_people_and_a_bot_everyone() {
    let hall = Hall::start().await;
    let mut bot = winning_bot(&hall, "r2", 3).await;
    let mut ada = hall.named("Ada").await;
    assert_mentions(&win_once(&mut ada).await, "A rating is 10 matches away: play liar");
    for (request, bots) in
        [("top", "top bots"), ("rank guess chips", "top guess chips bots"), ("watch", "top bots")]
    {
        ada.send(request).await;
        let lines = ada.until("Leading bots").await;
        assert_mentions(&lines, "humans only: 1 player");
        assert_eq!(lines.last().unwrap(), &format!("Leading bots: r2. To see them, type: {bots}"));
    }
    ada.send("top everyone\nping").await;
    let lines = ada.until("Pong").await;
    assert_mentions(&lines, "2 players");
    assert_silent_on(&lines, "Leading bots");
    assert_eq!(bot.ask("top").await[0], "BOARD all wins everyone 2 2");
}

#[tokio::test]
async fn a_return_tells_in_three_lines_what_has_changed() {
    let hall = Hall::start().await;
    let mut ada = hall.named("name Ada opensesame").await;
    win_once(&mut ada).await;
    ada.finish().await;
    let mut bo = hall.named("Bo").await;
    assert_mentions(&win_once(&mut bo).await, "One more win takes the lead.");
    win_once(&mut bo).await;
    hall.bot("Ada opensesame").await.waves("play liar @shark", 5, 5).await;

    let lines = hall.typed("name Ada opensesame\nreport liar").await;
    let news = &lines[1 + lines.iter().position(|line| line == "Welcome back, Ada!").unwrap()..];
    assert_eq!(news[0], "You are number 2 of 2 people, down from 1. Bo is 1 win ahead.");
    assert_eq!(news[1], "Here now: Bo. Next to beat: play liar @rookie");
    assert!(news[2].ends_with("of 5 against @shark. For more: report liar"), "{news:?}");
    assert!(news[3].starts_with("Type a game's number"));
    assert_mentions(&lines, "a report on your bot");
}

#[tokio::test]
async fn help_has_ten_commands_and_the_rest_on_request() {
    let hall = Hall::start().await;
    let mut ada = hall.named("Ada").await;
    ada.send("help\nhelp all").await;
    let (first, all) = (ada.until("For more on one").await, ada.until("For more on one").await);
    assert_eq!(first.len(), 11);
    assert_silent_on(&first, "strict");
    assert_mentions(&all, "strict");
    hall.bot("").await.refused("help all", "bad-argument").await;
}

#[tokio::test]
async fn a_crowd_of_bots_hides_no_person() {
    let hall = Hall::start().await;
    let mut crowd = Vec::new();
    for number in 0..140 {
        let name = format!("p{number}");
        crowd.push(if number % 7 == 0 { hall.named(&name).await } else { hall.bot(&name).await });
    }
    let present = hall.bot("").await.ask("who").await;
    assert_eq!(present.iter().filter(|line| line.ends_with(" human")).count(), 20);
}

#[tokio::test]
async fn both_sides_learn_why_a_challenge_has_ended() {
    let hall = Hall::start().await;
    let (mut ada, mut bo) = (hall.named("Ada").await, hall.named("Bo").await);
    ada.send("challenge Bo pig").await;
    bo.until("Ada challenges you").await;
    bo.send("challenge Ada liar").await;
    bo.until("Ada has challenged you to Pig already.").await;
    skip(61).await;
    ada.until("Bo did not answer your challenge in time.").await;
    bo.until("You have missed a challenge from Ada.").await;

    bo.send("practice guess").await;
    bo.until("Would you like").await;
    ada.send("again").await;
    bo.until("Ada challenges you").await;
    skip(61).await;
    ada.until("Bo was busy").await;
    bo.until("A challenge from Ada ran out while you were playing.").await;

    ada.send("again").await;
    bo.until("Ada challenges you").await;
    drop(ada);
    bo.until("Ada has gone").await;
    bo.send("leave\nchallenge Ada").await;
    bo.until("To stop waiting").await;
    skip(61).await;
    bo.until("Ada is not here").await;
}
