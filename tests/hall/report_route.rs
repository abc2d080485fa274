//! A player's reports in the JSON API.

use serde_json::{Value, json};

use crate::support::*;
use crate::web::{json, start};

/// One field of each item of a list.
fn each(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|it| it[field].clone()).collect()
}

#[tokio::test]
async fn reports_agree_with_what_a_bot_was_told_and_follow_their_parameters() {
    let (hall, web) = start(|_| ()).await;
    let mut bot = hall.bot("r2").await;
    bot.duel("play pig").await;
    let (mut wins, mut lost_dice) = (0, 0);
    for label in ["a", "b", "c"] {
        bot.ask(&format!("version {label}")).await;
        (wins, lost_dice) = (0, 0);
        for _ in 0..50 {
            let lines = bot.duel("play liar @rookie").await;
            wins += u64::from(fields(&lines, "RESULT").unwrap()[1] == "win");
            lost_dice += lines.iter().filter(|it| it.starts_with("LOST you")).count() as u64;
        }
    }
    let reports = async |query: &str| {
        let reply = json(web, &format!("/api/players/R2/reports{query}"), 200).await;
        assert_eq!(reply["name"], "r2");
        reply["reports"].clone()
    };

    let all = reports("").await;
    assert_eq!(each(&all, "game"), json!(["liar", "pig"]));
    assert_eq!(each(&all, "kind"), json!(["bot", "bot"]));
    assert_eq!(each(&all, "label"), json!(["c", "-"]));
    assert_eq!(each(&all, "earlier"), json!(["b", null]));
    let (liar, pig) = (&all[0], &all[1]);
    assert_eq!(each(&liar["versions"], "label"), json!(["c", "b", "a"]));
    let (newest, against) = (&liar["versions"][0], &liar["versions"][0]["against"][0]);
    assert_eq!(
        json!([newest["matches"], newest["wins"], newest["ladder"]]),
        json!([50, wins, null])
    );
    assert_eq!(json!([against["opponent"], against["wins"]]), json!(["@rookie", wins]));
    assert!(against["low"].as_f64().unwrap() < against["high"].as_f64().unwrap());
    assert_eq!(each(&liar["changes"], "opponent"), json!(["@rookie"]));
    assert_eq!(liar["steps"][0], json!({ "opponent": "@rookie", "beaten_by": null }));
    let losses = liar["losses"].as_array().unwrap();
    assert_eq!(losses.iter().map(|it| it["own"].as_u64().unwrap()).sum::<u64>(), lost_dice);
    assert!(liar["skill"].is_null() && liar["verdict"].is_string() && liar["advice"].is_array());
    assert!(pig["skill"].is_number() && pig["losses"] == json!([]));
    assert_eq!(pig["versions"][0]["ladder"]["matches"], 1);

    assert_eq!(reports("?game=pig&kind=bot").await, json!([pig]));
    assert_eq!(each(&reports("?label=b").await, "earlier"), json!(["a"]));
    assert_eq!(each(&reports("?label=a&earlier=c").await, "earlier"), json!(["c"]));
    for query in ["?kind=human", "?label=d", "?earlier=d", "?game=pig&label=a"] {
        assert_eq!(reports(query).await, json!([]), "{query}");
    }
}

#[tokio::test]
async fn a_bad_parameter_is_named_and_an_unknown_player_is_not_found() {
    let (hall, web) = start(|_| ()).await;
    hall.bot("r2").await.ask("play guess 1 1").await;
    assert_eq!(json(web, "/api/players/r2/reports", 200).await["reports"], json!([]));
    json(web, "/api/players/nobody/reports", 404).await;
    let long = "x".repeat(25);
    for (name, value) in
        [("game", "guess"), ("kind", "house"), ("label", "%3Cb%3E"), ("earlier", &long)]
    {
        let reply = json(web, &format!("/api/players/r2/reports?{name}={value}"), 400).await;
        assert!(reply["error"].as_str().unwrap().contains(name), "{reply}");
    }
}
