//! A room at work: the state machine, with a clock, the store and its clients' mailboxes.

use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::{Notify, watch};
use tokio::time::{Instant, sleep, timeout_at};

use super::accounts::NamePin;
use super::mailbox::Mailbox;
use super::queue::{Receipt, StoreQueue};
use crate::limits::SYNC_INTERVAL;
use crate::room::{Audience, Context, Move, Note, Output, Room, RoomError, SeatId, Standings};

pub struct LiveRoom<R: ?Sized> {
    store: Arc<StoreQueue>,
    reset_alarm: Notify,
    /// Rises with every change, for watchers.
    pub(super) revision: watch::Sender<u64>,
    inner: Mutex<Inner<R>>,
}

struct Inner<R: ?Sized> {
    /// By seat. One that has been left has no mailbox.
    mailboxes: Vec<Option<Arc<Mailbox>>>,
    /// By seat, until the room is over and stored.
    pins: Vec<NamePin>,
    host: Option<Arc<Mailbox>>,
    /// A host who has a seat hears the news there.
    hosts_seat: Option<SeatId>,
    /// When the clock's task will next wake by itself.
    alarm: Option<std::time::Instant>,
    /// The last standings, if they are worth keeping, on their way to the store.
    storing: Option<(Arc<Standings>, Receipt)>,
    room: R,
}

impl<R: Room> LiveRoom<R> {
    pub(super) fn new(room: R, host: Option<Arc<Mailbox>>, store: Arc<StoreQueue>) -> Arc<Self> {
        let (mailboxes, pins) = Default::default();
        let inner =
            Inner { mailboxes, pins, host, hosts_seat: None, alarm: None, storing: None, room };
        let (reset_alarm, revision) = (Notify::new(), watch::Sender::new(0));
        Arc::new(Self { store, reset_alarm, revision, inner: Mutex::new(inner) })
    }
}

impl<R: Room + ?Sized> LiveRoom<R> {
    pub fn read<T>(&self, look: impl FnOnce(&R) -> T) -> T {
        look(&self.inner.lock().room)
    }

    /// Changes the room, then stores and tells whatever that calls for.
    pub(super) fn change<T>(&self, change: impl FnOnce(&mut R, &mut Context<'_>) -> T) -> T {
        self.update(|inner, context| change(&mut inner.room, context))
    }

    /// Connects a mailbox to the seat that `sit` gives.
    pub(super) fn join(
        &self,
        mailbox: Arc<Mailbox>,
        pin: NamePin,
        sit: impl FnOnce(&mut R, &mut Context<'_>) -> Result<SeatId, RoomError>,
    ) -> Result<SeatId, RoomError> {
        self.update(|inner, context| {
            let seat = sit(&mut inner.room, context)?;
            if seat == inner.mailboxes.len() {
                inner.mailboxes.push(None);
                inner.pins.push(pin);
            }
            if inner.host.as_ref().is_some_and(|host| Arc::ptr_eq(host, &mailbox)) {
                inner.hosts_seat = Some(seat);
            }
            inner.mailboxes[seat] = Some(mailbox);
            Ok(seat)
        })
    }

    /// In one step, since the seat may be taken again as soon as it is left.
    pub(super) fn leave(&self, seat: SeatId) {
        self.update(|inner, context| {
            let _ = inner.room.act(seat, Move::Leave, context);
            self.dispatch(inner);
            inner.mailboxes[seat] = None;
            inner.hosts_seat.take_if(|hosts| *hosts == seat);
        });
    }

    pub(super) fn lose_host(&self) {
        self.inner.lock().host = None;
    }

    /// It is still on, but has no host and nobody in a seat.
    pub(super) fn is_deserted(&self) -> bool {
        let inner = self.inner.lock();
        inner.host.is_none()
            && inner.room.poll_timeout().is_some()
            && inner.mailboxes.iter().all(Option::is_none)
    }

    /// Runs the clock until the room is over, and returns once its standings are stored.
    pub(super) async fn run(&self) {
        while let Some(alarm) = self.set_alarm() {
            if timeout_at(alarm.into(), self.reset_alarm.notified()).await.is_err() {
                self.change(R::tick);
            }
        }
        let storing = self.inner.lock().storing.clone();
        if let Some((standings, mut receipt)) = storing {
            while !self.store.stored(receipt).await {
                sleep(SYNC_INTERVAL).await;
                receipt = self.store_standings(standings.clone());
            }
        }
        self.inner.lock().pins.clear();
    }

    fn update<T>(&self, change: impl FnOnce(&mut Inner<R>, &mut Context<'_>) -> T) -> T {
        let inner = &mut *self.inner.lock();
        let value =
            change(inner, &mut Context { now: Instant::now().into_std(), rng: &mut rand::rng() });
        self.dispatch(inner);
        // Most changes put the clock back, and then the task may as well wake early once.
        if inner.room.poll_timeout() < inner.alarm {
            self.reset_alarm.notify_one();
        }
        self.revision.send_modify(|revision| *revision += 1);
        value
    }

    fn dispatch(&self, inner: &mut Inner<R>) {
        while let Some(output) = inner.room.poll_output() {
            match output {
                Output::Tell(audience, note) => inner.tell(audience, note),
                Output::Store(seat, played) => {
                    let receipt = self.store.submit([played].into_iter());
                    inner.mailboxes[seat].iter().for_each(|it| it.hold_for(receipt.clone()));
                    inner.pins[seat].played = true;
                }
                Output::Ended(standings) if standings.has_rounds() => {
                    let receipt = self.store_standings(standings.clone());
                    let everybody = inner.mailboxes.iter().chain([&inner.host]).flatten();
                    everybody.for_each(|it| it.hold_for(receipt.clone()));
                    inner.storing = Some((standings, receipt));
                }
                Output::Ended(_) => {}
            }
        }
    }

    fn store_standings(&self, standings: Arc<Standings>) -> Receipt {
        self.store.submit_job(move |store| store.keep_standings(&standings)).optional()
    }

    fn set_alarm(&self) -> Option<std::time::Instant> {
        let inner = &mut *self.inner.lock();
        inner.alarm = inner.room.poll_timeout();
        inner.alarm
    }
}

impl<R: ?Sized> Inner<R> {
    fn tell(&self, audience: Audience, note: Note) {
        if let Audience::Seat(seat) = audience {
            return self.mailboxes[seat].as_ref().map_or((), |mailbox| mailbox.tell(note));
        }
        if audience == Audience::Everyone {
            self.mailboxes.iter().flatten().for_each(|mailbox| mailbox.tell(note.clone()));
        }
        if let Some(host) = self.host.as_ref().filter(|_| self.hosts_seat.is_none()) {
            host.tell_in_lobby(note);
        }
    }
}
