//! One client's state, with no I/O.
//!
//! Every [`Input`] goes in through [`Conversation::handle`], which may return an [`Effect`] for the
//! connection to carry out. What is said to the client collects until the connection
//! [takes it](Conversation::take_output).

mod arena;
mod duels;
mod effect;
mod house;
mod identity;
mod lanes;
mod output;
mod page;
mod person;
mod practice;
mod queries;
mod requests;
mod room;
mod seated;
mod solo;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use rand::Rng;

use crate::engine::{GameId, Loaded, Mode};
use crate::limits::ROUNDS_TO_BE_EXCUSED;
use crate::play::TableCode;
use crate::play::arena::Entrant;
use crate::play::exam::Sittings;
use crate::play::leaderboard::Board;
use crate::play::pairing::Ending;
use crate::play::replay::Scene;
use crate::play::room::{Introduction, Listing, Move, Note, SharedLearner};
use crate::play::versions::Label;
use crate::player::{Kind, Name, PlayerRef};
use crate::protocol::codec::Frame;
use crate::protocol::command::Play;
use crate::protocol::page::HallState;
use crate::protocol::{ByeReason, Homecoming, Message, Outbox, Profile, Refusal, Voice};
pub use effect::{Call, Effect, MatchRequest, Reply, Wanted};
use lanes::Lanes;
pub use output::Unstored;
use person::Person;
pub use person::Rivalry;
use practice::Practice;
pub use queries::{DueNotes, OpenQuestion};
use room::{RoomState, Shown};
use solo::Solo;

/// Something that has happened to a client. Only `Frame`, `Notes` and `Closing` can have an effect.
#[derive(Debug)]
pub enum Input {
    /// It brings any message of the day, and any table that waits for players.
    Connected(Option<Arc<str>>, Option<Listing>),
    Frame(Frame),
    Reply(Reply),
    /// What a room tells this client, as a player or as its host.
    Notes(Vec<Note>),
    Admin(FromAdmin),
    /// The watched board has changed.
    Board(Arc<Board>),
    Tv(Box<Scene>),
    /// What the name that a terminal is about to be given chose before, if it has been asked.
    Color(Option<bool>),
    /// What to tell the person who is about to be welcomed back.
    Homecoming(Box<Homecoming>),
    /// A challenge from this name has ended without an answer.
    ChallengeEnded(Name, Ending),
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

#[derive(Debug)]
pub enum FromAdmin {
    Notice(Arc<str>),
    Renamed(Name),
}

/// What a conversation needs from outside for one input.
pub struct Context<'a> {
    pub now: Instant,
    pub rng: &'a mut dyn Rng,
    pub storage_is_up: bool,
    /// The client has not used up its share of the server's lanes.
    pub has_room_for_a_lane: bool,
    /// A guest has none.
    pub player: Option<PlayerRef>,
    pub has_locked_name: &'a dyn Fn() -> bool,
    /// Gives that player's rating in a duel, if there is one to show.
    pub rating: &'a dyn Fn(GameId) -> Option<i32>,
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
    /// A command that names no duel means this one.
    last_duel: Option<GameId>,
    /// The client's last `version` named this.
    label: Label,
    /// Which of the house bots `@all` means next.
    next_house_bot: u8,
    /// There is one for each duel in which the client has met `@sleuth`.
    learners: BTreeMap<GameId, Option<SharedLearner>>,
    /// This is the room of the client's seat, if the conversation has it to itself.
    practice: Option<Box<Practice>>,
    lanes: Lanes,
    exams: Sittings,
    /// This says who plays the match that is open.
    introduction: Option<Arc<Introduction>>,
    person: Person,
    /// The server is closing the connection, and the client has not asked for that.
    is_sent_away: bool,
    questions_asked: u64,
    /// The ranked rounds of each game that this login has finished, up to a few.
    finished: [u8; GameId::ALL.len()],
    mentioned: Option<TableCode>,
    /// A connection has this only on a port of the arena.
    entrant: Option<Arc<Entrant>>,
}

impl Conversation {
    pub fn new(profile: Profile) -> Self {
        Self { out: Outbox { profile, ..Outbox::default() }, ..Self::default() }
    }

    /// Takes one input. Any effect must be carried out before the next.
    pub fn handle(&mut self, input: Input, context: &mut Context<'_>) -> Option<Effect> {
        match self.react(input, context)? {
            Effect::Move(attempt) if self.practice.is_some() => {
                self.move_in_practice(attempt, context)
            }
            Effect::LeaveSeat(how) if self.practice.is_some() => self.leave_practice(how, context),
            effect => return Some(effect),
        }
        None
    }

    fn react(&mut self, input: Input, context: &mut Context<'_>) -> Option<Effect> {
        match input {
            Input::Frame(frame) => return self.receive(frame, context),
            Input::Notes(notes) => {
                return self.show_notes(notes).then_some(Effect::LeaveSeat(Move::HangUp));
            }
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
            Input::Admin(FromAdmin::Notice(words)) => self.notice(words),
            Input::Admin(FromAdmin::Renamed(name)) => {
                self.notice(format!("your name is now {name}.").into());
                self.name = Some(name);
            }
            Input::Board(board) => self.out.say(&Message::Watched(board, self.name.clone())),
            Input::Tv(scene) => self.out.say(&Message::Tv(scene)),
            Input::Color(chosen) => {
                self.out.color |= chosen == Some(true);
                self.person.was_offered_color |= chosen.is_some();
            }
            Input::Homecoming(news) => self.person.homecoming = Some(news),
            Input::ChallengeEnded(from, why) => {
                self.conclude(Ok(Message::ChallengeEnded(from, why)))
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
            Reply::Move(attempt, result) => self.moved(attempt, result),
            Reply::LeaveSeat(how, notes) => self.left_seat(notes, how == Move::Leave),
        }
    }

    /// Answers no to the open question of a solo round, or gives up the client's seat.
    fn close(&mut self, reason: Option<ByeReason>, context: &mut Context<'_>) -> Option<Effect> {
        use ByeReason::{Banned, Kicked, NameChanged, Quit, Shutdown, Storage};
        self.exams.abandon();
        self.is_sent_away = reason.is_some_and(|reason| reason != Quit);
        match self.state {
            State::Seated(_) if reason == Some(Shutdown) => {
                return Some(Effect::LeaveSeat(Move::Abort));
            }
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
