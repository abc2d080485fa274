//! A room at work: the state machine, with a clock, the store and its clients' mailboxes.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;
use tokio::sync::{Notify, watch};
use tokio::time::{Instant, sleep, timeout_at};

use super::host::Host;
use crate::hall::accounts::NamePin;
use crate::hall::clients::mailbox::Mailbox;
use crate::hall::storage::queue::StoreQueue;
use crate::hall::storage::receipt::Receipt;
use crate::limits::{LARGE_TABLE, STANDINGS_GAP};
use crate::play::replay::MatchId;
use crate::play::room::{Audience, Context, Move, Note, Output, Room, RoomError, SeatId};

pub type SeatHandle = (Arc<LiveRoom<dyn Room>>, SeatId);

pub struct LiveRoom<R: ?Sized> {
    store: Arc<StoreQueue>,
    reset_alarm: Notify,
    /// It rises with every change.
    pub(in crate::hall) revision: watch::Sender<u64>,
    /// Wakes the task that saves the standings.
    unsaved: Notify,
    is_large: AtomicBool,
    inner: Mutex<Inner<R>>,
}

struct Inner<R: ?Sized> {
    /// Each seat has a mailbox until it is left.
    mailboxes: Vec<Option<Arc<Mailbox>>>,
    /// Each seat's name is kept until the room is over and stored.
    pins: Vec<NamePin>,
    host: Host,
    /// When the clock's task will next wake by itself.
    alarm: Option<std::time::Instant>,
    /// Says when the last standings are stored.
    last_save: Receipt,
    room: R,
}

impl<R: Room + 'static> LiveRoom<R> {
    pub(in crate::hall) fn new(
        room: R,
        host: Option<Arc<Mailbox>>,
        store: Arc<StoreQueue>,
    ) -> Arc<Self> {
        let (mailboxes, pins, last_save) = Default::default();
        let host = Host { mailbox: host, ..Host::default() };
        Arc::new(Self {
            store,
            reset_alarm: Notify::new(),
            revision: watch::Sender::new(0),
            unsaved: Notify::new(),
            is_large: AtomicBool::new(false),
            inner: Mutex::new(Inner { mailboxes, pins, host, alarm: None, last_save, room }),
        })
    }

    /// Runs the clock until the room is over, and returns once its standings are stored.
    pub(in crate::hall) async fn run(self: &Arc<Self>) {
        let clock = async {
            while let Some(alarm) = self.set_alarm() {
                if timeout_at(alarm.into(), self.reset_alarm.notified()).await.is_err() {
                    self.change(R::tick);
                }
            }
        };
        let saves = async {
            loop {
                self.unsaved.notified().await;
                self.save().await;
                sleep(STANDINGS_GAP).await;
            }
        };
        tokio::select! { () = clock => {}, () = saves => {} }
        self.save().await;
        let inner = &mut self.inner.lock();
        inner.last_save.complete(true);
        inner.pins.clear();
    }

    /// The standings are read when the store's turn comes, so that they have the newest names.
    async fn save(self: &Arc<Self>) {
        while self.read(Room::standings).is_some() {
            let room = self.clone();
            let saved = self.store.run(move |store| {
                let standings = room.read(Room::standings);
                standings.map_or(Ok(true), |standings| store.keep_standings(&standings))
            });
            match saved.await {
                Ok(true) => return,
                Ok(false) => {}
                Err(_) => sleep(STANDINGS_GAP).await,
            }
        }
    }

    fn set_alarm(&self) -> Option<std::time::Instant> {
        let inner = &mut *self.inner.lock();
        inner.alarm = inner.room.poll_timeout();
        inner.alarm
    }
}

impl<R: Room + ?Sized> LiveRoom<R> {
    pub fn read<T>(&self, look: impl FnOnce(&R) -> T) -> T {
        look(&self.inner.lock().room)
    }

    /// Changes the room, then stores and tells whatever that calls for.
    pub(in crate::hall) fn change<T>(
        &self,
        change: impl FnOnce(&mut R, &mut Context<'_>) -> T,
    ) -> T {
        self.update(|inner, context| change(&mut inner.room, context))
    }

    /// Connects a mailbox to the seat that `sit` gives.
    pub(in crate::hall) fn join(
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
                self.is_large.store(inner.mailboxes.len() > LARGE_TABLE, Relaxed);
            } else {
                inner.pins[seat] = pin;
            }
            inner.host.is_seated |= inner.host.is(&mailbox);
            inner.mailboxes[seat] = Some(mailbox);
            Ok(seat)
        })
    }

    /// Makes the move and disconnects the mailbox in one step, since the seat may be taken again at once.
    pub(in crate::hall) fn leave(&self, seat: SeatId, how: Move) {
        self.update(|inner, context| {
            let _ = inner.room.act(seat, how, context);
            self.dispatch(inner);
            if inner.mailboxes[seat].take().is_some_and(|mailbox| inner.host.is(&mailbox)) {
                inner.host.is_seated = false;
            }
        });
    }

    pub(in crate::hall) fn with_host<T>(&self, change: impl FnOnce(&mut Host) -> T) -> T {
        change(&mut self.inner.lock().host)
    }

    pub(in crate::hall) fn is_large(&self) -> bool {
        self.is_large.load(Relaxed)
    }

    /// Whether the room is not over, but has no host and nobody in a seat.
    pub(super) fn is_deserted(&self) -> bool {
        let inner = self.inner.lock();
        inner.host.mailbox.is_none()
            && inner.room.poll_timeout().is_some()
            && inner.mailboxes.iter().all(Option::is_none)
    }

    fn update<T>(&self, change: impl FnOnce(&mut Inner<R>, &mut Context<'_>) -> T) -> T {
        let inner = &mut *self.inner.lock();
        let value = change(
            inner,
            &mut Context {
                now: Instant::now().into_std(),
                rng: &mut rand::rng(),
                new_id: MatchId::fresh,
                storage_is_up: self.store.is_up(),
            },
        );
        self.dispatch(inner);
        // Most changes make the timeout later. The clock's task then wakes early once, which costs
        // less than resetting its timer each time.
        if inner.room.poll_timeout() < inner.alarm {
            self.reset_alarm.notify_one();
        }
        self.revision.send_modify(|revision| *revision += 1);
        value
    }

    fn dispatch(&self, inner: &mut Inner<R>) {
        while let Some(output) = inner.room.outputs().pop_front() {
            match output {
                Output::Tell(audience, note) => inner.tell(audience, note),
                Output::Store(seat, played) => inner.hold(seat, &self.store.submit([played], [])),
                Output::StoreMatch(result) => {
                    let seats = result.seats;
                    let label = |seat: SeatId| {
                        Some(inner.mailboxes[seat].as_ref()?.card.label.lock().clone())
                    };
                    let labels = seats.map(|seat| seat.and_then(label).unwrap_or_default());
                    let receipts = self.store.submit_match(*result, labels);
                    for (seat, receipt) in seats.into_iter().zip(receipts) {
                        if let Some(seat) = seat {
                            inner.hold(seat, &receipt);
                        }
                    }
                }
                Output::Save => self.unsaved.notify_one(),
                Output::Ended => {
                    for mailbox in inner.mailboxes.iter().chain([&inner.host.mailbox]).flatten() {
                        mailbox.hold_for(inner.last_save.for_standings());
                    }
                }
            }
        }
    }
}

impl<R: ?Sized> Inner<R> {
    /// Keeps a seat's notes back until its round is stored.
    fn hold(&mut self, seat: SeatId, receipt: &Receipt) {
        if let Some(mailbox) = &self.mailboxes[seat] {
            mailbox.hold_for(receipt.clone());
        }
        self.pins[seat].played = true;
    }

    fn tell(&self, audience: Audience, note: Note) {
        if let Audience::Seat(seat) = audience {
            return self.mailboxes[seat].as_ref().map_or((), |mailbox| mailbox.tell(note));
        }
        if audience == Audience::Everyone {
            for mailbox in self.mailboxes.iter().flatten() {
                mailbox.tell(note.clone());
            }
        }
        if let Host { mailbox: Some(mailbox), is_seated: false, .. } = &self.host {
            mailbox.tell_in_lobby(note);
        }
    }
}
