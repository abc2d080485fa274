//! The view of a lesson, and a student's code.

use std::collections::HashMap;

use axum::Json;
use axum::extract::State;
use serde_json::{Value, json};

use super::{AtSite, Reply};
use crate::admin::Failure;
use crate::admin::overview::{self, Nameless, Player};
use crate::engine::{GameId, HouseBot};
use crate::hall::activity;
use crate::limits::LESSON_ROWS;
use crate::net::web::request::Parameters;
use crate::play::saved_code::{CodeKey, Language};
use crate::play::versions::{Label, Tally};
use crate::player::{Name, PlayerId};
use crate::store::{Shelf, Store};

/// Without a game, it only shows that the login still stands.
pub async fn view(State(site): AtSite, parameters: Parameters) -> Reply {
    if parameters.text("game").is_none() {
        return Ok(Json(json!({})));
    }
    let game = parameters.needed("game", GameId::parse)?;
    // Asking by way of the store takes a sync, which a lone server can spare its players.
    let own = (!site.hall.settings.is_shared).then(|| activity::report(&site.hall));
    let view = site.office.work(move |store, notes| {
        let reports = match own {
            Some(own) => vec![own],
            None => overview::ask_servers(store, notes)?,
        };
        let (mut players, nameless) = overview::gather(store, None, reports)?;
        let more = players.split_off(players.len().min(LESSON_ROWS)).len();
        let names: Vec<_> = players.iter().map(|it| &it.attendance.name).collect();
        let versions = store.bots_versions(game, &names)?;
        let (season, season_name) = store.seasons_called(None)?.list.remove(0);
        let exams =
            store.handed_in(season, None)?.into_iter().filter(|it| it.kept.exam.game == game);
        let exams: HashMap<_, _> = exams.map(|it| (it.name.key(), it.kept)).collect();
        let rows = players.iter().zip(versions).map(|(player, versions)| {
            let mut row = row(player, &versions);
            row["exam"] = json!(exams.get(&player.attendance.name.key()));
            row
        });
        Ok(json!({
            "students": rows.collect::<Value>(),
            "more": more,
            "failed_logins": nameless.iter().filter_map(failed_login).collect::<Value>(),
            "season": season_name,
            "notes": notes,
        }))
    });
    Ok(Json(view.await?))
}

fn row(player: &Player, versions: &[Tally]) -> Value {
    json!({
        "name": player.attendance.name,
        "is_listed": player.attendance.is_listed,
        "is_stuck": player.state == overview::State::Stuck,
        "is_here": !player.connections.is_empty(),
        "last_seen": player.last_seen(),
        "problems": player.problems(),
        "best": best_results(versions),
    })
}

/// Each house bot has the result with the highest lower bound, so that a lucky few matches do not win.
fn best_results(versions: &[Tally]) -> Value {
    let results = versions.iter().flat_map(|tally| &tally.against);
    let mut results: Vec<_> = results.filter(|(name, _)| HouseBot::parse(name).is_some()).collect();
    results.sort_by(|(_, a), (_, b)| a.interval()[0].total_cmp(&b.interval()[0]));
    results.into_iter().map(|(name, score)| (name, json!(score))).collect()
}

fn failed_login(Nameless { example, count }: &Nameless) -> Option<Value> {
    let words = example.trouble.as_ref()?.explain();
    Some(json!({ "address": example.address, "count": count, "words": words }))
}

pub async fn shelf(State(site): AtSite, parameters: Parameters) -> Reply<Json<Shelf>> {
    let name = parameters.needed("name", |it| Some(Name::sought(it)))?;
    let shelf = site.office.work(move |store, _| {
        let player = owner(store, &name)?;
        Ok(store.shelf(player)?)
    });
    Ok(Json(shelf.await?))
}

pub async fn text(State(site): AtSite, parameters: Parameters) -> Reply {
    let name = parameters.needed("name", |it| Some(Name::sought(it)))?;
    let key = CodeKey {
        game: parameters.needed("game", GameId::parse)?,
        language: parameters.needed("language", Language::parse)?,
        label: parameters.needed("label", Label::parse)?,
    };
    let code = site.office.work(move |store, _| {
        let player = owner(store, &name)?;
        Ok(store
            .code(player, &key)?
            .ok_or("that text has been edited since; open the student again")?)
    });
    Ok(Json(json!({ "code": code.await? })))
}

fn owner(store: &mut Store, name: &Name) -> Result<PlayerId, Failure> {
    Ok(store.player_called(name)?.ok_or("nothing is stored under that name")?)
}
