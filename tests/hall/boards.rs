//! Boards on the wire. Their order is tested against a model in `src/play/leaderboard`.

use unicode_width::UnicodeWidthStr;

use crate::support::*;

#[tokio::test]
async fn a_board_is_named_in_any_order() {
    let hall = Hall::start().await;
    let mut bot = hall.bot("r2").await;
    for (words, header) in [
        ("", "all wins everyone"),
        ("BOTS 5 rate between", "between rate bots"),
        ("21", "twentyone wins everyone"),
        ("21 21", "twentyone wins everyone"),
        ("21 guess", "guess wins everyone"),
        ("humans 21 all chips", "all chips humans"),
    ] {
        assert_eq!(
            bot.ask(&format!("top {words}")).await,
            [format!("BOARD {header} 0 0"), "OK top".into()]
        );
    }
    bot.refused("rank", "not-found").await;
}

#[tokio::test]
async fn rank_shows_two_rows_on_each_side() {
    let hall = Hall::start().await;
    let mut bot = hall.bot("").await;
    for number in 0..9 {
        bot.ask(&format!("name p{number}")).await;
        bot.play(&format!("guess {} 1", number + 1)).await;
    }
    let top = bot.ask("top chips").await;
    for (at, row) in top[1..10].iter().enumerate() {
        bot.ask(&format!("name {}", row.split(' ').nth(2).unwrap())).await;
        let around = bot.ask("rank chips").await;
        assert_eq!(around[1..around.len() - 1], top[1..10][at.saturating_sub(2)..9.min(at + 3)]);
    }
    bot.refused("rank humans", "not-found").await;
}

#[tokio::test]
async fn a_text_board_is_aligned_and_marks_your_row_even_below_the_top() {
    let hall = Hall::start().await;
    for name in ["李明", "प्रिया", "Bartholomew"] {
        hall.typed(&format!("{name};guess 5 1")).await;
    }
    for (name, rows) in [("李明", 10), ("Zoe", 1)] {
        let lines = hall.typed(&format!("{name};guess 5 1;top {rows}")).await;
        let table: Vec<_> = lines.iter().skip_while(|line| !line.contains("Win %")).collect();
        assert!(table.len() > 1 && table.iter().all(|line| line.width() == table[0].width()));
        let marked: Vec<_> = table.iter().filter(|line| line.starts_with('>')).collect();
        assert!(marked.len() == 1 && marked[0].contains(name), "{table:#?}");
    }
}

#[tokio::test]
async fn the_board_of_all_games_suggests_no_other_game_in_a_duel() {
    let lines = Hall::start().await.typed("Ada;play pig @rookie;top").await;
    assert_mentions(&lines, "1 more round to qualify. Any game counts.");
    assert_silent_on(&lines, "twentyone");
}

#[tokio::test]
async fn a_watcher_sees_changes_until_its_next_request() {
    let hall = Hall::start().await;
    let (mut watcher, mut player) = (hall.bot("").await, hall.bot("r2").await);
    assert_eq!(watcher.ask("watch").await, ["OK watch"]);
    assert_eq!(watcher.line().await, "BOARD all wins everyone 0 0");
    player.play("21").await;
    assert_eq!(watcher.line().await, "BOARD all wins everyone 1 1");
    assert!(watcher.line().await.starts_with("ROW 1 r2 bot 1 "));
    assert_eq!(watcher.ask("ping").await, ["OK ping"]);
    player.play("21").await;
    skip(30).await;
    assert_eq!(watcher.ask("ping").await, ["OK ping"]);
}

#[tokio::test]
async fn a_watcher_outlasts_a_half_close_and_the_idle_timeout() {
    let hall =
        Hall::with(|config| config.limits.idle_timeout = std::time::Duration::from_secs(5)).await;
    let mut watcher = hall.bot("w").await;
    watcher.send("watch").await;
    tokio::io::AsyncWriteExt::shutdown(&mut watcher.0).await.unwrap();
    watcher.until("BOARD").await;
    hall.bot("w").await;
    for _ in 0..3 {
        skip(30).await;
        assert_eq!(watcher.line().await, "BOARD all wins everyone 0 0");
    }
}
