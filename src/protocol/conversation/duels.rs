//! Asking for a match, and playing it.

use super::effect::{AttemptedMove, Effect, MatchRequest, Wanted};
use super::house::HouseMatch;
use super::room::{RoomKind, RoomState, Shown};
use super::{Context, Conversation, Handled, Rivalry, State};
use crate::engine::answers::AnswerStyle;
use crate::engine::{HouseBot, Mode, Position, View};
use crate::play::room::{Delivery, MatchNote, Move};
use crate::player::Name;
use crate::protocol::command::{Opponent, Play};
use crate::protocol::{Code, Message, Refusal, Voice};
use crate::text::Words;

impl Conversation {
    pub(super) fn ask_for_match(
        &mut self,
        start: Position,
        opponent: Option<Opponent>,
        mode: Mode,
        context: &mut Context<'_>,
    ) -> Handled {
        let again = (Play::Duel(start, opponent.clone()), mode);
        let may_be_excused = self.may_be_excused(start.game());
        let ask_hall = |wanted, again| {
            Ok(Some(Effect::Match(MatchRequest { start, wanted, may_be_excused }, again)))
        };
        let wanted = match opponent {
            _ if let Some(entrant) = &self.entrant => {
                return ask_hall(Wanted::Arena(entrant.number), again);
            }
            Some(Opponent::Named(_)) if self.name.is_none() => {
                return Err(
                    Code::NotAllowed.because("A challenge needs a name. First type: name YOURNAME")
                );
            }
            Some(Opponent::Named(name)) => return ask_hall(Wanted::Named(name), again),
            None if self.mode_for(mode, context)? == Mode::Ranked => {
                return ask_hall(Wanted::Ladder, again);
            }
            None if self.out.profile.voice == Voice::Bot => HouseMatch::Picked(HouseBot::Regular),
            None => {
                let wins = self.person.wins[start.game() as usize];
                HouseMatch::Picked(HouseBot::for_a_person(wins.into()))
            }
            Some(Opponent::House(house)) => {
                self.require_login(mode)?;
                let Some(wanted) = self.house_match(start.game(), house, context)? else {
                    self.last_play = Some(again);
                    self.out.say(&Message::ExamHasBegun(start.game()));
                    return Ok(None);
                };
                wanted
            }
        };
        self.begin_practice(start, wanted, again, context);
        Ok(None)
    }

    pub(super) fn entered_match(&mut self, again: (Play, Mode), rivalry: Option<Rivalry>) {
        let game = self.last_play.insert(again).0.game();
        self.last_duel = Some(game);
        self.state = State::Seated(RoomState {
            game,
            kind: RoomKind::Match { has_hints: false },
            shown: Shown::Waiting,
        });
        if self.out.profile.delivery() == Delivery::AsReply {
            self.awaits_reply = true;
            return;
        }
        self.person.rivalry = rivalry;
        if self.person.explained != Some(game) {
            self.person.explained = Some(game);
            self.out.say(&Message::Intro(game));
        }
    }

    pub(super) fn read_move(&self, view: View, words: Words<'_>) -> Result<Move, Refusal> {
        let refuse = |mend: String| self.bad_answer(words.as_str(), &mend);
        view.read(words.clone(), self.answer_style()).map(Move::Act).map_err(refuse)
    }

    pub(super) fn answer_in_match(&mut self, view: View, words: Words<'_>) -> Handled {
        match self.read_move(view, words) {
            Ok(action) => Self::make_move(action),
            // The match may have ended since the bot was asked. The room then accepts `Resume`, and
            // the result is the reply. If the question is still open, the room refuses it.
            Err(refusal) if self.out.profile.delivery() == Delivery::AsReply => {
                Ok(Some(Effect::Move(AttemptedMove {
                    action: Move::Resume,
                    refusal: Some(refusal),
                })))
            }
            Err(refusal) => Err(refusal),
        }
    }

    pub(super) fn show_match_note(&mut self, note: MatchNote) {
        self.note_in_arena(&note);
        let State::Seated(room) = &mut self.state else { return };
        match &note {
            MatchNote::Begin(it) => {
                (self.introduction, room.shown) = (Some(it.clone()), Shown::Nothing);
                if let RoomKind::Match { has_hints } = &mut room.kind {
                    *has_hints =
                        it.kind.is_none() && it.mode == Mode::Practice && self.entrant.is_none();
                }
            }
            MatchNote::Turn(view) => {
                room.shown = Shown::Turn(*view);
                self.questions_asked += 1;
            }
            MatchNote::SentAway => room.shown = Shown::Timeout,
            MatchNote::Unused(rest) => self.loaded = rest.clone(),
            MatchNote::Result { game, mode, .. } => {
                room.shown = Shown::Nothing;
                self.count_finished(*game, *mode);
                self.unstored.note_result_at(self.out.bytes.len());
            }
            _ => {}
        }
        let is_last = matches!(note, MatchNote::Result { .. } | MatchNote::BadLoad(_));
        let message = Message::Match(note, self.opponent());
        self.out.say(&message);
        if let Message::Match(note, _) = &message {
            self.remember(note);
        }
        if is_last {
            self.introduction = None;
        }
    }

    pub(super) fn opponent(&self) -> Name {
        self.introduction.as_ref().map_or(Name::NOBODY, |it| it.opponent.clone())
    }
}

pub fn hint(room: RoomState, style: AnswerStyle) -> Result<Message, Refusal> {
    match (room.kind, room.shown) {
        (RoomKind::Match { has_hints: true }, Shown::Turn(view)) => {
            Ok(Message::Hint(view.hint(style)))
        }
        (RoomKind::Match { .. }, _) => Err(Code::NotAllowed.because(format!(
            "Hints are for practice against the house, as in: practice {}",
            room.game
        ))),
        (RoomKind::Table(_), _) => Err(Refusal::no_hints()),
    }
}
