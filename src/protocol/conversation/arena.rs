//! A bot in the arena. It was written for an ordinary server, so what it asks for is turned into
//! what the arena has.

use std::sync::Arc;

use super::lanes::nothing_after_the_number;
use super::{Context, Conversation, Handled, State};
use crate::engine::{Mode, Who};
use crate::limits::ARENA_REFUSALS;
use crate::play::arena::Entrant;
use crate::play::room::MatchNote;
use crate::protocol::command::{Command, Credentials, Play};
use crate::protocol::{Code, Message, Refusal};
use crate::text::Words;

impl Conversation {
    pub fn of_entrant(entrant: Arc<Entrant>) -> Self {
        entrant.visits.lock().has_connected = true;
        Self { entrant: Some(entrant), ..Self::default() }
    }

    /// Outside the arena, this is the same command.
    pub(super) fn as_in_arena(&self, command: Command) -> Result<Command, Refusal> {
        let Some(entrant) = &self.entrant else { return Ok(command) };
        let (name, game) = (entrant.name.clone(), entrant.start.game());
        let own = Credentials { name, secret: None, pass: Some(entrant.pass.clone()) };
        if let Command::Play(play, _) = &command
            && play.game() != game
        {
            entrant.visits.lock().other_game = Some(play.game());
        }
        let refuse = |words: String| Err(Code::NotAllowed.because(words));
        match command {
            Command::Bot(_) => Ok(Command::Bot(Some(Ok(own)))),
            Command::Name(_) => Ok(Command::Name(Ok(own))),
            Command::Secret(..) => Ok(Command::Ping),
            Command::Play(..) | Command::Again if self.is_text() => {
                refuse("The arena is for bots. First send: bot NAME".to_owned())
            }
            Command::Play(Play::Duel(start, _), _) if start.game() != game => {
                refuse(format!("This arena plays {game}. Send: play {game}"))
            }
            // A starter bot that is given no game asks for the solo games, and answers any question.
            Command::Play(..) | Command::Again => {
                Ok(Command::Play(Play::Duel(entrant.start, None), Mode::Practice))
            }
            Command::Join(_) | Command::Host(_) => {
                refuse(format!("The arena has no tables. Send: play {game}"))
            }
            command => Ok(command),
        }
    }

    /// The arena plays one match at a time, so lane 1 stands for the client's seat and no other opens.
    pub(super) fn route_lane_in_arena(
        &mut self,
        index: usize,
        words: Words<'_>,
        context: &mut Context<'_>,
    ) -> Handled {
        if index == 0 {
            words.clone().next().ok_or_else(nothing_after_the_number)?;
            return self.route_without_lane(words, context);
        }
        // This is no fault of the bot's, so it does not count among its refusals.
        self.out.say(&Message::Refused(Code::Limit.because("The arena has only lane 1.")));
        Ok(None)
    }

    pub(super) fn note_refusal(&self, refusal: &Refusal) {
        let Some(entrant) = &self.entrant else { return };
        let refused = &mut entrant.visits.lock().refused;
        let before = refused.as_ref().map_or(0, |(_, count)| *count);
        *refused = Some((refusal.words.to_string(), before.saturating_add(1)));
    }

    pub(super) fn note_in_arena(&self, note: &MatchNote) {
        let Some(entrant) = &self.entrant else { return };
        let visits = &mut *entrant.visits.lock();
        if let (Some((words, _)), MatchNote::Forfeit(Who::You, _)) = (visits.refused.take(), note) {
            visits.fatal_refusal = Some(words);
        }
    }

    pub(super) fn is_refused_too_often(&self) -> bool {
        let Some(entrant) = &self.entrant else { return false };
        matches!(self.state, State::Seated(_))
            && entrant
                .visits
                .lock()
                .refused
                .as_ref()
                .is_some_and(|(_, count)| *count >= ARENA_REFUSALS)
    }
}
