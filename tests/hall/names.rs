//! Names and secrets.

use crate::support::*;

#[tokio::test]
async fn a_name_is_one_player_however_it_is_typed() {
    let hall = Hall::start().await;
    let mut first = hall.bot("José").await;
    first.play("21").await;
    first.finish().await;
    let mut bot = hall.bot("").await;
    assert_eq!(bot.last("name JOSE\u{301}").await, "OK name José");
    let _tom = hall.bot("TOM").await;
    for name in ["ТОМ", "9lives", "a<b>", "pаypal", &"x".repeat(21)] {
        bot.refused(&format!("name {name}"), "bad-name").await;
    }
    assert_eq!(bot.last("name T0M").await, "OK name T0M");
}

#[tokio::test]
async fn an_open_name_has_one_connection_in_each_voice() {
    let hall = Hall::start().await;
    let mut bot = hall.bot("ada").await;
    let mut person = hall.person().await;
    person.send("ada\nguess 5 1").await;
    person.until("Type again").await;
    hall.bot("").await.refused("name ADA", "name-in-use").await;
    assert_mentions(&hall.typed("ada").await, "Somebody is playing as ada");
    bot.play("21").await;
    bot.play("21").await;
    assert_eq!((bot.record("", "human").await.rounds, bot.record("", "bot").await.rounds), (1, 2));
    assert_eq!(bot.ask("who").await, ["PLAYER ada human", "PLAYER ada bot", "OK who 2"]);
}

#[tokio::test]
async fn a_bot_that_reconnects_at_once_gets_its_name_back_with_its_last_round() {
    let hall = Hall::start().await;
    for rounds in 0..30 {
        let mut bot = hall.bot("r2").await;
        assert_eq!(bot.record("", "bot").await.rounds, rounds);
        bot.ask("play between").await;
    }
}

#[tokio::test]
async fn a_freed_name_without_a_round_is_forgotten() {
    let hall = Hall::start().await;
    hall.bot("Ada").await.finish().await;
    let mut bot = hall.bot("").await;
    bot.refused("stats ada", "not-found").await;
    assert_eq!(bot.last("name ADA hunter2").await, "OK name ADA");
}

#[tokio::test]
async fn a_secret_locks_a_name() {
    let hall = Hall::start().await;
    let mut owner = hall.bot("ada hunter2").await;
    let mut other = hall.bot("").await;
    other.refused("name ada", "name-locked").await;
    other.refused("name ada Hunter2", "wrong-secret").await;
    other.refused("name ada short", "bad-argument").await;
    other.refused("secret hunter2", "not-allowed").await;
    assert_eq!(owner.last("secret changed").await, "OK secret");
    other.refused("name ada hunter2", "wrong-secret").await;
    let mut sixteen = vec![owner];
    for _ in 1..16 {
        sixteen.push(hall.bot("ada changed").await);
    }
    other.refused("name ada changed", "limit").await;
}

#[tokio::test]
async fn only_its_creator_locks_an_open_name() {
    let hall = Hall::start().await;
    let (mut ada, mut bo) = (hall.bot("ada").await, hall.bot("bo").await);
    ada.play("21").await;
    bo.play("21").await;
    assert_eq!(ada.last("secret hunter2").await, "OK secret");
    bo.finish().await;
    ada.refused("name bo hunter2", "not-allowed").await;
    hall.bot("bo").await.refused("secret hunter2", "not-allowed").await;
    hall.bot("").await.refused("name ada", "name-locked").await;
}

#[tokio::test]
async fn of_those_who_race_to_lock_a_name_one_wins() {
    let hall = Hall::start().await;
    let race = |number| {
        let hall = &hall;
        async move { hall.bot("").await.last(&format!("name ada secret{number}")).await }
    };
    let replies = futures::future::join_all((0..5).map(race)).await;
    assert_eq!(replies.iter().filter(|it| *it == "OK name ada").count(), 1);
    assert_eq!(replies.iter().filter(|it| it.starts_with("ERR wrong-secret")).count(), 4);
}

#[tokio::test]
async fn a_refused_bot_does_not_play_on_unrecorded() {
    let hall = Hall::start().await;
    let mut bot = Client::connect(hall.address).await;
    for login in ["bot 9lives", "bot Mary Jane", "bot a b c"] {
        assert!(bot.last(login).await.starts_with("ERR bad-"));
        bot.refused("play 21", "not-allowed").await;
        assert!(bot.last("practice guess 1 1").await.starts_with("RESULT"));
        assert_eq!(bot.last("bot").await, "OK bot 1 -");
        assert!(bot.play("21").await.starts_with("RESULT"));
    }
}

#[tokio::test]
async fn the_greeting_takes_a_name_and_never_a_secret_for_one() {
    let hall = Hall::start().await;
    assert_mentions(&hall.typed("name ada practice").await, "now locked");
    assert_mentions(&hall.typed("Mary Johnson").await, "A name is one word");
    hall.bot("").await.refused("stats Mary", "not-found").await;
    let ask = "What is the secret for ada? (or type leave)";
    let lines = hall.typed("ada;oops;wrongword;practice;bot").await;
    assert_in_order(&lines, &[ask, ask, ask, "Welcome back, ada!", "OK bot 1 ada"]);
    assert_silent_on(&lines, "wrongword");
    assert_silent_on(&lines, "oops");
    assert_mentions(&hall.typed("ada;leave;bo").await, "Welcome, bo!");
    assert_silent_on(&hall.typed("yes").await, "Welcome");
}

#[tokio::test]
async fn locking_a_name_sends_away_one_who_came_while_it_was_open() {
    let hall = Hall::start().await;
    let mut creator = hall.person().await;
    creator.send("ada").await;
    creator.until("Welcome").await;
    let mut other = hall.bot("ada").await;
    creator.send("secret hunter2\nname ada\nsecret hunter3\nping").await;
    assert_eq!(
        creator.until("Pong").await.iter().filter(|it| it.contains("is locked with")).count(),
        2
    );
    assert_mentions(&other.rest().await, "BYE kicked Your name has a new secret");
}

#[tokio::test]
async fn a_creator_may_lock_its_name_after_using_another() {
    let hall = Hall::start().await;
    let mut bot = hall.bot("ada").await;
    bot.play("21").await;
    bot.ask("name bo").await;
    assert_eq!(bot.last("name ada hunter2").await, "OK name ada");
}

#[tokio::test]
async fn a_bot_is_told_when_its_login_locks_a_name() {
    let hall = Hall::start().await;
    for is_first in [true, false] {
        let lines = hall.person().await.ask("bot Alex Kowalski").await;
        assert_eq!(lines[0].starts_with("TEXT The name Alex is now locked"), is_first);
        assert_silent_on(&lines, "Kowalski");
    }
}

#[tokio::test]
async fn a_name_that_has_only_practised_can_be_locked_later_even_after_a_restart() {
    let db = Db::file();
    let mut server = db.serve().await;
    for name in ["ada", "bo", "cy"] {
        let mut bot = server.bot(name).await;
        bot.duel("play liar @rookie").await;
        if name == "cy" {
            bot.play("21").await;
        }
        bot.finish().await;
    }
    server.bot("ada hunter2").await;
    db.run("admin season second").await;
    server.kill().await;
    let server = db.serve().await;
    let mut holder = server.bot("bo").await;
    server.bot("").await.refused("name bo hunter2", "not-allowed").await;
    assert_eq!(holder.last("secret hunter2").await, "OK secret");
    holder.refused("name ada", "name-locked").await;
    holder.refused("name cy hunter2", "not-allowed").await;
}

#[tokio::test]
async fn a_name_as_the_teacher_typed_it_is_told_its_spelling() {
    let db = Db::file();
    let server = db.serve().await;
    db.write("class.csv", "Name\nPat O'Brien\n");
    assert!(db.run("admin roster class.csv").await.contains("Pat_OBrien"));
    for request in ["name Pat_O'Brien", "name Pat O'Brien", "Pat O'Brien"] {
        let mut person = Client::person(server.address).await;
        person.send(request).await;
        assert!(person.line().await.ends_with(": Pat_OBrien"), "{request}");
    }
}

#[tokio::test]
async fn a_strangers_wrong_secret_is_not_on_the_public_page() {
    let (hall, web) = crate::web::start(|_| ()).await;
    let _owner = hall.bot("ada hunter2").await;
    for (login, code) in [("ada guessing", "wrong-secret"), ("ada", "name-locked")] {
        hall.bot("").await.refused(&format!("bot {login}"), code).await;
        assert!(crate::web::json(web, "/api/players/ada/error", 200).await["last_error"].is_null());
    }
}
