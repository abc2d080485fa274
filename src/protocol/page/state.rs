//! Who a page's player is, and what they are doing.

use serde::{Serialize, Serializer};

use crate::engine::{GameId, Mode};
use crate::play::TableCode;
use crate::play::pairing::Challenge;
use crate::play::replay::MatchId;
use crate::play::room::Introduction;
use crate::play::versions::Label;
use crate::player::Name;

#[derive(Clone, Debug, Serialize)]
pub struct PageState {
    pub name: Option<Name>,
    pub doing: Doing,
    pub game: Option<GameId>,
    /// Only a solo round has this.
    pub mode: Option<Mode>,
    pub is_asked: bool,
    /// The match in play.
    pub introduction: Option<Introduction>,
    /// The table at which the player has a seat.
    pub table: Option<TableCode>,
    #[serde(flatten)]
    pub hall: HallState,
}

/// The part of the state that the conversation does not know.
#[derive(Clone, Debug, Default, Serialize)]
pub struct HallState {
    pub is_locked: bool,
    pub can_lock: bool,
    pub hosted: Option<TableCode>,
    /// The hosted table ends after the round in play.
    pub is_stopping: bool,
    /// The name has a seat at this table on another connection.
    pub seat_elsewhere: Option<TableCode>,
    /// Those to this name that stand now.
    pub challenges: Vec<Challenge>,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Doing {
    Lobby,
    Solo,
    /// The player waits for an opponent.
    Waiting,
    Match,
    Table,
    /// At a table that deals the player no more rounds until they say that they are back.
    Away,
}

macro_rules! serialize_as_text {
    ($($Type:ty => $text:expr),+ $(,)?) => {$(
        impl Serialize for $Type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(&$text(self.to_owned()))
            }
        }
    )+};
}

serialize_as_text! {
    Name => std::convert::identity,
    Label => std::convert::identity,
    MatchId => std::convert::identity,
    TableCode => std::convert::identity,
    GameId => GameId::word,
    Mode => Mode::word,
}
