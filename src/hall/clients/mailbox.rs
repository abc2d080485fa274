//! All that the hall has for one client. Sending never waits and keeps little, so a stuck client
//! holds nobody up.
//!
//! Rooms and the admin put things in, from any task. The client's connection waits for an
//! [arrival](Mailbox::arrival), and then [takes](Mailbox::take) what is due.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::{Notify, SetOnce};

use super::card::Card;
use crate::hall::storage::receipt::Receipt;
use crate::limits::{SHOWN_CHALLENGES, WAITING_NOTICES};
use crate::play::pairing::Ending;
use crate::play::room::{Delivery, Note, NoteQueue};
use crate::player::Name;
use crate::protocol::ByeReason;
use crate::protocol::conversation::{DueNotes, FromAdmin};

#[derive(Debug, Default)]
pub struct Mailbox {
    contents: Mutex<Contents>,
    arrived: Notify,
    dismissal: SetOnce<ByeReason>,
    /// The hall may read these at any time. They are no mail, and wake nobody.
    pub card: Card,
}

#[derive(Debug, Default)]
struct Contents {
    /// Something has come since the connection last took its mail.
    is_unread: bool,
    hall_has_changed: bool,
    /// These challenges to the client have ended unanswered.
    ended_challenges: Vec<(Name, Ending)>,
    new_name: Option<Name>,
    notices: VecDeque<Arc<str>>,
    /// These come from the room in which the client has a seat.
    seat_notes: NoteQueue,
    /// These come from the table that it hosts without a seat, and wait until it is in the lobby.
    lobby_notes: NoteQueue,
    /// The seat's notes tell of these commits. There are at most two, since a seat is dealt no
    /// further round until it has taken its notes.
    receipts: Vec<Receipt>,
}

#[derive(Debug)]
pub struct Mail {
    pub from_admin: Vec<FromAdmin>,
    /// Something that a person is shown of the hall has changed, such as the challenges to them.
    pub hall_has_changed: bool,
    pub ended_challenges: Vec<(Name, Ending)>,
    pub notes: Option<HeldNotes>,
}

/// Notes that may not be shown until these commits are done. `Session::once_stored` gives them out.
#[derive(Debug)]
pub struct HeldNotes {
    pub(in crate::hall) notes: Vec<Note>,
    pub(in crate::hall) receipts: Vec<Receipt>,
}

// The connection's side.
impl Mailbox {
    /// Waits until there may be something to take. It is safe to cancel.
    pub async fn arrival(&self) {
        while !self.contents.lock().is_unread {
            self.arrived.notified().await;
        }
    }

    /// Takes the mail that is due, or else says why the connection must close.
    pub fn take(&self, due: DueNotes) -> Result<Mail, ByeReason> {
        let contents = &mut *self.contents.lock();
        if let Some(reason) = self.dismissal.get() {
            return Err(*reason);
        }
        contents.is_unread = false;
        let notes = match due {
            DueNotes::Lobby => contents.lobby_notes.take(),
            DueNotes::Seat => contents.seat_notes.take(),
            DueNotes::None => Vec::new(),
        };
        let holds_these_notes =
            |receipt: &mut Receipt| notes.iter().any(|note| receipt.holds(note));
        let receipts = contents.receipts.extract_if(.., holds_these_notes).collect();
        let renaming = contents.new_name.take().map(FromAdmin::Renamed);
        let notices = contents.notices.drain(..).map(FromAdmin::Notice);
        Ok(Mail {
            from_admin: renaming.into_iter().chain(notices).collect(),
            hall_has_changed: std::mem::take(&mut contents.hall_has_changed),
            ended_challenges: std::mem::take(&mut contents.ended_challenges),
            notes: (!notes.is_empty()).then_some(HeldNotes { notes, receipts }),
        })
    }

    /// Waits to be told to close.
    pub async fn dismissed(&self) -> ByeReason {
        *self.dismissal.wait().await
    }

    /// Starts an empty queue for the notes of a new seat.
    pub fn open_seat(&self, delivery: Delivery) {
        self.contents.lock().seat_notes = NoteQueue::new(delivery);
    }

    /// Takes the last notes of a seat that was left, with the end of any round that was open.
    pub fn close_seat(&self) -> HeldNotes {
        *self.card.table.lock() = None;
        let contents = &mut *self.contents.lock();
        let notes = std::mem::take(&mut contents.seat_notes).take();
        HeldNotes { notes, receipts: std::mem::take(&mut contents.receipts) }
    }
}

// The hall's side.
impl Mailbox {
    pub fn tell(&self, note: Note) {
        let is_due = self.contents.lock().seat_notes.push(note);
        if is_due {
            self.wake();
        }
    }

    pub fn tell_in_lobby(&self, note: Note) {
        self.post(|contents| _ = contents.lobby_notes.push(note));
    }

    /// Keeps the next notes from the client until this is stored.
    pub fn hold_for(&self, receipt: Receipt) {
        let receipts = &mut self.contents.lock().receipts;
        // A bot that only hosts tables never takes notes, so its receipts would pile up. Nothing
        // depends on the success of an optional one.
        receipts.retain(|older| !older.is_optional());
        receipts.push(receipt);
    }

    pub fn note_hall_change(&self) {
        self.post(|contents| contents.hall_has_changed = true);
    }

    pub fn note_ended_challenge(&self, from: Name, why: Ending) {
        self.post(|contents| {
            if contents.ended_challenges.len() < SHOWN_CHALLENGES {
                contents.ended_challenges.push((from, why));
            }
        });
    }

    pub fn rename(&self, name: Name) {
        self.post(|contents| contents.new_name = Some(name));
    }

    /// A login tells the client its name, so an earlier renaming must not follow it.
    pub fn cancel_renaming(&self) {
        self.contents.lock().new_name = None;
    }

    /// Passes on the admin's words.
    pub fn announce(&self, notice: Arc<str>) {
        self.post(|contents| {
            if contents.notices.len() == WAITING_NOTICES {
                contents.notices.pop_front();
            }
            contents.notices.push_back(notice);
        });
    }

    /// Tells the connection to close. The first reason stands.
    pub fn dismiss(&self, reason: ByeReason) {
        let _ = self.dismissal.set(reason);
        self.wake();
    }

    fn post(&self, add: impl FnOnce(&mut Contents)) {
        add(&mut self.contents.lock());
        self.wake();
    }

    fn wake(&self) {
        self.contents.lock().is_unread = true;
        self.arrived.notify_one();
    }
}
