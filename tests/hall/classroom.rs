//! A teacher's commands: the class list, who is stuck, and marks.

use serde_json::Value;
use tokio::io::AsyncWriteExt;

use crate::support::*;

pub const LIST: &str = "Surname;Forename;Student number;E-mail;Group;Quiz 1
Jensen;Søren;00417;sj@example.org;=A1;9
O'Neil;Pat;00418;pat@example.org;B;7
Ray;Al;00419;al1@example.org;B;5
Ray;Al;00420;al2@example.org;B;6
Lee;Kim;00421;kim@example.org;B;6
Fox;Jo;00422;jo@example.org;B;6
";

/// Imports it, and returns each student's `NAME SECRET`.
async fn logins(db: &Db) -> Vec<String> {
    db.write("class.csv", LIST);
    let sheet = db.run("admin roster class.csv").await;
    assert!(
        sheet.starts_with("\u{feff}name,secret,Student number,E-mail,Group\nSøren_Jensen,"),
        "{sheet}"
    );
    sheet
        .lines()
        .skip(1)
        .map(|line| line.split(',').take(2).collect::<Vec<_>>().join(" "))
        .collect()
}

async fn rows(db: &Db, words: &str) -> Vec<Value> {
    serde_json::from_str(&db.run(&format!("{words} --format json")).await).unwrap()
}

fn column(rows: &[Value], name: &str) -> String {
    rows.iter().map(|row| row[name].to_string().replace('"', "")).collect::<Vec<_>>().join(" ")
}

pub async fn a_list_goes_in_and_marks_come_out(db: &Db) {
    let server = db.serve().await;
    db.write("class.csv", LIST);
    assert!(db.run("admin roster class.csv --dry-run").await.contains("Al_Ray_2,,00420,"));
    let logins = logins(db).await;
    assert_eq!(logins.len(), 6);
    let (mut bot, mut told) = (server.bot(&logins[0]).await, Tally::default());
    for _ in 0..20 {
        told.hear(&bot.play("between").await);
    }
    let (mut host, mut visitor) = (server.bot("").await, server.bot("visitor").await);
    visitor.play("21").await;
    assert_eq!(
        host.last("name Soren Jensen").await,
        "ERR bad-name The class list spells that name: Søren_Jensen"
    );
    assert!(host.last("name 山﨑").await.ends_with("Spell it: 山崎"));

    db.run("admin rename Pat_ONeil Patty").await;
    db.write(
        "class.csv",
        LIST.replace("Ray;Al;00419", "Ray;Al;00423;al3@example.org;B;1\nRay;Al;00419"),
    );
    let second = db.run("admin roster class.csv").await;
    assert!(second.lines().count() == 2 && second.contains("\nAl_Ray_3,"), "{second}");
    db.run("admin remove Jo_Fox").await;
    db.run("admin season spring").await;
    host.ask("host between 1").await;
    bot.ask("join 7TR").await;
    host.ask("start").await;
    bot.play("between").await;
    bot.ask("again").await;

    let marks = rows(db, "export --gradebook --season first").await;
    assert_eq!(column(&marks, "name"), "Søren_Jensen Patty Al_Ray Al_Ray_2 Kim_Lee Al_Ray_3");
    assert_eq!(column(&marks, "between_bot_wins"), format!("{} 0 0 0 0 0", told.wins));
    assert!(marks[0]["between_bot_skill"].is_number() && marks[0]["pig_bot_rating"].is_null());
    assert!(
        marks[1]["Surname"] == "O'Neil"
            && marks[0]["Group"] == "=A1"
            && marks[0].get("Quiz 1").is_none()
    );
    let sheet = db.run("export --gradebook --table 7TR").await;
    assert!(
        sheet.contains("\nSøren_Jensen,Jensen,Søren,00417,sj@example.org,'=A1,0,0,,,,,1,"),
        "{sheet}"
    );
    assert_eq!(rows(db, "export --gradebook --season all").await.len(), 12);
    assert_eq!(column(&rows(db, "export --season all").await, "season"), "first first spring");
    let tables = db.run("admin tables").await;
    assert!(
        tables.starts_with("7TR   20") && tables.ends_with("Z  between, 1 round, 1 seat\n"),
        "{tables}"
    );

    db.run("backup copy.db").await;
    let copy = std::fs::read(db.folder.path().join("copy.db")).unwrap();
    let copy = String::from_utf8_lossy(&copy);
    assert!(copy.contains("kim@example.org") && !copy.contains("jo@example.org"));
    assert!(!server.log().contains("example.org"));
}

pub async fn outsiders_show_only_while_they_are_connected_and_get_no_marks(db: &Db) {
    let server = db.serve().await;
    let (mut yan, mut zed) = (server.bot("Yan").await, server.bot("Zed").await);
    for bot in [&mut yan, &mut zed] {
        bot.play("between").await;
    }
    let left_out = async || db.run_with_notes("export --gradebook").await.unwrap().1;
    assert_eq!(left_out().await, "");
    let mut student = server.bot(&logins(db).await[0]).await;
    student.play("between").await;
    assert!(left_out().await.contains("Left out: 2 players on no class list, such as Yan."));

    yan.finish().await;
    let mut found = Vec::new();
    eventually(async || {
        found = rows(db, "admin players --game between").await;
        !column(&found, "name").contains("Yan")
    })
    .await;
    assert_eq!(column(&found[5..], "name"), "Søren_Jensen Zed");
    assert_eq!(column(&found, "bot_rounds"), "0 0 0 0 0 1 1");
    assert_eq!(column(&rows(db, "admin players --game pig").await, "bot_rounds"), "0 0 0 0 0 0 0");
}

pub async fn the_admin_sees_who_is_stuck(db: &Db) {
    let logins = logins(db).await;
    let mut server = db.serve().await;
    let mut good = server.bot(&logins[0]).await;
    good.refused("jump", "unknown-command").await;
    good.play("21").await;
    server.bot("").await.refused("bot Pat_ONeil swordfish", "wrong-secret").await;
    let mut silent = server.bot(&logins[2]).await;
    silent.ask("play between").await;
    let mut crashed = server.bot(&logins[3]).await;
    crashed.ask("play between").await;
    crashed.finish().await;
    let mut kim = Client::person(server.address).await;
    kim.send(&format!("name {}\nguess 1 1", logins[4])).await;
    kim.until("Type again").await;
    let mut unended = Client::connect(server.address).await;
    unended.0.write_all(b"bot Jo_Fox swordfish").await.unwrap();

    let mut found = Vec::new();
    eventually(async || {
        found = rows(db, "admin players").await;
        found[0]["name"] == "Al_Ray" && found.iter().any(|it| it["last_error"] == "no-line-end")
    })
    .await;
    assert_eq!(
        column(&found, "name"),
        "Al_Ray Al_Ray_2 Pat_ONeil Jo_Fox Kim_Lee Søren_Jensen null null"
    );
    assert_eq!(column(&found, "state"), "stuck stuck stuck absent no-bot online closed no-name");
    assert_eq!(column(&found, "waiting_for"), "answer null null null null null null line-end");
    assert_eq!(
        column(&found, "last_error"),
        "null hung-up wrong-secret null null unknown-command wrong-secret no-line-end"
    );
    let words = db.run("admin players").await;
    assert!(words.starts_with("6 players, 3 stuck, 1 absent, 1 no-bot, 1 online\n"), "{words}");
    assert!(words.contains("127.0.0.1") && !words.contains("swordfish") && !words.contains("jump"));

    server.kill().await;
    let server = db.serve().await;
    // `stats` leaves the error out if the store is slow to answer, as it may be while it connects.
    let mut told = None;
    eventually(async || {
        let mut pat = Client::person(server.address).await;
        pat.send(&format!("name {}\nstats", logins[1])).await;
        told = pat.finish().await.into_iter().find(|it| it.starts_with("Your bot's last error"));
        told.is_some()
    })
    .await;
    assert!(told.unwrap().contains("wrong-secret"));
    let mut mended = server.bot(&logins[1]).await;
    mended.play("21").await;
    let found = rows(db, "admin players").await;
    assert_eq!(found.iter().find(|it| it["name"] == "Pat_ONeil").unwrap()["state"], "online");
}

#[tokio::test]
async fn secrets_go_to_a_new_private_file_or_nothing_is_imported() {
    let db = Db::file();
    db.write("class.csv", LIST);
    db.write("old.csv", "kept");
    db.refuses("admin roster class.csv --output old.csv", "old.csv exists").await;
    db.refuses("admin roster class.csv --output no/folder.csv", "cannot write").await;
    assert_eq!(db.run("export --gradebook").await.lines().count(), 1);
    assert_eq!(db.run("admin roster class.csv --output secrets.csv").await, "");
    let read = |file| std::fs::read_to_string(db.folder.path().join(file)).unwrap();
    assert_eq!((&*read("old.csv"), read("secrets.csv").lines().count()), ("kept", 7));
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        assert_eq!(db.folder.path().join("secrets.csv").metadata().unwrap().mode() & 0o777, 0o600);
    }
    for words in [
        "export --gradebook",
        "export",
        "admin players --format csv",
        "odds 21",
        "completions bash",
    ] {
        db.run(&format!("{words} --output old.csv")).await;
        assert_eq!(read("old.csv"), db.run(words).await, "{words}");
    }
    db.refuses("export --output hall.db", "is a database").await;
    db.refuses("export --output secrets.csv", "is a sheet of secrets").await;
}

#[tokio::test]
async fn marks_go_back_into_the_schools_own_file() {
    let db = Db::file();
    db.write("hall.db", include_bytes!("../fixtures/format-2.db"));
    db.write("school.csv", "OrgDefinedId;Last Name;First Name;End-of-Line Indicator\r\n#00417;Jensen;Søren;#\r\n#00418;Fox;Pat;#\r\n#00999;Lee;Kim;#\r\n");
    let words = "export --gradebook --table 7TR --into school.csv";
    let (sheet, said) = db.run_with_notes(words).await.unwrap();
    let rows: Vec<_> = sheet.split("\r\n").collect();
    assert!(rows[0].starts_with("OrgDefinedId;Last Name;First Name;liar_hand_rounds;"), "{sheet}");
    assert!(rows[0].ends_with(";liar_bot_ms_per_move;End-of-Line Indicator"), "{sheet}");
    assert!(rows[1].starts_with("#00417;Jensen;Søren;0;0;;;;;3;1;;2;0;0;;;;;2;"), "{sheet}");
    assert_eq!(rows[2], format!("#00418;Fox;Pat{}#", ";".repeat(19)));
    for words in ["--same 3=Pat_ONeil", "line 4: no marks", "Rows with marks: 1. Not matched: 2."] {
        assert!(said.contains(words), "{said}");
    }
    assert!(db.run(&format!("{words} --same 3=Pat_ONeil")).await.contains("Fox;Pat;0;0;"));
}

/// Release 2 wrote `class-lists-2.db` from these lists, with wrong names and a column of passwords.
#[tokio::test]
async fn the_lists_of_release_2_keep_their_names_and_lose_their_passwords() {
    let db = Db::file();
    db.write("hall.db", include_bytes!("../fixtures/class-lists-2.db"));
    let names = column(&rows(&db, "export --gradebook").await, "name");
    for list in include_str!("../fixtures/class-lists-2.txt").replace("\r\n", "\n").split("\n\n") {
        db.write("class.csv", list);
        assert_eq!(db.run("admin roster class.csv").await, "name,secret\n", "{list}");
    }
    let export = async || db.run_with_notes("export --gradebook").await.unwrap();
    let (sheet, said) = export().await;
    assert!(!sheet.contains("Aut@mn7") && sheet.contains("home@example.org"), "{sheet}");
    assert!(said.contains("dicehall admin drop-column \"Password\""), "{said}");
    db.run("admin drop-column password").await;
    assert_eq!(export().await, (sheet, String::new()));
    assert_eq!(column(&rows(&db, "export --gradebook").await, "name"), names);
    assert!(!String::from_utf8_lossy(&std::fs::read(&db.name).unwrap()).contains("Aut@mn7"));
    db.refuses("admin drop-column password", "no column").await;
}
