//! Kept matches and cross-tables as JSON. docs/web.md describes the shapes, and they are promised.

use serde_json::{Value, json};

use crate::engine::solver::pig;
use crate::engine::{Action, Bid, HouseBot, LiarView, Outcome, PigView, Side, Sight, View, Who};
use crate::play::leaderboard::Order;
use crate::play::replay::{Happening, KeptMatch};
use crate::play::room::{MatchTally, Standings};
use crate::player::Name;

pub fn list(name: &Name, matches: &[KeptMatch<Name>], is_whole: bool) -> String {
    let entry = |it: &KeptMatch<Name>| {
        let side = it.clients().find(|client| client.1 == name).map_or(Side::First, |it| it.0);
        let (mut entry, other) =
            (if is_whole { whole(it) } else { head(it) }, it.player(side.other()));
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

pub fn whole(it: &KeptMatch<Name>) -> Value {
    let mut whole = head(it);
    whole["seal"] = json!(it.seal().to_string());
    whole["seed"] = json!(it.seed.to_string());
    let mut scores = [0; 2];
    whole["events"] = it.happenings().into_iter().filter_map(|it| event(it, &mut scores)).collect();
    whole
}

/// `scores` follows those of a match of `pig`, by side.
fn event(happening: Happening, scores: &mut [u8; 2]) -> Option<Value> {
    let (side, mut event) = match happening {
        Happening::Chose(side, view, action) => (side, choice(view, action)),
        Happening::Saw(side, Sight::Rolled { who: Who::You, face, total }) => {
            let [mine, theirs] = [side, side.other()].map(|it| scores[it as usize]);
            let chance = match face {
                1 => 1.0 - pig::chance_at_start(theirs, mine),
                _ => pig::choice(PigView { mine, theirs, total }).best(),
            };
            (
                side,
                json!({ "type": "rolled", "face": face, "total": total, "chance": rounded(chance) }),
            )
        }
        Happening::Saw(side, Sight::Held { who: Who::You, score }) => {
            scores[side as usize] = score;
            return None;
        }
        Happening::Saw(side, Sight::Hand { dice, .. }) => {
            (side, json!({ "type": "hand", "dice": *dice }))
        }
        Happening::Saw(side, Sight::Lost { who: Who::You, left }) => {
            (side, json!({ "type": "lost", "left": left }))
        }
        Happening::Saw(..) => return None,
    };
    event["player"] = json!(side as usize);
    Some(event)
}

fn choice(view: View, action: Action) -> Value {
    let mut event = match action {
        Action::Roll => json!({ "type": "roll" }),
        Action::Hold => json!({ "type": "hold" }),
        Action::Call => json!({ "type": "call" }),
        Action::Bid(Bid { count, face }) => json!({ "type": "bid", "count": count, "face": face }),
    };
    if let View::Pig(view) = view {
        let choice = pig::choice(view);
        let cost = choice.cost(action == Action::Roll);
        (event["chance"], event["cost"]) =
            (json!(rounded(choice.best() - cost)), json!(rounded(cost)));
    }
    event["asked"] = match view {
        View::Pig(PigView { mine, theirs, total }) => {
            json!({ "mine": mine, "theirs": theirs, "total": total })
        }
        View::Liar(LiarView { dice, theirs, bid, .. }) => {
            let Bid { count, face } = bid.unwrap_or(Bid { count: 0, face: 0 });
            json!({ "count": count, "face": face, "theirs": theirs, "dice": *dice })
        }
    };
    event
}

fn rounded(chance: f64) -> f64 {
    (chance * 1e6).round() / 1e6
}

/// Of the leading `rows` seats. `None` unless the table is a tournament.
pub fn crosstable(standings: &Standings, rows: usize) -> Option<String> {
    #[derive(serde::Serialize)]
    struct Seat<'a> {
        rank: usize,
        name: &'a str,
        kind: &'a str,
        beat: Vec<u16>,
        beat_house: u16,
    }
    standings.terms.game.is_duel().then_some(())?;
    let seats = standings.ranked(Order::Wins).into_iter().take(rows).map(|(rank, seat)| Seat {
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
