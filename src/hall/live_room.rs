//! A room at work: the state machine, with a clock, the store and its clients' mailboxes.

use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use tokio::sync::{Notify, watch};
use tokio::time::{Instant, sleep, timeout_at};

use super::accounts::NamePin;
use super::mailbox::Mailbox;
use super::queue::{Receipt, StoreQueue};
use crate::limits::{LARGE_TABLE, STANDINGS_GAP};
use crate::play::replay::MatchId;
use crate::play::room::{Audience, Context, Move, Note, Output, Room, RoomError, SeatId};

pub type Seat = (Arc<LiveRoom<dyn Room>>, SeatId);

pub struct LiveRoom<R: ?Sized> {
    store: Arc<StoreQueue>,
    reset_alarm: Notify,
    /// Rises with every change, for watchers.
    pub(super) revision: watch::Sender<u64>,
    /// Wakes the task that saves the standings.
    unsaved: Notify,
    this: Weak<LiveRoom<dyn Room>>,
    inner: Mutex<Inner<R>>,
}

struct Inner<R: ?Sized> {
    /// By seat. One that has been left has no mailbox.
    mailboxes: Vec<Option<Arc<Mailbox>>>,
    /// By seat, until the room is over and stored.
    pins: Vec<Option<NamePin>>,
    host: Option<Arc<Mailbox>>,
    /// A host who has a seat hears the news there.
    hosts_seat: Option<SeatId>,
    /// When the clock's task will next wake by itself.
    alarm: Option<std::time::Instant>,
    /// Says when the last standings are stored.
    last_save: Receipt,
    room: R,
}

impl<R: Room + 'static> LiveRoom<R> {
    pub(super) fn new(room: R, host: Option<Arc<Mailbox>>, store: Arc<StoreQueue>) -> Arc<Self> {
        let (mailboxes, pins, last_save) = Default::default();
        let inner = Inner { mailboxes, pins, host, hosts_seat: None, alarm: None, last_save, room };
        let (reset_alarm, revision) = (Notify::new(), watch::Sender::new(0));
        Arc::new_cyclic(|this: &Weak<Self>| Self {
            store,
            reset_alarm,
            revision,
            unsaved: Notify::new(),
            this: this.clone(),
            inner: Mutex::new(inner),
        })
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
        pin: Option<NamePin>,
        sit: impl FnOnce(&mut R, &mut Context<'_>) -> Result<SeatId, RoomError>,
    ) -> Result<SeatId, RoomError> {
        self.update(|inner, context| {
            let seat = sit(&mut inner.room, context)?;
            if seat == inner.mailboxes.len() {
                inner.mailboxes.push(None);
                inner.pins.push(pin);
            } else {
                inner.pins[seat] = pin;
            }
            if inner.host.as_ref().is_some_and(|host| Arc::ptr_eq(host, &mailbox)) {
                inner.hosts_seat = Some(seat);
            }
            inner.mailboxes[seat] = Some(mailbox);
            Ok(seat)
        })
    }

    /// In one step, since the seat may be taken again as soon as it is left.
    pub(super) fn leave(&self, seat: SeatId, how: Move) {
        self.update(|inner, context| {
            let _ = inner.room.act(seat, how, context);
            self.dispatch(inner);
            inner.mailboxes[seat] = None;
            inner.hosts_seat.take_if(|hosts| *hosts == seat);
        });
    }

    pub(super) fn take_host(&self, mailbox: &Arc<Mailbox>) {
        let inner = &mut *self.inner.lock();
        inner.hosts_seat = inner
            .mailboxes
            .iter()
            .position(|it| it.as_ref().is_some_and(|it| Arc::ptr_eq(it, mailbox)));
        inner.host = Some(mailbox.clone());
    }

    /// Says whether this was its host.
    pub(super) fn lose_host(&self, mailbox: &Arc<Mailbox>) -> bool {
        self.inner.lock().host.take_if(|host| Arc::ptr_eq(host, mailbox)).is_some()
    }

    pub(super) fn is_large(&self) -> bool {
        self.inner.lock().mailboxes.len() > LARGE_TABLE
    }

    pub(super) fn has_host(&self) -> bool {
        self.inner.lock().host.is_some()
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

    fn update<T>(&self, change: impl FnOnce(&mut Inner<R>, &mut Context<'_>) -> T) -> T {
        let inner = &mut *self.inner.lock();
        let value = change(
            inner,
            &mut Context {
                now: Instant::now().into_std(),
                rng: &mut rand::rng(),
                new_id: MatchId::fresh,
            },
        );
        self.dispatch(inner);
        // Most changes put the clock back, and then the task may as well wake early once.
        if inner.room.poll_timeout() < inner.alarm {
            self.reset_alarm.notify_one();
        }
        // Waking nobody is dear, and most rooms have no watcher.
        self.revision.send_if_modified(|revision| {
            *revision += 1;
            self.revision.receiver_count() > 0
        });
        value
    }

    fn dispatch(&self, inner: &mut Inner<R>) {
        while let Some(output) = inner.room.poll_output() {
            match output {
                Output::Tell(audience, note) => inner.tell(audience, note),
                Output::Store(seat, played) => {
                    inner.hold(seat, &self.store.submit([played].into_iter()))
                }
                Output::StoreMatch(result) => {
                    let seats = result.seats;
                    if let Some(receipt) = self.store.submit_match(*result) {
                        seats.into_iter().flatten().for_each(|seat| inner.hold(seat, &receipt));
                    }
                }
                Output::Save => self.unsaved.notify_one(),
                Output::Ended => {
                    let everybody = inner.mailboxes.iter().chain([&inner.host]).flatten();
                    everybody.for_each(|it| it.hold_for(inner.last_save.clone().optional()));
                }
            }
        }
    }

    /// The standings are read when the store's turn comes, so that they have the newest names.
    async fn save(&self) {
        while self.read(Room::standings).is_some() {
            let room = self.this.clone();
            let saved = self.store.run(move |store| {
                let standings = room.upgrade().and_then(|room| room.read(Room::standings));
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

impl<R: ?Sized> Inner<R> {
    /// Keeps a seat's notes back until its round is stored.
    fn hold(&mut self, seat: SeatId, receipt: &Receipt) {
        self.mailboxes[seat].iter().for_each(|it| it.hold_for(receipt.clone()));
        self.pins[seat].iter_mut().for_each(|pin| pin.played = true);
    }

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
