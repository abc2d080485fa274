//! The routes of the teacher's page, beside the commands that they mirror.

use std::io::{Cursor, read_to_string};

use serde_json::{Value, json};
use zip::ZipArchive;

use crate::classroom::LIST;
use crate::saved_code::Author;
use crate::support::*;

const SCHOOL: &str = "Surname,Forename,Grade\r\nJensen,Søren,old\r\nNobody,Known,\r\n";

/// Gives each student's `NAME SECRET`.
async fn import(teacher: &Teacher) -> Vec<String> {
    let imported = teacher.ask("roster?file=class.csv&import", LIST).await;
    let slips = imported["new"].as_array().unwrap().iter();
    slips.map(|it| format!("{} {}", it["name"], it["secret"]).replace('"', "")).collect()
}

async fn row_of(teacher: &Teacher, name: &str) -> Value {
    let view = teacher.ask("lesson?game=liar", "").await;
    view["students"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap().clone()
}

pub async fn the_page_and_the_commands_give_the_same_files(db: &Db) {
    let server = db.serve().await;
    let teacher = Teacher::of(db, server.web).await;
    assert_eq!(teacher.ask("roster?file=class.csv", LIST).await["new"][3]["name"], "Al_Ray_2");
    assert_eq!(db.run("export --gradebook").await.lines().count(), 1);
    let logins = import(&teacher).await;
    assert_eq!((logins.len(), import(&teacher).await.len()), (6, 0));

    Author::of(&server, &logins[0]).await.hand_in(&server, "a1", "// <b>mine</b>").await;
    let (mut bot, mut host) = (server.bot(&logins[1]).await, server.bot("").await);
    host.ask("host between 1").await;
    bot.ask("join 7TR").await;
    host.ask("start").await;
    bot.play("between").await;
    bot.ask("again").await;

    db.write("school.csv", SCHOOL);
    for (route, body, words) in [
        ("marks-file", "", "export --gradebook"),
        (
            "marks-file?file=school.csv&mark=liar_bot_exam&as=Grade&scale=0=1,100=6",
            SCHOOL,
            "export --gradebook --into school.csv --mark liar_bot_exam --as Grade --scale 0=1,100=6",
        ),
        (
            "marks-file?mark=liar_bot_exam&before=2020-01-01T00:00Z",
            "",
            "export --gradebook --mark liar_bot_exam --before 2020-01-01T00:00Z",
        ),
        ("marks-file?table=7TR", "", "export --gradebook --table 7TR"),
        ("table?table=7TR", "", "export --table 7TR"),
    ] {
        let file = String::from_utf8(teacher.file(route, body).await).unwrap();
        assert_eq!(file, db.run(words).await, "{words}");
    }
    let marks = teacher.ask("marks?mark=liar_bot_exam&scale=0=1,100=6", "").await;
    assert_eq!([&marks["rows"][0]["mark"], &marks["rows"][1]["mark"]], ["1", ""]);

    let lacking = teacher.ask("marks?mark=liar_bot_exam&file=it.csv", "Name\nKim Lee\n").await;
    assert!(lacking["file"]["summary"].as_str().unwrap().ends_with("in the file: Søren_Jensen."));

    for (route, flags) in [("code?game=liar", "final"), ("code?game=liar&drafts", "all --drafts")] {
        db.run(&format!("admin code liar --output {flags}")).await;
        let folder = db.folder.path().join(flags.split(' ').next().unwrap());
        let mut archive = ZipArchive::new(Cursor::new(teacher.file(route, "").await)).unwrap();
        let mut read = |name| read_to_string(archive.by_name(name).unwrap()).unwrap();
        let program = std::fs::read_to_string(folder.join("Søren_Jensen.js")).unwrap();
        assert!(program.contains("<b>mine</b>") && read("liar/Søren_Jensen.js") == program);
        assert!(read("who.txt").contains("Pat_ONeil"));
    }

    db.write("copy.db", teacher.file("backup", "").await);
    let restored = db.run("export --gradebook --db copy.db").await;
    assert_eq!(restored, db.run("export --gradebook").await);
}

pub async fn the_lesson_shows_who_is_stuck_and_their_code(db: &Db) {
    let server = db.serve().await;
    let teacher = Teacher::of(db, server.web).await;
    let logins = import(&teacher).await;
    let kim = Author::of(&server, &logins[4]).await;
    kim.save("a1", "broken <i>").await;
    assert_eq!(kim.ask("PUT", "/fault", "Line 1: \x1b[2J<i>").await.0, 200);
    let row = row_of(&teacher, "Kim_Lee").await;
    assert_eq!([&row["is_stuck"], &row["is_here"]], [true, true]);
    assert!(row["problems"][0].as_str().unwrap().contains("Line 1:  [2J<i>"), "{row}");
    assert!(db.run("admin players").await.contains("Line 1:  [2J<i>"));
    assert_eq!(teacher.ask("shelf?name=Kim_Lee", "").await["texts"][0]["label"], "a1");
    let text = teacher.ask("text?name=Kim_Lee&game=liar&language=js&label=a1", "").await;
    assert_eq!(text["code"], "broken <i>");
    sql::execute(db, "UPDATE code_faults SET unix_time = unix_time - 7200").await;
    assert_eq!(row_of(&teacher, "Kim_Lee").await["is_stuck"], false);
    for words in ["Line 2", ""] {
        kim.ask("PUT", "/fault", words).await;
    }
    assert_eq!(row_of(&teacher, "Kim_Lee").await["is_stuck"], false);

    let mut jo = server.bot(&logins[5]).await;
    jo.waves("play liar @rookie", 10, 30).await;
    eventually(async || row_of(&teacher, "Jo_Fox").await["best"]["@rookie"]["matches"] == 30).await;
    assert_eq!(row_of(&teacher, "Al_Ray").await["last_seen"], json!(null));

    let slip = teacher.ask("change/reset?name=Jo_Fox", "").await["slip"].clone();
    assert!(jo.rest().await.last().unwrap().starts_with("BYE "));
    teacher.ask("change/rename?name=Jo_Fox&text=Joanna", "").await;
    let mut jo = server.bot(&format!("Joanna {}", slip["secret"].as_str().unwrap())).await;
    teacher.ask("change/kick?name=Joanna", "").await;
    assert!(jo.rest().await.last().unwrap().starts_with("BYE kicked"));
    teacher.ask("change/season?text=spring", "").await;
    assert_eq!(teacher.ask("sources", "").await["seasons"], json!(["spring", "first"]));
}

#[tokio::test]
async fn the_page_and_the_commands_refuse_in_the_same_words() {
    let db = Db::file();
    let server = db.serve().await;
    let teacher = Teacher::of(&db, server.web).await;
    import(&teacher).await;
    for (route, file, words) in [
        ("roster?file=it.csv", Vec::new(), "admin roster it.csv"),
        ("roster?file=it.csv", b"PK\x03\x04\0\0\0".into(), "admin roster it.csv"),
        ("roster?file=it.csv", vec![b'x'; 10_000_001], "admin roster it.csv"),
        ("roster?file=it.csv&column=Z", LIST.into(), "admin roster it.csv --column Z"),
        ("change/rename?name=Jo_Fox&text=Kim_Lee", Vec::new(), "admin rename Jo_Fox Kim_Lee"),
        ("change/remove?name=Zed", Vec::new(), "admin remove Zed"),
        ("change/season?text=first", Vec::new(), "admin season first"),
        ("marks?mark=luck", Vec::new(), "export --gradebook --mark luck"),
        ("table?table=7TR", Vec::new(), "export --table 7TR"),
    ] {
        db.write("it.csv", &file);
        db.refuses(words, &teacher.error(route, file).await).await;
    }
}

#[tokio::test]
async fn a_doubt_holds_up_an_import_until_it_is_settled() {
    let db = Db::file();
    let server = db.serve().await;
    let teacher = Teacher::of(&db, server.web).await;
    import(&teacher).await;
    let later = LIST.replace("Lee;Kim", "Park;Kim") + "New;Ned;00500;ned@example.org;B;1\n";
    let asked = teacher.ask("roster?import", &later).await;
    assert_eq!((&asked["doubts"][0]["line"], &asked["new"]), (&json!(6), &json!(null)));
    for (choice, new) in [("new=6", 2), ("same=6=Kim_Lee&import", 1)] {
        let plan = teacher.ask(&format!("roster?{choice}"), &later).await;
        assert_eq!(plan["new"].as_array().unwrap().len(), new);
    }
    assert!(db.run("export --gradebook").await.contains("Kim_Lee,Park,Kim"));
}
