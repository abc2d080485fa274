//! A practice match against the house. It has one client, no clock and nobody to wait for, so the
//! conversation owns the room and carries out its own moves, as it does in a solo round.

use super::effect::AttemptedMove;
use super::{Context, Conversation, Unstored};
use crate::engine::{HouseBot, Loaded, Mode, Position, View};
use crate::play::replay::MatchId;
use crate::play::room::{
    self, Dice, Match, MatchNote, MatchPlayer, Move, Note, Output, Role, Room, RoomError, SeatId,
    Setup, SharedLearner,
};
use crate::play::versions::Label;
use crate::protocol::command::{House, Play};

const SEAT: SeatId = 0;

#[derive(Debug)]
pub struct Practice {
    room: Match,
    /// The match counts for the version that was named when it began.
    label: Label,
}

impl Practice {
    pub fn question(&self) -> Option<View> {
        self.room.question()
    }

    pub fn act(&mut self, action: Move, context: &mut Context<'_>) -> Result<(), RoomError> {
        self.room.act(SEAT, action, &mut context.for_room())
    }

    /// Empties the room. A match that has ended is set aside for the store, unless that is down.
    pub fn take_notes(&mut self, unstored: &mut Unstored, context: &Context<'_>) -> Vec<Note> {
        let (mut notes, mut is_unkept) = (Vec::new(), false);
        for output in self.room.outputs().drain(..) {
            match output {
                Output::StoreMatch(result) if result.kept.is_some() && context.storage_is_up => {
                    unstored.practice_matches.push((*result, self.label.clone()))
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
}

impl Conversation {
    pub(super) fn house_bot(&mut self, house: House) -> HouseBot {
        match house {
            House::Bot(bot) => bot,
            House::All => {
                let bot = HouseBot::ALL[usize::from(self.next_house_bot)];
                self.next_house_bot = (self.next_house_bot + 1) % HouseBot::ALL.len() as u8;
                bot
            }
        }
    }

    /// Starts a match, whose first notes are yet to be taken. Its dice are sealed unless some are `loaded`.
    pub(super) fn new_practice(
        &mut self,
        start: Position,
        bot: HouseBot,
        loaded: Loaded,
        context: &mut Context<'_>,
    ) -> Box<Practice> {
        let (game, kind) = (start.game(), self.out.profile.kind());
        let may_be_excused = self.may_be_excused(game);
        let role = Role::Client { seat: SEAT, player: context.player, kind, may_be_excused };
        let client = MatchPlayer::client(self.name.clone(), (context.rating)(game), role);
        let players = [client, MatchPlayer::house(bot, game)];
        let mut setup = Setup::practice(start, players, context.rng);
        if !loaded.is_empty() {
            setup.dice = Dice::Loaded(loaded);
        } else {
            // With loaded dice the client must know who starts, and they would mislead a learner.
            setup.draw_sides(context.rng);
            setup.learner = self.learner(start, bot);
        }
        let mut practice =
            Box::new(Practice { room: Match::new(setup), label: self.label.clone() });
        practice.room.start(&mut context.for_room());
        practice
    }

    /// Seats the client in a match that is played by requests without a lane.
    pub(super) fn begin_practice(
        &mut self,
        start: Position,
        bot: HouseBot,
        again: (Play, Mode),
        context: &mut Context<'_>,
    ) {
        let loaded = std::mem::take(&mut self.loaded);
        self.practice = Some(self.new_practice(start, bot, loaded, context));
        self.entered_match(again, None);
        self.show_practice(context);
    }

    pub(super) fn move_in_practice(&mut self, attempt: AttemptedMove, context: &mut Context<'_>) {
        let Some(practice) = &mut self.practice else { return };
        let result = practice.act(attempt.action, context);
        self.moved(attempt, result);
        self.show_practice(context);
    }

    pub(super) fn leave_practice(&mut self, how: Move, context: &mut Context<'_>) {
        let Some(practice) = &mut self.practice else { return };
        practice.act(how, context).expect("a seat can always be left");
        let notes = practice.take_notes(&mut self.unstored, context);
        self.left_seat(notes, how == Move::Leave);
    }

    fn show_practice(&mut self, context: &Context<'_>) {
        let Some(practice) = &mut self.practice else { return };
        let notes = practice.take_notes(&mut self.unstored, context);
        if self.show_notes(notes) {
            self.left_seat(Vec::new(), false);
        }
    }

    /// Gives what `@sleuth` has learnt from this connection. The other bots learn nothing.
    fn learner(&mut self, start: Position, bot: HouseBot) -> Option<SharedLearner> {
        if bot != HouseBot::Sleuth {
            return None;
        }
        let entry = self.learners.entry(start.game());
        entry.or_insert_with(|| SharedLearner::new(start)).as_ref().map(SharedLearner::twin)
    }
}

impl Context<'_> {
    fn for_room(&mut self) -> room::Context<'_> {
        let Self { now, storage_is_up, .. } = *self;
        room::Context { now, rng: self.rng, new_id: MatchId::fresh, storage_is_up }
    }
}
