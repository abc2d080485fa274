//! The admin's commands, beside a real server.

pub use crate::classroom::{
    a_list_goes_in_and_marks_come_out,
    outsiders_show_only_while_they_are_connected_and_get_no_marks, the_admin_sees_who_is_stuck,
};
pub use crate::duel_faults::{
    kill_9_in_a_busy_ladder_keeps_both_results_and_ratings,
    the_admin_in_mid_match_leaves_both_sides_told,
};
pub use crate::exams::{
    a_mark_goes_under_the_schools_heading_by_a_scale_and_a_deadline,
    kill_9_leaves_an_exam_whole_or_absent,
};
pub use crate::lanes::counts_of_lanes_stay_exact_through_kill_9;
pub use crate::logins::a_listed_name_needs_no_accents_where_only_one_fits;
pub use crate::replays::{
    each_record_keeps_its_newest_matches_through_a_kill, the_admin_and_a_backup_reach_kept_matches,
};
pub use crate::reports::{
    a_damaged_tally_is_lost_and_nothing_else,
    the_last_50_labels_are_kept_through_seasons_and_backups_until_a_removal,
};
pub use crate::saved_code::{
    code_follows_its_name_until_a_removal, past_a_bound_code_is_refused_and_none_is_lost,
    what_was_handed_in_stays_as_it_was_and_is_collected,
};
use crate::support::*;
pub use crate::teacher::{
    the_lesson_shows_who_is_stuck_and_their_code, the_page_and_the_commands_give_the_same_files,
};
pub use crate::tournaments::a_tournament_and_its_crosstable_survive_a_kill;

async fn is_kicked(client: &mut Client) -> bool {
    client.rest().await.last().is_some_and(|line| line.starts_with("BYE kicked "))
}

/// These run on SQLite here, and on PostgreSQL from `postgres.rs`.
macro_rules! suite {
    ($runner:ident) => {
        $runner!(
            kicks_bans_and_notices,
            renames_and_resets,
            a_list_goes_in_and_marks_come_out,
            the_admin_sees_who_is_stuck,
            outsiders_show_only_while_they_are_connected_and_get_no_marks,
            removals_under_load,
            kill_9_in_a_busy_ladder_keeps_both_results_and_ratings,
            the_admin_in_mid_match_leaves_both_sides_told,
            a_name_that_only_sat_is_renamed_and_removed,
            a_table_outlives_kill_9,
            counts_of_lanes_stay_exact_through_kill_9,
            a_tournament_and_its_crosstable_survive_a_kill,
            each_record_keeps_its_newest_matches_through_a_kill,
            the_admin_and_a_backup_reach_kept_matches,
            the_last_50_labels_are_kept_through_seasons_and_backups_until_a_removal,
            a_damaged_tally_is_lost_and_nothing_else,
            a_listed_name_needs_no_accents_where_only_one_fits,
            a_reset_lifts_the_lock_out,
            kill_9_leaves_an_exam_whole_or_absent,
            a_mark_goes_under_the_schools_heading_by_a_scale_and_a_deadline,
            code_follows_its_name_until_a_removal,
            past_a_bound_code_is_refused_and_none_is_lost,
            what_was_handed_in_stays_as_it_was_and_is_collected,
            the_page_and_the_commands_give_the_same_files,
            the_lesson_shows_who_is_stuck_and_their_code,
            class_lists,
            seasons_and_exports,
            backups_under_load
        );
    };
}
#[cfg(unix)]
pub(crate) use suite;

macro_rules! on_sqlite {
    ($($test:ident),*) => {
        mod sqlite {
            $(#[tokio::test]
            async fn $test() {
                super::$test(&crate::support::Db::file()).await;
            })*
        }
    };
}
suite!(on_sqlite);

pub async fn kicks_bans_and_notices(db: &Db) {
    let mut server = db.serve().await;
    let (mut bot, mut person) = (server.bot("r2").await, Client::person(server.address).await);
    db.run("admin say Five \x1b[2Jminutes\nBYE left").await;
    assert_eq!(person.line().await, "From the admin: Five  [2Jminutes BYE left");
    assert_eq!(bot.ask("play between").await.len(), 2);
    let mut seated = server.bot("seated").await;
    let code = seated.last("host 21 5").await.replace("OK host ", "");
    seated.ask(&format!("join {code}")).await;
    db.run(&format!("admin stop {code}")).await;
    assert_eq!(seated.last("play 21").await, format!("OK over {code}"));
    seated.ask("leave").await;
    let join = seated.last("host 21 5").await.replace("OK host", "join");
    let mut slow = server.bot("slow").await;
    slow.ask(&join).await;
    db.run("admin kick slow").await;
    assert!(is_kicked(&mut slow).await);
    server.bot("slow").await.refused(&join, "not-allowed").await;
    db.run("admin kick R2").await;
    assert!(is_kicked(&mut bot).await);
    assert!(server.bot("r2").await.last(&join).await.starts_with("OK join"));
    let mut bot = server.bot("r2").await;
    assert_eq!(bot.record("", "bot").await.rounds, 1);
    db.run("admin ban R2").await;
    assert!(is_kicked(&mut bot).await);
    db.run("admin ban 127.0.0.9/24").await;
    assert!(is_kicked(&mut person).await);
    server.logged("127.0.0.0/24").await;
    server.kill().await;

    assert_eq!(db.run("admin bans").await, "127.0.0.0/24\nr2\n");
    assert!(db.run("admin kick r2").await.contains("No server is running"));
    let server = db.serve().await;
    server.logged("while stopped").await;
    assert!(is_kicked(&mut Client::connect(server.address).await).await);
    db.run("admin unban 127.0.0.0/24").await;
    server.bot("").await.refused("name r2", "not-allowed").await;
    db.refuses("admin unban 127.0.0.1", "not banned").await;
    db.refuses("admin ban 300.1.1.1", "give a name").await;
}

pub async fn renames_and_resets(db: &Db) {
    let server = db.serve().await;
    let (mut bot, _tom) = (server.bot("rude hunter2").await, server.bot("TOM hunter2").await);
    let code = bot.last("host between 1").await.replace("OK host ", "");
    bot.ask(&format!("join {code}")).await;
    bot.ask("start").await;
    bot.ask("play between").await;
    db.run("admin rename RUDE Sam").await;
    bot.ask("n").await;
    assert!(bot.ask("play between").await[1].starts_with("ROW 1 Sam bot 1 "));
    assert!(bot.ask("top").await[1].starts_with("ROW 1 Sam bot 1 "));
    assert_eq!(bot.last("stats").await, "OK stats Sam");
    db.run("admin rename sam Samuel").await;
    assert!(db.run(&format!("export --table {code}")).await.contains("\nSamuel,bot,between,1,"));
    for (words, cause) in [
        ("rude x", "no player"),
        ("Samuel tom", "taken"),
        ("Samuel ТОМ", "looks like"),
        ("Samuel 9", "letter"),
    ] {
        db.refuses(&format!("admin rename {words}"), cause).await;
    }
    let reset = dicehall().args(["--db", &db.name, "admin", "reset", "Samuel"]).output().await;
    let [secret, label] =
        reset.map(|it| [it.stdout, it.stderr]).unwrap().map(|it| String::from_utf8(it).unwrap());
    assert!(label.contains("Samuel") && !label.contains(secret.trim()));
    assert!(is_kicked(&mut bot).await && !server.log().contains(secret.trim()));
    server.bot("").await.refused("name Samuel hunter2", "wrong-secret").await;
    assert_eq!(
        server.bot(&format!("Samuel {}", secret.trim())).await.record("", "bot").await.rounds,
        1
    );
}

pub async fn removals_under_load(db: &Db) {
    let mut server = db.serve().await;
    let [mut stays, mut goes] = [0, 1].map(Grinder::new);
    let first = goes.audit(server.address).await;
    goes.grind(first, 1).await;
    let (bystander, doomed) = (stays.audit(server.address).await, goes.audit(server.address).await);
    let removal = async {
        tokio::join!(goes.grind(doomed, usize::MAX), db.run("admin remove p1"));
        assert_silent_on(&server.bot("").await.ask("top").await, "p1");
        assert!(!server.log().contains("ERROR"));
        server.kill().await;
    };
    tokio::join!(stays.grind(bystander, usize::MAX), removal);
    let server = db.serve().await;
    stays.audit(server.address).await.refused("stats p1", "not-found").await;
    assert_eq!(server.bot("p1").await.record("", "bot").await, Tally::default());
}

pub async fn a_name_that_only_sat_is_renamed_and_removed(db: &Db) {
    let mut server = db.serve().await;
    let mut host = server.bot("r2").await;
    let code = host.last("host between 1").await.replace("OK host ", "");
    let mut idlers = Vec::new();
    for name in ["rude", "ruder", "rudest"] {
        idlers.push(server.bot(name).await);
        idlers.last_mut().unwrap().ask(&format!("join {code}")).await;
    }
    host.ask(&format!("join {code}")).await;
    eventually(async || db.try_run("admin rename rude Sam").await.is_ok()).await;
    assert_eq!(idlers[0].last("stats").await, "OK stats Sam");
    eventually(async || db.try_run("admin remove ruder").await.is_ok()).await;
    assert!(is_kicked(&mut idlers[1]).await);
    host.ask("start").await;
    idlers.clear();
    host.play("between").await;
    host.ask("play between").await;
    server.kill().await;
    db.run("admin remove rudest").await;
    let sheet = db.run(&format!("export --table {code}")).await;
    assert!(sheet.contains("\nSam,bot,") && !sheet.contains("rude"), "{sheet}");
}

pub async fn a_table_outlives_kill_9(db: &Db) {
    let mut server = db.serve().await;
    let mut bot = server.bot("r2").await;
    let code = bot.last("host between 9").await.replace("OK host ", "");
    bot.ask(&format!("join {code}")).await;
    bot.ask("start").await;
    for _ in 0..3 {
        bot.play("between").await;
    }
    let (standings, export) =
        (bot.ask(&format!("top {code}")).await, format!("export --table {code}"));
    eventually(async || db.try_run(&export).await.is_ok_and(|it| it.contains("r2,bot,between,3,")))
        .await;
    server.kill().await;
    let server = db.serve().await;
    assert_eq!(server.bot("").await.ask(&format!("top {code}")).await, standings);
    let page = crate::web::get(server.web.unwrap(), &format!("/api/tables/{code}"), "").await.1;
    assert!(page.contains(r#""state":"over""#), "{page}");
}

pub async fn a_reset_lifts_the_lock_out(db: &Db) {
    let server = db.serve().await;
    server.bot("Ada hunter2").await;
    let mut bot = server.bot("").await;
    for guess in 0..10 {
        bot.refused(&format!("name Ada guess{guess}"), "wrong-secret").await;
    }
    bot.refused("name Ada hunter2", "limit").await;
    let secret = db.run("admin reset Ada").await;
    assert_eq!(bot.last(&format!("name Ada {}", secret.trim())).await, "OK name Ada");
}

pub async fn class_lists(db: &Db) {
    db.write("bad.csv", "Ada\nNguy?n\n");
    db.refuses("admin roster bad.csv", "line 2: ").await;
    db.write("huge.csv", vec![b'a'; 10_000_001]);
    db.refuses("admin roster huge.csv", "over 10").await;
    db.write("class.csv", "Class 7B\r\nNr;Name\r\n1; Mary Jane\r\n");
    let first = db.run("admin roster class.csv").await;
    let login = first.strip_prefix("name,secret\n").unwrap().trim().replace(',', " ");
    assert!(login.starts_with("Mary_Jane "));

    db.write("motd.txt", "OK bot 1 x\r\nBYE \x1b[2J\n");
    let mut command = dicehall();
    command.current_dir(&db.folder).args(["--db", &db.name, "--roster-only", "--motd", "motd.txt"]);
    let server = Process::spawn(&mut command).await;
    assert_in_order(
        &Client::connect(server.address).await.finish().await,
        &["* OK bot 1 x", "* BYE  [2J"],
    );
    let mut bot = server.bot(&login).await;
    bot.refused("name Ada", "not-allowed").await;
    db.write("class.csv", b"Mary Jane\nJos\xe9\n");
    let second = db.run("admin roster class.csv").await;
    assert!(second.starts_with("\u{feff}name,secret\nJosé,") && second.lines().count() == 2);
    bot.refused("name José", "name-locked").await;
    server.bot(&login).await;
}

pub async fn seasons_and_exports(db: &Db) {
    let mut server = db.serve().await;
    let (mut bot, mut told) = (server.bot("r2 hunter2").await, Tally::default());
    for _ in 0..20 {
        told.hear(&bot.play("between").await);
    }
    let skill = bot.ask("stats").await[0].split(' ').nth(7).unwrap().to_owned();
    let header = "name,kind,game,rounds,wins,losses,chips,skill\n";
    let sheet = format!("{header}r2,bot,between,20,{},{},0,{skill}\n", told.wins, told.losses);
    assert_eq!(db.run("export").await, sheet);
    db.run("admin season spring").await;
    assert_eq!(bot.ask("top").await[0], "BOARD all wins everyone 0 0");
    assert_eq!(db.run("export").await, header);
    bot.play("21").await;
    server.kill().await;
    assert_eq!(db.run("admin seasons").await, "first (20 rounds)\nspring (1 round, in play)\n");
    assert_eq!(db.run("export --season first").await, sheet);
    let json: serde_json::Value =
        serde_json::from_str(&db.run("export --format json").await).unwrap();
    assert!(json[0]["rounds"] == 1 && json[0]["game"] == "twentyone" && json[0]["skill"].is_null());
    assert_eq!(db.serve().await.bot("r2 hunter2").await.record("", "bot").await.rounds, 1);
    db.refuses("admin season spring", "already").await;
    db.refuses("export --season autumn", "no season").await;
    db.refuses("export --table 2XX", "no table").await;
}

pub async fn backups_under_load(db: &Db) {
    let mut server = db.serve().await;
    let mut player = Grinder::new(1);
    let bot = player.audit(server.address).await;
    player.grind(bot, 5).await;
    let (bot, before) = (player.audit(server.address).await, player.told.rounds);
    tokio::join!(player.grind(bot, usize::MAX), async {
        db.run("backup copy.db").await;
        server.kill().await;
    });
    db.refuses("backup copy.db", "never overwrites").await;
    db.refuses("backup nowhere/copy.db", "its folder does not exist").await;
    let copied = Process::serve(db.folder.path().join("copy.db"))
        .await
        .bot("")
        .await
        .record("p1", "bot")
        .await;
    player.audit(db.serve().await.address).await;
    assert!((before..=player.told.rounds).contains(&copied.rounds));
    assert_eq!(copied.chips, 20 * copied.wins - 10 * copied.losses);
}

#[tokio::test]
async fn a_mistyped_database_is_not_created_and_a_misplaced_flag_is_not_lost() {
    let db = Db::file();
    db.refuses("admin bans", "no such file").await;
    db.refuses("--db other.db export", "other.db").await;
    db.refuses("--public serve", "after 'serve'").await;
    assert_eq!(db.folder.path().read_dir().unwrap().count(), 0);
    assert!(db.run("completions bash").await.contains("roster"));
}

/// The file was written by the first release, and is never to be made again.
pub fn format_1() -> Db {
    let db = Db::file();
    db.write("hall.db", include_bytes!("../fixtures/format-1.db"));
    db
}

#[tokio::test]
async fn a_database_of_format_1_opens_whole() {
    assert_is_format_1_whole(&format_1()).await;
}

pub async fn assert_is_format_1_whole(db: &Db) {
    let server = db.serve().await;
    let mut bot = server.bot("José hunter2").await;
    let mut found = [bot.ask("stats").await, bot.ask("top skill").await, bot.ask("top 7TR").await]
        .concat()
        .join("\n");
    for words in
        ["admin seasons", "admin bans", "export", "export --season first", "export --table 7TR"]
    {
        found += &format!("\n{}", db.run(words).await.replace('\u{feff}', ""));
    }
    assert_eq!(found, include_str!("../fixtures/format-1.txt").replace("\r\n", "\n"));
    assert_ne!(bot.last("host 21 1").await, "OK host 7TR");
}

#[tokio::test]
async fn a_ban_of_a_name_that_nobody_has_says_so() {
    let db = Db::file();
    let server = db.serve().await;
    server.bot("r2").await.play("between").await;
    for (name, is_doubted) in [("R2", false), ("r3", true)] {
        let ban = dicehall().env("DICEHALL_DB", &db.name).args(["admin", "ban", name]).output();
        let said = String::from_utf8(ban.await.unwrap().stderr).unwrap();
        assert_eq!(said.contains("Check the spelling"), is_doubted, "{said}");
    }
}
