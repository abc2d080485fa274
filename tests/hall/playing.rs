//! Playing in the bot voice.

use crate::support::*;

#[tokio::test]
async fn bad_input_leaves_the_question_open_and_the_record_alone() {
    let hall = Hall::start().await;
    let mut bot = hall.bot("r2").await;
    for request in [
        "play",
        "play chess",
        "play guess 0 1",
        "play guess 101 1",
        "play guess -5 1",
        "play guess 5 7",
        "play guess 5 1 1",
        "play 21 y",
        "load x",
        "top skilled",
        "top 0",
        "top 101",
        "top wins rate",
        "color",
        "rules",
        "help me",
    ] {
        bot.refused(request, "bad-argument").await;
    }
    bot.refused(&format!("load{}", " 1".repeat(101)), "bad-argument").await;
    bot.refused("y", "no-question").await;
    bot.refused("again", "not-found").await;
    bot.refused("exit", "unknown-command").await;
    assert_eq!(bot.last("\n \t\nPLAY\tGuess").await, "ASK bet 1 100");
    for answer in ["five", "-5", "0", "2.5", "101", &"9".repeat(40), "y", "5 5"] {
        bot.refused(answer, "bad-answer").await;
    }
    for command in ["play 21", "load 1", "watch", "name x", "bot", "secret abcdef", "again"] {
        bot.refused(command, "busy").await;
    }
    assert_eq!(bot.record("", "bot").await, Tally::default());
    assert_eq!(bot.last("50").await, "ASK face 50");
    assert_eq!(bot.ask("leave").await, ["OK leave"]);
    assert_eq!(bot.record("", "bot").await, Tally::default());
}

#[tokio::test]
async fn loaded_and_practice_rounds_are_not_recorded() {
    let hall = Hall::start().await;
    let mut bot = hall.bot("r2").await;
    assert!(bot.last("practice guess 5 1").await.ends_with(" practice"));
    assert_eq!(bot.last("again").await, "ASK bet 1 100");
    assert!(bot.ask("5").await == ["ASK face 5"] && bot.last("1").await.ends_with(" practice"));
    assert_eq!(bot.last("load 6").await, "OK load 1");
    assert!(bot.play("21").await.ends_with(" practice"));
    bot.ask("load 1 1 6 1").await;
    bot.ask("play 21").await;
    bot.refused("n", "bad-dice").await;
    assert_eq!(bot.record("", "bot").await.rounds, 0);
    assert!(bot.play("21").await.ends_with(" ranked"));
    assert!(hall.bot("").await.play("21").await.ends_with(" practice"));
}

#[tokio::test]
async fn leaving_answers_no() {
    let hall = Hall::start().await;
    let mut bot = hall.bot("r2").await;
    bot.ask("load 6 6 15 1 12 5 2").await;
    bot.ask("play 21").await;
    assert_eq!(bot.ask("leave").await, ["HOUSE 15", "RESULT twentyone lose 0 practice"]);
    bot.ask("play between").await;
    assert_eq!(bot.ask("leave").await, ["DICE 5", "RESULT between lose 0 practice"]);
    bot.ask("play double 50 1").await;
    bot.ask("y").await;
    bot.send("quit").await;
    assert_eq!(
        bot.rest().await,
        ["RESULT double lose -50 practice", "BYE quit Thanks for playing."]
    );
}

#[tokio::test]
async fn a_bot_gets_lf_alone_and_one_final_line_for_each_request_sent_ahead() {
    let hall = Hall::start().await;
    let requests = format!("bot r2\n{}", "play guess 1 1\nrank\n".repeat(500));
    let text = String::from_utf8(session(hall.address, [requests.as_bytes()]).await).unwrap();
    let (_, replies) = text.split_once("OK bot 1 r2\n").unwrap();
    assert!(!replies.contains('\r'));
    let rows = replies.lines().filter(|line| line.starts_with("ROW "));
    let rounds: Vec<usize> =
        rows.map(|row| row.split(' ').nth(4).unwrap().parse().unwrap()).collect();
    assert_eq!(rounds, (1..=500).collect::<Vec<_>>());
}

#[tokio::test]
async fn two_hundred_clients_at_once_have_the_records_that_they_were_told() {
    let folder = tempfile::tempdir().unwrap();
    let db = folder.path().join("hall.db").display().to_string();
    let hall = Hall::with(|config| config.db.clone_from(&db)).await;
    let play = |number| {
        let address = hall.address;
        tokio::spawn(async move {
            let (mut bot, mut told) =
                (Client::bot(address, &format!("p{number}")).await, Tally::default());
            for game in ["21", "guess 7 1", "double 9 2", "between"].repeat(5) {
                told.hear(&bot.play(game).await);
            }
            assert_eq!((told.rounds, bot.record("", "bot").await), (20, told));
            told
        })
    };
    let told = futures::future::try_join_all((0..200).map(play)).await.unwrap();
    hall.stop().await;
    let hall = Hall::with(|config| config.db = db).await;
    let mut reader = hall.bot("").await;
    for (number, told) in told.into_iter().enumerate() {
        assert_eq!(reader.record(&format!("p{number}"), "bot").await, told);
    }
}
