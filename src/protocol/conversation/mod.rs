//! One client's state, with no I/O.
//!
//! Every [`Input`] goes in through [`Conversation::handle`], which may return an [`Effect`] for the
//! connection to carry out. What is said to the client collects until the connection takes it
//! through [`Conversation::transmit`].

mod arena;
mod duels;
mod effect;
mod identity;
mod page;
mod person;
mod requests;
mod room;
mod seated;
mod solo;
mod transmit;

use std::sync::Arc;

use rand::Rng;

use crate::engine::{GameId, Loaded, Mode};
use crate::limits::ROUNDS_TO_BE_EXCUSED;
use crate::play::TableCode;
use crate::play::arena::Entrant;
use crate::play::leaderboard::Board;
use crate::play::replay::Scene;
use crate::play::room::{Introduction, Listing, Move, Notes, SharedLearner};
use crate::player::{Kind, Name};
use crate::protocol::codec::Frame;
use crate::protocol::command::Play;
use crate::protocol::page::HallState;
use crate::protocol::{ByeReason, Message, Outbox, Profile, Refusal, Voice};
pub use effect::{Call, Effect, MatchRequest, Reply, Rollback, Wanted};
use person::Person;
pub use person::Rivalry;
use room::{RoomKind, RoomState, Shown};
use solo::Solo;
use transmit::{Transmit, Unstored};

/// Something that has happened to a client. Only `Frame`, `Notes` and `Closing` can have an effect.
#[derive(Debug)]
pub enum Input {
    /// With the message of the day, and a table that waits for players.
    Connected(Option<Arc<str>>, Option<Listing>),
    Frame(Frame),
    Reply(Reply),
    /// What a room tells this client, as a player or as its host.
    Notes(Notes),
    /// Words from the admin.
    Notice(Arc<str>),
    Renamed(Name),
    /// The watched board has changed.
    Board(Arc<Board>),
    Tv(Box<Scene>),
    /// What the name that a terminal is about to be given chose before, if it has been asked.
    Color(Option<bool>),
    /// A table waits for players.
    TableWaits(Listing),
    /// A request has gone too long without its line end.
    NoLineEnd,
    /// A bot's requests keep arriving in two pieces, with a wait between them.
    SplitRequests,
    /// What only the hall knows of a person. The play page is due it after every other input.
    Hall(HallState),
    /// The connection is about to close. There is no reason if the client hung up.
    Closing(Option<ByeReason>),
    /// The last input: say why the connection closes.
    Goodbye(ByeReason),
}

/// What a conversation needs from outside for one input.
pub struct Context<'a> {
    pub rng: &'a mut dyn Rng,
    pub storage_is_up: bool,
}

/// All that a connection may know of its conversation.
#[derive(Clone, Copy, Debug)]
pub struct Summary {
    pub profile: Profile,
    /// A room owes the reply to the last request, so a further frame would be deferred.
    pub awaits_reply: bool,
    /// That reply needs an opponent, who may never come.
    pub awaits_opponent: bool,
    /// The client is a person with nothing on the screen that news of a table would spoil.
    pub is_in_lobby: bool,
    pub is_watching: bool,
    pub has_color: bool,
    /// A question is open, in any game or room.
    pub is_asked: bool,
    /// The number of the open question, unless a table's clock limits the time to answer it.
    pub question: Option<u64>,
    /// The client has yet to finish a round of the game in play, ranked or not.
    pub is_new_to_game: bool,
    /// The waiting table that the lobby has told of.
    pub mentioned: Option<TableCode>,
    pub unsent_bytes: usize,
    pub has_unstored_rounds: bool,
}

/// The result of a request. What it says to the client is in the outbox already, unless it is refused.
type Handled = Result<Option<Effect>, Refusal>;

#[derive(Clone, Debug, Default)]
enum State {
    /// The greeting's question is open. Commands work as in the lobby.
    #[default]
    Naming,
    Unlocking(Name),
    Lobby,
    Playing(Solo),
    Seated(RoomState),
    Watching,
}

#[derive(Debug, Default)]
pub struct Conversation {
    out: Outbox,
    unstored: Unstored,
    state: State,
    name: Option<Name>,
    /// The next notes from the client's room are the reply to its last request.
    awaits_reply: bool,
    page_awaits_done: bool,
    /// The last login or `join` was refused, so the rounds of a bot that played on would not count.
    was_refused: bool,
    strict: bool,
    coach: bool,
    loaded: Loaded,
    /// What `again` repeats.
    last_play: Option<(Play, Mode)>,
    /// Which of the house bots `@all` means next.
    next_house_bot: u8,
    /// One for each duel in which the client has met `@sleuth`.
    learners: Vec<(GameId, SharedLearner)>,
    /// Of the match in play.
    introduction: Option<Arc<Introduction>>,
    person: Option<Box<Person>>,
    /// The server is closing the connection, and the client has not asked for that.
    is_sent_away: bool,
    questions_asked: u64,
    /// The ranked rounds of each game that this login has finished, up to a few.
    finished: [u8; GameId::ALL.len()],
    mentioned: Option<TableCode>,
    /// Set on a port of the arena.
    entrant: Option<Arc<Entrant>>,
}

impl Conversation {
    pub fn new(profile: Profile) -> Self {
        Self { out: Outbox { profile, ..Outbox::default() }, ..Self::default() }
    }

    /// Takes one input. Any effect must be carried out before the next.
    pub fn handle(&mut self, input: Input, context: &mut Context<'_>) -> Option<Effect> {
        match input {
            Input::Frame(frame) => return self.receive(frame, context),
            Input::Notes(notes) => return self.deliver(notes),
            Input::Closing(reason) => return self.close(reason, context),
            Input::Reply(reply) => self.resume(reply),
            Input::Connected(motd, waiting) => {
                self.out.say(&Message::Greeting);
                let news = [motd.map(Message::Motd), waiting.map(Message::TableWaits)];
                for message in news.iter().flatten() {
                    self.out.say(message);
                }
                self.prompt();
            }
            Input::Notice(words) => self.notice(words),
            Input::Renamed(name) => {
                self.notice(format!("your name is now {name}.").into());
                self.name = Some(name);
            }
            Input::Board(board) => self.out.say(&Message::Watched(board, self.name.clone())),
            Input::Tv(scene) => self.out.say(&Message::Tv(scene)),
            Input::Color(chosen) => {
                self.out.color |= chosen == Some(true);
                self.person().was_offered_color |= chosen.is_some();
            }
            Input::TableWaits(table) => {
                self.mentioned = Some(table.code);
                self.out.say(&Message::TableWaits(table));
            }
            Input::NoLineEnd => self.out.say(&Message::NoLineEnd),
            Input::SplitRequests => self.out.say(&Message::SplitRequests),
            Input::Hall(hall) => match self.out.profile.voice {
                Voice::Page => self.update_page(hall),
                Voice::Text => self.show_challenges(hall.challenges),
                Voice::Bot => {}
            },
            Input::Goodbye(reason) => self.out.say(&Message::Bye(reason)),
        }
        None
    }

    pub fn transmit(&mut self) -> Transmit<'_> {
        Transmit(self)
    }

    // Inlined, so that a caller pays only for the fields that it reads.
    #[inline(always)]
    pub fn summary(&self) -> Summary {
        let (is_asked, is_at_table, is_waiting) = match &self.state {
            State::Seated(RoomState { kind, shown, .. }) => (
                matches!(shown, Shown::Question(_) | Shown::Turn(_)),
                matches!(kind, RoomKind::Table(_)),
                matches!(shown, Shown::Waiting),
            ),
            state => (matches!(state, State::Playing(_)), false, false),
        };
        Summary {
            profile: self.out.profile,
            awaits_reply: self.awaits_reply,
            awaits_opponent: self.awaits_reply && is_waiting,
            is_in_lobby: self.is_text() && matches!(self.state, State::Lobby),
            is_watching: matches!(self.state, State::Watching),
            has_color: self.out.color,
            is_asked,
            question: (is_asked && !is_at_table).then_some(self.questions_asked),
            is_new_to_game: self.game().is_some_and(|game| !self.out.progress.has_finished(game)),
            mentioned: self.mentioned,
            unsent_bytes: self.out.bytes.len(),
            has_unstored_rounds: !self.unstored.rounds.is_empty(),
        }
    }

    fn resume(&mut self, reply: Reply) {
        match reply {
            Reply::Call(answer) => self.conclude(answer),
            Reply::Login(attempt, result) => self.logged_in(attempt, result),
            Reply::SwitchKind(result) => self.switched_kind(result),
            Reply::Watch(Ok(board)) => {
                self.state = State::Watching;
                self.out.say(&Message::Watching);
                self.out.say(&Message::Watched(board, self.name.clone()));
            }
            Reply::Tv(Ok(())) => self.state = State::Watching,
            Reply::Host(Ok(table), url) => {
                // A host may stay a guest, so the question of a name is dropped.
                self.state = State::Lobby;
                self.out.say(&Message::Hosted(table, url));
            }
            Reply::Join(Ok(table)) => self.joined(table),
            Reply::Match(again, Ok(rivalry)) => self.entered_match(again, rivalry),
            Reply::Match(_, Err(refusal)) | Reply::Tv(Err(refusal)) => self.conclude(Err(refusal)),
            Reply::Watch(Err(error)) | Reply::Host(Err(error), _) | Reply::Join(Err(error)) => {
                self.conclude(Err(error.into()))
            }
            Reply::Move(rollback, error) => self.move_refused(rollback, error.into()),
            Reply::LeaveSeat(how, notes) => self.left_seat(notes, how == Move::Leave),
        }
    }

    /// Answers no to the open question of a solo round, or gives up the client's seat.
    fn close(&mut self, reason: Option<ByeReason>, context: &mut Context<'_>) -> Option<Effect> {
        use ByeReason::{Banned, Kicked, NameChanged, Quit, Shutdown, Storage};
        self.is_sent_away = reason.is_some_and(|reason| reason != Quit);
        match self.state {
            State::Seated(_) if reason != Some(Storage) => {
                return Some(Effect::LeaveSeat(Move::HangUp));
            }
            State::Playing(solo) if !matches!(reason, Some(Shutdown | Storage)) => {
                // A client that was not sent away may have gone in order to dodge the question.
                let is_excused = matches!(reason, Some(Kicked | Banned | NameChanged))
                    || self.may_be_excused(solo.game());
                if let Err(refusal) = self.walk_away(solo, is_excused, context) {
                    self.out.say(&Message::Refused(refusal));
                }
            }
            _ => {}
        }
        None
    }

    /// Passes the admin's words on to a person.
    fn notice(&mut self, words: Arc<str>) {
        if self.out.profile.kind() == Kind::Human {
            self.conclude(Ok(Message::Notice(words)));
        }
    }

    /// Ends a request with this answer, and asks any open question again.
    fn conclude(&mut self, answer: Result<Message, Refusal>) {
        let answer = answer.inspect_err(|refusal| self.note_refusal(refusal));
        self.out.say(&answer.unwrap_or_else(Message::Refused));
        self.prompt();
    }

    /// Whether a hang-up or a time-out in this game can no longer be a way to dodge questions.
    fn may_be_excused(&self, game: GameId) -> bool {
        self.finished[game as usize] >= ROUNDS_TO_BE_EXCUSED
    }

    fn count_finished(&mut self, game: GameId, mode: Mode) {
        self.finished[game as usize] =
            self.finished[game as usize].saturating_add((mode == Mode::Ranked).into());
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
            State::Seated(RoomState { shown: Shown::Question(question), .. }) => {
                Message::Ask(*question)
            }
            State::Seated(RoomState { shown: Shown::Turn(view), .. }) => {
                Message::AskAgain(*view, self.opponent())
            }
            State::Seated(..) | State::Lobby | State::Watching => return,
        };
        self.out.say(&question);
    }

    fn game(&self) -> Option<GameId> {
        match self.state {
            State::Playing(solo) => Some(solo.game()),
            State::Seated(room) => Some(room.game),
            _ => None,
        }
    }

    fn is_text(&self) -> bool {
        self.out.profile.voice == Voice::Text
    }
}
