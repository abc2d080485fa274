//! The notes that one client has yet to be given, and when it may have them.

use std::collections::VecDeque;

use super::note::Note;
use crate::limits::WAITING_NEWS;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Delivery {
    #[default]
    AtOnce,
    /// Bots get this. Skippable notes are dropped, and the others wait until they make the whole reply to
    /// a request.
    AsReply,
}

/// Past [`WAITING_NEWS`] notes, the oldest that is not about the client's own round is dropped. Those
/// about its round need no bound: a client that does not read runs out of time, and is dealt no more.
#[derive(Clone, Debug, Default)]
pub struct NoteQueue {
    delivery: Delivery,
    notes: VecDeque<Note>,
}

impl NoteQueue {
    pub fn new(delivery: Delivery) -> Self {
        Self { delivery, notes: VecDeque::new() }
    }

    /// Says whether the client may now have something to take.
    pub fn push(&mut self, note: Note) -> bool {
        match self.delivery {
            Delivery::AsReply if note.is_skippable() => return false,
            // A question that the round has moved past must not end a reply.
            Delivery::AsReply => drop(self.notes.pop_back_if(|last| last.is_question())),
            Delivery::AtOnce if self.notes.len() >= WAITING_NEWS => {
                self.notes
                    .iter()
                    .position(|it| matches!(it, Note::News(_)) || it.is_skippable())
                    .map(|oldest| self.notes.remove(oldest));
            }
            Delivery::AtOnce => {}
        }
        let is_due = self.delivery == Delivery::AtOnce || note.ends_reply();
        self.notes.push_back(note);
        is_due
    }

    /// Takes all the notes, or for a bot those that make its next whole reply.
    pub fn take(&mut self) -> Vec<Note> {
        let count = match self.delivery {
            Delivery::AtOnce => self.notes.len(),
            Delivery::AsReply => {
                self.notes.iter().position(Note::ends_reply).map_or(0, |at| at + 1)
            }
        };
        self.notes.drain(..count).collect()
    }
}
