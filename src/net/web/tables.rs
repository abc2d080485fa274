//! One table as JSON, written once for all of its readers. docs/web.md describes the shapes.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use compact_str::CompactString;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep_until};

use super::json::{JsonText, score};
use crate::engine::{Event, Figure};
use crate::hall::{Freshness, Hall, Snapshot, Snapshots};
use crate::limits::{SNAPSHOT_GAP, SUMMARY_SEATS, TABLE_SNAPSHOT_LIFE};
use crate::play::TableCode;
use crate::play::leaderboard::{Conduct, Lead, Order, Score};
use crate::play::room::{
    Answers, Delay, MatchTally, Phase, RoomError, SeatStatus, Standing, TableView,
};
use crate::player::Kind;

/// The key of a seated player's name, and their kind.
pub type SeatKey = (CompactString, Kind);

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum TablePart {
    /// Every seat. The table's own page also asks for the fields of the summary.
    Whole { with_summary: bool },
    /// One seat at most, so that the size does not grow with the table.
    Summary(Option<SeatKey>),
}

/// A full table is costly to write, so that happens at most once a [`SNAPSHOT_GAP`]. A reader that
/// needs every change may wait that long.
pub async fn snapshot(
    snapshots: &Snapshots<TableCode, Arc<TableJson>>,
    hall: &Hall,
    game_port: u16,
    code: TableCode,
    freshness: Freshness,
) -> Result<Arc<TableJson>, RoomError> {
    let fresh = || {
        let snapshot = snapshots.get(&code, hall.tables.revision(code), freshness);
        snapshot.filter(|it| it.value.head["renamings"] == hall.renamings())
    };
    if fresh().is_none()
        && let Some(stale) = snapshots.latest(&code)
        && stale.taken.elapsed() < SNAPSHOT_GAP
    {
        sleep_until(stale.taken + SNAPSHOT_GAP).await;
    }
    // Another reader may take the snapshot during that wait, or while the store is read.
    if let Some(snapshot) = fresh() {
        return Ok(snapshot.value);
    }
    let (taken, revision, renamings) =
        (Instant::now(), hall.tables.revision(code), hall.renamings());
    let table = hall.tables.find(code).await?;
    let snapshot = fresh().unwrap_or_else(|| {
        let view = table.read(|table| table.view(Instant::now().into_std()));
        let mut head = head(&view, hall.settings.web_url.as_deref(), game_port);
        head["renamings"] = json!(renamings);
        let value = Arc::new(TableJson::new(head, &view));
        // A running clock makes the snapshot wrong at its next second, and so does a wait for a seat.
        let life = match view.time_left {
            Some(left) => Duration::new(0, left.subsec_nanos()),
            None if view.delays.iter().any(|it| it.waiting.is_some()) => Duration::from_secs(1),
            None => TABLE_SNAPSHOT_LIFE,
        };
        snapshots.insert(code, Snapshot { value, taken, revision, life })
    });
    Ok(snapshot.value)
}

pub struct TableJson {
    head: Value,
    /// The seat with the most wins comes first.
    seats: Vec<SeatJson>,
    places: HashMap<SeatKey, usize>,
    summary: String,
    /// The first lacks the fields of the summary, and the second has them.
    whole: [OnceLock<JsonText>; 2],
}

impl TableJson {
    fn new(head: Value, view: &TableView) -> Self {
        let seats = seats(view);
        let keys = view.standings.seats().iter().map(|seat| (seat.name.key(), seat.kind));
        let summary = summary(&head, &seats).to_string();
        Self { head, seats, places: keys.zip(0..).collect(), summary, whole: Default::default() }
    }

    pub fn part(&self, part: &TablePart) -> JsonText {
        match *part {
            TablePart::Whole { with_summary } => self.whole[usize::from(with_summary)]
                .get_or_init(|| self.whole(with_summary))
                .clone(),
            TablePart::Summary(ref key) => {
                let place = key.as_ref().and_then(|key| self.places.get(key));
                let seat = json!(place.map(|&place| &self.seats[place]));
                JsonText::new(format!(r#"{{"seat":{seat},"table":{}}}"#, self.summary))
            }
        }
    }

    fn whole(&self, with_summary: bool) -> JsonText {
        #[derive(Serialize)]
        struct Whole<'a> {
            #[serde(flatten)]
            head: Value,
            seats: &'a [SeatJson],
        }
        let Self { head, seats, .. } = self;
        let head = if with_summary { summary(head, seats) } else { head.clone() };
        JsonText::new(serde_json::to_string(&Whole { head, seats }).expect("the head is an object"))
    }
}

/// A type and not a [`Value`], which would take several times as long for a full table.
#[derive(Serialize)]
struct SeatJson {
    kind: &'static str,
    missed: u64,
    name: String,
    rank: usize,
    rounds: u64,
    #[serde(serialize_with = "score_number")]
    skill: Option<Score>,
    #[serde(flatten)]
    conduct: Option<Conduct>,
    #[serde(skip_serializing_if = "Option::is_none")]
    margin: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    band: Option<usize>,
    status: SeatStatus,
    waited_ms: u64,
    waiting_ms: Option<u64>,
    is_removed: bool,
    lapses: u64,
    wins: u64,
}

fn score_number<S: Serializer>(points: &Option<Score>, to: S) -> Result<S::Ok, S::Error> {
    points.map(score).serialize(to)
}

fn seats(TableView { standings, statuses, delays, .. }: &TableView) -> Vec<SeatJson> {
    // Keyed by spelling, since names outside ASCII are slow to compare.
    let statuses: HashMap<_, _> = statuses
        .iter()
        .zip(delays)
        .map(|((name, kind, status), delay)| ((name.as_str(), *kind), (*status, *delay)))
        .collect();
    let seat = |((rank, seat), band): ((usize, &Standing), _)| {
        let Standing { kind, rounds, wins, missed, .. } = *seat;
        let known = statuses.get(&(seat.name.as_str(), kind)).copied();
        let (status, delay) = known.unwrap_or((SeatStatus::Gone, Delay::default()));
        let (waited_ms, lapses) = (delay.waited.as_millis() as u64, delay.forfeits);
        let (name, kind, skill) = (seat.name.as_str().into(), kind.word(), seat.skill());
        let conduct = seat.matches.as_ref().map(MatchTally::conduct);
        let margin = conduct.map(|_| seat.margin());
        SeatJson {
            kind,
            missed,
            name,
            rank,
            rounds,
            skill,
            conduct,
            margin,
            band,
            status,
            waited_ms,
            waiting_ms: delay.waiting.map(|it| it.as_millis() as u64),
            is_removed: status == SeatStatus::Gone && delay.is_barred,
            lapses,
            wins,
        }
    };
    standings.ranked(Order::Wins).into_iter().zip(standings.bands()).map(seat).collect()
}

/// All of a table but its seats.
fn head(
    TableView {
        phase,
        standings,
        time_left,
        draws,
        answers,
        answers_are_past,
        waits_for_people,
        ..
    }: &TableView,
    url: Option<&str>,
    game_port: u16,
) -> Value {
    let [draws, last_draws] =
        draws.each_ref().map(|events| events.iter().map(draw).collect::<Value>());
    let terms = standings.terms;
    let mut head = json!({
        "code": standings.code.as_str(), "game": terms.game.word(), "rounds": terms.rounds,
        "state": phase.word(), "played": standings.played,
        "round": standings.played + u32::from(matches!(phase, Phase::Gathering | Phase::Asking)),
        "seconds": terms.clock.as_secs(), "seconds_left": time_left.map(|it| it.as_secs_f64().ceil() as u64),
        "url": url, "game_port": game_port, "draws": draws, "last_draws": last_draws,
        "answers": answers.iter().map(tally).collect::<Value>(),
        "answers_are_past": answers_are_past, "waits_for_people": waits_for_people,
    });
    if terms.game.is_duel() {
        let lead = |it: Lead| json!({ "wins": it.wins, "needed": it.needed, "too_close": it.is_too_close() });
        head["lead"] = json!(standings.lead().map(lead));
    }
    head
}

fn summary(head: &Value, seats: &[SeatJson]) -> Value {
    let (leaders, rest) = seats.split_at(seats.len().min(SUMMARY_SEATS));
    let last_rank = leaders.last().map(|seat| seat.rank);
    let deciding = seats.iter().filter(|seat| seat.status == SeatStatus::Deciding);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::GameId;
    use crate::hall::{ConnectionKind, Session, Settings, StoreWriter};
    use crate::play::room::Terms;
    use crate::store::{Access, Location, Store};

    #[tokio::test]
    async fn readers_share_a_snapshot_until_the_table_changes() {
        let hall = Hall::new(Default::default(), Settings::default());
        let store = Store::open(&Location::from(":memory:"), Access::Serve).unwrap();
        tokio::spawn(StoreWriter::new(hall.clone(), store).run(hall.closing.clone()));
        let slot = hall.connections.admit([127, 0, 0, 1].into(), ConnectionKind::Game).unwrap();
        let mut host = Session::new(hall.clone(), slot);
        let terms = Terms { game: GameId::Between, rounds: 1, clock: Duration::from_secs(9) };
        let code = host.host(terms).await.unwrap().code;
        let snapshots = Snapshots::new();
        let exact = async || {
            snapshot(&snapshots, &hall, 0, code, Freshness::AsOf(Instant::now())).await.unwrap()
        };

        tokio::time::pause();
        let first = exact().await;
        tokio::time::advance(SNAPSHOT_GAP * 2).await;
        assert!(Arc::ptr_eq(&first, &exact().await));
        hall.close();
        let (second, third) = tokio::join!(exact(), exact());
        assert!(second.head["state"] == "over" && Arc::ptr_eq(&second, &third));
    }
}
