//! Asking for a match, and playing it.

use super::effect::{Effect, MatchRequest, Pending, Wanted};
use super::seat::{Place, Seat, Shown};
use super::{Context, Conversation, Reply, State};
use crate::engine::{GameId, HouseBot, Mode, Position, View};
use crate::play::room::{Delivery, MatchNote, Move};
use crate::player::Name;
use crate::protocol::command::Opponent;
use crate::protocol::{Code, Message, Refusal};
use crate::text::Words;

impl Conversation {
    /// Tells a person of a challenge.
    pub fn challenged(&mut self, name: Name, game: GameId) {
        self.conclude(Ok(Message::Challenged(name, game)));
    }

    /// Whether the reply that a bot waits for may never come.
    pub fn awaits_an_opponent(&self) -> bool {
        self.awaits_reply()
            && matches!(self.state, State::Seated(Seat { shown: Shown::Waiting, .. }))
    }

    pub(super) fn ask_for_match(
        &mut self,
        start: Position,
        opponent: Option<Opponent>,
        mode: Mode,
        context: &Context<'_>,
    ) -> Reply {
        let wanted = match opponent {
            Some(Opponent::Named(_)) if self.name.is_none() => {
                return Err(
                    Code::NotAllowed.because("A challenge needs a name. First type: name YOURNAME")
                );
            }
            Some(Opponent::Named(name)) => Wanted::Named(name),
            Some(Opponent::House(bot)) => Wanted::House(bot, std::mem::take(&mut self.loaded)),
            None if self.mode_for(mode, context)? == Mode::Ranked => Wanted::Ladder,
            None => Wanted::House(HouseBot::Regular, std::mem::take(&mut self.loaded)),
        };
        self.pending = Pending::Match(start.game());
        let may_be_excused = self.may_be_excused(start.game());
        Ok(Some(Effect::Match(MatchRequest { start, wanted, may_be_excused })))
    }

    pub(super) fn entered_match(&mut self, game: GameId) {
        self.state = State::Seated(Seat {
            game,
            place: Place::Match { has_hints: false },
            shown: Shown::Waiting,
        });
        if self.out.profile.delivery() == Delivery::AsReply {
            self.pending = Pending::Reply;
        } else if self.explained.replace(game) != Some(game) {
            self.out.say(&Message::Intro(game));
        }
    }

    pub(super) fn answer_in_match(&mut self, view: View, words: Words<'_>) -> Reply {
        match view.read(words, self.answer_style()).map_err(|words| Code::BadAnswer.because(words))
        {
            Ok(action) => self.make_move(Move::Act(action)),
            // The match may have ended meanwhile, and a bot that repeats itself must hear of that.
            Err(refusal) if self.out.profile.delivery() == Delivery::AsReply => {
                self.pending = Pending::BadAnswer(refusal);
                Ok(Some(Effect::Move(Move::Resume)))
            }
            Err(refusal) => Err(refusal),
        }
    }

    pub(super) fn show_match_note(&mut self, note: MatchNote) {
        let State::Seated(seat) = &mut self.state else { return };
        match &note {
            MatchNote::Begin(it) => {
                (self.opponent, seat.shown) = (Some(it.opponent.clone()), Shown::Nothing);
                if let Place::Match { has_hints } = &mut seat.place {
                    *has_hints = it.kind.is_none() && it.mode == Mode::Practice;
                }
            }
            MatchNote::Turn(view) => {
                seat.shown = Shown::Turn(*view);
                self.questions_asked += 1;
            }
            MatchNote::SentAway => seat.shown = Shown::Timeout,
            MatchNote::Unused(rest) => self.loaded = rest.clone(),
            MatchNote::Result { game, mode, .. } => {
                seat.shown = Shown::Nothing;
                self.count_finished(*game, *mode);
            }
            _ => {}
        }
        let is_last = matches!(note, MatchNote::Result { .. } | MatchNote::BadLoad(_));
        self.out.say(&Message::Match(note, self.opponent()));
        self.opponent.take_if(|_| is_last);
    }

    pub(super) fn opponent(&self) -> Name {
        self.opponent.clone().unwrap_or(Name::stored("-"))
    }
}

pub fn hint(seat: Seat) -> Result<Message, Refusal> {
    match (seat.place, seat.shown) {
        (Place::Match { has_hints: true }, Shown::Turn(view)) => Ok(Message::Hint(view.hint())),
        (Place::Match { .. }, _) => Err(Code::NotAllowed.because(format!(
            "Hints are for practice against the house, as in: practice {}",
            seat.game
        ))),
        (Place::Table(_), _) => Err(Refusal::no_hints()),
    }
}
