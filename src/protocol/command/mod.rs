//! Lines to commands. One table drives both the parser and `help`.

mod arguments;
mod list;

use super::profile::Voice;
use super::refusal::{Code, Refusal};
use super::setting::Setting;
use crate::engine::{GameId, HouseBot, Mode, Position, Round, Start};
use crate::play::TableCode;
use crate::play::leaderboard::Query;
use crate::play::replay::MatchId;
use crate::play::room::Terms;
use crate::play::versions::{Asked, Label};
use crate::player::{Name, Secret};
use crate::text::{Words, quoted};
pub use arguments::{game_in_menu, no_help_on};
pub use list::{COMMANDS, PEOPLES_COMMANDS};

#[derive(Clone, Debug)]
pub struct Credentials {
    pub name: Name,
    pub secret: Option<Secret>,
    /// In place of the secret, a word that the server gave to a page that holds the name.
    pub pass: Option<Secret>,
}

impl Credentials {
    pub fn new(name: Name, secret: Option<Secret>) -> Self {
        Self { name, secret, pass: None }
    }
}

#[derive(Clone, Debug)]
pub enum Play {
    /// The round already has any first answers that the request gave.
    Solo(Round),
    /// With no opponent, the hall chooses.
    Duel(Position, Option<Opponent>),
}

#[derive(Clone, Debug)]
pub enum Opponent {
    House(House),
    Named(Name),
}

/// A request names one of these with an `@`.
#[derive(Clone, Copy, Debug)]
pub enum House {
    Bot(HouseBot),
    /// The fixed house bots play in turn.
    All,
    /// This asks for the next match of the connection's exam.
    Exam,
}

impl Play {
    pub fn game(&self) -> GameId {
        match self {
            Self::Solo(round) => round.game(),
            Self::Duel(start, _) => start.game(),
        }
    }
}

impl From<GameId> for Play {
    fn from(game: GameId) -> Self {
        match game.start() {
            Start::Solo(round) => Self::Solo(round),
            Start::Duel(start) => Self::Duel(start, None),
        }
    }
}

#[derive(Clone, Debug)]
pub enum Command {
    /// `Bot`, `Name` and `Join` carry a refusal of their arguments, since they have effects even then.
    Bot(Option<Result<Credentials, Refusal>>),
    Name(Result<Credentials, Refusal>),
    /// The new secret, and from the play page the present one.
    Secret(Secret, Option<Secret>),
    /// A challenge, by its id.
    Decline(u64),
    Pass,
    Games,
    Play(Play, Mode),
    Challenge(Name, Option<GameId>),
    Tv(Option<Name>),
    Seal,
    Again,
    Load(Vec<u32>),
    Leave,
    Hint,
    Rules(Option<GameId>),
    Help(Option<Topic>),
    HelpAll,
    Who,
    Set(Setting, bool),
    Ping,
    Quit,
    Top(Option<TableCode>, Query),
    Rank(Query),
    Stats(Option<Name>),
    Matches(Option<Name>),
    Replay(Option<MatchId>),
    Version(Label),
    Report(Option<GameId>, Asked),
    Watch(Option<TableCode>, Query),
    Host(Terms),
    Tables,
    Join(Result<TableCode, Refusal>),
    Start,
    Stop,
    Remove(Name),
}

/// When a command works.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    Always,
    InLobby,
    /// It works in the lobby and in a seat.
    AtTable,
}

#[derive(Debug)]
pub struct Spec {
    pub name: &'static str,
    pub usage: &'static str,
    pub summary: &'static str,
    /// What `help COMMAND` adds. `{duels}` in it stands for the list of duels.
    detail: &'static str,
    pub when: When,
    arguments: fn(&mut Words<'_>) -> Result<Command, Refusal>,
}

impl Spec {
    pub fn find(word: &str, voice: Voice) -> Option<&'static Self> {
        // Most requests are answers that begin with a number, as no command does.
        if word.starts_with(|first: char| first.is_ascii_digit()) {
            return None;
        }
        let aliases = if voice == Voice::Text { &list::ALIASES[..] } else { &[] };
        let name = aliases
            .iter()
            .find(|(alias, _)| alias.eq_ignore_ascii_case(word))
            .map_or(word, |(_, command)| command);
        let own = match voice {
            Voice::Text => PEOPLES_COMMANDS,
            Voice::Page => list::PAGE_COMMANDS,
            Voice::Bot => &[],
        };
        own.iter().chain(COMMANDS).find(|spec| spec.name.eq_ignore_ascii_case(name))
    }

    /// Reads the words after the command's own.
    pub fn parse(&self, mut words: Words<'_>) -> Result<Command, Refusal> {
        let command = (self.arguments)(&mut words)?;
        // The spare word is not repeated: it may be half of a secret.
        if words.next().is_some() {
            return Err(Code::BadArgument.because(format!("Too many words. Type: {}", self.usage)));
        }
        Ok(command)
    }
}

/// What `help` explains.
#[derive(Clone, Copy, Debug)]
pub enum Topic {
    Command(&'static Spec),
    Game(GameId),
}

impl Topic {
    pub fn lines(self) -> Vec<String> {
        match self {
            Self::Command(spec) => {
                let detail = spec.detail.replace("{duels}", &duel_choices());
                vec![format!("{}: {}.", spec.usage, spec.summary), detail]
            }
            Self::Game(game) => game.info().rules.iter().map(|line| (*line).to_owned()).collect(),
        }
    }
}

/// The duels' words, as in "a, b or c".
pub fn duel_choices() -> String {
    let duels: Vec<_> =
        GameId::ALL.into_iter().filter(|it| it.is_duel()).map(GameId::word).collect();
    match duels.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} or {last}", rest.join(", ")),
        _ => duels.concat(),
    }
}

/// The refusal for a word that is no command, with the nearest one if it looks like a typo.
pub fn unknown(word: &str) -> Refusal {
    let typed = word.to_ascii_lowercase();
    let plays = GameId::ALL.map(|game| (game.word(), "play "));
    let nearest = (COMMANDS.iter().map(|spec| (spec.name, "")).chain(plays))
        .filter(|(name, _)| name.len().abs_diff(typed.len()) <= 2)
        .map(|(name, verb)| (strsim::osa_distance(&typed, name), name, verb))
        .filter(|(distance, name, _)| *distance <= name.len().div_ceil(4).min(2))
        .min_by_key(|(distance, ..)| *distance);
    let mend = match nearest {
        Some((_, name, verb)) => format!("Did you mean: {verb}{name}"),
        None => "Type help for the list.".to_owned(),
    };
    Code::UnknownCommand.because(format!("{} is not a command. {mend}", quoted(word)))
}

/// Reads a line that starts with a game as if `play` stood before it.
pub fn play(words: Words<'_>) -> Result<Command, Refusal> {
    Spec::find("play", Voice::Bot).expect("play is in the list").parse(words)
}
