//! Everything that the server can say, apart from how a voice words it.

use std::sync::Arc;

use super::codec::Foreign;
use super::command::Topic;
use super::homecoming::Homecoming;
use super::page::PageState;
use super::refusal::Refusal;
use super::setting::Setting;
use crate::engine::solver::Odds;
use crate::engine::{Answer, Event, GameId, Hex, HouseBot, Mode, Outcome, Question, Round, View};
use crate::play::leaderboard::{Board, Career, Place, Prospect, Query};
use crate::play::pairing::Ending;
use crate::play::replay::{Replay, Scene};
use crate::play::room::{Listing, MatchNote, News};
use crate::play::versions::{Label, Report};
use crate::player::activity::Activity;
use crate::player::{Kind, LoginOutcome, Name, Secret};

/// Large contents are boxed, since every message is moved at the size of the largest.
#[derive(Clone, Debug)]
pub enum Message {
    Greeting,
    /// The message of the day.
    Motd(Arc<str>),
    Notice(Arc<str>),
    AskName,
    AskSecret(Name),
    /// What to type in the lobby.
    Lobby,
    Guest,
    Named(Name, LoginOutcome),
    Homecoming(Box<Homecoming>),
    BotReady(Option<Name>),
    SecretChanged,
    /// A login has locked its name, which one who sent a name of two words does not expect.
    NowLocked(Name),
    NoLineEnd,
    SplitRequests,

    Games,
    Rules(GameId),
    Help(Option<Topic>),
    AllCommands,
    Who {
        names: Vec<(Name, Kind)>,
        connections: usize,
    },
    Set(Setting, bool),
    Pong,
    Loaded(usize),
    Left,

    Intro(GameId),
    Invite,
    Declined,
    Invalid,
    BetTooMuch,
    Event(Event),
    Ask(Question),
    /// A game without skill has words in place of odds.
    Hint(Result<Box<Odds>, String>),
    /// The answer that was not the best.
    Coach(Box<Odds>, Answer),
    Result(Round, Outcome, Mode),
    PlayAgain,
    Series(Series),
    AfterRound(AfterRound),

    Top(Box<Board>, Place),
    /// The board around the asker, who is on it.
    Rank(Box<Board>, Place),
    /// The asker is not on the board that they asked about.
    Unranked(Query, Box<Place>),
    /// With the activity of the name's bot and the Unix time, if a person asks about their own.
    Stats(Name, Box<[Career; Kind::ALL.len()]>, Option<Box<(Activity, u64)>>),
    Watching,
    /// A board sent to a watcher, who may have a row of their own in it.
    Watched(Arc<Board>, Option<Name>),

    /// With the address of the web pages, if there are any.
    Hosted(Listing, Option<String>),
    Tables(Vec<Listing>),
    TableWaits(Listing),
    Joined(Listing),
    /// A person at a table pressed Enter with no question open.
    Seated {
        was_away: bool,
    },
    Started,
    Stopped,
    /// The host is told that this name has lost its seat.
    Removed(Name),
    Timeout,
    /// The name is the reader's own.
    News(Arc<News>, Option<Name>),

    /// The name is the opponent's.
    Match(MatchNote, Name),
    /// The open question of a match, after something else has been said.
    AskAgain(View, Name),
    /// A climax stays on the screen until the person goes on.
    PressEnter,
    /// With whether the person is free to answer it.
    Challenged(Name, GameId, bool),
    ChallengeDeclined,
    /// A person's wins and losses against this opponent, in their kept matches of a duel.
    RunningScore(Name, GameId, [u32; 2]),
    /// The last match's seal, and its seed if it is over.
    Seal(Option<(Hex, Option<Hex>)>),
    ColorOffer,
    Tv(Box<Scene>),
    ChallengeEnded(Name, Ending),
    /// A person pressed Enter in a match, on the turn of this opponent.
    TheirTurn(Name),
    /// After a win against the house, this has the next stronger bot.
    AfterMatch(GameId, Again, Option<HouseBot>),
    /// The number is the present time.
    Matches(Name, Vec<Replay>, u64),
    Replay(Box<Replay>),
    Version(Label),
    /// Every match of the exam in this duel has begun.
    ExamHasBegun(GameId),
    /// The number is the present time.
    Report(Box<Report>, u64, Whose),

    /// Only the play page is sent this.
    PageState(Box<PageState>),
    /// Lets the bots of a page in under its name.
    Pass(Secret),
    /// The play page's request has been dealt with.
    Done,

    Refused(Refusal),
    Bye(ByeReason),
}

/// What a solo round has done for a person.
#[derive(Clone, Debug)]
pub enum AfterRound {
    Practice,
    Guest,
    Ranked(Box<Prospect>),
}

/// Which of the reader's two records a report is on.
#[derive(Clone, Debug)]
pub enum Whose {
    /// If a person's bot has a report too, this has its newest version.
    Own(Option<Label>),
    TheirBot,
}

/// What `again` would bring after a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Again {
    Rematch,
    /// The opponent has to agree to it.
    Challenge,
    /// Perhaps against somebody else.
    AnotherMatch,
}

/// The rounds of a repeating game that a person has played in a row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Series {
    pub won: u64,
    pub lost: u64,
}

/// Why the server closes a connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ByeReason {
    Quit,
    Idle,
    Shutdown,
    Full,
    AddressFull,
    Kicked,
    Banned,
    /// The name got a new secret, or was given to another, while this connection held it.
    NameChanged,
    /// The login whose pass let this connection in has ended.
    LoginEnded,
    /// The name had no room for another person, and one has given its secret.
    CrowdedOut,
    /// Another connection gave the name's secret, and joined the same table.
    SeatTaken,
    Foreign(Foreign),
    NoProxyHeader,
    Storage,
}

impl ByeReason {
    pub fn word(self) -> &'static str {
        match self {
            Self::Quit => "quit",
            Self::Idle => "idle",
            Self::Shutdown => "shutdown",
            Self::Full | Self::AddressFull => "full",
            Self::Foreign(_) | Self::NoProxyHeader => "protocol",
            Self::Storage => "storage",
            Self::Kicked
            | Self::Banned
            | Self::NameChanged
            | Self::LoginEnded
            | Self::CrowdedOut
            | Self::SeatTaken => "kicked",
        }
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::Quit => "Thanks for playing.",
            Self::Idle => "Nothing came for too long. Connect again to go on.",
            Self::Shutdown => "The server is stopping. Results so far are safe.",
            Self::Full => "The server has no room. Try again in a minute.",
            Self::AddressFull => "Too many connections from your address. Close one first.",
            Self::Kicked => "The admin has closed your connection.",
            Self::Banned => "The admin has banned you from this server.",
            Self::NameChanged => "Your name has a new secret or owner. Log in again.",
            Self::LoginEnded => "The page that let this connection in has logged out.",
            Self::CrowdedOut => {
                "Your name has too many logins, and this was the oldest. If they are not yours, change your secret."
            }
            Self::SeatTaken => {
                "Your seat has been taken over by another connection with your secret."
            }
            Self::Foreign(Foreign::Http) => "This port is for telnet and bots, not for browsers.",
            Self::Foreign(Foreign::Tls) => "This port is plain text. Connect without TLS.",
            Self::Foreign(Foreign::Ssh) => "This port is not SSH. Connect with telnet or nc.",
            Self::Foreign(Foreign::Proxy) => {
                "A PROXY header needs --proxy-protocol and --trusted-proxy."
            }
            Self::Foreign(Foreign::Utf16) => "That is UTF-16. Send UTF-8.",
            Self::Foreign(Foreign::Objects) => {
                "That is a serialised object. Send lines of plain text."
            }
            Self::NoProxyHeader => "This port expects a PROXY header from your address.",
            Self::Storage => "Your last result may not have counted. Try again later.",
        }
    }
}
