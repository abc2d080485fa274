//! A table at work: the state machine, with a clock, a store and connections to wake.

use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::{Notify, watch};
use tokio::time::{Instant, sleep, timeout_at};

use super::Hall;
use super::bell::Bell;
use super::queue::{Played, Receipt};
use crate::code::TableCode;
use crate::leaderboard::PlayerRef;
use crate::limits::SYNC_INTERVAL;
use crate::table::{Cursor, Moment, Move, Note, Occupant, Phase, RoomError, SeatId, Table};

/// What a seat is to be told, once `receipt` says that it is stored.
#[derive(Default)]
pub struct Mail {
    pub notes: Vec<Note>,
    pub receipt: Option<Receipt>,
    /// The storing of the standings, which is worth waiting for but may fail.
    pub standings: Option<Receipt>,
}

/// The connection's side of a seat.
struct Chair {
    player: PlayerRef,
    bell: Option<Arc<Bell>>,
    receipt: Option<Receipt>,
    played: bool,
}

struct Inner {
    table: Table,
    /// By seat.
    chairs: Vec<Chair>,
    host: Option<Arc<Bell>>,
    news_told: Cursor,
    /// When the clock's task will next wake by itself.
    alarm: Option<std::time::Instant>,
    /// Set when the table ends.
    standings: Option<Receipt>,
}

impl Inner {
    fn take_mail(&mut self, seat: SeatId) -> Mail {
        let notes = self.table.take_mail(seat);
        if notes.is_empty() {
            return Mail::default();
        }
        let standings = self.standings.clone().filter(|_| notes.iter().any(Note::is_over));
        Mail { notes, receipt: self.chairs[seat].receipt.take(), standings }
    }
}

pub struct LiveTable {
    pub code: TableCode,
    inner: Mutex<Inner>,
    reset_alarm: Notify,
    /// Rises with every change, for watchers.
    pub(super) revision: watch::Sender<u64>,
}

impl LiveTable {
    pub(super) fn new(table: Table, host: Arc<Bell>) -> Self {
        let code = table.listing().code;
        let inner = Inner {
            table,
            chairs: Vec::new(),
            host: Some(host),
            news_told: 0,
            alarm: None,
            standings: None,
        };
        Self {
            code,
            inner: Mutex::new(inner),
            reset_alarm: Notify::new(),
            revision: watch::Sender::new(0),
        }
    }

    pub fn read<T>(&self, look: impl FnOnce(&Table) -> T) -> T {
        look(&self.inner.lock().table)
    }

    /// Changes the table, then records and wakes whatever that calls for.
    pub(super) fn change<T>(
        &self,
        hall: &Hall,
        change: impl FnOnce(&mut Table, &mut Moment<'_>) -> T,
    ) -> T {
        let inner = &mut *self.inner.lock();
        let value = at_this_moment(|moment| change(&mut inner.table, moment));
        self.follow_up(hall, inner);
        value
    }

    pub(super) fn join(
        &self,
        hall: &Hall,
        occupant: Occupant,
        bell: Arc<Bell>,
    ) -> Result<SeatId, RoomError> {
        // Taken first and held, so that the table cannot end, and unpin, before the name is pinned.
        let (state, player) = (&mut *hall.state.lock(), occupant.player);
        let inner = &mut *self.inner.lock();
        let seat = at_this_moment(|moment| inner.table.join(occupant, moment))?;
        if seat == inner.chairs.len() {
            state.change_hold(player, |hold| hold.seats += 1);
            inner.chairs.push(Chair { player, bell: None, receipt: None, played: false });
        }
        inner.chairs[seat].bell = Some(bell);
        self.follow_up(hall, inner);
        Ok(seat)
    }

    pub(super) fn take_mail(&self, seat: SeatId) -> Mail {
        self.inner.lock().take_mail(seat)
    }

    pub(super) fn news_since(&self, cursor: &mut Cursor) -> Mail {
        let inner = self.inner.lock();
        Mail {
            notes: inner.table.news_since(cursor),
            receipt: None,
            standings: inner.standings.clone(),
        }
    }

    /// In one step, since the seat may be taken again as soon as it is left.
    pub(super) fn leave(&self, hall: &Hall, seat: SeatId) -> Mail {
        let inner = &mut *self.inner.lock();
        let _ = at_this_moment(|moment| inner.table.act(seat, Move::Leave, moment));
        inner.chairs[seat].bell = None;
        self.follow_up(hall, inner);
        inner.take_mail(seat)
    }

    pub(super) fn lose_host(&self) {
        self.inner.lock().host = None;
    }

    /// It is still on, but has no host and nobody in a seat.
    pub(super) fn is_deserted(&self) -> bool {
        let inner = self.inner.lock();
        inner.host.is_none()
            && inner.table.phase() != Phase::Over
            && inner.table.listing().seats == 0
    }

    fn follow_up(&self, hall: &Hall, inner: &mut Inner) {
        let Inner { table, chairs, .. } = inner;
        let settled = std::mem::take(&mut table.settled);
        if !settled.is_empty() {
            let game = table.terms().game;
            let receipt = hall.submit(settled.iter().map(|&(seat, record)| {
                let Occupant { player, kind, .. } = *table.occupant(seat);
                Played { player, kind, game, record }
            }));
            for (seat, _) in settled {
                (chairs[seat].receipt, chairs[seat].played) = (Some(receipt.clone()), true);
            }
        }
        let ring = |seat: SeatId| chairs[seat].bell.iter().for_each(|bell| bell.ring());
        table.addressed.drain(..).for_each(ring);
        if std::mem::replace(&mut inner.news_told, table.news_end()) != table.news_end() {
            (0..chairs.len()).filter(|seat| !table.occupant(*seat).bot_voice).for_each(ring);
            inner.host.iter().for_each(|bell| bell.ring());
        }
        if table.phase() == Phase::Over && inner.standings.is_none() {
            inner.standings = Some(hall.store_standings(table.standings()));
        }
        // Most changes put the clock back, and then the task may as well wake early once.
        if table.next_tick() < inner.alarm {
            self.reset_alarm.notify_one();
        }
        self.revision.send_modify(|revision| *revision += 1);
    }

    /// Runs the clock until the table is over, and returns once its standings are stored.
    pub(super) async fn run(&self, hall: &Hall) {
        while let Some(alarm) = self.set_alarm() {
            if timeout_at(alarm.into(), self.reset_alarm.notified()).await.is_err() {
                self.change(hall, Table::tick);
            }
        }
        let mut receipt = self.inner.lock().standings.clone().expect("set at the table's end");
        while !hall.stored(receipt).await {
            sleep(SYNC_INTERVAL).await;
            receipt = hall.store_standings(self.read(Table::standings));
        }
        let state = &mut hall.state.lock();
        for chair in &self.inner.lock().chairs {
            state.change_hold(chair.player, |hold| {
                hold.seats -= 1;
                hold.played |= chair.played;
            });
        }
    }

    fn set_alarm(&self) -> Option<std::time::Instant> {
        let inner = &mut *self.inner.lock();
        inner.alarm = inner.table.next_tick();
        inner.alarm
    }
}

fn at_this_moment<T>(act: impl FnOnce(&mut Moment<'_>) -> T) -> T {
    act(&mut Moment { now: Instant::now().into_std(), rng: &mut rand::rng() })
}
