//! Tables, in both voices. Secrecy and odd orders of events are tested in `src/play/room/table`.

use crate::support::*;

/// Returns the table's code.
pub async fn open(host: &mut Client, terms: &str) -> String {
    host.last(&format!("host {terms}")).await.strip_prefix("OK host ").unwrap().to_owned()
}

pub async fn host(hall: &Hall, terms: &str) -> (Client, String) {
    let mut host = hall.bot("").await;
    let code = open(&mut host, terms).await;
    (host, code)
}

pub async fn seated(mut bot: Client, code: &str) -> Client {
    assert!(bot.last(&format!("join {code}")).await.starts_with("OK join "));
    bot
}

pub async fn seat(hall: &Hall, name: &str, code: &str) -> Client {
    seated(hall.bot(name).await, code).await
}

/// Two bots at a started table of `between`, each with its first question open.
pub async fn duel(hall: &Hall, rounds: u32) -> (Client, String, [Client; 2]) {
    let (mut host, code) = host(hall, &format!("between {rounds}")).await;
    let (mut a, mut b) = (seat(hall, "a", &code).await, seat(hall, "b", &code).await);
    assert_eq!(host.last("start").await, "OK start");
    let (first, second) = tokio::join!(a.ask("play between"), b.ask("play between"));
    assert!(first == second && first[1].starts_with("ASK between "));
    (host, code, [a, b])
}

#[tokio::test]
async fn seats_share_the_dice_and_their_rounds_are_ranked() {
    let hall = Hall::start().await;
    let (mut host, code) = host(&hall, "21 25").await;
    let mut bots = Vec::new();
    for limit in [12, 16, 20] {
        bots.push((limit, seat(&hall, &format!("p{limit}"), &code).await));
    }
    host.ask("start").await;
    let play = bots.into_iter().map(async |(limit, mut bot)| {
        let (mut rounds, mut told) = (Vec::new(), Tally::default());
        loop {
            let mut lines = bot.ask("play twentyone").await;
            while let Some(total) = lines.last().unwrap().strip_prefix("ASK roll ") {
                let answer = if total.parse::<u8>().unwrap() < limit { "y" } else { "n" };
                lines.extend(bot.ask(answer).await);
            }
            told.hear(lines.last().unwrap());
            if lines[0].starts_with("BOARD") {
                assert_eq!((told.rounds, bot.record("", "bot").await), (25, told));
                assert_mentions(
                    &lines,
                    &format!("p{limit} bot 25 {} {} 0 {0}", told.wins, told.losses),
                );
                return rounds;
            }
            rounds.push(lines);
        }
    });
    let seen = futures::future::join_all(play).await;
    for ((first, second), third) in seen[0].iter().zip(&seen[1]).zip(&seen[2]) {
        let lines = |bot: usize, start| {
            [first, second, third][bot]
                .iter()
                .filter(|it| it.starts_with(start))
                .collect::<Vec<_>>()
        };
        for bot in 0..2 {
            assert!(lines(2, "DICE").starts_with(&lines(bot, "DICE")));
            assert!(
                lines(bot + 1, "HOUSE").iter().all(|house| lines(bot, "HOUSE").contains(house))
            );
        }
    }
    assert_mentions(&host.ask(&format!("top {code} skill 2")).await[1..2], " 100.00");
}

#[tokio::test]
async fn a_timeout_is_held_for_the_next_request_and_the_table_goes_on() {
    for late in ["y", "play between", "leave"] {
        let hall = Hall::start().await;
        let (_host, code, [mut prompt, mut slow]) = duel(&hall, 3).await;
        prompt.send("n").await;
        slow.ask("ping").await;
        skip(20).await;
        let result = prompt.reply().await;
        skip(10).await;
        assert!(prompt.play("between").await.starts_with("RESULT"));
        assert_eq!(slow.ask("ping").await, ["OK ping"]);
        assert_eq!(slow.ask(late).await, [&["TIMEOUT".to_owned()], &result[..]].concat());
        slow.refused("y", "no-question").await;
        assert_mentions(&prompt.ask(&format!("top {code} skill")).await, " b bot 1 ");
        assert!(
            prompt
                .ask(&format!("top {code} skill"))
                .await
                .iter()
                .any(|it| it.contains(" b ") && it.ends_with(" 0.00"))
        );
    }
}

#[tokio::test]
async fn a_missed_play_sits_the_round_out() {
    let hall = Hall::start().await;
    let (mut host, code) = host(&hall, "between 2 5").await;
    let (mut prompt, mut slow) = (seat(&hall, "a", &code).await, seat(&hall, "b", &code).await);
    prompt.send("play between").await;
    host.ask("start").await;
    skip(5).await;
    prompt.reply().await;
    slow.send("play between").await;
    host.ask("ping").await;
    prompt.ask("n").await;
    assert_eq!(prompt.ask("play between").await, slow.reply().await);
}

#[tokio::test]
async fn a_vanished_seat_is_settled_alone_and_can_be_taken_back() {
    let hall = Hall::start().await;
    let (mut host, code, [mut stays, mut goes]) = duel(&hall, 5).await;
    goes.send("y\nplay between\nping").await;
    let last = goes.finish().await;
    assert!(last.len() == 2 && last[1].ends_with(" ranked"), "{last:?}");
    assert!(stays.last("n").await.starts_with("RESULT"));
    let mut back = seat(&hall, "b", &code).await;
    assert_eq!(back.record("", "bot").await.rounds, 1);
    assert_eq!(host.last("stop").await, "OK stop");
    let over = back.ask("play between").await;
    assert_mentions(&over, " b bot 0 0 0 0 0");
    assert_eq!(
        [&over[0], &over[3]],
        [&format!("BOARD table:{code} wins everyone 2 2"), &format!("OK over {code}")]
    );
    assert_eq!(back.ask("leave").await, ["OK leave"]);
}

#[tokio::test]
async fn standings_are_stored_at_shutdown_and_codes_are_not_reused() {
    let folder = tempfile::tempdir().unwrap();
    let start = async || {
        Hall::with(|config| config.db = folder.path().join("hall.db").display().to_string()).await
    };
    let hall = start().await;
    let (mut teacher, code, [mut a, mut b]) = duel(&hall, 5).await;
    tokio::join!(a.ask("y"), b.ask("n"));
    tokio::join!(a.ask("play between"), b.ask("play between"));
    let standings = teacher.ask(&format!("top {code} skill")).await;
    hall.stop().await;
    assert!(a.line().await.starts_with("BYE shutdown"));
    let hall = start().await;
    let (mut teacher, next) = host(&hall, "21 1").await;
    assert_ne!(code, next);
    assert_eq!(teacher.ask(&format!("top {code} skill")).await, standings);
    assert_eq!(teacher.record("a", "bot").await.rounds, 1);
}

#[tokio::test]
async fn a_table_ends_without_its_host_or_after_an_hour_and_waiting_is_not_idle() {
    let hall = Hall::start().await;
    let ((first, gone), (mut second, stale)) =
        (host(&hall, "21 5").await, host(&hall, "21 5").await);
    let (mut a, mut b) = (seat(&hall, "a", &gone).await, seat(&hall, "b", &stale).await);
    a.send("play 21").await;
    b.send("play 21").await;
    skip(3000).await;
    first.finish().await;
    assert_eq!(a.reply().await.last().unwrap(), &format!("OK over {gone}"));
    assert_mentions(&second.ask("tables").await, &format!("TABLE {stale} twentyone 5 1 waiting"));
    skip(601).await;
    assert_eq!(b.reply().await.last().unwrap(), &format!("OK over {stale}"));
    skip(901).await;
    assert!(b.line().await.starts_with("BYE idle"));
}

#[tokio::test]
async fn bad_requests_are_refused() {
    let hall = Hall::start().await;
    let ((mut host, code), mut bot) = (host(&hall, "21 5").await, hall.bot("r2").await);
    for request in [
        "host",
        "host guess 5",
        "host 21",
        "host 21 0",
        "host 21 5 0",
        "host 21 5 601",
        "top 2XX rate",
        "join",
    ] {
        bot.refused(request, "bad-argument").await;
    }
    bot.refused("host 21 10001", "limit").await;
    for request in ["top 2XX", "watch 2XX", "join nope", "join 2XX"] {
        bot.refused(request, "not-found").await;
    }
    bot.refused("play 21", "not-allowed").await;
    host.refused("host 21 5", "limit").await;
    host.refused("start", "not-allowed").await;
    host.refused(&format!("join {code}"), "not-allowed").await;
    bot.ask(&format!("join {code}")).await;
    for request in ["start", "stop", "hint"] {
        bot.refused(request, "not-allowed").await;
    }
    for request in ["play between", "practice 21", "load 1", "watch", "name x", "join 2XX"] {
        bot.refused(request, "busy").await;
    }
}

#[tokio::test]
async fn a_watcher_follows_the_standings() {
    let hall = Hall::start().await;
    let (mut host, code, [mut a, mut b]) = duel(&hall, 2).await;
    host.send(&format!("watch {code} 1")).await;
    host.until("ROW 1 a bot 0 ").await;
    tokio::join!(a.ask("y"), b.ask("n"));
    assert!(host.until("ROW 1 ").await[1].ends_with(" bot 1 1 0 0 1"));
}

#[tokio::test]
async fn people_are_dealt_in_and_see_the_table_live() {
    let hall = Hall::start().await;
    let mut teacher = hall.person().await;
    teacher.send("host between 3").await;
    let code = teacher
        .until("Players type: join ")
        .await
        .pop()
        .unwrap()
        .rsplit(' ')
        .next()
        .unwrap()
        .to_owned();
    let (mut ada, mut bo) = (hall.person().await, hall.person().await);
    for (person, name) in [(&mut ada, "Ada"), (&mut bo, "Bo")] {
        person.send(name).await;
        person.until(&format!("Table {code} waits for players")).await;
        person.send(&code.to_lowercase()).await;
        person.until("The host will start").await;
        teacher.until(&format!("Joined: {name}.")).await;
    }
    teacher.send("start").await;
    assert_mentions(
        &ada.until("In between").await,
        "Round 1 of 3: 2 players, 20 seconds to answer.",
    );
    ada.send("y").await;
    ada.until("Waiting for Bo: ").await;
    skip(20).await;
    let lines = bo.until("Wins so far").await;
    assert_in_order(
        &lines,
        &[
            "Time is up, which counts as no. Press Enter to be dealt in again.",
            "  Said yes: Ada",
            "  Out of time: Bo",
        ],
    );
    assert_silent_on(&lines, "The third die");
    bo.send("y\n").await;
    assert_mentions(&bo.until("You are back").await, "Too late");
    ada.until("Round 2 of 3: 1 player,").await;
    ada.until("In between").await;
    ada.send("n").await;
    for person in [&mut ada, &mut bo] {
        person.until("In between").await;
        person.send("n").await;
    }
    assert_mentions(
        &ada.until("Type a game's number").await,
        &format!("Table {code} is over after 3 rounds."),
    );
    let lines = teacher.until("For the order of skill").await;
    for words in ["The dice show ", "Said no: Ada, Bo", "The third die shows ", "Wins  ", "Skill"] {
        assert_mentions(&lines, words);
    }
    ada.send("guess 1 1").await;
    assert_mentions(&ada.until("You are number").await, " in 4 rounds");
}

#[tokio::test]
async fn a_refused_bot_cannot_sit_under_a_persons_record() {
    let hall = Hall::start().await;
    let (_host, code) = host(&hall, "21 1").await;
    let lines = hall.typed(&format!("ada;bot 9;join {code};bot;join {code}")).await;
    assert!(
        lines[lines.len() - 3].starts_with("ERR not-allowed")
            && lines[lines.len() - 1].starts_with("OK join")
    );
}

#[tokio::test]
async fn deserted_tables_do_not_use_up_the_room() {
    let hall = Hall::start().await;
    for _ in 0..1002 {
        let mut bot = hall.bot("r2").await;
        let code = bot.last("host 21 5").await.replace("OK host ", "");
        bot.send(&format!("join {code}\nstart\nleave\nleave\nhost 21 5")).await;
        let lines = bot.finish().await;
        assert!(lines[1] == "OK start" && lines[4].starts_with("ERR limit"), "{lines:?}");
    }
    let tables = hall.bot("").await.ask("tables").await;
    assert_eq!(tables.iter().filter(|line| line.ends_with(" playing")).count(), 1000);
}

#[tokio::test]
async fn the_last_standings_count_the_seats_that_they_leave_out() {
    let hall = Hall::start().await;
    let (mut host, code) = host(&hall, "liar 1").await;
    let mut bots = Vec::new();
    for number in 0..22 {
        bots.push(seat(&hall, &format!("bot{number}"), &code).await);
    }
    host.ask("start").await;
    let mut zoe = hall.person().await;
    let (last, others) = bots.split_last_mut().unwrap();
    let late = async {
        last.send("again").await;
        last.reply().await;
        zoe.send(&format!("Zoe\n{code}")).await;
        zoe.until("It has started").await;
        last.ask("leave").await;
    };
    tokio::join!(late, futures::future::join_all(others.iter_mut().map(|it| it.duel("again"))));
    let lines = zoe.until(&format!("And 12 more. For 23 rows, type: top {code} 23")).await;
    assert!(lines.iter().any(|it| it.starts_with('>') && it.contains("Zoe")), "{lines:#?}");
}
