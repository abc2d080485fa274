//! One client's state: a request goes in, and messages and effects come out.
//!
//! It does no I/O. What needs the rest of the hall comes out as an [`Effect`]; the connection
//! carries that out and brings the [`Response`] back, before it passes on another request.

mod duels;
mod effect;
mod identity;
mod seat;
mod seated;
mod solo;
mod unstored;
mod whereabouts;

use std::sync::Arc;

use rand::Rng;

use crate::engine::{GameId, Loaded, Mode};
use crate::limits::{REQUEST_BYTES, ROUNDS_TO_BE_EXCUSED};
use crate::play::TableCode;
use crate::play::leaderboard::Board;
use crate::play::room::{Listing, MatchNote, Move};
use crate::player::{Kind, Name};
use crate::protocol::command::{self, Command, Play, Spec, When};
use crate::protocol::{Code, Message, Outbox, Profile, Refusal, Setting, Voice};
use crate::text::{self, Words};
use effect::Pending;
pub use effect::{Effect, MatchRequest, Response, Wanted};
use seat::{Place, Seat, Shown};
use solo::Solo;
use unstored::Unstored;

/// What a conversation needs from outside for one request.
pub struct Context<'a> {
    pub rng: &'a mut dyn Rng,
    pub storage_is_up: bool,
}

type Reply = Result<Option<Effect>, Refusal>;

#[derive(Clone, Debug, Default)]
enum State {
    /// The greeting's question is open. Commands work as in the lobby.
    #[default]
    Naming,
    Unlocking(Name),
    Lobby,
    Playing(Solo),
    Seated(Seat),
    Watching,
}

#[derive(Debug, Default)]
pub struct Conversation {
    pub out: Outbox,
    pub unstored: Unstored,
    state: State,
    name: Option<Name>,
    pending: Pending,
    /// The last login or `join` was refused, so a bot that played on would be going unrecorded.
    was_refused: bool,
    strict: bool,
    coach: bool,
    loaded: Loaded,
    /// What `again` repeats.
    last_play: Option<(Play, Mode)>,
    /// In the present match.
    opponent: Option<Name>,
    /// The duel whose rules a person was last shown.
    explained: Option<GameId>,
    questions_asked: u64,
    /// The ranked rounds of each game that this login has finished, up to a few.
    finished: [u8; GameId::ALL.len()],
    /// The waiting table that the lobby has told of.
    mentioned: Option<TableCode>,
}

impl Conversation {
    pub fn new(profile: Profile) -> Self {
        Self { out: Outbox { profile, ..Outbox::default() }, ..Self::default() }
    }

    pub fn greet(&mut self, motd: Option<Arc<str>>, waiting: Option<Listing>) {
        self.out.say(&Message::Greeting);
        if let Some(text) = motd {
            self.out.say(&Message::Motd(text));
        }
        if let Some(table) = waiting {
            self.out.say(&Message::TableWaits(table));
        }
        self.prompt();
    }

    /// Passes the admin's words on to a person.
    pub fn notice(&mut self, words: Arc<str>) {
        if self.out.profile.kind() == Kind::Human {
            self.conclude(Ok(Message::Notice(words)));
        }
    }

    pub fn renamed(&mut self, name: Name) {
        self.notice(format!("your name is now {name}.").into());
        self.name = Some(name);
    }

    pub fn show_board(&mut self, board: Arc<Board>) {
        self.out.say(&Message::Watched(board, self.name.clone()));
    }

    pub fn is_watching(&self) -> bool {
        matches!(self.state, State::Watching)
    }

    /// Tells one open question from the next, so that pings cannot keep one open for ever.
    pub fn open_question(&self) -> Option<u64> {
        let is_open = matches!(
            self.state,
            State::Playing(_)
                | State::Seated(Seat { place: Place::Match { .. }, shown: Shown::Turn(_), .. })
        );
        is_open.then_some(self.questions_asked)
    }

    /// Whether it has yet to finish a round of the game in play, of any sort.
    pub fn is_new_to_its_game(&self) -> bool {
        self.game().is_some_and(|game| !self.out.progress.has_finished(game))
    }

    /// At a table too.
    pub fn is_asked(&self) -> bool {
        matches!(
            self.state,
            State::Playing(_)
                | State::Seated(Seat { shown: Shown::Question(_) | Shown::Turn(_), .. })
        )
    }

    /// Handles one request.
    pub fn hear(&mut self, line: &str, context: &mut Context<'_>) -> Option<Effect> {
        self.route(Words::of(line), context).unwrap_or_else(|refusal| {
            self.conclude(Err(refusal));
            None
        })
    }

    pub fn hear_too_long(&mut self) {
        self.hear_bad_line(format!("That line is over {REQUEST_BYTES} bytes. Send a shorter one."));
    }

    pub fn hear_no_line_end(&mut self) {
        self.out.say(&Message::NoLineEnd);
    }

    pub fn hear_not_utf8(&mut self) {
        self.hear_bad_line("That line is not UTF-8. Set your terminal to UTF-8.".to_owned());
    }

    /// Takes the hall's response to the last effect.
    pub fn resume(&mut self, response: Result<Response, Refusal>) {
        match (std::mem::take(&mut self.pending), response) {
            (Pending::Login(attempt), Ok(Response::LoggedIn(name, outcome))) => {
                self.logged_in(attempt, Ok((name, outcome)))
            }
            (Pending::Login(attempt), Err(refusal)) => self.logged_in(attempt, Err(refusal)),
            (pending, Ok(Response::LeftSeat(notes))) => {
                self.left_seat(notes, !matches!(pending, Pending::SilentLeave))
            }
            (Pending::Match(game), Ok(_)) => self.entered_match(game),
            (Pending::BadAnswer(refusal), Err(_)) => self.conclude(Err(refusal)),
            (Pending::BadAnswer(_), Ok(_)) => self.moved(Move::Resume, Ok(())),
            (Pending::Move(action), response) => self.moved(action, response.map(drop)),
            (_, Ok(Response::Joined(table))) => {
                (self.was_refused, self.loaded) = (false, Loaded::default());
                let game = table.terms.game;
                self.last_play = Some((game.into(), Mode::Ranked));
                self.state = State::Seated(Seat {
                    game,
                    place: Place::Table(table.code),
                    shown: Shown::Nothing,
                });
                self.conclude(Ok(Message::Joined(table)));
            }
            (_, Ok(Response::Watching(board))) => {
                self.state = State::Watching;
                self.conclude(Ok(Message::Watching));
                self.show_board(board);
            }
            (_, Ok(Response::Hosted(table, url))) => {
                // A host may stay a guest, and needs the screen for the table.
                self.state = State::Lobby;
                self.conclude(Ok(Message::Hosted(table, url)));
            }
            (_, Ok(Response::Say(message))) => self.conclude(Ok(message)),
            (_, Err(refusal)) => self.conclude(Err(refusal)),
            (_, Ok(Response::LoggedIn(..) | Response::Moved)) => {
                unreachable!("nothing asked for it")
            }
        }
    }

    /// Ends a request with this answer, and asks any open question again.
    fn conclude(&mut self, answer: Result<Message, Refusal>) {
        self.out.say(&answer.unwrap_or_else(Message::Refused));
        self.prompt();
    }

    /// The client is going, so an open question is answered no. Unless it was `sent_away`, that may
    /// have been to dodge the question.
    pub fn depart(&mut self, sent_away: bool, context: &mut Context<'_>) {
        if let State::Playing(solo) = self.state
            && let is_excused = (sent_away || self.may_be_excused(solo.game()))
            && let Err(refusal) = self.walk_away(solo, is_excused, context)
        {
            self.out.say(&Message::Refused(refusal));
        }
    }

    fn hear_bad_line(&mut self, words: String) {
        self.stop_watching();
        self.conclude(Err(Code::BadLine.because(words)));
    }

    fn route(&mut self, words: Words<'_>, context: &mut Context<'_>) -> Reply {
        let mut rest = words.clone();
        let Some(first) = rest.next() else {
            return self.blank();
        };
        let was_watching = self.is_watching();
        self.stop_watching();
        if let Some(login) = self.as_secret(&words) {
            return Ok(Some(login));
        }
        let spec = Spec::find(first, self.out.profile.voice);
        match (spec, &self.state) {
            (Some(spec), State::Playing(_)) if spec.when != When::Always => {
                Err(Refusal::busy_playing())
            }
            (Some(spec), State::Seated(Seat { place: Place::Match { .. }, .. }))
                if spec.when == When::InLobby =>
            {
                Err(Refusal::busy_playing())
            }
            (Some(spec), State::Seated(..)) if spec.when == When::InLobby => {
                Err(Refusal::busy_seated())
            }
            (Some(spec), _) => match spec.parse(rest)? {
                Command::Leave if was_watching => self.back_in_lobby(Message::Left),
                command => self.obey(command, context),
            },
            (None, State::Seated(seat)) => self.answer_seated(seat.shown, words),
            (None, State::Playing(solo)) => self.answer(*solo, words, context),
            (None, _) => self.loose_words(first, words, context),
        }
    }

    fn blank(&mut self) -> Reply {
        if !self.is_text() {
            return Ok(None);
        }
        self.stop_watching();
        match self.state {
            State::Seated(Seat { shown: Shown::Nothing, .. }) if self.opponent.is_some() => {
                self.out.say(&Message::TheirTurn(self.opponent()))
            }
            State::Seated(Seat {
                shown: Shown::Nothing | Shown::Timeout | Shown::Waiting, ..
            }) => {
                return self.make_move(Move::Ready);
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
    fn loose_words(&mut self, first: &str, words: Words<'_>, context: &mut Context<'_>) -> Reply {
        if self.is_text() {
            if matches!(self.state, State::Unlocking(_)) && !first.eq_ignore_ascii_case("guest") {
                return Err(identity::not_a_secret());
            }
            let lone = words.clone().lone().is_some();
            if GameId::parse(first).is_some() || lone && command::game_in_menu(first).is_some() {
                return self.obey(command::play(words)?, context);
            }
            if let Some(reply) = self.as_name(first, lone) {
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

    fn obey(&mut self, command: Command, context: &mut Context<'_>) -> Reply {
        let message = match command {
            Command::Bot(credentials) => return self.become_bot(credentials),
            Command::Name(credentials) => return self.take_name(credentials),
            Command::Secret(secret) => return Ok(Some(Effect::ChangeSecret(secret))),
            Command::Play(play, mode) => return self.play(play, mode, context),
            Command::Host(terms) => return Ok(Some(Effect::Host(terms))),
            Command::Tables => return Ok(Some(Effect::Tables)),
            Command::Join(code) => return self.join(code),
            Command::Start => return Ok(Some(Effect::Start)),
            Command::Stop => return Ok(Some(Effect::Stop)),
            Command::Again => {
                let missing =
                    || Code::NotFound.because("You have played no game yet. Type: play 21");
                let (play, mode) = self.last_play.clone().ok_or_else(missing)?;
                return self.play(play, mode, context);
            }
            Command::Leave => return self.leave(context),
            Command::Quit => return Ok(Some(Effect::Quit)),
            Command::Who => return Ok(Some(Effect::Who)),
            Command::Top(table, query) => return Ok(Some(Effect::Top(table, query))),
            Command::Rank(query) => return Ok(Some(Effect::Rank(query))),
            Command::Stats(name) => {
                let guest = || Code::NotFound.because("A guest has no record. Type: stats NAME");
                return Ok(Some(Effect::Stats(name.or(self.name.clone()).ok_or_else(guest)?)));
            }
            Command::Matches(name) => {
                let guest =
                    || Code::NotFound.because("A guest's matches are not kept. Type: matches NAME");
                return Ok(Some(Effect::Matches(name.or(self.name.clone()).ok_or_else(guest)?)));
            }
            Command::Replay(id) => return Ok(Some(Effect::Replay(id))),
            Command::Watch(table, query) => return Ok(Some(Effect::Watch(table, query))),
            Command::Hint => self.hint()?,
            Command::Games => {
                self.mentioned = None;
                Message::Games
            }
            Command::Rules(game) => Message::Rules(game.or(self.game()).ok_or_else(|| {
                Code::BadArgument.because(format!("Type rules and a game: {}.", GameId::choices()))
            })?),
            Command::Help(topic) => Message::Help(topic),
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
                Message::Set(setting, on)
            }
        };
        self.conclude(Ok(message));
        Ok(None)
    }

    fn play(&mut self, play: Play, mode: Mode, context: &mut Context<'_>) -> Reply {
        let (reply, again) = match (&self.state, play) {
            (State::Seated(seat), play) => return self.play_seated(*seat, play, context),
            (_, Play::Solo(round)) => {
                (self.start(round, mode, context), Play::Solo(round.restart()))
            }
            (_, Play::Duel(start, opponent)) => (
                self.ask_for_match(start, opponent.clone(), mode, context),
                Play::Duel(start, opponent),
            ),
        };
        self.last_play = Some((again, mode));
        reply
    }

    /// Whether a hang-up or a time-out in this game can no longer be a way to dodge questions.
    fn may_be_excused(&self, game: GameId) -> bool {
        self.finished[game as usize] >= ROUNDS_TO_BE_EXCUSED
    }

    fn count_finished(&mut self, game: GameId, mode: Mode) {
        self.finished[game as usize] =
            self.finished[game as usize].saturating_add((mode == Mode::Ranked).into());
    }

    fn leave(&mut self, context: &mut Context<'_>) -> Reply {
        match self.state {
            State::Playing(solo) => return self.walk_away(solo, false, context),
            State::Seated(..) => return self.make_move(Move::Leave),
            State::Unlocking(_) => self.stop_unlocking(),
            _ => return Ok(Some(Effect::StopHosting)),
        }
        self.back_in_lobby(Message::Left)
    }

    /// Says `message`, and tells a person what to type next.
    fn back_in_lobby(&mut self, message: Message) -> Reply {
        self.out.say(&message);
        self.blank()
    }

    /// Repeats the open question for a person. A bot is expected to remember it.
    fn prompt(&mut self) {
        if !self.is_text() {
            return;
        }
        let question = match &self.state {
            State::Naming => Message::AskName,
            State::Unlocking(name) => Message::AskSecret(name.clone()),
            State::Playing(solo) => solo.question(),
            State::Seated(Seat { shown: Shown::Question(question), .. }) => Message::Ask(*question),
            State::Seated(Seat { shown: Shown::Turn(view), .. }) => {
                Message::Match(MatchNote::Turn(*view), self.opponent())
            }
            State::Seated(..) | State::Lobby | State::Watching => return,
        };
        self.out.say(&question);
    }

    fn stop_watching(&mut self) {
        if self.is_watching() {
            self.state = State::Lobby;
        }
    }

    fn game(&self) -> Option<GameId> {
        match self.state {
            State::Playing(solo) => Some(solo.game()),
            State::Seated(seat) => Some(seat.game),
            _ => None,
        }
    }

    fn is_text(&self) -> bool {
        self.out.profile.voice == Voice::Text
    }
}
