//! In a seat. The room has the seat's state; this only passes moves in and notes out.

use super::effect::{Effect, Pending};
use super::seat::{Place, Seat, Shown};
use super::{Context, Conversation, Reply, State};
use crate::engine::answers::{self, Reading};
use crate::engine::{GameId, Mode};
use crate::play::TableCode;
use crate::play::room::{Delivery, Listing, MatchNote, Move, Note, RoomError};
use crate::protocol::command::Play;
use crate::protocol::{Code, Message, Refusal, command};
use crate::text::{self, Words};

impl Conversation {
    /// Passes on what a room tells this client, as a seat or as its host.
    pub fn deliver(&mut self, notes: Vec<Note>) -> Option<Effect> {
        let was_reply = !notes.is_empty() && self.awaits_reply();
        let ends_the_seat = notes.iter().any(|note| self.ends_the_seat(note));
        notes.into_iter().for_each(|note| self.show(note));
        if was_reply {
            self.pending = Pending::Nothing;
        }
        if ends_the_seat { self.leave_seat() } else { None }
    }

    /// Gives up a seat without having been asked to, if there is one.
    pub fn leave_seat(&mut self) -> Option<Effect> {
        let State::Seated(..) = self.state else { return None };
        self.pending = Pending::SilentLeave;
        Some(Effect::LeaveSeat(Move::HangUp))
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
        Ok(Some(if action == Move::Leave {
            Effect::LeaveSeat(action)
        } else {
            Effect::Move(action)
        }))
    }

    pub(super) fn moved(&mut self, action: Move, answer: Result<(), Refusal>) {
        let State::Seated(Seat { shown, place, .. }) = &mut self.state else { return };
        // An answer with no question came after the clock ran out. The notes that say so are its reply.
        if let Some(refusal) = answer.err().filter(|it| it.code != Code::NoQuestion) {
            return self.conclude(Err(refusal));
        }
        let was_away = matches!(shown, Shown::Timeout);
        if !matches!(shown, Shown::Waiting) {
            *shown = Shown::Nothing;
        }
        match self.out.profile.delivery() {
            Delivery::AsReply => self.pending = Pending::Reply,
            Delivery::AtOnce if action == Move::Ready && matches!(place, Place::Table(_)) => {
                self.out.say(&Message::Seated { was_away })
            }
            Delivery::AtOnce => {}
        }
    }

    pub(super) fn left_seat(&mut self, notes: Vec<Note>, was_asked: bool) {
        let ends_a_round = notes.iter().any(|note| note.is_result() || note.ends_a_match());
        let has_said_what_next =
            notes.iter().any(|note| self.ends_the_seat(note) && note.ends_a_match());
        notes.into_iter().for_each(|note| self.show(note));
        (self.state, self.opponent) = (State::Lobby, None);
        if was_asked && !has_said_what_next && (self.is_text() || !ends_a_round) {
            let _ = self.back_in_lobby(Message::Left);
        }
    }

    pub(super) fn play_seated(&mut self, seat: Seat, play: Play, context: &Context<'_>) -> Reply {
        let is_its_game = match play {
            Play::Solo(round) => Some(round) == seat.game.first_round(),
            Play::Duel(start, opponent) => start.game() == seat.game && opponent.is_none(),
        };
        match (seat.place, seat.shown) {
            (Place::Table(_), _) if !is_its_game => Err(Code::Busy
                .because(format!("This table plays {}. For another game, type: leave", seat.game))),
            _ if self.is_text() && self.opponent.is_some() => Err(Refusal::busy_playing()),
            (_, Shown::Question(_)) | (Place::Match { .. }, _) if self.is_text() => {
                Err(Refusal::busy_playing())
            }
            (Place::Table(_), _) if !context.storage_is_up => Err(Refusal::storage()),
            // If the round has ended meanwhile, the rest of it is the reply.
            (_, Shown::Question(_) | Shown::Turn(_)) => self.make_move(Move::Resume),
            _ => self.make_move(Move::Ready),
        }
    }

    pub(super) fn answer_seated(&mut self, shown: Shown, words: Words<'_>) -> Reply {
        if let Shown::Turn(view) = shown {
            return self.answer_in_match(view, words);
        }
        // `liar` is also an answer, which may come a moment too late.
        if !self.game().is_some_and(GameId::is_duel) {
            self.refuse_a_game_as_an_answer(&words)?;
        }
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
            _ if text::is_yes_or_no(first) => return Err(RoomError::NoQuestion.into()),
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

    fn ends_the_seat(&self, note: &Note) -> bool {
        match self.state {
            State::Seated(Seat { place: Place::Match { .. }, .. }) => note.ends_a_match(),
            _ => note.is_over() && self.is_text(),
        }
    }

    fn show(&mut self, note: Note) {
        let what_next = match &note {
            _ if !self.ends_the_seat(&note) => None,
            Note::Match(MatchNote::Result { game, .. }) => Some(Message::AfterMatch(*game)),
            _ => Some(Message::Lobby),
        };
        match (&mut self.state, &note) {
            (State::Seated(seat), Note::Ask(question)) => seat.shown = Shown::Question(*question),
            (State::Seated(seat), Note::Timeout) => seat.shown = Shown::Timeout,
            _ => {}
        }
        let message = match note {
            Note::Match(note) => {
                self.show_match_note(note);
                return what_next.iter().for_each(|it| self.out.say(it));
            }
            Note::News(news) => Message::News(news, self.name.clone()),
            Note::Event(event) => Message::Event(event),
            Note::Ask(question) => Message::Ask(question),
            Note::Coach(..) if !self.coach => return,
            Note::Coach(odds, answer) => Message::Coach(odds, answer),
            Note::Timeout => Message::Timeout,
            Note::Result(round, outcome) => Message::Result(round, outcome, Mode::Ranked),
        };
        [Some(message), what_next].iter().flatten().for_each(|it| self.out.say(it));
    }
}
