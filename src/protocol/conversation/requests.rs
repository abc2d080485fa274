//! Reads a client's frame as a command, an answer or a name, and carries out the commands.

use super::effect::{Call, Effect};
use super::lanes::InLane;
use super::room::{RoomKind, RoomState, Shown};
use super::{Context, Conversation, Handled, State, identity};
use crate::engine::{GameId, Loaded, Mode};
use crate::limits::REQUEST_BYTES;
use crate::play::TableCode;
use crate::play::room::Move;
use crate::player::Kind;
use crate::protocol::codec::{Frame, NO_TIMING_MARK};
use crate::protocol::command::{self, Command, Play, Spec, When};
use crate::protocol::{ByeReason, Code, Message, Refusal, Setting, Voice};
use crate::text::{self, Vocabulary, Words};

impl Conversation {
    pub(super) fn receive(&mut self, frame: Frame, context: &mut Context<'_>) -> Option<Effect> {
        if self.awaits_reply {
            return self.defer(frame);
        }
        if self.is_refused_too_often() {
            return Some(Effect::LeaveSeat(Move::Leave));
        }
        self.page_awaits_done = true;
        let handled = match frame {
            Frame::Line(line) => self.route(Words::of(&line), context),
            Frame::TooLong => self
                .bad_line(format!("That line is over {REQUEST_BYTES} bytes. Send a shorter one.")),
            Frame::NotUtf8 => {
                self.bad_line("That line is not UTF-8. Set your terminal to UTF-8.".to_owned())
            }
            Frame::Negotiation(reply) => {
                self.out.bytes.extend(reply);
                Ok(None)
            }
            Frame::Interrupt => {
                // Telnet's request for the mark may come in a later read, after the close.
                self.out.bytes.extend(NO_TIMING_MARK);
                Ok(Some(Effect::Close(ByeReason::Quit)))
            }
            Frame::Quit => Ok(Some(Effect::Close(ByeReason::Quit))),
            Frame::Foreign(what) => Ok(Some(Effect::Close(ByeReason::Foreign(what)))),
        };
        handled.unwrap_or_else(|refusal| {
            self.conclude(Err(refusal));
            None
        })
    }

    /// Requests are answered in order, so a frame must wait while a room owes a reply. An opponent
    /// may never come, so that wait is ended by a request to go, or by a person's blank line.
    fn defer(&self, frame: Frame) -> Option<Effect> {
        let stops_waiting = match &frame {
            Frame::Line(line) if Words::of(line).next().is_none() => {
                return (self.out.profile.kind() == Kind::Human).then_some(Effect::PlayHouse);
            }
            Frame::Line(line) => {
                Words::of(line).lone().is_some_and(|it| text::is_one_of(it, &["leave", "quit"]))
            }
            other => matches!(other, Frame::Quit | Frame::Interrupt),
        };
        Some(Effect::Defer { frame, stops_waiting })
    }

    fn bad_line(&mut self, words: String) -> Handled {
        self.stop_watching();
        Err(Code::BadLine.because(words))
    }

    fn route(&mut self, words: Words<'_>, context: &mut Context<'_>) -> Handled {
        match InLane::read(&words).filter(|_| self.out.profile.voice == Voice::Bot) {
            Some(request) => {
                self.stop_watching();
                self.route_in_lane(request?, context)
            }
            None => self.route_without_lane(words, context),
        }
    }

    pub(super) fn route_without_lane(
        &mut self,
        words: Words<'_>,
        context: &mut Context<'_>,
    ) -> Handled {
        let (mut rest, has_gone_on) = (words.clone(), self.go_on());
        let Some(first) = rest.next() else {
            return if has_gone_on { Ok(None) } else { self.blank() };
        };
        let was_watching = self.stop_watching();
        if let Some(login) = self.as_secret(&words) {
            return Ok(Some(login));
        }
        let Some(spec) = Spec::find(first, self.out.profile.voice) else {
            return match self.state {
                State::Seated(room) => self.answer_seated(room.shown, words),
                State::Playing(solo) => self.answer(solo, words, context),
                _ => self.loose_words(first, words, context),
            };
        };
        match (&self.state, spec.when) {
            (State::Seated(RoomState { kind: RoomKind::Table(_), .. }), When::InLobby) => {
                Err(Refusal::busy_seated())
            }
            (State::Seated(_), When::InLobby) => Err(Refusal::busy_playing()),
            (State::Playing(_), when) if when != When::Always => Err(Refusal::busy_playing()),
            _ => match spec.parse(rest)? {
                Command::Leave if was_watching => self.back_in_lobby(Message::Left),
                command => self.obey(command, context),
            },
        }
    }

    fn blank(&mut self) -> Handled {
        if !self.is_text() {
            return Ok(None);
        }
        self.stop_watching();
        match self.state {
            State::Seated(RoomState { shown: Shown::Nothing, .. })
                if self.introduction.is_some() =>
            {
                self.out.say(&Message::TheirTurn(self.opponent()))
            }
            State::Seated(RoomState {
                shown: Shown::Nothing | Shown::Timeout | Shown::Waiting,
                ..
            }) => {
                return Self::make_move(Move::Ready);
            }
            State::Lobby => {
                self.mentioned = None;
                self.out.say(&Message::Lobby);
            }
            _ => self.prompt(),
        }
        Ok(None)
    }

    /// A request that starts with no command, while no game asks anything.
    pub(super) fn loose_words(
        &mut self,
        first: &str,
        words: Words<'_>,
        context: &mut Context<'_>,
    ) -> Handled {
        if self.is_text() {
            if matches!(self.state, State::Unlocking(_)) && !first.eq_ignore_ascii_case("guest") {
                return Err(identity::not_a_secret());
            }
            let lone = words.clone().lone().is_some();
            if GameId::parse(first).is_some() || lone && command::game_in_menu(first).is_some() {
                return self.obey(command::play(words)?, context);
            }
            if let Some(accepts) = Vocabulary::CASUAL.read(first)
                && let Some(reply) = self.answer_challenge(accepts, context)
            {
                return reply;
            }
            if let Some(reply) = self.as_name(first, words) {
                return reply;
            }
            if let Some(code) = TableCode::parse(first).filter(|_| lone) {
                return self.join(Ok(code));
            }
        }
        if text::is_yes_or_no(first) || text::number(first).is_some() {
            let mend =
                if self.is_text() { "Type menu to see the games." } else { "Send: play GAME" };
            return Err(Code::NoQuestion.because(format!("No question is open. {mend}")));
        }
        Err(command::unknown(first))
    }

    fn obey(&mut self, command: Command, context: &mut Context<'_>) -> Handled {
        let call = |call| Ok(Some(Effect::Call(call)));
        let message = match self.as_in_arena(command)? {
            Command::Bot(credentials) => return self.become_bot(credentials),
            Command::Name(credentials) => return self.take_name(credentials),
            Command::Secret(new, present) => return call(Call::ChangeSecret(new, present)),
            Command::Pass => return call(Call::Pass),
            Command::Decline(id) => return call(Call::Decline(id)),
            Command::Play(play, mode) => return self.play(play, mode, context),
            Command::Challenge(name, game) => return self.challenge(name, game, context),
            Command::Tv(name) => return Ok(Some(Effect::Tv(name))),
            Command::Seal => Message::Seal(self.person.sealed),
            Command::Host(terms) => return Ok(Some(Effect::Host(terms))),
            Command::Tables => return call(Call::Tables),
            Command::Join(code) => return self.join(code),
            Command::Start => return call(Call::Start),
            Command::Remove(name) => return call(Call::Remove(name)),
            Command::Stop => return call(Call::Stop),
            Command::Again => {
                let missing =
                    || Code::NotFound.because("You have played no game yet. Type: play 21");
                let (play, mode) = self.last_play.clone().ok_or_else(missing)?;
                return self.play(play, mode, context);
            }
            Command::Leave => return self.leave(context),
            Command::Quit => return Ok(Some(Effect::Close(ByeReason::Quit))),
            Command::Who => return call(Call::Who),
            Command::Top(table, query) => return call(Call::Top(table, self.board_meant(query))),
            Command::Rank(query) => return call(Call::Rank(self.board_meant(query))),
            Command::Stats(name) => {
                let guest = || Code::NotFound.because("A guest has no record. Type: stats NAME");
                return call(Call::Stats(name.or(self.name.clone()).ok_or_else(guest)?));
            }
            Command::Matches(name) => {
                let guest =
                    || Code::NotFound.because("A guest's matches are not kept. Type: matches NAME");
                return call(Call::Matches(name.or(self.name.clone()).ok_or_else(guest)?));
            }
            Command::Replay(id) => return call(Call::Replay(id)),
            Command::Version(_) if self.introduction.is_some() => {
                return Err(Refusal::busy_playing());
            }
            Command::Version(label) => {
                self.exams.abandon();
                self.label.clone_from(&label);
                return call(Call::Version(label));
            }
            Command::Report(game, asked) => {
                let which = || format!("Type report and a duel: {}.", command::duel_choices());
                let game =
                    game.or(self.last_duel).ok_or_else(|| Code::BadArgument.because(which()))?;
                return call(Call::Report(game, asked));
            }
            Command::Watch(table, query) => {
                return Ok(Some(Effect::Watch(table, self.board_meant(query))));
            }
            Command::Hint => self.hint()?,
            Command::Games => {
                self.mentioned = None;
                Message::Games
            }
            Command::Rules(game) => Message::Rules(game.or(self.game()).ok_or_else(|| {
                Code::BadArgument.because(format!("Type rules and a game: {}.", GameId::choices()))
            })?),
            Command::Help(topic) => Message::Help(topic),
            Command::HelpAll if self.is_text() => Message::AllCommands,
            Command::HelpAll => return Err(command::no_help_on("all")),
            Command::Ping => Message::Pong,
            Command::Load(values) => {
                let count = values.len();
                self.loaded = Loaded::new(values);
                Message::Loaded(count)
            }
            Command::Set(setting, on) => {
                *match setting {
                    Setting::Strict => &mut self.strict,
                    Setting::Coach => &mut self.coach,
                    Setting::Color => &mut self.out.color,
                } = on;
                if matches!(setting, Setting::Color) && self.is_text() {
                    return call(Call::Color(on));
                }
                Message::Set(setting, on)
            }
        };
        self.conclude(Ok(message));
        Ok(None)
    }

    fn play(&mut self, play: Play, mode: Mode, context: &mut Context<'_>) -> Handled {
        match (&self.state, play) {
            (State::Seated(room), play) => self.play_seated(*room, play, context),
            (_, Play::Solo(round)) => {
                let effect = self.start(round, mode, context)?;
                self.last_play = Some((Play::Solo(round.restart()), mode));
                Ok(effect)
            }
            (_, Play::Duel(start, opponent)) => self.ask_for_match(start, opponent, mode, context),
        }
    }

    fn leave(&mut self, context: &mut Context<'_>) -> Handled {
        match self.state {
            State::Playing(solo) => return self.walk_away(solo, false, context),
            State::Seated(..) => return Ok(Some(Effect::LeaveSeat(Move::Leave))),
            State::Unlocking(_) => self.stop_unlocking(),
            _ => return Ok(Some(Effect::Call(Call::StopHosting))),
        }
        self.back_in_lobby(Message::Left)
    }

    /// Says `message`, and tells a person what to type next.
    pub(super) fn back_in_lobby(&mut self, message: Message) -> Handled {
        self.out.say(&message);
        self.blank()
    }

    /// Says whether the client was watching.
    fn stop_watching(&mut self) -> bool {
        let was_watching = matches!(self.state, State::Watching);
        if was_watching {
            self.state = State::Lobby;
        }
        was_watching
    }
}
