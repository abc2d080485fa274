//! One client, and what must hold of all that it is sent.

use std::collections::VecDeque;

use dicehall::internals::engine::View;
use dicehall::internals::play::room::{MatchNote, Note, NoteQueue, SeatId};
use dicehall::internals::player::{Kind, Name, PlayerRef};
use dicehall::internals::protocol::conversation::Conversation;
use dicehall::internals::protocol::{Profile, Voice};
use unicode_width::UnicodeWidthStr;

#[derive(Default)]
pub struct Client {
    pub conversation: Conversation,
    /// Requests that wait for the reply to an earlier one.
    pub input: VecDeque<String>,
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
        self.conversation.out.profile
    }

    /// After a refused `bot`, the name is still held as a person's.
    pub fn account(&self) -> Option<(PlayerRef, Name)> {
        self.login.clone().filter(|it| it.2 == self.profile().kind()).map(|it| (it.0, it.1))
    }

    pub fn take_notes(&mut self) -> Vec<Note> {
        let notes = if self.conversation.is_free_for_news() {
            self.lobby_notes.take(false)
        } else {
            self.seat_notes.take(self.conversation.awaits_reply())
        };
        if let Some(question) = notes.iter().rfind(|it| it.is_final()) {
            self.answer = answer(question);
        }
        notes
    }

    /// Checks what has been said since the last call.
    pub fn check(&mut self) {
        let is_due = !self.conversation.awaits_reply() && std::mem::take(&mut self.is_owed);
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
        let said = String::from_utf8(std::mem::take(&mut self.conversation.out.bytes)).unwrap();
        assert!(said.is_empty() || said.ends_with('\n'), "{said}");
        if self.profile().voice == Voice::Bot {
            assert!(!said.contains(|c: char| c.is_control() && c != '\n'), "{said}");
        } else if !self.conversation.out.color {
            let is_fit = |line: &str| line.width() <= 79 && !line.contains(char::is_control);
            assert!(said.lines().all(is_fit), "{said}");
        }
        said
    }
}

fn answer(note: &Note) -> Option<String> {
    let yes_if = |it| if it { "y" } else { "n" }.to_owned();
    Some(match note {
        Note::Ask(question) => yes_if(question.values()[0] < 16),
        Note::Match(MatchNote::Turn(View::Pig(view))) => yes_if(view.total < 25),
        Note::Match(MatchNote::Turn(View::Liar(view))) => {
            let raise = view.raises().nth(3).filter(|it| it.count <= 2);
            raise.map_or("liar".into(), |it| format!("{} {}", it.count, it.face))
        }
        _ => return None,
    })
}
