//! Skill, hints, the coach and `dicehall odds`.

use crate::support::*;

const BEST_BETWEEN: f64 = 19.0 / 24.0;

/// Plays `between`, and returns what the decision cost by this test's own arithmetic.
async fn between(bot: &mut Client, answer: impl Fn(f64) -> bool) -> f64 {
    let question = bot.last("play between").await;
    let dice: Vec<f64> = question.split(' ').skip(2).map(|die| die.parse().unwrap()).collect();
    let chance = (dice[1] - dice[0] - 1.0).max(0.0) / 12.0;
    let yes = answer(chance);
    bot.ask(if yes { "y" } else { "n" }).await;
    chance.max(1.0 - chance) - if yes { chance } else { 1.0 - chance }
}

async fn skill(bot: &mut Client, game: &str) -> String {
    let lines = bot.ask("stats").await;
    let line = lines.iter().find(|line| line.starts_with(&format!("STAT {game} "))).unwrap();
    line.split(' ').nth(7).unwrap().to_owned()
}

#[tokio::test]
async fn skill_is_the_weighted_mean_cost_and_survives_a_restart() {
    let folder = tempfile::tempdir().unwrap();
    let db = folder.path().join("hall.db");
    let mut server = Process::serve(&db).await;
    let (mut bot, mut costs) = (server.bot("r2").await, Vec::new());
    for round in 0..150 {
        costs.push(between(&mut bot, |chance| round < 60 || chance > 0.5).await);
    }
    let weights = || (0..150).rev().map(|age| 0.99_f64.powi(age));
    let mean =
        weights().zip(&costs).map(|(w, cost)| w * cost).sum::<f64>() / weights().sum::<f64>();
    let expected = format!("{:.2}", 100.0 * (1.0 - mean / BEST_BETWEEN));
    assert_eq!(skill(&mut bot, "between").await, expected);
    assert!(bot.ask("rank skill").await[1].ends_with(&format!(" {expected}")));
    server.kill().await;
    let server = Process::serve(&db).await;
    assert!(
        server.bot("").await.ask("top between skill").await[1].ends_with(&format!(" {expected}"))
    );
}

#[tokio::test]
async fn best_play_scores_100_after_twenty_rounds() {
    let hall = Hall::start().await;
    let mut bot = hall.bot("r2").await;
    for _ in 0..19 {
        between(&mut bot, |chance| chance >= 0.5).await;
    }
    assert_eq!(skill(&mut bot, "between").await, "-");
    assert_mentions(&bot.ask("rank skill").await, "1 more round to qualify");
    between(&mut bot, |chance| chance > 0.5).await;
    bot.play("21").await;
    assert_eq!([skill(&mut bot, "between").await, skill(&mut bot, "all").await], ["100.00"; 2]);
    for _ in 0..19 {
        bot.play("21").await;
    }
    let [one, all] = [skill(&mut bot, "twentyone").await, skill(&mut bot, "all").await]
        .map(|it| it.parse::<f64>().unwrap());
    assert!(one < 50.0 && (all - (one + 100.0) / 2.0).abs() <= 0.01);
    bot.refused("top guess skill", "bad-argument").await;
}

#[tokio::test]
async fn hints_are_for_practice_and_the_coach_for_any_round() {
    let hall = Hall::start().await;
    let mut bot = hall.bot("r2").await;
    bot.refused("hint", "no-question").await;
    assert_eq!(bot.last("coach on").await, "OK coach on");
    bot.ask("play 21").await;
    bot.refused("hint", "not-allowed").await;
    assert!(bot.ask("n").await[0].starts_with("COACH y 0."));
    bot.ask("load 1 8 2").await;
    bot.ask("play between").await;
    assert_eq!(bot.ask("hint").await, ["ODDS y 0.5000", "ODDS n 0.5000", "OK hint n"]);
    assert_eq!(bot.ask("y").await, ["DICE 2", "RESULT between win 0 practice"]);
    bot.ask("practice guess").await;
    let hint = bot.ask("hint").await;
    assert!(hint[0].starts_with("TEXT ") && hint[1] == "OK hint -");
}

#[tokio::test]
async fn the_text_voice_teaches_and_shows_luck() {
    let hall = Hall::start().await;
    let lesson = "Sticking on 15 wins 14% of the time; rolling wins 34%.";
    let lines = hall.typed("coach on;load 6 6 1 2 15;1;y;hint;n").await;
    let coach = "Coach: the better choice was to roll.";
    assert_in_order(
        &lines,
        &[lesson, "The better choice is to roll.", coach, lesson, "The house drew 15."],
    );
    // Sticking on the first turn cannot win, so these decisions are worth about no wins.
    let lines = hall.typed(&format!("Ada;{}stats", "1;n;".repeat(20))).await;
    let heading = lines.iter().position(|line| line.contains("Expected")).unwrap();
    let cells = |at: usize| lines[at].split_whitespace().collect::<Vec<_>>();
    let column =
        |name| cells(heading + 1)[cells(heading).iter().position(|it| *it == name).unwrap()];
    assert!(column("Expected").parse::<f64>().unwrap() < 1.5 && column("Wins") == "0");
    assert!(column("Skill").parse::<f64>().unwrap() < 15.0);
}

#[tokio::test]
async fn odds_prints_the_strategy_in_three_forms() {
    let odds = async |words: &str| printed(dicehall().arg("odds").args(words.split(' '))).await;
    assert!(
        odds("21")
            .await
            .contains("      16   23.8% #####                  28.6% ######                n\n")
    );
    assert!(odds("between --format csv").await.contains("\n1,9,0.583333,0.416667,y\n"));
    assert!(odds("double").await.contains("With both bets: -1.50 chips"));
    assert!(
        odds("double")
            .await
            .contains("after a loss: -1.33 chips on average, and 30.6% of rounds won")
    );
    assert_eq!(odds("guess --format csv").await.lines().count(), 3);
    let json: serde_json::Value =
        serde_json::from_str(&odds("twentyone --format json").await).unwrap();
    assert_eq!(
        (&json["decisions"][13]["total"], &json["decisions"][13]["best"]),
        (&15.into(), &"y".into())
    );
    let unknown = dicehall().args(["odds", "chess"]).output().await.unwrap();
    assert!(!unknown.status.success());
    assert!(
        String::from_utf8(unknown.stderr)
            .unwrap()
            .contains("twentyone, guess, double, between, pig or liar")
    );
}

/// Plays `twentyone` perfectly, but returns with the question open at a total in `hard`.
async fn until_hard(bot: &mut Client, hard: std::ops::Range<u8>) -> bool {
    let mut line = bot.last("play 21").await;
    while let Some(total) = line.strip_prefix("ASK roll ").map(|it| it.parse().unwrap()) {
        if hard.contains(&total) {
            return true;
        }
        line = bot.last(if total < 16 { "y" } else { "n" }).await;
    }
    false
}

#[tokio::test]
async fn walking_away_is_judged_unless_it_cannot_be_a_strategy() {
    let hall = Hall::start().await;
    for way in ["leave", "quit", "close"] {
        for _ in 0..25 {
            let mut bot = hall.bot(way).await;
            for _ in 0..10 {
                bot.play("guess 1 1").await;
            }
            if until_hard(&mut bot, 2..16).await && way != "close" {
                bot.send(way).await;
            }
            bot.finish().await;
        }
        assert!(
            skill(&mut hall.bot(way).await, "twentyone").await.parse::<f64>().unwrap() < 50.0,
            "{way}"
        );
    }
    for _ in 0..2 {
        let mut bot = hall.bot("perfect").await;
        for _ in 0..10 {
            until_hard(&mut bot, 0..0).await;
        }
        assert!(until_hard(&mut bot, 2..16).await);
        bot.finish().await;
    }
    assert_eq!(skill(&mut hall.bot("perfect").await, "twentyone").await, "100.00");
}

#[tokio::test]
async fn the_all_row_gives_no_expected_wins_that_would_not_add_up() {
    let hall = Hall::start().await;
    let expected = async |script: &str| {
        let lines = hall.typed(&format!("Ada;{script};stats")).await;
        let row = lines.iter().find(|line| line.starts_with("all ")).unwrap();
        row.split_whitespace().nth(7).unwrap().parse::<f64>().ok()
    };
    assert!(expected("1;n").await.is_some());
    assert_eq!(expected("guess 1 1").await, None);
}
