//! Logins, logouts, last errors, places and the choice of colour, kept in memory until the writer stores them.

use std::collections::{HashMap, VecDeque};

use parking_lot::Mutex;
use tokio::time::{Instant, timeout};

use super::card::Status;
use crate::hall::{Hall, Purpose};
use crate::limits::{FAILED_VISIT_LIFE, FAILED_VISITS, LAST_ERROR_WAIT, UNSAVED_ACTIVITY};
use crate::player::activity::{Activity, ConnectionReport, Report, Trouble, unix_time};
use crate::player::{Kind, PlayerId, PlayerRef};

#[derive(Default)]
pub struct ActivityLog {
    unsaved: Mutex<HashMap<(PlayerRef, Kind), Activity>>,
    /// Connections that closed with trouble and no name, oldest first.
    failed: Mutex<VecDeque<Status>>,
}

impl ActivityLog {
    pub fn note(&self, who: (PlayerRef, Kind), trouble: Option<Trouble>, is_mended: Option<bool>) {
        self.add(who, Activity { seen: unix_time(), trouble, is_mended, ..Activity::default() });
    }

    pub fn note_color(&self, who: (PlayerRef, Kind), is_on: bool) {
        self.add(who, Activity { seen: unix_time(), color: Some(is_on), ..Activity::default() });
    }

    pub fn note_place(&self, person: PlayerRef, rank: usize) {
        self.add(
            (person, Kind::Human),
            Activity { seen: unix_time(), place: Some(rank as u64), ..Activity::default() },
        );
    }

    fn add(&self, who: (PlayerRef, Kind), activity: Activity) {
        let unsaved = &mut self.unsaved.lock();
        if unsaved.len() < UNSAVED_ACTIVITY || unsaved.contains_key(&who) {
            unsaved.entry(who).or_default().add(activity);
        }
    }

    pub fn note_failed_visit(&self, status: Status) {
        let failed = &mut self.failed.lock();
        if failed.len() == FAILED_VISITS {
            failed.pop_front();
        }
        failed.push_back(Status { since: Instant::now(), ..status });
    }
}

/// Takes up to `most` entries for storing. Those of players who are not stored yet stay behind.
pub(in crate::hall) fn take(hall: &Hall, most: usize) -> Vec<(PlayerId, Kind, Activity)> {
    let mut taken = Vec::new();
    hall.accounts.read(|players| {
        hall.activity.unsaved.lock().retain(|(player, kind), it| {
            match players.get(*player).map(|it| it.id) {
                Some(Some(id)) if taken.len() < most => {
                    taken.push((id, *kind, std::mem::take(it)));
                    false
                }
                known => known.is_some(),
            }
        });
    });
    taken
}

pub fn report(hall: &Hall) -> Report {
    let open = hall.connections.statuses().into_iter().map(|it| (it, true));
    let failed = hall.activity.failed.lock().clone().into_iter();
    let failed = failed.filter(|it| it.since.elapsed() < FAILED_VISIT_LIFE).map(|it| (it, false));
    hall.accounts.read(|players| {
        let name = |player| players.get(player).map(|it| it.name.to_string());
        let connections = open.chain(failed).map(|(it, is_open)| ConnectionReport {
            name: it.player.and_then(name),
            kind: it.kind,
            address: it.address,
            awaiting: is_open.then_some(it.awaiting),
            seconds: it.since.elapsed().as_secs(),
            trouble: it.trouble,
        });
        let unsaved = hall.activity.unsaved.lock();
        let unsaved = unsaved
            .iter()
            .filter_map(|((player, kind), it)| Some((name(*player)?, *kind, it.clone())));
        let admin_origin = hall.settings.admin_origin.clone();
        Report { connections: connections.collect(), unsaved: unsaved.collect(), admin_origin }
    })
}

/// A record's activity on all servers. If the store is slow, only what this server has in memory.
pub async fn of(hall: &Hall, player: PlayerRef, kind: Kind) -> Activity {
    let unsaved = hall.activity.unsaved.lock().get(&(player, kind)).cloned();
    let mut activity = Activity::default();
    if let Some(id) = hall.accounts.read(|players| players.get(player)?.id) {
        let stored = hall.reader.read(Purpose::Activity, id, move |store| store.activity(id, kind));
        activity =
            timeout(LAST_ERROR_WAIT, stored).await.ok().and_then(Result::ok).unwrap_or_default();
    }
    activity.add(unsaved.unwrap_or_default());
    activity
}
