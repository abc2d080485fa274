//! At a table. The table knows the seat's state; this only passes moves in and notes out.

use super::answers::{self, Reading};
use super::{Context, Conversation, Effect, Reply, State, solo};
use crate::code::TableCode;
use crate::dice::Loaded;
use crate::game::{Question, Round};
use crate::protocol::words::{self, Words};
use crate::protocol::{Code, Message, Mode, Refusal, command, help};
use crate::table::{Listing, Move, Note};

#[derive(Clone, Copy, Debug)]
pub struct Seated {
    pub table: Listing,
    /// The question that the client has been shown, and has not answered.
    pub question: Option<Question>,
    /// A bot's request has no reply yet, so its next must wait.
    pub awaiting_reply: bool,
    /// A person timed out, and is not dealt in until they press Enter.
    away: bool,
}

pub fn busy() -> Refusal {
    Code::Busy.because("That does not work at a table. To give up your seat, type: leave")
}

impl Conversation {
    /// Takes the hall's answer to a `join`.
    pub fn joined(&mut self, answer: Result<Listing, Refusal>) {
        self.login.refused = answer.is_err();
        if let Ok(table) = answer {
            self.loaded = Loaded::default();
            self.state =
                State::Seated(Seated { table, question: None, awaiting_reply: false, away: false });
        }
        self.conclude(answer.map(Message::Joined));
    }

    /// Takes the table's answer to a move. Its reply comes as notes.
    pub fn moved(&mut self, action: Move, answer: Result<(), Refusal>) {
        let is_text = self.is_text();
        let State::Seated(seated) = &mut self.state else { return };
        match answer {
            Ok(()) => {
                (seated.question, seated.awaiting_reply) = (None, !is_text);
                if action == Move::Ready && is_text {
                    let was_away = std::mem::take(&mut seated.away);
                    self.out.say(&Message::Seated { was_away });
                }
            }
            // A person's answer came just after the clock ran out, and the notes will say so.
            Err(_) if is_text => {}
            Err(refusal) => self.conclude(Err(refusal)),
        }
    }

    /// Passes on what a table tells this client, as a seat or as its host.
    pub fn deliver(&mut self, notes: Vec<Note>) {
        for note in notes {
            if let State::Seated(seated) = &mut self.state {
                seated.awaiting_reply = false;
                match note {
                    Note::Ask(question) => seated.question = Some(question),
                    Note::Timeout => (seated.question, seated.away) = (None, true),
                    _ => {}
                }
            }
            let is_over = note.is_over();
            self.out.say(&match note {
                Note::News(news) => Message::News(news, self.name.clone()),
                Note::Event(event) => Message::Event(event),
                Note::Ask(question) => Message::Ask(question),
                Note::Coach(..) if !self.coach => continue,
                Note::Coach(odds, answer) => Message::Coach(odds, answer),
                Note::Timeout => Message::Timeout,
                Note::Result(round, outcome) => Message::Result(round, outcome, Mode::Ranked),
            });
            if is_over && self.is_text() {
                self.state = State::Lobby;
                self.out.say(&Message::Lobby);
            }
        }
    }

    /// The seat is given up, and these are its last notes.
    pub fn unseated(&mut self, notes: Vec<Note>, asked_to: bool) {
        let ends_a_round = notes.iter().any(|note| matches!(note, Note::Result(..)));
        self.deliver(notes);
        self.state = State::Lobby;
        if asked_to && (self.is_text() || !ends_a_round) {
            let _ = self.back_in_lobby(Message::Left);
        }
    }

    pub fn is_seated(&self) -> bool {
        matches!(self.state, State::Seated(_))
    }

    pub fn awaits_table(&self) -> bool {
        matches!(self.state, State::Seated(Seated { awaiting_reply: true, .. }))
    }

    /// Whether this is a person with nothing on the screen that news of a table would spoil.
    pub fn is_free_for_news(&self) -> bool {
        self.is_text() && matches!(self.state, State::Lobby)
    }

    /// Tells a person in the lobby of a table that waits for players, once.
    pub fn mention(&mut self, table: Listing) {
        if self.mentioned.replace(table.code) != Some(table.code) {
            self.out.say(&Message::TableWaits(table));
        }
    }

    pub(super) fn join(&mut self, code: Result<TableCode, Refusal>) -> Reply {
        self.login.refused = true;
        Ok(Some(Effect::Join(code?)))
    }

    pub(super) fn play_seated(&self, seated: Seated, round: Round, context: &Context<'_>) -> Reply {
        let game = seated.table.terms.game;
        if round != game.start() {
            return Err(Code::Busy
                .because(format!("This table plays {game}. For another game, type: leave")));
        }
        if self.is_text() && seated.question.is_some() {
            return Err(solo::busy());
        }
        if !context.storage_is_up {
            return Err(Refusal::storage());
        }
        Ok(Some(Effect::Move(Move::Ready)))
    }

    pub(super) fn answer_seated(&mut self, seated: Seated, words: Words<'_>) -> Reply {
        self.refuse_a_game_as_an_answer(&words)?;
        let Some(question) = seated.question else {
            let first = words.clone().next().unwrap_or_default();
            return Err(match (self.is_text(), seated.away) {
                (true, true) => {
                    Code::NoQuestion.because("Too late for that. Press Enter to be dealt in again.")
                }
                (true, false) => {
                    Code::NoQuestion.because("No question is open for you. Wait, or type: leave")
                }
                _ if words::is_yes_or_no(first) => crate::table::RoomError::NoQuestion.into(),
                _ => command::unknown(first),
            });
        };
        match answers::at_question(question, words, self.answer_style()) {
            Reading::Answer(answer) => Ok(Some(Effect::Move(Move::Answer(answer)))),
            Reading::Ignored => {
                self.prompt();
                Ok(None)
            }
            _ => Err(Code::BadAnswer.because(help::wanted(question))),
        }
    }
}
