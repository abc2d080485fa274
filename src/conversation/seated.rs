//! In a seat. The room has the seat's state; this only passes moves in and notes out.

use super::answers::{self, Reading};
use super::effect::{Effect, Pending};
use super::{Context, Conversation, Reply, State};
use crate::code::TableCode;
use crate::game::{GameId, Mode, Question, Round};
use crate::protocol::{Code, Message, Refusal, command};
use crate::room::{Delivery, Listing, Move, Note, RoomError};
use crate::words::{self, Words};

/// What the client was last shown of its seat.
#[derive(Clone, Copy, Debug)]
pub enum Shown {
    Nothing,
    Question(Question),
    Timeout,
}

impl Conversation {
    /// Passes on what a room tells this client, as a seat or as its host.
    pub fn deliver(&mut self, notes: Vec<Note>) -> Option<Effect> {
        let (is_over, was_reply) =
            (notes.iter().any(Note::is_over), !notes.is_empty() && self.awaits_reply());
        notes.into_iter().for_each(|note| self.show(note));
        if was_reply {
            self.pending = Pending::Nothing;
        }
        if is_over && self.is_text() { self.leave_seat() } else { None }
    }

    /// Gives up a seat without having been asked to, if there is one.
    pub fn leave_seat(&mut self) -> Option<Effect> {
        let State::Seated(..) = self.state else { return None };
        self.pending = Pending::SilentLeave;
        Some(Effect::Move(Move::HangUp))
    }

    /// Requests are answered in order, so none may be passed in while this holds.
    pub fn awaits_reply(&self) -> bool {
        matches!(self.pending, Pending::Reply)
    }

    /// Whether this is a person with nothing on the screen that news of a table would spoil.
    pub fn is_free_for_news(&self) -> bool {
        self.is_text() && matches!(self.state, State::Lobby)
    }

    /// Tells a person in the lobby of a table that waits for players, once. Says whether it did.
    pub fn mention(&mut self, table: Listing) -> bool {
        let is_news = self.mentioned.replace(table.code) != Some(table.code);
        if is_news {
            self.out.say(&Message::TableWaits(table));
        }
        is_news
    }

    pub(super) fn join(&mut self, code: Result<TableCode, Refusal>) -> Reply {
        self.was_refused = true;
        Ok(Some(Effect::Join(code?)))
    }

    pub(super) fn make_move(&mut self, action: Move) -> Reply {
        self.pending = Pending::Move(action);
        Ok(Some(Effect::Move(action)))
    }

    pub(super) fn moved(&mut self, action: Move, answer: Result<(), Refusal>) {
        let State::Seated(_, shown) = &mut self.state else { return };
        // An answer with no question came after the clock ran out. The notes that say so are its reply.
        if let Some(refusal) = answer.err().filter(|it| it.code != Code::NoQuestion) {
            return self.conclude(Err(refusal));
        }
        let was_away = matches!(std::mem::replace(shown, Shown::Nothing), Shown::Timeout);
        match self.out.profile.delivery() {
            Delivery::AsReply => self.pending = Pending::Reply,
            Delivery::AtOnce if action == Move::Ready => {
                self.out.say(&Message::Seated { was_away })
            }
            Delivery::AtOnce => {}
        }
    }

    pub(super) fn left_seat(&mut self, notes: Vec<Note>, was_asked: bool) {
        let ends_a_round = notes.iter().any(|note| matches!(note, Note::Result(..)));
        notes.into_iter().for_each(|note| self.show(note));
        self.state = State::Lobby;
        if was_asked && (self.is_text() || !ends_a_round) {
            let _ = self.back_in_lobby(Message::Left);
        }
    }

    pub(super) fn play_seated(
        &mut self,
        game: GameId,
        shown: Shown,
        round: Round,
        context: &Context<'_>,
    ) -> Reply {
        if Some(round) != game.first_round() {
            return Err(Code::Busy
                .because(format!("This table plays {game}. For another game, type: leave")));
        }
        match shown {
            Shown::Question(_) if self.is_text() => Err(Refusal::busy_playing()),
            _ if !context.storage_is_up => Err(Refusal::storage()),
            // If the clock has run out, the rest of that round is the reply.
            Shown::Question(_) => self.make_move(Move::Resume),
            _ => self.make_move(Move::Ready),
        }
    }

    pub(super) fn answer_seated(&mut self, shown: Shown, words: Words<'_>) -> Reply {
        self.refuse_a_game_as_an_answer(&words)?;
        let first = words.clone().next().unwrap_or_default();

        let question = match shown {
            Shown::Question(question) => question,
            Shown::Timeout if self.is_text() => {
                self.conclude(Err(Code::NoQuestion.because("Too late for that.")));
                return self.make_move(Move::Ready);
            }
            _ if self.is_text() => {
                return Err(
                    Code::NoQuestion.because("No question is open for you. Wait, or type: leave")
                );
            }
            _ if words::is_yes_or_no(first) => return Err(RoomError::NoQuestion.into()),
            _ => return Err(command::unknown(first)),
        };
        match answers::at_question(question, words, self.answer_style()) {
            Reading::Answer(answer) => self.make_move(Move::Answer(answer)),
            Reading::Ignored => {
                self.prompt();
                Ok(None)
            }
            _ => Err(Code::BadAnswer.because(question.kind.wanted)),
        }
    }

    fn show(&mut self, note: Note) {
        let leads_to_lobby = note.is_over() && self.is_text();
        match (&mut self.state, &note) {
            (State::Seated(_, shown), Note::Ask(question)) => *shown = Shown::Question(*question),
            (State::Seated(_, shown), Note::Timeout) => *shown = Shown::Timeout,
            _ => {}
        }
        self.out.say(&match note {
            Note::News(news) => Message::News(news, self.name.clone()),
            Note::Event(event) => Message::Event(event),
            Note::Ask(question) => Message::Ask(question),
            Note::Coach(..) if !self.coach => return,
            Note::Coach(odds, answer) => Message::Coach(odds, answer),
            Note::Timeout => Message::Timeout,
            Note::Result(round, outcome) => Message::Result(round, outcome, Mode::Ranked),
        });
        if leads_to_lobby {
            self.out.say(&Message::Lobby);
        }
    }
}
