//! Why a request was refused: a code for programs, and words that tell a person what to do.

use std::borrow::Cow;

use crate::engine::{BadLoad, GameId};
use crate::limits::{CONNECTIONS_PER_LOCKED_NAME, NEW_TABLES, TABLE_SEATS};
use crate::play::room::{Reach, RoomError};
use crate::play::versions::Missing;
use crate::player::{BadName, LoginError, Name, spelling};
use crate::text::{keyword_enum, quoted};

keyword_enum! {
    pub enum Code {
        UnknownCommand => "unknown-command",
        BadArgument => "bad-argument",
        BadAnswer => "bad-answer",
        BadLine => "bad-line",
        NoQuestion => "no-question",
        Busy => "busy",
        BadName => "bad-name",
        NameInUse => "name-in-use",
        NameLocked => "name-locked",
        WrongSecret => "wrong-secret",
        NotFound => "not-found",
        NotAllowed => "not-allowed",
        Limit => "limit",
        BadDice => "bad-dice",
        Storage => "storage",
    }
}

impl Code {
    pub fn because(self, words: impl Into<Cow<'static, str>>) -> Refusal {
        Refusal { code: self, words: words.into() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    pub code: Code,
    /// The cause and the mend, on one line. A client's own words are in it only as [`quoted`].
    pub words: Cow<'static, str>,
}

impl Refusal {
    pub fn no_replay(had_id: bool) -> Self {
        Code::NotFound.because(if had_id {
            "No kept match has that id: it may be in play, or too old. Type matches for the list."
        } else {
            "You have no kept match. Take a name and play one, or type replay and an id."
        })
    }

    pub fn bad_name(typed: &str, fault: BadName) -> Self {
        let mend = match spelling::mend(typed, "") {
            // A class list mends its names in the same way.
            Some(name) if fault != BadName::Start => format!("Spell it: {name}"),
            _ => "Choose one like Ada or mary_jane.".to_owned(),
        };
        Code::BadName.because(format!("{fault} {mend}"))
    }

    pub fn nobody(name: &str) -> Self {
        Code::NotFound.because(format!("Nobody is called {}. Type top for names.", quoted(name)))
    }

    /// Refuses a challenge that nobody could answer.
    pub fn unreachable(name: &Name, reach: Reach) -> Self {
        match reach {
            Reach::NotShown => Code::Limit
                .because(format!("{name} has had too many challenges. Try again in a minute.")),
            Reach::Reached | Reach::NotHere => {
                Code::NotFound.because(format!("{name} is not here now. Try again when they are."))
            }
            Reach::OwnName => {
                Code::NotFound.because("That is your own name. To play your bot, start it first.")
            }
            Reach::UnknownName => Code::NotFound.because(format!(
                "Nobody called {name} is here. Check the spelling, or try later."
            )),
        }
    }

    pub fn challenged_already(name: &Name, game: GameId) -> Self {
        Code::NotAllowed.because(format!(
            "{name} has challenged you to {} already. Answer that first. Type: challenge {name} {game}",
            game.info().title
        ))
    }

    pub fn busy_playing() -> Self {
        Code::Busy.because("That must wait until the game is over. Answer first, or type: leave")
    }

    pub fn no_hints() -> Self {
        Code::NotAllowed
            .because("Hints are for practice. To hear of mistakes afterwards, type: coach on")
    }

    pub fn nothing_to_hint() -> Self {
        Code::NoQuestion.because("Hints are for the questions of a round. Try one in: practice 21")
    }

    pub fn busy_seated() -> Self {
        Code::Busy.because("That does not work at a table. To give up your seat, type: leave")
    }

    pub fn no_report(game: GameId, missing: Missing) -> Self {
        Code::NotFound.because(match missing {
            Missing::Version(label) => {
                format!("You have no version {label} in {game}. For the list, type: report {game}")
            }
            Missing::Matches => format!(
                "You have no match of {game} yet, and a guest's are not counted. Type: play {game}"
            ),
        })
    }

    pub fn storage() -> Self {
        Code::Storage.because(
            "The server cannot store anything just now. Try again soon, or type: practice 21",
        )
    }
}

impl From<BadLoad> for Refusal {
    fn from(BadLoad { value, die }: BadLoad) -> Self {
        let (low, high) = die.faces().into_inner();
        Code::BadDice.because(format!(
            "The next draw is {low} to {high}, so it cannot be {value}. \
             The round and the load are dropped: load again."
        ))
    }
}

impl From<LoginError> for Refusal {
    fn from(error: LoginError) -> Self {
        use Code::*;
        use LoginError as E;
        match error {
            E::Banned => NotAllowed.because("The admin has banned that name. Choose another."),
            E::NotListed => NotAllowed.because(
                "That name is not on the class list. Check its spelling, or ask the admin.",
            ),
            E::Misspelt { listed, is_roster_only } => {
                let code = if is_roster_only { NotAllowed } else { BadName };
                code.because(format!(
                    "The class list spells that name: {}",
                    spelling::choices(&listed)
                ))
            }
            E::LookAlike => {
                BadName.because("That looks like another player's name. Choose another.")
            }
            E::TooManyNewNames => Limit.because(
                "Too many new names from your address. Use one that you have, or wait an hour.",
            ),
            E::Locked(name) => {
                NameLocked.because(format!("The name {name} is locked. Put its secret after it."))
            }
            E::WrongSecret => {
                WrongSecret.because("That is the wrong secret. Try again, or ask the admin.")
            }
            E::TooManyGuesses => {
                Limit.because("Too many wrong secrets. Wait a minute, then try again.")
            }
            E::InUse(name) => NameInUse
                .because(format!("Somebody is playing as {name} now. Choose another name.")),
            E::TooManyConnections(name) => Limit.because(format!(
                "The name {name} has {CONNECTIONS_PER_LOCKED_NAME} connections already. \
                 Close one first."
            )),
            E::Removed => NotFound.because("Your name is gone. Type: name NAME"),
            E::GuestCannotLock => {
                NotAllowed.because("A guest has no name to lock. Type: name NAME SECRET")
            }
            E::NotTheCreator => NotAllowed.because(
                "Only the connection that created a name can lock it. Use it with no secret, \
                 or ask the admin to lock it with: dicehall admin reset NAME",
            ),
            E::SecretNotGiven => NotAllowed.because(
                "Only one who gave the present secret can change it. First type: name NAME SECRET",
            ),
            E::NoLoginOfItsOwn => {
                NotAllowed.because("That needs a login of your own. Log in first.")
            }
            E::StoreDown => Self::storage(),
        }
    }
}

impl From<RoomError> for Refusal {
    fn from(error: RoomError) -> Self {
        use Code::*;
        use RoomError as E;
        match error {
            E::NoSuchTable => {
                NotFound.because("There is no table with that code. Type tables for the list.")
            }
            E::TooManyTables => {
                Limit.because("There are too many tables. Join one, or try again later.")
            }
            E::TooManyNewTables => Limit.because(format!(
                "Your address has opened {NEW_TABLES} tables within an hour. Try again later."
            )),
            E::AlreadyHosting(code) => {
                Limit.because(format!("You host table {code} already. To end it, type: stop"))
            }
            E::NotTheHost => {
                NotAllowed.because("Only a table's host can do that. To open one, type: host 21 10")
            }
            E::NeedsName => NotAllowed.because("A seat needs a name. First type: name YOURNAME"),
            E::Full => Limit.because(format!(
                "The table has {TABLE_SEATS} players, with those who have played and left. \
                 Join another."
            )),
            E::SeatInUse => NameInUse
                .because("Your name has a seat there on another connection. Close that first."),
            E::NoSuchSeat => NotFound.because(
                "Nobody of that name has a seat there. Type top and the code for the names.",
            ),
            E::Removed => NotAllowed
                .because("You were removed from that table. Type tables to see the others."),
            E::Over => NotAllowed.because("That table is over. Type tables to see the others."),
            E::Started => {
                NotAllowed.because("The table has started already. To end it, type: stop")
            }
            E::NoSeats => NotAllowed.because("Nobody has a seat yet. Wait for a player to join."),
            E::NotStarted => {
                Busy.because("You host this table, and it has not started. First send: start")
            }
            E::QuestionOpen => Busy.because("A question is open. Answer it, or type: leave"),
            E::NoQuestion => {
                NoQuestion.because("No question is open. For a round, send: play GAME")
            }
            E::StoreDown => Self::storage(),
            E::Damaged => Code::Storage
                .because("The stored copy of that is damaged. The admin can restore a backup."),
        }
    }
}
