//! Finished matches and tables, as onlookers get them.

use serde_json::Value;

use crate::support::*;
use crate::web::{event, json, request, start};

#[tokio::test]
async fn a_match_is_on_tv_as_soon_as_it_has_ended_and_only_once() {
    let (hall, web) = start(|_| ()).await;
    assert!(json(web, "/api/tv", 200).await["match"].is_null());
    let (mut ada, mut bo) = (hall.bot("Ada").await, hall.bot("Bo").await);
    tokio::join!(ada.duel("play liar Bo"), bo.duel("play liar Ada"));
    let mut viewer = hall.person().await;
    viewer.send("guest\ntv").await;
    assert_silent_on(&viewer.until("Liar's dice: ").await, "Waiting for a match");

    // Their match is now Bo's newest and Ada's third.
    for _ in 0..2 {
        ada.duel("play liar @rookie").await;
    }
    skip(1).await;
    let mut ids = Vec::new();
    for skip in 0..4 {
        ids.push(json(web, &format!("/api/tv?skip={skip}"), 200).await["match"]["id"].take());
    }
    assert!(ids[0] != ids[1] && ids[1] != ids[2] && ids[0] != ids[2] && ids[3] == ids[0]);
}

#[tokio::test]
async fn a_name_that_the_admin_takes_away_leaves_the_playback_and_a_stored_table() {
    let db = Db::file();
    db.write("hall.db", include_bytes!("../fixtures/release-3.db"));
    let server = db.serve().await;
    let web = server.web.unwrap();
    let (_, mut table) = request(web, "/api/tables/7TR/events", "").await;
    let has = |json: &Value, name: &str| json.to_string().contains(&format!("\"{name}\""));
    assert!(has(&event(&mut table).await, "Ada"));
    let mut viewer = Client::person(server.address).await;
    viewer.send("guest\ntv Ada").await;
    assert_mentions(&viewer.until("Pig: ").await, "Ada");
    assert!(has(&json(web, "/api/tv", 200).await, "Ada"));

    db.run("admin rename Ada Eve").await;
    assert!(has(&json(web, "/api/tv", 200).await, "Eve"));
    assert!(has(&json(web, "/api/tables/7TR", 200).await, "Eve"));
    assert!(viewer.until("Liar's dice: ").await.pop().unwrap().contains("Eve"));
    db.run("admin remove Eve").await;
    assert!(!has(&json(web, "/api/tv", 200).await, "Eve"));
    let mut last = event(&mut table).await;
    while last["renamings"] != 2 {
        last = event(&mut table).await;
    }
    assert_eq!(last["seats"].as_array().unwrap().len(), 2);
}

#[tokio::test]
async fn tv_follows_a_name_that_hangs_up_before_its_first_match() {
    let hall = Hall::start().await;
    let (first, mut viewer) = (hall.bot("Bo").await, hall.person().await);
    viewer.send("guest\ntv Bo").await;
    viewer.until("Waiting for a match").await;
    first.finish().await;
    hall.bot("Bo").await.duel("play liar @rookie").await;
    viewer.until("Liar's dice: ").await;
}
