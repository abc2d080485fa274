//! All that the hall has for one client. Sending never waits and keeps little, so a stuck client
//! holds nobody up.

use std::collections::VecDeque;
use std::future::poll_fn;
use std::sync::Arc;
use std::task::{Poll, Waker};

use parking_lot::Mutex;
use tokio::time::Instant;

use super::queue::{Receipt, StoreDown, StoreQueue};
use super::status::Status;
use super::turns::{TurnRequest, Turns};
use crate::limits::{PAGE_WAITING_SILENCE, WAITING_NOTICES};
use crate::play::TableCode;
use crate::play::room::{Delivery, Note, NoteQueue, Notes};
use crate::play::versions::Label;
use crate::player::Name;
use crate::protocol::ByeReason;

/// One task at a time may wait on it: that of the client's connection.
#[derive(Debug, Default)]
pub struct Mailbox {
    contents: Mutex<Contents>,
    /// What a game connection reports of itself to the hall. Other connections have none.
    pub status: Mutex<Option<Status>>,
    /// The version under which its matches are counted when they end.
    pub label: Mutex<Label>,
}

#[derive(Debug, Default)]
struct Contents {
    /// Something has come since the connection last took all that there was, or last waited.
    has_news: bool,
    /// Kept between waits, since a connection waits after every request.
    waker: Option<Waker>,
    /// A connection that is at work is not woken, or it could not give way to the others.
    is_awaited: bool,
    /// Of a connection that is to be woken only in its turn.
    turn_request: Option<TurnRequest>,
    bye: Option<ByeReason>,
    is_stale: bool,
    /// Notes from the room in which the client has a seat.
    seat: NoteQueue,
    receipts: Vec<Receipt>,
    from_admin: Option<Box<FromAdmin>>,
    extras: Option<Box<Extras>>,
}

/// What a bot that plays alone never needs, boxed so that it does not carry that.
#[derive(Debug, Default)]
struct Extras {
    /// The table of the client's seat.
    table: Option<TableCode>,
    /// When a play page last spoke, unless its socket has closed since.
    page_heard_at: Option<Instant>,
    /// News that waits until the client is in the lobby.
    lobby: NoteQueue,
}

#[derive(Debug, Default)]
pub struct FromAdmin {
    pub new_name: Option<Name>,
    pub notices: VecDeque<Arc<str>>,
}

impl Contents {
    fn wake(&mut self) {
        self.has_news = true;
        if let (true, Some(waker)) = (std::mem::take(&mut self.is_awaited), &self.waker) {
            waker.wake_by_ref();
        }
        if let Some(request) = self.turn_request.take() {
            request.submit();
        }
    }

    fn extras(&mut self) -> &mut Extras {
        self.extras.get_or_insert_default()
    }
}

#[derive(Debug, Default)]
pub struct Mail {
    pub from_admin: Option<Box<FromAdmin>>,
    /// Something that a person is shown of the hall has changed.
    pub is_stale: bool,
    pub notes: Notes,
    /// The commits that must finish before the notes may be shown.
    pub receipts: Vec<Receipt>,
}

impl Mail {
    pub fn is_stored(&self) -> bool {
        self.receipts.iter().all(Receipt::is_stored)
    }

    /// Gives the notes once all that they tell of is stored, with what the store adds to a result.
    pub async fn stored_notes(self, store: &StoreQueue) -> Result<Notes, StoreDown> {
        let Self { mut notes, receipts, .. } = self;
        store.all_stored(&receipts).await?;
        if let Some(note) = receipts.iter().find_map(Receipt::note)
            && let Some(at) = notes.iter().position(Note::is_result)
        {
            notes.insert(at, Note::Match(note));
        }
        Ok(notes)
    }
}

impl Mailbox {
    /// Tells the connection to close. The first reason stands.
    pub fn dismiss(&self, reason: ByeReason) {
        let it = &mut *self.contents.lock();
        it.bye.get_or_insert(reason);
        it.wake();
    }

    /// `None` takes back a renaming, after a login that tells the name itself.
    pub fn rename(&self, name: Option<Name>) {
        let it = &mut *self.contents.lock();
        if name.is_some() || it.from_admin.is_some() {
            it.from_admin.get_or_insert_default().new_name = name;
        }
        it.wake();
    }

    /// Passes on the admin's words.
    pub fn announce(&self, notice: Arc<str>) {
        let it = &mut *self.contents.lock();
        let notices = &mut it.from_admin.get_or_insert_default().notices;
        if notices.len() == WAITING_NOTICES {
            notices.pop_front();
        }
        notices.push_back(notice);
        it.wake();
    }

    pub fn mark_stale(&self) {
        let it = &mut *self.contents.lock();
        it.is_stale = true;
        it.wake();
    }

    /// Starts an empty queue for the notes of a new seat.
    pub fn open_seat(&self, delivery: Delivery) {
        self.contents.lock().seat.restart(delivery);
    }

    pub fn set_table(&self, code: TableCode) {
        self.contents.lock().extras().table = Some(code);
    }

    pub fn is_seated_at(&self, code: TableCode) -> bool {
        self.contents.lock().extras.as_ref().is_some_and(|it| it.table == Some(code))
    }

    /// `None` when the page's socket closes.
    pub fn note_page_heard(&self, at: Option<Instant>) {
        self.contents.lock().extras().page_heard_at = at;
    }

    pub fn is_page_away(&self) -> bool {
        self.contents
            .lock()
            .extras()
            .page_heard_at
            .is_none_or(|at| at.elapsed() > PAGE_WAITING_SILENCE)
    }

    pub fn tell(&self, note: Note) {
        let it = &mut *self.contents.lock();
        if it.seat.push(note) {
            it.wake();
        }
    }

    pub fn tell_in_lobby(&self, note: Note) {
        let it = &mut *self.contents.lock();
        it.extras().lobby.push(note);
        it.wake();
    }

    /// Keeps the next notes from the client until this is stored.
    pub fn hold_for(&self, receipt: Receipt) {
        let receipts = &mut self.contents.lock().receipts;
        // A bot that only hosts tables never takes notes, so its receipts would pile up.
        receipts.retain(|it| !it.subject.is_optional());
        receipts.push(receipt);
    }

    /// Takes the mail that is due to a client in this state, or else says why it must close.
    pub fn take(&self, awaits_reply: bool, is_in_lobby: bool) -> Result<Mail, ByeReason> {
        let it = &mut *self.contents.lock();
        (it.is_awaited, it.turn_request) = (false, None);
        it.bye.map_or(Ok(()), Err)?;
        let notes =
            if is_in_lobby { it.extras().lobby.take(false) } else { it.seat.take(awaits_reply) };
        let is_due = |receipt: &mut Receipt| {
            notes.iter().any(|note| !receipt.subject.goes_with_a_result() || note.is_result())
        };
        let receipts = it.receipts.extract_if(.., is_due).collect();
        it.has_news &=
            !it.seat.is_empty() || it.extras.as_ref().is_some_and(|it| !it.lobby.is_empty());
        Ok(Mail {
            from_admin: it.from_admin.take(),
            is_stale: std::mem::take(&mut it.is_stale),
            notes,
            receipts,
        })
    }

    /// The last notes of a seat that was left, with the end of any round that was open.
    pub fn close_seat(&self) -> Mail {
        let it = &mut *self.contents.lock();
        if let Some(extras) = &mut it.extras {
            extras.table = None;
        }
        let notes = it.seat.take(true);
        it.seat.restart(Delivery::AtOnce);
        Mail { notes, receipts: std::mem::take(&mut it.receipts), ..Mail::default() }
    }

    /// Waits until there may be something to take, and then for a turn in `turns`. The task sleeps
    /// through both, or a large table would wake all of its seats at once only for them to queue.
    pub async fn arrival(&self, turns: Option<&Turns>) {
        let take_news = |it: &mut Contents| std::mem::take(&mut it.has_news).then_some(());
        let Some(turns) = turns else { return self.wait_for(take_news).await };
        let hand_over = |request: TurnRequest| {
            let it = &mut *self.contents.lock();
            match take_news(it) {
                Some(()) => request.submit(),
                None => it.turn_request = Some(request),
            }
        };
        turns.wait_after(hand_over).await
    }

    /// Waits to be told to close.
    pub fn dismissed(&self) -> impl Future<Output = ByeReason> {
        self.wait_for(|it| it.bye)
    }

    fn wait_for<T>(&self, find: impl Fn(&mut Contents) -> Option<T>) -> impl Future<Output = T> {
        poll_fn(move |context| {
            let it = &mut *self.contents.lock();
            it.waker.get_or_insert_with(|| context.waker().clone()).clone_from(context.waker());
            let found = find(it);
            it.is_awaited = found.is_none();
            found.map_or(Poll::Pending, Poll::Ready)
        })
    }
}

#[cfg(test)]
#[tokio::test]
async fn a_crowd_that_is_told_at_once_is_woken_a_few_at_a_time() {
    use futures::FutureExt;
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    struct Wakes(AtomicUsize);
    impl std::task::Wake for Wakes {
        fn wake(self: Arc<Self>) {
            self.0.fetch_add(1, Relaxed);
        }
    }
    let (turns, wakes) = (Turns::new(2), Arc::new(Wakes(0.into())));
    let mailboxes: [Mailbox; 5] = Default::default();
    let mut arrivals = mailboxes.each_ref().map(|it| Box::pin(it.arrival(Some(&turns))));
    let waker = Waker::from(wakes.clone());
    assert!(turns.wait().now_or_never().is_none(), "a wait that is given up");
    mailboxes[0].mark_stale();
    for arrival in &mut arrivals {
        assert!(arrival.poll_unpin(&mut std::task::Context::from_waker(&waker)).is_pending());
    }
    mailboxes[1..].iter().for_each(Mailbox::mark_stale);
    let mut counts = vec![wakes.0.load(Relaxed)];
    for _ in 0..10 {
        tokio::task::yield_now().await;
        counts.push(wakes.0.load(Relaxed));
    }
    counts.dedup();
    assert_eq!(counts, [0, 2, 4, 5]);
    assert!(arrivals.into_iter().all(|it| it.now_or_never().is_some()));
}
