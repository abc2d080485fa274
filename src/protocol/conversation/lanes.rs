//! Lanes, in which a bot has many practice matches open at once. A request names its lane, as in
//! `7: liar`, and gets the reply that it would get without one.

use super::practice::Practice;
use super::{Context, Conversation, Handled};
use crate::engine::answers::AnswerStyle;
use crate::engine::{GameId, Loaded, Mode};
use crate::limits::LANES;
use crate::play::room::{MatchNote, Move, Note, RoomError};
use crate::player::Name;
use crate::protocol::command::{Command, House, Opponent, Play, Spec};
use crate::protocol::{Code, Message, Refusal, Voice};
use crate::text::{self, Words};

/// A lane takes these commands, and answers.
const COMMANDS: [&str; 4] = ["play", "again", "hint", "leave"];

#[derive(Debug, Default)]
pub struct Lanes {
    /// Lane 1 is the first. The list is as long as the highest number that has been used.
    all: Vec<Lane>,
    /// This many have a match in play.
    pub open: usize,
    pub moves: u64,
}

#[derive(Debug, Default)]
struct Lane {
    practice: Option<Box<Practice>>,
    /// `again` repeats this.
    last_play: Option<(GameId, House)>,
}

/// A request that starts with a lane's number and a colon.
pub struct InLane<'a> {
    index: usize,
    words: Words<'a>,
}

impl<'a> InLane<'a> {
    /// `None` if the request names no lane.
    pub fn read(words: &Words<'a>) -> Option<Result<Self, Refusal>> {
        let line = words.as_str().trim_ascii_start();
        let (digits, rest) = line.split_at(line.bytes().take_while(u8::is_ascii_digit).count());
        let words = Words::of(rest.strip_prefix(':')?.trim_ascii_start());
        Some(match text::number(digits)? as usize {
            number @ 1..=LANES => Ok(Self { index: number - 1, words }),
            _ => Err(Code::BadArgument
                .because(format!("A lane is 1 to {LANES}, as in: 1: play liar @shark"))),
        })
    }
}

impl Conversation {
    pub(super) fn route_in_lane(
        &mut self,
        InLane { index, words }: InLane<'_>,
        context: &mut Context<'_>,
    ) -> Handled {
        if self.entrant.is_some() {
            return self.route_lane_in_arena(index, words, context);
        }
        if index >= self.lanes.all.len() {
            self.lanes.all.resize_with(index + 1, Lane::default);
        }
        let mut rest = words.clone();
        let first = rest.next().ok_or_else(nothing_after_the_number)?;
        let lane = &self.lanes.all[index];
        let question = lane.practice.as_ref().and_then(|practice| practice.question());
        let Some(spec) = Spec::find(first, Voice::Bot) else {
            let Some(view) = question else { return self.loose_words(first, words, context) };
            return self.move_in_lane(index, self.read_move(view, words)?, context);
        };
        if !COMMANDS.contains(&spec.name) {
            return Err(not_for_a_lane());
        }
        let message = match (spec.parse(rest)?, question) {
            (Command::Play(Play::Duel(start, Some(Opponent::House(house))), _), _) => {
                return self.begin_in_lane(index, (start.game(), house), context);
            }
            (Command::Again, _) => {
                let play = lane.last_play.ok_or_else(nothing_to_repeat)?;
                return self.begin_in_lane(index, play, context);
            }
            (Command::Hint, Some(view)) => {
                lane.practice.as_deref().map_or(Ok(()), Practice::require_hints)?;
                Message::Hint(view.hint(AnswerStyle::Bot))
            }
            (Command::Hint, None) => return Err(Refusal::nothing_to_hint()),
            (Command::Leave, Some(_)) => return self.move_in_lane(index, Move::Leave, context),
            (Command::Leave, None) => Message::Left,
            _ => return Err(not_for_a_lane()),
        };
        self.out.say(&message);
        Ok(None)
    }

    /// Refuses a change of name while a lane is open, since its match is the present name's.
    pub(super) fn require_no_open_lane(&self) -> Result<(), Refusal> {
        match self.lanes.all.iter().position(|lane| lane.practice.is_some()) {
            Some(index) => Err(Code::Busy.because(format!(
                "That must wait until every lane's match is over. Answer first, or send: {}: leave",
                index + 1
            ))),
            None => Ok(()),
        }
    }

    fn begin_in_lane(
        &mut self,
        index: usize,
        (game, house): (GameId, House),
        context: &mut Context<'_>,
    ) -> Handled {
        let start = game.first_position().ok_or_else(not_for_a_lane)?;
        if self.lanes.all[index].practice.is_some() {
            return Err(RoomError::QuestionOpen.into());
        }
        self.require_login(Mode::Ranked)?;
        let needs_room = !(matches!(house, House::Exam) && self.exams.have_all_begun(game));
        if needs_room && index > 0 && self.lanes.open > 0 && !context.has_room_for_a_lane {
            return Err(Code::Limit.because("No more lanes are free. Go on with those you have."));
        }
        let Some(wanted) = self.house_match(game, house, context)? else {
            self.lanes.all[index].last_play = Some((game, house));
            self.out.say(&Message::ExamHasBegun(game));
            return Ok(None);
        };
        let practice = Some(self.new_practice(start, wanted, Loaded::default(), context));
        self.lanes.all[index] = Lane { practice, last_play: Some((game, house)) };
        self.lanes.open += 1;
        self.last_duel = Some(game);
        self.show_lane(index, context);
        Ok(None)
    }

    fn move_in_lane(&mut self, index: usize, action: Move, context: &mut Context<'_>) -> Handled {
        let practice = self.lanes.all[index].practice.as_mut().ok_or(RoomError::NoQuestion)?;
        practice.act(action, context)?;
        self.show_lane(index, context);
        Ok(None)
    }

    /// Tells what has happened in a lane, and empties it if its match is over.
    fn show_lane(&mut self, index: usize, context: &Context<'_>) {
        let lane = &mut self.lanes.all[index];
        let Some(practice) = &mut lane.practice else { return };
        self.lanes.moves += 1;
        let told_at = self.out.bytes.len();
        for note in practice.take_notes(&mut self.exams, &mut self.unstored, told_at, context) {
            match note {
                Note::Match(note) => {
                    if let MatchNote::Result { .. } = note {
                        self.unstored.note_result_at(self.out.bytes.len());
                        lane.practice = None;
                        self.lanes.open -= 1;
                    }
                    // The bot voice names the opponent only in the first note, which has it.
                    self.out.say(&Message::Match(note, Name::NOBODY));
                }
                Note::Coach(odds, given) if self.coach => {
                    self.out.say(&Message::Coach(odds, given))
                }
                _ => {}
            }
        }
    }
}

fn not_for_a_lane() -> Refusal {
    Code::NotAllowed.because(
        "A lane takes play GAME @BOT, again, an answer, hint and leave. Send the rest without a number.",
    )
}

/// A blank request has no reply, but silence here would put every later reply in the wrong lane.
pub fn nothing_after_the_number() -> Refusal {
    Code::BadAnswer
        .because("Nothing follows the lane's number. Put a request or an answer after it.")
}

fn nothing_to_repeat() -> Refusal {
    Code::NotFound.because("This lane has played no game yet. Send it: play liar @shark")
}
