//! A practice match against the house. It has one client, no clock and nobody to wait for, so the
//! conversation owns the room and carries out its own moves, as it does in a solo round.

use super::effect::AttemptedMove;
use super::{Context, Conversation};
use crate::engine::{HouseBot, Mode, Position};
use crate::play::replay::MatchId;
use crate::play::room::{
    self, Dice, Match, MatchNote, MatchPlayer, Move, Note, Output, Role, Room, SeatId, Setup,
    SharedLearner,
};
use crate::protocol::command::Play;

const SEAT: SeatId = 0;

impl Conversation {
    pub(super) fn begin_practice(
        &mut self,
        start: Position,
        bot: HouseBot,
        again: (Play, Mode),
        context: &mut Context<'_>,
    ) {
        let (game, kind) = (start.game(), self.out.profile.kind());
        let may_be_excused = self.may_be_excused(game);
        let role = Role::Client { seat: SEAT, player: context.player, kind, may_be_excused };
        let client = MatchPlayer::client(self.name.clone(), (context.rating)(game), role);
        let players = [client, MatchPlayer::house(bot, game)];
        let mut setup = Setup::practice(start, players, context.rng);
        if !self.loaded.is_empty() {
            setup.dice = Dice::Loaded(std::mem::take(&mut self.loaded));
        } else {
            // With loaded dice the client must know who starts, and they would mislead a learner.
            setup.draw_sides(context.rng);
            setup.learner = self.learner(start, bot);
        }
        self.entered_match(again, None);
        self.practice.insert(Box::new(Match::new(setup))).start(&mut context.for_room());
        self.show_practice(context);
    }

    pub(super) fn move_in_practice(&mut self, attempt: AttemptedMove, context: &mut Context<'_>) {
        let Some(room) = &mut self.practice else { return };
        let result = room.act(SEAT, attempt.action, &mut context.for_room());
        self.moved(attempt, result);
        self.show_practice(context);
    }

    pub(super) fn leave_practice(&mut self, how: Move, context: &mut Context<'_>) {
        let Some(room) = &mut self.practice else { return };
        room.act(SEAT, how, &mut context.for_room()).expect("a seat can always be left");
        let notes = self.take_practice_notes(context);
        self.left_seat(notes, how == Move::Leave);
    }

    fn show_practice(&mut self, context: &Context<'_>) {
        let notes = self.take_practice_notes(context);
        if self.show_notes(notes) {
            self.left_seat(Vec::new(), false);
        }
    }

    /// Empties the room. A match that has ended is set aside for the store, unless that is down.
    fn take_practice_notes(&mut self, context: &Context<'_>) -> Vec<Note> {
        let (mut notes, mut is_unkept) = (Vec::new(), false);
        for output in self.practice.iter_mut().flat_map(|room| room.outputs().drain(..)) {
            match output {
                Output::StoreMatch(result) if result.kept.is_some() && context.storage_is_up => {
                    self.unstored.practice_matches.push(*result)
                }
                Output::StoreMatch(_) => is_unkept = true,
                Output::Tell(_, note) if note.is_result() && is_unkept => {
                    notes.extend([Note::Match(MatchNote::Unkept), note])
                }
                Output::Tell(_, note) => notes.push(note),
                Output::Store(..) | Output::Save | Output::Ended => {}
            }
        }
        notes
    }

    /// Gives what `@sleuth` has learnt from this connection. The other bots learn nothing.
    fn learner(&mut self, start: Position, bot: HouseBot) -> Option<SharedLearner> {
        if bot != HouseBot::Sleuth {
            return None;
        }
        let entry = self.learners.entry(start.game());
        entry.or_insert_with(|| SharedLearner::new(start)).clone()
    }
}

impl Context<'_> {
    fn for_room(&mut self) -> room::Context<'_> {
        let Self { now, storage_is_up, .. } = *self;
        room::Context { now, rng: self.rng, new_id: MatchId::fresh, storage_is_up }
    }
}
