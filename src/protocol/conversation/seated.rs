//! Playing at a table or in a match. The room has the game's state, so this only passes the client's
//! moves to it and shows its notes.

use super::effect::{AttemptedMove, Effect};
use super::room::{RoomKind, RoomState, Shown};
use super::{Context, Conversation, Handled, State};
use crate::engine::answers::{self, Reading};
use crate::engine::{GameId, HouseBot, Loaded, Mode};
use crate::play::TableCode;
use crate::play::room::{Delivery, Listing, MatchNote, Move, News, Note, RoomError};
use crate::protocol::command::Play;
use crate::protocol::{Code, Message, Refusal, Voice, command};
use crate::text::{self, Words};

impl Conversation {
    pub(super) fn join(&mut self, code: Result<TableCode, Refusal>) -> Handled {
        self.was_refused = true;
        Ok(Some(Effect::Join(code?)))
    }

    pub(super) fn joined(&mut self, table: Listing) {
        let (game, kind) = (table.terms.game, RoomKind::Table(table.code));
        (self.was_refused, self.loaded) = (false, Loaded::default());
        self.last_play = Some((game.into(), Mode::Ranked));
        self.last_duel = Some(game).filter(|game| game.is_duel()).or(self.last_duel);
        self.state = State::Seated(RoomState { game, kind, shown: Shown::Nothing });
        self.out.say(&Message::Joined(table));
    }

    pub(super) fn make_move(action: Move) -> Handled {
        Ok(Some(Effect::Move(AttemptedMove { action, refusal: None })))
    }

    /// Takes the room's reply to a move.
    pub(super) fn moved(&mut self, attempt: AttemptedMove, result: Result<(), RoomError>) {
        match (result, attempt.refusal) {
            // An answer that came after the clock ran out has the notes that say so as its reply.
            (Ok(()), _) | (Err(RoomError::NoQuestion), None) => {}
            (Err(error), refusal) => return self.conclude(Err(refusal.unwrap_or(error.into()))),
        }
        let State::Seated(room) = &mut self.state else { return };
        let was_away = matches!(room.shown, Shown::Timeout);
        if !matches!(room.shown, Shown::Waiting) {
            room.shown = Shown::Nothing;
        }
        self.awaits_reply = self.out.profile.delivery() == Delivery::AsReply;
        let is_at_table = matches!(room.kind, RoomKind::Table(_));
        if !self.awaits_reply && attempt.action == Move::Ready && is_at_table {
            self.out.say(&Message::Seated { was_away });
        }
    }

    /// Shows a room's notes, and says whether they end the client's time there.
    pub(super) fn show_notes(&mut self, notes: Vec<Note>) -> bool {
        let (notes, waits) = self.hold_after_climax(notes);
        let ends_the_seat = notes.iter().any(|note| self.ends_the_seat(note));
        for note in notes {
            self.awaits_reply = false;
            self.show(note);
        }
        if waits {
            self.out.say(&Message::PressEnter);
        }
        ends_the_seat && matches!(self.state, State::Seated(_))
    }

    pub(super) fn left_seat(&mut self, mut notes: Vec<Note>, was_asked: bool) {
        self.go_on();
        if self.is_sent_away {
            // The goodbye is the reply. These would read as the end of the table, or of the wait.
            notes
                .retain(|it| !it.is_over() && !matches!(it, Note::Match(MatchNote::NoOpponent(_))));
        }
        let ends_a_round = notes.iter().any(|note| note.is_result() || note.ends_a_match());
        let has_said_what_next =
            notes.iter().any(|note| self.ends_the_seat(note) && note.ends_a_match());
        for note in notes {
            self.show(note);
        }
        (self.state, self.awaits_reply) = (State::Lobby, false);
        (self.introduction, self.practice) = (None, None);
        if was_asked && !has_said_what_next && (self.is_text() || !ends_a_round) {
            let _ = self.back_in_lobby(Message::Left);
        }
    }

    pub(super) fn play_seated(
        &mut self,
        room: RoomState,
        play: Play,
        context: &Context<'_>,
    ) -> Handled {
        let is_its_game = match play {
            Play::Solo(round) => Some(round) == room.game.first_round(),
            Play::Duel(start, opponent) => start.game() == room.game && opponent.is_none(),
        };
        match (room.kind, room.shown) {
            (RoomKind::Table(_), _) if !is_its_game => Err(Code::Busy
                .because(format!("This table plays {}. For another game, type: leave", room.game))),
            _ if self.is_text() && self.introduction.is_some() => Err(Refusal::busy_playing()),
            (_, Shown::Question(_)) | (RoomKind::Match { .. }, _) if self.is_text() => {
                Err(Refusal::busy_playing())
            }
            (RoomKind::Table(_), _) if !context.storage_is_up => Err(Refusal::storage()),
            // If the round has ended meanwhile, the rest of it is the reply.
            (_, Shown::Question(_) | Shown::Turn(_)) => Self::make_move(Move::Resume),
            _ => Self::make_move(Move::Ready),
        }
    }

    pub(super) fn answer_seated(&mut self, shown: Shown, words: Words<'_>) -> Handled {
        if let Shown::Turn(view) = shown {
            return self.answer_in_match(view, words);
        }
        // A duel's name may also be one of its moves, sent a moment too late.
        if !self.game().is_some_and(GameId::is_duel) {
            self.refuse_a_game_as_an_answer(&words)?;
        }
        let first = words.clone().next().unwrap_or_default();

        let question = match shown {
            Shown::Question(question) => question,
            Shown::Timeout if self.is_text() => {
                self.conclude(Err(Code::NoQuestion.because("Too late for that.")));
                return Self::make_move(Move::Ready);
            }
            _ if self.is_text() => {
                return Err(
                    Code::NoQuestion.because("No question is open for you. Wait, or type: leave")
                );
            }
            _ if text::is_yes_or_no(first) => return Err(RoomError::NoQuestion.into()),
            _ => return Err(command::unknown(first)),
        };
        match answers::at_question(question, words.clone(), self.answer_style()) {
            Reading::Answer(answer) => Self::make_move(Move::Answer(answer)),
            Reading::Ignored => {
                self.prompt();
                Ok(None)
            }
            _ => Err(self.bad_answer(words.as_str(), question.kind.wanted)),
        }
    }

    fn ends_the_seat(&self, note: &Note) -> bool {
        match self.state {
            State::Seated(RoomState { kind: RoomKind::Match { .. }, .. }) => note.ends_a_match(),
            _ if self.is_text() => note.is_over(),
            // A page keeps its seat at a table that is over, to show the podium.
            _ => {
                self.out.profile.voice == Voice::Page
                    && matches!(note, Note::News(news) if matches!(**news, News::Removed(_)))
            }
        }
    }

    pub(super) fn show(&mut self, note: Note) {
        let what_next = match &note {
            _ if !self.ends_the_seat(&note) => None,
            Note::Match(MatchNote::Result { game, won, .. }) => {
                let beaten = HouseBot::parse(self.opponent().as_str()).filter(|_| *won);
                let stronger = game.house_bots().skip_while(|bot| Some(*bot) != beaten).nth(1);
                Some(Message::AfterMatch(*game, self.what_again_brings(), stronger))
            }
            _ => Some(Message::Lobby),
        };
        match (&mut self.state, &note) {
            (State::Seated(room), Note::Ask(question)) => room.shown = Shown::Question(*question),
            (State::Seated(room), Note::Timeout) => room.shown = Shown::Timeout,
            _ => {}
        }
        match note {
            Note::Match(note) => self.show_match_note(note),
            Note::News(news) if self.is_spared(&news) => {}
            Note::News(news) => self.out.say(&Message::News(news, self.name.clone())),
            Note::Event(event) => self.out.say(&Message::Event(event)),
            Note::Ask(question) => self.out.say(&Message::Ask(question)),
            Note::Coach(odds, answer) if self.coach => self.out.say(&Message::Coach(odds, answer)),
            Note::Coach(..) => {}
            Note::Timeout => self.out.say(&Message::Timeout),
            Note::Result(round, outcome) => {
                self.out.say(&Message::Result(round, outcome, Mode::Ranked))
            }
        }
        if let Some(message) = what_next {
            self.out.say(&message);
        }
    }
}
