//! A practice match against the house. It has one client, no clock and nobody to wait for, so the
//! conversation owns the room and carries out its own moves, as it does in a solo round.

use super::effect::AttemptedMove;
use super::house::HouseMatch;
use super::{Context, Conversation, Unstored};
use crate::engine::{HouseBot, Loaded, Mode, Position, Side, View};
use crate::play::exam::{ExamMatch, Sittings};
use crate::play::replay::MatchId;
use crate::play::room::{
    self, Dice, Match, MatchNote, MatchPlayer, Move, Note, Output, Role, Room, RoomError, SeatId,
    Setup, SharedLearner,
};
use crate::play::versions::Label;
use crate::protocol::command::Play;
use crate::protocol::{Code, Refusal};

const SEAT: SeatId = 0;

#[derive(Debug)]
pub struct Practice {
    room: Match,
    /// The match counts for the version that was named when it began.
    label: Label,
    exam: Option<ExamMatch>,
    is_picked: bool,
}

impl Practice {
    pub fn question(&self) -> Option<View> {
        self.room.question()
    }

    pub fn act(&mut self, action: Move, context: &mut Context<'_>) -> Result<(), RoomError> {
        self.room.act(SEAT, action, &mut context.for_room())
    }

    pub fn require_hints(&self) -> Result<(), Refusal> {
        let words = "An exam has no hints. They are for practice, as against @shark.";
        if self.exam.is_some() { Err(Code::NotAllowed.because(words)) } else { Ok(()) }
    }

    /// Empties the room, whose notes are to be told from byte `told_at` of the output on. A match that
    /// has ended counts for its exam, and is set aside for the store unless that is down.
    pub fn take_notes(
        &mut self,
        exams: &mut Sittings,
        unstored: &mut Unstored,
        told_at: usize,
        context: &Context<'_>,
    ) -> Vec<Note> {
        let is_in_exam = self.exam.is_some();
        if let Some(stats) = self.room.stats()
            && let Some(place) = self.exam.take()
            && let Some(exam) = exams.end_match(place, &stats, &self.label)
        {
            unstored.add_exam(exam, told_at);
        }
        let (mut notes, mut is_unkept) = (Vec::new(), false);
        for output in self.room.outputs().drain(..) {
            match output {
                Output::StoreMatch(mut result)
                    if result.kept.is_some() && context.storage_is_up =>
                {
                    result.occasion.is_picked = self.is_picked;
                    unstored.practice_matches.push((*result, self.label.clone()))
                }
                Output::StoreMatch(_) => is_unkept = true,
                Output::Tell(_, note) if note.is_result() && is_unkept => {
                    notes.extend([Note::Match(MatchNote::Unkept), note])
                }
                Output::Tell(_, Note::Coach(..)) if is_in_exam => {}
                Output::Tell(_, note) => notes.push(note),
                Output::Store(..) | Output::Save | Output::Ended => {}
            }
        }
        notes
    }
}

impl Conversation {
    /// Starts a match, whose first notes are yet to be taken. Its dice are sealed unless some are `loaded`.
    pub(super) fn new_practice(
        &mut self,
        start: Position,
        wanted: HouseMatch,
        loaded: Loaded,
        context: &mut Context<'_>,
    ) -> Box<Practice> {
        let (game, kind) = (start.game(), self.out.profile.kind());
        let (bot, exam) = match wanted {
            HouseMatch::Picked(bot) | HouseMatch::InTurn(bot) => (bot, None),
            HouseMatch::Exam(place) => (place.opponent, Some(place)),
        };
        let may_be_excused = self.may_be_excused(game);
        let role = Role::Client { seat: SEAT, player: context.player, kind, may_be_excused };
        let client = MatchPlayer::client(self.name.clone(), (context.rating)(game), role);
        let players = [client, MatchPlayer::house(bot, game)];
        let mut setup = Setup::practice(start, players, context.rng);
        if let Some(ExamMatch { side, .. }) = exam {
            setup.players.swap(Side::First as usize, side as usize);
        } else if !loaded.is_empty() {
            setup.dice = Dice::Loaded(loaded);
        } else {
            // With loaded dice the client must know who starts, and they would mislead a learner.
            setup.draw_sides(context.rng);
            setup.learner = self.learner(start, bot);
        }
        let mut practice = Box::new(Practice {
            room: Match::new(setup),
            label: self.label.clone(),
            exam,
            is_picked: matches!(wanted, HouseMatch::Picked(_)),
        });
        practice.room.start(&mut context.for_room());
        practice
    }

    /// Seats the client in a match that is played by requests without a lane.
    pub(super) fn begin_practice(
        &mut self,
        start: Position,
        wanted: HouseMatch,
        again: (Play, Mode),
        context: &mut Context<'_>,
    ) {
        let loaded = match wanted {
            HouseMatch::Picked(_) | HouseMatch::InTurn(_) => std::mem::take(&mut self.loaded),
            HouseMatch::Exam(_) => Loaded::default(),
        };
        self.practice = Some(self.new_practice(start, wanted, loaded, context));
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
        let told_at = self.out.bytes.len();
        let notes = practice.take_notes(&mut self.exams, &mut self.unstored, told_at, context);
        self.left_seat(notes, how == Move::Leave);
    }

    fn show_practice(&mut self, context: &Context<'_>) {
        let Some(practice) = &mut self.practice else { return };
        let told_at = self.out.bytes.len();
        let notes = practice.take_notes(&mut self.exams, &mut self.unstored, told_at, context);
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
