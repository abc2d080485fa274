//! Tables as JSON, drawn once for all of their readers.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::Mutex;
use serde_json::Value;
use tokio::time::{Instant, sleep_until};

use super::feed::{Event, Freshness};
use super::json::{self, Seat};
use crate::hall::{FoundTable, Hall};
use crate::limits::{DRAWING_LIFE, WATCH_TICK};
use crate::play::TableCode;
use crate::play::room::RoomError;
use crate::player::{Kind, Name};

#[derive(Default)]
pub struct Drawings(Mutex<HashMap<TableCode, Arc<Drawing>>>);

impl Drawings {
    /// A table is drawn at most once a [`WATCH_TICK`], so an exact reader may wait that long.
    pub async fn get(
        &self,
        hall: &Hall,
        code: TableCode,
        freshness: Freshness,
    ) -> Result<Arc<Drawing>, RoomError> {
        let asked = Instant::now();
        let latest = || self.0.lock().get(&code).cloned();
        let usable = || latest().filter(|drawing| drawing.serves(asked, freshness));
        if let Some(stale) = latest().filter(|drawing| !drawing.serves(asked, freshness)) {
            let due = stale.at + WATCH_TICK;
            if due > asked {
                sleep_until(due).await;
            }
        }
        if let Some(drawing) = usable() {
            return Ok(drawing);
        }
        let (at, table) = (Instant::now(), hall.tables.find(code).await?);
        // Another reader may have drawn it while the store was read.
        Ok(usable().unwrap_or_else(|| {
            self.keep(Drawing::new(table, at, hall.settings.web_url.as_deref()))
        }))
    }

    fn keep(&self, drawing: Drawing) -> Arc<Drawing> {
        let (all, drawing) = (&mut self.0.lock(), Arc::new(drawing));
        if all.insert(drawing.table.code(), drawing.clone()).is_none() {
            all.retain(|_, other| other.expires > drawing.at);
        }
        drawing
    }
}

pub struct Drawing {
    table: FoundTable,
    revision: Option<u64>,
    /// It shows every change before this.
    at: Instant,
    /// When its clock shows the wrong second, if not sooner.
    expires: Instant,
    head: Value,
    seats: Vec<Seat>,
    places: HashMap<(String, Kind), usize>,
    summary: String,
    whole: OnceLock<Event>,
}

impl Drawing {
    fn new(table: FoundTable, at: Instant, url: Option<&str>) -> Self {
        let (revision, view) = (table.revision(), table.view());
        let (head, seats) = (json::table_head(&view, url), json::seats(&view));
        let next_second = view.time_left.map(|it| Duration::new(0, it.subsec_nanos()));
        Self {
            expires: at + next_second.unwrap_or(DRAWING_LIFE),
            places: seats
                .iter()
                .map(Seat::occupant)
                .map(|(name, kind)| place_key(name, kind))
                .zip(0..)
                .collect(),
            summary: json::table_summary(&head, &seats).to_string(),
            whole: OnceLock::new(),
            table,
            revision,
            at,
            head,
            seats,
        }
    }

    /// With every seat.
    pub fn whole(&self) -> Event {
        self.whole.get_or_init(|| Event::new(json::table(&self.head, &self.seats))).clone()
    }

    /// With one seat at most, so that its size does not grow with the table.
    pub fn summary(&self, occupant: Option<&(Name, Kind)>) -> Event {
        let place = occupant.and_then(|(name, kind)| self.places.get(&place_key(name, *kind)));
        let seat = place.map(|&place| &self.seats[place]);
        Event::new(format_args!(
            r#"{{"seat":{},"table":{}}}"#,
            serde_json::json!(seat),
            self.summary
        ))
    }

    fn serves(&self, asked: Instant, freshness: Freshness) -> bool {
        let seems_unchanged = asked < self.expires && self.table.revision() == self.revision;
        match freshness {
            // A stored table has no revision to show that the admin has changed it.
            Freshness::Exact => self.at > asked || seems_unchanged && self.revision.is_some(),
            Freshness::Recent => self.at + WATCH_TICK > asked || seems_unchanged,
        }
    }
}

fn place_key(name: &Name, kind: Kind) -> (String, Kind) {
    (name.key().to_string(), kind)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::GameId;
    use crate::hall::{ConnectionKind, Session, Settings, StoreWriter};
    use crate::play::room::Terms;
    use crate::store::{Access, Location, Store};

    #[tokio::test]
    async fn readers_share_a_drawing_until_the_table_changes() {
        let (limits, web_url, motd) = Default::default();
        let settings = Settings { limits, web_url, motd, roster_only: false, is_shared: false };
        let hall = Hall::new(Default::default(), settings);
        let store = Store::open(&Location::from(":memory:"), Access::Serve).unwrap();
        tokio::spawn(StoreWriter::new(hall.clone(), store).run(hall.closing.clone()));
        let slot = hall.connections.admit([127, 0, 0, 1].into(), ConnectionKind::Game).unwrap();
        let mut host = Session::new(hall.clone(), slot);
        let terms = Terms { game: GameId::Between, rounds: 1, clock: Duration::from_secs(9) };
        let code = host.host(terms).await.unwrap().code;
        let drawings = Drawings::default();
        let exact = async || drawings.get(&hall, code, Freshness::Exact).await.unwrap();

        tokio::time::pause();
        let first = exact().await;
        tokio::time::advance(WATCH_TICK * 2).await;
        assert!(Arc::ptr_eq(&first, &exact().await));
        hall.close();
        let (second, third) = tokio::join!(exact(), exact());
        assert!(second.head["state"] == "over" && Arc::ptr_eq(&second, &third));
    }
}
