//! Seats that are late, idle, vanished or mistaken.

use crate::support::*;
use crate::tables::{duel, host, seat};

#[tokio::test]
async fn a_bot_that_pauses_misses_one_round_and_a_dead_one_costs_ten_seconds() {
    for is_dead in [false, true] {
        let hall = Hall::start().await;
        let (mut host, code, [mut prompt, mut slow]) = duel(&hall, 50).await;
        prompt.send(&format!("n{}", "\nagain\nn".repeat(49))).await;
        slow.ask("ping").await;
        skip(20).await;
        prompt.reply().await;
        skip(9).await;
        assert_mentions(&host.ask(&format!("top {code}")).await, " a bot 1 ");
        if is_dead {
            skip(1).await;
        } else {
            slow.send(&format!("n{}", "\nagain\nn".repeat(49))).await;
        }
        for _ in 0..49 {
            prompt.until("RESULT").await;
        }
        assert_mentions(
            &host.ask(&format!("top {code}")).await,
            if is_dead { " b bot 1 " } else { " b bot 50 " },
        );
    }
}

#[tokio::test]
async fn bots_wait_for_people_who_are_away_unless_the_host_sends_them_on() {
    let hall = Hall::start().await;
    let (mut host, code) = host(&hall, "between 4").await;
    let (mut bot, mut ada) = (seat(&hall, "r2", &code).await, hall.person().await);
    ada.send(&format!("Ada\n{code}")).await;
    ada.until("The host will start").await;
    bot.send(&"again\nn\n".repeat(4)).await;
    host.ask("start").await;
    for round in 1..=2 {
        ada.until("Round ").await;
        bot.until("ASK").await;
        host.ask("ping").await;
        skip(20).await;
        ada.until("Wins so far").await;
        skip(60).await;
        assert_mentions(&host.ask(&format!("top {code}")).await, &format!(" r2 bot {round} "));
        if round == 1 {
            ada.send("y").await;
        }
    }
    assert_eq!(host.last("start").await, "OK start");
    ada.until(&format!("Table {code} is over after 4 rounds")).await;
    ada.send("again").await;
    ada.until("Welcome to Computer Dice").await;
}

#[tokio::test]
async fn seats_that_were_left_unplayed_are_given_again() {
    let hall = Hall::start().await;
    let ((mut host, code), mut bot) = (host(&hall, "21 5").await, hall.bot("").await);
    for number in 0..1005 {
        bot.send(&format!("name p{number}\njoin {code}\nleave")).await;
        assert_mentions(&bot.until("OK leave").await, "OK join");
    }
    assert_eq!(
        host.ask(&format!("top {code}")).await[0],
        format!("BOARD table:{code} wins everyone 0 0")
    );
}

#[tokio::test]
async fn a_hang_up_behind_a_full_buffer_frees_the_name_and_the_seat() {
    let hall = Hall::start().await;
    let (mut host, code) = host(&hall, "21 5").await;
    let mut bot = seat(&hall, "r2", &code).await;
    bot.send(&"play 21\nn\n".repeat(8000)).await;
    drop(bot);
    eventually(async || host.last("who").await == "OK who 1").await;
    seat(&hall, "r2", &code).await;
}

#[tokio::test]
async fn a_host_is_told_to_start_before_it_plays() {
    let hall = Hall::start().await;
    let mut bot = hall.bot("r2").await;
    let code = bot.last("host between 1").await.replace("OK host ", "");
    bot.ask(&format!("join {code}")).await;
    bot.refused("play between", "busy").await;
    bot.ask("start").await;
    assert!(bot.play("between").await.ends_with(" ranked"));
}

#[tokio::test]
async fn a_person_in_the_lobby_hears_of_a_table_at_once_but_not_of_a_flood() {
    let hall = Hall::start().await;
    let mut ada = hall.person().await;
    ada.send("Ada").await;
    ada.until("Type a game's number").await;
    let first = host(&hall, "21 5").await;
    assert!(ada.line().await.starts_with(&format!("Table {} waits", first.1)));
    let (_second, third) = (host(&hall, "21 5").await, host(&hall, "21 5").await);
    skip(10).await;
    assert!(ada.line().await.starts_with(&format!("Table {} waits", third.1)));
}

#[tokio::test]
async fn deserted_tables_are_not_on_the_front_page() {
    let hall = Hall::with(|config| config.web = Some(config.listen)).await;
    let (_teacher, wanted) = host(&hall, "21 5").await;
    for _ in 0..4 {
        let mut bot = hall.bot("r2").await;
        let code = bot.last("host 21 5").await.replace("OK host ", "");
        bot.send(&format!("join {code}\nstart")).await;
        bot.finish().await;
    }
    let mut page = Client::connect(hall.web.unwrap()).await;
    page.send("GET /api/hall/events HTTP/1.1\r\nHost: localhost\r\n\r").await;
    let event = page.until("data: ").await.pop().unwrap();
    assert!(event.contains(&wanted) && !event.contains("playing"), "{event}");
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_shutdown_says_goodbye_even_under_a_held_write_lock() {
    let db = Db::file();
    let server = db.serve().await;
    let (mut waiting, mut seated) = (server.bot("r2").await, server.bot("seated").await);
    let code = seated.last("host between 5").await.replace("OK host ", "");
    seated.ask(&format!("join {code}")).await;
    waiting.play("21").await;
    let intruder = rusqlite::Connection::open(&db.name).unwrap();
    intruder.execute_batch("BEGIN IMMEDIATE").unwrap();
    waiting.send("play guess 1 1").await;
    server.logged("ERROR").await;
    seated.ask("ping").await;
    let pid = rustix::process::Pid::from_raw(server.child.id().unwrap().cast_signed()).unwrap();
    rustix::process::kill_process(pid, rustix::process::Signal::TERM).unwrap();
    assert!(waiting.line().await.starts_with("BYE storage "));
    assert!(seated.line().await.starts_with("BYE shutdown "));
}

#[tokio::test]
async fn a_shutdown_is_not_told_as_the_end_of_a_table_or_of_a_wait() {
    let hall = Hall::start().await;
    let (_host, code) = host(&hall, "liar 5").await;
    let mut bots = [seat(&hall, "a", &code).await, hall.bot("b").await];
    let mut person = hall.person().await;
    person.send(&format!("Ada\njoin {code}\nping")).await;
    person.until("Pong").await;
    for (bot, request) in bots.iter_mut().zip(["ping\nplay liar", "ping\nplay liar Nobody"]) {
        assert_eq!(bot.last(request).await, "OK ping");
    }
    hall.stop().await;
    for mut bot in bots {
        assert_eq!(
            bot.rest().await,
            ["BYE shutdown The server is stopping. Results so far are safe."]
        );
    }
    assert_silent_on(&person.rest().await, "over");
}

#[tokio::test]
async fn the_secret_takes_a_seat_from_another_connection_which_is_told() {
    let hall = Hall::start().await;
    let (mut host, code) = host(&hall, "between 2").await;
    let (mut old, mut bystander) =
        (seat(&hall, "a hunter2", &code).await, hall.bot("a hunter2").await);
    host.ask("start").await;
    old.play("between").await;
    let mut new = seat(&hall, "a hunter2", &code).await;
    assert!(old.line().await.starts_with("BYE kicked Your seat has been taken over"));
    new.play("between").await;
    assert_eq!(fields(&bystander.ask(&format!("top {code}")).await, "ROW").unwrap()[3], "2");
}

#[tokio::test]
async fn one_address_opens_two_thousand_tables_an_hour() {
    let hall = Hall::start().await;
    let mut bot = hall.bot("").await;
    for _ in 0..2000 {
        assert!(bot.last("host 21 1\nstop").await.starts_with("OK host "));
        bot.reply().await;
    }
    hall.bot("").await.refused("host 21 1", "limit").await;
    skip(3601).await;
    assert!(hall.bot("").await.last("host 21 1").await.starts_with("OK host "));
}

#[tokio::test]
async fn a_host_removes_a_seat_that_holds_the_table_up() {
    let hall = Hall::start().await;
    let (mut host, code, [mut a, mut b]) = duel(&hall, 2).await;
    a.refused("remove b", "not-allowed").await;
    host.refused("remove Nobody", "not-found").await;
    a.send("n").await;
    assert_eq!(host.last("remove B").await, "OK remove");
    assert!(a.reply().await.last().unwrap().starts_with("RESULT "));
    assert!(b.last("n").await.starts_with("RESULT "));
    b.refused("play between", "not-allowed").await;
    assert_eq!(b.last("leave").await, "OK leave");
    b.refused(&format!("join {code}"), "not-allowed").await;
    assert!(a.play("between").await.starts_with("RESULT "));
}
