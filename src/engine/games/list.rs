//! What follows from the list of games.

use super::{GameId, Position, Round};

/// Declares an id for each game, and the state of any solo game or duel.
///
/// A folder gives the game's type with its `START`. A solo game's `words` has its `INFO` and `result`.
macro_rules! games {
    ($($Game:ident in $folder:ident),+; $($Duel:ident in $duel:ident),+;) => {
        $(use $duel::$Duel;)+

        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum GameId { $($Game,)+ $($Duel),+ }

        impl GameId {
            pub const ALL: [Self; [$(GameId::$Game,)+ $(GameId::$Duel),+].len()] =
                [$(Self::$Game,)+ $(Self::$Duel),+];

            pub fn info(self) -> &'static Info {
                match self {
                    $(Self::$Game => &$folder::words::INFO,)+
                    $(Self::$Duel => &Position::$Duel($Duel::START).facts().info),+
                }
            }

            pub fn start(self) -> Start {
                match self {
                    $(Self::$Game => Start::Solo(Round::$Game($folder::$Game::START)),)+
                    $(Self::$Duel => Start::Duel(Position::$Duel($Duel::START))),+
                }
            }
        }

        any_duel::any_duel!($($Duel),+);

        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Round { $($Game($folder::$Game)),+ }

        impl Round {
            pub fn game(self) -> GameId {
                match self { $(Self::$Game(_) => GameId::$Game),+ }
            }

            /// A new round of the same game.
            pub fn restart(self) -> Self {
                match self { $(Self::$Game(_) => Self::$Game($folder::$Game::START)),+ }
            }

            /// What a person is told at its end.
            pub fn result(self, outcome: Outcome) -> String {
                match self { $(Self::$Game(it) => $folder::words::result(it, outcome)),+ }
            }
        }

        impl Game for Round {
            fn step(&self) -> Step {
                match self { $(Self::$Game(it) => it.step()),+ }
            }

            fn answer(self, answer: Answer) -> Self {
                match self { $(Self::$Game(it) => Self::$Game(it.answer(answer))),+ }
            }

            fn draw(self, face: u8, tell: &mut impl FnMut(Event)) -> Self {
                match self { $(Self::$Game(it) => Self::$Game(it.draw(face, tell))),+ }
            }

            fn leave(self) -> Option<Self> {
                match self { $(Self::$Game(it) => it.leave().map(Self::$Game)),+ }
            }
        }
    };
}
pub(super) use games;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    Solo(Round),
    Duel(Position),
}

impl GameId {
    pub fn first_position(self) -> Option<Position> {
        if let Start::Duel(start) = self.start() { Some(start) } else { None }
    }

    pub fn first_round(self) -> Option<Round> {
        if let Start::Solo(round) = self.start() { Some(round) } else { None }
    }

    pub fn is_duel(self) -> bool {
        self.first_round().is_none()
    }

    pub fn word(self) -> &'static str {
        self.info().word
    }

    pub fn parse(word: &str) -> Option<Self> {
        let is_named =
            |it: &Self| it.word().eq_ignore_ascii_case(word) || it.info().alias == Some(word);
        Self::ALL.into_iter().find(is_named)
    }

    /// All of them, as in "a, b or c".
    pub fn choices() -> String {
        let [rest @ .., last] = Self::ALL.map(Self::word);
        format!("{} or {last}", rest.join(", "))
    }
}

impl std::fmt::Display for GameId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.word())
    }
}
