//! One client, and what must hold of all that it is sent.

use std::collections::VecDeque;

use dicehall::internals::engine::{Duel, HouseBot, Position};
use dicehall::internals::play::room::{MatchNote, Note, NoteQueue, Notes, SeatId};
use dicehall::internals::player::{Kind, Name, PlayerRef};
use dicehall::internals::protocol::codec::Frame;
use dicehall::internals::protocol::conversation::{Conversation, Summary};
use dicehall::internals::protocol::{Profile, Voice};
use rand::Rng;
use unicode_width::UnicodeWidthStr;

#[derive(Default)]
pub struct Client {
    pub conversation: Conversation,
    /// Requests that wait for the reply to an earlier one.
    pub input: VecDeque<Frame>,
    /// The conversation has handed the first of those back.
    pub has_deferred: bool,
    /// A request may have switched colour on.
    pub may_have_color: bool,
    pub login: Option<(PlayerRef, Name, Kind)>,
    /// The room, and the seat in it.
    pub seat: Option<(usize, SeatId)>,
    pub hosted: Option<usize>,
    pub seat_notes: NoteQueue,
    pub lobby_notes: NoteQueue,
    /// A request has had no final line yet.
    pub is_owed: bool,
    pub is_gone: bool,
    /// A legal answer to the question that it was last shown.
    pub answer: Option<String>,
}

impl Client {
    pub fn profile(&self) -> Profile {
        self.conversation.summary().profile
    }

    /// After a refused `bot`, the name is still held as a person's.
    pub fn account(&self) -> Option<(PlayerRef, Name)> {
        self.login.clone().filter(|it| it.2 == self.profile().kind()).map(|it| (it.0, it.1))
    }

    pub fn take_notes(&mut self, rng: &mut impl Rng) -> Notes {
        let Summary { is_in_lobby, awaits_reply, .. } = self.conversation.summary();
        let notes = if is_in_lobby {
            self.lobby_notes.take(false)
        } else {
            self.seat_notes.take(awaits_reply)
        };
        if let Some(question) = notes.iter().rfind(|it| it.ends_reply()) {
            self.answer = answer(question, rng);
        }
        notes
    }

    /// Checks what has been said since the last call.
    pub fn check(&mut self) {
        let is_due = !self.conversation.summary().awaits_reply && std::mem::take(&mut self.is_owed);
        let said = self.take_lines();
        if self.profile().voice == Voice::Bot {
            let is_final = |line: &&str| {
                ["OK ", "ASK ", "RESULT ", "ERR "].iter().any(|it| line.starts_with(it))
            };
            assert_eq!(said.lines().filter(is_final).count(), usize::from(is_due), "{said}");
            assert!(said.lines().last().is_none_or(|line| is_final(&line)), "{said}");
        }
    }

    /// What has been said, which must be whole, clean lines.
    pub fn take_lines(&mut self) -> String {
        let transmit = self.conversation.transmit();
        let said = String::from_utf8(transmit.bytes().to_vec()).unwrap();
        transmit.sent();
        assert!(said.is_empty() || said.ends_with('\n'), "{said}");
        if self.profile().voice == Voice::Bot {
            assert!(!said.contains(|c: char| c.is_control() && c != '\n'), "{said}");
        } else if !self.may_have_color {
            let is_fit = |line: &str| line.width() <= 79 && !line.contains(char::is_control);
            assert!(said.lines().all(is_fit), "{said}");
        }
        said
    }
}

fn answer(note: &Note, rng: &mut impl Rng) -> Option<String> {
    match note {
        Note::Ask(question) => Some(if question.values()[0] < 16 { "y" } else { "n" }.into()),
        // The house plays well enough to bring a match to its end.
        Note::Match(MatchNote::Turn(view)) => {
            let chosen = view.house_move(HouseBot::Regular, rng);
            let mut moves = Position::moves(*view).into_iter().zip(view.buttons());
            moves.find(|(action, _)| *action == chosen).map(|(_, [request, _])| request)
        }
        _ => None,
    }
}
