//! Which match a request for the house gets next, and who may sit an exam.

use super::{Context, Conversation};
use crate::engine::{GameId, HouseBot};
use crate::play::exam::ExamMatch;
use crate::player::Kind;
use crate::protocol::command::House;
use crate::protocol::{Code, Refusal};

/// A match against the house that is about to begin.
#[derive(Clone, Copy, Debug)]
pub enum HouseMatch {
    /// The client has named this bot.
    Picked(HouseBot),
    InTurn(HouseBot),
    Exam(ExamMatch),
}

impl Conversation {
    /// Takes the next match of this kind. There is none once all of an exam's have begun.
    pub(super) fn house_match(
        &mut self,
        game: GameId,
        house: House,
        context: &Context<'_>,
    ) -> Result<Option<HouseMatch>, Refusal> {
        Ok(match house {
            House::Bot(bot) => Some(HouseMatch::Picked(bot)),
            House::All => {
                let bot = HouseBot::ALL[usize::from(self.next_house_bot)];
                self.next_house_bot = (self.next_house_bot + 1) % HouseBot::ALL.len() as u8;
                Some(HouseMatch::InTurn(bot))
            }
            House::Exam => {
                self.require_exam_is_allowed(context)?;
                self.exams.begin_match(game).map(HouseMatch::Exam)
            }
        })
    }

    fn require_exam_is_allowed(&self, context: &Context<'_>) -> Result<(), Refusal> {
        if self.out.profile.kind() != Kind::Bot {
            return Err(Code::NotAllowed.because(
                "An exam is for bots. Run a starter with --exam, or press Hand in on the code page.",
            ));
        }
        if !(context.has_locked_name)() {
            return Err(Code::NotAllowed.because(
                "An exam needs a name with a secret. Log in with both, as in: bot NAME SECRET",
            ));
        }
        if !context.storage_is_up {
            return Err(Code::Storage.because("No exam can be stored just now. Try again soon."));
        }
        Ok(())
    }
}
