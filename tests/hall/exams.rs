//! Exams over sockets, and each way in which a bot might try for more than it deserves.

use std::collections::BTreeMap;

use crate::support::*;
use crate::web;

const MATCHES: usize = 6000;

/// Gives the fields of each `EXAM` line.
async fn exams(bot: &mut Client, game: &str) -> Vec<Vec<String>> {
    let report = bot.ask(&format!("report {game}")).await;
    let lines = report.iter().filter_map(|line| line.strip_prefix("EXAM "));
    lines.map(|line| line.split(' ').map(str::to_owned).collect()).collect()
}

#[tokio::test]
async fn an_exam_meets_each_house_bot_on_each_side_alike_and_scores_what_the_bot_was_told() {
    let (hall, web) = web::start(|_| ()).await;
    let mut bot = hall.bot("r2 hunter2").await;
    for request in ["version v1", "coach on", "load 6 6 6"] {
        bot.ask(request).await;
    }
    let (mut met, mut seals) = (BTreeMap::<String, usize>::new(), 0);
    let hear = |line: &str| match line.split(' ').collect::<Vec<_>>()[..] {
        ["MATCH", _, _, opponent, _, _, side] => {
            *met.entry(format!("{opponent} {side}")).or_default() += 1;
        }
        ["SEAL", _] => seals += 1,
        [keyword, ..] => assert_ne!(keyword, "COACH"),
        [] => {}
    };
    let told = bot.waves_by(answer, "play liar @exam", 1000, usize::MAX, hear).await;
    assert_eq!((told.matches as usize, seals), (MATCHES, MATCHES));
    assert_eq!(met.into_values().collect::<Vec<_>>(), [1000; 6]);
    assert_eq!(bot.last("play liar @exam").await, "OK exam liar");

    let score = told.wins as f64 / MATCHES as f64;
    let [exam] = &exams(&mut bot, "liar").await[..] else { panic!("there is one exam") };
    assert_eq!(exam[..3], ["v1", "liar", &format!("{score:.4}")]);
    assert!(exam[3] < exam[2] && exam[2] < exam[4] && exam[6] == "-", "{exam:?}");
    let report = &web::json(web, "/api/players/r2/reports", 200).await["reports"][0];
    assert_eq!(report["exams"][0]["wins"], told.wins);
    assert_eq!(report["versions"][0]["matches"], MATCHES);
}

#[tokio::test]
async fn an_exam_in_pig_has_the_skill_of_its_matches_and_no_coach() {
    let (hall, web) = web::start(|_| ()).await;
    let mut bot = hall.bot("r2 hunter2").await;
    bot.ask("coach on").await;
    let hear = |line: &str| assert!(!line.starts_with("COACH"));
    bot.waves_by(|_| "y".into(), "play pig @exam", 1000, usize::MAX, hear).await;
    let report = &web::json(web, "/api/players/r2/reports", 200).await["reports"][0];
    let (own, of_version) = (&exams(&mut bot, "pig").await[0][6], &report["skill"]);
    let gap = own.parse::<f64>().unwrap() - of_version.as_f64().unwrap();
    assert!(gap.abs() < 0.02, "{own} {of_version}");
}

#[tokio::test]
async fn it_needs_a_locked_name_and_a_bot_and_gives_no_hint() {
    let hall = Hall::start().await;
    for login in ["", "open"] {
        for request in ["play liar @exam", "3: play pig @exam"] {
            hall.bot(login).await.refused(request, "not-allowed").await;
        }
    }
    assert_mentions(&hall.typed("name Ada hunter2;play liar @exam").await, "An exam is for bots.");
    let mut bot = hall.bot("r2 hunter2").await;
    bot.ask("load 6 6 6 6 6 6").await;
    for lane in ["", "1: "] {
        assert_mentions(&bot.ask(&format!("{lane}play pig @exam")).await, "SEAL ");
        bot.refused(&format!("{lane}hint"), "not-allowed").await;
    }
}

#[tokio::test]
async fn a_match_that_is_left_open_or_played_elsewhere_leaves_the_exam_without_a_score() {
    let hall = Hall::start().await;
    for ending in ["quit", "version v2", "name c3 hunter2"] {
        let mut bot = hall.bot("r2 hunter2").await;
        bot.ask("version v1").await;
        let is_held_open = !ending.starts_with("name");
        if is_held_open {
            bot.ask("1000: play liar @exam").await;
        }
        assert_eq!(bot.forfeit_exam(MATCHES - 1).await.matches, 5999);
        let mut twin = hall.bot("r2 hunter2").await;
        twin.ask("version v1").await;
        assert_eq!(twin.forfeit_exam(1).await.matches, 1);
        bot.ask(ending).await;
        if ending != "quit" {
            bot.ask("1000: leave").await;
            bot.ask("name r2 hunter2").await;
            assert_eq!(bot.forfeit_exam(1).await.matches, 1);
        }
        assert_eq!(exams(&mut twin, "liar").await.len(), 0, "{ending}");
    }
}

pub async fn kill_9_leaves_an_exam_whole_or_absent(db: &Db) {
    let mut server = db.serve().await;
    let (mut early, mut late) = (server.bot("r2 hunter2").await, server.bot("r2 hunter2").await);
    early.ask("version early").await;
    early.forfeit_exam(MATCHES - 1).await;
    for version in ["first", "second"] {
        late.ask(&format!("version {version}")).await;
        late.forfeit_exam(MATCHES).await;
    }
    server.kill().await;

    let server = db.serve().await;
    let mut bot = server.bot("r2 hunter2").await;
    let kept = exams(&mut bot, "liar").await;
    let scores: Vec<_> = kept.iter().map(|it| format!("{} {}", it[0], it[2])).collect();
    assert_eq!(scores, ["second 0.0000", "first 0.0000"]);
    db.run("admin season spring").await;
    assert_eq!(exams(&mut bot, "liar").await.len(), 0);
    assert!(db.run("export --gradebook --season first").await.ends_with(",second,,\n"));
}

const WORKSHEET: &str = "\u{feff}Identifier,Full name,Grade,Last modified,Feedback\r
Participant 8801,Ann Low,,\"Friday, 1 January\",\r
Participant 8802,Bo Mid,3.5,-,\r
Participant 8803,Cy Top,,-,Good\r
Participant 8804,Di Absent,1,-,\r
";

pub async fn a_mark_goes_under_the_schools_heading_by_a_scale_and_a_deadline(db: &Db) {
    db.write("sheet.csv", WORKSHEET);
    db.run("admin roster sheet.csv").await;
    for (name, wins, day) in
        [("Ann_Low", 600, 1), ("Bo_Mid", 3030, 1), ("Cy_Top", 2040, 1), ("Cy_Top", 5400, 3)]
    {
        let ended = (1_800_000_000 + day * 86_400_u64) * 1_000_000;
        let exam = format!(
            "INSERT INTO exams (player, game, ended, season, label, matches, wins)
             SELECT id, 'liar', {ended}, season, 'day{day}', 6000, {wins}
             FROM players, hall WHERE name = '{name}'"
        );
        sql::execute(db, &exam).await;
    }
    let book = db.run("export --gradebook").await;
    let columns = "liar_bot_exam,pig_bot_exam,pig_bot_exam_skill,liar_bot_exam_time,\
                   liar_bot_exam_version,pig_bot_exam_time,pig_bot_exam_version\n";
    assert!(
        book.contains(columns) && book.contains(",90.0,,,2027-01-18T08:00:00Z,day3,,\n"),
        "{book}"
    );

    let marks = "export --gradebook --into sheet.csv --mark liar_bot_exam --scale 34=8,67=20";
    let filled = WORKSHEET.replace("Low,,", "Low,8,").replace("3.5", "14");
    let graded = db.run(&format!("{marks} --as Grade")).await;
    assert_eq!(graded, filled.replace("Top,,", "Top,20,"));
    let in_time = db.run(&format!("{marks} --as grade --before 2027-01-17T12:00:00Z")).await;
    assert_eq!(in_time, filled.replace("Top,,", "Top,8,"));
    let added = db.run(&format!("{marks} --as Final")).await;
    assert!(added.contains("Feedback,Final\r\n") && added.contains("Mid,3.5,-,,14\r\n"), "{added}");
    db.refuses("export --gradebook --mark luck", "liar_bot_exam").await;
    db.refuses("export --gradebook --mark liar_bot_exam_version --scale 1=1,2=2", "no number")
        .await;

    let (server, secret) = (db.serve().await, db.run("admin reset Ann_Low").await);
    let mut ann = server.bot(&format!("Ann_Low {}", secret.trim())).await;
    for request in ["host between 1", "join 7TR", "start"] {
        ann.ask(request).await;
    }
    ann.play("between").await;
    ann.ask("again").await;
    let table = "export --gradebook --table 7TR --into sheet.csv --mark between_bot_rounds";
    let taken_part = db.run(&format!("{table} --as Grade --scale 0=0,1=10")).await;
    assert!(taken_part.contains("Low,10,") && taken_part.contains("Top,0,"), "{taken_part}");
    let by_wins = db.run(&format!("{} --as Grade", table.replace("rounds", "wins"))).await;
    assert!(by_wins.contains("Top,,") && !by_wins.contains("Low,,"), "{by_wins}");
}
