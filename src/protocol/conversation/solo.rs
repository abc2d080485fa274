//! Playing alone: runs a round of the engine, with the extra questions that people get around it.

use super::effect::{Call, Effect};
use super::practice::Practice;
use super::{Context, Conversation, Handled, State};
use crate::engine::answers::{self, AnswerStyle, Reading};
use crate::engine::{Answer, Game, GameId, Mode, Outcome, Question, Round, Step, Verdict, solver};
use crate::play::leaderboard::ScoredRound;
use crate::play::room::Delivery;
use crate::protocol::{Code, Message, Refusal, Series, Voice, help};
use crate::text::{Words, quoted};

#[derive(Clone, Copy, Debug)]
pub struct Solo {
    play: ScoredRound,
    pub mode: Mode,
    asking: Asking,
    /// Present while a person plays a game whose rounds repeat until they stop.
    series: Option<Series>,
}

#[derive(Clone, Copy, Debug)]
enum Asking {
    Invitation,
    Question(Question),
    PlayAgain,
}

impl Solo {
    pub fn game(&self) -> GameId {
        self.play.round.game()
    }

    pub fn question(&self) -> Message {
        match self.asking {
            Asking::Invitation => Message::Invite,
            Asking::Question(question) => Message::Ask(question),
            Asking::PlayAgain => Message::PlayAgain,
        }
    }
}

impl Conversation {
    pub(super) fn start(
        &mut self,
        round: Round,
        wanted: Mode,
        context: &mut Context<'_>,
    ) -> Handled {
        let game = round.game();
        let mode = self.mode_for(wanted, context)?;

        let series = (self.is_text() && game.info().repeats).then(Series::default);
        let solo = Solo { play: ScoredRound::new(round), mode, asking: Asking::Invitation, series };
        if self.is_text() && round == round.restart() {
            self.out.say(&Message::Intro(game));
            if game.info().has_bets {
                return self.ask(solo, Asking::Invitation);
            }
        }
        self.run(solo, context)
    }

    pub(super) fn answer(
        &mut self,
        solo: Solo,
        words: Words<'_>,
        context: &mut Context<'_>,
    ) -> Handled {
        self.refuse_a_game_as_an_answer(&words)?;
        let received = words.as_str();
        let reading = match solo.asking {
            Asking::Invitation => answers::at_invitation(words, self.answer_style()),
            Asking::Question(question) => {
                answers::at_question(question, words, self.answer_style())
            }
            Asking::PlayAgain => answers::at_play_again(words, self.answer_style()),
        };
        match (reading, solo.asking) {
            (Reading::Answer(answer), Asking::Question(_)) => self.decide(solo, answer, context),
            (Reading::Answer(Answer::Yes), Asking::Invitation) => self.run(solo, context),
            (Reading::Answer(_), Asking::Invitation) => self.call_off(Message::Declined),
            (Reading::Answer(Answer::Yes), Asking::PlayAgain) => {
                let wanted = self.last_play.as_ref().map_or(solo.mode, |(_, wanted)| *wanted);
                let mode = self.mode_for(wanted, context)?;
                self.run(
                    Solo { play: ScoredRound::new(solo.play.round.restart()), mode, ..solo },
                    context,
                )
            }
            (Reading::Answer(_), Asking::PlayAgain) => self.wrap_up(solo),
            (Reading::Invalid, Asking::Question(_)) => {
                self.out.say(&Message::Invalid);
                self.decide(solo, Answer::No, context)
            }
            (Reading::Invalid, _) => self.call_off(Message::Invalid),
            (Reading::BetTooMuch, _) => self.call_off(Message::BetTooMuch),
            (Reading::Ignored, _) => {
                self.prompt();
                Ok(None)
            }
            (Reading::Unclear, Asking::Question(question)) => {
                Err(self.bad_answer(received, question.kind.wanted))
            }
            (Reading::Unclear, _) => {
                Err(self.bad_answer(received, "Type y to play on, or n to stop."))
            }
        }
    }

    /// A person can see what they typed, but a bot's author cannot see what it sent.
    pub(super) fn bad_answer(&self, received: &str, mend: &str) -> Refusal {
        Code::BadAnswer.because(match self.out.profile.voice {
            Voice::Bot => format!("You sent {}. {mend}", quoted(received)),
            Voice::Text | Voice::Page => mend.to_owned(),
        })
    }

    /// In a person's lobby a game's name is a command, and a command is never an answer.
    pub(super) fn refuse_a_game_as_an_answer(&self, words: &Words<'_>) -> Result<(), Refusal> {
        let first = words.clone().next().filter(|word| crate::text::number(word).is_none());
        if self.is_text() && first.and_then(GameId::parse).is_some() {
            Err(Refusal::busy_playing())
        } else {
            Ok(())
        }
    }

    /// Leaving answers no, and costs nothing before the first die.
    pub(super) fn walk_away(
        &mut self,
        solo: Solo,
        is_excused: bool,
        context: &mut Context<'_>,
    ) -> Handled {
        match (solo.asking, solo.play.abandon(is_excused).leave()) {
            (Asking::PlayAgain, _) => self.wrap_up(solo),
            (Asking::Question(_), Some(play)) => self.run(Solo { play, ..solo }, context),
            _ => self.call_off(Message::Left),
        }
    }

    pub(super) fn hint(&self) -> Result<Message, Refusal> {
        match self.state {
            State::Playing(Solo { asking: Asking::PlayAgain, .. }) => {}
            State::Playing(Solo { mode: Mode::Ranked, .. }) => return Err(Refusal::no_hints()),
            State::Seated(room) => {
                self.practice.as_deref().map_or(Ok(()), Practice::require_hints)?;
                let is_bot = self.out.profile.voice == Voice::Bot;
                return super::duels::hint(
                    room,
                    if is_bot { AnswerStyle::Bot } else { AnswerStyle::Casual },
                );
            }
            State::Playing(solo) => {
                let odds = solver::odds(solo.play.round).map(|odds| odds.clone().into());
                return Ok(Message::Hint(odds.ok_or(help::BETTING_HINT.to_owned())));
            }
            _ => {}
        }
        Err(Refusal::nothing_to_hint())
    }

    pub(super) fn answer_style(&self) -> AnswerStyle {
        match (self.is_text(), self.strict) {
            (false, _) => AnswerStyle::Bot,
            (true, false) => AnswerStyle::Casual,
            (true, true) => AnswerStyle::Strict,
        }
    }

    /// Refuses a bot's `play` after a refused login or `join`, since it would go unrecorded.
    pub(super) fn require_login(&self, wanted: Mode) -> Result<(), Refusal> {
        let is_bot = self.out.profile.delivery() == Delivery::AsReply;
        if wanted == Mode::Ranked && self.was_refused && is_bot {
            return Err(Code::NotAllowed.because(
                "Your last login or join was refused. Try it again, or to play on anyway send: bot",
            ));
        }
        Ok(())
    }

    /// Whether a round that starts now will count.
    pub(super) fn mode_for(&self, wanted: Mode, context: &Context<'_>) -> Result<Mode, Refusal> {
        self.require_login(wanted)?;
        if wanted == Mode::Practice || self.name.is_none() || !self.loaded.is_empty() {
            Ok(Mode::Practice)
        } else if context.storage_is_up {
            Ok(Mode::Ranked)
        } else {
            Err(Refusal::storage())
        }
    }

    fn decide(&mut self, mut solo: Solo, answer: Answer, context: &mut Context<'_>) -> Handled {
        if let Some(odds) = solo.play.answer(answer).filter(|_| self.coach) {
            self.out.say(&Message::Coach(odds.clone().into(), answer));
        }
        self.run(solo, context)
    }

    /// Draws until the round asks something or ends.
    fn run(&mut self, mut solo: Solo, context: &mut Context<'_>) -> Handled {
        let told_from = self.out.bytes.len();
        loop {
            match solo.play.round.step() {
                Step::Ask(question) => return self.ask(solo, Asking::Question(question)),
                Step::Done(outcome) => return self.finish(solo, outcome, told_from),
                Step::Draw(die) => match self.loaded.draw(die, context.rng) {
                    Ok(face) => {
                        let mut tell = |event| self.out.say(&Message::Event(event));
                        solo.play.round = solo.play.round.draw(face, &mut tell);
                    }
                    Err(bad_load) => {
                        self.state = State::Lobby;
                        return Err(bad_load.into());
                    }
                },
            }
        }
    }

    fn ask(&mut self, solo: Solo, asking: Asking) -> Handled {
        let solo = Solo { asking, ..solo };
        self.out.say(&solo.question());
        self.state = State::Playing(solo);
        self.questions_asked += 1;
        Ok(None)
    }

    fn finish(&mut self, mut solo: Solo, outcome: Outcome, told_from: usize) -> Handled {
        self.count_finished(solo.game(), solo.mode);
        if solo.mode == Mode::Ranked {
            self.unstored.add_round(solo.game(), solo.play.record(outcome), told_from);
        }
        self.out.say(&Message::Result(solo.play.round, outcome, solo.mode));
        if let Some(series) = &mut solo.series {
            *if outcome.verdict == Verdict::Win { &mut series.won } else { &mut series.lost } += 1;
            if !solo.play.abandoned {
                return self.ask(solo, Asking::PlayAgain);
            }
        }
        self.wrap_up(solo)
    }

    /// Back to the lobby after at least one round.
    fn wrap_up(&mut self, solo: Solo) -> Handled {
        self.state = State::Lobby;
        if !self.is_text() {
            return Ok(None);
        }
        if let Some(series) = solo.series {
            self.out.say(&Message::Series(series));
        }
        let practised = solo.mode == Mode::Practice && self.name.is_some();
        Ok(Some(Effect::Call(Call::AfterRound { practised })))
    }

    /// Back to the lobby with no die rolled.
    fn call_off(&mut self, message: Message) -> Handled {
        self.state = State::Lobby;
        self.back_in_lobby(message)
    }
}
