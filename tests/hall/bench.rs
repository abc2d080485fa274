//! `dicehall bench` counts rightly. Its speed is no test's concern.

use crate::support::*;

async fn bench(flags: &[&str]) -> serde_json::Value {
    let mut command = dicehall();
    command
        .args(["bench", "--json", "--seconds=0.1", "--connections=3", "--pipeline=4"])
        .args(flags);
    serde_json::from_str(&printed(&mut command).await).unwrap()
}

#[tokio::test]
async fn it_finds_its_rounds_stored_in_every_game() {
    for game in ["21", "guess", "double", "between"] {
        let figures = bench(&["--game", game]).await;
        assert!(
            figures["rounds"].as_u64().unwrap() >= 12 && figures["rounds"] == figures["stored"]
        );
    }
}

#[tokio::test]
async fn it_loads_another_server_and_reports_a_refusal() {
    let hall = Hall::with(|config| config.limits.max_new_names = 4).await;
    let address = hall.address.to_string();
    let figures = bench(&["--addr", &address]).await;
    let board = hall.bot("").await.ask("top").await;
    let rounds =
        board[1..4].iter().map(|row| row.split(' ').nth(4).unwrap().parse::<u64>().unwrap());
    assert_eq!(figures["rounds"], rounds.sum::<u64>());
    let refused = dicehall().args(["bench", "--addr", &address]).output().await.unwrap();
    assert!(
        !refused.status.success()
            && String::from_utf8(refused.stderr).unwrap().contains("ERR limit")
    );
}

#[tokio::test]
async fn it_finds_its_matches_kept_against_the_house_and_in_pairs() {
    for flags in [&["--game", "pig"][..], &["--game", "liar", "--pairs"]] {
        let mut command = dicehall();
        command.args(["bench", "--json", "--seconds=0.1", "--connections=4"]).args(flags);
        let figures: serde_json::Value =
            serde_json::from_str(&printed(&mut command).await).unwrap();
        assert!(
            figures["stored"].as_u64().unwrap() >= 4
                && figures["moves_per_second"].as_f64().unwrap() > 0.0
        );
    }
}
