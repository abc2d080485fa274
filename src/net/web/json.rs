//! The shapes of the JSON. docs/web.md describes them, and they are promised.

use std::collections::HashMap;

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::engine::{Event, Figure, GameId, HouseBot, QuestionKind};
use crate::hall::Hall;
use crate::limits::SUMMARY_SEATS;
use crate::play::leaderboard::{Conduct, Lead, Order, Score};
use crate::play::room::{Answers, Listing, MatchTally, Phase, Standing, Status, View};
use crate::player::{Kind, Name};
use crate::store::PastTable;

/// The number that the line protocol prints.
pub fn score(score: Score) -> Value {
    score.to_string().parse().unwrap_or(Value::Null)
}

pub fn online(hall: &Hall) -> Value {
    let (names, connections) = (hall.accounts.present(), hall.connections.playing());
    let names =
        names.iter().map(|(name, kind)| json!({ "name": name.as_str(), "kind": kind.word() }));
    json!({ "connections": connections, "players": names.collect::<Value>() })
}

pub fn listing(Listing { code, terms, seats, phase }: &Listing) -> Value {
    json!({
        "code": code.as_str(), "game": terms.game.word(), "rounds": terms.rounds,
        "seats": seats, "state": phase.word(),
    })
}

pub fn past_table(PastTable { code, game, played, seats, unix_time }: &PastTable) -> Value {
    json!({ "code": code, "game": game.word(), "played": played, "seats": seats, "unix_time": unix_time })
}

/// A type and not a [`Value`], which would take several times as long for a full table.
#[derive(Serialize)]
pub struct Seat {
    #[serde(serialize_with = "kind_word")]
    kind: Kind,
    missed: u64,
    #[serde(serialize_with = "name_text")]
    name: Name,
    rank: usize,
    rounds: u64,
    #[serde(serialize_with = "score_number")]
    skill: Option<Score>,
    #[serde(flatten)]
    conduct: Option<Conduct>,
    #[serde(skip_serializing_if = "Option::is_none")]
    margin: Option<u64>,
    status: &'static str,
    wins: u64,
}

impl Seat {
    pub fn occupant(&self) -> (&Name, Kind) {
        (&self.name, self.kind)
    }
}

fn kind_word<S: Serializer>(kind: &Kind, to: S) -> Result<S::Ok, S::Error> {
    kind.word().serialize(to)
}

fn name_text<S: Serializer>(name: &Name, to: S) -> Result<S::Ok, S::Error> {
    name.as_str().serialize(to)
}

fn score_number<S: Serializer>(points: &Option<Score>, to: S) -> Result<S::Ok, S::Error> {
    points.map(score).serialize(to)
}

/// In the order of wins.
pub fn seats(View { standings, statuses, .. }: &View) -> Vec<Seat> {
    // By spelling, since names outside ASCII are slow to compare.
    let statuses: HashMap<_, _> =
        statuses.iter().map(|((name, kind), status)| ((name.as_str(), *kind), status)).collect();
    let seat = |(rank, seat): (usize, &Standing)| {
        let status = match statuses.get(&(seat.name.as_str(), seat.kind)) {
            Some(Status::Deciding) => "deciding",
            Some(Status::Decided) => "decided",
            Some(Status::Waiting) => "waiting",
            Some(Status::Away) => "away",
            Some(Status::Gone) | None => "gone",
        };
        let Standing { kind, rounds, wins, missed, .. } = *seat;
        let (name, skill) = (seat.name.clone(), seat.skill());
        let conduct = seat.matches.as_ref().map(MatchTally::conduct);
        let margin = conduct.map(|_| seat.margin());
        Seat { kind, missed, name, rank, rounds, skill, conduct, margin, status, wins }
    };
    standings.ranked(Order::Wins).into_iter().map(seat).collect()
}

/// All of a table but its seats.
pub fn table_head(
    View { phase, standings, time_left, draws, answers, waits_for_people, .. }: &View,
    url: Option<&str>,
) -> Value {
    let [draws, last_draws] =
        draws.each_ref().map(|events| events.iter().map(draw).collect::<Value>());
    let terms = standings.terms;
    let mut head = json!({
        "code": standings.code.as_str(), "game": terms.game.word(), "rounds": terms.rounds,
        "state": phase.word(), "played": standings.played,
        "round": standings.played + u32::from(matches!(phase, Phase::Gathering | Phase::Asking)),
        "seconds": terms.clock.as_secs(), "seconds_left": time_left.map(|it| it.as_secs_f64().ceil() as u64),
        "url": url, "draws": draws, "last_draws": last_draws,
        "answers": answers.iter().map(tally).collect::<Value>(),
        "waits_for_people": waits_for_people,
    });
    if terms.game.is_duel() {
        let lead = |it: Lead| json!({ "wins": it.wins, "needed": it.needed, "too_close": it.is_too_close() });
        head["lead"] = json!(standings.lead().map(lead));
    }
    head
}

pub fn table(head: &Value, seats: &[Seat]) -> String {
    #[derive(Serialize)]
    struct Table<'a> {
        #[serde(flatten)]
        head: &'a Value,
        seats: &'a [Seat],
    }
    serde_json::to_string(&Table { head, seats }).expect("the head is an object")
}

pub fn table_summary(head: &Value, seats: &[Seat]) -> Value {
    let (leaders, rest) = seats.split_at(seats.len().min(SUMMARY_SEATS));
    let last_rank = leaders.last().map(|seat| seat.rank);
    let deciding = seats.iter().filter(|seat| seat.status == "deciding");
    let mut summary = head.clone();
    summary["seat_count"] = json!(seats.len());
    summary["leaders"] = json!(leaders);
    summary["more_tied"] = json!(rest.iter().take_while(|it| Some(it.rank) == last_rank).count());
    summary["deciding_count"] = json!(deciding.clone().count());
    summary["deciding"] = json!(deciding.take(SUMMARY_SEATS).collect::<Vec<_>>());
    summary
}

fn tally(Answers { question, yes, no, missed }: &Answers) -> Value {
    json!({ "key": question.kind.key, "values": question.values(), "yes": yes, "no": no, "missed": missed })
}

fn draw(Event { kind, dice, number }: &Event) -> Value {
    let dice = (!dice.is_empty()).then(|| ("dice".to_owned(), json!(**dice)));
    let figure = kind
        .figure
        .map(|(Figure::Number(name) | Figure::Chips(name))| (name.to_lowercase(), json!(number)));
    dice.into_iter().chain(figure).collect()
}

/// What the pages know of the games. It is theirs alone, and not promised.
pub fn games() -> Value {
    let question = |it: &&QuestionKind| {
        let numbers = it.numbers().map(|numbers| [*numbers.start(), *numbers.end()]);
        let buttons = it.yes_no().map(|words| words.buttons);
        json!({ "key": it.key, "prompt": it.page_prompt, "numbers": numbers, "buttons": buttons })
    };
    let game = |game: GameId| {
        let it = game.info();
        let house = HouseBot::ALL.into_iter().filter(|_| game.is_duel());
        let house = house.map(|bot| json!({ "name": bot.name(), "rating": bot.rating(game) }));
        json!({
            "word": it.word, "title": it.title,
            "alias": it.alias,
            "has_bets": it.has_bets,
            "house": house.collect::<Value>(), "sides": it.sides, "has_skill": it.has_skill,
            "is_duel": game.is_duel(), "has_tables": it.has_tables || game.is_duel(),
            "description": it.description, "rules": it.rules,
            "questions": it.questions.iter().map(question).collect::<Value>(),
        })
    };
    GameId::ALL.into_iter().map(game).collect()
}
