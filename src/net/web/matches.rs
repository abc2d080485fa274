//! Kept matches and cross-tables as JSON. docs/web.md describes the shapes, and they are promised.

use serde_json::{Value, json};

use crate::engine::{HouseBot, Outcome, Side, rounded};
use crate::play::leaderboard::Order;
use crate::play::replay::{KeptMatch, Step};
use crate::play::room::{MatchTally, Standings};
use crate::player::Name;
use crate::protocol::page::story;

pub fn list(name: &Name, matches: &[KeptMatch<Name>], is_whole: bool) -> String {
    let entry = |it: &KeptMatch<Name>| {
        let side =
            it.clients().find(|client| client.1 == name).map_or(Side::First, |(side, ..)| side);
        let (mut entry, other) =
            (if is_whole { with_events(it) } else { head(it) }, it.player(side.other()));
        entry["opponent"] = json!(other.name());
        entry["kind"] = json!(other.kind_word());
        entry["result"] = json!(Outcome::of_play(it.winner == side).verdict.word());
        entry.to_string()
    };
    // Joined as text, since a tree of all the matches would take many times the room.
    let entries: Vec<_> = matches.iter().map(entry).collect();
    format!(r#"{{"name":{},"matches":[{}]}}"#, json!(name.as_str()), entries.join(","))
}

fn head(it: &KeptMatch<Name>) -> Value {
    let players = it.players.each_ref().map(|(player, rating)| {
        json!({ "name": player.name(), "kind": player.kind_word(), "rating": rating })
    });
    json!({
        "id": it.id.to_string(), "game": it.game.word(), "mode": it.mode.word(),
        "unix_time": it.unix_time(), "players": players, "winner": it.winner as usize,
        "forfeit": it.forfeit.map(|why| why.word()),
    })
}

fn with_events(it: &KeptMatch<Name>) -> Value {
    let mut json = head(it);
    json["seal"] = json!(it.seal().to_string());
    json["seed"] = json!(it.seed.to_string());
    json["events"] = it.steps().flat_map(events).collect();
    json
}

/// One match by itself also has the `story` and `cost_measure` that the pages show. Those are not promised.
pub fn whole(it: &KeptMatch<Name>) -> Value {
    let mut json = with_events(it);
    json["story"] = json!(story::of_kept_match(it));
    json["cost_measure"] = json!(it.game.duel().and_then(|duel| duel.cost_measure));
    json
}

fn events(Step { choice, events, after }: Step) -> impl Iterator<Item = Value> {
    let choice = choice.and_then(|(side, view, action)| {
        let mut json = view.move_as_json(action)?;
        if after.facts().cost_measure.is_some() {
            json["cost"] = json!(rounded(view.criticise(action).map_or(0.0, |it| it.cost)));
        }
        Some((side, json))
    });
    let events = events.into_iter().flat_map(|event| event.as_json());
    choice.into_iter().chain(events).map(move |(side, mut json)| {
        json["player"] = json!(side);
        if let Some(chance) = after.chance(side) {
            json["chance"] = json!(rounded(chance));
        }
        json
    })
}

/// Covers the leading `rows` seats. Only a tournament has one.
pub fn crosstable(standings: &Standings, rows: usize) -> Option<String> {
    #[derive(serde::Serialize)]
    struct Row<'a> {
        rank: usize,
        name: &'a str,
        kind: &'a str,
        beat: Vec<u16>,
        beat_house: u16,
    }
    standings.terms.game.is_duel().then_some(())?;
    let seats = standings.ranked(Order::Wins).into_iter().take(rows).map(|(rank, seat)| Row {
        rank,
        name: seat.name.as_str(),
        kind: seat.kind.word(),
        beat: standings.seats().iter().take(rows).map(|other| seat.wins_over(other)).collect(),
        beat_house: seat.matches.as_ref().map_or(0, |it| it.wins_over(MatchTally::HOUSE)),
    });
    let seats = serde_json::to_string(&seats.collect::<Vec<_>>()).ok()?;
    Some(format!(
        r#"{{"code":"{}","house":"{}","seats":{seats}}}"#,
        standings.code,
        HouseBot::Regular.name()
    ))
}
